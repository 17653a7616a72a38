"""Dates and times. The cases are model-written."""

import datetime
import re

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st
from kind_examples import find_verdicts, get_fits, get_kind_result

QUESTIONS = frozendict(de="Wann fiel die Mauer?", en="When did the wall fall?", tr="Duvar ne zaman yıkıldı?")
CASES = [
    # The language, the key, and the answers that are right, wrong and uncertain.
    (
        "de",
        "Am 9. November 1989",
        "9.11.1989|09.11.89|9. 11. 1989|9. Nov. 1989|1989-11-09|neunter November 1989|9/11/1989|"
        "Die Mauer fiel am 9.11.1989.|am neunten November neunzehnhundertneunundachtzig|9. XI. 1989",
        "11.9.1989|9. Oktober 1989|Am 9. November 1938|Nach dem 9. November 1989|1989 oder 1990|1990|im Oktober",
        "1989|November 1989|9. November|Nach dem 8. November 1989|Donnerstag, 9.11.1989|angeblich am 9.11.1989",
    ),
    ("de", "3. Oktober", "3.10.|03.10|am dritten Oktober", "10.3.|3. November", "3. Oktober 1990|im Oktober"),
    ("de", "Samstag", "samstags|Am Sonnabend.|jeden Samstag", "Sonntag|am Montag|Samstag oder Sonntag", ""),
    (
        "de",
        "8:30 Uhr",
        "halb neun|um 8.30|08:30|8 Uhr 30|halb 9 morgens|7:50 + 40 min = 8:30",
        "halb acht|8:03|8 Uhr|7:90",
        "20:30",
    ),
    ("de", "15:45 Uhr", "15.45|Viertel vor vier nachmittags", "Viertel nach vier", "dreiviertel vier|3:45"),
    ("de", "44 v. Chr.", "44 vor Christus|im Jahr 44 v.Chr.", "45 v. Chr.|44 n. Chr.", "44"),
    ("de", "im 19. Jahrhundert", "19. Jh.|neunzehntes Jahrhundert|im neunzehnten", "18. Jahrhundert|1950", "1850"),
    ("de", "1939 bis 1945", "1939-1945|von 1939 bis 1945|1939–45", "1933-1945|1939 bis 1944", "1941|1939"),
    ("de", "1618-1648", "1618-48", "1618-58", ""),
    ("de", "1989", "im Jahr 1989|'89|9.11.1989", "1990|vor 1989|1989 oder 1990|angeblich 1961", "angeblich 1989"),
    (
        "en",
        "July 4, 1776",
        "4 July 1776|the fourth of July, 1776|Jul. 4th 1776|1776-07-04|4-Jul-1776|It fell on July 4, 1776",
        "June 4, 1776|July 14, 1776|July 4, 1767|5/6/1776|before July 4, 1776",
        "7/4/1776|4/7/1776|July 4, 76|1776|July 4",
    ),
    ("en", "14 July 1789", "7/14/1789|14/07/1789|July fourteenth 1789", "14/06/1789", ""),
    ("en", "7/4/1776", "07/04/1776", "8/4/1776", "4/7/1776|July 4, 1776"),
    ("en", "21 March", "March twenty-first|the 21st of March", "March twenty-second", ""),
    ("en", "3:30 pm", "15:30|3.30 p.m.|half past three in the afternoon", "3:30 am|4:30 pm|03:30", "half past three"),
    ("en", "quarter to nine", "8:45|fifteen minutes to nine|eight forty-five", "9:15|9:45", "20:45"),
    ("en", "noon", "12:00|12 pm|midday|12 o'clock", "midnight|12 am", ""),
    ("en", "the 1960s", "in the 1960's|the 60s", "the 1950s|1971", "1965"),
    ("en", "431-404 BC", "from 431 BC to 404 BC", "431-400 BC", "431-404"),
    (
        "tr",
        "29 Ekim 1923",
        "29.10.1923|29 Ekim 1923'te|29/10/1923|yirmi dokuz ekim 1923|29 EKİM 1923 tarihinde|29 Ekim 1923te yıkıldı",
        "29 Kasım 1923|23 Nisan 1920|29 Ekim 1923'ten önce",
        "1923|1923 yılında|Ekim 1923",
    ),
    ("tr", "19 Mayıs 1919", "19 mayis 1919|19 MAYIS 1919", "19 Mart 1919", "19 Mayıs'ta"),
    ("tr", "Pazartesi", "pazartesi günü|Pazartesi'dir", "Pazar|Cumartesi günü", ""),
    ("tr", "saat 08.30'da", "8:30|sekiz buçukta|sabah sekiz buçuk", "dokuz buçuk|sekizi çeyrek geçe|20.30", ""),
    ("tr", "15. yüzyıl", "XV. yüzyılda|on beşinci yüzyıl|15. yy", "16. yüzyıl", "1453"),
    ("tr", "MÖ 3200", "M.Ö. 3200|milattan önce 3200'de", "MÖ 2300|MS 3200", "3200"),
]


@pytest.mark.parametrize(("language", "key", "right", "wrong", "uncertain"), CASES, ids=[case[1] for case in CASES])
def test_dates_and_times_are_compared_by_value(language, key, right, wrong, uncertain):
    groups = {1.0: right, 0.0: wrong, "uncertain": uncertain}
    expected = {answer: result for result, answers in groups.items() for answer in answers.split("|") if answer}
    assert get_fits(key, QUESTIONS[language], language)["date"] == "certain"
    assert {
        answer: get_kind_result("date", answer, key, QUESTIONS[language], language) for answer in expected
    } == expected


@pytest.mark.parametrize(
    "answer", ["not on 9 November 1989", "31 November 1989", "9 November 1989 and 3 October 1990", "in the autumn"]
)
def test_other_answers_are_left_to_the_meaning_grader(answer):
    assert get_kind_result("date", answer, "9 November 1989", QUESTIONS["en"]) == "unparsed"


@pytest.mark.parametrize(
    ("language", "question", "key", "expected"),
    [
        ("en", "How long does it take?", "3 hours", None),
        ("en", "How long does it take?", "60 s", None),
        ("en", "How many are there?", "1989", None),
        ("en", "What is the speed when it lands?", "1500", None),
        ("en", "What is the range?", "5-10", None),
        ("en", "When is it full?", "3/4", None),
        ("en", "What is the scale?", "1:50", "possible"),
        ("en", "Translate: Montag", "Monday", None),
        ("en", "Why did it fall?", "Protests grew in November 1989.", None),
        ("de", "Wie lange dauert es?", "1 h 45 min", None),
        ("de", "Wie weit ist es?", "1500 m", None),
        ("de", "Wie spät ist es?", "8.30", "certain"),
        ("tr", "Kaç saat sürer?", "3 saat", None),
        ("tr", "Gecikme nedir?", "100 ms", None),
        ("tr", "Saat kaçta biter? Kaç dakika sürer?", "15 dakika", None),
        ("de", "Wie lautet die Summenformel?", "H2SO4", None),
        ("en", "Name a modal verb.", "can / must / may / should", None),
        ("en", "Which month follows April?", "May", "certain"),
        ("fr", "Quand ?", "le 14 juillet 1789", None),
        ("fr", "Quand ?", "14 juillet 1789", "certain"),
    ],
)
def test_the_kind_is_inferred_from_key_and_question(language, question, key, expected):
    assert get_fits(key, question, language).get("date") == expected


def test_an_ambiguous_date_is_proposed_the_points_of_its_better_reading():
    verdict = find_verdicts("7/4/1776", "July 4, 1776")["date"]
    assert (verdict.share, verdict.status, verdict.evidence) == (1, "uncertain", "ambiguous date")


def test_an_answer_may_inflect_the_verb_of_the_question():
    question = "Atatürk hangi yıl doğmuştur?"
    assert get_kind_result("date", "1881 yılında doğdu", "1881", question, "tr") == 1
    assert get_kind_result("date", "1881 yılında doğmadı", "1881", question, "tr") == "unparsed"


def test_a_year_that_the_question_gives_may_be_omitted():
    assert get_kind_result("date", "November 9", "9 November 1989", "On which day in 1989 did it fall?") == 1


def test_a_conversion_task_does_not_pass_the_time_of_the_question():
    question = "Write 3:30 pm in the 24-hour clock."
    assert get_kind_result("date", "3:30 pm", "15:30", question) == "uncertain"
    assert get_kind_result("date", "15:30.", "15:30", question) == 1


def test_an_alternative_of_the_question_is_not_a_frame():
    assert get_kind_result("date", "Tom, on Monday", "Ann, on Monday", "Who comes when, Ann or Tom?") is None


DATES = st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 12, 31))


@given(DATES, DATES, st.sampled_from(sorted(QUESTIONS)), st.sampled_from(["long", "medium", "d MMM y", "y-MM-dd"]))
def test_every_spelling_of_a_date_passes_and_no_other_date_does(date, other_date, language, style):
    key = format_date(date, "long", language)
    for candidate in (date, other_date, date + datetime.timedelta(days=1)):
        answer = format_date(candidate, style, language)
        assert get_kind_result("date", answer, key, QUESTIONS[language], language) == (candidate == date)


@given(st.times(), st.integers(1, 24 * 60 - 1))
def test_a_time_equals_its_twelve_hour_form_and_no_other_time(time, minutes):
    moment = datetime.datetime.combine(datetime.date.min, time)
    for shift in (0, minutes):
        shifted = moment + datetime.timedelta(minutes=shift)
        answer = f"{shifted:%H:%M}" if shifted.hour not in (10, 11, 12) else f"{shifted:%I.%M %p}"
        assert get_kind_result("date", answer, f"{moment:%I:%M %p}") == (shift == 0)


FRAGMENTS = re.findall(r"\w+|.", "0.1:12/31-1989 ² ٣ Mai Uhr bis vor halb oder Jh er")


@given(st.lists(st.sampled_from(FRAGMENTS)))
def test_no_answer_raises(parts):
    assert get_kind_result("date", "".join(parts), "8:30 Uhr", language="de") in (0, 1, "uncertain", "unparsed")


@pytest.mark.parametrize(
    ("language", "question", "correct_answer", "other_event"),
    [
        ("de", "Der Krieg begann 1939. Wann endete er?", "Der Krieg endete 1945", "Er begann 1945"),
        ("de", "Wann endete der 2. Weltkrieg?", "Er endete 1945", "Er begann 1945"),
        ("en", "The war began in 1939. When did the war end?", "It ended in 1945", "The war began in 1945"),
        ("tr", "Savaş 1939'da başladı. Ne zaman bitti?", "Savaş 1945'te bitti", "1945'te başladı"),
    ],
)
def test_date_of_another_event_is_not_decided(language, question, correct_answer, other_event):
    assert get_kind_result("date", correct_answer, "1945", question, language) == 1
    verdicts = find_verdicts(other_event, "1945", question, language)
    assert [kind for kind, verdict in verdicts.items() if verdict.status == "decided"] == []

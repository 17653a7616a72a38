import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from cas_components.linguistics.spelling import correct
from cas_components.resources.wordlist import WordList
from cas_pipeline.engine.resources import load_resource

MINIMAL_WORD_LIST = WordList({"und": 1})


def correct_word(word, *texts, language="de", wordlist=None, **options):
    wordlist = wordlist or load_resource(WordList, None, language)
    return correct(word, [text.split() for text in texts], wordlist, language, **options)


@pytest.mark.parametrize(
    ("language", "typed", "context", "expected"),
    [
        ("de", "vieleicht", "", "vielleicht"),
        ("de", "Höfflichkeit", "", "Höflichkeit"),
        ("de", "koennen", "", "können"),
        ("de", "ausserdem", "", "außerdem"),
        ("de", "fuer", "für alle", "für"),
        ("de", "Toilettenschluessel", "", "Toilettenschlüssel"),
        ("de", "Versbschiedung", "die Verabschiedung", "Verabschiedung"),
        ("de", "Ribosmoen", "an den Ribosomen", "Ribosomen"),
        ("en", "recieve", "", "receive"),
        ("en", "wasnt", "", "wasn't"),
        ("en", "teh", "the bulb", "the"),
        ("en", "buld", "the bulb", "bulb"),
        ("en", "baterry", "the battery", "battery"),
        ("en", "electircl", "electrical state", "electrical"),
    ],
)
def test_misspellings_are_corrected(language, typed, context, expected):
    assert correct_word(typed, context, language=language) == expected


DISTINCT_BY_FORM = {
    "de": "drei/frei Irak/Iran Anna/Anne Jan/Jana 1990/1999 H2O/H2O2 DNA/RNA mRNA/tRNA zwölfte/elfte dreizehn/dreißig "
    "vierzehnte/vierzehn hypotonisch/hypertonisch exotherm/endotherm ungesättigt/gesättigt Mitose/Meiose Alkan/Alken "
    "Sulfat/Sulfit Ethanol/Ethanal Methanol/Ethanol Laktose/Laktase hydrophil/hydrophob Abduktion/Adduktion "
    "intrazellulär/interzellulär Chromatin/Chromatid Adenosin/Adenin Jobbers/Jobber",
    "en": "colour/color analyse/analyze centre/center haemoglobin/hemoglobin travelled/traveled sulphate/sulfate "
    "mitosis/meiosis alkane/alkene afferent/efferent fifteen/fifty dequeue/enqueue microscopic/macroscopic",
}
DISTINCT_BY_WORD_LIST = {
    "de": "Maier/Meier Masse/Maße Flosse/Floße Netzwerkschicht/Netzwerksicht Alkenkette/Alkankette "
    "Transportleistung/Transportleitung",
    "en": "form/from trail/trial reconnected/recollected",
}


def list_ordered_pairs(pairs):
    triples = [(language, *pair.split("/")) for language in pairs for pair in pairs[language].split()]
    return triples + [(language, second, first) for language, first, second in triples]


@pytest.mark.parametrize(
    ("language", "word", "other"), list_ordered_pairs(DISTINCT_BY_FORM) + list_ordered_pairs(DISTINCT_BY_WORD_LIST)
)
def test_real_word_is_not_changed_to_another(language, word, other):
    assert correct_word(word, other, language=language) is None


@pytest.mark.parametrize(("language", "word", "other"), list_ordered_pairs(DISTINCT_BY_FORM))
def test_unlisted_word_is_not_changed_to_another(language, word, other):
    names = {"Irak", "Iran", "Anna", "Anne", "Jan", "Jana"}
    if word != "Jobber":  # Only the list can tell a base form from a dropped letter.
        assert correct_word(word, other, language=language, wordlist=MINIMAL_WORD_LIST, names=names) is None


@pytest.mark.parametrize(
    ("typed", "context", "options", "expected"),
    [
        ("Kowalsky", "Kowalski", {"is_name": True}, None),
        ("Kowalsky", "Kowalski", {"names": {"Kowalski"}}, None),
        ("Mariannu", "Marianne", {"is_name": True}, None),
        ("Annika", "", {}, None),
        ("Höfflichkeit", "", {"is_name": True}, None),
        ("Hambrug", "Hamburg", {"is_name": True, "names": {"Hamburg"}}, "Hamburg"),
        ("Versbschiedung", "Verabschiedung", {"is_name": True}, "Verabschiedung"),
    ],
)
def test_names_are_corrected_only_when_safe(typed, context, options, expected):
    assert correct_word(typed, context, **options) == expected


def test_target_precedes_question_and_word_list():
    assert correct_word("cloed", "cloned", "clued", language="en") == "cloned"
    assert correct_word("cloed", "open", "clued", language="en") == "clued"
    assert correct_word("cloed", "open", "shut", language="en") == "closed"


def test_nearer_listed_word_precedes_target():
    assert correct_word("terminlas", "terminal", language="en") == "terminals"


def test_tied_candidates_give_no_correction():
    assert correct_word("hypetonisch", "hypotonisch hypertonisch") is None
    assert correct_word("batle", language="en", wordlist=WordList({"bathe": 1, "baile": 1})) is None
    assert correct_word("streem", "stream streek", language="en", wordlist=MINIMAL_WORD_LIST) is None


def test_max_distance_limits_corrections():
    assert correct_word("electircl", "electrical", language="en", max_distance=1) is None
    assert correct_word("koennen", max_distance=0) is None


WORDS = st.text("abel", min_size=3, max_size=6)


@given(typed=WORDS, context=st.lists(WORDS, max_size=30), listed_words=st.lists(WORDS, min_size=1, max_size=30))
def test_corrections_are_near_known_and_independent_of_order(typed, context, listed_words):
    correction = correct(typed, [context], WordList(dict.fromkeys(listed_words, 1)), "en")
    assert correction == correct(typed, [context[::-1]], WordList(dict.fromkeys(listed_words[::-1], 1)), "en")
    if correction:
        assert correction in context + listed_words and typed not in context + listed_words
        assert OSA.distance(typed, correction) <= 2


@given(st.text(), st.sampled_from(["de", "en"]))
def test_context_word_is_not_corrected(word, language):
    assert correct(word, [{word}], load_resource(WordList, None, language), language) is None

"""The rules by which a free-text answer passes or fails without review. The cases are model-written."""

import pytest
from guard_examples import annotate_safeguards

from cas_components.lang import get_language
from cas_components.linguistics.spelling import correct
from cas_components.linguistics.term_equality import TermRelation
from cas_components.meaning.key_matcher import KeyMatcher
from cas_components.resources.wordlist import WordList
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.engine.resources import load_resource
from cas_pipeline.layers.meaning import Conflict, Evasion, Negation, Restatement

# The language, the question, the target, the literal answers, and answers that are not literal.
LITERAL_CASES = [
    ("en", "What is the capital of Australia?", "Canberra",
     "It is Canberra. | it's canbera | Answer: Canberra | The capital of Australia is Canberra.",
     "It is not Canberra | Canberra or Sydney | Australia is the capital of Canberra | near Canberra"),
    ("en", "Who killed Caesar?", "Brutus killed Caesar.", "Brutus | It was Brutus", "Caesar killed Brutus | Caesar"),
    ("en", "What is a whale?", "a mammal", "mammal | A whale is a mammal.", "A mammal is a whale."),
    ("en", "Which neurons carry signals to the brain?", "afferent neurons",
     "afferent | Afferent neurons carry signals to the brain.", "efferent | neurons | not afferent"),
    ("en", "What does chloride form with sodium?", "sodium chloride", "Sodium chloride.", "sodium | chloride"),
    ("en", "Where is the cat?", "in the box", "the box | box", "on the box | at the box"),
    ("en", "Why is the bulb off?", "Because the switch is open.", "the swicth is open | The switch is open!",
     "The switch was open. | The switch is not open. | The switches are open. | open is the switch"),
    ("en", "Define a prime number.", "A number greater than 1 that is divisible only by 1 and itself.",
     "a number greater than one that is divisable only by 1 and itself",
     "A number greater than 1 that is divisible by 1 and itself. "
     "| A number greater than 1 that is divisible only by 2 and itself. "
     "| A number greater than -1 that is divisible only by 1 and itself. "
     "| A number greater than 1 that is divisible only by 1 or itself."),
    ("en", "What is the state of the door?", "It is open.", "open", "It was open."),
    ("en", "Who wrote Emma?", "(Jane) Austen", "Austen | Jane Austen wrote Emma", "Jane | Jane Eyre"),
    ("en", "Spell the word you heard.", "necessary", "Necessary.", "neccessary | It is necessary"),
    ("en", "What is the opposite of legal?", "illegal", "It is illegal.", "ilegal"),
    ("tr", "Hangisi olmalıydı: Bunu herkez biliyor.", "herkes", "Herkes", "her kes | herkess"),
    ("en", "What surrounds the cytoplasm?", "cell / plasma membrane", "plasma membrane", "cell"),
    ("de", "Schreibe das Wort zum Bild auf.", "Fahrrad", "Fahrrad.", "Fahrad"),
    ("en", "Add capital letters: we live in paris", "We live in Paris.", "We live in Paris.", "we live in paris"),
    ("en", "What is another name for CO2?", "carbon dioxide", "carbon-dioxide", "CO2 | It is CO2"),
    ("en", "What is the genotype of a carrier?", "Aa", "Aa.", "aa | AA"),
    ("en", "Is Pluto a planet?", "No", "nope | False.", "Yes | No doubt | None"),
    ("en", "What is 12 - 4?", "8", "eight | It is 8", "–8 | 8! | 8% | .8"),
    ("en", "How powerful is it?", "5 mW", "5mW", "5 MW | 5 mw"),
    ("de", "Wie lautet das Gesetz?", "U = R * I", "U=R*I", "R = U * I | u = r * i | U = R / I"),
    ("de", "Welcher Artikel gehört zu Mädchen?", "das Mädchen", "Das Mädchen", "die Mädchen | Mädchen"),
    ("de", "Was passiert beim Schmelzen?", "Ein fester Stoff wird flüssig.", "ein fester stoff wird fluessig",
     "Ein flüssiger Stoff wird fest. | Kein fester Stoff wird flüssig. | Ein festes Stoff wird flüssig."),
    ("de", "Warum leuchtet sie nicht?", "Weil der Schalter offen ist.", "der Schalter offen ist",
     "Obwohl der Schalter offen ist. | Wenn der Schalter offen ist."),
    ("de", "Wo liegt die DNA?", "im Zellkern", "Zellkern | in dem Zellkern", "am Zellkern | ohne Zellkern"),
    ("tr", "Türkiye'nin başkenti neresidir?", "Ankara", "Ankara'dır. | ANKARA | Türkiye'nin başkenti Ankara'dır.",
     "Ankara değildir | Ankara'dan"),
    ("tr", "Fotosentezde hangi gaz açığa çıkar?", "Oksijen", "oksijen gazı | Oksijendir. | oksjen", "oksijensiz"),
    ("tr", "Hangi bitkiler ölür?", "Işık almayan bitkiler ölür.", "isik almayan bitkiler",
     "Işık almayan bitkiler ölmez. | Işık alan bitkiler"),
]  # fmt: skip


def create_matcher(question, code, terms=None):
    return KeyMatcher(question, get_language(code), load_resource(WordList, None, code), terms or Wordnet())


@pytest.mark.parametrize(("code", "question", "target", "literal", "others"), LITERAL_CASES)
def test_literal_answers(code, question, target, literal, others):
    matcher, answers = create_matcher(question, code), f"{literal} | {others}".split(" | ")
    same = [answer for answer in answers if matcher.compare_with_target(answer, target) is TermRelation.SAME]
    assert same == literal.split(" | ")


def test_teacher_term_is_literal_unless_the_question_asks_for_it(tmp_path):
    (path := tmp_path / "terms.csv").write_text("term;synonyms\nMitochondrium;Kraftwerk der Zelle\n")
    terms, pair = Wordnet.open("de", str(path)), ("das Kraftwerk der Zelle", "Mitochondrium")
    assert create_matcher("Was bildet ATP?", "de", terms).compare_with_target(*pair) is TermRelation.SAME
    assert not create_matcher("Wie heißt das Kraftwerk der Zelle?", "de", terms).compare_with_target(*pair).is_match


def get_rule_results(answers, target, question, code="en", **key_settings):
    """Return the findings for each answer, with '!' after those that are literal or decisive."""
    return [
        {
            *("same" + "!" * restatement.literal for restatement in cas.select(Restatement)),
            *(finding.kind + "!" * finding.decisive for layer in (Conflict, Evasion) for finding in cas.select(layer)),
        }
        for cas in annotate_safeguards(answers, target, question, code, **key_settings)
    ]


@pytest.mark.parametrize(
    ("question", "target", "expected"),
    [
        ("Which division makes gametes?", "meiosis", {"meiosys": "same!", "mitosis": "antonym!"}),
        ("Which family has a double bond?", "alkenes", {"alkene": "same", "alkanes": "antonym!"}),
        ("Who wrote Hamlet?", "William Shakespeare", {"Shakspear": "same", "Christopher Marlowe": "name"}),
        ("Which body fights epidemics?", "the World Health Organization", {"The WHO": "same"}),
        ("What is the genotype of a carrier?", "Aa", {"aa": "name!"}),
        ("Which organ filters the blood?", "the kidneys", {"the liver": "name!", "kidney": "same"}),
        ("Spell the word you heard.", "necessary", {"neccessary": ""}),
        ("How many legs has a spider?", "It has eight legs.", {"6": "number!"}),
        ("How high is it?", "2962 m", {"3000 m": "number", "2692 m": "number!", "2.962 m": "number"}),
        ("When did the wall fall?", "1989", {"89": "number"}),
        ("What is the pH of blood?", "between 7.35 and 7.45", {"7.4": "", "6.2": "number"}),
        ("Name a prime number.", "7", {"11": "number"}),
        ("What is the charge of an electron?", "negative", {"-": "empty", " ": "empty!"}),
        ("What is the capital of Peru?", "Lima", {"-": "empty!", "♀": "empty", "dk": "ignorance!"}),
        ("Which country has Copenhagen as its capital?", "Denmark", {"DK": "ignorance"}),
        ("How does she feel?", "doubtful", {"unsure": "ignorance", "I don´t know": "ignorance!"}),
        ("Can a bat see?", "It can see.", {"It can´t see.": "negation"}),
        (
            "Can a stone see?",
            "No",
            {"A stone doesn`t see": "", "It is unable to see": "", "It can see": "alternative!"},
        ),
        ("Water boils at 100 degrees.", "True", {"Water boils at 100 degrees.": "question"}),
    ],
)
def test_findings_are_decisive_only_on_positive_evidence(question, target, expected):
    results = get_rule_results(expected, target, question)
    assert dict(zip(expected, map(" ".join, results), strict=True)) == expected


def test_known_wrong_answer_is_a_decisive_conflict():
    answers = ["The chloroplast.", "xanthophyl", "chlorophyl", "Chlorophyll", "chlorophyll"]
    target, wrong_answers = "chlorophyll (do not accept chloroplast)", ("xanthophyll", "chlorophyl", "chlorophyll")
    results = get_rule_results(answers, target, "What makes leaves green?", wrong_answers=wrong_answers)
    assert results == [{"known_wrong!"}] * 3 + [{"same!"}] * 2


@pytest.mark.parametrize(
    ("code", "word", "target_word"),
    [("en", "meitosis", "meiosis"), ("tr", "ribozim", "ribozom"), ("de", "Cystin", "Cystein")],
)
def test_another_term_is_not_corrected_to_the_target(code, word, target_word):
    assert correct(word, [{target_word}], load_resource(WordList, None, code), code) is None


def test_every_apostrophe_negates():
    answers = [f"It {verb}{mark}t see them." for verb in ("can", "doesn") for mark in "'’‘´`ʼ′"]
    documents = annotate_safeguards(answers, "It can see them.", "Can a bat see colours?", "en")
    assert [answer for answer, cas in zip(answers, documents, strict=True) if not cas.select(Negation)] == []

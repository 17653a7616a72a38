"""The registry of languages, and languages that have only the base class."""

import subprocess
import sys
from importlib.metadata import EntryPoint

import pytest
from guard_examples import annotate_safeguards, get_findings
from pandas import DataFrame

from cas_components.lang import Language, get_language
from cas_components.lang.lexicon import read_toml
from cas_pipeline import grade, languages, process, train
from cas_pipeline.cas import Cas
from cas_pipeline.layers.dkpro import Dependency, Token
from cas_pipeline.layers.meaning import Negation

EXAMS = {
    "fr": [
        ("Où habite Léa ?", "Elle habite à Lyon.", {
            "Elle habite à Lyon.": "correct", "Léa habite à Lyon.": "correct", "À Lyon, en France.": "correct",
            "Elle habite à Paris.": "incorrect", "Dans une tente.": "incorrect", "Je ne sais pas.": "incorrect",
        }),
        ("Combien de chats a-t-elle ?", "Elle a trois chats.", {
            "Elle a trois chats.": "correct", "Trois chats.": "correct", "Un chien.": "incorrect",
        }),
    ],
    "es": [
        ("¿Dónde vive Ana?", "Vive en Madrid.", {
            "Vive en Madrid.": "correct", "Ana vive en Madrid.": "correct", "En Madrid, España.": "correct",
            "Vive en Sevilla.": "incorrect", "En un barco.": "incorrect", "No lo sé.": "incorrect",
        }),
        ("¿Cuántos gatos tiene?", "Tiene tres gatos.", {
            "Tiene tres gatos.": "correct", "Tres gatos.": "correct", "Un perro.": "incorrect",
        }),
    ],
}  # fmt: skip
UNCHECKABLE_ANSWERS = {
    "fr": ("Que fait le chien ?", "Le chien mord trois grands chats.", [
        "Le chien ne mord pas trois grands chats.", "Le chien mord deux grands chats.", "Le chien mord 3 grands chats.",
        "Le chien mord trois petits chats.", "Trois grands chats mord le chien.", "Aucune idée.",
    ]),
    "es": ("¿Qué hace el perro?", "El perro muerde tres gatos grandes.", [
        "El perro no muerde tres gatos grandes.", "El perro muerde dos gatos grandes.", "Ni idea.",
        "El perro muerde tres gatos pequeños.", "El perro muerde 3 gatos grandes.",
    ]),
}  # fmt: skip


def create_training_table(language):
    rows = [(question, target, *answer) for question, target, answers in EXAMS[language] for answer in answers.items()]
    return DataFrame(rows, columns=["question", "target", "answer", "label"])


def test_registry_has_built_in_languages():
    assert languages.get_language_codes() == ["de", "en", "tr"]
    for code in languages.get_language_codes():
        language = get_language(code)
        assert language is languages.get_language(code) and language.code == code and language.has_rules
        assert language.lexicon.antonyms and language.lexicon.units["km"].factor == 1000


@pytest.mark.parametrize("code", [*read_toml("cas_components.lang", "languages.toml"), "hu"])
def test_other_spacy_language_gets_base_class(code):
    language = get_language(code)
    assert type(language) is Language and not language.has_rules and not language.lexicon.negations
    assert language.parse_number(f"1{language.decimal_mark}250") == 1.25
    assert all("a".encode(encoding) == b"a" for encoding in language.encodings)


@pytest.mark.parametrize("code", ["zz", "german", "..", "DE"])
def test_unknown_language_raises_error(code, raises_code):
    with raises_code("unknown-language", language=code):
        get_language(code)


def test_language_without_default_model_raises_error(raises_code):
    with raises_code("no-default-spacy-model", language="hu"):
        process("preprocess", ["Jó napot"], "hu")


@pytest.mark.parametrize(
    ("tag", "expected"), [("tr-TR", "cp1254"), ("pl", "cp1250"), ("de", "cp1252"), ("zz", "cp1252"), (None, "cp1252")]
)
def test_encodings_depend_on_language(tag, expected):
    assert languages.get_encodings(tag)[0] == expected


def test_registry_imports_no_heavy_library():
    script = (
        "import sys; from cas_pipeline.languages import get_language\n"
        "for code in ('de', 'en', 'tr', 'fr'): get_language(code).ontology_templates\n"
        "print(*sys.modules.keys() & {'spacy', 'pandas', 'sklearn', 'simplemma', 'wordfreq'})"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize(
    ("language", "first", "second", "expected"),
    [
        ("de", "kindern", "kind", True),
        ("en", "systems", "system", True),
        ("en", "waters", "water", True),
        ("en", "totem", "tot", False),
        ("tr", "kitapları", "kitap", True),
        ("tr", "kalem", "kale", False),
        ("fr", "chien", "chie", False),
    ],
)
def test_each_language_has_its_own_stemming(language, first, second, expected):
    assert (get_language(language).stem(first) == get_language(language).stem(second)) == expected


def test_word_lists_apply_only_to_their_language():
    assert not get_language("tr").lexicon.negations & {"not", "no"}  # Turkish for 'grade' and 'number'.
    assert "an" in get_language("de").lexicon.prepositions and "an" not in get_language("en").lexicon.prepositions


@pytest.mark.slow
def test_entry_point_adds_language_with_word_lists(tmp_path, monkeypatch):
    (package := tmp_path / "example_french").mkdir()
    (package / "__init__.py").write_text(
        "from cas_components.lang import Language\n\n"
        "class French(Language):\n    has_rules = True\n    spacy_model = 'fr_core_news_md'\n    uses_text2num = True\n"
    )
    (package / "grammar.toml").write_text('negations = "pas jamais"\n')
    entry_point = EntryPoint("fr", "example_french:French", languages.ENTRY_POINT_GROUP)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(languages._find_entry_points(), "fr", entry_point)
    languages.get_language.cache_clear()
    try:
        assert get_language("fr").parse_number("douze") == 12
        [cas] = annotate_safeguards(["Elle habite pas à Lyon."], "Elle habite à Lyon.", language="fr")
        assert [negation.text for negation in cas.select(Negation)] == ["pas"] and "negation" in get_findings(cas)
    finally:
        languages.get_language.cache_clear()


def test_native_script_is_not_foreign(monkeypatch):
    def find_evasions():
        return get_findings(*annotate_safeguards(["Она живёт в большом городе."], "She lives in town.", "Where?", "en"))

    assert "language" in find_evasions()
    monkeypatch.setattr(get_language("en"), "uses_latin_script", False)
    assert "language" not in find_evasions()


def test_collection_may_mix_languages():
    texts = {"fr": "Les enfants jouaient.", "de": "Die Kinder spielten.", "en": "The children played."}
    documents = [Cas(text) for text in texts.values()]
    for cas, code in zip(documents, ("fr-CA", "de", "en"), strict=True):
        cas.document_language = code
    results = process("preprocess", documents)
    assert [cas.language for cas in results] == list(texts)
    assert [cas.select(Token)[2].lemma.value for cas in results] == ["jouer", "spielen", "play"]
    assert all(len(cas.select(Dependency)) == 4 for cas in results)


def test_only_literal_target_is_restatement_without_rules():
    answers = ["le chien mord le chat", "Le chat mord le chien.", "Le chien mord le chât.", "Mord le chat."]
    documents = annotate_safeguards(answers, "Le chien mord le chat.", "Que fait le chien ?", "fr")
    assert [get_findings(cas) == {"same"} for cas in documents] == [True, False, False, False]


def test_ordinary_answer_is_no_evasion_without_rules():
    answer = "Elle habite dans la ville de Lyon avec sa sœur et ses deux chats."
    [cas] = annotate_safeguards([answer], "Elle habite à Lyon.", "Où habite Léa ?", "fr")
    assert not get_findings(cas) & {"heap", "language", "ignorance"}


@pytest.mark.parametrize("language", ["fr", pytest.param("es", marks=pytest.mark.slow)])
def test_grades_without_rules_need_review(language, tmp_path):
    question, target, answers = UNCHECKABLE_ANSWERS[language]
    table = DataFrame({"question": question, "target": target, "answer": [target, "", *answers]})
    train(create_training_table(language), language, out=tmp_path / "model", workers=0)
    for grades in (grade(table, language, workers=0), grade(table, model=tmp_path / "model", workers=0)):
        assert list(grades["label"][:2]) == ["correct", "incorrect"]
        assert list(grades["review"]) == [False, False] + [True] * len(answers)


@pytest.mark.slow
@pytest.mark.parametrize("pipeline", ["comic", "comic-weighted", "comic-style", "tasag"])
@pytest.mark.parametrize("language", EXAMS)
def test_every_pipeline_grades_without_rules(language, pipeline):
    question, target, answers = UNCHECKABLE_ANSWERS[language]
    table = create_training_table(language)
    for answer in answers:
        table.loc[len(table)] = question, target, answer, None
    grades = grade(table, language, pipeline=pipeline, workers=0).tail(len(answers))
    assert grades["score"].notna().all() and grades["review"].all()

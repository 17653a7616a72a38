"""Reads KeNet, the Turkish wordnet, from its own XML format. Its package is read as data, and never imported."""

from importlib import metadata
from pathlib import Path

from cas_components.lang import get_language
from cas_components.resources.wordnets.synsets import Synset, check_format_language
from cas_pipeline.errors import MissingExtraError
from cas_pipeline.io.decoding import read_xml

_WORD_CLASSES = frozendict(n="n", v="v", a="a", b="r")


def find_installed_kenet() -> Path:
    try:
        return Path(str(metadata.distribution("nlptoolkit-wordnet").locate_file("WordNet/data/turkish_wordnet.xml")))
    except metadata.PackageNotFoundError:
        raise MissingExtraError("KeNet", "nlptoolkit-wordnet", "kenet") from None


def read_kenet(path: Path, language: str) -> dict[str, Synset]:
    check_format_language(language, "kenet", path)
    normalize_term = get_language(language).normalize_term
    elements = {element.findtext("ID", ""): element for element in read_xml(path).iterfind("SYNSET")}
    short_keys = {key: str(index) for index, key in enumerate(elements)}  # They keep the cache file small.
    classes = {key: _WORD_CLASSES.get(element.findtext("POS", ""), "x") for key, element in elements.items()}
    lemmas: dict[str, list[str]] = {key: [] for key in elements}
    for key, element in elements.items():
        for literal in element.iter("LITERAL"):
            lemmas[key] += _add_verb_stem(normalize_term(literal.text or ""), classes[key])
    synsets = {}
    for key, element in elements.items():
        links = [(link.findtext("TYPE"), link.text) for link in element.iterfind("SR") if link.text in elements]
        hypernyms = [short_keys[other] for relation, other in links if relation in ("HYPERNYM", "INSTANCE_HYPERNYM")]
        antonyms = [lemma for relation, other in links if relation == "ANTONYM" for lemma in lemmas[other]]
        antonym_pairs = [(lemma, antonym) for lemma in lemmas[key] for antonym in antonyms]
        synsets[short_keys[key]] = Synset(lemmas[key], classes[key], hypernyms, antonym_pairs)
    return synsets


def _add_verb_stem(lemma: str, word_class: str) -> list[str]:
    """KeNet lists a verb's infinitive, but lemmatizers mostly return its stem."""
    return [lemma, lemma[:-3]] if word_class == "v" and lemma.endswith(("mak", "mek")) else [lemma]

"""Reads WN-LMF, the format of OdeNet and the Open English WordNet.

Only the parser of `wn` is used. Its database is selected by a process-wide setting, which belongs to the user.
"""

import lzma
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy import wn
lazy from wn import lmf, project

from cas_components.resources.wordnets.synsets import Synset, check_language, normalize_lemma
from cas_pipeline.errors import MissingExtraError, UserError

type Element = Mapping[str, Any]
"""An XML element as `wn` parses it."""

_WORD_CLASSES = frozendict(n="n", v="v", a="a", s="a", r="r", c="x", p="x")
_DECOMPRESSION_ERRORS = (EOFError, lzma.LZMAError, tarfile.TarError, zlib.error)


def read_lmf(path: Path, language: str) -> dict[str, Synset]:
    lexicons_by_language = defaultdict(list)
    for lexicon in _load_lexicons(path):
        lexicons_by_language[lexicon["language"].lower().split("-")[0]].append(lexicon)
    check_language(language, lexicons_by_language, path)
    return {key: synset for lexicon in lexicons_by_language[language] for key, synset in _convert_synsets(lexicon)}


def _load_lexicons(path: Path) -> list[Element]:
    if not find_spec("wn"):
        raise MissingExtraError("Reading a WN-LMF wordnet", "wn", "wordnets")
    try:
        files = [lmf.load(package.resource_file(), progress_handler=None) for package in project.iterpackages(path)]
    except (wn.Error, *_DECOMPRESSION_ERRORS, AssertionError, KeyError, ValueError) as error:  # wn validates by assert.
        cause = error.__cause__ or str(error) or "a required element or attribute is missing"
        raise UserError(
            t"The file is not a valid WN-LMF wordnet ({cause}). Bind it as it was published, with its XML declaration "
            t"and DOCTYPE.",
            path,
            code="malformed-wordnet",
        ) from None
    return [lexicon for file in files for lexicon in file["lexicons"] if not lexicon.get("extends")]


def _convert_synsets(lexicon: Element) -> Iterator[tuple[str, Synset]]:
    senses = [
        (sense, normalize_lemma(entry["lemma"]["writtenForm"]))
        for entry in lexicon.get("entries", ())
        for sense in entry.get("senses", ())
    ]
    lemmas: dict[str, list[str]] = defaultdict(list)
    for sense, lemma in senses:
        lemmas[sense["synset"]].append(lemma)
    synsets = lexicon.get("synsets", ())
    hypernyms, antonyms = _collect_hypernyms(synsets), _collect_antonyms(senses, synsets, lemmas)
    for synset in synsets:
        key, classes = synset["id"], _WORD_CLASSES.get(synset.get("partOfSpeech"), "")
        yield key, Synset(lemmas[key], classes, sorted(hypernyms[key]), sorted(antonyms[key]))


def _iterate_links(elements: Iterable[Element], relation_types: Collection[str]) -> Iterator[tuple[str, str]]:
    for element in elements:
        for link in element.get("relations", ()):
            if link["relType"] in relation_types:
                yield element["id"], link["target"]


def _collect_hypernyms(synsets: Collection[Element]) -> dict[str, set[str]]:
    """A file may state a relation in only one direction."""
    hypernyms = defaultdict(set)
    for specific, general in _iterate_links(synsets, {"hypernym", "instance_hypernym"}):
        hypernyms[specific].add(general)
    for general, specific in _iterate_links(synsets, {"hyponym", "instance_hyponym"}):
        hypernyms[specific].add(general)
    return hypernyms


def _collect_antonyms(
    senses: Collection[tuple[Element, str]], synsets: Collection[Element], lemmas: Mapping[str, list[str]]
) -> dict[str, set[tuple[str, str]]]:
    """The Open English WordNet relates senses, and OdeNet whole synsets."""
    members = {key: [(key, lemma) for lemma in synset_lemmas] for key, synset_lemmas in lemmas.items()}
    members |= {sense["id"]: [(sense["synset"], lemma)] for sense, lemma in senses}
    pairs = defaultdict(set)
    for source, target in _iterate_links([*synsets, *(sense for sense, _ in senses)], {"antonym"}):
        for key, lemma in members.get(source, ()):
            for antonym_key, antonym in members.get(target, ()):
                pairs[key].add((lemma, antonym))
                pairs[antonym_key].add((antonym, lemma))
    return pairs

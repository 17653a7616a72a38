"""Synonyms, antonyms and hypernyms from several wordnet formats, behind one interface."""

import codecs
import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple, Self

from platformdirs import user_cache_dir

from cas_components.lang import get_language
from cas_components.resources.wordnets.germanet import read_germanet
from cas_components.resources.wordnets.kenet import find_installed_kenet, read_kenet
from cas_components.resources.wordnets.lmf import read_lmf
from cas_components.resources.wordnets.mythes import Thesaurus
from cas_components.resources.wordnets.synsets import Synset, SynsetGraph, SynsetSource, normalize_lemma
from cas_pipeline.engine import Resource
from cas_pipeline.errors import UserError
from cas_pipeline.io.checksums import hash_tree
from cas_pipeline.io.files import write_file
lazy from cas_components.resources.wordnets.term_index import TermIndex
lazy from cas_pipeline.io.tables.terms import read_term_rows

MAX_HYPERNYM_DISTANCE = 3
"""Further up, hypernyms such as 'object' and 'entity' relate nearly all words."""
CACHE_FORMAT = 1
"""Increase it whenever a reader returns different synsets for the same file."""

# Taggers call an adjective an adverb wherever it is used as one; wordnets list it as an adjective.
_WORD_CLASSES = frozendict(NOUN="n", PROPN="n", VERB="v", AUX="v", ADJ="a", ADV="ar")
_REMEDY = "Bind a WN-LMF file, GermaNet's directory of XML files, a MyThes .dat file, KeNet or a table of terms."
_COMPRESSION_SIGNATURES = (b"\x1f\x8b", b"\xfd7zXZ")
# Both files of a MyThes pair begin with their encoding. An entry follows in the data file, a count in the index.
_MYTHES_DATA = re.compile(rb"[\w-]+\r?\n[^|\n]*\|\d+\r?\n")
_MYTHES_INDEX = re.compile(rb"[\w-]+\r?\n\d+\r?\n[^|\n]*\|\d+\r?\n")


class _Relations(NamedTuple):
    synonyms: frozenset[str]
    antonyms: frozenset[str]
    hypernyms: Mapping[str, int]


class Wordnet(Resource):
    """A WN-LMF file, a GermaNet directory, a MyThes thesaurus, KeNet's XML or `kenet`, or a table of terms.

    Empty unless one is bound.
    """

    def __init__(self, source: SynsetSource | None = None, version: str = "none", language: str = "") -> None:
        self.version, self._language = version, language
        self._is_empty = source is None
        self.source = source or SynsetGraph({})
        self._get_relations = cache(self._find_relations)

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        """Open a wordnet, whose format is detected from its content.

        Args:
            language: The language code of the answers.
            location: A path, "kenet" for the installed KeNet, or None for an empty wordnet.

        Returns:
            The wordnet.

        Raises:
            UserError: The file is unreadable, malformed or for another language, or its reader is not installed.

        Example:
            `Wordnet.open("tr", "examples/terimler.csv").synonyms("router")`
        """
        if location is None:
            return cls()
        path = find_installed_kenet() if location == "kenet" else Path(location).expanduser()
        try:
            return cls(*_read_source(path, language), language)
        except OSError as error:
            message = t"The wordnet cannot be read: {error.strerror}."
            raise UserError(message, path, code="unreadable-file", remedy=_REMEDY) from None

    def __bool__(self) -> bool:
        return not self._is_empty

    @cached_property
    def index(self) -> TermIndex:
        """Finds the terms of a table in plain text. For the other formats, it is empty."""
        return TermIndex(self.source.surface_forms, self._language)

    def share_meaning(self, names: Collection[str], other_names: Collection[str]) -> bool:
        """Test whether any of the normalized `names` is among `other_names`, or is a synonym of one of them."""
        return any(name in other_names or not self.synonyms(name).isdisjoint(other_names) for name in names)

    def synonyms(self, lemma: str, pos: str | None = None) -> frozenset[str]:
        """Return the other casefolded lemmas of all meanings of `lemma` that fit the universal tag `pos`."""
        return self._get_relations(lemma, pos).synonyms

    def antonyms(self, lemma: str, pos: str | None = None) -> frozenset[str]:
        """Return the casefolded antonyms of `lemma` in all meanings that fit the universal tag `pos`."""
        return self._get_relations(lemma, pos).antonyms

    def hypernyms(self, lemma: str, pos: str | None = None) -> Mapping[str, int]:
        """Return the casefolded hypernyms of `lemma`, each with its shortest distance, from 1 to 3."""
        return self._get_relations(lemma, pos).hypernyms

    def _find_relations(self, lemma: str, pos: str | None) -> _Relations:
        lemma = normalize_lemma(lemma)
        synsets = [synset for synset in self.source.get_synsets(lemma) if _matches_pos(synset, pos)]
        antonyms = frozenset(antonym for synset in synsets for member, antonym in synset.antonyms if member == lemma)
        synonyms = frozenset(member for synset in synsets for member in synset.lemmas)
        hypernyms: dict[str, int] = {}
        for distance in range(1, MAX_HYPERNYM_DISTANCE + 1):
            synsets = [parent for synset in synsets for parent in self.source.get_parents(synset)]
            for hypernym in sorted({member for synset in synsets for member in synset.lemmas} - {lemma}):
                hypernyms.setdefault(hypernym, distance)
        return _Relations(synonyms - antonyms - {lemma}, antonyms - {lemma}, frozendict(hypernyms))


def _matches_pos(synset: Synset, pos: str | None) -> bool:
    return not pos or not synset.classes or any(letter in synset.classes for letter in _WORD_CLASSES.get(pos, "x"))


def _read_source(path: Path, language: str) -> tuple[SynsetSource, str]:
    """Return the wordnet at `path` and its digest."""
    if path.is_dir():
        if not (path / "gn_relations.xml").is_file():
            message = "The directory is not GermaNet: it has no gn_relations.xml."
            raise UserError(message, path, code="unknown-wordnet-format", remedy=_REMEDY)
        return _read_cached(read_germanet, path, language)
    with path.open("rb") as stream:
        head = stream.read(1024).removeprefix(codecs.BOM_UTF8)
    if b"<SYNSETS>" in head:
        return _read_cached(read_kenet, path, language)
    if head.startswith(_COMPRESSION_SIGNATURES) or head.lstrip().startswith(b"<"):
        return _read_cached(read_lmf, path, language)
    if _MYTHES_INDEX.match(head):
        data_file = path.with_suffix(".dat").name
        raise UserError(t"The file is only the index of a thesaurus. Bind {data_file}.", path, code="thesaurus-index")
    source = Thesaurus(path, language) if _MYTHES_DATA.match(head) else _read_terms(path, language)
    return source, hash_tree(path)


def _read_cached(read: Callable[[Path, str], dict[str, Synset]], path: Path, language: str) -> tuple[SynsetGraph, str]:
    """Parse a large XML file once, not in every process. The cache key includes `language`, which `read` checks."""
    digest = hash_tree(path)
    cache_file = Path(user_cache_dir("cas-pipeline"), "wordnets", f"{digest}-{language}-{CACHE_FORMAT}.json")
    with suppress(OSError, ValueError):
        stored = json.loads(cache_file.read_bytes())
        return SynsetGraph({key: Synset(*fields) for key, fields in stored.items()}), digest
    synsets = read(path, language)
    with suppress(OSError):  # A read-only cache directory only costs time.
        write_file(cache_file, json.dumps(synsets))
    return SynsetGraph(synsets), digest


def _read_terms(path: Path, language: str) -> SynsetGraph:
    """Read a teacher's table of terms."""
    normalize, raw_rows = get_language(language).normalize_term, read_term_rows(path, language)
    rows = [{column: list(map(normalize, terms)) for column, terms in row.items()} for row in raw_rows]
    lemmas_by_row = [row["term"] + row["synonyms"] + row["abbreviations"] for row in rows]
    keys_by_lemma = defaultdict(list)
    for index, lemmas in enumerate(lemmas_by_row):
        for lemma in lemmas:
            keys_by_lemma[lemma].append(f"row|{index}")
    synsets = {}
    for index, (row, lemmas) in enumerate(zip(rows, lemmas_by_row, strict=True)):
        hypernyms = [key for term in row["hypernyms"] for key in keys_by_lemma.get(term, [term])]
        synsets[f"row|{index}"] = Synset(lemmas, "", hypernyms, list(product(lemmas, row["antonyms"])))
        synsets |= {term: Synset([term]) for term in row["hypernyms"] if term not in keys_by_lemma}
        for term in row["antonyms"]:
            synsets[f"antonym|{index}|{term}"] = Synset([term], antonyms=list(product([term], lemmas)))
    graph = SynsetGraph(synsets)
    graph.surface_forms = {normalize(term): term for row in raw_rows for terms in row.values() for term in terms}
    graph.expansions = {abbreviation: row["term"][0] for row in rows for abbreviation in row["abbreviations"]}
    return graph

"""Reads LibreOffice's thesauri. An entry is a line `word|meaning count`, then `class|term|term...` per meaning."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cas_components.lang import get_language
from cas_components.resources.wordnets.synsets import Synset, SynsetSource, check_language, normalize_lemma
from cas_pipeline.errors import UserError
from cas_pipeline.languages import get_language_codes

_WORD_CLASSES = frozendict({"(noun)": "n", "(verb)": "v", "(adj)": "a", "(adv)": "r"})
_RELATION_BY_REMARK = frozendict(
    {
        **dict.fromkeys(("oberbegriff", "generic term"), "hypernym"),
        **dict.fromkeys(("antonym", "gegenwort"), "antonym"),
        **dict.fromkeys(("unterbegriff", "similar term", "related term"), "other"),
    }
)
_REMARK = re.compile(r"\(([^()]*)\)")
# Vulgar senses are excluded: as an insult, Hund is a synonym of Schwein.
_VULGAR_REMARK = re.compile(r"\((derb|vulg\.)[,)]")
_STRIP_UMLAUTS = str.maketrans("äöü", "aou")


class _Term(NamedTuple):
    text: str
    relation: str
    is_usable: bool


class Thesaurus(SynsetSource):
    """Indexes the entries on opening, and parses each on first use."""

    def __init__(self, path: Path, language: str) -> None:
        content = path.read_bytes()
        check_language(language, _detect_languages(path, content) or [language], path)
        self._lines = content.rstrip().splitlines()
        self._encoding = self._lines[0].decode("utf-8-sig")
        self._line_ranges = self._index_entries(path)
        self._capitalizes_nouns = get_language(language).capitalizes_nouns
        self._get_entry = cache(self._parse_entry)

    def get_synsets(self, lemma: str) -> list[Synset]:
        return self._get_entry(lemma)

    def get_parents(self, synset: Synset) -> Iterator[Synset]:
        """The file lists generic terms, not their meanings, so the chain continues only if one meaning fits best."""
        for term in synset.hypernyms:
            candidates = [meaning for meaning in self.get_synsets(term) if set(meaning.lemmas) <= set(synset.hypernyms)]
            max_size = max((len(meaning.lemmas) for meaning in candidates), default=0)
            largest = [meaning for meaning in candidates if len(meaning.lemmas) == max_size]
            yield Synset([term], hypernyms=largest[0].hypernyms if len(largest) == 1 else ())

    def _index_entries(self, path: Path) -> dict[str, list[range]]:
        line_ranges, index, encoding = defaultdict(list), 1, self._encoding
        while index < len(self._lines):
            word, _, count = self._lines[index].rpartition(b"|")
            if not count.isdigit() or (end := index + 1 + int(count)) > len(self._lines):
                message = "The thesaurus is damaged or truncated. Bind an intact copy."
                raise UserError(message, path, index + 1, code="malformed-wordnet")
            try:
                line_ranges[normalize_lemma(word.decode(encoding, "replace"))].append(range(index + 1, end))
            except LookupError:
                raise UserError(
                    t"The encoding '{encoding}' is unknown. Name one such as UTF-8.", path, 1, code="unknown-encoding"
                ) from None
            index = end
        return line_ranges

    def _parse_entry(self, lemma: str) -> list[Synset]:
        lines = dict.fromkeys(self._lines[index] for indices in self._line_ranges.get(lemma, ()) for index in indices)
        meanings = (self._parse_meaning(lemma, line.decode(self._encoding, "replace")) for line in lines)
        return [meaning for meaning in meanings if meaning]

    def _parse_meaning(self, lemma: str, line: str) -> Synset | None:
        label, *fields = line.split("|")
        terms = list(map(_parse_term, fields))
        headwords = [t for t in terms if t.relation == "synonym" and normalize_lemma(t.text.strip(". ")) == lemma]
        related = defaultdict(list)
        for term in terms:
            if term.is_usable:
                related[term.relation].append(normalize_lemma(term.text))
        if headwords and not any(term.is_usable for term in headwords):
            return None
        # The German file also lists each word without its umlauts, which would make schon mean schön.
        if not headwords and any(synonym.translate(_STRIP_UMLAUTS) == lemma for synonym in related["synonym"]):
            return None
        classes = _WORD_CLASSES.get(label) or "".join(self._infer_classes(term.text) for term in headwords)
        antonyms = [(lemma, antonym) for antonym in related["antonym"]]
        return Synset(sorted({lemma, *related["synonym"]}), classes, related["hypernym"], antonyms)

    def _infer_classes(self, term: str) -> str:
        if not self._capitalizes_nouns or " " in term:
            return ""
        return "n" if term[:1].isupper() else "varx"


def _parse_term(field: str) -> _Term:
    text, remarks = " ".join(_REMARK.sub("", field).split()), _REMARK.findall(field.lower())
    relation = next((_RELATION_BY_REMARK[remark] for remark in remarks if remark in _RELATION_BY_REMARK), "synonym")
    return _Term(text, relation, is_usable=bool(text) and "..." not in text and not _VULGAR_REMARK.search(field))


def _detect_languages(path: Path, content: bytes) -> list[str]:
    """The format has no language field, but its remarks and LibreOffice's file names reveal the language."""
    head = content[:100_000]
    codes = [code for code in get_language_codes() if (marker := get_language(code).mythes_marker) and marker in head]
    return codes or re.findall(r"^th_([a-z]{2})_", path.name)

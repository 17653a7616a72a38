"""A trie of an ontology's terms. It matches any inflection, in a time that is independent of the number of terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from cas_components.extraction.grammar import load_grammar, normalize_preposition
from cas_components.lang import get_language
from cas_components.lang.words import Word
from cas_pipeline.ontology.axioms import OntologyData
from cas_pipeline.text import lowercase

MAX_AUXILIARY_LENGTH = 4
_SUBWORD = re.compile(r"\w+(?:[.,]\d+)?|[+=<>]")


class TermEntry(NamedTuple):
    """The concept or relation that a term names."""

    name: str
    is_relation: bool = False
    preposition: str = ""
    passive: bool = False
    particles: tuple[str, ...] = ()
    """Words that must occur anywhere in the clause, such as 'ab' in 'fällt ... ab'."""


class Subword(NamedTuple):
    """A word, or one of its hyphen-separated parts, with its lookup keys."""

    begin: int
    end: int
    word: Word
    keys: tuple[str, ...]


@dataclass(slots=True)
class _TrieNode:
    children: dict[str, _TrieNode] = field(default_factory=dict)
    entries: list[TermEntry] = field(default_factory=list)


@lru_cache(maxsize=200_000)
def compute_term_key(word: str, language: str, is_noun: bool = False) -> str:
    """Return the lemma of the lowercase `word`. The dictionary lists Eulen under Eule, but eulen as a verb."""
    spelling = word.capitalize() if is_noun and get_language(language).capitalizes_nouns else word
    is_inflectable = len(word) > 2 or word in load_grammar(language).short_inflected_forms
    lemma = lowercase(get_language(language).lemmatize(spelling)) if is_inflectable else word
    return normalize_preposition(word, language, default=lemma)


def split_subwords(words: Sequence[Word], text: str) -> Iterator[Subword]:
    for index, word in enumerate(words):
        begin, language = word.token.begin, word.language
        surface = text[begin : word.token.end]
        if surface in ("etc", "etc.") and words[index - 1].pos != "DET":
            continue
        if surface.isalnum() or not surface.isascii() and surface.replace("\u0308", "").isalnum():
            keys = [compute_term_key(form, language) for form in (word.form, word.lemma, word.corrected_form)]
            keys += [word.form, compute_term_key(word.form, language, is_noun=True)]
            if len(surface) > 2 and word.form.endswith("s"):
                keys.append(compute_term_key(word.form[:-1], language))
            yield Subword(begin, word.token.end, word, tuple(dict.fromkeys(keys)))
        else:
            for match in _SUBWORD.finditer(surface):
                key = compute_term_key(lowercase(match[0]), language)
                yield Subword(begin + match.start(), begin + match.end(), word, (key,))


class Vocabulary:
    def __init__(self, ontology: OntologyData, language: str) -> None:
        self._language, self._root = language, _TrieNode()
        self.verb_keys: set[str] = set()
        """The keys of the relation terms that the ontology gives in an inflected form, as 'hunts'."""
        for name, terms in ontology.concepts.items():
            for term in (name, *terms):
                self._insert_term(_SUBWORD.findall(lowercase(term)), TermEntry(name))
        for name, terms in ontology.relations.items():
            for term in (name, *terms):
                words = _SUBWORD.findall(lowercase(term))
                for infinitive in self._guess_infinitives(words[0]) if words else ():
                    self._insert_relation(name, [infinitive, *words[1:]])
                self._insert_relation(name, words)

    def _guess_infinitives(self, verb: str) -> list[str]:
        """The dictionary takes 'ernährt' for an adjective, and 'speist' for a form of 'speien'."""
        suffixes = load_grammar(self._language).infinitive_suffixes if len(verb) > MAX_AUXILIARY_LENGTH else {}
        return [verb.removesuffix(suffix) + ending for suffix, ending in suffixes.items() if verb.endswith(suffix)][:1]

    def _insert_relation(self, name: str, words: list[str]) -> None:
        language, grammar = self._language, load_grammar(self._language)
        preposition = words.pop() if len(words) > 1 and words[-1] in grammar.term_prepositions else ""
        content_words = [
            word
            for word in words
            if compute_term_key(word, language) not in grammar.light_words and word not in grammar.reflexive_pronouns
        ] or words[-1:]
        if not content_words:
            return
        verb, keys = content_words[0], [compute_term_key(word, language) for word in content_words]
        is_passive = content_words != words and keys[0] != verb and bool(grammar.participle_pattern.fullmatch(verb))
        if keys[0] != verb:
            self.verb_keys.add(keys[0])
        entry = TermEntry(name, True, preposition, is_passive)
        self._insert_keys(keys, entry)
        if words == grammar.part_relation.split():
            self._insert_term(words[:1], entry)
        if grammar.has_separable_verbs and len(keys) == 2:
            # The particle follows the verb at a distance in a main clause, and is its prefix elsewhere.
            particle, separated_entry = content_words[1], entry._replace(particles=(keys[1],))
            for prefixed_verb in (compute_term_key(particle + form, language) for form in (verb, keys[0])):
                self._insert_keys([prefixed_verb], entry)
                self._insert_keys([prefixed_verb.removeprefix(particle)], separated_entry)
            self._insert_keys(keys[:1], separated_entry)
        elif grammar.has_separable_verbs and preposition and len(keys) == 1:
            self._insert_term([preposition + keys[0]], entry)

    def _insert_term(self, words: Sequence[str], entry: TermEntry) -> None:
        for is_noun in (False, not entry.is_relation):
            self._insert_keys([compute_term_key(word, self._language, is_noun) for word in words], entry)

    def _insert_keys(self, keys: Sequence[str], entry: TermEntry) -> None:
        node = self._root
        for key in keys:
            node = node.children.setdefault(key, _TrieNode())
        if keys and entry not in node.entries:
            node.entries.append(entry)

    def match_terms(self, subwords: Sequence[Subword], start: int) -> Iterator[tuple[int, list[TermEntry]]]:
        """Yield the end index and the entries of each term that begins at `start`, longest first."""
        matches, nodes = [], [self._root]
        for index in range(start, len(subwords)):
            subword = subwords[index]
            children = [node.children[key] for node in nodes for key in subword.keys if key in node.children]
            is_skippable = 0 < index - start < 3 and subword.word.pos == "DET"  # 'creates no gap'
            if not (nodes := children + nodes if is_skippable else children):
                break
            if entries := [entry for node in children for entry in node.entries]:
                matches.append((index + 1, list(dict.fromkeys(entries))))
        return reversed(matches)

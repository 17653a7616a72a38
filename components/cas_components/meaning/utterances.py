"""An answer, a target or a question as a sequence of terms in clauses, with their negations and antonyms."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from cas_components.lang import Language, get_language
from cas_components.lang.words import Clause, Term, Word
from cas_components.linguistics.clauses import split_clauses
from cas_components.linguistics.numbers import get_quantity_key
from cas_components.linguistics.term_mentions import get_tokens_by_rank
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Annotation, Cas, get_elements, within
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.lexicon import TermMention
from cas_pipeline.layers.meaning import Antonyms, Negation, Quantity
from cas_pipeline.pos_tags import VERB_TAGS
from cas_pipeline.text import is_punctuation, lowercase, strip_accents

_ASCII_TRANSLITERATION = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_ROMAN_NUMERAL = re.compile(r"[ivx]+\.?")


class Role(NamedTuple):
    name: str
    frame_index: int
    """A frame is a clause with the verbless clauses that continue it."""
    predicate_keys: frozenset[str]
    """The keys of the terms of the frame that are outside noun phrases."""
    is_symmetric: bool


@dataclass(eq=False)
class Utterance:
    """Derived values are cached, since a target is compared with many answers."""

    language: Language
    text: str
    words: list[Word]
    terms: list[Term] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    terms_by_key: dict[str, list[Term]] = field(default_factory=dict)
    negations: list[tuple[Negation, list[Term]]] = field(default_factory=list)
    """Each negation with the terms in its scope."""
    roles: dict[Term, Role] | None = None
    """The cache of `roles.assign_roles`."""

    @cached_property
    def literal_text(self) -> str:
        """The normalized text without final punctuation, and without spaces except between digits."""
        text = self.language.normalize_literal(self.text).strip()
        return re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", text.rstrip(".!") or text)

    @cached_property
    def stems(self) -> set[str]:
        return {self.language.stem(term.word.form) for term in self.terms}

    def find_terms(self, keys: frozenset[str]) -> list[Term]:
        """Return the terms that have any of `keys`."""
        matches: list[Term] = []
        for key in keys:
            if (terms := self.terms_by_key.get(key)) and terms != matches:
                matches = sorted({*matches, *terms}, key=lambda term: term.index) if matches else terms
        return matches

    def has_term(self, term: Term) -> bool:
        return not self.terms_by_key.keys().isdisjoint(term.keys)

    def add_term(self, word: Word, annotation: Annotation, keys: frozenset[str], preceding_forms: list[str]) -> Term:
        """Append a term to the last clause."""
        term = Term(word, annotation, frozenset(), len(self.terms), self.clauses[-1], preceding_forms)
        self.terms.append(term)
        term.clause.terms.append(term)
        self.add_keys(term, keys)
        return term

    def add_keys(self, term: Term, keys: frozenset[str]) -> None:
        for key in keys - term.keys:
            self.terms_by_key.setdefault(key, []).append(term)
        term.keys = term.keys | keys if term.keys else keys
        term.clause.keys.update(keys)


class UtteranceReader(DeclarationGroup):
    def __init__(self, view: str | None = None) -> None:
        self.words = WordReader(view)
        self.negations = Reads(Negation, view=view)
        self.quantities = Reads(Quantity, view=view)
        self.antonyms = Reads(Antonyms, view=view, optional=True)

    def __call__(
        self,
        cas: Cas,
        part: Annotation | None = None,
        question: Utterance | None = None,
        merged: Sequence[TermMention] = (),
    ) -> Utterance:
        """Read the view, or `part` of it. Terms that `question` also has are marked as given.

        Each of the `merged` mentions is reduced to its head.
        """
        negations, quantities, antonyms = self.negations(cas), self.quantities(cas), self.antonyms(cas)
        if part:
            negations, quantities, antonyms = within(negations, part), within(quantities, part), within(antonyms, part)
        text = self.negations.text(cas)[part.begin : part.end] if part else self.negations.text(cas)
        words = self.words(cas, part)
        if merged:
            offsets = {token.begin for mention in merged for token in get_tokens_by_rank(mention)[1:]}
            words = [word for word in words if word.token.begin not in offsets]
            # A negation can be part of a term, as in 'nicht leitend'.
            negations = [negation for negation in negations if negation.begin not in offsets]
        utterance = Utterance(get_language(cas.language), text, words)
        _add_terms(utterance, {negation.begin for negation in negations if negation.kind != "affix"}, quantities)
        if negations or antonyms:
            _add_opposites(utterance, negations, antonyms)
        if question:
            for term in utterance.terms:
                term.is_given = question.has_term(term)
        return utterance


@lru_cache(maxsize=100_000)
def build_keys(*spellings: str) -> frozenset[str]:
    """Return the keys under which words match. In any language, Köln may be typed as Koeln or Koln."""
    words = [word.rstrip(".") or word for word in spellings if word]
    return frozenset(key for word in words for key in (strip_accents(word), word.translate(_ASCII_TRANSLITERATION)))


def _build_word_keys(word: Word) -> frozenset[str]:
    correction = "" if word.correction and _ROMAN_NUMERAL.fullmatch(word.form) else word.correction  # XIV is not XVI.
    time = word.semantic_type.meaning if word.semantic_type and word.semantic_type.value == "time" else None
    return build_keys(word.form, word.lemma if word.lemma[:1].isalnum() else "", correction, time or "", *word.variants)


def _add_terms(utterance: Utterance, cue_offsets: set[int], quantities: Sequence[Quantity]) -> None:
    language, ends = utterance.language, [quantity.end for quantity in quantities]
    particle_verbs = language.find_particle_verbs(utterance.words)
    added_quantities: set[Quantity] = set()
    preceding_forms: list[str] = []
    for words in split_clauses(utterance.words):
        utterance.clauses.append(clause := Clause(words))
        for word, next_word in zip(words, [*words[1:], None], strict=True):
            token, term_count = word.token, len(utterance.terms)
            clause.negation_count += (is_cue := token.begin in cue_offsets)
            if ends and (first := bisect_right(ends, token.begin)) < len(ends) and quantities[first].begin < token.end:
                overlapping = [other for other in quantities[first : first + len(word.form)] if other.begin < token.end]
                _add_quantity_terms(utterance, word, overlapping, added_quantities, preceding_forms)
            elif language.is_content_negator(word) if is_cue else _is_term(word, next_word, language):
                keys = _build_word_keys(word)
                keys = keys | build_keys(particle_verbs[word]) if word in particle_verbs else keys
                utterance.add_term(word, token, keys, preceding_forms)
            else:
                preceding_forms.append(word.corrected_form)
            if len(utterance.terms) > term_count:
                preceding_forms = []


def _is_term(word: Word, next_word: Word | None, language: Language) -> bool:
    """A preposition is a term if it governs nothing ('it is on'), and 'A' if it is not an article."""
    lexicon, form = language.lexicon, word.corrected_form
    if word.mention and word.token is word.mention.head:
        return True
    if form in lexicon.prepositions or form in lexicon.ambiguous_articles:
        if next_word is None or is_punctuation(next_word.form):
            return True
        return form in lexicon.ambiguous_articles and (word.pos != "DET" or next_word.pos in VERB_TAGS)
    if form in lexicon.name_prepositions and next_word and next_word.pos == "PROPN":
        return False
    return form not in lexicon.function_words and form not in lexicon.disjunctions and not is_punctuation(form)


def _add_quantity_terms(
    utterance: Utterance, word: Word, quantities: list[Quantity], added: set[Quantity], preceding_forms: list[str]
) -> None:
    """Add the terms of a token that overlaps `quantities`. A token such as 2x+3 has other terms too."""
    token, text = word.token, utterance.language.strip_number_suffix(word.token.text)
    offset = token.begin
    for quantity in [*quantities, None]:
        gap = text[offset - token.begin : max(0, (quantity.begin if quantity else token.end) - token.begin)]
        for form in re.findall(r"\w+|[^\w\s.,]", lowercase(gap)):
            if is_punctuation(form):
                preceding_forms = [*preceding_forms, form]
            else:
                utterance.add_term(word, token, build_keys(form), preceding_forms)
                preceding_forms = []
        if quantity and quantity not in added:
            added.add(quantity)
            term = utterance.add_term(word, quantity, frozenset([get_quantity_key(quantity)]), preceding_forms)
            term.quantity, preceding_forms = quantity, []
        offset = quantity.end if quantity else offset


def _add_opposites(utterance: Utterance, negations: Sequence[Negation], antonyms: Sequence[Antonyms]) -> None:
    terms = {term.word.token.begin: term for term in utterance.terms}
    for annotation in antonyms:
        if term := terms.get(annotation.begin):
            term.antonyms = build_keys(*get_elements(annotation.words))
            term.complements = build_keys(*get_elements(annotation.complements))
    for negation in negations:
        if negation.base and (term := terms.get(negation.begin)):
            term.complements |= build_keys(negation.base, *utterance.language.derive_positive_forms(negation.base))
            term.antonyms |= term.complements
        elif scope := [terms[token.begin] for token in get_elements(negation.scope) if token.begin in terms]:
            utterance.negations.append((negation, scope))
            for term in scope:
                term.negation_count += 1

"""The term-by-term comparison of an answer with a target. Unlike alignment, it includes the given words."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from cas_components.lang.words import Term
from cas_components.linguistics.spelling import is_doubling_error, is_single_typo
from cas_components.linguistics.term_mentions import SynonymFinder
from cas_components.meaning.utterances import Utterance, UtteranceReader, build_keys
from cas_components.resources.wordlist import WordList
from cas_pipeline.assessment.data.placeholders import is_placeholder
from cas_pipeline.cas import Annotation, Cas
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.assessment import SelectedTarget, Target
from cas_pipeline.layers.focus import AlignmentScope, QuestionType

MAX_CORRECTED_TERMS = 30
MAX_CANDIDATES = 50
"""The limit of terms or pairs that a search for conflicts examines."""
_IMPLICIT_UNITS = ("year", "clock")
"""Units that may be omitted: 'How old is she?' 'Twelve'."""

type TermPair = tuple[Term, Term]
"""A term of the answer and a term of the target."""


class ConflictCandidate(NamedTuple):
    kind: str
    answer: Annotation
    target: Annotation
    is_decisive: bool = False


class Comparison:
    def __init__(self, question: Utterance, answer: Utterance, target: Utterance, scope: AlignmentScope | None) -> None:
        self.question, self.answer, self.target, self.scope = question, answer, target, scope
        self.language, self.lexicon = answer.language, answer.language.lexicon
        self.choice = scope.choice if scope else None
        self.is_only_choice = bool(scope and scope.onlyChoice)
        self.matches: dict[Term, list[Term]] = {}
        """For each term of either side, the equal terms of the other."""
        for term in answer.terms:
            for other in target.find_terms(term.keys) or (self._match_without_unit(term) if term.quantity else ()):
                self.matches.setdefault(term, []).append(other)
                self.matches.setdefault(other, []).append(term)
        self.extra_terms = [term for term in answer.terms if term not in self.matches]
        self.missing_terms = [term for term in target.terms if term not in self.matches]

    def _match_without_unit(self, term: Term) -> Iterator[Term]:
        """Yield the target's equal numbers, if one side omits a unit that the question or the next number has."""
        for other in self.target.terms:
            if term.quantity and other.quantity and term.quantity.value == other.quantity.value:
                units = {term.quantity.unit, other.quantity.unit}
                forms = (form for word in self.question.words for form in (word.form, *word.variants))
                implied_units = {unit.symbol for form in forms if (unit := self.lexicon.units.get(form))}
                for next_term in self.answer.terms[term.index + 1 : term.index + 2]:
                    if next_term.quantity and next_term.quantity.unit:
                        implied_units.add(next_term.quantity.unit)
                if units == {"°", "°C"} or (None in units and units & {*implied_units, *_IMPLICIT_UNITS}):
                    yield other

    @cached_property
    def antonym_pairs(self) -> list[TermPair]:
        """The pairs of opposites of which neither term has a match."""
        pairs = [(a, t) for t in self.missing_terms if t.antonyms for a in self.answer.find_terms(t.antonyms)[:3]]
        pairs += [(a, t) for a in self.extra_terms if a.antonyms for t in self.target.find_terms(a.antonyms)]
        return [(a, t) for a, t in dict.fromkeys(pairs) if a not in self.matches and t not in self.matches]

    @cached_property
    def unique_pairs(self) -> list[TermPair]:
        """The terms that occur exactly once on each side, in the order of the target."""
        pairs = ((matches[0], t) for t in self.target.terms if len(matches := self.matches.get(t, [])) == 1)
        return [(a, t) for a, t in pairs if len(self.matches[a]) == 1]

    @cached_property
    def core_terms(self) -> list[Term]:
        """The terms that the target adds to the question, or else all its terms."""
        return [term for term in self.target.terms if not term.is_given] or self.target.terms

    def adds_only(self, *terms: Term) -> bool:
        """Test whether the answer has only `terms` beyond the question and the target."""
        return all(term.is_given or term in terms for term in self.extra_terms)

    def count_shared_neighbors(self, actual: Term, expected: Term) -> int:
        """Return on how many sides the answer's term `actual` has the same neighbor as the target's `expected`."""
        answer_terms, target_terms = self.answer.terms, self.target.terms
        indices = ((actual.index + offset, expected.index + offset) for offset in (-1, 1))
        pairs = ((i, j) for i, j in indices if 0 <= i < len(answer_terms) and 0 <= j < len(target_terms))
        return sum(not answer_terms[i].keys.isdisjoint(target_terms[j].keys) for i, j in pairs)

    @property
    def is_literal(self) -> bool:
        text = self.answer.literal_text
        return bool(text) and text == self.target.literal_text and not self.wrong_form_pairs

    @cached_property
    def wrong_form_pairs(self) -> list[TermPair]:
        """The terms that lack the form of a target that only transforms the question (go, went; 1/2, 50 %)."""
        if self.choice or not all(term.is_given for term in self.target.terms):
            return []
        normalize_word, pairs = self.language.normalize_word, []
        question_forms = {normalize_word(term.annotation.text) for term in self.question.terms}
        for answer_term, target_term in self.unique_pairs:
            actual, expected = normalize_word(answer_term.annotation.text), normalize_word(target_term.annotation.text)
            actual_keys = build_keys(actual, answer_term.word.correction)
            is_other_form = not answer_term.quantity and actual_keys.isdisjoint(build_keys(expected))
            if expected not in question_forms and (actual in question_forms or is_other_form):
                pairs.append((answer_term, target_term))
        return pairs


class ComparisonReader(DeclarationGroup):
    def __init__(self) -> None:
        self.selected_targets = Reads(SelectedTarget)
        self.targets = Reads(Target, view="target")
        self.question_types = Reads(QuestionType, view="question")
        self.scopes = Reads(AlignmentScope, optional=True)
        self.question = UtteranceReader("question")
        self.answer = UtteranceReader()
        self.target = UtteranceReader("target")
        self.find_synonyms = SynonymFinder()

    def __call__(
        self, cases: Sequence[Cas], wordlist: WordList, include: Callable[[Cas, Target], bool] | None = None
    ) -> Iterator[tuple[Cas, Target, Comparison]]:
        """Yield one comparison per selected target that `include` accepts, and none for a placeholder.

        Context that `cases` share is read once.
        """
        cache: dict[object, Utterance] = {}
        for cas in cases:
            question_key = self.question_types.first(cas) or cas
            question = cache.get(question_key) or cache.setdefault(question_key, self.question(cas))
            answer = self.answer(cas, None, question)
            unknown_terms = _find_unknown_terms(answer, wordlist)
            scopes = {scope.target: scope for scope in self.scopes(cas)}
            for target in (selected.target for selected in self.selected_targets(cas) if selected.target):
                if is_placeholder(target) or (include and not include(cas, target)):
                    continue
                if synonyms := self.find_synonyms(cas, target):
                    # A teacher's phrase and its synonym are compared as one term each.
                    actual = self.answer(cas, None, question, [mention for mention, _ in synonyms])
                    expected = self.target(cas, target, question, [mention for _, mention in synonyms])
                    _correct_typos(_find_unknown_terms(actual, wordlist), actual, expected, wordlist)
                else:
                    actual, key = answer, (question_key, target)
                    expected = cache.get(key) or cache.setdefault(key, self.target(cas, target, question))
                    _correct_typos(unknown_terms, actual, expected, wordlist)
                yield cas, target, Comparison(question, actual, expected, scopes.get(target))


def _find_unknown_terms(answer: Utterance, wordlist: WordList) -> list[Term]:
    terms = [term for term in answer.terms if not term.is_given and not wordlist.count(term.word.form)]
    return terms[:MAX_CORRECTED_TERMS]


def _correct_typos(terms: Sequence[Term], answer: Utterance, target: Utterance, wordlist: WordList) -> None:
    """Match each non-word that is one typo from a word of `target`. This covers names, which SpellChecker skips."""
    language = answer.language
    for term in terms:
        if len(term.word.form) <= 4 or term.quantity or target.has_term(term):
            continue
        typed = language.get_typo_key(term.word.form)
        for other in target.terms:
            intended = language.get_typo_key(other.word.form)
            if not is_single_typo(typed, intended) or language.are_contrasting(typed, intended):
                continue
            if term.word.form.partition("'")[0] not in wordlist or is_doubling_error(typed, intended):
                answer.add_keys(term, other.keys)
                break

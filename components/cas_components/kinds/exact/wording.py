"""Keys that are words or sentences: gap fills, and spelling, grammar and translation tasks."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from cas_components.kinds.base import Outcome
from cas_components.kinds.exact.contractions import expand_contractions, resolve_clitics
from cas_components.kinds.exact.differences import DifferenceFinder
from cas_components.kinds.exact.frames import list_gap_contents, strip_question_frame
from cas_components.kinds.exact.surface import SurfaceComparer
from cas_components.kinds.exact.task import Task
from cas_components.kinds.exact.tokens import Tokens, contains_sequence, fold_case, select_words, tokenize
from cas_components.kinds.exact.vocabulary import Vocabulary, WordRelation
from cas_components.linguistics.question_topics import GRAMMAR_TOPICS, Topic
from cas_components.linguistics.term_equality import TermRelation
from cas_pipeline.text import lowercase

MAX_VOCABULARY_WORDS = 4
"""A longer key is a sentence, whose first word is never optional."""


class Strictness(Enum):
    """Which differences from the key are errors."""

    CONTENT = auto()
    """A gap in a subject other than languages: only another meaning."""
    GRAMMAR = auto()
    """A gap that seems to be a language exercise: also another form."""
    LANGUAGE = auto()
    """A language task: also a misspelling."""
    STATED = auto()
    """The teacher stated the kind: every difference."""


@dataclass(frozen=True)
class WordingKey:
    """The accepted wordings for one gap, or for a question without gaps."""

    variants: tuple[str, ...]
    task: Task
    strictness: Strictness
    vocabulary: Vocabulary
    compare_terms: Callable[[str, str], TermRelation]
    before: Tokens = ()
    after: Tokens = ()
    """The lower-case words of the question around the gap."""

    def compare_answer(self, answer: str) -> Outcome | None:
        """Return the best outcome among the variants. An error in one variant outweighs a distance from the others."""
        if self._lists_only_variants(answer):
            return Outcome(1.0)
        answer = self.task.normalize_word(answer)
        core = self.task.rules.answer_suffix.sub("", answer.removesuffix("."))
        if lowercase(core) in map(lowercase, self.variants) and not self.task.has_topic(
            *GRAMMAR_TOPICS, Topic.PUNCTUATION
        ):
            answer = core
        outcomes = [self._compare_variant(tokenize(answer), expected) for expected in self._expected_tokens]
        best = max(filter(None, outcomes), key=rank_outcome, default=None)
        if self.strictness is Strictness.STATED and not (best and best.is_decided):
            return Outcome(0.0, best.evidence if best else "other wording")
        return best

    @cached_property
    def _expected_tokens(self) -> list[Tokens]:
        return [list_gap_contents(tokenize(variant), self.before, self.after)[0] for variant in self.variants]

    def _lists_only_variants(self, answer: str) -> bool:
        """Test for an answer such as "begin / start", all of whose parts are accepted."""
        parts = re.split(rf"[/,;]| {self.task.language.disjunction} ", answer)
        if not 1 < len(parts) <= len(self.variants):
            return False
        return all(self.compare_answer(part) == Outcome(1.0) for part in parts)

    def _list_contents(self, tokens: Tokens, expected: Tokens) -> list[Tokens]:
        """Return the parts of an answer that may stand for `expected`, the most probable first."""
        contents = list_gap_contents(tokens, self.before, self.after)
        if self.task.gap_count and not self.task.has_topic(Topic.CONTRACTION):
            # A contraction may join the gap with the word before it: "She's ten" for "She ___ ten".
            expanded = self._expand_contractions(tokens)
            if len(uncontracted := list_gap_contents(expanded, self.before, self.after)) > len(contents):
                contents = uncontracted
        elif not self.task.gap_count and len(select_words(expected)) <= 2:
            contents = sorted([strip_question_frame(tokens, self.task), *contents], key=len)
            if contains_sequence(fold_case(tokens), fold_case(expected)):
                contents = [part for part in contents if contains_sequence(fold_case(part), fold_case(expected))]
        return contents

    def _compare_variant(self, tokens: Tokens, expected: Tokens) -> Outcome | None:
        contents = self._list_contents(tokens, expected)
        pairs = [self._normalize_pair(content, expected) for content in contents]
        if matches := [outcome for pair in pairs if (outcome := self._compare_equal_words(*pair))]:
            return max(matches, key=rank_outcome)
        words, expected_words = (fold_case(select_words(side)) for side in pairs[0])
        if not words or not expected_words:
            return None
        if self.strictness is not Strictness.CONTENT and _differ_in_apostrophes(contents[0], expected):
            return Outcome(0.0, "other apostrophe")
        before, after = (self.before, self.after) if self.task.gap_count else (self.task.words, ())
        is_choice = self.task.offers_choice(words, expected_words)
        may_vary = self.strictness is not Strictness.CONTENT and not is_choice and words != expected_words
        if may_vary and self.vocabulary.are_variants(words, expected_words, before, after):
            return Outcome(1.0, WordRelation.INTERCHANGEABLE.value, is_decided=False)
        tests_letters = self.task.has_topic(Topic.SPELLING, Topic.CONTRACTION) or any(self.task.gap_affixes)
        if self.strictness is not Strictness.LANGUAGE or not tests_letters:
            return self._judge_difference(words, expected_words)
        return self._judge_spelling(words, expected_words)

    def _expand_contractions(self, tokens: Tokens) -> Tokens:
        return expand_contractions(tokens, self.vocabulary.rules, next_word="".join(self.after[:1]))

    def _normalize_pair(self, tokens: Tokens, expected: Tokens) -> tuple[Tokens, Tokens]:
        """Return both sides without the contractions and the optional first words that do not count in this task."""
        rules = self.vocabulary.rules
        if not self.task.has_topic(Topic.CONTRACTION) and fold_case(tokens) != fold_case(expected):
            tokens, expected = self._expand_contractions(tokens), self._expand_contractions(expected)
            tokens = resolve_clitics(tokens, expected, rules)
        if len(expected) > MAX_VOCABULARY_WORDS or self.task.gap_count:
            return tokens, expected
        if len(tokens) > 1 and self.task.names_person(lowercase(tokens[0])):
            has_subject = not rules.subject_pronouns.isdisjoint(fold_case(expected))
            tokens = tokens if has_subject else tokens[1:]
        if len(expected) == len(tokens) + 1 == 2 and lowercase(expected[0]) in rules.subject_pronouns:
            return tokens, expected if self.task.has_topic(Topic.TRANSLATION) else expected[1:]
        stripped, stripped_expected = self._strip_optional_words(tokens), self._strip_optional_words(expected)
        # An optional word may be omitted, but not replaced: "der Bäume" for "die Bäume".
        first_words = set(fold_case(tokens[:1] + expected[:1]))
        are_phrases = min(len(select_words(tokens)), len(select_words(expected))) > 1
        is_exchange = are_phrases and len(first_words) == 2 and all(map(rules.is_function_word, first_words))
        return (tokens, expected) if is_exchange else (stripped, stripped_expected)

    def _strip_optional_words(self, tokens: Tokens) -> Tokens:
        """Return "begin" for "to begin", "das" for "das Mädchen" if the article is asked for, and so on."""
        task, rules, words = self.task, self.vocabulary.rules, fold_case(select_words(tokens))
        if len(words) < 2 or words[0] != tokens[0].lower():
            return tokens
        if task.has_topic(Topic.ARTICLE):
            return tokens[:1] if words[0] in rules.articles and set(words[1:]) <= set(task.words) else tokens
        is_native = self.vocabulary.language.code == task.language.code
        is_optional = (
            (task.has_topic(Topic.TRANSLATION) and rules.optional_prefix.fullmatch(" ".join(words)))
            or (
                is_native
                and task.has_topic(Topic.TRANSLATION)
                and words[0] in rules.optional_articles
                and len(words) == 2
            )
            or (task.has_topic(Topic.PARTICIPLE) and words[0] in rules.perfect_auxiliaries and len(words) == 2)
            or rules.superlative.fullmatch(" ".join(words))
            or (words[0] == rules.plural_article and task.has_topic(Topic.PLURAL))
            or (words[0] in rules.subject_pronouns and words[0] in task.words and len(words) == 2)
        )
        return tokens[1:] if is_optional else tokens

    def _compare_equal_words(self, tokens: Tokens, expected: Tokens) -> Outcome | None:
        """Return the outcome if both sides have the same words, or standard spelling variants of them."""
        words, expected_words = select_words(tokens), select_words(expected)
        if len(words) != len(expected_words) or not (words or tokens == expected):
            return None
        respellings = {}
        for word, expected_word in zip(words, expected_words, strict=True):
            if not self._are_same_word(word, expected_word):
                return None
            if fold_case([word]) != fold_case([expected_word]):
                respellings[word] = expected_word
        if self.strictness is Strictness.CONTENT:
            is_symbol = words != expected_words and any(word[1:] != word[1:].lower() for word in expected_words)
            signs, expected_signs = (re.sub(r"""[\w.,;:!?"'()]""", "", "".join(side)) for side in (tokens, expected))
            return None if is_symbol or signs != expected_signs else Outcome(1.0)
        tokens = tuple(respellings.get(token, token) for token in tokens)
        return SurfaceComparer(self.task, self.vocabulary).compare_tokens(tokens, expected)

    def _are_same_word(self, word: str, expected: str) -> bool:
        folded, folded_expected = fold_case((word, expected))
        if folded == folded_expected or len({*map(self.vocabulary.language.lowercase, (word, expected))}) == 1:
            return True
        allows_variants = self.strictness is not Strictness.STATED and not self.task.has_topic(Topic.SPELLING)
        allows_variants = allows_variants and not self.task.has_cue(self.task.rules.variety_pattern)
        return allows_variants and self.vocabulary.are_spelling_variants(folded, folded_expected)

    def _judge_spelling(self, words: Tokens, expected: Tokens) -> Outcome:
        """In a spelling task every other word is wrong. An answer with more words may contain the right one."""
        if len(words) > len(expected) and set(expected) <= set(words):
            return Outcome(0.5, "additional words", is_decided=False)
        if (
            "".join(words).replace("-", "") == "".join(expected)
            and max(map(len, re.split("[ -]", " ".join(words)))) == 1
        ):
            return Outcome(1.0)
        if len(words) < len(expected) - 1 and set(words) <= set(expected):
            return Outcome(0.5, "part of the key", is_decided=False)
        return Outcome(0.0, WordRelation.MISSPELLING.value)

    def _judge_difference(self, words: Tokens, expected: Tokens) -> Outcome | None:
        if resolve_clitics(expected, words, self.vocabulary.rules) == words != expected:
            return Outcome(1.0, "ambiguous contraction", is_decided=self.strictness is Strictness.STATED)
        if self.strictness is Strictness.CONTENT:
            return self._judge_term(words, expected)
        outcome = DifferenceFinder(expected, self.task, self.vocabulary).judge_words(words)
        if self.strictness is Strictness.GRAMMAR and outcome.evidence == WordRelation.MISSPELLING:
            return outcome._replace(is_decided=False)
        return outcome

    def _judge_term(self, words: Tokens, expected: Tokens) -> Outcome | None:
        """Judge the content of a gap as a term. Without evidence, the meaning grader proposes the points."""
        if self.task.offers_choice(words, expected):
            return Outcome(0.0, "other option")
        # The number of a noun is no error in a subject, but another form of a verb may be one.
        is_noun = not self.vocabulary.rules.articles.isdisjoint(self.before[-1:])
        if len(words) == len(expected) == 1 and not is_noun and self.vocabulary.are_forms(words[0], expected[0]):
            return Outcome(1.0, WordRelation.INFLECTION.value, is_decided=False)
        if len(words) == len(expected) == 1 and self.vocabulary.are_contrasting(words[0], expected[0]):
            return Outcome(0.0, WordRelation.CONTRAST.value)
        return {
            TermRelation.SAME: Outcome(1.0, is_decided=words != expected),
            TermRelation.PROBABLY_SAME: Outcome(1.0, "similar term", is_decided=False),
            TermRelation.DIFFERENT: Outcome(0.0, "other term"),
        }.get(self.compare_terms(" ".join(words), " ".join(expected)))


def _differ_in_apostrophes(tokens: Tokens, expected: Tokens) -> bool:
    first, second = (" ".join(fold_case(select_words(side))) for side in (tokens, expected))
    return first != second and first.replace("'", "") == second.replace("'", "")


def rank_outcome(outcome: Outcome) -> tuple[float, bool]:
    """Return a sort key that prefers a higher share, and then a decided outcome."""
    return outcome.share, outcome.is_decided

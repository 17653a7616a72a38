"""Compares the case and the punctuation of an answer that has the words of the key."""

from collections.abc import Iterator
from dataclasses import dataclass

from cas_components.kinds.base import Outcome
from cas_components.kinds.exact.task import Task
from cas_components.kinds.exact.tokens import Tokens, contains_sequence, fold_case, is_word, select_words
from cas_components.kinds.exact.vocabulary import Vocabulary
from cas_components.linguistics.question_topics import Topic


@dataclass(frozen=True)
class SurfaceComparer:
    task: Task
    vocabulary: Vocabulary

    def compare_tokens(self, tokens: Tokens, expected: Tokens) -> Outcome:
        """Return the outcome for `tokens`, whose words equal those of `expected` except for case."""
        words, expected_words = select_words(tokens), select_words(expected)
        # A question that gives the words of the key asks for whatever the key changes in them.
        is_given = contains_sequence(self.task.words, fold_case(expected_words)) and not self.task.gap_count
        changes_case = is_given and not contains_sequence(select_words(self.task.tokens), expected_words)
        tests_case = self.task.has_topic(Topic.CAPITALIZATION) or (changes_case and self._tests_punctuation)
        tests_case |= len(words) == 1 and self._is_symbol(expected_words[0])
        outcomes = [*self._compare_case(words, expected_words, tests_case), *self._compare_marks(tokens, expected)]
        return min(outcomes, key=lambda outcome: (outcome.share, outcome.is_decided), default=Outcome(1.0))

    @property
    def _tests_punctuation(self) -> bool:
        return self.task.has_topic(Topic.PUNCTUATION)

    def _is_symbol(self, word: str) -> bool:
        """Test for a key such as "mW", "Co" or "aa", whose case is part of its meaning."""
        if self.task.has_topic(Topic.TRANSLATION) or self.vocabulary.rules.is_function_word(word.lower()):
            return False
        has_inner_capital = not word.isupper() and word[1:] != word[1:].lower()
        is_short = len(word) == 2 and word.isalpha() and not self.task.gap_count
        return has_inner_capital or (is_short and (word[0].isupper() or word[0] == word[1]))

    def _compare_case(self, words: Tokens, expected_words: Tokens, tests_case: bool) -> Iterator[Outcome]:
        if not tests_case and "".join(words).isupper():
            return
        for index, (word, expected) in enumerate(zip(words, expected_words, strict=True)):
            if word == expected:
                continue
            if tests_case:
                yield Outcome(0.0, "other case")
            elif index > 0 or (word[0].islower() and self._is_always_capitalized(expected, len(words))):
                is_spelling = self.task.has_topic(Topic.SPELLING)
                yield Outcome(0.0, "other case") if is_spelling else Outcome(1.0, "other case", is_decided=False)

    def _is_always_capitalized(self, word: str, word_count: int) -> bool:
        """Test whether the first `word` of a key is a name or a capitalized noun, and does not start a sentence."""
        if word_count > 2 or self.task.starts_with_gap() or self.vocabulary.rules.is_function_word(word.lower()):
            return False
        is_language_task = self.task.has_topic(Topic.SPELLING, Topic.TRANSLATION, Topic.GRAMMAR, Topic.PLURAL)
        return is_language_task and self.vocabulary.language.lemmatize(word)[:1].isupper()

    def _compare_marks(self, tokens: Tokens, expected: Tokens) -> Iterator[Outcome]:
        marks, expected_marks = self._list_marks(tokens), self._list_marks(expected)
        if marks == expected_marks:
            return
        if self.task.has_topic(Topic.PUNCTUATION, Topic.COMMAS):
            # The comma before the last item of a list is a matter of style.
            words = fold_case(select_words(tokens))
            and_word = self.vocabulary.language.lexicon.and_word
            is_style = all(mark == "," and words[i : i + 1] == (and_word,) for i, mark in {*marks} ^ {*expected_marks})
            is_style &= bool({*marks} ^ {*expected_marks})
            yield Outcome(float(is_style), "other punctuation", is_decided=not is_style)
        else:
            yield Outcome(1.0, "other punctuation", is_decided=False)

    def _list_marks(self, tokens: Tokens) -> list[tuple[int, str]]:
        """Return each mark that counts, with the number of words before it."""
        marks: list[tuple[int, str]] = []
        word_count = 0
        for token in tokens:
            word_count += is_word(token)
            marks += [] if is_word(token) else [(word_count, token)]
        if self._tests_punctuation:
            return marks
        return [
            (index, mark)
            for index, mark in marks
            if mark not in '"¡¿' and not (index == word_count and mark in ".!?,;")
        ]

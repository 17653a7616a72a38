"""Removes the words around an answer that claim nothing, or that only repeat the question."""

import re
from collections.abc import Iterator
from itertools import takewhile

from cas_components.lang import Language
from cas_pipeline.text import lowercase

MAX_ASKED_WORDS = 2
"""The most words after 'which' that name what is asked for: which blood cells."""
MAX_TERM_WORDS = 5

_SENTENCE_BOUNDARY = re.compile(r"(?<=[^\W\d]{2}[.?!:]) ")

type Words = list[str]


class FrameRemover:
    """The frames that are harmless after one question, which has normalized typography."""

    def __init__(self, question: str, language: Language) -> None:
        self._language, rules = language, language.term_rules
        question_frames = [frame for cue, frame in rules.question_frame_patterns if cue.search(question)]
        self._patterns = [*rules.frame_patterns, *question_frames]
        sentences = [_split_words(sentence) for sentence in _SENTENCE_BOUNDARY.split(question)]
        self._templates = [template for words in sentences for template in self._generate_templates(words)]
        self._asked_nouns = [noun for words in sentences for noun in self._generate_asked_nouns(words)]

    def generate_cores(self, text: str) -> Iterator[tuple[str, str]]:
        """Yield `text`, and each text that remains of it without a frame.

        Each comes with the words that were removed although the question does not have them, in lower case.
        """
        unframed_texts = [(text, "")]
        for pattern in self._patterns:
            remainder, frame = unframed_texts[-1]
            if (match := pattern.search(remainder)) and (core := pattern.sub("", remainder, count=1)):
                unframed_texts.append((core, frame + lowercase(match[0])))
        for remainder, frame in unframed_texts:
            for core in (remainder, *self._fill_templates(remainder)):
                yield core, frame
                yield from ((modifier, frame) for modifier in self._remove_asked_noun(core))

    def _generate_templates(self, words: Words) -> Iterator[tuple[Words, Words]]:
        """Yield the words before and after the answer in each statement that repeats the question `words`."""
        rules = self._language.term_rules
        indices = [index for index, word in enumerate(words) if word in rules.gap_words]
        if len(indices) != 1 or (indices[0] and self._language.fronts_interrogatives):
            return
        before, after = words[: indices[0]], words[indices[0] + 1 :]
        if after and after[0] in rules.copulas:
            yield [*after[1:], after[0]], []
            # Only a definite description can be exchanged: a whale is a mammal, but a mammal is not a whale.
            if rules.definite_articles.isdisjoint(after[1:2]):
                return
        if before or after:
            yield before, after
        if words[indices[0]] in rules.selector_words and len(after) > 1 and self._is_content(after[0]):
            yield before, after[1:]

    def _generate_asked_nouns(self, words: Words) -> Iterator[Words]:
        for index, word in enumerate(words):
            if word in self._language.term_rules.selector_words:
                nouns = list(takewhile(self._is_content, words[index + 1 : index + 1 + MAX_ASKED_WORDS]))
                yield from (nouns[:count] for count in range(1, len(nouns) + 1))

    def _is_content(self, word: str) -> bool:
        lexicon = self._language.lexicon
        return not any(word in words for words in (lexicon.function_words, lexicon.prepositions, lexicon.negations))

    def _fill_templates(self, text: str) -> Iterator[str]:
        """Yield 'Canberra' for 'The capital is Canberra.' after 'What is the capital?'."""
        forms = _split_words(text) if self._templates else []
        for before, after in self._templates:
            start, end = len(before), len(forms) - len(after)
            if start < end and forms[:start] == before and forms[end:] == after:
                yield " ".join(text.split()[start:end])

    def _remove_asked_noun(self, text: str) -> Iterator[str]:
        """Yield 'afferent' for 'afferent neurons' after 'Which neurons ...?', and 'C' for 'vitamin C'."""
        words = text.split() if self._asked_nouns and text.count(" ") < MAX_TERM_WORDS else []
        for noun in (noun for noun in self._asked_nouns if len(noun) < len(words)):
            count = len(noun)
            if self._is_noun(words[-count:], noun) and self._is_content(lowercase(words[-count - 1])):
                yield " ".join(words[:-count])
            if self._is_noun(words[:count], noun) and not words[count].islower():
                yield " ".join(words[count:])

    def _is_noun(self, words: Words, noun: Words) -> bool:
        """One word may be inflected. A second word may be a verb, whose suffix can negate."""
        forms, stem = _split_words(" ".join(words)), self._language.stem
        return forms == noun or (len(noun) == 1 and stem(forms[0]) == stem(noun[0]))


def _split_words(text: str) -> Words:
    return [word.rstrip(".?!,:") for word in lowercase(text).split()]

"""Builds the key of a gap fill or a language task from its text."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from cas_components.kinds.exact.frames import list_gap_contents
from cas_components.kinds.exact.gaps import GapsKey, split_gap_contents
from cas_components.kinds.exact.inference import MAX_ITEM_WORDS, count_items, find_misspelling, infer_strictness
from cas_components.kinds.exact.task import Task
from cas_components.kinds.exact.tokens import split_words, tokenize
from cas_components.kinds.exact.vocabulary import detect_vocabulary
from cas_components.kinds.exact.wording import Strictness, WordingKey
from cas_components.lang import Language
from cas_components.linguistics.key_notation import expand_key
from cas_components.linguistics.question_topics import Topic
from cas_components.linguistics.term_equality import compare_terms
from cas_components.resources.wordlist import WordList
from cas_pipeline.text import lowercase


@dataclass(frozen=True)
class WordingParser:
    task: Task
    is_stated: bool
    load_wordlist: Callable[[Language], WordList]

    def parse_key(self, key: str) -> WordingKey | GapsKey | None:
        """Return the parsed `key`, or None if the question does not ask for a wording."""
        if (part_count := self.task.gap_count or count_items(key, self.task)) < 2:
            return self._parse_wording(key, gap_index=0)
        if not (parts := split_gap_contents(key, part_count, self.task)):
            return self._parse_wording(key, gap_index=None)
        gaps = [self._parse_wording(part, index) for index, part in enumerate(parts)]
        return GapsKey(tuple(filter(None, gaps)), self.task) if all(gaps) else None

    def _parse_wording(self, key: str, gap_index: int | None) -> WordingKey | None:
        task, variants = self.task, self._list_variants(key)
        has_gap = task.gap_count > 0 and gap_index is not None
        before, after = task.segments[gap_index:][:2] if has_gap else ((), ())
        # The sentence around a gap shows the language better than the one word in it.
        sample = split_words(variants[0]) + (() if task.has_topic(Topic.TRANSLATION) else task.list_gap_neighbors())
        vocabulary = detect_vocabulary(sample, task.list_answer_languages(), self.load_wordlist)
        if replaced_word := find_misspelling(variants[0], task, vocabulary):
            task = replace(task, topics=task.topics | {Topic.SPELLING})
        elif not task.gap_count and task.has_topic(Topic.GRAMMAR):
            forms = (word for word in task.source_words if vocabulary.are_forms(word, lowercase(variants[0])))
            replaced_word = next(forms, None)
        if replaced_word in task.words:
            # The answer may repeat the sentence in which the key replaces one word.
            index = task.words.index(replaced_word)
            before, after = task.words[:index], task.words[index + 1 :]
        content = " ".join(list_gap_contents(tokenize(variants[0]), before, after)[0])
        strictness = Strictness.STATED if self.is_stated else infer_strictness(content, task, vocabulary)
        if strictness is None or (task.gap_count and not has_gap and strictness is Strictness.CONTENT):
            return None
        compare = partial(compare_terms, language=vocabulary.language, wordlist=vocabulary.wordlist)
        return WordingKey(variants, task, strictness, vocabulary, compare, before, after)

    def _list_variants(self, key: str) -> tuple[str, ...]:
        task = self.task
        variants, _, uncertain = expand_key(key, task.language, task.text)
        if not task.has_topic(Topic.TRANSLATION):
            variants = tuple(variant for variant in variants if variant not in uncertain)
        if task.has_topic(Topic.TRANSLATION) and task.has_single_source_word():
            # Vocabulary lists separate the translations of one word with commas.
            synonyms = [part for variant in variants for part in re.split("[,;] ", variant)]
            variants = tuple(synonyms) if all(part.count(" ") < MAX_ITEM_WORDS for part in synonyms) else variants
        return tuple(map(task.normalize_word, variants))

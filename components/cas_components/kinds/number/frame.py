"""Checks that the words around a result do not change what it claims."""

import re
from collections.abc import Iterable
from itertools import pairwise

from cas_components.kinds.number.statement import Statement
from cas_components.kinds.number.task import Cue, Task
from cas_components.linguistics.quantities.frames import WORD, collect_stems, get_stem, is_frame_word, is_negation
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import lowercase

NEGATION = "negation"
COMPARISON = "comparison"
ALTERNATIVE = "several candidates"
_FACTOR = re.compile(r" ?([^\W\d]|pi)\b")
"""A variable or constant after a number. "3x" is not 3, although x is in the question."""
_COMPARISON_SYMBOLS = frozenset("<>≤≥")


def find_doubt(statement: Statement, task: Task) -> str:
    """Return `NEGATION`, `COMPARISON` or `ALTERNATIVE` if `statement` has one anywhere; otherwise an empty string."""
    lexicon, other_text = task.language.lexicon, lowercase(" ".join([statement.name, *statement.working]))
    words = {*statement.words, *WORD.findall(other_text)}
    # "5 did not pass" may repeat the negation of the question, unlike "not 5".
    repeated_words = set(statement.words_after).intersection(WORD.findall(lowercase(task.text)))
    repeated_words.difference_update(statement.words_before)
    symbols = set(statement.symbols + other_text)
    if "≠" in symbols or any(is_negation(word, task.language) for word in words - repeated_words):
        return NEGATION
    if not _COMPARISON_SYMBOLS.isdisjoint(symbols) or _has_comparison_word(statement, words, task):
        return COMPARISON
    has_disjunction = not lexicon.disjunctions.isdisjoint(list_content_words(words, task))
    return ALTERNATIVE if "±" in statement.symbols or has_disjunction else ""


def list_content_words(words: Iterable[str], task: Task) -> list[str]:
    """Return those of `words` that are no part of a frame such as "it is about"."""
    return [word for word in words if word not in load_vocabulary(task.language).neutral_words]


def find_unknown_words(statement: Statement, task: Task, key: Statement | None = None) -> list[str]:
    """Return the words around the result that are neither a frame nor in the question or in `key`."""
    context = " ".join([task.text, *key.words, key.name]) if key else task.text
    words = [
        word
        for word in list_content_words(statement.words, task)
        if not (is_frame_word(word, context, task.language) or task.has_compound_head(word))
    ]
    factor = _FACTOR.match(statement.text, statement.quantities[-1].end)
    is_direction = key and factor and key.quantities[0].unit and key.words_after[:1] == (lowercase(factor[1]),)  # 52° N
    if (
        factor
        and not words
        and not is_direction
        and (factor[0] == factor[1] or list_content_words([lowercase(factor[1])], task))
    ):
        return [factor[1]]
    return words


def find_noun_doubt(answer: Statement, key: Statement, task: Task) -> str:
    """Return why the words around an equal value may make `answer` differ from `key`; otherwise an empty string."""
    vocabulary, has_unit = load_vocabulary(task.language), bool(key.quantities[0].unit)
    stems, key_stems = (set(map(get_stem, statement.words)) for statement in (answer, key))
    added = [word for word in list_content_words(answer.words_after, task) if get_stem(word) not in key_stems]
    omitted = [word for word in key.words_after if get_stem(word) not in stems]
    omitted_words = [word for word in list_content_words(key.words, task) if get_stem(word) not in stems]
    may_omit_sign = Cue.DIFFERENCE in task.cues and set(omitted_words).intersection(find_unknown_words(key, task))
    if may_omit_sign or (omitted_words and Cue.FURTHER_PART in task.cues):
        return "incomplete"
    if has_unit and _has_other_direction(answer, key, task):
        return "direction"
    answer_stems = collect_stems(" ".join(list_content_words(answer.words, task)), task.language)
    if answer_stems & task.negated_stems and not any(is_negation(word, task.language) for word in answer.words):
        return "no negation"
    if (task.label_stems - key_stems).intersection(map(get_stem, list_content_words(answer.words_before, task))):
        return "other noun"
    has_other_noun = not task.other_noun_stems.isdisjoint(map(get_stem, set(added) & set(answer.words_after[:1])))
    if has_other_noun or (added and list_content_words(omitted, task)) or vocabulary.group_words.intersection(added):
        return "other noun"
    unknown_words = set(omitted).intersection(find_unknown_words(key, task))
    is_count = Cue.QUANTITY in task.cues and not has_unit and vocabulary.group_words.isdisjoint(unknown_words)
    return "no unit" if unknown_words and not is_count else ""


def _has_other_direction(answer: Statement, key: Statement, task: Task) -> bool:
    """An answer may omit a direction such as "increase" only if it is the only one in the question."""
    direction_words = load_vocabulary(task.language).direction_words
    actual, expected, given = (
        set(map(get_stem, direction_words.intersection(words)))
        for words in (answer.words, key.words, WORD.findall(lowercase(task.text)))
    )
    return bool(expected) and expected != (actual or given)


def _has_comparison_word(statement: Statement, words: set[str], task: Task) -> bool:
    """A comparison of the question may recur, as in "Tom has 3 more", but not as a bound: "more than 3"."""
    vocabulary = load_vocabulary(task.language)
    comparison_words = vocabulary.comparison_words & words
    pairs = pairwise(WORD.findall(lowercase(task.text)))
    requested_words = {word for word, next_word in pairs if next_word in vocabulary.interrogatives}  # After how many
    bound_words = (vocabulary.comparison_words | vocabulary.function_names) - requested_words
    has_bound_suffix = bool(vocabulary.bound_suffix.match(statement.text, statement.quantities[-1].end))
    is_bound = has_bound_suffix or not bound_words.isdisjoint(statement.words_before[-2:])
    return is_bound or any(get_stem(word) not in task.stems for word in comparison_words)

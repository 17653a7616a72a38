"""Detects a result that an answer attributes to another subject than the question asks about."""

import re
from itertools import pairwise

from cas_components.kinds.number.statement import Statement
from cas_components.kinds.number.task import Cue, Task
from cas_components.linguistics.quantities.frames import WORD, refers_to_premise
from cas_components.linguistics.quantities.vocabulary import load_vocabulary
from cas_pipeline.text import lowercase


def has_other_subject(answer: Statement, key: Statement, task: Task) -> bool:
    """Test whether the words of `answer`, although they are in the question, change what its result refers to."""
    if not answer.words:
        return False
    added_text = " ".join(word for word in answer.words if word not in key.words)
    return (
        _has_other_name(answer, key, task)
        or _reverses_comparison(answer, task)
        or _adds_distribution(answer, key, task)
        or (Cue.TIME in task.cues and refers_to_premise(added_text, task.text, task.language))
    )


def _find_names(task: Task) -> set[str]:
    """Return, in lower case, the words that the question always capitalizes and that follow no number or determiner."""
    vocabulary, tokens = load_vocabulary(task.language), re.findall(r"\w+|[.,?]", task.text)
    common_words = {
        lowercase(word)
        for previous, word in pairwise(["", *tokens])
        if not word.istitle() or previous.isdigit() or lowercase(previous) in vocabulary.noun_determiners
    }
    return {lowercase(word) for word in tokens if len(word) > 1} - common_words - vocabulary.neutral_words


def _has_other_name(answer: Statement, key: Statement, task: Task) -> bool:
    """Test for "Ann has 8" where the key or the last sentence of the question names only Tom."""
    first_word, _, remainder = lowercase(task.last_sentence).replace("'", " ").partition(" ")
    # The first word of a sentence is capitalized anyway, so it is expected only if it recurs.
    request = f"{first_word} {remainder}" if lowercase(task.text).count(first_word) > 1 else remainder
    names = _find_names(task)
    expected = names.intersection(key.words_before) or names.intersection(WORD.findall(request))
    actual = names.intersection(word.partition("'")[0] for word in answer.words)
    return bool(expected and actual) and actual.isdisjoint({*expected, first_word})


def _reverses_comparison(answer: Statement, task: Task) -> bool:
    """Test for "Ann has 8 more" where the question ends in "than Ann"."""
    pattern = load_vocabulary(task.language).comparison_reference
    expected, actual = (set(pattern.findall(lowercase(text))) for text in (task.last_sentence, answer.source))
    return not (expected - actual).isdisjoint(word.partition("'")[0] for word in answer.words_before)


def _adds_distribution(answer: Statement, key: Statement, task: Task) -> bool:
    """Test for "5 kg each" where a total is asked for. "11 on each team" is valid if the question has "a team"."""
    pattern, text = load_vocabulary(task.language).distribution_marker, lowercase(answer.text)
    if not (marker := pattern.search(text)) or pattern.search(key.text):
        return False
    if Cue.DISTRIBUTION in task.cues:
        return False
    noun, words = WORD.search(text, marker.end()), WORD.findall(lowercase(task.last_sentence))
    articles = task.language.lexicon.indefinite_articles
    return not (
        noun and any(noun[0] in words[index : index + 3] for index, word in enumerate(words) if word in articles)
    )

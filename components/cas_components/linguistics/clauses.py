"""Clauses and negations, found from surface forms, which is more robust on learner text than a parse."""

from collections.abc import Sequence

from cas_components.lang import get_language
from cas_components.lang.words import Word, is_sentence_end, split_before
from cas_pipeline.text import is_punctuation

_CLAUSE_MARKS = frozenset(",;()\N{EN DASH}")


def split_clauses(words: Sequence[Word]) -> list[list[Word]]:
    """Return each clause with its opening conjunction and its closing punctuation."""
    if not words:
        return []
    language = get_language(words[0].language)
    boundaries, continuers = language.lexicon.clause_boundaries, language.lexicon.clause_continuers

    def is_boundary(index: int) -> bool:
        previous, word = words[index - 1], words[index]
        if word.form in boundaries or language.is_clause_boundary(previous, word):
            return True
        follows_mark = is_sentence_end(previous) or previous.form in _CLAUSE_MARKS
        return follows_mark and word.form not in continuers and not is_punctuation(word.form)

    return split_before(words, is_boundary)


def find_negations(words: Sequence[Word]) -> list[Word]:
    """Return the words that negate. 'Not only' negates nothing."""
    if not words:
        return []
    language = get_language(words[0].language)
    lexicon, next_forms = language.lexicon, [*(word.form for word in words[1:]), ""]
    return [
        word
        for word, next_form in zip(words, next_forms, strict=True)
        if (word.form in lexicon.negations and next_form != lexicon.only_word) or language.is_negator(word)
    ]

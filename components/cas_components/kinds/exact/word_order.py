"""Decides whether another order of the same words is an error."""

from cas_components.kinds.exact.tokens import Tokens, count_common_prefix
from cas_components.kinds.exact.vocabulary import Vocabulary


def is_order_error(words: Tokens, expected: Tokens, vocabulary: Vocabulary) -> bool:
    """Test whether `words`, a permutation of `expected`, cannot be another correct order. Both are in lower case."""
    rules, language = vocabulary.rules, vocabulary.language
    start, suffix_length = count_common_prefix(words, expected), count_common_prefix(words[::-1], expected[::-1])
    moved, original = words[start : len(words) - suffix_length], expected[start : len(words) - suffix_length]
    if not rules.has_fixed_word_order or language.lexicon.and_word in moved[1:-1]:
        return False
    if language.is_verb_second and start == 0:
        # Any phrase may come first, as long as the finite verb follows it.
        has_verb = any(_is_verb((word,), vocabulary) for word in expected[:3])
        return has_verb and (words[0] == expected[1] or words[1] == expected[0])
    splits = [index for index in range(1, len(moved)) if original[index:] + original[:index] == moved]
    if not splits:
        return not language.is_verb_second and rules.movable_words.isdisjoint((words[0], expected[0]))
    # Two adjacent phrases were exchanged: `postponed` now follows `advanced`.
    postponed, advanced = original[: splits[0]], original[splits[0] :]
    movable_words = rules.movable_words | rules.medial_words
    is_postponed_movable, is_advanced_movable = (
        not movable_words.isdisjoint((phrase[0], phrase[-1])) for phrase in (postponed, advanced)
    )
    if language.is_verb_second:
        return any(_is_verb(phrase, vocabulary) for phrase in (postponed, advanced))
    if start == 0:
        return not (is_postponed_movable or is_advanced_movable)
    if suffix_length == 0:
        return not (is_postponed_movable or advanced[0] in rules.medial_words)
    return not (is_postponed_movable and is_advanced_movable)


def _is_verb(phrase: Tokens, vocabulary: Vocabulary) -> bool:
    """Test for a single word that is an auxiliary, or an inflected word other than a function word."""
    word, rules = phrase[0], vocabulary.rules
    if len(phrase) > 1 or word in vocabulary.language.lexicon.negations:
        return False
    lemma = vocabulary.language.lemmatize(word)
    return word in rules.form_words or (lemma != word and lemma.islower() and not rules.is_function_word(word))

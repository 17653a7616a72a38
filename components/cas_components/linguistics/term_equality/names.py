"""Recognizes the short forms of a name: its acronym, its surname, and the name without a generic noun."""

from collections.abc import Callable, Sequence

from cas_components.lang import Language
from cas_components.linguistics.term_equality.tokens import MAX_NAME_TOKENS, TermToken, Tokens
from cas_pipeline.text import strip_accents

MAX_ACRONYM_LETTERS = 8
MIN_COMPOUND_PART_LENGTH = 4

type TokenMatcher = Callable[[TermToken, TermToken], bool]


def is_acronym(short: Tokens, name: Tokens, language: Language) -> bool:
    """Test for the initials of the words of `name` (TBMM), or also of the parts of its compounds (BRD, DNA)."""
    letters = "".join(token.form for token in short)
    if not 2 <= len(letters) <= MAX_ACRONYM_LETTERS or len(name) > 2 * MAX_NAME_TOKENS:
        return False
    rules = language.term_rules
    optional_words = {*rules.name_particles, *rules.articles, language.lexicon.and_word}
    words = [strip_accents(token.form) for token in name if token.form not in optional_words]
    letters, has_capitals = strip_accents(letters), sum(map(str.isupper, "".join(t.text for t in short))) > 1
    if len("".join(words)) < 2 * len(letters):
        return False
    # An acronym, a numeral or a letter within the name stays whole: transfer RNA, tRNA.
    initials = [t.form if t.text.isupper() or t.numeral_type else t.form[0] for t in name]
    content_initials = [initial for initial, t in zip(initials, name, strict=True) if t.form not in optional_words]
    if len(words) > 1 and letters in (strip_accents("".join(initials)), strip_accents("".join(content_initials))):
        return has_capitals or len(letters) > 2
    return has_capitals and len(short) == 1 and _covers_words(letters, words)


def _covers_words(letters: str, words: Sequence[str]) -> bool:
    """Test whether each word gives its initial to `letters`, and a long word possibly some of its other letters."""
    if not (letters and words):
        return not (letters or words)
    if letters[0] != words[0][0]:
        return False
    remainder = iter(words[0][1:])
    for count in range(1, max(1, len(words[0]) // MIN_COMPOUND_PART_LENGTH) + 1):
        if _covers_words(letters[count:], words[1:]):
            return True
        if count >= len(letters) or letters[count] not in remainder:
            break
    return False


def is_short_name(short: Tokens, name: Tokens, is_match: TokenMatcher, language: Language) -> bool:
    """Test for 'Austen' or 'J. Austen' for 'Jane Austen', and for 'Everest' for 'Mount Everest'."""
    if not 0 < len(short) <= len(name) <= MAX_NAME_TOKENS:
        return False
    rules = language.term_rules
    omissible_words = rules.generic_nouns | rules.name_particles
    short_core, core = ([token for token in side if token.form not in omissible_words] for side in (short, name))
    if not short_core or not all(token.text[0].isupper() or token.numeral_type for token in core):
        return False
    if len(short_core) == len(core) and all(map(is_match, short_core, core, strict=True)):
        # Lake Victoria is not Victoria Falls.
        return {token.form for token in short} & rules.generic_nouns <= {token.form for token in name}
    return _is_personal_name(name, language) and _abbreviates_given_names(short_core, core, is_match)


def _is_personal_name(name: Tokens, language: Language) -> bool:
    rules, lexicon = language.term_rules, language.lexicon
    if len(name) < 2 or len(name[-1].text) <= 2 or any(token.follows_comma for token in name):
        return False
    if rules.name_modifier_pattern.fullmatch(name[0].form) or name[-1].form in rules.generic_nouns:
        return False
    words = [token for token in name if len(token.text) > 1 and token.form not in rules.name_particles]
    other_words = (lexicon.negations, lexicon.negative_prepositions, lexicon.function_words, lexicon.prepositions)
    return not any(token.numeral_type or any(token.form in forms for forms in other_words) for token in words)


def _abbreviates_given_names(short: Sequence[TermToken], name: Sequence[TermToken], is_match: TokenMatcher) -> bool:
    """The given names of `short` must occur in `name` in the same order, in full or as initials."""
    if not name or not is_match(short[-1], name[-1]):
        return 1 < len(short) < len(name) and all(map(is_match, short, name, strict=False))
    given_names = iter(name[:-1])
    if len(short) == 2 and short[0].form == "".join(token.form[0] for token in name[:-1]):
        return True
    return all(
        any(token.form == other.form[0] or is_match(token, other) for other in given_names) for token in short[:-1]
    )

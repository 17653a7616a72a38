"""Decides whether a difference in case changes the meaning of a word."""

import re
from itertools import pairwise

from cas_components.lang import Language
from cas_components.linguistics.term_equality.relation import TermRelation
from cas_components.linguistics.term_equality.tokens import Tokens
from cas_pipeline.text import lowercase

_GENOTYPE = re.compile(r"(?:([a-z])\1)+|x[a-z](?:x[a-z]|y)")
"""In lower case: Aa, AaBb, and X-linked alleles such as XAXa."""
_PREFIXED_UNIT = re.compile(r"[mMpP](?:[AJNSVW]|Wh|Pa|Hz|eV)")
_AMBIGUOUS_SYMBOLS = frozenset({"co", "cs", "hf", "ni", "no", "si", "sn"})
"""With one capital these are elements, and with two they are compounds or abbreviations."""
_OPERATORS = frozenset("=+*/^<>·×")


def is_running_text(tokens: Tokens, language: Language) -> bool:
    """Test whether the case of a short word is free, as in 'vitamin C'.

    It is not for a word alone, in a formula, in a unit after a number, or where the text is about alleles or symbols.
    """
    topics = language.term_rules.case_sensitive_topics
    if len(tokens) == 1 or all(len(token.form) == 1 for token in tokens):
        return False
    if any(token.form in topics or token.form in _OPERATORS for token in tokens):
        return False
    return not any(first.text[0].isdigit() and len(second.text) <= 2 for first, second in pairwise(tokens))


def compare_case(actual: str, expected: str, is_embedded: bool, language: Language) -> TermRelation:
    """Compare words that differ only in case. `is_embedded` is the result of `is_running_text` for their text."""
    form, lexicon, words = lowercase(expected), language.lexicon, (actual, expected)
    if _GENOTYPE.fullmatch(form) or (all(map(_PREFIXED_UNIT.fullmatch, words)) and actual[0] != expected[0]):
        return TermRelation.DIFFERENT
    is_common_word = form in lexicon.function_words or form in lexicon.prepositions or form in lexicon.negations
    if form in lexicon.polar_words or (is_embedded and (is_common_word or len(form) == 1)):
        return TermRelation.SAME
    if form in _AMBIGUOUS_SYMBOLS and not any(word.islower() for word in words):
        return TermRelation.DIFFERENT
    if any(map(str.isdigit, form)):
        # Keyboards capitalize the first letter (Co2), but other capitals are deliberate (COCl2 and CoCl2).
        is_free = actual[1:] == form[1:]
    elif len(form) <= 2 and form.isascii():
        is_free = is_embedded and len(form) == 2 and actual[1] == expected[1] == form[1]
    else:
        is_free = len(form) > 1 and not any(map(_PREFIXED_UNIT.fullmatch, words))
    return TermRelation.SAME if is_free else TermRelation.PROBABLY_SAME

"""Recognizes an answer that names a single-term target in other words: 'it evaporates' for 'evaporation'."""

import re
from itertools import takewhile

from cas_components.meaning.comparison import Comparison
from cas_components.meaning.key_matcher import KeyMatcher
from cas_pipeline.pos_tags import VERB_TAGS

MAX_TARGET_TERMS = 4
MAX_ANSWER_WORDS = 10

_ABBREVIATION = re.compile(r"\b([^\W\d]{3,})\.(?= )")
_APOSTROPHE_SUFFIX = re.compile(r"['’]\w+$")


def is_term_variant(comparison: Comparison, matcher: KeyMatcher) -> bool:
    """Test whether the answer has only the target's term, words of the question and a final prepositional phrase.

    The term may be derived ('wird oxidiert'), abbreviated ('europ. Zentralbank') or inflected ("TBMM'ye").
    """
    answer, target, lexicon = comparison.answer, comparison.target, comparison.lexicon
    prepositions, connectives = lexicon.prepositions, (lexicon.and_word, *lexicon.disjunctions)
    if (
        len(target.terms) > MAX_TARGET_TERMS
        or len(answer.words) > MAX_ANSWER_WORDS
        or answer.negations
        or target.negations
    ):
        return False
    is_statement = len(target.terms) > 1 and any(word.pos in VERB_TAGS for word in target.words)
    is_choice = comparison.choice or all(term.is_given for term in target.terms)
    has_alternatives = is_choice or any(word.form in connectives for word in answer.words)
    if is_statement or has_alternatives or any(word.form in prepositions for word in target.words):
        return False
    terms = [term for term in answer.terms if not term.is_given or term in comparison.matches]
    if matcher.is_wording_task or not terms or not prepositions.keys().isdisjoint(terms[0].preceding_forms):
        return False
    terms = list(takewhile(lambda term: prepositions.keys().isdisjoint(term.preceding_forms), terms))
    text = answer.text[terms[0].annotation.begin : terms[-1].annotation.end]
    text = _ABBREVIATION.sub(lambda match: _expand_abbreviation(match[1], target.text), text)
    return matcher.compare_terms(_APOSTROPHE_SUFFIX.sub("", text), target.text.rstrip(".")).is_match


def _expand_abbreviation(prefix: str, target: str) -> str:
    return next((word for word in target.split() if word.lower().startswith(prefix.lower())), prefix)

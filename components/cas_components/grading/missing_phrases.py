"""Joins the words of a target that an answer lacks into phrases that a student can read."""

from collections.abc import Container, Sequence

from cas_components.lang import get_language
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.pos_tags import CONTENT_TAGS, NOUN_TAGS, get_universal_pos
from cas_pipeline.text import is_punctuation

MAX_PHRASES = 5
MAX_GAP_TOKENS = 3
"""Between two missing words of one phrase."""


def find_missing_phrases(
    tokens: Sequence[Token], missing: Container[Token], aligned: Container[object], language: str
) -> list[str]:
    """Return substrings of the target in text order. If there are too many, keep those with most missing words."""
    clause_boundaries = get_language(language).lexicon.clause_boundaries

    def separates_phrases(token: Token) -> bool:
        is_boundary = token.text.lower() in clause_boundaries or (is_punctuation(token.text) and token.text not in "-/")
        return is_boundary or (token in aligned and get_universal_pos(token) in CONTENT_TAGS)

    runs: list[list[int]] = []
    for index in (index for index, token in enumerate(tokens) if token in missing):
        gap = tokens[runs[-1][-1] + 1 : index] if runs else ()
        if runs and len(gap) <= MAX_GAP_TOKENS and not any(map(separates_phrases, gap)):
            runs[-1].append(index)
        else:
            runs.append([index])
    longest_runs = sorted(sorted(runs, key=len, reverse=True)[:MAX_PHRASES])
    spans = ((tokens[run[0]], tokens[_extend_to_noun(tokens, run[-1], missing)]) for run in longest_runs)
    return list(dict.fromkeys(first.sofa.sofaString[first.begin : last.end] for first, last in spans))


def _extend_to_noun(tokens: Sequence[Token], index: int, missing: Container[Token]) -> int:
    """An adjective or a number is uninformative without its noun."""
    if index + 1 == len(tokens) or get_universal_pos(tokens[index]) not in ("ADJ", "NUM"):
        return index
    return index + (get_universal_pos(tokens[index + 1]) in NOUN_TAGS and tokens[index + 1] not in missing)

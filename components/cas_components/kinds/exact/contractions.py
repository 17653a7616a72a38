"""Expands contractions such as "it's" and "won't", so that they compare equal to their full forms."""

from collections.abc import Iterator
from itertools import pairwise

from cas_components.kinds.exact.rules import ExactRules
from cas_components.kinds.exact.tokens import Tokens, fold_case, is_word
from cas_pipeline.text import lowercase


def expand_contractions(tokens: Tokens, rules: ExactRules, next_word: str = "") -> Tokens:
    """Return `tokens`, which `next_word` follows, with full forms. A clitic that stays ambiguous is split off."""
    following = [*tokens[1:], next_word]
    return tuple(
        part
        for index, token in enumerate(tokens)
        for part in _expand_token(token, lowercase(following[index]), index > 0, rules)
    )


def resolve_clitics(tokens: Tokens, other: Tokens, rules: ExactRules) -> Tokens:
    """Return `tokens` with each ambiguous clitic replaced by the full form that `other` has after the same word."""
    bigrams = set(pairwise(("", *fold_case(other))))
    return tuple(
        next((form for form in rules.clitics.get(token, ()) if (lowercase(previous), form) in bigrams), token)
        for previous, token in pairwise(("", *tokens))
    )


def _expand_token(token: str, next_word: str, has_predecessor: bool, rules: ExactRules) -> Iterator[str]:
    word = lowercase(token)
    if full_form := rules.contractions.get(word):
        yield from (token[0] + full_form[1:]).split()
        return
    clitic = next(filter(word.endswith, rules.clitics), "")
    host, full_forms = token[: len(token) - len(clitic)], rules.clitics.get(clitic, ())
    is_possessive = len(full_forms) > 1 and host and lowercase(host) not in rules.clitic_hosts
    # An auxiliary at the end of a sentence is never contracted: "Yes, I am".
    is_final = has_predecessor and clitic.startswith("'") and not (next_word and is_word(next_word))
    if not clitic or is_possessive or is_final:
        yield token
        return
    yield from filter(None, [host])
    if len(full_forms) == 1 or rules.perfect_marker.fullmatch(next_word):
        yield full_forms[-1]
    else:
        yield clitic if not next_word or rules.participle.fullmatch(next_word) else full_forms[0]

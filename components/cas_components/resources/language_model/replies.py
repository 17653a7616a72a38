"""The probabilities of a prompt's options, from a server's reply."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import exp
from typing import NamedTuple

from pydantic import BaseModel

from cas_components.resources.language_model.base import Probabilities

PARSED_PROBABILITY = 0.75
"""The probability of an option that is known only from the reply's text. No grade passes review with so little."""
MIN_OPTION_MASS = 0.01
"""If the options together are less probable at a position, their ratios there are noise."""

_REASONING = re.compile(r".*</think>|\s*<think>.*", re.DOTALL)
_NUMBER = r"(?<![\w.,])(?P<number>-?\d+(?:[.,]\d+)?)(?!\w)"
_LEADING_NUMBER = re.compile(rf"\W*?(?:\w+(?: \w+)?\W{{0,2}}:\W*?)?{_NUMBER}")
"""At the start of a reply, possibly after markup or a label of one or two words, as in `**Score:** 2`."""
_TRAILING_NUMBER = re.compile(rf"(?::|^)\W*?{_NUMBER}(?:\s*/\s*\d+)?\W*\Z", re.MULTILINE)
"""At the end of a reply, after a colon or on a line of its own."""


class Candidate(BaseModel):
    token: str
    logprob: float | None = None

    @property
    def text(self) -> str:
        """Some servers return the tokenizer's own symbols for a space and a line break."""
        return self.token.translate(str.maketrans("Ġ▁Ċ", "  \n"))

    @property
    def probability(self) -> float:
        """0 if `logprob` is NaN, or is null, which is how some servers encode minus infinity."""
        return exp(min(self.logprob, 0)) if self.logprob is not None and self.logprob < 1 else 0


class GeneratedToken(Candidate):
    top_logprobs: list[Candidate] | None = None


class Reply(NamedTuple):
    content: str
    reasoning: str
    """What the server has separated from `content`."""
    tokens: Sequence[GeneratedToken]
    """Empty if the server returns no log-probabilities."""
    is_complete: bool
    """False if generation has stopped at the token limit."""

    @property
    def has_reasoning(self) -> bool:
        """Hosted APIs hide the reasoning, so it shows only as tokens that have produced no `content`."""
        is_hidden = not (self.content or self.is_complete)
        return bool(is_hidden or self.reasoning.strip() or _REASONING.match(self.content))


class Choice(NamedTuple):
    probabilities: Probabilities
    is_parsed: bool
    """Whether the probabilities are assumed from the text, because the reply has no usable log-probabilities."""


def read_choice(reply: Reply, options: Sequence[str]) -> Choice | None:
    """Return the probabilities of `options`, or None if `reply` chooses none of them."""
    reasoning = match[0] if (match := _REASONING.match(reply.content)) else ""
    text = reply.content.removeprefix(reasoning).strip()
    # After reasoning, a model is certain of whatever it has concluded, so its log-probabilities say nothing.
    tokens = () if reply.reasoning.strip() or re.sub("</?think>", "", reasoning).strip() else reply.tokens
    if not (number := _find_number(text, reply.is_complete)):
        # Like the local back end, compare the options as the first token, although another token is likelier.
        probabilities = _read_token(tokens[0], options) if tokens else None
        return Choice(probabilities, is_parsed=False) if probabilities else None
    if (token := _find_token(tokens, text, number.start("number"))) and (probabilities := _read_token(token, options)):
        return Choice(probabilities, is_parsed=False)
    if number["number"] not in options:
        return None
    other_probability = (1 - PARSED_PROBABILITY) / max(1, len(options) - 1)
    weights = [PARSED_PROBABILITY if option == number["number"] else other_probability for option in options]
    return Choice(_normalize_weights(weights), is_parsed=True)


def _find_number(text: str, is_complete: bool) -> re.Match[str] | None:
    """Return the number that `text` states as its result, unless that is ambiguous."""
    if (match := _LEADING_NUMBER.match(text)) or not is_complete:
        return match
    if match := _TRAILING_NUMBER.search(text):
        return match
    numbers = list(re.finditer(rf"{_NUMBER}(?:\s*/\s*\d+)?", text))
    return numbers[0] if len({number["number"] for number in numbers}) == 1 else None


def _find_token(tokens: Sequence[GeneratedToken], text: str, offset: int) -> GeneratedToken | None:
    """Return the token that covers `offset` in `text`. `tokens` may also spell other text before and after it."""
    if (start := "".join(token.text for token in tokens).rfind(text)) < 0:
        return None
    ends = accumulate(len(token.text) for token in tokens)
    return next(token for token, end in zip(tokens, ends, strict=True) if end > start + offset)


def _read_token(token: GeneratedToken, options: Sequence[str]) -> Probabilities | None:
    """Return the probabilities of `options` at the position of `token`, or None if they are too improbable there."""
    candidates = token.top_logprobs or [token]
    listed = defaultdict[str, float](float)
    for candidate in candidates:
        listed[candidate.text.strip()] += candidate.probability
    if sum(listed.get(option, 0) for option in options) < MIN_OPTION_MASS:
        return None
    # An option that is not listed gets half its upper bound.
    unlisted_count = max(1, sum(option not in listed for option in options))
    remaining_mass = max(0, 1 - sum(listed.values()))
    upper_bound = min(remaining_mass / unlisted_count, *(candidate.probability for candidate in candidates))
    return _normalize_weights([listed.get(option, upper_bound / 2) for option in options])


def _normalize_weights(weights: Sequence[float]) -> Probabilities:
    return tuple(weight / sum(weights) for weight in weights)

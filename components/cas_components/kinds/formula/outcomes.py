"""The outcomes that the comparisons of formulas share."""

from collections.abc import Iterable

from cas_components.kinds.base import Outcome

EQUAL = Outcome(1.0)
DIFFERENT = Outcome(0.0, "not equivalent")
ROUNDED = Outcome(1.0, "rounded value", is_decided=False)
OTHER_DOMAIN = Outcome(1.0, "equivalent only for positive values", is_decided=False)
IMPRECISE = Outcome(0.5, "too large or small to compare", is_decided=False)
UNKNOWN = Outcome(0.0, "cannot be evaluated", is_decided=False)
REPEATS_QUESTION = Outcome(0.0, "repeats the question")
OTHER_FORM = Outcome(0.5, "equivalent, but in another form", is_decided=False)
OTHER_VARIABLES = Outcome(0.0, "other variables", is_decided=False)


def select_best(outcomes: Iterable[Outcome]) -> Outcome:
    """Return the outcome with the highest share. A loss of points is decided only if all `outcomes` are."""
    outcomes = list(outcomes)
    best = max(outcomes, key=lambda outcome: (outcome.share, outcome.is_decided))
    return best if best == EQUAL else best._replace(is_decided=all(outcome.is_decided for outcome in outcomes))


def mark_uncertain(outcome: Outcome, evidence: str) -> Outcome:
    return outcome._replace(evidence=evidence, is_decided=False)

"""The known labels with their spellings and shares of the points, and the label set of one data set."""

import math
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.errors import OptionRef, UserError
from cas_pipeline.io.tables.cells import fold_text

_KNOWN_LABELS = tomllib.loads(Path(__file__).with_name("labels.toml").read_text("utf-8"))
LABEL_SHARES: Mapping[str, float] = frozendict(_KNOWN_LABELS["shares"])
LABEL_SCALES: Sequence[Sequence[str]] = _KNOWN_LABELS["scales"]
CANONICAL_LABELS = frozendict(
    {label: label for label in LABEL_SHARES}
    | {label: canonical for scale in LABEL_SCALES for label, canonical in zip(scale, LABEL_SCALES[0], strict=True)}
    | {label: canonical for canonical, labels in _KNOWN_LABELS["synonyms"].items() for label in labels}
)
"""The key in `LABEL_SHARES` for each known spelling."""
_DIAGNOSTIC_LABELS = frozenset({"contradictory", "irrelevant", "non domain"})
"""These state why an answer is wrong, so they are never derived from a score."""
_CANONICAL_BY_NORMALIZED = frozendict({fold_text(label): name for label, name in CANONICAL_LABELS.items()})


def get_canonical_label(label: str) -> str:
    """Return the English name of a known `label`, or else its normalized form."""
    return _CANONICAL_BY_NORMALIZED.get(normalized := fold_text(label), normalized)


def find_equivalent_label(label: str, classes: Iterable[str]) -> str:
    """Return the one of `classes` that is `label` in any spelling or language, or else `label`."""
    equivalents = [name for name in classes if get_canonical_label(name) == get_canonical_label(label)]
    return min(equivalents, key=lambda name: fold_text(name) != fold_text(label), default=label)


class LabelSet:
    """The classes of a data set, each in its most frequent spelling, and their shares of the points.

    Args:
        shares: Shares for additional labels, or other shares for known ones.
        used: The labels of the data, or the classes of a model.
    """

    def __init__(self, shares: Mapping[str, float] | None = None, used: Iterable[str] = ()) -> None:
        self._shares = {fold_text(name): _validate_share(name, share) for name, share in (shares or {}).items()}
        self._spellings: dict[str, str] = {}
        for label, _ in Counter(used).most_common():
            self._spellings.setdefault(self._get_class(label), label)
        self._scale = self._build_scale()

    @classmethod
    def from_answers(cls, answers: Iterable[Answer], shares: Mapping[str, float] | None = None) -> LabelSet:
        """Return the labels of the graded `answers`. An unknown label gets the mean share of its scored answers."""
        grades = [
            (judgement, answer.max_score)
            for answer in answers
            for judgement in (answer.judgement, answer.second_judgement)
            if judgement and judgement.label
        ]
        declared, observed_shares = cls(shares), defaultdict(list)
        for judgement, max_score in grades:
            if declared.get_share(judgement.label) is None and not math.isnan(judgement.score):
                observed_shares[fold_text(judgement.label)].append(min(judgement.score / max_score, 1.0))
        mean_shares = {label: round(fmean(values), 9) for label, values in observed_shares.items()}
        return cls(mean_shares | dict(shares or {}), (judgement.label for judgement, _ in grades))

    @property
    def incorrect(self) -> str:
        """The label for no points."""
        return self._scale[0.0]

    def get_share(self, label: str) -> float | None:
        """Return the share of the points for `label`, or None if it is unknown."""
        return self._shares.get(fold_text(label), LABEL_SHARES.get(get_canonical_label(label)))

    def get_spelling(self, label: str) -> str:
        """Return `label` as the data spells it."""
        return self._spellings.get(self._get_class(label), label)

    def get_label_for_share(self, share: float) -> str:
        """Return the nearest label, the lower of two. A partial `share` gets a partial label if there is one."""
        partial_shares = [candidate for candidate in self._scale if 0 < candidate < 1]
        return self._find_closest(partial_shares if partial_shares and 0 < share < 1 else self._scale, share)

    def find_nearest_label(self, estimate: float) -> str:
        """Return the nearest label in use for an estimated share, which is rarely exactly 0 or 1."""
        used_shares = [share for share, label in self._scale.items() if label in self._spellings.values()]
        return self._find_closest(used_shares or self._scale, estimate)

    def _find_closest(self, candidates: Iterable[float], share: float) -> str:
        return self._scale[min(candidates, key=lambda candidate: (round(abs(candidate - share), 9), candidate))]

    def _get_class(self, label: str) -> str:
        """A known label that was given another share forms a class apart from its synonyms."""
        default_share, share = LABEL_SHARES.get(get_canonical_label(label)), self.get_share(label)
        if default_share is None or share is None or math.isclose(default_share, share):
            return get_canonical_label(label)
        return f"={fold_text(label)}"

    def _build_scale(self) -> dict[float, str]:
        """Return a label for each share. Labels that the data lacks come from the best matching of `LABEL_SCALES`."""
        scale: dict[float, str] = {}
        for name, label in sorted(self._spellings.items(), key=lambda pair: pair[0] not in LABEL_SCALES[0]):
            if (share := self.get_share(label)) is not None and name not in _DIAGNOSTIC_LABELS:
                scale.setdefault(share, label)
        used = set(map(fold_text, self._spellings.values()))
        correct, partial, incorrect = max(LABEL_SCALES, key=lambda names: len(used & set(map(fold_text, names))))
        if scale.keys() < {0.0, 1.0}:
            scale[0.5] = partial
        return {1.0: correct, 0.0: incorrect} | scale


def parse_label_shares(assignments: Iterable[str]) -> dict[str, float]:
    """Parse `assignments` of the form NAME=SHARE."""
    shares = {}
    for assignment in assignments:
        name, _, share = assignment.rpartition("=")
        try:
            shares[name.strip()] = _validate_share(name, float(share.replace(",", ".")))
        except ValueError:
            raise UserError(
                t"{OptionRef('labels')} takes NAME=SHARE, such as 'fast richtig=0.75', not '{assignment}'.",
                code="invalid-label-share",
            ) from None
    return shares


def _validate_share(name: str, share: float) -> float:
    if not name.strip() or not isinstance(share, int | float) or not 0 <= share <= 1:
        raise UserError(
            t"A label needs a name and a share from 0 to 1, such as gut=0.75, not '{name}={share}'.",
            code="invalid-label-share",
        )
    return float(share)

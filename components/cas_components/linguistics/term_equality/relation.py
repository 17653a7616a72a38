"""The result of comparing two terms."""

from enum import Enum, auto


class TermRelation(Enum):
    SAME = auto()
    """Equal after changes that cannot alter the meaning."""
    PROBABLY_SAME = auto()
    """Similar enough for proposed points, but not for a grade without review."""
    UNKNOWN = auto()
    """There is no evidence either way: the answer may be a synonym."""
    DIFFERENT = auto()
    """There is positive evidence of a difference, such as another number."""

    @property
    def is_match(self) -> bool:
        return self in (TermRelation.SAME, TermRelation.PROBABLY_SAME)

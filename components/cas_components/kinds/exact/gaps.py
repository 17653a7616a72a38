"""Keys with one part for each of several gaps, which earn partial credit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from cas_components.kinds.base import Outcome
from cas_components.kinds.exact.frames import split_enumeration, split_sentence
from cas_components.kinds.exact.task import Task
from cas_components.kinds.exact.tokens import split_words, tokenize
from cas_components.kinds.exact.wording import Strictness, WordingKey, rank_outcome
from cas_components.linguistics.question_topics import Topic

MAX_PERMUTED_GAPS = 4


@dataclass(frozen=True)
class GapsKey:
    gaps: tuple[WordingKey, ...]
    task: Task

    def compare_answer(self, answer: str) -> Outcome | None:
        if not (parts := split_gap_contents(answer, len(self.gaps), self.task)):
            fills_one_gap = any(gap.compare_answer(answer) == Outcome(1.0) for gap in self.gaps)
            return Outcome(1 / len(self.gaps), "gaps left open", is_decided=False) if fills_one_gap else None
        orders = permutations(parts) if len(parts) <= MAX_PERMUTED_GAPS and self._is_order_free() else [parts]
        outcome = max(map(self._compare_parts, orders), key=rank_outcome)
        # Teachers differ in whether some forms of one word earn points.
        is_disputable = 0 < outcome.share < 1 and self.task.has_topic(Topic.ALL_FORMS)
        return outcome._replace(is_decided=False) if is_disputable else outcome

    def _is_order_free(self) -> bool:
        """Test whether the gaps are the items of one enumeration in a subject, as in "___, ___ and ___"."""
        conjunctions = self.task.language.lexicon.conjunctions | self.task.language.lexicon.or_words
        inner_segments = self.task.segments[1:-1]
        is_enumeration = any(inner_segments[-1:]) and all(map(conjunctions.issuperset, inner_segments))
        # "The anode and the cathode are ___ and ___" pairs the gaps with another enumeration.
        is_paired = self.task.language.lexicon.and_word in self.task.segments[0] + self.task.segments[-1]
        return is_enumeration and not is_paired and all(gap.strictness is not Strictness.LANGUAGE for gap in self.gaps)

    def _compare_parts(self, parts: Sequence[str]) -> Outcome:
        outcomes = [self._compare_part(part, gap) for part, gap in zip(parts, self.gaps, strict=True)]
        return Outcome(
            sum(outcome.share for outcome in outcomes) / len(outcomes),
            next((outcome.evidence for outcome in outcomes if outcome.evidence), ""),
            all(outcome.is_decided for outcome in outcomes),
            tuple(gap.variants[0] for gap, outcome in zip(self.gaps, outcomes, strict=True) if outcome.share < 1),
        )

    def _compare_part(self, part: str, gap: WordingKey) -> Outcome:
        outcome = gap.compare_answer(part) if split_words(part) else Outcome(0.0, "gap left open")
        if outcome and (outcome.is_decided or outcome.share):
            return outcome
        if any(other.compare_answer(part) == Outcome(1.0) for other in self.gaps):
            return Outcome(0.0, "answer to another gap")
        return outcome or Outcome(0.0, "other term", is_decided=False)


def split_gap_contents(text: str, count: int, task: Task) -> list[str] | None:
    """Return the part of `text` for each gap. `text` is the whole sentence or an enumeration."""
    parts = split_sentence(tokenize(text), task) if task.gap_count else None
    return parts or split_enumeration(text, count, task.language.lexicon.and_word)

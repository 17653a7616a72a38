"""Samples the tests of a simulation: some questions, each with the answers of one class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from cas_pipeline.assessment.data.answers import Answer, Question
from cas_pipeline.assessment.outputs.grade_table import validate_step
from cas_pipeline.errors import Message, OptionRef, UserError
from cas_pipeline.notes import add_note

DEFAULT_DRAW_COUNT = 3
DEFAULT_QUESTION_COUNT = 5
MIN_SIZE_RATIO = 0.9
"""A question is eligible for a class size if it has at least this share of that many answers."""


@dataclass(frozen=True)
class SimulationSettings:
    """The options of `evaluate` that configure the simulation. Invalid values raise `UserError`."""

    class_sizes: Sequence[int]
    draw_count: int = DEFAULT_DRAW_COUNT
    question_count: int = DEFAULT_QUESTION_COUNT
    step: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        validate_step(self.step)
        counts = [("simulate", size) for size in self.class_sizes]
        for name, count in (*counts, ("draws", self.draw_count), ("question_count", self.question_count)):
            if isinstance(count, bool) or not isinstance(count, int) or count < 1:
                message = t"{OptionRef(name)} must be a whole number from 1 up, not {count!r}."
                raise UserError(message, code="invalid-simulation")

    def check_class_sizes(self, answers: Sequence[Answer]) -> None:
        """Add a note on the sizes that `answers` do not allow. Raise `UserError` if they allow none."""
        max_count = max(map(len, _group_eligible_answers(answers, 0)), default=0)
        if not (skipped_sizes := sorted({size for size in self.class_sizes if max_count < MIN_SIZE_RATIO * size})):
            return
        sizes = " or ".join(map(str, skipped_sizes))
        cause = t"Classes of {sizes} cannot be simulated: no question has more than {max_count} graded answers."
        if set(skipped_sizes) == set(self.class_sizes):
            remedy = t"Give a smaller size with {OptionRef('simulate')}."
            raise UserError(cause, code="class-size-too-large", remedy=remedy)
        add_note(str(Message(cause)))

    def sample_tests(self, answers: Sequence[Answer], class_size: int) -> list[list[Answer]]:
        """Return the answers of each draw; no draws if no question is eligible for `class_size`.

        The draws cycle through the shuffled questions, and a question that recurs gets a new class. A sample depends
        neither on the grades nor on `draw_count`, and a smaller class is a subset of a larger one.
        """
        groups = _group_eligible_answers(answers, class_size)
        Random(self.seed).shuffle(groups)
        question_count = min(self.question_count, len(groups))
        tests: list[list[Answer]] = [[] for _ in range(self.draw_count if groups else 0)]
        for position in range(question_count * len(tests)):
            cycle, index = divmod(position, len(groups))
            group = groups[index]
            shuffled = Random(f"{self.seed}/{cycle}/{group[0].id}").sample(group, len(group))
            tests[position // question_count] += shuffled[:class_size]
        return tests


def _group_eligible_answers(answers: Sequence[Answer], class_size: int) -> list[list[Answer]]:
    groups: dict[Question, list[Answer]] = defaultdict(list)
    for answer in answers:
        if answer.judgement:
            groups[answer.question].append(answer)
    return [group for group in groups.values() if len(group) >= MIN_SIZE_RATIO * class_size]

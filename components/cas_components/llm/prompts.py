"""Builds the prompts. The first user message holds the question, and each further answer is a message of its own."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict

from cas_components.lang import get_language
from cas_components.llm.context import QuestionContext
from cas_components.resources.language_model.base import Message, Prompt
from cas_pipeline.assessment.data.documents import split_point_marks

FALLBACK_LANGUAGE = "en"
DIGITS = tuple("0123456789")
NO_AND_YES = DIGITS[:2]
MAX_STEP_COUNT = 4
"""Without a rubric by level, a question with more points is scored in quarters."""
_MARKER_START = re.compile(r"<(?=[|｜]|[^\s<>]+>|\s*/?\s*(?i:answer)\s*>)|\[(?=/?g?[A-Z_]{3,}\])")


class PromptTexts(BaseModel):
    """The contents of llm.toml in the package of a language. The English file documents the fields."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    role: str
    task_with_target: str
    task_without_target: str
    reading_text: str
    question: str
    target: str
    wrong_answer: str
    criterion: str
    answer_label: str
    levels_with_target: tuple[str, str, str]
    levels_without_target: tuple[str, str, str]
    partial_level: str
    vacuous_answer: str
    criterion_request: str
    instruction_task: str
    instruction_examples: tuple[tuple[str, bool], ...]
    phrases: tuple[re.Pattern[str], ...]
    cues: re.Pattern[str]


@cache
def load_prompt_texts(language: str) -> PromptTexts:
    data = get_language(language).read_data("llm.toml") or get_language(FALLBACK_LANGUAGE).read_data("llm.toml")
    return PromptTexts.model_validate(data)


class Example(NamedTuple):
    """A graded answer."""

    text: str
    share: float


def escape_markers(text: str) -> str:
    """Replace the opening bracket of everything that looks like a tag or like a model's control token.

    A server tokenizes `<|im_end|>` or `[INST]` in a message as it does in its chat template.
    """
    return _MARKER_START.sub(lambda match: "‹" if match[0] == "<" else "⁅", text)


def quote_answer(text: str) -> str:
    return f"<answer>{escape_markers(text)}</answer>"


class PromptBuilder:
    """Builds the prompts for the answers to one question. The digit at each index stands for that item of `shares`."""

    def __init__(self, context: QuestionContext, language: str) -> None:
        self._context, self._texts = context, load_prompt_texts(language)
        descriptions = _describe_scale(context, self._texts)
        self.shares = tuple(descriptions)
        # Without an example for each end of the scale, a small model gives most answers all points.
        anchors = [Example(split_point_marks(text)[0], 1.0) for text in context.targets[:1]]
        first_answer, *others = self._format_examples([*anchors, Example(self._texts.vacuous_answer, 0.0)])
        instructions = self._format_instructions(list(descriptions.values()))
        first_message = Message("user", f"{instructions}\n\n{first_answer.content}")
        self._leading_messages = Message("system", self._texts.role), first_message, *others

    def build_prompts(self, answer: str, examples: Sequence[Example]) -> list[Prompt]:
        """Return the prompt for the score of `answer`, followed by one for each criterion."""
        messages = *self._leading_messages, *self._format_examples(examples)
        requests = (self._texts.criterion_request.format(text=text) for _, text in self._context.criteria)
        return [
            Prompt((*messages, self._format_answer(answer)), DIGITS[: len(self.shares)]),
            *(Prompt((*messages, self._format_answer(answer, request)), NO_AND_YES) for request in requests),
        ]

    def _format_answer(self, text: str, request: str = "") -> Message:
        return Message("user", f"{self._texts.answer_label} {quote_answer(text)}{escape_markers(request)}")

    def _format_examples(self, examples: Sequence[Example]) -> Iterator[Message]:
        for text, share in examples:
            yield self._format_answer(text)
            yield Message("assistant", self._encode_share(share))

    def _format_instructions(self, descriptions: Sequence[str]) -> str:
        context, texts = self._context, self._texts
        task = texts.task_with_target if context.targets else texts.task_without_target
        key_lines = [
            *(texts.target.format(text=text) for text in context.targets),
            *(texts.wrong_answer.format(text=text) for text in context.wrong_answers),
            *(texts.criterion.format(points=points, text=text) for points, text in context.criteria),
        ]
        paragraphs = [
            "\n".join([task, *(f"{index} = {text}" for index, text in enumerate(descriptions))]),
            context.reading_text and texts.reading_text.format(text=context.reading_text),
            texts.question.format(text=context.question),
            "\n".join(key_lines),
        ]
        return escape_markers("\n\n".join(filter(None, paragraphs)))

    def _encode_share(self, share: float) -> str:
        """Return the digit of the nearest share. Partial credit stays partial if the scale has any."""
        is_partial = 0 < share < 1 and len(self.shares) > 2
        indices = range(1, len(self.shares) - 1) if is_partial else range(len(self.shares))
        return DIGITS[min(indices, key=lambda index: abs(self.shares[index] - share))]


def _describe_scale(context: QuestionContext, texts: PromptTexts) -> dict[float, str]:
    """Return the description of each share that the model can give, in ascending order from 0 to 1."""
    wrong, partial, correct = texts.levels_with_target if context.targets else texts.levels_without_target
    if context.levels:
        max_points = max(context.max_score, context.levels[-1][0])
        descriptions = {0.0: wrong, 1.0: correct} | {points / max_points: text for points, text in context.levels}
    elif context.max_score < 3:
        descriptions = {0.0: wrong, 0.5: partial, 1.0: correct}
    else:
        step_count = min(round(context.max_score), MAX_STEP_COUNT)
        shares = (step / step_count for step in range(1, step_count))
        descriptions = {share: texts.partial_level.format(percent=round(100 * share)) for share in shares}
        descriptions |= {0.0: wrong, 1.0: correct}
    items = sorted(descriptions.items())
    return dict(items[index] for index in np.linspace(0, len(items) - 1, len(DIGITS)).round().astype(int))

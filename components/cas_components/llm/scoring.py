"""Scores answers, and shortens the prompts that exceed the model's context."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import chain
from typing import Literal, NamedTuple

from cas_components.llm.cache import Results, score_with_cache
from cas_components.llm.context import QuestionContext
from cas_components.llm.prompts import Example, PromptBuilder
from cas_components.resources.language_model.base import Backend, Probabilities, Prompt
from cas_pipeline.notes import add_note

MIN_READING_TEXT_LENGTH = 200
"""In characters. Instead of a shorter excerpt, the prompt has none."""

type FailureCause = Literal["too long", "no reply"]


class Request(NamedTuple):
    context: QuestionContext
    answer: str
    examples: tuple[Example, ...]

    def shorten_prompt(self) -> Request | None:
        """Halve the examples, or else the reading text. Return None if neither is left: an answer is never cut."""
        if self.examples:
            return self._replace(examples=self.examples[: len(self.examples) // 2])
        if not self.context.reading_text:
            return None
        max_length = len(self.context.reading_text) // 2
        context = self.context.shorten_reading_text(max_length if max_length >= MIN_READING_TEXT_LENGTH else 0)
        return self._replace(context=context)


class AnswerScores(NamedTuple):
    shares: tuple[float, ...]
    probabilities: Probabilities
    """One for each share."""
    criteria: tuple[float, ...]
    """The probability that the answer meets each criterion."""
    example_count: int


def score_answers(
    backend: Backend, requests: Iterable[Request], language: str
) -> dict[Request, AnswerScores | FailureCause]:
    """Return the outcome of each of `requests`, from the longest form of its prompts that fits into the context."""
    outcomes = _score_once(backend, requests, language)
    overflows = (request for request, outcome in outcomes.items() if outcome == "too long")
    if retries := {request: shorter for request in overflows if (shorter := request.shorten_prompt())}:
        retry_outcomes = score_answers(backend, retries.values(), language)
        outcomes |= {request: retry_outcomes[shorter] for request, shorter in retries.items()}
        if any(isinstance(outcome, AnswerScores) for outcome in retry_outcomes.values()):
            add_note("Some prompts exceed the language model's context, so examples or reading text were left out.")
    return outcomes


def _score_once(
    backend: Backend, requests: Iterable[Request], language: str
) -> dict[Request, AnswerScores | FailureCause]:
    get_builder = cache(partial(PromptBuilder, language=language))
    prompts = {
        request: get_builder(request.context).build_prompts(request.answer, request.examples) for request in requests
    }
    results = score_with_cache(backend, chain.from_iterable(prompts.values()), "Scoring with the language model")
    return {
        request: _combine_results(get_builder(request.context).shares, request, prompts[request], results)
        for request in prompts
    }


def _combine_results(
    shares: tuple[float, ...], request: Request, prompts: Sequence[Prompt], results: Results
) -> AnswerScores | FailureCause:
    if any(results.get(prompt, ()) == () for prompt in prompts):
        return "no reply"
    if len(rows := [row for prompt in prompts if (row := results[prompt])]) < len(prompts):
        return "too long"
    return AnswerScores(shares, rows[0], tuple(met for _, met in rows[1:]), len(request.examples))

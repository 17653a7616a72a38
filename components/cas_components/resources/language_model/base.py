"""The interface of a language model's back ends."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Literal, NamedTuple

type Probabilities = tuple[float, ...]
"""One for each option of a prompt. They sum to 1."""


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


class Prompt(NamedTuple):
    """A conversation that ends with a user message, and the replies among which the model chooses."""

    messages: tuple[Message, ...]
    options: tuple[str, ...]
    """Each is a single token in common vocabularies, such as a digit."""


class Backend(ABC):
    """Runs a chat model with its reasoning mode off. Constructing it loads no weights."""

    version: str
    """Identifies the model, wherever it is stored or served. It contains no credentials."""
    has_fixed_context: ClassVar[bool] = False
    """Whether `cache_key` determines the context length, so that an overflow can be cached too."""

    @property
    def cache_key(self) -> str:
        """Identifies everything but the prompt that the probabilities depend on."""
        return self.version

    @abstractmethod
    def score_prompts(self, prompts: Sequence[Prompt]) -> Iterator[tuple[int, Probabilities | None]]:
        """Yield each prompt's index and the probabilities of its options as the first token of the reply.

        Results are yielded as soon as they are known, in any order. Prompts that share leading messages are adjacent.
        The result is None if the prompt exceeds the model's context; a back end never truncates a prompt.
        It is the empty tuple if the reply chooses no option, which a second request would not change.
        If a single prompt fails, the back end adds a note with the cause and does not yield its index.

        Raises:
            FatalError: If the model is unavailable.
        """

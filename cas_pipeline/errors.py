"""Errors for users: a code, named parameters, and a message that each interface renders in its own terms."""

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from pathlib import PurePath
from string.templatelib import Template, convert
from typing import Self

type Text = str | Template | Message
type Parameter = str | int | float | PurePath | None


@dataclass(frozen=True)
class OptionRef:
    """A reference to a keyword argument of the Python API, which the command line renders as its flag."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return option_formatter.get()(self)


def format_keyword_argument(option: OptionRef) -> str:
    return f"the argument '{option.name}'" if option.value is None else f"{option.name}={option.value!r}"


option_formatter: ContextVar[Callable[[OptionRef], str]] = ContextVar(
    "option_formatter", default=format_keyword_argument
)
"""Renders each `OptionRef` for the interface that is running."""


class Message:
    """A picklable form of a template string. Options are rendered when the message is converted to `str`.

    `parameters` maps the source text of each interpolation to its value, or to its text if it is not a scalar.
    """

    def __init__(self, *texts: Text) -> None:
        self.parts: list[str | OptionRef] = []
        self.parameters: dict[str, Parameter] = {}
        for text in texts:
            self._append_text(text)

    def _append_text(self, text: Text | OptionRef) -> None:
        if isinstance(text, Message):
            self.parts += text.parts
            self.parameters |= text.parameters
        elif isinstance(text, Template):
            for part in text:
                if isinstance(part, str):
                    self.parts.append(part)
                elif isinstance(value := part.value, Template | Message | OptionRef):
                    self._append_text(value)
                else:
                    self.parts.append(formatted := format(convert(value, part.conversion), part.format_spec))
                    is_scalar = isinstance(value, str | int | float | PurePath | None)
                    self.parameters[part.expression] = value if is_scalar else formatted
        else:
            self.parts.append(text)

    @property
    def has_options(self) -> bool:
        return any(isinstance(part, OptionRef) for part in self.parts)

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


class UserError(Exception):
    """An error that the user can correct. The command line prints it without a traceback and exits with status 2.

    Args:
        message: The cause. The interpolations of a template string become `parameters`.
        file: The path of the input that caused the error.
        location: A line number in `file`, or a description such as "row 4".
        code: A stable identifier of the cause, such as "missing-column".
        remedy: How to correct the error, if an interface may need to replace that advice with its own.

    Example:
        `raise UserError(t"The threshold {threshold} exceeds 1.", code="invalid-threshold")`
    """

    def __init__(
        self,
        message: Text,
        file: str | PathLike[str] | None = None,
        location: int | str | None = None,
        *,
        code: str = "user-error",
        remedy: Text | None = None,
    ) -> None:
        super().__init__(code)
        self.code, self.file, self.location = code, file, location
        self.reason = Message(message)
        self.remedy = None if remedy is None else Message(remedy)

    @property
    def message(self) -> str:
        """The reason and the remedy, without the file and the location."""
        return str(self.reason) if self.remedy is None else f"{self.reason} {self.remedy}"

    @property
    def parameters(self) -> dict[str, Parameter]:
        return self.reason.parameters | (self.remedy.parameters if self.remedy else {})

    def with_location(self, file: str | PathLike[str] | None, location: int | str | None = None) -> Self:
        """Return a copy of this error that refers to `file` and `location`."""
        error = copy(self)
        error.file, error.location = file, location
        return error

    def __str__(self) -> str:
        location = f"line {self.location}" if isinstance(self.location, int) else self.location
        prefix = ", ".join(str(part) for part in (self.file, location) if part)
        return f"{prefix}: {self.message}" if prefix else self.message

    def __reduce__(self) -> tuple[object, ...]:
        # The default calls the constructor with `args`, which does not fit the signatures of subclasses.
        return Exception.__new__, (type(self), *self.args), self.__dict__


class UserErrorGroup(UserError):
    """Several errors that one pass found. Nested groups are flattened into `errors`."""

    def __init__(self, errors: Iterable[UserError]) -> None:
        super().__init__("", code="multiple-errors")
        self.errors: list[UserError] = []
        for error in errors:
            self.errors += error.errors if isinstance(error, UserErrorGroup) else [error]

    @property
    def message(self) -> str:
        return "\n".join(dict.fromkeys(map(str, self.errors)))


class FatalError(UserError):
    """An error that every further document would have too, such as an unreachable server. It ends the operation."""


class MissingExtraError(UserError):
    """An operation requires a package of an optional extra that is not installed."""

    def __init__(self, operation: str, package: str, extra: str) -> None:
        super().__init__(
            t"{operation} requires the package {package}.",
            code="missing-extra",
            remedy=t"In the source directory of cas-pipeline, run: pip install '.[{extra}]'",
        )


def suggest_choice(name: str, choices: Iterable[str]) -> str:
    """Return a sentence to follow "X is unknown.": the closest of `choices` to `name`, or else all of them."""
    choices_by_key = {choice.casefold(): choice for choice in sorted(choices)}
    if matches := get_close_matches(name.casefold(), choices_by_key, n=1, cutoff=0.7):
        return f"Did you mean '{choices_by_key[matches[0]]}'?"
    return f"Choose from: {', '.join(choices_by_key.values())}." if choices_by_key else "There are none to choose from."

"""The base class of all engines."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict, PrivateAttr, ValidationError
from pydantic_core import ErrorDetails

from cas_pipeline.cas import Cas, Structure
from cas_pipeline.engine.declarations import Declaration, DeclarationGroup, iter_declarations
from cas_pipeline.engine.resources import Resource, Uses
from cas_pipeline.errors import UserError, UserErrorGroup, suggest_choice


class Engine(BaseModel):
    """One step of analysis.

    A subclass declares its layers with `Reads` and `Writes`, its resources with `Uses` and its parameters as
    annotated attributes, and defines `process` or `process_batch`. It keeps no state between CASes.

    Args:
        **parameters: Values for the parameters that the subclass declares.

    Raises:
        UserError: If a parameter is unknown, missing or invalid.

    Example:
        class WordSplitter(Engine):
            tokens = Writes(Token)
            pattern: str = "[^ ]+"

            def process(self, cas: Cas) -> None:
                for match in re.finditer(self.pattern, cas.sofa_string):
                    self.tokens.add(cas, Token(*match.span()))
    """

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        ignored_types=(Declaration, DeclarationGroup, Uses),
        use_attribute_docstrings=True,
        defer_build=True,
    )

    languages: ClassVar[tuple[str, ...]] = ()
    """The codes of the supported languages. If empty, all languages are supported."""
    single_process: ClassVar[bool] = False
    """Whether the engine holds a large model or calls a server. Its pipeline then runs without worker processes."""

    _locations: Mapping[str, str] = PrivateAttr(default={})

    def __init__(self, **parameters: object) -> None:
        try:
            super().__init__(**parameters)
        except ValidationError as error:
            raise UserErrorGroup(_convert_error(type(self), details) for details in error.errors()) from None

    def process(self, cas: Cas) -> None:
        """Write the declared layers into `cas`."""
        raise NotImplementedError(f"{type(self).__name__} defines neither process nor process_batch.")

    def process_batch(self, cases: Sequence[Cas]) -> None:
        """Process `cases`, which have one language. Override it if the engine is faster on many CASes at once."""
        for cas in cases:
            self.process(cas)

    @classmethod
    def get_import_name(cls) -> str:
        return f"{cls.__module__}.{cls.__qualname__}"

    @classmethod
    def get_docstring(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    @classmethod
    def get_declarations(cls) -> Sequence[Declaration]:
        return _inspect_class(cls)[0]

    @classmethod
    def get_layer_classes(cls) -> list[type[Structure]]:
        return list(dict.fromkeys(chain.from_iterable(declaration.classes for declaration in cls.get_declarations())))

    @classmethod
    def get_resources(cls) -> Mapping[str, Uses[Resource]]:
        return _inspect_class(cls)[1]

    @classmethod
    def supports_language(cls, language: str | None) -> bool:
        """Return whether the engine can process `language`. None stands for an unspecified language."""
        return not (language and cls.languages) or language in cls.languages

    @property
    def locations(self) -> Mapping[str, str]:
        """The path of each resource that the user has bound."""
        return self.__pydantic_private__["_locations"]  # type: ignore[index]

    def with_locations(self, **locations: str) -> Self:
        """Return a copy that loads the resources from `locations`."""
        copy = self.model_copy()
        copy._locations = {**self.locations, **locations}
        return copy


@cache
def _inspect_class(engine_class: type) -> tuple[Sequence[Declaration], Mapping[str, Uses[Resource]]]:
    """Return the layer declarations and the resources of `engine_class`, including the inherited ones."""
    attributes = {name: value for base in reversed(engine_class.__mro__) for name, value in vars(base).items()}.values()
    resources = {attribute.name: attribute for attribute in attributes if isinstance(attribute, Uses)}
    return tuple(iter_declarations(attributes)), resources


def _convert_error(engine_class: type[Engine], details: ErrorDetails) -> UserError:
    engine, reason, value = engine_class.__name__, details["msg"], details["input"]
    if not details["loc"]:
        return UserError(t"{engine}: {reason}.", code="invalid-parameters")
    parameter = str(details["loc"][0])
    if details["type"] == "extra_forbidden":
        suggestion = suggest_choice(parameter, engine_class.model_fields)
        return UserError(t"{engine} has no parameter {parameter!r}. {suggestion}", code="unknown-parameter")
    if details["type"] == "missing":
        return UserError(t"{engine} requires a value for the parameter {parameter!r}.", code="missing-parameter")
    return UserError(
        t"The parameter {parameter!r} of {engine} cannot be {value!r}: {reason}.", code="invalid-parameter"
    )

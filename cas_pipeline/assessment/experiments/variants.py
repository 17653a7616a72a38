"""The pipelines of an evaluation: a list, or the named variants of an experiment file."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cas_pipeline.assessment.grading.session import GradingOptions, GradingSession, PipelineSource
from cas_pipeline.errors import Message, OptionRef, UserError, UserErrorGroup, suggest_choice
from cas_pipeline.io.decoding import read_text


class Variant(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pipeline: str | None = None
    set: dict[str, object] = {}


class Experiment(Variant):
    """Its `pipeline` and `set` are the defaults of all variants."""

    cv: int | str | None = None
    repeats: int | None = None
    variants: dict[str, Variant] = Field(min_length=1)


def read_experiment(source: str | Path) -> Experiment:
    """Read a built-in experiment or a TOML file. Descriptor paths are relative to that file."""
    built_in = {file.stem: file for file in Path(str(files("cas_pipeline.descriptors"))).glob("experiments/*.toml")}
    path = built_in.get(str(source), Path(source))
    if not path.is_file():
        hint = suggest_choice(str(source), built_in)
        raise UserError(t"'{source}' is neither a file nor a built-in experiment. {hint}", code="unknown-experiment")
    try:
        experiment = Experiment(**tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise UserError(t"This is not TOML: {error}.", path, code="malformed-toml") from None
    except ValidationError as error:
        details = error.errors()[0]
        cause, key = details["msg"], ".".join(map(str, details["loc"]))
        message = t"{cause}. An experiment has cv, repeats, pipeline, set and [variants.NAME] with pipeline and set."
        raise UserError(message, path, key, code="invalid-experiment") from None
    for variant in (experiment, *experiment.variants.values()):
        if variant.pipeline and variant.pipeline.lower().endswith(".xml"):
            variant.pipeline = str(path.parent / variant.pipeline)
    return experiment


def create_sessions(
    pipelines: Sequence[PipelineSource], experiment: Experiment | None, language: str | None, options: GradingOptions
) -> dict[str, GradingSession]:
    """Return a session for each of `pipelines` or each variant of `experiment`, by name.

    Each gets the resource bindings that it uses. One that no pipeline uses raises `UserError`.
    """
    sessions = _create_named_sessions(pipelines, experiment, language, options)
    used_names = {name for session in sessions.values() for name in session.config.bind}
    if unused := {name: str(path) for name, path in options.get("bind", {}).items() if name not in used_names}:
        next(iter(sessions.values())).pipeline.bind(**unused)  # Raises, and suggests a name.
    return sessions


def create_session(source: PipelineSource, language: str | None, options: GradingOptions) -> GradingSession:
    """Return a session without those resource bindings in `options` that its pipeline does not use."""
    try:
        return GradingSession(source, language, options)
    except UserError as error:
        errors, bindings = UserErrorGroup([error]).errors, options.get("bind", {})
        unused_names = {member.parameters.get("resource") for member in errors if member.code == "unknown-resource"}
        if unused_names.isdisjoint(bindings):
            raise
    used_bindings = {name: path for name, path in bindings.items() if name not in unused_names}
    return create_session(source, language, options | {"bind": used_bindings})


def _create_named_sessions(
    pipelines: Sequence[PipelineSource], experiment: Experiment | None, language: str | None, options: GradingOptions
) -> dict[str, GradingSession]:
    if experiment and any(pipelines):
        remedy = t"Omit {OptionRef('pipeline')}."
        raise UserError("An experiment names its own pipelines.", code="conflicting-options", remedy=remedy)
    sessions = {}
    if experiment:
        for name, variant in experiment.variants.items():
            settings = {**experiment.set, **variant.set, **options.get("settings", {})}
            pipeline = variant.pipeline or experiment.pipeline
            sessions[name] = create_session(pipeline, language, options | {"settings": settings})
        return sessions
    for source in pipelines or [None]:
        try:
            session = create_session(source, language, options)
        except UserError as error:
            if len(pipelines) > 1 and options.get("settings") and isinstance(source, str | Path):
                _add_settings_hint(error, source)
            raise
        if (name := session.pipeline.name) in sessions:
            message = t"Two pipelines have the name '{name}'. Rename one of the descriptors."
            raise UserError(message, code="duplicate-pipeline-name")
        sessions[name] = session
    return sessions


def _add_settings_hint(error: UserError, pipeline: str | Path) -> None:
    hint = t"All pipelines share {OptionRef('settings')}; {OptionRef('experiment')} gives each its own."
    for member in UserErrorGroup([error]).errors:
        member.reason = Message(t"In the pipeline '{pipeline}': {member.reason}")
        member.remedy = Message(t"{member.remedy} " if member.remedy else "", hint)

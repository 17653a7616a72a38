"""The resolution of a user's choice of pipeline, language, model and settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict

from cas_pipeline.batch.model import Model
from cas_pipeline.descriptor import load_pipeline
from cas_pipeline.descriptor.resolving import LoadOptions
from cas_pipeline.engine import Pipeline, State
from cas_pipeline.errors import OptionRef, UserError, suggest_choice


class PipelineOptions(TypedDict, total=False):
    """The keyword arguments of every operation that takes a pipeline."""

    model: str | Path | None
    """The directory of a model that `train` has written."""
    settings: Mapping[str, object]
    """Parameter values by KEY/PARAMETER, as in {"grader/k": 3}."""
    settings_files: Sequence[str | Path]
    """UIMA external settings files."""
    datapath: Sequence[str | Path]
    """The directories in which imports by name are resolved."""
    bind: Mapping[str, str | Path]
    """The paths or URLs that replace the defaults of resources, by resource name."""
    modules: Sequence[str]
    """The modules from which a model's descriptor may import engines."""


def split_options(options: Mapping[str, object], *groups: Any) -> list[Any]:
    """Return, for each TypedDict in `groups`, the `options` that it declares. Undeclared ones raise `UserError`."""
    known_names = [name for group in groups for name in group.__optional_keys__]
    for name in options:
        if name not in known_names:
            suggestion = suggest_choice(name, [*known_names, "pipeline", "language"])
            raise UserError(t"There is no option '{name}'. {suggestion}", code="unknown-option")
    return [{name: value for name, value in options.items() if name in group.__optional_keys__} for group in groups]


@dataclass(frozen=True)
class PipelineConfig:
    """Loads the pipeline, the model and its states at first use. The other fields are those of `PipelineOptions`."""

    source: str | Path | Pipeline | None = None
    """A built-in name, the path of a descriptor, or a pipeline. None selects the model's pipeline."""
    requested_language: str | None = None
    model: str | Path | None = None
    settings: Mapping[str, object] = frozendict()
    settings_files: Sequence[str | Path] = ()
    datapath: Sequence[str | Path] = ()
    bind: Mapping[str, str | Path] = frozendict()
    modules: Sequence[str] = ()

    @cached_property
    def stored_model(self) -> Model | None:
        return Model.open(Path(self.model)) if self.model else None

    @cached_property
    def language(self) -> str | None:
        """The language that the user or the model states. It is never guessed."""
        language = self.requested_language and self.requested_language.lower()
        if self.stored_model is None:
            return language
        model_language = self.stored_model.language
        if language and language != model_language:
            raise UserError(
                t"The model is for '{model_language}', but the language is '{language}'.",
                self.model,
                code="model-language-mismatch",
            )
        return model_language

    @property
    def load_options(self) -> LoadOptions:
        return {
            "settings": self.settings,
            "settings_files": self.settings_files,
            "datapath": self.datapath,
            "bind": {name: str(path) for name, path in self.bind.items()},
            "language": self.language,
        }

    @cached_property
    def pipeline(self) -> Pipeline:
        if isinstance(self.source, Pipeline):
            if self.settings or self.settings_files:
                raise UserError(
                    "Settings apply only to descriptors. In a Pipeline object, pass the parameters to each engine.",
                    code="settings-without-descriptor",
                )
            pipeline = self.source.bind(**self.load_options["bind"])
        elif self.source is not None:
            pipeline = load_pipeline(self.source, **self.load_options)
        elif self.stored_model:
            pipeline = self.stored_model.load_pipeline(**self.load_options | {"modules": self.modules})
        else:
            raise UserError("Neither a pipeline nor a model is given. Give one of them.", code="missing-pipeline")
        return self._reconcile_with_model(pipeline, self.stored_model) if self.stored_model else pipeline

    @cached_property
    def states(self) -> dict[str, State]:
        return self.stored_model.load_states(self.pipeline) if self.stored_model else {}

    def check_runnable(self, pipeline: Pipeline) -> None:
        """Raise `UserError` unless `pipeline`, which may be a slice of this one, can run without fitting."""
        if pipeline.unfitted_steps and not self.stored_model:
            name, step_key = pipeline.name, pipeline.unfitted_steps[0].key
            raise UserError(
                t"The pipeline '{name}' must be trained first, because its step '{step_key}' learns.",
                code="missing-model",
                remedy=t"Create a model with 'train', and give its directory with {OptionRef('model')}.",
            )
        pipeline.check(self.language)

    def _reconcile_with_model(self, pipeline: Pipeline, model: Model) -> Pipeline:
        """Verify that `model` was trained with `pipeline`, and return that with the model's resource bindings."""
        trained = model.load_pipeline(
            modules=[*self.modules, *(type(step.engine).__module__ for step in pipeline.steps)]
        )
        if _describe_trained_steps(trained) != _describe_trained_steps(pipeline):
            raise UserError(
                t"The model was trained with another pipeline or other settings ('{trained.name}'). "
                t"Give only the model, which contains its pipeline, or train again.",
                model.directory,
                code="model-pipeline-mismatch",
            )
        pipeline = replace(pipeline, bindings={**trained.bindings, **pipeline.bindings})
        model.check_servers(pipeline)
        return pipeline


def _describe_trained_steps(pipeline: Pipeline) -> list[tuple[object, ...]]:
    """Steps after the last learner are omitted, because they cannot invalidate its state."""
    end = pipeline.steps.index(pipeline.learners[-1]) + 1 if pipeline.learners else 0
    steps = pipeline.steps[:end]
    return [(step.key, type(step.engine), step.engine.model_dump(), step.views, step.indexes) for step in steps]

"""Checks that a stored state was fitted on the features that the pipeline computes now."""

from pydantic import field_validator

from cas_pipeline.engine import State
from cas_pipeline.errors import UserError

FEATURE_VERSION = 1
"""The version of the feature definitions. Increase it with any change to what a feature measures, or to its scale.

Models store feature values but not the code that computed them. tests/components/test_feature_version.py pins the
values of this version.
"""


class FeatureState(State):
    """A state that is valid only with the feature definitions that it was fitted on."""

    feature_version: int = FEATURE_VERSION

    @field_validator("feature_version")
    @classmethod
    def _check_feature_version(cls, stored_version: int) -> int:
        if stored_version != FEATURE_VERSION:
            raise UserError(
                t"The model was trained with version {stored_version} of the feature definitions, but this release "
                t"computes version {FEATURE_VERSION}. Train it again, or use the release that trained it.",
                code="feature-version-mismatch",
            )
        return stored_version


def check_feature_names(names: tuple[str, ...], trained_names: tuple[str, ...]) -> None:
    if names != trained_names:
        difference = ", ".join(sorted(set(names) ^ set(trained_names))) or "their order"
        raise UserError(
            t"The features differ from those of the training data ({difference}). Train the model again.",
            code="feature-mismatch",
        )

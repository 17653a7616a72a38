"""A question without targets has one placeholder `Target` in its CAS, so that engines can refer to a target."""

from collections.abc import Iterable

from cas_pipeline.layers.assessment import Target

PLACEHOLDER_TYPE = "placeholder"
"""The `divType` of a placeholder. The id does not identify one, since a real target can have any id."""


def is_placeholder(target: Target | None) -> bool:
    """Test whether `target` is no model answer: it covers the criteria or the highest level of a rubric, or no text."""
    return target is not None and target.divType == PLACEHOLDER_TYPE


def remove_placeholders(targets: Iterable[Target]) -> list[Target]:
    return [target for target in targets if not is_placeholder(target)]

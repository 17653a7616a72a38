"""Converts the stacked grader's earlier states. Release 0.1.0 wrote version 1.

Version 1 stored no parameters. version_1_parameters.json holds that release's constants, and must never change.
"""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from cas_pipeline.learning import FloatArray

# The parameters that version 3 adds. Those that would change a grade are switched off.
_ADDED_PARAMETERS = frozendict(
    max_level_count=0,
    min_uniform_examples=10,
    min_deduction_examples=20,
    min_protected_probability=0.6,
    lexical_logit_weight=1.0,
    llm_logit_weight=0.0,
    min_lexical_logit=0.0,
    min_example_support=0.0,
)
_ADDED_HYPERPARAMETERS = frozendict(
    additive_kernel_weight=0.0,
    length_kernel_weight=0.0,
    default_level_weights=(0.0,) * 10,
    level_l2_penalties=(1.0,) * 10,
    tempering_count=4,
    level_pseudocount=0.5,
    default_error_variance=0.12,
    default_error_count=10,
)


def migrate_stacked_state(fields: Mapping[str, Any], version: int) -> dict[str, object]:
    """Return the `fields` of a state of `version` as those of the next version."""
    return _migrate_version_1(fields) if version == 1 else _migrate_version_2(fields)


def _migrate_version_2(fields: Mapping[str, Any]) -> dict[str, object]:
    parameters = {name: value for name, value in fields["parameters"].items() if name != "untrained_threshold"}
    return {
        **fields,
        "parameters": {**parameters, **_ADDED_PARAMETERS},
        "hyperparameters": {**fields["hyperparameters"], **_ADDED_HYPERPARAMETERS},
    }


def _migrate_version_1(fields: Mapping[str, Any]) -> dict[str, object]:
    constants = json.loads((files(__package__) / "version_1_parameters.json").read_bytes())
    constants["parameters"]["min_override_confidence"] = 0.0
    state: dict[str, object] = {
        "feature_version": 1,
        "priors": fields["priors"],
        **constants,
        "feature_names": fields["feature_names"],
        "target_lemmas": fields["targets"],
        "golds": fields["golds"],
    }
    if not fields["golds"]:
        return state
    columns = ("questions", "texts", "forms", "lemmas", "coverage_lengths")
    example_table = {
        **dict(zip(columns, zip(*fields["texts"], strict=True), strict=True)),
        **{name: fields[name] for name in ("coverage", "embeddings", "relations")},
        "features": fields["features"][:, :-2],
        "prior_logits": fields["features"][:, -2],
        "prior_shares": fields["features"][:, -1],
    }
    global_model = {
        "scaler": {"means": fields["centre"], "scales": fields["scale"]},
        "coefficients": fields["slopes"],
        "forest_weights": fields["trust"],
        "forest": {name: fields[f"tree_{name}"] for name in ("roots", "children", "features", "thresholds", "values")},
    }
    seen, unseen = map(_split_calibration, fields["calibration"])
    return state | {
        "example_table": example_table,
        "global_model": global_model,
        "seen_calibration": seen,
        "unseen_calibration": unseen,
    }


def _split_calibration(row: FloatArray) -> dict[str, object]:
    return {"share_weights": row[:7], "signal_weights": row[7:12], "label_biases": row[12:-1], "threshold": row[-1]}

"""The storage of states, and the migration of models and states."""

import json
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import pytest
from pydantic import BaseModel, ConfigDict
from toy_engines import Count

from cas_pipeline.batch.model import MODEL_FILE, Model, save_model
from cas_pipeline.batch.model.migrations import FORMAT_VERSION, MIGRATIONS
from cas_pipeline.engine import Learner, Pipeline, State, Step, Writes
from cas_pipeline.engine.flow import Flow
from cas_pipeline.io.outputs import open_output_directory


class OldState(State):
    w: np.ndarray


class OldLearner(Learner[int, OldState]):
    """Has the first version of the state."""

    counts = Writes(Count)

    def collect(self, cas):
        return len(cas.sofa_string)

    def fit(self, records: Sequence[int]) -> OldState:
        return OldState(w=np.array(records))

    def apply(self, state, cases):
        for cas in cases:
            self.counts.add(cas, Count(0))


class LinearModel(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    weights: np.ndarray


class NewState(State):
    linear_model: LinearModel
    bias: float


class NewLearner(OldLearner):
    """Has the third version of the state."""

    state_version: ClassVar[int] = 3

    def fit(self, records: Sequence[int]) -> NewState:
        return NewState(linear_model=LinearModel(weights=np.array(records)), bias=2.0)

    def migrate_state(self, fields, version):
        return {"linear_model": {"weights": fields["w"]}} if version == 1 else fields | {"bias": 0.5}


def train_model(directory, engine):
    with open_output_directory(directory, "train") as output:
        save_model(
            Flow(Pipeline([Step("learner", engine)]), "en"), {"learner": engine.fit([1, 2])}, output, set(), None
        )
    return json.loads((directory / MODEL_FILE).read_text())


def load_state(directory, engine):
    return Model.open(directory).load_states(Pipeline([Step("learner", engine)]))["learner"]


def test_every_earlier_format_has_a_migration():
    assert list(MIGRATIONS) == list(range(1, FORMAT_VERSION))


def test_nested_arrays_are_stored_and_a_current_state_is_not_migrated(tmp_path):
    train_model(tmp_path, NewLearner())
    state = load_state(tmp_path, NewLearner())
    assert (state.linear_model.weights.tolist(), state.bias) == ([1, 2], 2.0)


def test_format_1_passes_through_all_migrations_without_changing_the_file(tmp_path):
    metadata = train_model(tmp_path, OldLearner()) | {"format": 1}
    del metadata["states"]["learner"]["version"]
    (tmp_path / MODEL_FILE).write_text(content := json.dumps(metadata))
    state = load_state(tmp_path, NewLearner())
    assert (state.linear_model.weights.tolist(), state.bias) == ([1, 2], 0.5)
    assert (tmp_path / MODEL_FILE).read_text() == content


def test_newer_state_is_refused(tmp_path, raises_code):
    train_model(tmp_path, NewLearner())
    with raises_code("model-too-new", engine_name="OldLearner") as raised:
        load_state(tmp_path, OldLearner())
    assert raised.value.file == tmp_path


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"format": FORMAT_VERSION + 1}, "model-too-new"),
        ({"format": 0}, "damaged-model"),
        ({"states": {}}, "damaged-model"),
        ({"arrays": "missing.npz"}, "damaged-model"),
    ],
)
def test_invalid_metadata_is_refused(tmp_path, raises_code, change, code):
    (tmp_path / MODEL_FILE).write_text(json.dumps(train_model(tmp_path, OldLearner()) | change))
    with raises_code(code):
        load_state(tmp_path, OldLearner())

import pickle

import pytest

from cas_pipeline.cli.output import format_flag
from cas_pipeline.errors import MissingExtraError, OptionRef, UserError, UserErrorGroup, option_formatter


def create_error(column="answer"):
    return UserError(
        t"The column {column!r} is missing.",
        "class.csv",
        3,
        code="missing-column",
        remedy=t"Map a header with {OptionRef('columns', {column: 'HEADER'})}.",
    )


def test_interpolations_are_the_parameters():
    assert create_error().parameters == {"column": "answer"}


def test_each_interface_renders_options_in_its_own_syntax():
    error, prefix = create_error(), "class.csv, line 3: The column 'answer' is missing. Map a header with"
    assert str(error) == f"{prefix} columns={{'answer': 'HEADER'}}."
    with option_formatter.set(format_flag):
        assert str(error) == f"{prefix} --column answer=HEADER."


@pytest.mark.parametrize(
    "error",
    [create_error(), MissingExtraError("serve", "django", "web"), UserErrorGroup([create_error(), create_error("id")])],
    ids=lambda error: error.code,
)
def test_errors_survive_transport_between_processes(error):
    restored = pickle.loads(pickle.dumps(error))
    assert (type(restored), restored.code, str(restored)) == (type(error), error.code, str(error))
    assert restored.parameters == error.parameters


def test_relocating_an_error_keeps_its_code():
    error = create_error().with_location("key.csv", "row 4")
    assert error.code == "missing-column"
    assert str(error).startswith("key.csv, row 4: The column")

"""The options and messages that all commands share."""

import ast
from pathlib import Path

import pytest
from typer.main import get_command

from cas_pipeline.cli import create_app
from cas_pipeline.cli.output import format_flag
from cas_pipeline.errors import OptionRef

ROOT = Path(__file__).resolve().parents[2]


def iter_flags(command):
    for parameter in command.params:
        yield from parameter.opts
    for subcommand in getattr(command, "commands", {}).values():
        yield from iter_flags(subcommand)


def iter_option_names():
    for path in [*ROOT.glob("cas_pipeline/**/*.py"), *ROOT.glob("components/**/*.py")]:
        if "OptionRef(" in (source := path.read_text()):
            for node in ast.walk(ast.parse(source)):
                match node:
                    case ast.Call(func=ast.Name(id="OptionRef"), args=[ast.Constant(value=name), *_]):
                        yield name


def test_every_option_reference_names_an_existing_flag():
    referenced_flags = {format_flag(OptionRef(name)) for name in iter_option_names()}
    assert "--language" in referenced_flags
    assert referenced_flags - set(iter_flags(get_command(create_app()))) == set()


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"score": "Punkte", "max_score": ""}, "--column score=Punkte --column max_score="),
        ({"score": "Teacher's score"}, '--column "score=Teacher\'s score"'),
    ],
)
def test_flag_values_are_quoted_for_the_shell(value, expected):
    assert format_flag(OptionRef("columns", value)) == expected


@pytest.mark.parametrize(("options", "flag"), [("--time-limit 0", "--time-limit"), ("--set x", "--set")])
def test_invalid_option_value_exits_with_status_2(command, options, flag):
    Path("text.txt").write_text("Text.")
    status, output = command(f"run preprocess text.txt --out out {options}")
    assert (status, flag in output) == (2, True)

"""The commands and Python blocks of the manual run, and its links resolve."""

import re
import shlex
from pathlib import Path

import pytest
import typer.main

from cas_pipeline.cli import create_app

ROOT = Path(__file__).resolve().parents[2]
MANUAL_FILES = [*ROOT.glob("docs/*.md"), *ROOT.glob("docs/kinds/*.md")]
PAGES = ["README.md", *sorted(page.relative_to(ROOT).as_posix() for page in MANUAL_FILES)]
PARSE_ONLY = re.compile(
    r"^serve|recommend|https://|--pipeline llm|CREG|KU-data|\.zip|mine\.xml|reponses|doc\.xmi|INPUT"
)
"""Commands that need a server or a language model, which have their own tests, or files that only the reader has."""


def read_page(page):
    return (ROOT / page).read_text(encoding="utf-8")


def list_commands(page):
    return re.findall(r"(?:^|&& )cas-pipeline (.*?)(?: +#.*)?$", read_page(page), re.MULTILINE)


def list_python_blocks(page):
    """Omit listings of the files in examples/, which the documented commands execute."""
    listings = {path.read_text(encoding="utf-8") for path in (ROOT / "examples").rglob("*.py")}
    return [code for code in re.findall(r"```python\n(.*?)```", read_page(page), re.DOTALL) if code not in listings]


@pytest.mark.parametrize("page", [page for page in PAGES if list_commands(page)])
def test_documented_commands_parse(command, page):
    for line in list_commands(page):
        arguments, subcommand = shlex.split(line), typer.main.get_command(create_app())
        while hasattr(subcommand, "commands"):
            subcommand = subcommand.commands[arguments.pop(0)]
        assert subcommand.make_context("cas-pipeline", arguments).args == []


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if list_commands(page) or list_python_blocks(page)])
def test_documented_commands_and_code_run(command, page):
    for line in list_commands(page):
        if not PARSE_ONLY.search(line):
            status, output = command(line)
            assert status == 0, f"{line}\n{output}"
            arguments = shlex.split(line)
            assert "--out" not in arguments or Path(arguments[arguments.index("--out") + 1]).exists()
    namespace = {"__name__": __name__}
    for code in list_python_blocks(page):
        exec(code, namespace)


def test_tutorials_list_the_example_files():
    assert read_page("examples/colors/colors.py") in read_page("docs/kinds/README.md")
    for name in ("shouting.py", "pipeline.xml"):
        assert read_page(f"examples/shouting/{name}") in read_page("docs/writing-engines.md")


@pytest.mark.parametrize("page", [*PAGES, "examples/README.md", "CHANGELOG.md"])
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", read_page(page)):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", read_page(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], path


def test_readme_links_to_every_page():
    assert [page for page in PAGES[1:] if f"({page})" not in read_page("README.md")] == []

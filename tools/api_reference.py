"""Render docs/reference/api.md from the signatures and docstrings of the public Python names."""

import inspect
import re
from annotationlib import Format
from collections.abc import Iterator
from importlib import import_module

PUBLIC_NAMES = frozendict(
    {
        "cas_pipeline": "grade train evaluate features cluster_tags plagiarism authorship check_ontology synthesize "
        "run process convert load_pipeline UserError",
        "cas_pipeline.cas": "Cas load_cas save_cas save_typesystem read_provenance uima_type",
        "cas_pipeline.engine": "Engine Learner Reads Writes Uses Resource Pipeline",
        "cas_pipeline.conformance": "conformance",
        "cas_pipeline.descriptor": "check_descriptor pipeline_descriptor",
        "cas_pipeline.assessment.readers": "read_answers",
        "cas_pipeline.assessment.grading.session": "GradingSession",
        "cas_pipeline.assessment.grading.prediction": "GradePrediction",
        "cas_pipeline.inception.exporting": "export_answers",
        "cas_pipeline.inception.importing": "import_answers",
        "cas_pipeline.learning.ibk": "IBk",
        "cas_pipeline.learning.vote": "MetricVote",
    }
)
LIST_SECTIONS = ("Args", "Attributes", "Raises")


def format_docstring(docstring: str) -> str:
    """Convert the sections of a Google-style docstring to Markdown."""
    summary, *parts = re.split(r"^(Args|Attributes|Returns|Yields|Raises|Examples?):\n", docstring, flags=re.MULTILINE)
    blocks = [summary.strip()]
    for title, indented_body in zip(parts[::2], parts[1::2], strict=True):
        body = inspect.cleandoc(f"\n{indented_body}")
        if title in LIST_SECTIONS:
            body = re.sub(r"^([\w*, ]+?):", r"- `\1`:", re.sub(r"\n +", " ", body), flags=re.MULTILINE)
        elif title.startswith("Example") and not body.startswith("`"):
            body = f"```python\n{body}\n```"
        blocks += [f"**{title}**", body]
    return "\n\n".join(blocks)


def format_signature(name: str, function: object) -> str:
    signature = inspect.signature(function, annotation_format=Format.STRING)
    parameters = [parameter for parameter in signature.parameters.values() if parameter.name not in ("self", "cls")]
    text = signature.replace(parameters=parameters).format(max_width=110 - len(name), quote_annotation_strings=False)
    return f"```python\n{name}{text}\n```"


def iter_blocks(name: str, value: object) -> Iterator[str]:
    yield f"### `{name}`"
    if constructor := vars(value).get("__init__") if inspect.isclass(value) else value:
        yield format_signature(name, constructor).replace(") -> None\n", ")\n")
    yield format_docstring(inspect.cleandoc(value.__doc__))
    for method_name, method in vars(value).items() if inspect.isclass(value) else ():
        if inspect.isfunction(method) and method.__doc__ and not method_name.startswith("_"):
            yield f"#### `{name}.{method_name}`"
            yield format_signature(method_name, method)
            yield format_docstring(inspect.cleandoc(method.__doc__))


def render_api_sections() -> Iterator[str]:
    for module_name, names in PUBLIC_NAMES.items():
        yield f"## `{module_name}`"
        for name in names.split():
            yield from iter_blocks(name, getattr(import_module(module_name), name))

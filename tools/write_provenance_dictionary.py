"""Write the preset dictionary of the current provenance format, from what the built-in pipelines record.

Run it when `standard` has changed so much that provenance exceeds its size limit. Files depend on the dictionary that
they were written with, so first increase `encoding.FORMAT_VERSION`, and copy the last dictionary to that number.
"""

import json
from pathlib import Path

from cas_pipeline import process
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.cas import Cas
from cas_pipeline.cas.provenance import encoding
from cas_pipeline.cas.type_xml import load_built_in_types
from cas_pipeline.engine.registry import get_registered_engines

ANSWER = Answer("1", Question("Why does ice float?", (Target("1", "It is less dense."),)), "It is lighter.")


def format_steps(pipeline: str, cas: Cas) -> str:
    """Return the uncompressed table of steps, without the settings checksums."""
    [result] = process(pipeline, [cas])
    table = encoding.format_table(*encoding.decode_table(result.select("Provenance")[0].steps))
    return json.dumps(json.loads(table)[:3], separators=(",", ":")).removesuffix("]") + ',"'


if __name__ == "__main__":
    tables = "".join(format_steps(name, create_answer_cas(ANSWER, "en")) for name in ("tasag", "standard"))
    tables += format_steps("preprocess", Cas(ANSWER.text, "en"))
    engines = (f'["engine","{name}","' for name in get_registered_engines() if name not in tables)
    type_names = (type_.name for type_ in load_built_in_types() if type_.name.startswith("cas_pipeline"))
    types = (f'{name}"],["' for name in type_names if f'{name}"' not in tables)
    path = Path(encoding.__file__).with_name(f"dictionary-{encoding.FORMAT_VERSION}.txt")
    path.write_text("".join([*engines, *types, '["person","","","",""["tool","","","",""', tables]), "utf-8")

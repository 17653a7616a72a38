"""A small answer table, and an annotator who edits exported documents with cassis, as another tool would."""

import json
from io import BytesIO
from zipfile import ZipFile

import cassis
from pandas import DataFrame

QUESTION = {
    "question_id": "F1",
    "text": "Lena zog nach Leipzig. Sie fährt Rad.",
    "question": "Warum ist Lena nach Leipzig gezogen?",
    "target": "Sie hat dort eine Stelle (1 P) als Krankenschwester gefunden. (1 P)",
    "target_2": "Wegen der Arbeit.",
    "max_score": 2,
}
ANSWER_TABLE = DataFrame(
    QUESTION | {"id": answer_id, "student": f"S{answer_id}", "answer": answer, "label": label}
    for answer_id, answer, label in [
        ("01", "Weil Lena eine Stelle als Krankenschwester gefunden hat.", "richtig"),
        ("02", "Die Mieten waren hoch.", "falsch"),
        ("03", "😀 Lena hat dort einen Job als Krankenschwester.", ""),
        ("04", "Sie mag Leipzigsehr.", ""),
        ("05", "", ""),
    ]
)


class Annotator:
    """Layers are given by their short names."""

    def __init__(self, export_directory, name="anna", document="F1.xmi"):
        self.name, self.document = name, document
        self.type_system_xml = (export_directory / "TypeSystem.xml").read_text()
        self.type_system = cassis.load_typesystem(self.type_system_xml)
        self.cas = cassis.load_cas_from_xmi(export_directory / "documents" / document, self.type_system)
        self.select_layer("DocumentMetaData")[0].documentId = name

    def _get_type(self, layer):
        return next(type_ for type_ in self.type_system.get_types() if type_.short_name == layer)

    def select_layer(self, layer):
        return list(self.cas.select(self._get_type(layer)))

    def add_annotation(self, layer, text, after="", **features):
        begin = self.cas.sofa_string.index(text, self.cas.sofa_string.index(after))
        self.cas.add(annotation := self._get_type(layer)(begin=begin, end=begin + len(text), **features))
        return annotation

    def delete_annotations(self, layer, text=None):
        for annotation in self.select_layer(layer):
            if text in (None, annotation.get_covered_text()):
                self.cas.remove(annotation)

    def edit_grade(self, answer_number, **features):
        [grade] = (
            grade for grade in self.select_layer("Grade") if grade.get_covered_text() == f"Answer {answer_number}"
        )
        for name, value in features.items():
            setattr(grade, name, value)
        return self

    def export_document(self):
        """Return a ZIP with the document in XML 1.1 and its type system."""
        xmi = self.cas.to_xmi().replace("version='1.0'", "version='1.1'", 1)
        return create_zip({f"{self.name}.xmi": xmi, "TypeSystem.xml": self.type_system_xml})


def create_zip(members):
    with ZipFile(stream := BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def write_project(path, *annotators, prefix="", state="FINISHED"):
    states = [{"name": annotator.document, "user": annotator.name, "state": state} for annotator in annotators]
    members = {"exportedproject.json": json.dumps({"annotation_documents": states})}
    for annotator in annotators:
        directory = "curation" if annotator.name == "CURATION_USER" else "annotation"
        members[f"{directory}/{annotator.document}/{annotator.name}.zip"] = annotator.export_document()
        members[f"{directory}_ser/{annotator.document}/{annotator.name}.ser"] = b"\xac\xed"
    path.write_bytes(create_zip({prefix + name: data for name, data in members.items()} | {"__MACOSX/._a.xmi": b"\0"}))
    return path

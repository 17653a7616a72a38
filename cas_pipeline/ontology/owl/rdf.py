"""Parses RDF/XML and Turtle into a graph of plain values, following imports to the files in Protégé's catalog."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urljoin, urlsplit
lazy from urllib.request import url2pathname

lazy import pyoxigraph
lazy from lxml import etree

from cas_pipeline.errors import UserError
lazy from cas_pipeline.io.decoding import read_text, read_xml

MAX_FILE_MEGABYTES = 100
CATALOG_NAME = "catalog-v001.xml"
PREFIXES = frozendict({
    "http://www.w3.org/1999/02/22-rdf-syntax-ns": "rdf",
    "http://www.w3.org/2000/01/rdf-schema": "rdfs",
    "http://www.w3.org/2001/XMLSchema": "xsd",
    "http://www.w3.org/2002/07/owl": "owl",
    "http://www.w3.org/2003/11/swrl": "swrl",
    "http://www.w3.org/2004/02/skos/core": "skos",
    "http://www.geneontology.org/formats/oboInOwl": "oboInOwl",
})  # fmt: skip
_BUILT_IN_PREFIXES = tuple(f"{prefix}:" for prefix in PREFIXES.values())

_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s+|#[^\r\n]*)*")
_XML_START = re.compile(rb"<(\?xml|!|[\w.-]+(:[\w.-]+)?\s)")
_TURTLE_START = re.compile(rb"@prefix|@base|prefix\s+\S*:\s*<|base\s*<|<[^\s>]*>\s", re.IGNORECASE)
_UNSUPPORTED_SYNTAXES = (
    ("OWL's functional syntax", re.compile(rb"(Prefix|Ontology)\s*\(")),
    ("Manchester syntax", re.compile(rb"(Prefix|Ontology|Class|ObjectProperty):\s")),
    ("the OBO format", re.compile(rb"format-version:")),
    ("JSON", re.compile(rb'(\[\s*)?\{\s*"')),
)


class RdfLiteral(NamedTuple):
    value: str
    language: str = ""
    datatype: str = ""

    @property
    def boolean_value(self) -> bool | None:
        return self.value.strip() in ("true", "1") if self.datatype == "xsd:boolean" else None


type Node = str | RdfLiteral
"""An IRI, with the namespaces in `PREFIXES` abbreviated; a blank node, which starts with "_:"; or a literal."""


def get_local_name(iri: str) -> str:
    trimmed = iri.rstrip("#/")
    return trimmed[max(map(trimmed.rfind, "#/:")) + 1 :]


def is_blank(node: Node) -> bool:
    return isinstance(node, str) and node.startswith("_:")


def is_entity(node: Node) -> bool:
    """Test whether `node` is an IRI outside the built-in namespaces."""
    return isinstance(node, str) and not node.startswith("_:") and not node.startswith(_BUILT_IN_PREFIXES)


class Graph:
    """RDF triples in file order. The ids of blank nodes are random, so no result may depend on them."""

    def __init__(self) -> None:
        self.properties: dict[str, dict[str, list[Node]]] = {}
        """The objects by subject and predicate."""
        self.files: dict[str, Path] = {}
        """The file that first describes each subject."""

    def add_triples(self, triples: Iterable[tuple[str, str, Node]], path: Path) -> None:
        for subject, predicate, value in triples:
            if subject not in self.properties:
                self.properties[subject], self.files[subject] = defaultdict(list), path
            self.properties[subject][predicate].append(value)

    def get_objects(self, subject: Node, predicate: str) -> list[Node]:
        return self.properties.get(subject, {}).get(predicate, []) if isinstance(subject, str) else []

    def get_first_object(self, subject: Node, *predicates: str) -> Node:
        """Return an object of the first of `predicates` that has one, or the empty string."""
        return next((value for predicate in predicates for value in self.get_objects(subject, predicate)), "")

    def get_list_items(self, head: Node, path: Path) -> list[Node]:
        items: dict[Node, Node] = {}
        while head != "rdf:nil":
            if head in items or not self.get_objects(head, "rdf:first"):
                defect = "is cyclic" if head in items else "is unterminated"
                message = t"A list (rdf:first, rdf:rest) {defect}. End it with rdf:nil."
                raise UserError(message, path, code="invalid-rdf-list")
            items[head] = self.get_first_object(head, "rdf:first")
            head = self.get_first_object(head, "rdf:rest")
        return list(items.values())


def detect_rdf_syntax(path: Path) -> Literal["RDF/XML", "Turtle"] | None:
    """Detect the syntax from the content, because Protégé names all of them .owl. Return None for a table."""
    if path.stat().st_size > MAX_FILE_MEGABYTES * 2**20:
        message = t"The ontology is larger than {MAX_FILE_MEGABYTES} MB. Keep only the part that you need."
        raise UserError(message, path, code="ontology-too-large")
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        return None
    with path.open("rb") as stream:
        # The distinguishing characters are ASCII, which UTF-16 only pads with zero bytes.
        head = _PREAMBLE.sub(b"", stream.read(2**16).replace(b"\0", b""), count=1)
    for syntax, start_pattern in _UNSUPPORTED_SYNTAXES:
        if start_pattern.match(head):
            raise _create_unsupported_syntax_error(syntax, path)
    if _XML_START.match(head):
        return "RDF/XML"
    return "Turtle" if _TURTLE_START.match(head) or path.suffix.lower() in (".ttl", ".owl", ".rdf", ".nt") else None


def read_graph(path: Path, language: str, notes: list[str]) -> Graph:
    """Read `path` and its local imports. Append a note to `notes` for each import that cannot be resolved."""
    graph, files, visited = Graph(), [path], {path.resolve()}
    catalog: dict[Node, Path] = {}
    for file in files:
        graph.add_triples(_parse_triples(file, language), file)
        if imports := [iri for properties in graph.properties.values() for iri in properties.get("owl:imports", ())]:
            catalog = _read_catalog(file.with_name(CATALOG_NAME)) | catalog
        for imported_file in [catalog[iri] for iri in imports if iri in catalog]:
            if imported_file.resolve() not in visited:
                visited.add(imported_file.resolve())
                files.append(imported_file)
    notes += [
        f"The import <{iri}> was ignored. Save that ontology beside this one, and name it in {CATALOG_NAME}."
        for iri in dict.fromkeys(imports)
        if iri not in catalog and "owl:Ontology" not in graph.get_objects(iri, "rdf:type")
    ]
    return graph


def _read_catalog(path: Path) -> dict[Node, Path]:
    """Map imported IRIs to existing files on this computer."""
    files: dict[Node, Path] = {}
    for entry in read_xml(path).iter("{*}uri") if path.is_file() else ():
        base = urljoin(path.absolute().as_uri(), entry.base or "")
        url = urlsplit(urljoin(base, entry.get("uri", "").replace("\\", "/")))
        # A path that starts with two slashes is a network share.
        if url.scheme == "file" and not url.netloc and not url.path.startswith("//"):
            files[entry.get("name", "")] = Path(url2pathname(url.path))
    return {iri: file for iri, file in files.items() if not file.drive.startswith("\\\\") and file.is_file()}


def _abbreviate_iri(iri: str) -> str:
    namespace, _, name = iri.partition("#")
    return f"{PREFIXES[namespace]}:{name}" if namespace in PREFIXES else iri


def _parse_triples(path: Path, language: str) -> Iterator[tuple[str, str, Node]]:
    is_xml = detect_rdf_syntax(path) == "RDF/XML"
    data = _normalize_xml(path) if is_xml else read_text(path, language).encode()
    syntax = pyoxigraph.RdfFormat.RDF_XML if is_xml else pyoxigraph.RdfFormat.TURTLE
    abbreviate_iri = cache(_abbreviate_iri)

    def convert_resource(term: object) -> str:
        if type(term) is pyoxigraph.NamedNode:
            return abbreviate_iri(term.value)
        return f"_:{term.value}" if type(term) is pyoxigraph.BlankNode else "_:triple"

    def convert_object(term: object) -> Node:
        if type(term) is not pyoxigraph.Literal:
            return convert_resource(term)
        primary_tag = (term.language or "").partition("-")[0].lower()
        return RdfLiteral(term.value, primary_tag, abbreviate_iri(term.datatype.value))

    base_iri = path.absolute().as_uri()
    try:
        # Lenient, because Protégé saves IRIs with spaces or brackets if the user types them.
        for quad in pyoxigraph.parse(data, syntax, base_iri=base_iri, rename_blank_nodes=True, lenient=True):
            yield convert_resource(quad.subject), abbreviate_iri(quad.predicate.value), convert_object(quad.object)
    except SyntaxError as error:
        raise _create_syntax_error(f"valid {syntax.name}", error.msg, path, None if is_xml else error.lineno) from None


def _normalize_xml(path: Path) -> bytes:
    """Return the file in UTF-8, with the internal entities of older Protégé versions expanded."""
    parser = etree.XMLParser(resolve_entities="internal", no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(path.read_bytes().lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            message = "The XML is nested too deeply. Name the inner classes."
            raise UserError(message, path, error.lineno, code="ontology-too-deep") from None
        raise _create_syntax_error("well-formed XML", error.msg, path, error.lineno) from None
    if (root_name := etree.QName(root).localname) != "RDF":
        raise _create_unsupported_syntax_error("OWL/XML" if root_name == "Ontology" else "XML, but not RDF", path)
    return etree.tostring(root, encoding="utf-8")


def _create_unsupported_syntax_error(syntax: str, path: Path) -> UserError:
    remedy = "Open it in Protégé and, with File > Save as, save as RDF/XML or Turtle."
    return UserError(t"This is {syntax}, which cannot be read.", path, code="unsupported-owl-syntax", remedy=remedy)


def _create_syntax_error(expected: str, parser_message: str, path: Path, line: int | None) -> UserError:
    cause = " ".join(parser_message.split()).rstrip(".")
    message = t"This is not {expected}: {cause:.300}. Correct it, or save the file again in Protégé."
    return UserError(message, path, line, code="invalid-rdf")

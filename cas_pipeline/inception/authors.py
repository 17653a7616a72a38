"""Provenance across INCEpTION, which drops the stored provenance. The export lists each author's rows instead."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from cas_pipeline.cas import Annotation, Cas
from cas_pipeline.cas.layer import Layer
from cas_pipeline.cas.provenance.fingerprints import iter_link_targets
from cas_pipeline.cas.provenance.records import Author, Provenance, Record, Signature
from cas_pipeline.inception.rows import Row
from cas_pipeline.inception.sections import AuthorRows
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.layers.dkpro import Token

_CHECKSUM_LENGTH = 8


def list_author_rows(provenance: Provenance, rows: Mapping[Annotation, Row]) -> list[AuthorRows]:
    """Group the checksums of `rows` by the author and the engine of their annotations."""
    checksums = defaultdict(list)
    for annotation, row in rows.items():
        origin = provenance.get_origin(annotation)
        checksums[origin.author, origin.engine].append(_compute_row_checksum(row))
    return [AuthorRows(*origin, " ".join(sorted(checksums[origin]))) for origin in sorted(checksums)]


def get_editor(provenance: Provenance, cas: Cas, layer: Layer) -> str:
    """Return the author who has edited `layer` outside a pipeline, or "" if nobody has."""
    signatures = (record.signature for record in provenance.records if record.locked)
    editors = (signature.author for signature in signatures if layer in signature.writes)
    return next(editors, Author.UNKNOWN if provenance.is_edited(layer, cas.typesystem) else "")


def restore_authors(
    provenance: Provenance,
    layer: Layer,
    rows: Mapping[Annotation, Row],
    exported: list[AuthorRows],
    editor: Author | None,
    is_changed: bool,
) -> None:
    """Add the records of an imported layer. Rows that were not exported are the annotator's.

    `editor` had edited the layer before the export, and `is_changed` is whether the annotator has.
    """
    origins = {checksum: (group.author, group.engine) for group in exported for checksum in group.checksums.split()}
    if is_changed:
        default = Author.PERSON, ""
    else:  # A row of an unchanged layer differs only if a token that it refers to was edited.
        default = (exported[0].author, exported[0].engine) if len(exported) == 1 else (Author.UNKNOWN, "")
    changed_tokens = {
        (member.sofa.sofaID, member.begin, member.end)
        for member, owner in (provenance.owners.items() if is_changed else ())
        if isinstance(member, Token) and owner.signature.author is Author.PERSON
    }
    members: dict[tuple[Author, str], list[Annotation]] = defaultdict(list)
    for annotation, row in rows.items():
        is_uncertain = is_changed and _depends_on_changed_token(annotation, changed_tokens)
        origin = origins.get(_compute_row_checksum(row), (Author.UNKNOWN, "") if is_uncertain else default)
        members[origin].append(annotation)
    editor = Author.PERSON if is_changed else editor
    for author, engine in sorted({*members, *([(editor, "")] if editor else ())}):
        add_layer_record(provenance, layer, author, members[author, engine], engine).locked = author is editor


def add_layer_record(
    provenance: Provenance, layer: Layer, author: Author, members: Iterable[object], engine: str = ""
) -> Record:
    """An engine's record has no settings, so a pipeline that has the engine recomputes the layer."""
    tokens = Layer(layer.view, Token.uima_name)
    reads = (tokens,) if author is Author.ENGINE and layer != tokens else ()
    return provenance.add_record(Record(Signature(author, (layer,), reads, engine)), members)


def _depends_on_changed_token(annotation: Annotation, changed_tokens: set[tuple[str, int, int]]) -> bool:
    """Such a row differs from the export whether or not the annotator has edited it."""
    structures = (annotation, *iter_link_targets(annotation, annotation.type.typesystem))
    spans = (structure for structure in structures if isinstance(structure, Annotation))
    return any((span.sofa.sofaID, span.begin, span.end) in changed_tokens for span in spans)


def _compute_row_checksum(row: Row) -> str:
    return hash_values(tuple(row))[:_CHECKSUM_LENGTH]

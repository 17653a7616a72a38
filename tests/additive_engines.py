"""Engines that add to, read and edit one layer, and helpers that pass CASes through XMI."""

import re

import cassis
import numpy as np
from toy_engines import CALLS

from cas_pipeline import process
from cas_pipeline.cas import Annotation, DoubleArray, FSArray, Structure, read_provenance, uima_type
from cas_pipeline.cas.references import iter_features
from cas_pipeline.engine import CasMultiplier, Engine, Pipeline, Reads, Writes, WritesText
from cas_pipeline.layers.dkpro import NamedEntity, Token


@uima_type("toy.Relation")
class Relation(Annotation):
    """Two neighbouring entities."""

    source: NamedEntity | None = None
    target: NamedEntity | None = None


class Gazetteer(Engine):
    """Marks the matches of a pattern."""

    entities = Writes(NamedEntity)

    pattern: str = "Merkel"
    label: str = "PER"

    def process(self, cas):
        CALLS["Gazetteer", cas.sofa_string] += 1
        matches = re.finditer(self.pattern, cas.sofa_string)
        self.entities.extend(cas, [NamedEntity(*match.span(), self.label) for match in matches])


class CompletingGazetteer(Gazetteer):
    """The same, declared as filling gaps although it does not look at the existing entities."""

    entities = Writes(NamedEntity, completes=True)


class EntityFilter(Engine):
    """Removes the entities with a label."""

    existing = Reads(NamedEntity)
    entities = Writes(NamedEntity)

    label: str = "LOC"

    def process(self, cas):
        for entity in self.existing(cas):
            if entity.value == self.label:
                cas.remove(entity)


class LabelMapper(Engine):
    """Maps one label, and all others to MISC. It is not idempotent."""

    entities = Reads(NamedEntity, optional=True)
    values = Writes(NamedEntity.value)

    label: str = "PERSON"

    def process(self, cas):
        for entity in self.entities(cas):
            entity.value = self.label if entity.value == "PER" else "MISC"


class EntityLinker(Engine):
    """Fills the identifier of each entity."""

    identifiers = Writes(NamedEntity.identifier)

    prefix: str = "kb:"

    def process(self, cas):
        for entity in self.identifiers(cas):
            entity.identifier = entity.identifier or self.prefix + entity.text


class EntityMerger(Engine):
    """Replaces two entities that only a space separates by one."""

    existing = Reads(NamedEntity)
    entities = Writes(NamedEntity)

    label: str = "MERGED"

    def process(self, cas):
        previous = None
        for entity in self.existing(cas):
            if previous and previous.end + 1 == entity.begin:
                cas.remove(previous)
                cas.remove(entity)
                entity = self.entities.add(cas, NamedEntity(previous.begin, entity.end, self.label))
            previous = entity


class RelationFinder(Engine):
    """Relates each entity to the next."""

    entities = Reads(NamedEntity, optional=True)
    relations = Writes(Relation)

    def process(self, cas):
        entities = self.entities(cas)
        for source, target in zip(entities, entities[1:], strict=False):
            self.relations.add(cas, Relation(source.begin, source.end, source, target))


class TokenNumberer(Engine):
    """Sets the id of each token."""

    ids = Writes(Token.id)

    def process(self, cas):
        for number, token in enumerate(self.ids(cas), 1):
            token.id = f"t{number}"


class EntityRewriter(Engine):
    """Replaces each entity by one with a longer label."""

    existing = Reads(NamedEntity)
    entities = Writes(NamedEntity)

    suffix: str = "!"

    def process(self, cas):
        for entity in self.existing(cas):
            cas.remove(entity)
            self.entities.add(cas, NamedEntity(entity.begin, entity.end, entity.value + self.suffix))


@uima_type("toy.Slot")
class Slot(Structure):
    """A role and its filler, which is not indexed."""

    role: str | None = None
    target: NamedEntity | None = None


@uima_type("toy.Mention")
class Mention(Annotation):
    """An event."""

    score: float = 0.0
    weights: DoubleArray | None = None
    slots: FSArray[Slot] | None = None


class EventFinder(Engine):
    """Writes values whose Python types differ from those that a reader creates."""

    entities = Reads(NamedEntity)
    mentions = Writes(Mention)

    def process(self, cas):
        slots = FSArray([Slot("agent", self.entities.first(cas))])
        self.mentions.add(cas, Mention(7, 11, 1, DoubleArray([np.float32(0.1), 2]), slots))


class TextCopier(Engine):
    """Copies the text into another view."""

    copied = WritesText("copy")

    prefix: str = ""

    def process(self, cas):
        self.copied.set(cas, self.prefix + cas.sofa_string)


class PassThrough(CasMultiplier):
    """Yields no CAS, so the input CAS continues."""

    def multiply(self, cas):
        return []


def reload_with_cassis(cas):
    return cassis.load_cas_from_xmi(cas.to_xmi(), cassis.load_typesystem(cas.typesystem.to_xml()))


def run_steps(cas, *steps, name="pipeline", **options):
    """Run one pipeline of `steps` on a text or a CAS."""
    return process(Pipeline(steps, name), [cas], "en", **options)[0]


def list_entities(cas):
    return sorted((entity.text, entity.value) for entity in cas.select(NamedEntity))


def list_authors(cas, layer):
    provenance = read_provenance(cas)
    return [provenance.get_origin(annotation).author for annotation in cas.select(layer)]


def list_content(cas):
    """Return all indexed structures but the provenance as plain data, with whether their targets are indexed."""
    indexed = {structure for view in cas.views for structure in view.get_all_fs()}

    def describe_value(value):
        if isinstance(value, Annotation):
            return value.type.name, value.begin, value.end, value in indexed
        return type(value).__name__ if isinstance(value, Structure) else value

    return sorted(
        repr((fs.type.name, [(name, describe_value(value)) for name, value in iter_features(fs, cas.typesystem)]))
        for fs in indexed
        if fs.type.short_name != "Provenance"
    )

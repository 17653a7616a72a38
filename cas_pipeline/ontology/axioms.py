"""The content of an ontology, independent of its file format. Concepts and relations are identified by name.

Models store a fingerprint of the `repr` of `Axiom`, `Kind` and `Pattern`: renaming them or their fields invalidates it.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

IS_A = "is a"
"""The relation of a triple that states a subclass."""


class Kind(StrEnum):
    """The type of an axiom, in terms of its `subject`, `relation` and `object`. An individual counts as a concept."""

    SUBCLASS = "subclass"
    """Every subject is an object."""
    DISJOINT = "disjoint"
    """No subject is an object."""
    FACT = "fact"
    """The subject has the relation to the object; without an object, to something, or it is in that state."""
    DENIAL = "denial"
    """The subject has the relation to no such object; without an object, to nothing."""
    ONLY = "only"
    """The subject has the relation to nothing but the object."""
    DOMAIN = "domain"
    """Only the subject has the relation."""
    RANGE = "range"
    """The relation has only instances of the object as its object."""
    SUBRELATION = "subrelation"
    """The relation implies the object, which is a relation too. The same holds for the object of the next two."""
    EXCLUSION = "exclusion"
    """No two things have both relations."""
    INVERSE = "inverse"
    SYMMETRIC = "symmetric"
    ASYMMETRIC = "asymmetric"
    TRANSITIVE = "transitive"
    FUNCTIONAL = "functional"


class Axiom(NamedTuple):
    kind: Kind
    subject: str = ""
    relation: str = ""
    object: str = ""
    question: str = ""
    """The id or text of the only question that it holds for; empty if it holds for all."""
    required: bool = False
    """Whether a complete answer must state it."""
    reason: str = ""
    """The teacher's explanation, which replaces the generated one."""


class Pattern(NamedTuple):
    """A user's regular expression for statements about a concept."""

    expression: str
    correct: bool
    concept: str
    axiom: Axiom | None = None
    """The axiom that a match states or contradicts."""
    question: str = ""
    reason: str = ""
    source: str = ""
    """The file and location, for error messages."""


@dataclass
class OntologyData:
    concepts: dict[str, list[str]] = field(default_factory=dict)
    """Maps the name of every concept to its additional terms. The name is a term too."""
    relations: dict[str, list[str]] = field(default_factory=dict)
    """Maps the name of every relation to its additional terms. A name is a predicate: 'teaches', 'is connected to'."""
    axioms: list[Axiom] = field(default_factory=list)
    patterns: list[Pattern] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Describes the content that was ignored, such as imports from the network."""

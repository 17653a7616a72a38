"""Parses the relation and object cells of a row: a keyword, or a fact with an optional "not" or "only".

The keywords and negations are the syntax of the table format. All spellings are accepted in every language.
"""

import re
from collections.abc import Container
from typing import NamedTuple

from cas_pipeline.errors import UserError
from cas_pipeline.ontology.axioms import Kind
from cas_pipeline.ontology.builder import SPELLINGS
from cas_pipeline.ontology.table.rows import OntologyRow

KEYWORDS, CHARACTERISTICS = (
    frozendict((text.casefold(), Kind(kind)) for kind, spellings in SPELLINGS[section].items() for text in spellings)
    for section in ("keywords", "characteristics")
)

_CONTRACTION = re.compile(r"(?i)\b(can)not\b|\b(\w+)n['’]t\b")
_AUXILIARY = re.compile(r"(?i)^(?:does|do|did|can|ca|will|wo) (?=(?:not|never|no longer) )")
_NEGATION = re.compile(r"(?i)(?<!\S)(?:no longer|not|never|no|(?:nicht|nie)(?: mehr)?|niemals|kein(?:e[mnrs]?)?)(?!\S)")
_ONLY = re.compile(r"(?i)(?<!\S)(?:only|nur)(?!\S)")
# Partly case-sensitive, because NO is a molecule and "A band" is a part of a muscle.
_OBJECT = re.compile(
    r"(?:(?P<negation>[Nn]ot?|[Kk]ein(?:e[mnrs]?)?|[Nn]icht) |(?P<only>(?i:only|nur)) )?"
    r"(?:(?:an?|the|ein(?:e[mnrs]?)?|d(?:e[mnrs]|ie|as)) )?(?P<name>.*)"
)
_FIRST_VERB = re.compile(r"^((?:\w{3,}(?<!p)ly )?)(\w+)")


class Predicate(NamedTuple):
    kind: Kind | None
    """None if the row has no relation. SUBCLASS and DISJOINT may apply to concepts or to relations."""
    relation: str = ""
    objects: tuple[str, ...] = ()

    @property
    def is_fact(self) -> bool:
        return self.kind in (Kind.FACT, Kind.DENIAL, Kind.ONLY)

    @property
    def is_domain_or_range(self) -> bool:
        return self.kind in (Kind.DOMAIN, Kind.RANGE)

    @property
    def is_ambiguous(self) -> bool:
        """Whether the subject may be either a concept or a relation."""
        return self.kind in (None, Kind.SUBCLASS, Kind.DISJOINT)

    @property
    def declares_characteristics(self) -> bool:
        return self.kind is Kind.SUBCLASS and all(name.casefold() in CHARACTERISTICS for name in self.objects)


def parse_predicate(row: OntologyRow, terms: Container[str], phrases: Container[str]) -> Predicate:
    """Parse `row`. A relation in `terms` is taken literally, even with a negation: "does not work" for "is halted".

    `phrases` holds every possible relation name: "is" with the object "absent" is a state if it contains "is absent".
    """
    if not (relation := row.relation):
        return Predicate(None)
    phrase, negation_count = (relation, 0) if relation.casefold() in terms else remove_negations(relation)
    phrase, only_count = _ONLY.subn("", phrase)
    phrase = " ".join(phrase.split())
    matches = [match for cell in row.objects if (match := _OBJECT.match(cell))]
    objects = tuple(match["name"] for match in matches)
    if len({bool(match["negation"]) for match in matches}) > 1:
        message = "Only some of the objects are negated. Negate each, or give them separate rows."
        raise UserError(message, row.source, code="mixed-negation")
    negation_count += any(match["negation"] for match in matches)
    if [name.casefold() for name in objects] in (["nothing"], ["nichts"]):
        negation_count, objects = negation_count + 1, ()
    is_universal = bool(only_count) or any(match["only"] for match in matches)
    if negation_count + is_universal > 1 or not phrase:
        message = "Write a verb with at most one 'not', 'no' or 'only', such as 'does not produce'."
        raise UserError(message, row.source, code="invalid-relation")
    kind = KEYWORDS.get(phrase.casefold())
    if kind is Kind.SUBCLASS and len(objects) == 1 and (state := f"{phrase} {objects[0]}").casefold() in phrases:
        kind, phrase, objects = None, state, ()
    if not objects and (kind or is_universal):
        raise UserError(t"'{relation}' needs an object. Fill it in.", row.source, code="missing-object")
    if kind is None:
        return Predicate(Kind.DENIAL if negation_count else Kind.ONLY if is_universal else Kind.FACT, phrase, objects)
    if negation_count and kind is not Kind.SUBCLASS:
        remedy = "Delete the row: what is not stated is not assumed."
        raise UserError(t"'{phrase}' cannot be negated.", row.source, code="negated-keyword", remedy=remedy)
    return Predicate(Kind.DISJOINT if negation_count else kind, "", objects)


def remove_negations(phrase: str) -> tuple[str, int]:
    """Return the affirmative phrase and the number of negations: ("produces", 1) for "does not produce"."""
    phrase = _CONTRACTION.sub(lambda match: f"{match[1] or match[2]} not", phrase)
    phrase, auxiliary_count = _AUXILIARY.subn("", phrase)
    phrase, negation_count = _NEGATION.subn("", phrase)
    phrase = " ".join(phrase.split())
    if auxiliary_count:
        phrase = _FIRST_VERB.sub(lambda match: match[1] + _inflect_third_person(match[2].lower()), phrase)
    return phrase, negation_count


def _inflect_third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{verb}s"

"""Resolves the phrases of a table: whether each names a concept or a relation, and which one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache

from networkx.utils import UnionFind
from simplemma import lemmatize

from cas_pipeline.errors import UserError
from cas_pipeline.ontology.table.predicates import KEYWORDS, Predicate
from cas_pipeline.ontology.table.rows import OntologyRow
from cas_pipeline.text import normalize_compatibility

_COPULAS = ("is", "are", "was", "were", "ist", "sind", "wird", "werden")

type ParsedRow = tuple[OntologyRow, Predicate]


@lru_cache(maxsize=2**16)
def _lemmatize_phrase(phrase: str, language: str) -> str:
    words = normalize_compatibility(phrase).lower().split()
    if len(words) > 1 and words[0] in ("kann", "können"):
        del words[0]
    # After a copula the inflection carries meaning: "is heated" is not "is heating", nor "is high" "is higher".
    end = 1 if words[0] in _COPULAS else len(words)
    lemmas = [lemmatize(word, language) if len(word) > 1 and word.isalpha() else word for word in words[:end]]
    return " ".join(lemmas + words[end:]).casefold()


class NameResolver:
    """Looks up concepts, or relations, by any term in any inflection. Adds new names and terms to `terms_by_name`."""

    def __init__(self, terms_by_name: dict[str, list[str]], language: str) -> None:
        self._terms_by_name, self._language = terms_by_name, language
        self._names_by_key: dict[str, str] = {}
        self._names_by_term_key: dict[str, dict[str, None]] = defaultdict(dict)

    def declare_name(self, phrase: str, terms: Iterable[str] = ()) -> str:
        """Make `phrase` a name, even if it is also a term of another name."""
        exact_key, lemma_key = self._compute_keys(phrase)
        name = self._names_by_key.get(exact_key) or self._names_by_key.setdefault(lemma_key, phrase)
        self._names_by_key[exact_key] = name
        known_terms = self._terms_by_name.setdefault(name, [])
        for term in terms:
            keys = self._compute_keys(term)
            if term.casefold() != name.casefold() and name not in self._names_by_term_key[keys[0]]:
                known_terms.append(term)
            for key in keys:
                self._names_by_term_key[key][name] = None
        return name

    def find_names(self, phrase: str) -> list[str]:
        """Return the names that `phrase` may refer to. An exact form precedes a lemma, and a name precedes a term."""
        for key in self._compute_keys(phrase):
            if key in self._names_by_key:
                return [self._names_by_key[key]]
            if self._names_by_term_key.get(key):
                return list(self._names_by_term_key[key])
        return []

    def resolve_name(self, phrase: str, source: str) -> str:
        """Return the name that `phrase` refers to. An unknown phrase becomes a new name."""
        names = self.find_names(phrase)
        if len(names) > 1:
            candidates = " and ".join(f"'{name}'" for name in names[:5])
            message = t"'{phrase}' is a term of {candidates}. Write the name of the one that you mean."
            raise UserError(message, source, code="ambiguous-term")
        return names[0] if names else self.declare_name(phrase)

    def _compute_keys(self, phrase: str) -> tuple[str, str]:
        return f"={phrase.casefold()}", f"~{_lemmatize_phrase(phrase, self._language)}"


def detect_relation_rows(rows: Sequence[ParsedRow], language: str) -> list[bool]:
    """Return for each row whether its first cell names a relation, as opposed to a concept."""
    relations, concepts = _collect_unambiguous_names(rows)
    for row, predicate in rows:
        _validate_row(row, predicate, relations, concepts)
    groups = UnionFind()
    for row, predicate in rows:
        if predicate.is_ambiguous:
            groups.union(*_get_same_type_names(row, predicate))
    relation_groups = {groups[name] for name in relations}
    # The concept "light" is not a form of the relation "lights", so lemmas and terms decide only the other groups.
    concept_groups = {groups[name] for name in concepts}
    relation_lemmas = {_lemmatize_phrase(name, language) for name in relations}
    undecided = [(row, _get_same_type_names(row, predicate)) for row, predicate in rows if not predicate.is_fact]
    previous_count = -1
    while previous_count < len(relation_lemmas):
        previous_count = len(relation_lemmas)
        for row, names in undecided:
            group = groups[names[0]]
            if group in relation_groups or group not in concept_groups:
                lemmas = {_lemmatize_phrase(name, language) for name in names + row.terms}
                if group in relation_groups or lemmas & relation_lemmas:
                    relation_groups.add(group)
                    relation_lemmas |= lemmas
    return [not predicate.is_fact and groups[row.subjects[0].casefold()] in relation_groups for row, predicate in rows]


def _get_same_type_names(row: OntologyRow, predicate: Predicate) -> list[str]:
    """Return the names in `row` that must be either all concepts or all relations."""
    objects_differ = predicate.is_fact or predicate.is_domain_or_range or predicate.declares_characteristics
    return [name.casefold() for name in (*row.subjects, *(() if objects_differ else predicate.objects))]


def _collect_unambiguous_names(rows: Sequence[ParsedRow]) -> tuple[set[str], set[str]]:
    """Return the names in positions that only a relation can fill, and those that only a concept can fill."""
    relations, concepts = set[str](), set[str]()
    for row, predicate in rows:
        if predicate.is_fact or predicate.is_domain_or_range:
            concepts.update(name.casefold() for name in predicate.objects)
        if predicate.is_fact:
            relations.add(predicate.relation.casefold())
            concepts.update(_get_same_type_names(row, predicate))
    for row, predicate in rows:
        names = _get_same_type_names(row, predicate)
        if not (predicate.is_fact or predicate.is_ambiguous) or predicate.declares_characteristics:
            relations.update(name for name in names if name not in concepts)
        elif predicate.is_ambiguous:
            relations.update(name for name in names if " " in name and name.split()[0] in (*_COPULAS, "has", "hat"))
    return relations, concepts


def _validate_row(row: OntologyRow, predicate: Predicate, relations: set[str], concepts: set[str]) -> None:
    names, keyword = _get_same_type_names(row, predicate), row.relation
    relation = next((name for name in names if name in relations), "")
    concept = next((name for name in names if name in concepts and name not in relations), "")
    if predicate.is_fact:
        for suggestion in get_close_matches(keyword.casefold(), KEYWORDS, 1, 0.75) if relation else ():
            message = t"'{keyword}' does not apply to a relation. Did you mean '{suggestion}'?"
            raise UserError(message, row.source, code="misspelled-keyword")
    elif concept and not predicate.is_ambiguous:
        message = t"'{keyword}' applies to relations, but '{concept}' is a concept."
        remedy = "Name a relation instead, or use another verb."
        raise UserError(message, row.source, code="concept-as-relation", remedy=remedy)
    elif concept and relation:
        message = t"'{relation}' is a relation, but '{concept}' is a concept."
        remedy = "Name only relations or only concepts in this row."
        raise UserError(message, row.source, code="mixed-concepts-and-relations", remedy=remedy)

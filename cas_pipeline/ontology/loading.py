"""Loads and validates an ontology from OWL or from a table."""

from dataclasses import dataclass
from pathlib import Path

lazy import regex

from cas_pipeline.errors import UserError, UserErrorGroup
from cas_pipeline.languages import get_language, get_language_codes
from cas_pipeline.ontology.axioms import OntologyData, Pattern
from cas_pipeline.ontology.explanations import explain_proof, verbalize_axiom
from cas_pipeline.ontology.owl.rdf import detect_rdf_syntax
from cas_pipeline.ontology.reasoner import Reasoner, convert_to_axiom, find_contradictions, find_inconsistencies
lazy from cas_pipeline.ontology.owl.reader import read_owl_ontology
lazy from cas_pipeline.ontology.table.reader import read_table_ontology

MATCH_TIMEOUT_SECONDS = 1


@dataclass(frozen=True)
class OntologyReport:
    """The result of `check_ontology`."""

    contents: OntologyData
    contradictions: list[dict[str, str]]
    """The `question`, `statement` and `reason` of each statement that would be incorrect."""
    problems: list[str]
    """The inconsistencies of the ontology. Statements that they affect are not judged."""


def check_ontology(path: str | Path, language: str) -> OntologyReport:
    """Read an ontology, and derive the statements that would contradict it.

    Args:
        path: An OWL file in RDF/XML or Turtle, or a table of concepts, terms and facts.
        language: The code of the language of its labels.

    Returns:
        The ontology's `contents`, the `contradictions` that follow from it, and its inconsistencies as `problems`.

    Raises:
        UserError: If the file is unreadable or invalid, or if `language` does not support ontologies.

    Example:
        `check_ontology("examples/teaching.owl", "en").contradictions`
    """
    validate_ontology_language(language := language.lower(), path)
    ontology = read_ontology(Path(path), language)
    report = OntologyReport(ontology, [], [])
    global_reasoner = Reasoner(axiom for axiom in ontology.axioms if not axiom.question)
    for question in dict.fromkeys(axiom.question for axiom in ontology.axioms):
        axioms = [axiom for axiom in ontology.axioms if axiom.question == question]
        reasoner = Reasoner(axioms, global_reasoner) if question else global_reasoner
        for triple, proof in find_contradictions(axioms, reasoner).items():
            statement, reason = verbalize_axiom(convert_to_axiom(triple), language), explain_proof(proof, language)
            report.contradictions.append({"question": question, "statement": statement, "reason": reason})
        for axiom, proof in find_inconsistencies(axioms, reasoner).items():
            statement, reason = verbalize_axiom(axiom, language), explain_proof(proof, language)
            report.problems.append(f"'{statement}' cannot hold. {reason}")
    return report


def create_inconsistency_error(problem: str, path: Path) -> UserError:
    """Return the error for one of `OntologyReport.problems`."""
    return UserError(t"{problem} Change one of these.", path, code="inconsistent-ontology")


def validate_ontology_language(language: str, path: str | Path) -> None:
    if not get_language(language).ontology_templates:
        supported = " and ".join(code for code in get_language_codes() if get_language(code).ontology_templates)
        message = t"Ontologies work for {supported}, not for '{language}'."
        raise UserError(message, path, code="unsupported-ontology-language")


def read_ontology(path: Path, language: str) -> OntologyData:
    """Read the file `path`. `language` selects the OWL labels, or the lemmatizer for the cells of a table."""
    try:
        ontology = read_owl_ontology(path, language) if detect_rdf_syntax(path) else read_table_ontology(path, language)
    except OSError as error:
        cause = error.strerror
        message = t"The ontology cannot be read: {cause}."
        raise UserError(message, error.filename or path, code="unreadable-file") from None
    if not ontology.concepts:
        remedy = " ".join(["Add classes to the OWL file, or rows below the header of the table.", *ontology.notes])
        raise UserError(t"The ontology has no concepts. {remedy}", path, code="empty-ontology")
    if errors := list(filter(None, map(_find_pattern_error, ontology.patterns))):
        raise UserErrorGroup(errors)
    return ontology


def _find_pattern_error(pattern: Pattern) -> UserError | None:
    expression = pattern.expression
    subject = t"The pattern '{expression:.80}'"
    try:
        compiled = regex.compile(expression)
    except (regex.error, ValueError, OverflowError, RecursionError) as cause:
        message = t"{subject} is not a regular expression: {cause}. Put \\ before a literal bracket or other symbol."
        return UserError(message, pattern.source, code="invalid-pattern")
    try:
        if compiled.match("", timeout=MATCH_TIMEOUT_SECONDS):
            message = t"{subject} matches an empty answer. Look for a stray |, * or ?."
            return UserError(message, pattern.source, code="pattern-matches-empty")
    except TimeoutError:
        message = t"{subject} times out even on an empty answer. Simplify it."
        return UserError(message, pattern.source, code="pattern-timeout")
    return None

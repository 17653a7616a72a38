"""Verbalizes axioms and proofs with the templates of a language."""

from collections.abc import Iterable
from functools import lru_cache

from cas_pipeline.languages import get_language
from cas_pipeline.ontology.axioms import Axiom, Kind

_SELF_EVIDENT_KINDS = (Kind.SYMMETRIC, Kind.INVERSE)


@lru_cache(maxsize=50_000)
def verbalize_axiom(axiom: Axiom, language: str) -> str:
    """Return `axiom` as a sentence with the ontology's own names."""
    rules = get_language(language)
    templates = rules.ontology_templates
    negated = rules.negate_predicate(axiom.relation) if axiom.kind is Kind.DENIAL else ""
    fields = axiom._asdict() | {"subject": axiom.subject or templates["something"], "negated": negated}
    sentence = templates[axiom.kind].format_map(fields).strip()
    # A first word with capitals, such as mRNA, keeps its spelling.
    return f"{sentence[0].upper() if sentence.split()[0].islower() else sentence[0]}{sentence[1:]}."


def explain_proof(proof: Iterable[Axiom], language: str) -> str:
    """Return one sentence for each axiom of `proof`: its `reason` if it has one, and else a generated one."""
    axioms = (axiom for axiom in proof if axiom.kind not in _SELF_EVIDENT_KINDS)
    return " ".join(dict.fromkeys(axiom.reason.strip() or verbalize_axiom(axiom, language) for axiom in axioms))

"""The engine for the kind `formula`."""

import re
from collections.abc import Sequence

from cas_components.kinds.base import Fit, KindEngine, Outcome
from cas_components.kinds.formula.key import MAX_FORMULA_LENGTH, Alternative, FormulaKey, parse_formula_key
from cas_components.kinds.formula.outcomes import mark_uncertain, select_best
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_components.linguistics.key_notation import expand_key
from cas_pipeline.engine import Writes
from cas_pipeline.layers.kinds import FormulaVerdict
from cas_pipeline.text import fold_compatibility
lazy from cas_components.kinds.formula.mathematics import MathKey, compare_math
lazy from cas_components.kinds.formula.orbitals import Configuration, compare_configurations
lazy from cas_components.kinds.formula.reactions import ChemistryKey, compare_chemistry
lazy from cas_components.kinds.formula.task import analyze_question
lazy from cas_components.kinds.formula.vocabulary import find_cues, load_words, strip_frame
lazy from cas_components.linguistics.quantities.frames import refers_to_premise

_LINE_BREAK = re.compile(r"(?<=[\w)\]]) ?\r?\n\s*(?=[\w(]|-\w)")
"""A line break that separates two steps or solutions, since no operator is beside it."""


class FormulaKind(KindEngine[FormulaKey]):
    """Compares a mathematical formula by equivalence, or a chemical formula or reaction by its substances."""

    kind = "formula"
    verdicts = Writes(FormulaVerdict)

    def parse_key(self, key: KeyText, question: QuestionKey) -> FormulaKey | None:
        alternatives = parse_formula_key(key.text, question)
        if alternatives and key.text in _get_wrong_answers(question):
            return tuple(item._replace(is_literal=True) if isinstance(item, MathKey) else item for item in alternatives)
        return alternatives

    def infer_fit(self, keys: Sequence[FormulaKey], question: QuestionKey) -> Fit | None:
        is_substance = all(isinstance(item, ChemistryKey) and not item.reaction.arrow for key in keys for item in key)
        return None if is_substance and _asks_for_name(question) else Fit.CERTAIN

    def normalize_answer(self, answer: str) -> str:
        return super().normalize_answer(_LINE_BREAK.sub("; ", answer.strip()))

    def compare_answer(self, answer: str, key: FormulaKey, question: QuestionKey) -> Outcome | None:
        if len(answer) > MAX_FORMULA_LENGTH:
            return None
        text = strip_frame(answer, question.text, load_words(question.language))
        if not (outcomes := [outcome for item in key if (outcome := _compare_with_formula(text, item, question))]):
            return None
        best = select_best(outcomes)
        if best.is_decided and not best.share and _accepts_other_examples(question):
            return mark_uncertain(best, "may be another example")
        frame = answer.replace(text, " ", 1) if text in answer else answer
        if "ion" in find_cues(frame, question.language) and not re.search("[-+⁺⁻−]", text):
            return mark_uncertain(best, "ion without a charge")
        if best.share and _has_other_subject(frame, question):
            return mark_uncertain(best, "other subject")
        return best


def _has_other_subject(frame: str, question: QuestionKey) -> bool:
    """Test whether the words in `frame` that are in no target refer to a premise of `question`."""
    target_words = {word for target in question.targets for word in fold_compatibility(target.text).split()}
    known_words = target_words | load_words(question.language).fillers
    added_text = " ".join(word for word in frame.split() if fold_compatibility(word) not in known_words)
    return refers_to_premise(added_text, question.text, question.language)


def _compare_with_formula(text: str, key: Alternative, question: QuestionKey) -> Outcome | None:
    if isinstance(key, Configuration):
        return compare_configurations(text, key)
    if isinstance(key, ChemistryKey):
        return compare_chemistry(text, key, find_cues(question.text, question.language), load_words(question.language))
    task = analyze_question(question.text, question.language)
    return compare_math(text, key, task._replace(max_score=question.max_score, tolerance=question.tolerance))


def _asks_for_name(question: QuestionKey) -> bool:
    """Test whether no formula is asked for, and a name is accepted, as with the key "carbon dioxide (CO2)"."""
    variants = (text for target in question.targets for text in expand_key(target.text, question.language).accepted)
    has_name = any(re.fullmatch(r"[^\W\d_][^\W\dA-Z_]{3}[^\d()]*", text) for text in variants)
    return has_name and "formula" not in find_cues(question.text, question.language)


def _get_wrong_answers(question: QuestionKey) -> list[str]:
    rejected = (text for target in question.targets for text in expand_key(target.text, question.language).rejected)
    return [*question.wrong_answers, *rejected]


def _accepts_other_examples(question: QuestionKey) -> bool:
    """Test whether the question asks for any example, or a target is marked as one."""
    is_marked = any("example_key" in find_cues(target.text, question.language) for target in question.targets)
    return is_marked or "example" in find_cues(question.text, question.language)

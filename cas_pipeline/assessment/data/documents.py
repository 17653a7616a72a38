"""Converts an answer to a CAS."""

import re
from collections.abc import Callable
from itertools import accumulate

from cas_pipeline.assessment.data.answers import Answer, Question
from cas_pipeline.assessment.data.placeholders import PLACEHOLDER_TYPE
from cas_pipeline.cas import Cas, TypeSystem, get_type_system
from cas_pipeline.cas.descriptions import TypeDescriptions
from cas_pipeline.layers.assessment import GoldGrade, Mark, Submission, Target
from cas_pipeline.layers.dkpro import DocumentMetaData
from cas_pipeline.layers.kinds import KeySettings, WrongAnswer
from cas_pipeline.layers.ontology import GoldStatement
from cas_pipeline.layers.rubric import Criterion, CriterionText, RubricLevel

TARGET_SEPARATOR = "\n\n"

_NUMBER = r"\d{1,3}(?:[.,]\d+)?|[.,]\d+|[½¼¾]"
_UNIT = r"p|pkte?|pts?|punkte?|points?|marks?|be|puan"
_OPENING = r" ?(?:(?<!\w)|(?<=\w{3}))[(\[] ?"
"""Excludes the parenthesis of a function such as f(2p)."""
_POINTS = rf"(?:je |each |max\.? )?(?:(?:{_NUMBER}) ?[-–] ?)?({_NUMBER})"
_MARK = re.compile(rf"{_OPENING}{_POINTS} ?(?:{_UNIT})\.?(?: each)? ?[)\]]", re.IGNORECASE)
_FRACTIONS = frozendict({"½": "0.5", "¼": "0.25", "¾": "0.75"})


def split_point_marks(target: str) -> tuple[str, list[tuple[int, float]]]:
    """Return `target` without marks such as "(0.25 P)", and each mark's offset and points (a range's upper end)."""
    text, *parts = _MARK.split(target)
    marks = []
    for points, following in zip(parts[::2], parts[1::2], strict=True):
        marks.append((len(text), float(_FRACTIONS.get(points, points).replace(",", "."))))
        text += following
    return text, marks


def create_answer_cas(answer: Answer, language: str, types: TypeDescriptions = (), *, verbatim: bool = False) -> Cas:
    """Return a CAS with the answer in the initial view, and the views `question`, `target` and optionally `text`.

    An editor's HTML is stripped from all texts, unless they are taken `verbatim` because they come from a CAS.
    """
    if answer.stored_cas:
        cas = answer.stored_cas.load(types=types)
        for previous_grade in cas.select(GoldGrade):
            cas.remove(previous_grade)
        _replace_kind(cas.get_view("target"), answer.question.effective_kind)
    else:
        cas = _build_cas(answer, language, get_type_system(types), str if verbatim else answer.question.strip_markup)
    if gold_grade := create_gold_grade(answer):
        cas.add(gold_grade)
    for statement in () if answer.stored_cas else answer.statements:
        cas.add(GoldStatement(statement.begin, statement.end, statement.concept, statement.correct))
    return cas


def create_gold_grade(answer: Answer) -> GoldGrade | None:
    """Return the annotation for the teacher's judgement of `answer`, if there is one."""
    if not (gold := answer.judgement):
        return None
    origin = "review" if answer.is_graded_in_review else None
    return GoldGrade(gold.label, gold.score / answer.max_score, not gold.has_label, origin)


def _build_cas(answer: Answer, language: str, typesystem: TypeSystem, convert_text: Callable[[str], str]) -> Cas:
    question, answer_text = answer.question, convert_text(answer.text)
    cas = Cas(answer_text, typesystem=typesystem)
    cas.add(DocumentMetaData(0, len(answer_text), language, documentId=answer.id))
    cas.add(
        Submission(
            answer.id, question.id or None, answer.student or None, answer.max_score, answer.target_id or None,
            question.form or None, question.comprehension or None,
        )
    )  # fmt: skip
    cas.create_view("question", text=convert_text(question.text))
    create_target_view(cas, question, convert_text)
    if question.reading_text:
        cas.create_view("text", text=convert_text(question.reading_text))
    return cas


def create_target_view(cas: Cas, question: Question, convert_text: Callable[[str], str] = str) -> None:
    """Add the view `target`. Its text is the targets followed by the criteria, or without either, the highest level."""
    split_targets = [split_point_marks(convert_text(target.text)) for target in question.targets]
    descriptions = [convert_text(criterion.description) for criterion in question.criteria]
    texts = [*(text for text, _ in split_targets), *descriptions]
    texts = texts or [convert_text(level.description) for level in question.levels[-1:]]
    view = cas.create_view("target", text=TARGET_SEPARATOR.join(texts))
    begins = list(accumulate((len(text) + len(TARGET_SEPARATOR) for text in texts), initial=0))
    for target, (text, marks), begin in zip(question.targets, split_targets, begins, strict=False):
        view.add(Target(begin, begin + len(text), "target", target.id))
        for offset, points in marks:
            view.add(Mark(begin + offset, begin + offset, points))
    for index, (item, text) in enumerate(zip(question.criteria, descriptions, strict=True)):
        begin = begins[len(split_targets) + index]
        view.add(criterion := Criterion(index + 1, item.points, text))
        view.add(CriterionText(begin, begin + len(text), "criterion", str(criterion.number), criterion))
    if not question.targets:
        _add_placeholder(view, question)
    _add_key_settings(view, question, convert_text)


def _add_placeholder(view: Cas, question: Question) -> None:
    placeholder_id = "criteria" if question.criteria else "levels" if question.levels else "none"
    view.add(Target(0, len(view.sofa_string or ""), PLACEHOLDER_TYPE, placeholder_id))
    for text, criterion in zip(view.select(CriterionText), question.criteria, strict=True):
        view.add(Mark(text.end, text.end, criterion.points))


def _add_key_settings(view: Cas, question: Question, convert_text: Callable[[str], str]) -> None:
    if question.effective_kind or question.tolerance:
        view.add(KeySettings(question.effective_kind or None, question.tolerance or None, question.required))
    for wrong_answer in question.wrong_answers:
        view.add(WrongAnswer(convert_text(wrong_answer)))
    for level in question.levels:
        view.add(RubricLevel(level.points, convert_text(level.description)))


def _replace_kind(target_view: Cas, kind: str) -> None:
    """Apply a teacher's correction of the kind to the target view of a stored CAS."""
    if settings := target_view.select(KeySettings):
        settings[0].kind = kind or None
    elif kind:
        target_view.add(KeySettings(kind))


def sanitize_file_stem(name: str) -> str:
    """Return `name` as a file stem that is valid on every file system."""
    stem = re.sub(r"[^\w.-]|^\.", "_", name).encode()[:150].decode(errors="ignore")
    return f"_{stem}" if re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", stem, re.IGNORECASE) else stem

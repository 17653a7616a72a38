"""Reads an answer from an XMI or JSON CAS file with the views that grading writes. Its layers are preserved."""

from collections.abc import Iterator
from operator import attrgetter

from cas_pipeline.assessment.data.answers import Answer, Judgement, Question, RubricItem, Target
from cas_pipeline.assessment.data.labels import LabelSet
from cas_pipeline.assessment.data.placeholders import PLACEHOLDER_TYPE, remove_placeholders
from cas_pipeline.assessment.readers.gold_statements import get_gold_statements
from cas_pipeline.assessment.readers.rubrics.cells import Rubric
from cas_pipeline.assessment.readers.source import AnswerSource, FileReader
from cas_pipeline.batch.inputs import SerializedCas
from cas_pipeline.cas import Cas, load_cas
from cas_pipeline.cas.sources import is_cas_file
from cas_pipeline.errors import UserError
from cas_pipeline.io.archives import Location
from cas_pipeline.layers import assessment as layers
from cas_pipeline.layers.kinds import KeySettings, WrongAnswer
from cas_pipeline.layers.rubric import Criterion, RubricLevel


class CasReader(FileReader):
    name = "XMI or JSON CAS"

    def detect(self, source: AnswerSource) -> bool:
        return source.path.is_file() and is_cas_file(Location(source.path))

    def read(self, source: AnswerSource) -> Iterator[Answer]:
        cas, stem = load_cas(source.path), source.path.name.removesuffix(".gz").rpartition(".")[0]
        if cas.language not in ("", source.language):
            message = t"The document's language is '{cas.language}', but this run's is '{source.language}'."
            raise UserError(message, source.path, code="language-conflict")
        for view in ("question", "target"):
            if cas.find_view(view) is None:
                raise UserError(
                    t"This CAS has no view '{view}'. It needs the answer, 'question' and 'target'. "
                    t"If it comes from INCEpTION, pass it through 'inception import' first.",
                    source.path,
                    code="missing-view",
                )
        submission = next(iter(cas.select(layers.Submission)), layers.Submission())
        max_score = submission.maxScore or 1.0
        yield Answer(
            submission.answerId or stem,
            _read_question(cas, submission),
            cas.sofa_string or "",
            submission.student or "",
            max_score,
            _read_judgement(cas, max_score),
            target_id=submission.annotatedTarget or "",
            statements=get_gold_statements(cas),
            source=str(source.path),
            stored_cas=SerializedCas.from_cas(stem, cas),
        )


def _read_question(cas: Cas, submission: layers.Submission) -> Question:
    target_view, has_text = cas.get_view("target"), cas.find_view("text") is not None
    if not target_view.select(layers.Target):  # A view without segments is a single target.
        text = target_view.sofa_string or ""
        target_view.add(layers.Target(0, len(text), *(("target", "1") if text.strip() else (PLACEHOLDER_TYPE, "none"))))
    settings = next(iter(target_view.select(KeySettings)), KeySettings())
    return Question(
        cas.get_view("question").sofa_string or "",
        tuple(
            Target(target.id or "", target.text) for target in remove_placeholders(target_view.select(layers.Target))
        ),
        (cas.get_view("text").sofa_string or "") if has_text else "",
        submission.questionId or "",
        submission.questionForm or "",
        submission.comprehensionType or "",
        settings.kind or "",
        settings.tolerance or "",
        settings.required,
        tuple(wrong_answer.value or "" for wrong_answer in target_view.select(WrongAnswer)),
        *read_rubric(target_view),
    )


def read_rubric(target_view: Cas) -> Rubric:
    """Return the levels and the criteria in `target_view`, in the order of `Question`."""
    levels = sorted(target_view.select(RubricLevel), key=attrgetter("points"))
    criteria = sorted(target_view.select(Criterion), key=attrgetter("number"))
    return Rubric(
        tuple(RubricItem(level.points, level.description or "") for level in levels),
        tuple(RubricItem(criterion.points, criterion.description or "") for criterion in criteria),
    )


def _read_judgement(cas: Cas, max_score: float) -> Judgement | None:
    for gold in cas.select(layers.GoldGrade):
        label, score = "" if gold.unlabelled else gold.label or "", round(gold.share * max_score, 9)
        # An unset share is read as 0, so 0 is used only if the label does not determine the score.
        is_unset = not gold.share and not gold.unlabelled and LabelSet().get_share(label) is not None
        return Judgement.from_parts(label, None if is_unset else score)
    return None

"""Results by group of answers: accuracy (Meurers et al. 2011, table 5) and information gain (Rudzewitz 2015, 6.3.4)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from cas_pipeline.assessment.data.answers import Answer
from cas_pipeline.assessment.experiments.trial import AnswerProperties, Record, Trial
from cas_pipeline.errors import UserError, suggest_choice
from cas_pipeline.io.tables.cells import normalize_column_name
from cas_pipeline.learning.feature_weights import compute_information_gain


def get_group_columns(answers: Sequence[Answer], columns: Sequence[str]) -> dict[str, list[str]]:
    """Return the values of `columns`. Corpora too have `question`, `question_id`, `student` and `label`."""
    rows = [_get_cells(answer) for answer in answers] if columns else []
    available = {column for row in rows for column in row}
    for column in columns:
        if normalize_column_name(column) not in available:
            hint = suggest_choice(column, available)
            raise UserError(t"There is no column '{column}' to group by. {hint}", code="unknown-group-column")
    return {column: [row.get(normalize_column_name(column), "").strip() for row in rows] for column in columns}


def _get_cells(answer: Answer) -> dict[str, str]:
    cells = {"question": answer.question.text, "question_id": answer.question.id, "student": answer.student}
    cells |= {**answer.columns, "label": answer.judgement.label if answer.judgement else ""}
    return {normalize_column_name(name): cell for name, cell in cells.items()}


def compute_group_accuracies(
    trials: Sequence[Trial], properties: AnswerProperties, columns: Sequence[str]
) -> Iterator[Record]:
    """Yield each pipeline's accuracy overall, by the properties of the question, and by each of `columns`."""
    answers = trials[0].protocol.test_answers
    default_groupings = {
        "all": ["all"] * len(answers),
        "question form": [answer.question.form for answer in answers],
        "comprehension type": [answer.question.comprehension for answer in answers],
        "question type": [properties.question_types.get(index, "") for index in range(len(answers))],
    }
    groupings = {name: groups for name, groups in default_groupings.items() if any(groups)}
    for name, groups in (groupings | get_group_columns(answers, columns)).items():
        indices_by_group = defaultdict(list)
        for index, group in enumerate(groups):
            indices_by_group[group].append(index)
        for group, indices in sorted(indices_by_group.items()):
            for trial in trials:
                yield {"by": name, "group": group, "pipeline": trial.name, **_compute_accuracies(trial, indices)}


def _compute_accuracies(trial: Trial, indices: Sequence[int]) -> Record:
    """Micro accuracy weights each answer equally, and macro accuracy each question."""
    by_question = defaultdict(list)
    for index in indices:
        if outcomes := [trial.is_correct(index, run[index]) for run in trial.runs if not run[index].error]:
            by_question[trial.protocol.test_answers[index].question].append(fmean(outcomes))
    accuracies = [accuracy for question_accuracies in by_question.values() for accuracy in question_accuracies]
    micro, macro = (fmean(accuracies), fmean(map(fmean, by_question.values()))) if accuracies else (None, None)
    return {"answers": len(accuracies), "questions": len(by_question), "micro": micro, "macro": macro}


def rank_features(answers: Sequence[Answer], properties: AnswerProperties) -> Iterator[Record]:
    """Yield the features by descending information gain, overall and by question type, or else by question form."""
    names = list(dict.fromkeys(name for row in properties.features.values() for name in row))
    complete = sorted(index for index, row in properties.features.items() if names and len(row) == len(names))
    types = {index: properties.question_types.get(index, answers[index].question.form) for index in complete}
    groups = {name: [index for index in complete if types[index] == name] for name in sorted({*types.values()} - {""})}
    for question_type, indices in ({"all": complete} | groups).items() if complete else ():
        labels = [judgement.label for index in indices if (judgement := answers[index].judgement)]
        gains = compute_information_gain([[properties.features[i][name] for name in names] for i in indices], labels)
        for name, gain in sorted(zip(names, gains.tolist(), strict=True), key=lambda pair: -pair[1]):
            yield {"question_type": question_type, "answers": len(indices), "feature": name, "gain": round(gain, 6)}

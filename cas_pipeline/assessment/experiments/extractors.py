"""Precision, recall and F1 of statement extractors (Gutierrez et al. 2013, section IV and figures 2 to 4).

An extractor finds the correct or the incorrect statements (its function) about one concept. A setting chooses machine
learning (ML) or rules (ER) for each extractor, and a configuration such as 3ML-1ER is all settings with those counts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from cas_pipeline.assessment.data.answers import Answer, MarkedStatement
from cas_pipeline.assessment.data.labels import get_canonical_label
from cas_pipeline.assessment.experiments.trial import Record

RETRIEVAL_METRICS = frozendict(precision="Precision", recall="Recall", f1="F1")

type _Statements = Mapping[int, Sequence[MarkedStatement]]
"""The extracted statements by answer index."""
type _ExtractorKey = tuple[str, bool]
"""The casefolded concept, and whether the statements are correct."""


def compute_statement_metrics(answers: Sequence[Answer], extracted: Mapping[str, _Statements]) -> Record | None:
    """Evaluate the statements `extracted` by each implementation. Return None if there is nothing to compare."""
    extractors, contradictory = list(_score_extractors(answers, extracted)), _score_contradictions(answers, extracted)
    if not (extractors or contradictory):
        return None
    configurations = score_configurations(extractors)
    return {"extractors": extractors, "configurations": configurations, "contradictory": contradictory}


def _score_extractors(answers: Sequence[Answer], extracted: Mapping[str, _Statements]) -> Iterator[Record]:
    """Answers and concepts without any gold statement are excluded, since they may not have been annotated."""
    spellings = {gold.concept.casefold(): gold.concept for answer in reversed(answers) for gold in answer.statements}
    counts = {name: _count_matches(answers, statements) for name, statements in extracted.items()}
    keys = {key for counts_by_key in counts.values() for key in counts_by_key if key[0] in spellings}
    for concept, correct in sorted(keys, key=lambda key: (key[0], not key[1])):
        for implementation, counts_by_key in counts.items():
            count = counts_by_key[concept, correct]
            yield {
                "concept": spellings[concept],
                "function": "correct" if correct else "incorrect",
                "implementation": implementation,
                **_compute_retrieval_metrics(count["gold"], count["true"], count["false"]),
            }


def _count_matches(answers: Sequence[Answer], statements: _Statements) -> dict[_ExtractorKey, Counter[str]]:
    """Count the gold statements and the true and false positives. Overlapping false positives count once."""
    counts: dict[_ExtractorKey, Counter[str]] = defaultdict(Counter)
    for index, answer in enumerate(answers):
        predicted = statements[index] if answer.statements else ()
        for gold in answer.statements:
            counts[_get_key(gold)].update(gold=1, true=int(_has_overlap(gold, predicted)))
        false_positives = sorted(statement for statement in predicted if not _has_overlap(statement, answer.statements))
        for rank, statement in enumerate(false_positives):
            counts[_get_key(statement)]["false"] += not _has_overlap(statement, false_positives[:rank])
    return counts


def _get_key(statement: MarkedStatement) -> _ExtractorKey:
    return statement.concept.casefold(), statement.correct


def _has_overlap(statement: MarkedStatement, others: Sequence[MarkedStatement]) -> bool:
    key = _get_key(statement)
    return any(
        statement.begin < other.end and other.begin < statement.end and _get_key(other) == key for other in others
    )


def _score_contradictions(answers: Sequence[Answer], extracted: Mapping[str, _Statements]) -> dict[str, Record]:
    """Score an incorrect statement as a predictor of the label contradictory."""
    labels = (answer.judgement and get_canonical_label(answer.judgement.label) for answer in answers)
    gold = {index for index, label in enumerate(labels) if label == "contradictory"}
    metrics = {}
    for implementation, by_index in extracted.items() if gold else ():
        flagged = {index for index in by_index if not all(statement.correct for statement in by_index[index])}
        metrics[implementation] = _compute_retrieval_metrics(len(gold), len(flagged & gold), len(flagged - gold))
    return metrics


def _compute_retrieval_metrics(gold_count: int, true_positives: int, false_positives: int) -> Record:
    predicted_count = true_positives + false_positives
    return {
        "gold": gold_count,
        "found": predicted_count,
        "right": true_positives,
        "precision": true_positives / predicted_count if predicted_count else None,
        "recall": true_positives / gold_count if gold_count else None,
        "f1": 2 * true_positives / (gold_count + predicted_count) if gold_count + predicted_count else None,
    }


def score_configurations(extractors: Sequence[Record]) -> list[Record]:
    """Return the best, mean and worst metrics of each configuration, for all extractors and for each function."""
    return [
        {"function": function, **row}
        for function in ("all", "correct", "incorrect")
        for row in _score_mixtures([row for row in extractors if row["gold"] and function in ("all", row["function"])])
    ]


def _score_mixtures(extractors: Sequence[Record]) -> Iterator[Record]:
    learning, rules, hybrid = (
        [row for row in extractors if row["implementation"] == name] for name in ("learning", "rules", "hybrid")
    )
    if learning and rules:
        for rule_count in range(len(rules) + 1):
            yield _score_mixture(_format_name(len(rules) - rule_count, rule_count), learning, rules, rule_count)
    elif rows := learning or rules:
        yield _score_mixture(_format_name(len(learning), len(rules)), rows, rows, 0)
    if hybrid:
        yield _score_mixture("hybrid", hybrid, hybrid, 0)


def _format_name(learning_count: int, rule_count: int) -> str:
    return "-".join(f"{count}{suffix}" for count, suffix in ((learning_count, "ML"), (rule_count, "ER")) if count)


def _score_mixture(name: str, learning: Sequence[Record], rules: Sequence[Record], rule_count: int) -> Record:
    """The best setting uses rules where they gain most. Over all settings, each extractor uses them equally often."""
    row: Record = {"configuration": name}
    rule_share = rule_count / len(rules)
    for metric in RETRIEVAL_METRICS:
        # An extractor without any prediction has a precision of 0 here.
        pairs = [(ml[metric] or 0.0, er[metric] or 0.0) for ml, er in zip(learning, rules, strict=True)]
        pairs.sort(key=lambda pair: pair[0] - pair[1])
        summary = {
            "best": fmean(pair[rank < rule_count] for rank, pair in enumerate(pairs)),
            "mean": fmean((1 - rule_share) * ml + rule_share * er for ml, er in pairs),
            "worst": fmean(pair[rank < rule_count] for rank, pair in enumerate(reversed(pairs))),
        }
        row |= {f"{metric}_{statistic}": round(value, 12) for statistic, value in summary.items()}
    return row

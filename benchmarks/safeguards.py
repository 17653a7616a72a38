"""Print the guards' precision, effect and cost on the training splits of SemEval-2013 (3-way) and German SAF."""

import argparse
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from cas_pipeline import load_pipeline
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.assessment.readers import read_answers
from cas_pipeline.engine.flow import Flow
from cas_pipeline.layers.assessment import GoldGrade, Grade, SelectedTarget, TargetGrade
from cas_pipeline.layers.meaning import Conflict, Difference, Evasion, Restatement

CORPORA = {
    "Beetle": ("semeval2013/training/3way/beetle", "en"),
    "SciEntsBank": ("semeval2013/training/3way/sciEntsBank", "en"),
    "SAF": ("saf-de/training", "de"),
}
GUARDS = (
    "NegationMarker",
    "QuantityFinder",
    "CompoundSplitter",
    "AntonymLookup",
    "ConflictFinder",
    "EvasionFinder",
    "RestatementFinder",
    "DifferenceFinder",
    "DifferenceFeatureExtractor",
    "GuardedCombiner",
    "Diagnoser",
)
BATCH_SIZE = 256


def list_findings(cas):
    """A conflict counts if the answer has one with at least half of the targets, and restates none."""
    best_target = cas.select(TargetGrade)[0].target
    differences = (difference for difference in cas.select(Difference) if difference.target is best_target)
    findings = {"difference: contradicting" for difference in differences if difference.effect == "contradicting"}
    if cas.select(Restatement):
        return findings | {"restatement"}
    findings |= {f"evasion: {evasion.kind}" for evasion in cas.select(Evasion)}
    conflicts = cas.select(Conflict)
    if 2 * len({conflict.target for conflict in conflicts}) >= len(cas.select(SelectedTarget)):
        findings |= {f"conflict: {conflict.kind}" for conflict in conflicts} | {"conflict: any"}
        findings |= {"conflict: decisive" for conflict in conflicts if conflict.decisive}
    return findings


def format_effect(jobs, is_correct):
    """Format the accuracy before and after the guards, and the share of correct answers that they flag for review."""
    rows = [[job.cas.select(layer)[0] for layer in (GoldGrade, TargetGrade, Grade)] for job in jobs]
    before, after = (fmean(is_correct(row[0], row[side]) for row in rows) for side in (1, 2))
    added = fmean(grade.review and not target_grade.review for gold, target_grade, grade in rows if gold.share >= 1)
    return f"{before:.3f} | {after:.3f} | {added:.3f}"


def measure_corpus(name, answers, flow):
    cases = [create_answer_cas(answer, flow.language) for answer in answers]
    jobs = [
        job for start in range(0, len(cases), BATCH_SIZE) for job in flow.annotate(cases[start : start + BATCH_SIZE])
    ]
    flow.apply(jobs, {})
    seconds = flow.pop_timings()
    cost = 1000 * sum(seconds[key] for key in GUARDS) / len(jobs)
    untrained_cells = format_effect(jobs, lambda gold, grade: (gold.share >= 1) == (grade.share >= 1))
    halves = [[], []]
    for answer, job in zip(answers, jobs, strict=True):
        halves[zlib.crc32(answer.text.lower().encode()) % 2].append(job)
    flow.apply(halves[1], flow.fit(halves[0]))
    trained_cells = format_effect(halves[1], lambda gold, grade: gold.label == grade.label)
    print(f"| {name} | {untrained_cells} | {trained_cells} | {cost:.2f} |", flush=True)
    flow.apply(jobs, {})  # Fitting has removed the grades of the first half.
    return [job.cas for job in jobs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the directory with semeval2013 and saf-de")
    corpora, finding_counts = parser.parse_args().corpora, defaultdict(Counter)
    print("| corpus | no labels: grader | guarded | review | trained: grader | guarded | review | ms |")
    print(f"|---|{'--:|' * 7}")
    for name, (directory, language) in CORPORA.items():
        for cas in measure_corpus(
            name, read_answers([corpora / directory], language), Flow(load_pipeline("standard"), language)
        ):
            for kind in {"all answers", *list_findings(cas)}:
                finding_counts[kind][name, cas.select(GoldGrade)[0].share >= 1] += 1
    print(f"\n| finding | {' | '.join(CORPORA)} |\n|---|{'--:|' * len(CORPORA)}")
    for kind, counts in sorted(finding_counts.items()):
        cells = ((counts[name, kind == "restatement"], counts[name, True] + counts[name, False]) for name in CORPORA)
        print(
            f"| {kind} |", " | ".join(f"{hits / total:.2f} of {total:,}" if total else "" for hits, total in cells), "|"
        )


if __name__ == "__main__":
    main()

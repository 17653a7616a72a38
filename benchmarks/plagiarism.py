"""Prints the figures of docs/plagiarism.md."""

import argparse
import random
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from pandas import DataFrame

from cas_pipeline import authorship, plagiarism
from cas_pipeline.assessment.readers import read_answers

ANSWERS, PLANTED = 10_000, 200
QUOTATIONS = Path("/usr/share/games/fortunes/de/zitate")
WRITERS = ("Goethe", "Jean Paul", "Lichtenberg", "Morgenstern", "Nietzsche", "Ebner-Eschenbach", "Schopenhauer")


def wikipedia(corpora):
    answers = read_answers([corpora / "wikipedia-reuse"], "en", four_labels=True)
    matches = plagiarism(corpora / "wikipedia-reuse", "en")
    flagged = set(matches["id"][matches["kind"] == "target"])
    for label, count in Counter(answer.judgement.label for answer in answers).items():
        print(f"{label}: {sum(one.id in flagged for one in answers if one.judgement.label == label)} of {count}")
    print(sum(matches["kind"] == "answer"), "pairs")


def ordinary(corpora):
    """Nobody is known to have copied in these."""
    semeval = corpora / "semeval2013/training/3way"
    for folder, language in (
        (semeval / "beetle", "en"),
        (semeval / "sciEntsBank", "en"),
        (corpora / "saf-de/training", "de"),
    ):
        matches, answers = plagiarism(folder, language), read_answers([folder], language)
        involved = {*matches["id"], *matches["other"][matches["kind"] == "answer"]}
        print(f"{folder}: {len(involved)} of {len(answers)} answers, {matches['kind'].value_counts().to_dict()}")


def speed(corpora):
    """One large class, written by a bigram model of the Wikipedia corpus, with edited copies planted in it."""
    words = [word for answer in read_answers([corpora / "wikipedia-reuse"], "en") for word in answer.text.split()]
    following, chance = defaultdict(list), random.Random(0)
    for word, after in pairwise(words + words[:1]):
        following[word].append(after)
    for length in (30, 200):
        texts = [written(following, words, length, chance) for _ in range(ANSWERS - PLANTED)]
        texts += [[word if chance.random() > 0.1 else "other" for word in text] for text in texts[:PLANTED]]
        table = DataFrame({"id": range(ANSWERS), "answer": list(map(" ".join, texts))})
        with TemporaryDirectory() as out:
            start = perf_counter()
            matches = plagiarism(table, "en", out=out)
            seconds = perf_counter() - start
        pairs = {frozenset(map(int, pair)) for pair in zip(matches["id"], matches["other"], strict=True)}
        found = sum(frozenset((n, ANSWERS - PLANTED + n)) in pairs for n in range(PLANTED))
        print(f"{length} words: {seconds:.1f} s, {found} of {PLANTED} copies found, {len(pairs) - found} other pairs")


def written(following, words, length, chance):
    """A third of the words are drawn freely, or the model would recite its corpus."""
    text = [chance.choice(words)]
    while len(text) < length:
        text.append(chance.choice(words if chance.random() < 1 / 3 else following[text[-1]]))
    return text


def students(corpora):
    """Each task's texts are attributed from those of the other tasks, so the topic is no help."""
    answers = read_answers([corpora / "wikipedia-reuse"], "en", four_labels=True)
    rows = [(one.student, one.question.id, one.judgement.label, one.text) for one in answers]
    table, hits = DataFrame(rows, columns=["student", "task", "kind", "answer"]), defaultdict(list)
    for task, texts in table.groupby("task"):
        found = authorship(texts, "en", known=table[table["task"] != task]).table
        for kind, hit in zip(texts["kind"], found["author"] == found["student"], strict=True):
            hits[kind].append(hit)
    print(
        {kind: f"{sum(found)} of {len(found)}" for kind, found in hits.items()}, table["student"].nunique(), "authors"
    )


def quotations(file):
    """Debian's fortunes-de. Each text is eight quotations by one author, and half of the texts are known at a time."""
    by_author = defaultdict(list)
    for entry in file.read_text().split("\n%\n"):
        quotation, _, author = entry.rpartition("\t-- ")
        for name in WRITERS:
            if name in author.split(",")[0].split("(")[0]:
                by_author[name].append(" ".join(quotation.split()))
    rows = []
    for name, found in by_author.items():
        found = random.Random(0).sample(sorted(set(found)), 64)
        rows += [(name, n < 32, " ".join(found[n : n + 8])) for n in range(0, 64, 8)]
    table, hits = DataFrame(rows, columns=["student", "first", "answer"]), []
    for first, texts in table.groupby("first"):
        found = authorship(texts, "de", known=table[table["first"] != first]).table
        hits += list(found["author"] == found["student"])
    length = table["answer"].str.split().str.len().median()
    print(f"{sum(hits)} of {len(hits)}, {len(by_author)} authors, {length:.0f} words")


def authors(corpora):
    students(corpora)
    if QUOTATIONS.exists():
        quotations(QUOTATIONS)


def main():
    parts = {part.__name__: part for part in (wikipedia, ordinary, speed, authors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder with semeval2013, saf-de and wikipedia-reuse")
    parser.add_argument("--only", choices=parts, action="append")
    given = parser.parse_args()
    for name in given.only or parts:
        parts[name](given.corpora)


if __name__ == "__main__":
    main()

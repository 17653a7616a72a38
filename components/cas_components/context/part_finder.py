from collections.abc import Iterator, Sequence
from itertools import pairwise

from cas_components.lang.words import Word, remove_punctuation
from cas_components.linguistics.clauses import split_clauses
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas, within
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Mark, Target, TargetPart
from cas_pipeline.layers.dkpro import Sentence

MIN_CLAUSE_CONTENT_WORDS = 2
"""A clause with fewer is merged with its neighbour."""


class PartFinder(Engine):
    """Splits each target into parts. Map it to the target view.

    A mark's part extends back to the previous mark, or to the start of its sentence. Marks that precede their parts, as
    in a list, extend forward instead. A target without marks is split into clauses.
    """

    targets = Reads(Target)
    marks = Reads(Mark, optional=True)
    sentences = Reads(Sentence)
    words = WordReader()
    parts = Writes(TargetPart)

    def process(self, cas: Cas) -> None:
        for target in self.targets(cas):
            words = self.words(cas, target)
            marks = [mark for mark in self.marks(cas) if target.begin <= mark.begin <= target.end and mark.points]
            parts = list(_split_at_marks(words, marks, within(self.sentences(cas), target)))
            if not any(remove_punctuation(run) for run, _ in parts):
                parts = [(clause, 0.0) for clause in _split_into_long_clauses(words)]
            for run, points in parts:
                if part_words := remove_punctuation(run):
                    self.parts.add(cas, TargetPart(part_words[0].token.begin, part_words[-1].token.end, points))


def _split_at_marks(
    words: Sequence[Word], marks: Sequence[Mark], sentences: Sequence[Sentence]
) -> Iterator[tuple[list[Word], float]]:
    boundaries = [-1, *(mark.begin for mark in marks), float("inf")]
    runs = [[word for word in words if begin <= word.token.begin < end] for begin, end in pairwise(boundaries)]
    marks_precede = not any(word.is_content for word in runs[0])
    for mark, run in zip(marks, runs[1:] if marks_precede else runs, strict=False):
        last_begin = max((word.token.begin for word in remove_punctuation(run)), default=0)
        begin = 0 if marks_precede else max((s.begin for s in sentences if s.begin <= last_begin), default=0)
        yield [word for word in run if word.token.begin >= begin], mark.points


def _split_into_long_clauses(words: Sequence[Word]) -> list[list[Word]]:
    clauses: list[list[Word]] = []
    for clause in split_clauses(words):
        if clauses and min(sum(w.is_content for w in run) for run in (clauses[-1], clause)) < MIN_CLAUSE_CONTENT_WORDS:
            clauses[-1] += clause
        else:
            clauses.append(clause)
    return clauses

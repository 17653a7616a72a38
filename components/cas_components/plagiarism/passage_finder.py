"""The base of the plagiarism engines, which decides whether shared passages are reported."""

from abc import abstractmethod
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from pydantic import Field

from cas_components.linguistics.text_reuse import MIN_RUN_LENGTH, SharedRun, TrigramIndex, WordSequence
from cas_pipeline.cas import Cas, IntegerArray
from cas_pipeline.engine import Engine, Reads, ReadsText
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.style import SharedPassage

EXCERPT_CONTEXT_WORDS = 8
"""On each side of the passage."""


class PassageFinder[P: SharedPassage](Engine):
    question = ReadsText("question", optional=True)
    targets = Reads(Target, view="target", optional=True)

    min_words: int = Field(15, ge=1)
    """The number of distinct words that the passages shared with one text must have in total to be reported. Words of
    the question and of short targets do not count."""
    min_passage: int = Field(8, ge=MIN_RUN_LENGTH)
    """The minimum number of matching words in a passage. Shorter passages occur by chance."""
    max_gap: int = Field(4, ge=0)
    """The maximum number of consecutive words that may be changed, added or dropped within a passage."""
    short_target: int = Field(40, ge=0)
    """A target with at most this many words is a correct answer that anyone might give. A longer one is a source."""

    @abstractmethod
    def get_passage_type(self) -> type[P]:
        """Return the type of the annotations that the engine writes."""

    def get_expected_words(self, cas: Cas) -> frozenset[str]:
        """Return the words of the question and of its short targets."""
        targets = tuple(target.text for target in self.targets(cas))
        return _collect_expected_words(self.question(cas), targets, self.short_target)

    def find_passages(
        self,
        answer: WordSequence,
        index: TrigramIndex,
        expected_words: Container[str],
        attributed: Container[int] = (),
    ) -> Iterator[P]:
        """`attributed` holds the indices of the answer's words whose source is already known."""
        passages_by_source: dict[WordSequence, list[tuple[list[SharedRun], int]]] = {}
        for runs in index.find_passages(answer, self.max_gap, self.min_passage):
            words = {answer.words[i] for run in runs for i in run.indices if i not in attributed}
            word_count = sum(word not in expected_words for word in words)
            passages_by_source.setdefault(runs[0].source, []).append((runs, word_count))
        for passages in passages_by_source.values():
            if sum(word_count for _, word_count in passages) >= self.min_words:
                yield from (
                    _build_annotation(self.get_passage_type(), answer, runs, count) for runs, count in passages if count
                )


@lru_cache(maxsize=256)
def _collect_expected_words(question: str, targets: tuple[str, ...], max_target_words: int) -> frozenset[str]:
    short_targets = [words for target in targets if len(words := WordSequence(target).words) <= max_target_words]
    return frozenset(WordSequence(question).words).union(*short_targets)


def _build_annotation[P: SharedPassage](
    layer: type[P], answer: WordSequence, runs: Sequence[SharedRun], word_count: int
) -> P:
    source = runs[0].source
    offsets = [offset for run in runs for offset in _get_offsets(answer, run.start, run.length)]
    source_offsets = [offset for run in runs for offset in _get_offsets(source, run.source_start, run.length)]
    start = runs[0].source_start - EXCERPT_CONTEXT_WORDS
    stop = runs[-1].source_start + runs[-1].length + EXCERPT_CONTEXT_WORDS
    excerpt_begin = source.spans[start][0] if start > 0 else 0
    excerpt_end = source.spans[stop - 1][1] if stop < len(source.words) else len(source.text)
    return layer(
        offsets[0],
        offsets[-1],
        kind=source.category,
        other=source.name,
        words=word_count,
        share=sum(run.length for run in runs) / len(answer.words),
        marks=IntegerArray(offsets),
        otherMarks=IntegerArray(source_offsets),
        excerpt=source.text[excerpt_begin:excerpt_end],
        excerptBegin=excerpt_begin,
    )


def _get_offsets(text: WordSequence, start: int, length: int) -> tuple[int, int]:
    return text.spans[start][0], text.spans[start + length - 1][1]

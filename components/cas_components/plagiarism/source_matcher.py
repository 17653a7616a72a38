import os
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from cas_components.linguistics.text_reuse import TrigramIndex, WordSequence
from cas_components.plagiarism.passage_finder import PassageFinder
from cas_pipeline.cas import Cas
from cas_pipeline.engine import ReadsText, Resource, Uses, Writes
from cas_pipeline.io.checksums import hash_values
from cas_pipeline.io.decoding import read_text
from cas_pipeline.io.discovery import find_text_files
from cas_pipeline.layers.style import SourcePassage


class Sources(Resource):
    """Text files and directories of text files, separated as in PATH. There are none by default."""

    def __init__(self, texts_by_name: dict[str, str]) -> None:
        self._texts_by_name = texts_by_name
        self.version = hash_values(*texts_by_name.values()) if texts_by_name else "none"

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        files = find_text_files([Path(path) for path in (location or "").split(os.pathsep) if path])
        return cls({name: read_text(file, language) for name, file in files.items()})

    @cached_property
    def index(self) -> TrigramIndex:
        return TrigramIndex([WordSequence(text, name, "source") for name, text in self._texts_by_name.items()])


class SourceMatcher(PassageFinder[SourcePassage]):
    """Marks the passages that the answer copies from the sources, from its reading text or from a long target."""

    reading_text = ReadsText("text", optional=True)
    passages = Writes(SourcePassage)
    sources = Uses(Sources)

    def get_passage_type(self) -> type[SourcePassage]:
        return SourcePassage

    def process_batch(self, cases: Sequence[Cas]) -> None:
        index_context = cache(self._index_context)
        for cas in cases:
            answer, expected_words = WordSequence(self.passages.text(cas)), self.get_expected_words(cas)
            targets = tuple((target.id or "", target.text) for target in self.targets(cas))
            for index in (self.sources(cas.language).index, *index_context(self.reading_text(cas), targets)):
                self.passages.extend(cas, list(self.find_passages(answer, index, expected_words)))

    def _index_context(self, reading_text: str, targets: tuple[tuple[str, str], ...]) -> list[TrigramIndex]:
        sequences = [WordSequence(text, name, "target") for name, text in targets]
        long_targets = [sequence for sequence in sequences if len(sequence.words) > self.short_target]
        return [TrigramIndex([WordSequence(reading_text, "", "reading text")]), TrigramIndex(long_targets)]

from collections.abc import Iterable, Sequence
from typing import cast

from cas_components.linguistics.passages import PassageReader
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Uses, Writes
from cas_pipeline.layers.dkpro import Chunk


class SpacyChunker(Engine):
    """Marks noun phrases that contain no other noun phrase."""

    passages = PassageReader()
    chunks = Writes(Chunk, curated=True)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        for cas, tokens, parse in self.passages.parse(cases, self.spacy(cases[0].language)):
            if (find_chunks := parse.doc.vocab.get_noun_chunks) and parse.doc.has_annotation("DEP"):
                spans = cast(Iterable[tuple[int, int, int]], find_chunks(parse.doc))
                self.chunks.extend(cas, [Chunk(tokens[i].begin, tokens[j - 1].end, "NP") for i, j, _ in spans])

from collections.abc import Sequence
from itertools import pairwise

from cas_components.linguistics.passages import build_passage, get_boundaries, split_tokens
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.dkpro import Div, Sentence, Token


class SpacySegmenter(Engine):
    """Splits a text into sentences and tokens.

    Neither crosses the boundary of a Div, such as a paragraph or a target. Where the view has one of the two layers
    already, the other is fitted to it.
    """

    parts = Reads(Div, optional=True)
    tokens = Writes(Token)
    sentences = Writes(Sentence)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        model = self.spacy(cases[0].language)
        for cas in cases:
            if not self.tokens(cas):
                self._add_tokens(cas, model)
        passages = [
            (cas, tokens)
            for cas in cases
            if not self.sentences(cas)
            for tokens in split_tokens(self.tokens(cas), self.parts(cas))
        ]
        parses = model.parse([build_passage(self.tokens.text(cas), tokens) for cas, tokens in passages])
        for (cas, tokens), parse in zip(passages, parses, strict=True):
            bounds = pairwise((*parse.sentence_starts, len(tokens)))
            self.sentences.extend(cas, [Sentence(tokens[start].begin, tokens[stop - 1].end) for start, stop in bounds])

    def _add_tokens(self, cas: Cas, model: SpacyModel) -> None:
        text = self.tokens.text(cas)
        for start, stop in pairwise([0, *get_boundaries([*self.parts(cas), *self.sentences(cas)]), len(text)]):
            if (part := text[start:stop]).strip():
                self.tokens.extend(cas, [Token(start + begin, start + end) for begin, end in model.tokenize(part)])

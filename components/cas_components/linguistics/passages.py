"""Splits a view into the passages that a parser processes independently."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from cas_components.resources.spacy_model import Parse, Passage, SpacyModel
from cas_pipeline.cas import Annotation, Cas
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.dkpro import Div, Sentence, Token


def get_boundaries(annotations: Sequence[Annotation]) -> list[int]:
    return sorted({offset for annotation in annotations for offset in (annotation.begin, annotation.end)})


def split_tokens(tokens: Sequence[Token], parts: Sequence[Annotation]) -> list[list[Token]]:
    """Group the non-empty `tokens` into runs that cross no boundary of `parts`."""
    tokens = [token for token in tokens if token.begin < token.end]
    if not parts:
        return [tokens] if tokens else []
    boundaries = get_boundaries(parts)
    return [list(run) for _, run in groupby(tokens, lambda token: bisect_right(boundaries, token.begin))]


def build_passage(text: str, tokens: Sequence[Token], sentence_boundaries: Sequence[int] | None = None) -> Passage:
    words = tuple([text[token.begin : token.end] for token in tokens])
    spaces = (*[token.end < following.begin for token, following in pairwise(tokens)], False)
    if sentence_boundaries is None:
        return Passage(words, spaces)
    sentences = [bisect_right(sentence_boundaries, token.begin) for token in tokens]
    return Passage(words, spaces, (0, *[i for i in range(1, len(sentences)) if sentences[i - 1] != sentences[i]]))


class PassageReader(DeclarationGroup):
    """Reads the input layers of a parser, whichever engine or tool wrote them."""

    def __init__(self) -> None:
        self.tokens = Reads(Token)
        self.sentences = Reads(Sentence)
        self.parts = Reads(Div, optional=True)

    def parse(self, cases: Sequence[Cas], model: SpacyModel) -> Iterator[tuple[Cas, list[Token], Parse]]:
        runs, passages = [], []
        for cas in cases:
            text, boundaries = self.tokens.text(cas), get_boundaries(self.sentences(cas))
            for tokens in split_tokens(self.tokens(cas), self.parts(cas)):
                runs.append((cas, tokens))
                passages.append(build_passage(text, tokens, boundaries))
        return ((cas, tokens, parse) for (cas, tokens), parse in zip(runs, model.parse(passages), strict=True))

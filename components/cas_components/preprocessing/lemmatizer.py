from collections.abc import Sequence

from cas_components.linguistics.passages import PassageReader
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas, by_span
from cas_pipeline.engine import Engine, Uses, Writes
from cas_pipeline.layers.dkpro import Lemma, Token

_MISSING_LEMMAS = ("", "--")
"""The German model follows the TIGER corpus, which gives punctuation the lemma --."""


class SpacyLemmatizer(Engine):
    """Adds a lemma to each token that has none."""

    passages = PassageReader()
    lemmas = Writes(Lemma, Token.lemma, completes=True)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        existing = {cas: by_span(self.lemmas(cas)) for cas in cases}
        for cas, tokens, parse in self.passages.parse(cases, self.spacy(cases[0].language)):
            lemma_by_span, new_lemmas = existing[cas], []
            for token, lemma in zip(tokens, parse.get_values("LEMMA"), strict=True):
                token.lemma = token.lemma or lemma_by_span.get((token.begin, token.end))
                if token.lemma is None:
                    token.lemma = Lemma(token.begin, token.end, token.text if lemma in _MISSING_LEMMAS else lemma)
                    new_lemmas.append(token.lemma)
            self.lemmas.extend(cas, new_lemmas)

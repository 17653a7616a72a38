from collections.abc import Sequence

from cas_components.linguistics.passages import PassageReader
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas, by_span
from cas_pipeline.engine import Engine, Uses, Writes
from cas_pipeline.layers.dkpro import POS, Token


class SpacyTagger(Engine):
    """Adds a part of speech to each token that has none: the model's own tag (STTS, Penn), and the universal tag."""

    passages = PassageReader()
    tags = Writes(POS, Token.pos, completes=True)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        existing = {cas: by_span(self.tags(cas)) for cas in cases}
        for cas, tokens, parse in self.passages.parse(cases, self.spacy(cases[0].language)):
            tag_by_span, new_tags = existing[cas], []
            for token, tag, coarse_tag in zip(tokens, parse.get_values("TAG"), parse.get_values("POS"), strict=True):
                token.pos = token.pos or tag_by_span.get((token.begin, token.end))
                if token.pos is None:
                    token.pos = POS(token.begin, token.end, tag or coarse_tag, coarse_tag)
                    new_tags.append(token.pos)
            self.tags.extend(cas, new_tags)

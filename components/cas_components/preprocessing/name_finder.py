from collections.abc import Sequence

from cas_components.linguistics.passages import PassageReader
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Uses, Writes
from cas_pipeline.layers.dkpro import NamedEntity


class SpacyNameFinder(Engine):
    """Marks the names of people, places and organisations, and the other entity types of the model."""

    passages = PassageReader()
    names = Writes(NamedEntity)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        model = self.spacy(cases[0].language)
        results = list(self.passages.parse(cases, model))
        model.recognize_entities([parse for *_, parse in results])
        for cas, tokens, parse in results:
            for span in parse.doc.ents:
                self.names.add(cas, NamedEntity(tokens[span.start].begin, tokens[span.end - 1].end, span.label_))

from collections.abc import Sequence
from itertools import pairwise

from cas_components.linguistics.passages import PassageReader
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Uses, Writes
from cas_pipeline.layers.dkpro import ROOT, Dependency, Token


class SpacyParser(Engine):
    """Adds dependencies to each sentence that has none.

    The labels are the model's: TIGER in German, ClearNLP in English, and Universal Dependencies in most others.
    """

    passages = PassageReader()
    dependencies = Writes(Dependency, completes=True)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        dependents = {cas: {relation.Dependent for relation in self.dependencies(cas)} for cas in cases}
        for cas, tokens, parse in self.passages.parse(cases, self.spacy(cases[0].language)):
            labels, heads = parse.get_values("DEP"), parse.get_heads()
            for start, stop in pairwise((*parse.sentence_starts, len(tokens))):
                if labels[start] and dependents[cas].isdisjoint(tokens[start:stop]):
                    relations = [_create_relation(tokens[heads[i]], tokens[i], labels[i]) for i in range(start, stop)]
                    self.dependencies.extend(cas, relations)


def _create_relation(governor: Token, dependent: Token, label: str) -> Dependency:
    relation_type = ROOT if governor is dependent else Dependency
    return relation_type(dependent.begin, dependent.end, governor, dependent, label, "basic")

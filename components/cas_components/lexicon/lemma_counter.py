from collections import Counter
from collections.abc import Sequence

from cas_components.linguistics.passages import build_passage
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas, IntegerArray, StringArray
from cas_pipeline.engine import Engine, Uses, Writes
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.lexicon import LemmaCounts


class LemmaCounter(Engine):
    """Counts the words of a view by form and lemma.

    Most engines need nothing else from a reading text, and the counts are far smaller than its tokens.
    """

    counts = Writes(LemmaCounts)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        model = self.spacy(cases[0].language)
        for cas in cases:
            text = self.counts.text(cas)
            passage = build_passage(text, [Token(*span) for span in model.tokenize(text)])
            lemmas = model.parse([passage])[0].get_values("LEMMA") if passage.words else []
            pairs = zip(passage.words, lemmas, strict=True)
            counter = Counter((form, lemma) for form, lemma in pairs if any(map(str.isalnum, form)))
            counts = LemmaCounts(
                StringArray([form for form, _ in counter]),
                StringArray([lemma or form for form, lemma in counter]),
                IntegerArray(list(counter.values())),
            )
            self.counts.add(cas, counts)

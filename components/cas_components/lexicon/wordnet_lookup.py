from collections.abc import Sequence

from cas_components.linguistics.words import CorrectionReader
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.cas import Cas, IntegerArray, StringArray, get_elements
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.lexicon import LexicalRelations, TermMention
from cas_pipeline.pos_tags import CONTENT_TAGS, get_universal_pos

type _Query = tuple[Wordnet, str, str | None]
"""A wordnet, and the lemma and universal tag to look up in it."""


class WordnetLookup(Engine):
    """Annotates content words with their synonyms, antonyms and hypernyms.

    They come from a wordnet, from a course's own terms, or from both. The engine writes nothing unless one is bound.
    """

    tokens = Reads(Token, Token.pos, Token.lemma)
    corrections = CorrectionReader()
    mentions = Reads(TermMention, optional=True)
    relations = Writes(LexicalRelations)
    wordnet = Uses(Wordnet)
    terms = Uses(Wordnet)

    def process(self, cas: Cas) -> None:
        if not (sources := list(filter(None, (self.wordnet(cas.language), self.terms(cas.language))))):
            return
        corrections, terms = self.corrections(cas), self.terms(cas.language)
        names_by_head = {mention.head: get_elements(mention.names) for mention in self.mentions(cas)}
        for token in self.tokens(cas):
            queries: list[_Query] = [(terms, name, None) for name in names_by_head.get(token, ())]
            if (pos := get_universal_pos(token)) in CONTENT_TAGS:
                lemma = corrections.get(token.begin) or (token.lemma and token.lemma.value) or token.text
                queries += [(source, lemma, pos) for source in sources]
            synonyms = sorted({word for source, lemma, tag in queries for word in source.synonyms(lemma, tag)})
            antonyms = sorted({word for source, lemma, tag in queries for word in source.antonyms(lemma, tag)})
            hypernyms = _merge_hypernyms(queries)
            if synonyms or antonyms or hypernyms:
                words = StringArray(synonyms), StringArray(antonyms), StringArray(list(hypernyms))
                distances = IntegerArray(list(hypernyms.values()))
                self.relations.add(cas, LexicalRelations(token.begin, token.end, *words, distances))


def _merge_hypernyms(queries: Sequence[_Query]) -> dict[str, int]:
    """Return each hypernym with its shortest distance, the nearest first."""
    pairs = (
        (distance, word) for source, lemma, tag in queries for word, distance in source.hypernyms(lemma, tag).items()
    )
    hypernyms: dict[str, int] = {}
    for distance, word in sorted(pairs):
        hypernyms.setdefault(word, distance)
    return hypernyms

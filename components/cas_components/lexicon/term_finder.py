from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from cas_components.linguistics.synonyms import asks_for_synonym
from cas_components.linguistics.term_mentions import align_occurrences
from cas_components.linguistics.words import CorrectionReader
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.cas import Cas, FSArray, StringArray
from cas_pipeline.engine import Engine, Reads, ReadsText, Uses, Writes
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.lexicon import TermMention


class TermFinder(Engine):
    """Marks the terms of a teacher's table, also phrases, inflected forms and separated verbs, whatever their tags.

    It writes nothing without a table, or if the question asks for the synonym of a term that it contains.
    """

    tokens = Reads(Token)
    corrections = CorrectionReader()
    question = ReadsText("question", optional=True)
    targets = Reads(Target, view="target", optional=True)
    mentions = Writes(TermMention)
    terms = Uses(Wordnet)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        terms = self.terms(cases[0].language)
        for cas in cases if terms else ():
            given_names = _find_given_names(self.question(cas), tuple(t.text for t in self.targets(cas)), terms)
            if given_names is None:
                continue
            occurrences = terms.index.find_occurrences(self.tokens.text(cas), self.corrections(cas))
            for occurrence, tokens in align_occurrences(occurrences, self.tokens(cas)):
                names = sorted(occurrence.names)
                synonyms = sorted({synonym for name in names for synonym in terms.synonyms(name)})
                arrays = FSArray(tokens), StringArray(names), StringArray(synonyms)
                head, is_given = _find_head(tokens, terms), not given_names.isdisjoint(synonyms)
                self.mentions.add(cas, TermMention(tokens[0].begin, tokens[-1].end, head, *arrays, is_given))


@lru_cache(maxsize=1024)
def _find_given_names(question: str, targets: tuple[str, ...], terms: Wordnet) -> frozenset[str] | None:
    """Return the names of the terms in `question`, or None if it asks for a synonym of one of them."""
    if any(asks_for_synonym(question, target, terms) for target in targets):
        return None
    return frozenset(name for occurrence in terms.index.find_occurrences(question) for name in occurrence.names)


def _find_head(tokens: Sequence[Token], terms: Wordnet) -> Token:
    """Return the token before the first function word or particle ('Kraftwerk der Zelle'), or else the last one."""
    matcher = terms.index.matcher
    lexicon = matcher.language.lexicon
    function_words = lexicon.function_words | matcher.rules.particles | lexicon.prepositions.keys()
    for token, following in pairwise(tokens):
        if following.text in function_words and token.text.lower() not in function_words and token.text != "-":
            return token
    return tokens[-1]

from cas_components.lang import get_language
from cas_components.linguistics.words import CorrectionReader
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Given
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.lexicon import TermMention
from cas_pipeline.text import is_punctuation


class Givenness(Engine):
    """Marks the words that repeat the question, even if they are misspelled (Meurers et al. 2011, section 5).

    A teacher's synonym of a term in the question is given too.
    """

    question_tokens = Reads(Token, view="question")
    tokens = Reads(Token)
    corrections = CorrectionReader()
    mentions = Reads(TermMention, optional=True)
    given = Writes(Given)

    ignore_case: bool = True
    """If true, compare tokens case-insensitively."""

    def process(self, cas: Cas) -> None:
        normalize = get_language(cas.language).normalize_word
        get_key = normalize if self.ignore_case else str
        question_keys = {get_key(token.text) for token in self.question_tokens(cas)}
        given_offsets = {
            begin for begin, correction in self.corrections(cas).items() if correction in map(normalize, question_keys)
        }
        for mention in self.mentions(cas):
            given_offsets.update(token.begin for token in get_elements(mention.tokens) if mention.given)
        tokens = [t for t in self.tokens(cas) if get_key(t.text) in question_keys or t.begin in given_offsets]
        self.given.extend(cas, [Given(token.begin, token.end) for token in tokens if not is_punctuation(token.text)])

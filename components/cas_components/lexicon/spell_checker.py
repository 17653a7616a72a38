from pydantic import Field

from cas_components.lang import Language, get_language
from cas_components.linguistics.spelling import correct
from cas_components.resources.wordlist import WordList
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.cas import Cas, FSArray, get_elements
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.dkpro import SpellingAnomaly, SuggestedAction, Token
from cas_pipeline.layers.lexicon import LemmaCounts
from cas_pipeline.pos_tags import get_universal_pos
from cas_pipeline.text import lowercase


class SpellChecker(Engine):
    """Suggests a correction for each misspelled word, by edit distance. The text is not changed.

    It prefers words of the targets, then of the question, then of the reading text, and then those of the word list.
    Known words, the teacher's terms, names and numbers are not corrected, nor is any word of a language without rules.
    """

    tokens = Reads(Token, Token.pos)
    target_tokens = Reads(Token, Token.pos, view="target", optional=True)
    question_tokens = Reads(Token, Token.pos, view="question", optional=True)
    reading_text = Reads(LemmaCounts, view="text", optional=True)
    anomalies = Writes(SpellingAnomaly, SuggestedAction, curated=True)
    wordlist = Uses(WordList)
    terms = Uses(Wordnet)

    max_distance: int = Field(2, ge=0, le=2)
    """The maximum edit distance between a word and its correction. Short words have a lower limit."""

    def process(self, cas: Cas) -> None:
        wordlist, language = self.wordlist(cas.language), get_language(cas.language)
        terms = self.terms(cas.language)
        unknown_tokens = [
            token
            for token in self.tokens(cas)
            if len(token.text) > 2
            and not wordlist.count(lowercase(token.text))
            and language.needs_spell_check(token.text, get_universal_pos(token))
            and not (terms and terms.index.has_word(token.text))
        ]
        if not unknown_tokens:
            return
        context, names = self._read_context(cas, language)
        for token in unknown_tokens:
            word, is_name = language.restore_letters(token.text), get_universal_pos(token) == "PROPN"
            correction = correct(
                word, context, wordlist, cas.language, is_name=is_name, names=names, max_distance=self.max_distance
            )
            if correction:
                action = SuggestedAction(token.begin, token.end, correction)
                cas.add(action)
                self.anomalies.add(cas, SpellingAnomaly(token.begin, token.end, suggestions=FSArray([action])))

    def _read_context(self, cas: Cas, language: Language) -> tuple[list[frozenset[str]], set[str]]:
        """Return the words of the targets, the question and the reading text, and the names in the first two."""
        views = self.target_tokens(cas), self.question_tokens(cas)
        texts = [[token.text for token in tokens] for tokens in views]
        texts += [get_elements(counts.forms) for counts in self.reading_text(cas)]
        names = {token.text for tokens in views for token in tokens if get_universal_pos(token) == "PROPN"}
        return [frozenset(map(language.restore_letters, words)) for words in texts], names

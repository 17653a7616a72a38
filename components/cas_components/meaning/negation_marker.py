from collections.abc import Iterator

from cas_components.lang import Language, get_language
from cas_components.lang.words import Word, get_tokens, remove_punctuation
from cas_components.linguistics.clauses import split_clauses
from cas_components.linguistics.segments import SegmentReader
from cas_components.linguistics.words import WordReader
from cas_components.resources.wordlist import WordList
from cas_pipeline.cas import Cas, FSArray
from cas_pipeline.engine import Engine, Uses, Writes
from cas_pipeline.layers.meaning import Negation


class NegationMarker(Engine):
    """Marks negation cues with their scope: words such as nicht, ohne and lack, and affixes such as un- and -less.

    A 'no' that answers a question negates nothing, and neither does 'nicht nur'.
    """

    words = WordReader()
    segments = SegmentReader()
    negations = Writes(Negation)
    wordlist = Uses(WordList)

    def process(self, cas: Cas) -> None:
        wordlist, language = self.wordlist(cas.language), get_language(cas.language)
        texts = [self.words(cas, segment) for segment in self.segments(cas)] or [self.words(cas)]
        negations = [negation for words in texts for negation in _find_cues(words, wordlist, language)]
        self.negations.extend(cas, sorted(negations, key=lambda negation: negation.begin))


def _find_cues(words: list[Word], wordlist: WordList, language: Language) -> Iterator[Negation]:
    for word in words:
        if word.pos != "PROPN" and (base := language.find_negated_base(word.corrected_form, wordlist)):
            lemma_base = language.find_negated_base(word.lemma, wordlist)
            yield Negation(word.token.begin, word.token.end, "affix", None, lemma_base or base)
    for clause in split_clauses(words) if any(map(language.classify_negation_cue, words)) else ():
        for cue, kind, scope in language.find_negation_scopes(remove_punctuation(clause)):
            is_initial_particle = cue is words[0] and cue.form in language.lexicon.polar_words
            if not (is_initial_particle and scope[0].pos in ("PRON", "DET", "AUX")):
                yield Negation(cue.token.begin, cue.token.end, kind, FSArray(get_tokens(scope)))

from functools import lru_cache
from math import log

from cas_components.lang import Language, get_language
from cas_components.resources.wordlist import WordList
from cas_pipeline.cas import Cas, StringArray
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.meaning import Compound
from cas_pipeline.pos_tags import NOUN_TAGS, get_universal_pos
from cas_pipeline.text import lowercase

MIN_COMPOUND_LENGTH, MAX_COMPOUND_LENGTH = 6, 50
MIN_PART_COUNT = 3


class CompoundSplitter(Engine):
    """Splits compound nouns into their parts: Namensschild, sunlight."""

    tokens = Reads(Token, Token.pos)
    compounds = Writes(Compound)
    wordlist = Uses(WordList)

    def process(self, cas: Cas) -> None:
        wordlist, language = self.wordlist(cas.language), get_language(cas.language)
        compounds = [
            Compound(token.begin, token.end, StringArray(list(parts)))
            for token in self.tokens(cas)
            if get_universal_pos(token) in NOUN_TAGS
            and (parts := _split_compound(lowercase(token.text), wordlist, language))
        ]
        self.compounds.extend(cas, compounds)


@lru_cache(maxsize=100_000)
def _split_compound(word: str, wordlist: WordList, language: Language) -> tuple[str, ...]:
    """Return the split of `word` that maximizes the score of its weaker part; empty if there is none."""
    if "-" in word:
        parts = tuple(word.split("-"))
        return parts if all(map(str.isalpha, parts)) else ()
    if not (language.lexicon.compound_affixes and MIN_COMPOUND_LENGTH <= len(word) <= MAX_COMPOUND_LENGTH):
        return ()
    best: tuple[float, tuple[str, ...]] = 0, ()
    for index in range(2, len(word) - 1):
        if head_score := _score_part(head := word[index:], wordlist, language):
            for modifier in language.get_compound_modifiers(word[:index]):
                score = _score_part(modifier, wordlist, language)
                if parts := (modifier,) if score else _split_compound(modifier, wordlist, language):
                    best = max(best, (min(head_score, score or 1), (*parts, head)))
    return best[1]


def _score_part(part: str, wordlist: WordList, language: Language) -> float:
    """Score by frequency and length, since short strings are frequent by chance."""
    lexicon = language.lexicon
    if len(part) < 3:
        return float(part in lexicon.short_nouns)
    if part in lexicon.compound_affixes or part in lexicon.function_words or part in lexicon.prepositions:
        return 0
    count = wordlist.count(part)
    return log(count) * min(len(part), 5) if count >= MIN_PART_COUNT and not language.is_contrasting_prefix(part) else 0

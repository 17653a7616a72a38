from collections.abc import Sequence

from pydantic import Field

from cas_components.lang import get_language
from cas_components.lang.words import Word
from cas_components.linguistics.words import NewWordReader
from cas_components.resources.corpus import Corpus
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.alignment import SimilarWord
from cas_pipeline.layers.assessment import SelectedTarget, Target

WORD_CLASSES = frozendict(NOUN="noun", VERB="verb", ADJ="modifier", ADV="modifier")


class WordSimilarity(Engine):
    """Pairs the new words of the answer with similar words of each selected target.

    The measure is PMI-IR if a corpus is bound, and otherwise the cosine of the spaCy model's word vectors. Both rate
    drei as similar to vier, and steigen to sinken. Numbers, times, names and known opposites are therefore excluded,
    and both words must belong to the same word class.
    """

    selections = Reads(SelectedTarget)
    targets = Reads(Target, view="target")
    answer_words = NewWordReader()
    target_words = NewWordReader("target")
    similar_words = Writes(SimilarWord)
    spacy = Uses(SpacyModel)
    corpus = Uses(Corpus)

    least_cosine: float = Field(0.7, gt=0, le=1)
    """The minimum cosine of two word vectors."""
    least_pmi: float = Field(0.4, gt=0, le=1)
    """The minimum normalised PMI, which is 0 for independent words and 1 for words that only occur together."""

    def process(self, cas: Cas) -> None:
        if not (answer_words := _group_by_lemma(self.answer_words(cas))):
            return
        for target in (selection.target for selection in self.selections(cas)):
            target_words = _group_by_lemma(self.target_words(cas, target))
            lemma_pairs = self._find_similar_lemmas(list(answer_words), list(target_words), cas.language)
            pairs = [
                SimilarWord(word.token.begin, word.token.end, target, word.token, target_word.token, round(score, 3))
                for answer_lemma, target_lemma, score in lemma_pairs
                for word in answer_words[answer_lemma]
                for target_word in target_words[target_lemma]
                if _can_be_similar(word, target_word)
            ]
            self.similar_words.extend(cas, pairs)

    def _find_similar_lemmas(self, answer: list[str], target: list[str], language: str) -> list[tuple[str, str, float]]:
        if corpus := self.corpus(language):
            pairs = ((left, right, corpus.normalised_pmi(left, right)) for left in answer for right in target)
            return [(left, right, score) for left, right, score in pairs if score >= self.least_pmi]
        return self.spacy(language).find_similar_words(answer, target, self.least_cosine)


def _group_by_lemma(words: Sequence[Word]) -> dict[str, list[Word]]:
    """Group the comparable words. Lemmas keep their case, because the vectors distinguish Essen from essen."""
    groups: dict[str, list[Word]] = {}
    for word in words:
        has_exact_meaning = word.semantic_type and word.semantic_type.meaning
        if word.pos in WORD_CLASSES and word.lemma.isalpha() and not has_exact_meaning:
            lemma = word.token.lemma.value if word.token.lemma and not word.correction else None
            groups.setdefault(lemma or word.corrected_form, []).append(word)
    return groups


def _can_be_similar(first: Word, second: Word) -> bool:
    if WORD_CLASSES[first.pos] != WORD_CLASSES[second.pos] or first.lemma == second.lemma:
        return False
    for word, other in ((first, second), (second, first)):
        if word.relations and other.lemma.casefold() in get_elements(word.relations.antonyms):
            return False
    language = get_language(first.language)
    return not (
        language.are_exclusive(first.lemma, second.lemma) or language.are_contrasting(first.lemma, second.lemma)
    )

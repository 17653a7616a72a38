"""Frequency counts of a text at each level of Rudzewitz (2016), table 4."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import hypot
from operator import add

from cas_components.lang.words import Word, get_tokens
from cas_components.linguistics.words import NewUnitReader, NewWordReader
from cas_pipeline.cas import Annotation, Cas, within
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.dkpro import Sentence

_PHRASE_BY_POS = frozendict(VERB="VP", AUX="VP", ADP="PP", ADJ="ADJP", ADV="ADVP", SCONJ="SBAR")


@dataclass(slots=True)
class StyleProfile:
    words: list[Word]
    text: str
    """The text without the given words, and with single spaces."""
    sentences: list[list[str]]
    """The word forms of each sentence."""
    triples: list[tuple[str, str | None, str]]
    """The governor's lemma, the label and the dependent's lemma of each dependency."""
    counts: dict[str, Counter[str]]
    """The frequencies of the elements in each category, such as "characters.grams_3"."""
    norms: dict[str, float]
    """The Euclidean norm of each of `counts`."""


class StyleProfileReader(DeclarationGroup):
    """Reads a style profile. As in CoMiC, words that repeat the question are excluded."""

    def __init__(self, view: str | None = None) -> None:
        self.words = NewWordReader(view)
        self.units = NewUnitReader(view)
        self.sentences = Reads(Sentence, view=view, optional=True)

    def read_given(self, cas: Cas) -> Sequence[Annotation]:
        return self.words.new_tokens.given(cas)

    def __call__(self, cas: Cas, stop_words: Collection[str], part: Annotation | None = None) -> StyleProfile:
        words, text = self.words(cas, part), self._read_new_text(cas, part)
        forms, word_by_token = [word.form for word in words], {word.token: word for word in words}
        tags = [(word.token.pos and word.token.pos.PosValue) or word.pos for word in words]
        chunk_tags, noun_phrases = self._read_chunks(cas, words)
        counts = {
            **_count_ngrams("lexical.word", _append_spaces(forms), 5),
            **_count_ngrams("characters.grams", text, 5),
            **_count_ngrams("syntactic.pos", _append_spaces(tags), 5),
            **_count_ngrams("stopwords.grams", _append_spaces(form for form in forms if form in stop_words), 6),
            "syntactic.chunk_tags": Counter(chunk_tags),
            "syntactic.noun_phrases": Counter(noun_phrases),
        }
        characters = counts["characters.grams_1"]
        for name, predicate in (("upper", str.isupper), ("lower", str.islower), ("digits", str.isdigit)):
            counts[f"characters.{name}"] = Counter({key: characters[key] for key in filter(predicate, characters)})
        triples = [
            (word_by_token[relation.Governor].lemma, relation.DependencyType, word_by_token[relation.Dependent].lemma)
            for relation in self.units.read_triples(cas, list(word_by_token))
            if relation.Governor and relation.Dependent
        ]
        norms = {name: hypot(*counter.values()) for name, counter in counts.items()}
        return StyleProfile(words, text, self._split_sentences(cas, words), triples, counts, norms)

    def _read_new_text(self, cas: Cas, part: Annotation | None) -> str:
        text, given_words = self.sentences.text(cas), self.read_given(cas)
        offset, end = (part.begin, part.end) if part else (0, len(text))
        pieces = []
        for given in within(given_words, part) if part else given_words:
            pieces.append(text[offset : given.begin])
            offset = given.end
        return " ".join("".join([*pieces, text[offset:end]]).split())

    def _split_sentences(self, cas: Cas, words: Sequence[Word]) -> list[list[str]]:
        begins = [sentence.begin for sentence in self.sentences(cas)]
        runs = groupby(words, lambda word: bisect_right(begins, word.token.begin))
        return [[word.form for word in run] for _, run in runs]

    def _read_chunks(self, cas: Cas, words: Sequence[Word]) -> tuple[list[str], list[str]]:
        """Return the tag of each chunk, and the text of each noun phrase.

        spaCy marks only noun phrases, so the other words are grouped into chunks by their part of speech.
        """
        tokens = get_tokens(words)
        chunk_by_token = {token: chunk for chunk in self.units.all_chunks(cas) for token in within(tokens, chunk)}
        tags, noun_phrases = [], []
        for chunk, run in groupby(
            words, lambda word: chunk_by_token.get(word.token) or _PHRASE_BY_POS.get(word.pos, "O")
        ):
            tags.append(chunk if isinstance(chunk, str) else chunk.chunkValue or "O")
            if tags[-1] in ("NP", "NC"):
                noun_phrases.append(" ".join([word.form for word in run]))
        return tags, noun_phrases


def _append_spaces(words: Iterable[str]) -> list[str]:
    return [word + " " for word in words]


def _count_ngrams(prefix: str, units: Sequence[str], max_length: int) -> dict[str, Counter[str]]:
    """Each length is built from the previous one, which is twice as fast as slicing."""
    ngrams, counts = units, {f"{prefix}_1": Counter(units)}
    for length in range(2, max_length + 1):
        ngrams = list(map(add, ngrams, units[length - 1 :], strict=False))
        counts[f"{prefix}_{length}"] = Counter(ngrams)
    return counts

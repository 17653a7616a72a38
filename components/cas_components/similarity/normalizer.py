from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from cas_components.lang import get_language
from cas_components.lang.words import Word, get_tokens, remove_punctuation
from cas_components.linguistics.clauses import find_negations
from cas_components.linguistics.term_mentions import align_occurrences
from cas_components.linguistics.words import WordReader
from cas_components.resources.spacy_model import Passage, SpacyModel
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.cas import Cas, IntegerArray, StringArray
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.similarity import NormalForm

MAX_NUMBER_WORDS = 7
MAX_SPELLED_NUMBER = 2_200
"""Numbers of several words are recognized below this value, which includes years."""


class TermMatch(NamedTuple):
    word_count: int
    reason: str
    name: str
    """The lemma to look up in a wordnet."""
    terms: list[str]


class TermMatcher:
    """Finds a course's terms, numbers and stop words in running text."""

    def __init__(self, terms: Wordnet, model: SpacyModel, language: str) -> None:
        self._language = get_language(language)
        self.get_key = get_key = self._language.get_match_key
        self._stop_words = set(map(get_key, model.nlp.Defaults.stop_words))
        forms = {name: _tokenize_term(text, model) for name, text in sorted(terms.source.surface_forms.items())}
        parses = model.parse([Passage(words, (True,) * len(words)) for words in forms.values()])
        lemmas = {
            name: tuple(map(get_key, parse.get_values("LEMMA"))) for name, parse in zip(forms, parses, strict=True)
        }
        self._terms, self._matches = terms, dict[str, TermMatch]()
        for name in forms:
            full_name = terms.source.expansions.get(name, name)
            content = [lemma for lemma in lemmas[full_name] if lemma not in self._stop_words] or list(lemmas[full_name])
            self._matches[name] = TermMatch(1, "term" if full_name == name else "abbreviation", full_name, content)

    def is_stop_word(self, word: Word) -> bool:
        return self.get_key(word.form) in self._stop_words

    def match_terms(self, words: Sequence[Word], text: str) -> dict[Word, TermMatch | None]:
        """Return each term in `words` by its first word. Its other words map to None, also a separated particle."""
        if not self._matches:
            return {}
        index_by_token = {word.token: index for index, word in enumerate(words)}
        matches: dict[Word, TermMatch | None] = {}
        for occurrence, tokens in align_occurrences(self._terms.index.find_occurrences(text), get_tokens(words)):
            indices = [index_by_token[token] for token in tokens]
            word_count = sum(index == indices[0] + offset for offset, index in enumerate(indices))
            matches |= dict.fromkeys(words[index] for index in indices)
            matches[words[indices[0]]] = self._matches[min(occurrence.names)]._replace(word_count=word_count)
        return matches

    def match_number(self, words: Sequence[Word], start: int) -> TermMatch | None:
        """Return the number in digits or in words at `start`, spelled as a single word."""
        if self.get_key(words[start].form) in self._spelled_numbers:
            forms = [self.get_key(word.form) for word in words[start : start + MAX_NUMBER_WORDS]]
            length = next(n for n in range(len(forms), 0, -1) if "".join(forms[:n]) in self._spelled_numbers)
            spelling = "".join(forms[:length])
            is_article = spelling in self._language.lexicon.indefinite_articles and start + 1 < len(words)
            return None if is_article else TermMatch(length, "number", spelling, [spelling])
        if (value := self._language.parse_number(words[start].form.partition("'")[0])) is None:
            return None
        return TermMatch(1, "number", spelling := self._spell_number(value), [spelling])

    def _spell_number(self, value: Decimal | int) -> str:
        digits = f"{Decimal(value).normalize():f}"
        if value != int(value) or abs(int(value)) >= 10**15:  # num2words rounds Turkish decimals: 0,001 would be 0.
            return digits
        return self.get_key("".join(filter(str.isalpha, self._language.spell_number(int(value))))) or digits

    @cached_property
    def _spelled_numbers(self) -> set[str]:
        return {spelling for spelling in map(self._spell_number, range(MAX_SPELLED_NUMBER)) if not spelling.isdigit()}


def _tokenize_term(text: str, model: SpacyModel) -> tuple[str, ...]:
    tokens = (text[begin:end] for begin, end in model.tokenize(text))
    return tuple(token for token in tokens if any(map(str.isalnum, token))) or (text,)


_get_term_matcher = cache(TermMatcher)


class Normalizer(Engine):
    """Reduces a text to the terms that TASAG compares (Ince and Kutlu 2021, section 3.2).

    The terms are lemmas without stop words, with abbreviations expanded and numbers spelled out. A course's multi-word
    term stays together. Negations are kept, and so are stop words in a text that has no other words.
    In Turkish, the letters ç, ğ, ı, ö, ş and ü count as c, g, i, o, s and u.
    """

    targets = Reads(Target, optional=True)
    words = WordReader()
    forms = Writes(NormalForm)
    spacy = Uses(SpacyModel)
    wordnet = Uses(Wordnet)
    terms = Uses(Wordnet)

    def process(self, cas: Cas) -> None:
        terms = self.terms(cas.language)
        matcher = _get_term_matcher(terms, self.spacy(cas.language), cas.language)
        wordnets = list(filter(None, (terms, self.wordnet(cas.language))))
        for words in [self.words(cas, target) for target in self.targets(cas)] or [self.words(cas)]:
            forms = list(_build_forms(remove_punctuation(words), self.forms.text(cas), matcher, wordnets))
            self.forms.extend(cas, [form for form, is_stop in forms if not is_stop] or [form for form, _ in forms])


def _build_forms(
    words: list[Word], text: str, matcher: TermMatcher, wordnets: list[Wordnet]
) -> Iterator[tuple[NormalForm, bool]]:
    """Yield each normal form, and whether it is a stop word."""
    negations, term_matches, start = set(find_negations(words)), matcher.match_terms(words, text), 0
    while start < len(words):
        word, match = words[start], matcher.match_number(words, start) or term_matches.get(words[start])
        if not match and word in term_matches:
            start += 1
            continue
        word_count, reason, name, terms = match or (1, "lemma", word.lemma, [matcher.get_key(word.lemma)])
        start += word_count
        form = NormalForm(word.token.begin, words[start - 1].token.end, StringArray(terms), reason)
        # In a wordnet, all numbers are related through the hypernym "number".
        _set_relations(form, name, matcher, [] if reason == "number" else wordnets)
        yield form, not match and word not in negations and matcher.is_stop_word(word)


def _set_relations(form: NormalForm, name: str, matcher: TermMatcher, wordnets: list[Wordnet]) -> None:
    synonyms = {matcher.get_key(lemma) for wordnet in wordnets for lemma in wordnet.synonyms(name)}
    hypernyms = sorted(
        (distance, matcher.get_key(lemma))
        for wordnet in wordnets
        for lemma, distance in wordnet.hypernyms(name).items()
    )
    form.name, form.synonyms = matcher.get_key(name), StringArray(sorted(synonyms))
    form.hypernyms = StringArray([lemma for _, lemma in hypernyms])
    form.distances = IntegerArray([distance for distance, _ in hypernyms])

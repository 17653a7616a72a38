"""Turkish."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
lazy from importlib import metadata

lazy import spacy

from cas_components.lang.base import Language, WordListData
from cas_components.lang.clause_rules import MAX_SCOPE_WORDS
from cas_components.lang.tr.orthography import (
    fold_to_ascii,
    load_counts,
    load_lemmas,
    lowercase_turkish,
    restore_letters,
)
from cas_components.lang.word_rules import memoize
from cas_pipeline.text import collapse_repeats, compose_unicode
lazy import cas_components.lang.tr.morphology as morphology
lazy import cas_components.lang.tr.syntax as syntax
lazy from cas_components.lang.tr.tagger import create_pipeline
lazy from cas_components.lang.words import Subquestion, Term, Word, remove_punctuation

_NEGATOR = re.compile(r"değil\w*|yok(t[uü]\w*|muş\w*|ken)?|yerine")
_COORDINATORS = ("ve", "ama", "fakat", "ancak", "oysa")
_ONLY_WORDS = ("sadece", "yalnız", "yalnızca")
_NEGATIVE_CONCORD_WORDS = ("hiç", "hiçbir", "asla", "kesinlikle")


class Turkish(Language):
    name = "Turkish"
    has_rules = True
    has_default_parser = False
    encodings = ("cp1254", "mac-turkish")
    decimal_mark = ","
    short_date_format = "dd.mm.yyyy"
    date_separator = "."
    month_names = (
        "Ocak", "Şubat", "Mart", "Nisan", "Mayıs", "Haziran",
        "Temmuz", "Ağustos", "Eylül", "Ekim", "Kasım", "Aralık",
    )  # fmt: skip
    weekday_names = ("Pazartesi", "Salı", "Çarşamba", "Perşembe", "Cuma", "Cumartesi", "Pazar")
    boolean_names = ("yanlış", "doğru")
    disjunction = "veya"

    wordnet_formats = ("kenet",)
    fronts_interrogatives = False
    has_numeral_article = True
    max_heap_function_word_percent = 20
    ignorance_languages = ("de", "en")
    """Turkish phrases have their own rule in `expresses_ignorance`."""

    def create_spacy_pipeline(self) -> spacy.Language:
        return create_pipeline()

    def load_word_list(self) -> WordListData:
        version = ", ".join(f"{package} {metadata.version(package)}" for package in ("wordfreq", "simplemma"))
        return WordListData(load_counts(), version, load_lemmas())

    # Normalization

    def lowercase(self, text: str) -> str:
        return lowercase_turkish(text)

    def normalize_word(self, word: str) -> str:
        return restore_letters(word)

    def normalize_term(self, term: str) -> str:
        """I is the capital of ı, except in abbreviations such as IP and OSI."""
        term = compose_unicode(term).replace("İ", "i")
        return super().normalize_term(term if term.isascii() and term.isupper() else term.replace("I", "ı"))

    def normalize_literal(self, text: str) -> str:
        return re.sub(r"\w+", lambda match: restore_letters(match[0]), text)

    def get_match_key(self, word: str) -> str:
        return fold_to_ascii(word)

    # Morphology and spelling

    def stem(self, word: str) -> str:
        return fold_to_ascii(morphology.lemmatize(restore_letters(word)))

    @memoize
    def get_lemma_variants(self, word: str) -> tuple[str, ...]:
        """Return the dictionary lemma, and the verb that `word` may also be. Yok is the negative of var."""
        lemma = morphology.lemmatize(word)
        return lemma, *filter(None, [morphology.find_aorist_lemma(word), "var" if lemma == "yok" else None])

    def has_grammatical_suffix(self, word: str) -> bool:
        return morphology.lemmatize(form := restore_letters(word)) != form

    def restore_letters(self, word: str) -> str:
        return restore_letters(word)

    def needs_spell_check(self, word: str, pos: str) -> bool:
        """No list has all the forms of a word, and typos in names are left to the comparison with the target."""
        return pos != "PROPN" and not self.has_grammatical_suffix(word)

    def get_typo_key(self, word: str) -> str:
        """A typo may coincide with missing Turkish letters, and precede the suffix of a name."""
        return fold_to_ascii(word).partition("'")[0]

    # Numbers

    @memoize
    def parse_number(self, word: str) -> Decimal | None:
        word = re.split(r"['’](?!\d)", word)[0]
        return super().parse_number(word) if (value := morphology.parse_cardinal(word)) is None else Decimal(value)

    @memoize
    def is_number_word(self, word: str) -> bool:
        is_numeral = morphology.parse_ordinal(word) or morphology.parse_cardinal(word) is not None
        return bool(is_numeral) or super().is_number_word(word)

    def normalize_quantity_token(self, token: str) -> str:
        """Remove the suffix of a unit, as in derecede and metredir. Yüzde is the percent sign."""
        if not token.isalpha() or len(token) < 3 or token in self.lexicon.units:
            return token
        lemma = morphology.lemmatize(form := restore_letters(token))
        return "%" if form == "yüzde" else lemma if lemma in self.lexicon.units else form

    def strip_number_suffix(self, token: str) -> str:
        """Return 1923 for 1923'te and 1923te."""
        return re.sub(r"['’][^\W\d]+$|(?<=\d)[dt]([ae]n?|[ıiuü]r)$", "", token)

    def parse_number_phrase(self, tokens: Sequence[str], value: float) -> tuple[int, float] | None:
        """Read a number of several words: bin dokuz yüz yirmi üç, iki buçuk."""
        for length in range(tokens.index(""), 0, -1):
            if (cardinal := morphology.parse_cardinal("".join(tokens[:length]))) is not None:
                return (length + 1, cardinal + 0.5) if tokens[length] == "buçuk" else (length, cardinal)
        return None

    # Negation

    def is_negator(self, word: Word) -> bool:
        """Test for değil, yok, yerine (instead of) or a verb with -ma."""
        return bool(_NEGATOR.fullmatch(word.corrected_form)) or self.is_negative_verb(word)

    def is_negative_verb(self, word: Word) -> bool:
        return word.pos != "PROPN" and bool(morphology.find_negated_stem(word.corrected_form))

    def is_negation_particle(self, word: Word) -> bool:
        return "değil" in word.variants

    def is_content_negator(self, word: Word) -> bool:
        return self.is_negative_verb(word) and word.lemma != "ol"

    def classify_negation_cue(self, word: Word) -> str | None:
        return "explicit" if self.is_negator(word) else None

    def find_negation_scopes(self, words: Sequence[Word]) -> Iterator[tuple[Word, str, list[Word]]]:
        """The scope precedes the negator, and includes it if it is a verb."""
        for index, word in enumerate(words):
            if not self.is_negator(word) or any(_is_yok_idiom(word, other) for other in words[index + 1 : index + 2]):
                continue
            before = words[max(0, index - MAX_SCOPE_WORDS) : index]
            scope = [other for other in before if other.is_content and other.form not in _NEGATIVE_CONCORD_WORDS]
            if word.form == "değil" and any(other.form in _ONLY_WORDS for other in scope):
                continue
            if scope := [*scope, word] if self.is_negative_verb(word) else scope:
                yield word, "explicit", scope

    def derive_positive_forms(self, base: str) -> list[str]:
        return [base + suffix for suffix in self.lexicon.positive_suffixes]

    # Syntax

    def is_clause_boundary(self, previous: Word, word: Word) -> bool:
        """A negator ends its clause: İzmir'de değil | Ankara'da, ışık almayan | bitkiler."""
        if word.form in _COORDINATORS:
            return True
        is_attached = morphology.QUESTION_PARTICLE.fullmatch(word.form) or _is_yok_idiom(previous, word)
        return word.form[:1].isalnum() and not is_attached and self.is_negator(previous) and not self.is_negator(word)

    def assign_roles(self, terms: Sequence[Term], has_subject_pronoun: bool) -> list[tuple[Term, str]]:
        return list(syntax.assign_roles(terms, has_subject_pronoun))

    def agree_in_inflection(self, answer_word: Word, target_word: Word) -> bool:
        return syntax.agree_in_inflection(answer_word, target_word, self.lexicon)

    # Questions and non-answers

    def parse_question(self, words: Sequence[Word]) -> list[Subquestion]:
        return syntax.parse_question(words, self.lexicon)

    def find_question_predicate(self, words: Sequence[Word]) -> list[Word]:
        """Return the word before mı."""
        words = [word for word in remove_punctuation(words) if word.lemma != "değil"]
        return list(takewhile(lambda word: not morphology.QUESTION_PARTICLE.fullmatch(word.form), words))[-1:]

    def is_elliptical_answer(self, clause: Sequence[Word]) -> bool:
        return [word.lemma for word in clause] == ["değil"]

    def replaces_interrogative(self, answer: Collection[str], question: Collection[str], tags: Collection[str]) -> bool:
        """Test whether a number replaces 'kaç'."""
        return "NUM" in tags and "kac" in question and "kac" not in answer

    def expresses_ignorance(self, answer: Sequence[str], question: Collection[str]) -> bool:
        """The question may recur as an embedded clause with other suffixes: nerede yaşadığını bilmiyorum."""
        pattern = rf"\b{self.lexicon.ignorance_pattern.pattern}\b"
        remainder, match_count = re.subn(pattern, "", collapse_repeats(" ".join(answer)))
        if match_count:
            remaining = set(remainder.split()) - self.lexicon.ignorance_fillers
            question_stems = {collapse_repeats(word)[:3] for word in question}
            is_embedded = re.search(r"([dt][iu]|c[ae])g[iu]n[iu]\b", remainder)
            if not remaining or (is_embedded and all(word[:3] in question_stems for word in remaining)):
                return True
        return super().expresses_ignorance(answer, question)


def _is_yok_idiom(word: Word, next_word: Word) -> bool:
    """Test for yok olmak (to vanish) and yok etmek (to destroy)."""
    return word.form == "yok" and next_word.lemma in ("ol", "et")

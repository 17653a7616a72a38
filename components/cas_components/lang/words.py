"""The units that the rules of a language operate on: words, terms and clauses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cas_pipeline.cas import Annotation, get_elements
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.lexicon import LexicalRelations, SemanticType, TermMention
from cas_pipeline.layers.meaning import Quantity
from cas_pipeline.pos_tags import CONTENT_TAGS
from cas_pipeline.text import is_punctuation

QUESTION_FORMS = ("alternative", "how", "what", "when", "where", "which", "who", "why", "yes/no", "several", "other")
"""The ten forms of Meurers et al. (2011), and the fallback."""
CLOSED_QUESTION_FORMS = ("alternative", "yes/no")


@dataclass(slots=True, eq=False)
class Word:
    """A token with the values of its other layers. The strings are normalized by `Language.normalize_word`."""

    token: Token
    form: str
    lemma: str
    pos: str
    correction: str = ""
    semantic_type: SemanticType | None = None
    relations: LexicalRelations | None = None
    language: str = ""
    variants: tuple[str, ...] = ()
    """Further lemmas that the word may have. For the head of a teacher's term, they include its synonyms."""
    mention: TermMention | None = None
    """The teacher's term that the word is part of."""

    @property
    def corrected_form(self) -> str:
        return self.correction or self.form

    @property
    def corrected_lemma(self) -> str:
        """The correction if there is one, since the lemma of a misspelled word is unreliable."""
        return self.correction or self.lemma

    @property
    def meaning_key(self) -> str:
        """The lemma, or for the words of a teacher's term, a key that its synonyms share."""
        return min(get_term_names(self.mention)) if self.mention else self.lemma

    @property
    def is_given_as_synonym(self) -> bool:
        return bool(self.mention and self.mention.given)

    @property
    def is_content(self) -> bool:
        return self.pos in CONTENT_TAGS


@dataclass(slots=True, eq=False)
class Term:
    """A word or quantity that is part of what a text claims. Two terms are equal in meaning if they share a key."""

    word: Word
    annotation: Annotation
    """Its token or quantity."""
    keys: frozenset[str]
    index: int
    clause: Clause
    preceding_forms: list[str]
    """The function words and marks since the previous term."""
    quantity: Quantity | None = None
    antonyms: frozenset[str] = frozenset()
    complements: frozenset[str] = frozenset()
    is_given: bool = False
    negation_count: int = 0

    @property
    def is_negated(self) -> bool:
        return self.negation_count % 2 == 1

    @property
    def is_nominal(self) -> bool:
        return self.word.pos in ("NOUN", "PROPN", "NUM", "X") or self.quantity is not None

    @property
    def name_type(self) -> str | None:
        """person, place, organisation or time; name for a name of unknown type."""
        if self.quantity:
            return None
        if (semantic_type := self.word.semantic_type) and semantic_type.meaning:
            return semantic_type.value
        return "name" if self.word.pos == "PROPN" else None


@dataclass(slots=True, eq=False)
class Clause:
    words: Sequence[Word]
    terms: list[Term] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    negation_count: int = 0

    @property
    def is_negated(self) -> bool:
        return self.negation_count % 2 == 1


@dataclass
class Subquestion:
    """The words that ask one thing, with their question form and the alternatives that they offer."""

    form: str
    words: list[Word]
    options: list[list[Word]] = field(default_factory=list)


def get_tokens(words: Sequence[Word]) -> list[Token]:
    return [word.token for word in words]


def get_term_names(mention: TermMention) -> list[str]:
    """Return the names of the term of `mention` and of its synonyms."""
    return get_elements(mention.names) + get_elements(mention.synonyms)


def get_spellings(word: Word) -> set[str]:
    """Return the strings by which `word` can match another. A tokenizer leaves the period on 'B.'."""
    return {word.form.rstrip("."), word.lemma, word.correction, *word.variants} - {""}


def is_new_content(word: Word, question_spellings: set[str]) -> bool:
    """Test whether `word` is a content word that the question has in no inflection."""
    return word.is_content and question_spellings.isdisjoint((word.form, word.lemma, word.correction))


def remove_punctuation(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if not is_punctuation(word.form)]


def split_before(words: Sequence[Word], is_boundary: Callable[[int], bool]) -> list[list[Word]]:
    """Split `words` before each index for which `is_boundary` is true."""
    segments: list[list[Word]] = []
    for index, word in enumerate(words):
        if not segments or is_boundary(index):
            segments.append([])
        segments[-1].append(word)
    return segments


def is_sentence_end(word: Word) -> bool:
    return not word.form.strip(".?!:")


def split_sentences(words: Sequence[Word]) -> list[list[Word]]:
    """Split `words` after each run of final punctuation, including colons."""
    return split_before(words, lambda index: is_sentence_end(words[index - 1]) and not is_sentence_end(words[index]))

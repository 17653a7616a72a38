"""Declaration groups that read a view as words, and that select what the question does not give."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from cas_components.lang import Language, get_language
from cas_components.lang.words import Word, get_term_names
from cas_pipeline.cas import Annotation, Cas, get_elements, within
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.assessment import Given
from cas_pipeline.layers.dkpro import Chunk, Dependency, SpellingAnomaly, SuggestedAction, Token
from cas_pipeline.layers.lexicon import LexicalRelations, SemanticType, TermMention
from cas_pipeline.pos_tags import CONTENT_TAGS, get_universal_pos
from cas_pipeline.text import is_punctuation


class NewTokenReader(DeclarationGroup):
    """Reads the tokens that can be aligned: those that are neither punctuation nor given in the question."""

    def __init__(self, view: str | None = None) -> None:
        self.tokens = Reads(Token, Token.pos, view=view)
        self.given = Reads(Given, view=view, optional=True)

    def __call__(self, cas: Cas, part: Annotation | None = None) -> list[Token]:
        text, tokens = self.tokens.text(cas), self.tokens(cas)
        given_offsets = {given.begin for given in self.given(cas)}
        return [
            token
            for token in (within(tokens, part) if part else tokens)
            if token.begin not in given_offsets and not is_punctuation(text[token.begin : token.end])
        ]


class CorrectionReader(DeclarationGroup):
    """Reads the normalized correction of each misspelled token, by the begin offset of the token."""

    def __init__(self, view: str | None = None) -> None:
        self.anomalies = Reads(SpellingAnomaly, SuggestedAction, view=view, optional=True)

    def __call__(self, cas: Cas) -> dict[int, str]:
        return {
            anomaly.begin: get_language(cas.language).normalize_word(actions[0].replacement or "")
            for anomaly in self.anomalies(cas)
            if (actions := get_elements(anomaly.suggestions))
        }


class WordReader(DeclarationGroup):
    """Reads all tokens as words, including punctuation."""

    def __init__(self, view: str | None = None) -> None:
        self.tokens = Reads(Token, Token.pos, Token.lemma, view=view)
        self.corrections = CorrectionReader(view)
        self.semantic_types = Reads(SemanticType, view=view, optional=True)
        self.relations = Reads(LexicalRelations, view=view, optional=True)
        self.mentions = Reads(TermMention, view=view, optional=True)

    def __call__(self, cas: Cas, part: Annotation | None = None) -> list[Word]:
        return self.read_tokens(cas, within(self.tokens(cas), part) if part else self.tokens(cas))

    def read_parts[A: Annotation](self, cas: Cas, parts: Sequence[A]) -> Iterator[tuple[A, list[Word]]]:
        """Yield each of `parts` with its words. This reads the layers only once."""
        tokens = self.tokens(cas)
        words = dict(zip(tokens, self.read_tokens(cas, tokens), strict=True))
        return ((part, [words[token] for token in within(tokens, part)]) for part in parts)

    def read_tokens(self, cas: Cas, tokens: Sequence[Token]) -> list[Word]:
        text, corrections, language = self.tokens.text(cas), self.corrections(cas), get_language(cas.language)
        semantic_types = {annotation.begin: annotation for annotation in self.semantic_types(cas)}
        relations = {annotation.begin: annotation for annotation in self.relations(cas)}
        words, code = [], language.code
        for token in tokens:
            begin = token.begin
            correction, written_lemma = corrections.get(begin, ""), token.lemma.value if token.lemma else None
            form, lemma, variants = _normalize_token(text[begin : token.end], written_lemma, correction, language)
            pos, semantic_type = get_universal_pos(token), semantic_types.get(begin)
            words.append(Word(token, form, lemma, pos, correction, semantic_type, relations.get(begin), code, variants))
        if mentions := self.mentions(cas):
            _attach_mentions(words, mentions)
        return words


@lru_cache(maxsize=100_000)
def _normalize_token(
    text: str, lemma: str | None, correction: str, language: Language
) -> tuple[str, str, tuple[str, ...]]:
    """Return the form, the lemma and the further lemmas. Several engines read each token."""
    form = language.normalize_word(text)
    return form, language.normalize_word(lemma) if lemma else form, language.get_lemma_variants(correction or form)


def _attach_mentions(words: Sequence[Word], mentions: Sequence[TermMention]) -> None:
    mention_by_token = {token: mention for mention in mentions for token in get_elements(mention.tokens)}
    for word in words:
        word.mention = mention_by_token.get(word.token)
        if word.mention and word.token is word.mention.head:
            word.variants += tuple(get_term_names(word.mention))
            if not word.is_content and word.pos != "AUX":  # Taggers take WHO and US for pronouns.
                word.pos = "NOUN"


class NewWordReader(WordReader):
    """Reads the tokens of `NewTokenReader` as words."""

    def __init__(self, view: str | None = None) -> None:
        super().__init__(view)
        self.new_tokens = NewTokenReader(view)

    def __call__(self, cas: Cas, part: Annotation | None = None) -> list[Word]:
        return self.read_tokens(cas, self.new_tokens(cas, part))


class NewUnitReader(DeclarationGroup):
    """Reads the chunks and dependency triples that can be aligned.

    Meurers et al. (2011), section 5: units that derive from given tokens are ignored with them.
    """

    def __init__(self, view: str | None = None) -> None:
        self.all_chunks = Reads(Chunk, view=view, optional=True)
        self.dependencies = Reads(Dependency, view=view, optional=True)

    def read_chunks(self, cas: Cas, new_tokens: Sequence[Token]) -> dict[Chunk, list[Token]]:
        """Return the new content words of each chunk. A chunk without any counts if its head is new."""
        tokens_by_chunk = {}
        for chunk in self.all_chunks(cas):
            if tokens := within(new_tokens, chunk):
                content_tokens = [token for token in tokens if get_universal_pos(token) in CONTENT_TAGS]
                if content_tokens or tokens[-1].end == chunk.end:
                    tokens_by_chunk[chunk] = content_tokens or tokens[-1:]
        return tokens_by_chunk

    def read_triples(self, cas: Cas, new_tokens: Sequence[Token]) -> list[Dependency]:
        """Return the dependencies between two new tokens."""
        tokens = set(new_tokens)
        return [
            relation
            for relation in self.dependencies(cas)
            if relation.Dependent in tokens
            and relation.Governor in tokens
            and relation.Governor is not relation.Dependent
        ]

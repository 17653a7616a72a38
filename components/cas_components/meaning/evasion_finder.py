import re
from collections.abc import Sequence
from functools import cache, cached_property

from rapidfuzz import fuzz

from cas_components.lang import Language, get_language
from cas_components.lang.lexicon import read_toml
from cas_components.linguistics.key_notation import expand_key
from cas_pipeline.assessment.data.placeholders import remove_placeholders
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, ReadsText, Writes
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.focus import AlternativeMention, Polarity, QuestionPart
from cas_pipeline.layers.meaning import Evasion
from cas_pipeline.pos_tags import NOUN_TAGS, VERB_TAGS, get_universal_pos
from cas_pipeline.text import normalize_typography, strip_accents

SHINGLE_WORDS = 4
MAX_IGNORANCE_WORDS = 40
"""A longer answer says more than 'I don't know'."""
MAX_TERM_WORDS = 6
"""A longer target is a sentence, for which no symbol or abbreviation stands."""
_APOSTROPHE = re.compile("['’‘`´ʼ′]")
_PLACEHOLDER = re.compile(r"[-.,?!_/ 🤷]*")
_MATH_SIGN = re.compile(r"[<>=+×÷±≤≥≠∞∅√%€$]")


class _Context:
    """A question with its targets and reading text. Words are in the form of `_split_words`."""

    def __init__(self, language: Language, question: str, text: str, parts: list[str], targets: list[str]) -> None:
        lexicon = language.lexicon
        self.language, self.reading_text, self.target_texts = language, text, targets
        function_words = [*lexicon.function_words, *lexicon.prepositions, *lexicon.negations]
        self.function_words = set(_split_words(" ".join(function_words)))
        self.question, self.targets = _split_words(question), [_split_words(target) for target in targets]
        self.question_parts = [words for words in (self.question, *map(_split_words, parts)) if words]
        self.interrogative_parts = [_split_words(part) for part in parts if question.count("?") == 1 and "?" in part]
        self.question_words = set(self.question)
        self.vocabulary = set(re.findall(r"\w+", " ".join([question, *targets]).lower()))
        self.max_target_length = max(map(len, self.targets), default=0)
        self.requests_list = not lexicon.listing_words.isdisjoint(re.findall(r"\w+", question.lower()))

    def is_grammatical(self, word: str) -> bool:
        return word in self.function_words or self.language.has_grammatical_suffix(word)

    def is_new_content(self, word: str) -> bool:
        return word not in self.function_words and word not in self.question_words

    @cached_property
    def variants(self) -> list[list[str]]:
        """The answers that the notation of the targets accepts."""
        return [
            _split_words(text) for target in self.target_texts for text in expand_key(target, self.language).accepted
        ]

    @cached_property
    def shingles(self) -> set[tuple[str, ...]]:
        return {*_build_shingles(_split_words(self.reading_text)), *_build_shingles(self.question)}

    @cached_property
    def target_states_ignorance(self) -> bool:
        patterns = self.language.lexicon.knowledge_pattern, self.language.lexicon.knowledge_denial_pattern
        return any(all(pattern.search(text.lower()) for pattern in patterns) for text in self.target_texts)

    @cached_property
    def target_is_list(self) -> bool:
        """Whether a target gives examples, consists mostly of list items, or has no function words."""
        lexicon = self.language.lexicon
        if any(lexicon.example_pattern.search(text) for text in self.target_texts):
            return True
        separators = lexicon.conjunctions | {"\n", "-", "•"}
        for text, words in zip(self.target_texts, self.targets, strict=True):
            new_count = sum(map(self.is_new_content, words))
            item_count = 1 + sum(token in separators for token in re.findall(r"\w+(?:-\w+)*|[^\w ]", text.lower()))
            if new_count <= (3 if self.requests_list else 1.5) * item_count or not any(map(self.is_grammatical, words)):
                return item_count > 1 or new_count > 2
        return False


class EvasionFinder(Engine):
    """Marks an answer that does not attempt the question.

    Such an answer is empty, repeats the question or pastes the reading text. In a language with rules, it may also say
    'I don't know', be a heap of keywords, or be in another language.
    """

    tokens = Reads(Token, Token.pos)
    parts = Reads(QuestionPart, view="question")
    targets = Reads(Target, view="target")
    reading_text = ReadsText("text", optional=True)
    mentions = Reads(AlternativeMention, optional=True)
    polarities = Reads(Polarity, optional=True)
    evasions = Writes(Evasion)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        contexts: dict[tuple[object, ...], _Context] = {}
        for cas in cases:
            texts, targets = (self.parts.text(cas), self.reading_text(cas)), remove_placeholders(self.targets(cas))
            if (key := (*texts, *targets)) not in contexts:
                parts = [part.text for part in self.parts(cas)]
                contexts[key] = _Context(get_language(cas.language), *texts, parts, [target.text for target in targets])
            text = self.tokens.text(cas)
            if evasion := self._classify_evasion(cas, text, contexts[key]):
                self.evasions.add(cas, Evasion(0, len(text), *evasion))

    def _classify_evasion(self, cas: Cas, text: str, context: _Context) -> tuple[str, bool] | None:
        """Return the kind of evasion, and whether it is decisive."""
        words, language = _split_words(text), context.language
        if not words:
            has_content = _MATH_SIGN.search(text) or text.strip() in filter(None, map(str.strip, context.target_texts))
            return None if has_content else ("empty", not text.strip() or not _may_be_symbol_answer(text, context))
        if words in context.targets or words in context.variants:
            return None
        if len(words) <= MAX_IGNORANCE_WORDS and language.expresses_ignorance(words, context.question_words):
            return "ignorance", not (context.target_states_ignorance or _may_have_content(words, context))
        if (is_verbatim := words in context.question_parts) or self._repeats_question(cas, words, context):
            return "question", is_verbatim and _is_whole_question(words, context) and not _MATH_SIGN.search(text)
        if _is_pasted(words, context):
            return "pasted", False
        if not (language.has_rules and context.targets):
            return None  # Only a target shows whether a translation or a list of keywords is expected.
        if _is_foreign(text, context):
            return "language", False
        return ("heap", False) if self._is_keyword_heap(cas, words, context) else None

    def _repeats_question(self, cas: Cas, words: list[str], context: _Context) -> bool:
        """Test for the question with typos, or a statement that adds nothing. An echo that chooses is an answer."""
        new_words = set(filter(context.is_new_content, words))
        if len(new_words) > 2 or len(words) < 3 or any(new_words.intersection(target) for target in context.targets):
            return False
        if len(self.polarities(cas)) == 1 or sum(not mention.rejected for mention in self.mentions(cas)) == 1:
            return self.tokens.text(cas).rstrip().endswith("?")
        tags = set(map(get_universal_pos, self.tokens(cas)))
        if context.language.replaces_interrogative(words, context.question_words, tags):
            return False
        if new_words:
            return any(fuzz.ratio(" ".join(words), " ".join(part), score_cutoff=92) for part in context.question_parts)
        if not all(any(map(context.is_new_content, target)) for target in context.targets):
            return False
        contents = (
            set(part) - context.function_words for part in context.question_parts if len(words) <= len(part) + 1
        )
        return any(content and len(content.intersection(words)) >= 0.7 * len(content) for content in contents)

    def _is_keyword_heap(self, cas: Cas, words: list[str], context: _Context) -> bool:
        """Test for words without the function words that would relate them, beyond what a list of answers needs."""
        length, max_percent = len(words), context.language.max_heap_function_word_percent
        if length < 4 or 100 * sum(map(context.is_grammatical, words)) > max_percent * length:
            return False
        if context.target_is_list:
            return length > 2 * context.max_target_length + 2
        if any(f" {' '.join(words)} " in f" {' '.join(target)} " for target in context.targets):
            return False
        tags = [get_universal_pos(token) for token in self.tokens(cas)]
        if 2 * max(tags.count("NUM"), sum(word.isdigit() or len(word) == 1 for word in words)) >= length:
            return False
        is_copied = any(set(words) <= {*target, *context.question_words} for target in context.targets)
        is_mostly_nouns = sum(tag in NOUN_TAGS for tag in tags) > 0.7 * length
        return (length > 4 and (is_copied or is_mostly_nouns)) or length >= 8 or set(tags).isdisjoint(VERB_TAGS)


def _split_words(text: str) -> list[str]:
    """Return the words of `text` in lower case, without accents and apostrophes."""
    return re.findall(r"[^\W_]+", strip_accents(_APOSTROPHE.sub("", text.lower())))


def _may_be_symbol_answer(text: str, context: _Context) -> bool:
    """Test whether an answer without words may be right: '-' for 'none', '?' for 'question mark', '♀' for 'female'."""
    names = context.language.term_rules.symbol_names
    names_symbol = any(len(words) <= MAX_TERM_WORDS and not names.isdisjoint(words) for words in context.variants)
    return names_symbol or not all(context.variants) or not _PLACEHOLDER.fullmatch(normalize_typography(text))


def _may_have_content(words: list[str], context: _Context) -> bool:
    """Test whether a phrase for 'I don't know' may answer this question: 'forgot', or 'DK' for Denmark."""
    short_variants = [variant for variant in context.variants if 0 < len(variant) <= MAX_TERM_WORDS]
    if len(letters := "".join(words)) == 2:
        return any(variant[0][0] == letters[0] and letters[1] in "".join(variant)[1:] for variant in short_variants)
    content_words = set(words) - context.function_words - context.question_words
    is_ambiguous = context.language.term_rules.ambiguous_ignorance_pattern.fullmatch(" ".join(words))
    return bool(is_ambiguous) or any(content_words.intersection(variant) for variant in short_variants)


def _is_whole_question(words: list[str], context: _Context) -> bool:
    """Another part of the question may be the sentence to choose or to keep, and so may a statement to be judged."""
    truth_words = {*context.language.lexicon.truth_words, *context.language.lexicon.polar_words}
    is_judged = any(truth_words.intersection(target[:1]) for target in context.targets)
    is_whole = words == context.question and (bool(context.interrogative_parts) or not is_judged)
    return len(words) > 2 and (is_whole or words in context.interrogative_parts)


def _build_shingles(words: Sequence[str]) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(SHINGLE_WORDS)), strict=False))


def _is_pasted(words: Sequence[str], context: _Context) -> bool:
    """Copying the one relevant sentence is acceptable. If the source is unknown, only the length is evidence."""
    target_length = context.max_target_length
    if len(words) < max(2 * target_length, target_length + 12):
        return False
    shingles = _build_shingles(words)
    copied_count = sum(shingle in context.shingles for shingle in shingles)
    covers_text = bool(context.reading_text) and copied_count >= 0.8 * len(context.shingles) - len(context.question)
    is_copied = copied_count >= 0.7 * len(shingles)
    if not context.targets:
        return is_copied and covers_text
    return (is_copied and (covers_text or len(words) >= target_length + 20)) or len(words) >= max(6 * target_length, 50)


@cache
def _load_marker_words() -> dict[str, frozenset[str]]:
    words_by_code = read_toml("cas_components.lang", "marker_words.toml")
    return {code: frozenset(words.split()) for code, words in words_by_code.items()}


def _is_foreign(text: str, context: _Context) -> bool:
    """Test the script and the function words of `text`, ignoring the words of the question and the targets."""
    words = [word for word in re.findall(r"[^\W\d_]+", text.lower()) if len(word) > 1 or word in "àèy"]
    new_words = [word for word in words if word not in context.vocabulary]
    non_latin_count = sum(word[0] > "\u036f" and len(word) > 2 for word in new_words)
    if context.language.uses_latin_script and 2 * non_latin_count > len(words):
        return True
    lexicon, markers = context.language.lexicon, dict(_load_marker_words())
    native_markers = markers.pop(context.language.code, lexicon.function_words)
    native_words = lexicon.function_words.union(lexicon.prepositions, lexicon.foreign_homographs)
    new_words = [word for word in new_words if word not in native_words]
    foreign_count = max(sum(word in foreign for word in new_words) for foreign in markers.values())
    return foreign_count > sum(word in native_markers for word in words) and 8 * foreign_count >= len(words) > 2

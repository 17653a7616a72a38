"""Decides whether a question asks for an exact wording, and how strictly it is compared."""

import re

from rapidfuzz.distance import OSA

from cas_components.kinds.exact.code import CodeKey, parse_code_key
from cas_components.kinds.exact.contractions import expand_contractions
from cas_components.kinds.exact.gaps import split_gap_contents
from cas_components.kinds.exact.options import OptionKey, TruthKey, parse_option_key, parse_truth_key
from cas_components.kinds.exact.symbols import GeneticKey, SymbolKey, parse_symbol_key
from cas_components.kinds.exact.task import Task, read_task
from cas_components.kinds.exact.tokens import Tokens, contains_sequence, split_words
from cas_components.kinds.exact.vocabulary import Vocabulary
from cas_components.kinds.exact.wording import Strictness
from cas_components.kinds.question_key import QuestionKey
from cas_components.linguistics.key_notation import strip_trailing_mark
from cas_components.linguistics.question_topics import GAP, GRAMMAR_TOPICS, ORTHOGRAPHY_TOPICS, WORDING_TOPICS, Topic
from cas_pipeline.text import lowercase, normalize_typography, strip_accents

MIN_CORRECTED_LENGTH = 4
MIN_FREQUENCY_RATIO = 5
"""A word is at least this many times as frequent as its misspelling."""
MAX_ITEM_WORDS = 3
MAX_GAP_WORDS = 5
"""More words in a gap are a free completion of the sentence."""

_NUMBER_OR_FORMULA = re.compile(r"[\d=^+*<>→²³₂₃]")


def parse_closed_key(key: str, task: Task) -> OptionKey | TruthKey | SymbolKey | GeneticKey | CodeKey | None:
    """Return `key` as an option, a symbol, a truth value or code."""
    option_key = parse_option_key(key, task)
    if option_key and option_key.options:
        return option_key
    if task.has_topic(Topic.TRANSLATION, Topic.SPELLING) and not task.has_topic(Topic.GENETICS):
        return None
    # A single letter in a gap is a word or a part of one.
    letter_key = None if task.gap_count or task.has_topic(Topic.ARTICLE) else option_key
    return parse_symbol_key(key, task) or parse_truth_key(key, task) or parse_code_key(key, task) or letter_key


def may_ask_for_wording(key: str, task: Task) -> bool:
    """Return False for most questions of other kinds, without loading a word list."""
    if not task.has_topic(*WORDING_TOPICS):
        return False
    if task.has_topic(Topic.OPEN_ANSWER) and not task.gap_count:
        return False
    names_category = task.rules.grammar_term.search(lowercase(key)) and not task.has_topic(Topic.TRANSLATION)
    is_punctuation = task.has_topic(Topic.PUNCTUATION) and len(key) == 1
    return is_punctuation or (any(map(str.isalpha, key)) and not (names_category and not task.gap_count))


def is_exact_task(key: str, question: QuestionKey) -> bool:
    """Test whether `key` is certainly of this kind although it may look like a list. No word list is loaded."""
    text, task = normalize_typography(strip_trailing_mark(key)), read_task(question.text, question.language)
    if parse_closed_key(text, task):
        return True
    if not may_ask_for_wording(text, task):
        return False
    if task.gap_count:
        return task.gap_count > 1 and split_gap_contents(text, task.gap_count, task) is not None
    is_language_task = task.has_topic(*ORTHOGRAPHY_TOPICS, *GRAMMAR_TOPICS) or _is_translation(task)
    return is_language_task and (not is_enumeration(text, task) or count_items(text, task) > 1)


def is_enumeration(key: str, task: Task) -> bool:
    """Test whether `key` lists several short items, rather than being a sentence with commas."""
    items = re.split(r"[,;]", key)
    is_list = len(items) > 1 and all(item.strip().count(" ") < MAX_ITEM_WORDS for item in items)
    return is_list and key[-1] not in ".!?" and not task.has_topic(Topic.COMMAS, Topic.PUNCTUATION)


def count_items(key: str, task: Task) -> int:
    """Return the number of words that a question without gaps asks for, as in "Translate: Hund, Katze"."""
    if task.has_topic(Topic.ALL_FORMS):
        return len(re.split(r"[,;/]| - ", key))
    item_count, source_count = (len(re.split("[,;]", text)) for text in (key, task.text.rpartition(":")[2]))
    return item_count if item_count == source_count and is_enumeration(key, task) else 1


def infer_strictness(key: str, task: Task, vocabulary: Vocabulary) -> Strictness | None:
    """Return how to compare answers with `key`, the content of one gap or a whole target; None for other kinds."""
    if is_enumeration(key, task) and not _is_translation(task):
        return None
    words = expand_contractions(split_words(key), vocabulary.rules)
    if _is_language_task(words, task, vocabulary):
        return Strictness.LANGUAGE
    if not (task.gap_count or task.has_topic(Topic.GAP)) or not 0 < len(words) <= MAX_GAP_WORDS:
        return None
    is_list = vocabulary.language.lexicon.and_word in words[1:]
    if task.gap_count < 2 and (is_list or f"= {GAP}" in task.text or _is_quantity(key, words, vocabulary)):
        return None
    if all(map(vocabulary.rules.is_function_word, words)):
        return Strictness.LANGUAGE
    is_everyday = task.has_topic(Topic.EVERYDAY) and all(map(vocabulary.wordlist.is_common, words))
    if (
        is_everyday
        or task.has_cue(task.rules.quotation_pattern)
        or vocabulary.rules.form_words.intersection(words[:-1])
    ):
        return Strictness.GRAMMAR
    return Strictness.CONTENT if task.gap_count else None


def find_misspelling(key: str, task: Task, vocabulary: Vocabulary) -> str | None:
    """Return the misspelling of `key` that the question asks to correct."""
    expected, count_uses = "".join(split_words(key)), vocabulary.wordlist.count
    if task.gap_count or not task.has_topic(Topic.CORRECTION, Topic.SPELLING) or len(expected) < MIN_CORRECTED_LENGTH:
        return None
    for word in task.words:
        is_near = OSA.distance(word, expected) <= (1 if len(expected) < 6 else 2) and word != lowercase(key)
        is_form = word != expected and (word.startswith(expected) or vocabulary.are_forms(word, expected))
        # Word lists from a corpus have the frequent misspellings too.
        is_rare = word not in vocabulary.wordlist or MIN_FREQUENCY_RATIO * count_uses(word) < count_uses(expected)
        if is_near and not is_form and (is_rare or strip_accents(word) == strip_accents(expected)):
            return word
    return None


def _is_language_task(words: Tokens, task: Task, vocabulary: Vocabulary) -> bool:
    if task.has_topic(Topic.TRANSLATION):
        return _is_translation(task)
    if task.has_topic(Topic.SPELLING):
        return len(words) > 2 or not _NUMBER_OR_FORMULA.search("".join(words))
    content_words = [word for word in words if not vocabulary.rules.is_function_word(word)]
    if task.has_topic(*ORTHOGRAPHY_TOPICS, *GRAMMAR_TOPICS):
        # A form or a transformed sentence reuses the words of the question, unlike an answer about grammar.
        reused = [word for word in content_words if any(_is_derived(word, given, vocabulary) for given in task.words)]
        is_foreign = vocabulary.language.code != task.language.code
        return bool(task.gap_count) or is_foreign or 2 * len(reused) >= len(content_words)
    if not task.gap_count and not task.has_topic(Topic.GAP):
        return False
    is_choice = any(words in group for group in task.choices)
    if is_choice or contains_sequence(task.cue_words, words):
        return not content_words or (not is_choice and len(task.cue_words) <= len(words) + 1)
    has_cue = any(vocabulary.are_related(word, cue) for word in words for cue in task.cue_words)
    return has_cue or (any(task.gap_affixes) and "".join(words).startswith(lowercase(task.gap_affixes[0])))


def _is_derived(word: str, given: str, vocabulary: Vocabulary) -> bool:
    return vocabulary.are_related(word, given) or (len(given) > 3 and word.endswith(given))


def _is_translation(task: Task) -> bool:
    """In biology, RNA is translated too."""
    return task.has_topic(Topic.TRANSLATION) and (
        not task.has_topic(Topic.GENETICS) or bool(task.list_named_languages())
    )


def _is_quantity(key: str, words: Tokens, vocabulary: Vocabulary) -> bool:
    is_numeral = vocabulary.language.is_number_word(words[0]) and not vocabulary.rules.is_function_word(words[0])
    return (
        bool(_NUMBER_OR_FORMULA.search(key))
        or is_numeral
        or (vocabulary.is_calendar_word(words[0]) and key[0].isupper())
    )

"""Parses a key into items, and rejects prose."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from cas_components.kinds.items.instruction import MAX_ITEM_COUNT, Instruction, find_counts, parse_instruction
from cas_components.kinds.items.splitting import (
    ARROW_PATTERN,
    MARK_SENTINEL,
    ItemSplit,
    Separator,
    normalize_lines,
    split_items,
    split_last_part,
)
from cas_components.kinds.items.vocabulary import ItemVocabulary, fold_text, load_vocabulary
from cas_components.kinds.question_key import KeyText, QuestionKey
from cas_components.linguistics.key_notation import expand_key, strip_trailing_mark

MAX_TERM_WORDS = 4
"""A longer item is a phrase."""
MAX_PHRASE_WORDS = 10

_LONG_CLAUSE = re.compile(r"(?:(?<!\S)[^\W\d_]++ ){16}")
_BARE_MARK = re.compile(r" ?[(\[]([1-9])[)\]]")
_BRACKETED = re.compile(r"\([^()]*\)")
_RELATION = re.compile(rf"[=<>≤≥]|:(?!\d)|{ARROW_PATTERN}|\S [-+] \S|^\d+ ?- ?[a-z]$|^[a-z] ?- ?\d+$", re.IGNORECASE)
_ABBREVIATION_SPACE = re.compile(r"(?<=\b[a-z]\.) (?=[A-Za-z]\.)")
_TRUNCATED_COMPOUND = re.compile(r"[^\W\d]{3}-$|^-[^\W\d]{3}")


class Item(NamedTuple):
    text: str
    variants: tuple[str, ...]
    points: float = 0.0
    """The points of its mark, or 0."""


@dataclass(frozen=True)
class ItemKey:
    items: tuple[Item, ...]
    separator: Separator
    frame: str
    """The words around the items, in the form of `fold_text`."""
    count: int
    """The number of items that the column `required`, the question or the frame requests; 0 if none does."""
    shared_points: float
    """The points of the key's only mark, or 0."""
    rejected: tuple[str, ...]
    instruction: Instruction
    has_phrases: bool
    """Whether an item is too long for a term, or is a clause."""
    has_relations: bool
    """Whether an item relates two things, as 'anode: oxidation' does."""
    vocabulary: ItemVocabulary
    may_end_in_name: bool
    """Whether the last two items may be one, as in 'Hamlet, Romeo and Juliet'."""

    def has_cue(self, pattern: re.Pattern[str]) -> bool:
        """Test whether the question or the frame matches `pattern`."""
        return self.instruction.has_cue(pattern) or bool(pattern.search(self.frame))

    @property
    def is_terse(self) -> bool:
        """Whether no item has more than two words besides articles."""
        word_lists = (fold_text(min(item.variants, key=len)).split() for item in self.items)
        return all(sum(word not in self.vocabulary.articles for word in words) <= 2 for words in word_lists)

    @property
    def is_open(self) -> bool:
        """Whether there may be right items that the key lacks."""
        if self.has_cue(self.vocabulary.example_pattern) or self.has_cue(self.vocabulary.single_item_pattern):
            return True
        return bool(self.count) and (self.count < len(self.items) or not self.has_cue(self.vocabulary.definite_pattern))


@lru_cache(maxsize=1024)
def parse_item_key(key: KeyText, question: QuestionKey) -> ItemKey | None:
    """Return the items of `key`, or None if it has fewer than two or is prose."""
    if not question.kind and _LONG_CLAUSE.search(key.text):
        return None
    key = _extract_bare_marks(key._replace(text=strip_trailing_mark(key.text)), question)
    text, note = _split_trailing_note(normalize_lines(_insert_sentinels(key)), question)
    if not (split := _split_key(text, question)):
        return None
    instruction, vocabulary = parse_instruction(question.text, question.language), load_vocabulary(question.language)
    parts, frame = _strip_frame(split, instruction, vocabulary)
    if not 1 < len(parts) <= MAX_ITEM_COUNT or not all(map(_is_well_formed, parts)):
        return None
    if (weights := _assign_marks(parts, key)) is None and len(key.marks) > 1 and not question.kind:
        return None
    texts = _resolve_labels([part.replace(MARK_SENTINEL, "").strip(" .") for part in parts], instruction)
    word_lists = [fold_text(_BRACKETED.sub("", text)).split() for text in texts]
    if not all(texts) or (not question.kind and _count_longest_item(word_lists) > MAX_PHRASE_WORDS):
        return None
    variants = [expand_key(text, question.language) for text in texts]
    frame_counts = find_counts(fold_text(split.frame), question.language) + find_counts(note, question.language)
    accepted = [variant.accepted for variant in variants]
    return ItemKey(
        items=tuple(map(Item, texts, accepted, weights or [0.0] * len(texts), strict=True)),
        separator=Separator.ARROW if _has_succession_word(frame, vocabulary) else split.separator,
        frame=f"{frame} {note}".strip(),
        count=question.required or next(iter(instruction.counts + frame_counts), _find_scored_count(question)),
        shared_points=key.marks[0][1] if len(key.marks) == 1 else 0.0,
        rejected=tuple(text for variant in variants for text in variant.rejected),
        instruction=instruction,
        has_phrases=_count_longest_item(word_lists) > MAX_TERM_WORDS or _has_clause(word_lists, vocabulary),
        has_relations=any(_RELATION.search(_BRACKETED.sub("", text)) for text in texts),
        vocabulary=vocabulary,
        may_end_in_name=split.is_last_part_split and not weights,
    )


def _extract_bare_marks(key: KeyText, question: QuestionKey) -> KeyText:
    """Read '(1)' as a mark if all such numbers are 1, or if they repeat and add up to `max_score`."""
    first, *rest = _BARE_MARK.split(key.text)
    points, texts = list(map(float, rest[::2])), [first, *rest[1::2]]
    if key.marks or len(set(points)) == len(points) or not (set(points) == {1} or sum(points) == question.max_score):
        return key
    return KeyText("".join(texts), tuple(zip(accumulate(map(len, texts)), points, strict=False)))


def _find_scored_count(question: QuestionKey) -> int:
    """Return a numeral of the question that no count pattern matches if it equals `max_score`, or else 0."""
    numerals = parse_instruction(question.text, question.language).numerals
    return int(question.max_score) if question.max_score > 1 and question.max_score in numerals else 0


def _assign_marks(parts: Sequence[str], key: KeyText) -> list[float] | None:
    """Return the points of each part, or None unless every part has exactly one mark."""
    weights = [points for _, points in key.marks]
    return weights if len(weights) == len(parts) and all(part.count(MARK_SENTINEL) == 1 for part in parts) else None


def _insert_sentinels(key: KeyText) -> str:
    text = key.text
    for offset, _ in reversed(key.marks):
        text = text[:offset] + MARK_SENTINEL + text[offset:]
    return text


def _split_trailing_note(text: str, question: QuestionKey) -> tuple[str, str]:
    """Separate a final note about all items, such as '(any two)' or 'etc.', from the items."""
    vocabulary = load_vocabulary(question.language)
    items, _, sentence = text.rpartition(". ")
    if items and vocabulary.scoring_note_pattern.search(fold_text(sentence)):
        return items, fold_text(sentence)
    if not (match := re.search(r"(?:\([^()]*\)|\.\.\.|(?<= )[^\W\d][\w.]*)\.?$", text)):
        return text, ""
    note = fold_text(match[0])
    patterns = (vocabulary.any_order_pattern, vocabulary.order_pattern) if note.startswith("(") else ()
    is_note = vocabulary.example_pattern.fullmatch(note.strip("().") or note) or any(p.search(note) for p in patterns)
    return (text[: match.start()], note) if is_note or find_counts(note, question.language) else (text, "")


def _split_key(text: str, question: QuestionKey) -> ItemSplit | None:
    split = split_items(text, question.language)
    if split and split.separator is Separator.SPACE:
        is_symbolic = len(split.parts) > 2 and ". " not in text
        is_symbolic &= all(len(part) == 1 or part.isdecimal() for part in split.parts)
        if is_symbolic or not (question.kind or all(part.lower() in question.text.lower() for part in split.parts)):
            return split if is_symbolic else None
    instruction = parse_instruction(question.text, question.language)
    if not split:
        is_label_string = len(text) > 2 and sorted(text.lower()) == sorted(instruction.options_by_label)
        return ItemSplit(list(text), Separator.PUNCTUATION) if is_label_string else None
    if split.separator is Separator.SPACE:
        has_options = set(map(fold_text, instruction.options)).issuperset(map(fold_text, split.parts))
        is_counted = question.kind and (question.required or instruction.counts)
        return split if has_options or is_counted else None
    is_complete = len(split.parts) in instruction.counts[:1] and not re.match(r"\S+ \S+$", split.parts[-1])
    is_complete &= instruction.has_cue(load_vocabulary(question.language).definite_pattern)
    keeps_last_part = is_complete or split.separator is not Separator.PUNCTUATION
    return split if keeps_last_part else split_last_part(split, question.language)


def _strip_frame(split: ItemSplit, instruction: Instruction, vocabulary: ItemVocabulary) -> tuple[list[str], str]:
    """Return the parts without a sentence frame or words such as 'then', and the removed words."""
    word_lists = [_ABBREVIATION_SPACE.sub("", part).split() for part in split.parts]
    known_words = vocabulary.frame_words | vocabulary.frame_verbs | vocabulary.articles
    known_words |= set(re.findall(r"\w+", instruction.text))
    first, last, removed = word_lists[0], word_lists[-1], [split.frame]
    length = _measure_frame(first[:-1], known_words, vocabulary)
    removed += first[:length]
    del first[:length]
    if length := _measure_frame(last[:0:-1], known_words, vocabulary):
        removed += last[-length:]
        del last[-length:]
    connectives = vocabulary.succession_words | vocabulary.conjunctions
    for words in word_lists:
        while len(words) > 1 and fold_text(words[0]) in connectives:
            removed.append(words.pop(0))
    if _has_succession_word(fold_text(" ".join(removed)), vocabulary) or split.separator is Separator.ARROW:
        position_words = vocabulary.initial_words | vocabulary.final_words
        word_lists = [[word for word in words if fold_text(word) not in position_words] for words in word_lists]
    return list(map(" ".join, word_lists)), fold_text(" ".join(removed))


def _measure_frame(words: Sequence[str], known_words: frozenset[str], vocabulary: ItemVocabulary) -> int:
    """Return the number of leading `words` that are known and end in a frame verb or a marker of examples."""
    length = 0
    for index, word in enumerate(fold_text(word).strip(".") for word in words):
        if word in vocabulary.frame_verbs or vocabulary.example_pattern.fullmatch(word):
            length = index + 1
        elif word not in known_words:
            break
    return length


def _has_succession_word(text: str, vocabulary: ItemVocabulary) -> bool:
    return not vocabulary.succession_words.isdisjoint(text.split())


def _is_well_formed(part: str) -> bool:
    """Reject half of a bracketed tuple, and half of 'Nord- und Ostsee'."""
    is_balanced = sum(map(part.count, "([{")) == sum(map(part.count, ")]}"))
    return is_balanced and not _TRUNCATED_COMPOUND.search(part)


def _resolve_labels(texts: list[str], instruction: Instruction) -> list[str]:
    labels = [text.lower().strip("()") for text in texts]
    options = instruction.options_by_label
    is_labelled = all(label in options for label in labels) and not set(texts) <= set(instruction.options)
    return [options[label] for label in labels] if is_labelled else texts


def _count_longest_item(word_lists: Sequence[Sequence[str]]) -> int:
    """Return the highest number of words in an item, or in one of its alternatives."""
    return max(len(variant.split()) for words in word_lists for variant in " ".join(words).split("/"))


def _has_clause(word_lists: Sequence[Sequence[str]], vocabulary: ItemVocabulary) -> bool:
    """A final 'I' is a numeral, as in 'World War I'."""
    words = (word for words in word_lists if len(words) > 1 for word in words if word != words[-1] or len(word) > 1)
    return not vocabulary.clause_words.isdisjoint(words)

"""Finds the mentions of items in an answer, and classifies its other words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, groupby

from cas_components.kinds.items.labels import Label, find_marked_labels, parse_bare_label, resolve_labels
from cas_components.kinds.items.terms import WRONG_ITEM, ItemTerms
from cas_components.kinds.items.tokens import Token, tokenize_items
from cas_components.linguistics.term_equality import TermRelation
from cas_pipeline.text import strip_accents

MAX_TOKEN_COUNT = 120
MAX_OTHER_WORD_COUNT = 30
"""An answer with more words that no item has is prose."""
MAX_PAIR_COUNT = 800
"""Bounds the comparisons of such words with the words of the items."""
MAX_COMPARED_WORDS = 5
MIN_REMARK_LENGTH = 5
"""A shorter phrase for 'I don't know' may be an item, such as a symbol."""
MAX_ITEM_WORDS = 2
"""A longer run of unknown words is an explanation rather than an item."""


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    """The range of its tokens."""
    item_index: int | None
    """`WRONG_ITEM` for a wrong item, and None for an unknown one."""
    is_certain: bool = True

    @property
    def is_hit(self) -> bool:
        return self.item_index not in (None, WRONG_ITEM)


@dataclass
class ParsedAnswer:
    tokens: list[Token]
    has_only_labels: bool
    """Whether it refers to the options of the question by their labels. `tokens` then has the options."""
    labels: dict[int, Label]
    """By token index."""
    mentions: list[Mention] = field(default_factory=list)
    negator_indices: list[int] = field(default_factory=list)
    unknown_word_count: int = 0
    """The unknown words beside mentions. They may be further items, or may change the meaning of a mention."""

    @property
    def is_prose(self) -> bool:
        """Whether it has so many unknown words that it may paraphrase the items."""
        lengths = (mention.end - mention.start for mention in self.mentions if not mention.is_certain)
        return self.unknown_word_count + sum(length for length in lengths if length > MAX_ITEM_WORDS) > MAX_ITEM_WORDS

    def get_unmatched_indices(self) -> list[int]:
        matched = {index for mention in self.mentions for index in range(mention.start, mention.end)}
        matched |= {*self.labels, *self.negator_indices}
        return [index for index in range(len(self.tokens)) if index not in matched]

    def join_tokens(self, start: int, end: int) -> str:
        return " ".join(token.text for token in self.tokens[start:end])


def parse_answer(text: str, terms: ItemTerms) -> ParsedAnswer | None:
    """Return the mentions of `text` in written order, or None if it is too long or says 'I don't know'."""
    resolved = resolve_labels(text, terms)
    tokens = _strip_ignorance_remark(tokenize_items(resolved, terms.vocabulary, terms.is_single_number), terms)
    other_word_count = sum(not (token.is_label or terms.is_item_word(token)) for token in tokens)
    pair_count = other_word_count * len(terms.key.items) * terms.max_word_count
    if not 0 < len(tokens) <= MAX_TOKEN_COUNT or other_word_count > MAX_OTHER_WORD_COUNT or pair_count > MAX_PAIR_COUNT:
        return None
    answer = ParsedAnswer(tokens, resolved != text, find_marked_labels(tokens, terms))
    _match_spans(answer, terms.max_word_count + 1, lambda span: _find_literal(span, terms))
    _match_spans(answer, min(terms.max_word_count + 1, MAX_COMPARED_WORDS), lambda span: _find_equal(span, terms))
    answer.mentions = [mention for mention in answer.mentions if not _repeats_question(answer, mention, terms)]
    if not answer.mentions and _expresses_ignorance(tokens, terms):
        return None
    _add_labels_and_negators(answer, terms)
    for _, indices in groupby(answer.get_unmatched_indices(), lambda index: answer.tokens[index].segment):
        _classify_segment(answer, list(indices), terms)
    answer.mentions.sort(key=lambda mention: mention.start)
    return answer


def _match_spans(answer: ParsedAnswer, max_length: int, find: Callable[[Sequence[Token]], int | None]) -> None:
    """Add a mention for each run of unmatched tokens that `find` accepts, the leftmost and longest first."""
    unmatched = set(answer.get_unmatched_indices())
    for start in sorted(unmatched):
        for end in range(start + max_length, start, -1):
            if unmatched.issuperset(range(start, end)) and (index := find(answer.tokens[start:end])) is not None:
                answer.mentions.append(Mention(start, end, index))
                unmatched.difference_update(range(start, end))


def _find_literal(tokens: Sequence[Token], terms: ItemTerms) -> int | None:
    """A longer item takes priority even in another inflection: 'organ systems' does not mention 'organ'."""
    if (index := terms.find_exact(tokens)) is None:
        extends_item = terms.find_exact(tokens[:1]) is not None or terms.find_exact(tokens[-1:]) is not None
        is_phrase = extends_item and not any(map(terms.is_frame_word, tokens)) and not terms.is_numeric
        if not is_phrase or all(map(terms.is_item_word, tokens)) or tokens[0].segment != tokens[-1].segment:
            return None
        text = " ".join(token.text for token in tokens)
        is_wrong = terms.excludes_term(text) and terms.differs_from_remaining(text, ())
        return WRONG_ITEM if is_wrong else _find_equal(tokens, terms)
    if tokens[0].field == tokens[-1].field:
        return index
    has_punctuation = index != WRONG_ITEM and not set(terms.key.items[index].text).isdisjoint(",.>→")
    return index if has_punctuation else None


def _find_equal(tokens: Sequence[Token], terms: ItemTerms) -> int | None:
    is_field = len(tokens) == 1 and (tokens[0].separators or not tokens[0].segment)
    is_frame = all(map(terms.is_frame_word, tokens)) and not (terms.is_numeric and is_field)
    if tokens[0].segment != tokens[-1].segment or is_frame:
        return None
    return terms.find_related(" ".join(token.text for token in tokens), TermRelation.SAME)


def _repeats_question(answer: ParsedAnswer, mention: Mention, terms: ItemTerms) -> bool:
    """Test for the 12 of 'The factors of 12 are 1, 2, ...', which is not offered as an item."""
    tokens = answer.tokens[max(mention.start - 1, 0) : mention.end + 1]
    *phrase, verb = (token.folded for token in tokens)
    is_subject = mention.start > 0 and verb in terms.vocabulary.frame_verbs and tokens[0].segment == tokens[-1].segment
    return is_subject and mention is not answer.mentions[-1] and " ".join(phrase) in terms.key.instruction.text


def _expresses_ignorance(tokens: Sequence[Token], terms: ItemTerms) -> bool:
    words = [strip_accents(token.folded).replace("'", "") for token in tokens]
    return terms.language.expresses_ignorance(words, terms.key.instruction.text.split())


def _strip_ignorance_remark(tokens: list[Token], terms: ItemTerms) -> list[Token]:
    """Remove a final clause such as 'I forgot the rest', whose negation denies no item."""
    vocabulary = terms.vocabulary
    is_start = [token.separators or token.is_label or token.folded in vocabulary.contrast_words for token in tokens]
    start = max(compress(range(len(tokens)), is_start), default=0)
    remark = [token for token in tokens[start:] if not (token.is_label or token.folded in vocabulary.remainder_words)]
    if not start or any(map(terms.is_item_word, tokens[start:])):
        return tokens
    is_long = sum(len(token.text) for token in remark) >= MIN_REMARK_LENGTH
    return tokens[:start] if is_long and _expresses_ignorance(remark, terms) else tokens


def _add_labels_and_negators(answer: ParsedAnswer, terms: ItemTerms) -> None:
    for index in answer.get_unmatched_indices():
        word = answer.tokens[index].folded
        if label := parse_bare_label(answer.tokens, index, terms):
            answer.labels[index] = label
        elif terms.vocabulary.negation_pattern.fullmatch(word) or word in terms.vocabulary.exclusion_words:
            answer.negator_indices.append(index)


def _classify_segment(answer: ParsedAnswer, indices: list[int], terms: ItemTerms) -> None:
    """Classify the unmatched tokens at `indices`, which belong to one segment."""
    tokens = answer.tokens
    indices = list(_extract_wrong_words(answer, indices, terms))
    content = [index for index in indices if not terms.is_connective(tokens[index])]
    for mention in answer.mentions:
        # In "I think Cl", the symbol of iodine is a pronoun.
        is_homograph = terms.is_frame_word(tokens[mention.start]) and mention.end == mention.start + 1
        mention.is_certain &= not (is_homograph and mention.end in indices and not tokens[mention.end].separators)
    if not content:
        return
    segment = tokens[content[0]].segment
    neighbors = [
        mention
        for mention in answer.mentions
        if tokens[mention.start].segment <= segment <= tokens[mention.end - 1].segment
    ]
    is_given = all(terms.is_question_word(tokens[index]) for index in content)
    if neighbors:
        if not is_given or any(_continues_question_phrase(answer, mention, content, terms) for mention in neighbors):
            answer.unknown_word_count += len(content)
            for mention in neighbors:
                mention.is_certain = False
    elif not (is_given and _is_introduction(tokens, indices, terms)):
        answer.mentions.append(_classify_unknown_item(answer, content[0], content[-1] + 1, terms))


def _extract_wrong_words(answer: ParsedAnswer, indices: list[int], terms: ItemTerms) -> Iterator[int]:
    """Add a mention for each wrong item that only spaces separate from others, and yield the remaining indices."""
    hits = {mention.item_index for mention in answer.mentions}
    is_bare_list = len(hits) > 1 and not answer.tokens[-1].segment and len(answer.tokens) <= len(terms.key.items)
    for index in indices:
        token = answer.tokens[index]
        is_in_frame = index - 1 in indices and not token.separators and answer.tokens[index - 1].text.isalpha()
        is_number = terms.is_numeric and terms.max_word_count == 1 and token.text.lstrip("-")[:1].isdecimal()
        if (is_number and not is_in_frame) or (is_bare_list and terms.differs_from_remaining(token.text, hits)):
            answer.mentions.append(_classify_unknown_item(answer, index, index + 1, terms))
        else:
            yield index


def _continues_question_phrase(answer: ParsedAnswer, mention: Mention, content: list[int], terms: ItemTerms) -> bool:
    """Test for 'carbon dioxide' where the item is 'carbon' and the question has that phrase."""
    words = [token.folded for token in answer.tokens[mention.end - 1 : mention.end + 1]]
    return mention.end in content and " ".join(words) in terms.key.instruction.text


def _is_introduction(tokens: Sequence[Token], indices: list[int], terms: ItemTerms) -> bool:
    """Test whether words of the question introduce the items, rather than being offered as one."""
    following = tokens[indices[-1] + 1 : indices[-1] + 2]
    has_colon = any(":" in token.separators for token in following)
    return has_colon or any(tokens[index].folded in terms.vocabulary.frame_verbs for index in indices)


def _complete_ellipsis(answer: ParsedAnswer, text: str, end: int, terms: ItemTerms) -> int | None:
    """Return the item of 'red' in 'red and white blood cells', or of 'Wind-' in 'Wind- und Solarenergie'."""
    following = [mention for mention in answer.mentions if mention.start >= end and mention.is_certain]
    if not (mention := min(following, key=lambda mention: mention.start, default=None)):
        return None
    separators = answer.tokens[end].separators.split()
    if text.endswith("-") or separators[:1] == ["-"]:
        start = text.removesuffix("-")
    elif mention.start == end and not terms.vocabulary.conjunctions.isdisjoint(separators):
        start = f"{text} "
    else:
        return None
    return terms.find_completed(start, answer.join_tokens(mention.start, mention.end))


def _has_ambiguous_dash(answer: ParsedAnswer, index: int, terms: ItemTerms) -> bool:
    """Test for a minus sign that may be a bullet, or for a dash that may be a minus sign."""
    token, texts = answer.tokens[index], [item.text for item in terms.key.items]
    if token.separators.endswith("-"):
        return f"-{token.text}" in texts
    return token.text.startswith("-") and token.text[1:] in texts and not any(text.startswith("-") for text in texts)


def _classify_unknown_item(answer: ParsedAnswer, start: int, end: int, terms: ItemTerms) -> Mention:
    text = answer.join_tokens(start, end)
    if (index := _complete_ellipsis(answer, text, end, terms)) is not None:
        return Mention(start, end, index)
    new_words = [token.text for token in answer.tokens[start:end] if not terms.is_question_word(token)]
    if len(new_words) == len("".join(new_words)) == 1 and new_words[0].isalpha():
        text = new_words[0]  # The letter of "vitamin C".
    if terms.differs_from_remaining(text, {mention.item_index for mention in answer.mentions if mention.is_certain}):
        is_certain = terms.excludes_term(text) and not _has_ambiguous_dash(answer, start, terms)
        return Mention(start, end, WRONG_ITEM, is_certain)
    index = terms.find_related(text, TermRelation.PROBABLY_SAME)
    index = terms.find_overlapping(answer.tokens[start:end]) if index is None else index
    return Mention(start, end, index, is_certain=False)

"""Looks up the words of an answer among the items of a key and the known wrong items."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from cas_components.kinds.items.categories import find_members
from cas_components.kinds.items.comparison import MIN_STEM_LENGTH
from cas_components.kinds.items.item_key import ItemKey
from cas_components.kinds.items.splitting import Separator, normalize_lines, split_items, split_last_part
from cas_components.kinds.items.tokens import Token, tokenize_items
from cas_components.kinds.items.vocabulary import fold_text, load_vocabulary
from cas_components.kinds.question_key import QuestionKey
from cas_components.linguistics.term_equality import TermRelation
from cas_pipeline.text import fold_compatibility

WRONG_ITEM = -1
"""The item index of a term that is known to be wrong."""
MIN_MODIFIER_LENGTH = 3
"""The first part of a compound has at least this many letters, so 'traction' is no compound of 'action'."""

type TermComparator = Callable[[str, str], TermRelation]


class ItemTerms:
    """The terms of one key. Each table is built at its first use, since most parsed keys compare no answer."""

    def __init__(self, key: ItemKey, question: QuestionKey, compare: TermComparator) -> None:
        self.key, self.question, self._compare = key, question, compare
        self.language, self.vocabulary = question.language, load_vocabulary(question.language)

    def find_exact(self, tokens: Sequence[Token]) -> int | None:
        """Return the index of the item that has the words of `tokens`."""
        return self._indices_by_words.get(self._get_words(tokens))

    def find_related(self, text: str, relation: TermRelation) -> int | None:
        """Return the index of the only item to which `text` has `relation`."""
        indices = {index for term, index in self._terms if self._compare(text, term) is relation}
        return indices.pop() if len(indices) == 1 else None

    def find_overlapping(self, tokens: Sequence[Token]) -> int | None:
        """Return the index of the item that shares most stems with `tokens`, if it shares half of its own."""
        words = [token.folded for token in tokens]
        shares = [
            (sum(any(_share_stem(word, other) for other in words) for word in item_words) / len(item_words), index)
            for index, item_words in self._distinctive_words
            if item_words and self._compare(" ".join(words), self.key.items[index].text) is not TermRelation.DIFFERENT
        ]
        share, index = max(shares, default=(0, None))
        return index if share >= 0.5 else None

    def find_option(self, option: str) -> int | None:
        """Return the index of the item that `option`, or a wrong answer, names."""
        terms = sorted(self._item_terms, key=lambda pair: pair[0] != option)
        return next((index for term, index in terms if self._compare(option, term) is TermRelation.SAME), None)

    def find_completed(self, start: str, following: str) -> int | None:
        """Return the index of the item that consists of `start` and an ending of `following`."""
        start, following = fold_text(start), fold_text(following)
        terms = ((fold_text(term), index) for term, index in self._item_terms)
        indices = {index for term, index in terms if term.startswith(start) and following.endswith(term[len(start) :])}
        return indices.pop() if len(indices) == 1 else None

    def is_item_word(self, token: Token) -> bool:
        return token.folded in self._item_words

    def differs_from_remaining(self, text: str, mentioned_indices: Collection[int | None]) -> bool:
        """Test for positive evidence that `text` is no further item. If all are mentioned, it must differ from each."""
        relations = defaultdict(set)
        for term, index in self._item_terms:
            relations[index].add(self._compare(text, term))
        indices = relations.keys() - mentioned_indices or relations.keys()
        return all(relations[index] - {TermRelation.UNKNOWN} == {TermRelation.DIFFERENT} for index in indices)

    def excludes_term(self, text: str) -> bool:
        """Test whether `text` is wrong if it is no item. Without a count, a key may omit members of a closed class."""
        key = self.key
        is_counted = key.count or len(key.items) in key.instruction.numerals
        is_bounded = is_counted or self.has_options or key.has_cue(self.vocabulary.order_pattern)
        return self.is_complete and bool(is_bounded or not find_members(text, self.language))

    def is_single_number(self, digits: str) -> bool:
        """Test whether `digits`, such as '2,5', is one number rather than a list without spaces."""
        value = self.language.parse_number(digits)
        values = [self.language.parse_number(word) for item in self.key.items for word in item.text.split()]
        return value is not None and any(other == value or other % 1 for other in values if other is not None)

    def is_frame_word(self, token: Token) -> bool:
        return token.folded in self._frame_words

    def is_connective(self, token: Token) -> bool:
        return self.is_frame_word(token) or token.folded in self.vocabulary.succession_words

    def is_question_word(self, token: Token) -> bool:
        """Test whether the question or the key's frame has `token`, in any inflection."""
        return token.folded in self._question_words or self.language.stem(token.text.lower()) in self._question_words

    @cached_property
    def is_numeric(self) -> bool:
        return all(item.text.lstrip("-%$€£")[:1].isdecimal() for item in self.key.items)

    @cached_property
    def has_options(self) -> bool:
        """Whether the question offers every item among its options."""
        indices = {self.find_option(option) for option in self.key.instruction.options}
        return indices >= set(range(len(self.key.items)))

    @cached_property
    def is_complete(self) -> bool:
        """Whether the question shows that the key has all right items."""
        key, vocabulary = self.key, self.vocabulary
        if self.has_options or key.has_cue(vocabulary.order_pattern):
            return True
        if 0 < key.count < len(key.items):  # "two of the five senses"
            return len(key.items) in key.instruction.numerals and not key.has_cue(vocabulary.example_pattern)
        return not key.is_open and key.has_cue(vocabulary.definite_pattern)

    @cached_property
    def max_word_count(self) -> int:
        return max(map(len, self._indices_by_words), default=0)

    @cached_property
    def item_indices(self) -> list[int]:
        """An item that occurs twice has the index of its first occurrence."""
        texts = [item.text for item in self.key.items]
        return list(map(texts.index, texts))

    @cached_property
    def _item_terms(self) -> list[tuple[str, int]]:
        pairs = zip(self.key.items, self.item_indices, strict=True)
        return [(term, index) for item, index in pairs for term in dict.fromkeys((item.text, *item.variants))]

    @cached_property
    def _terms(self) -> list[tuple[str, int]]:
        options = self.key.instruction.options if self.has_options else ()
        wrong_terms = [*options, *self.key.rejected, *self._split_wrong_answers()]
        return self._item_terms + [(term, WRONG_ITEM) for term in wrong_terms if self.find_option(term) is None]

    @cached_property
    def _indices_by_words(self) -> dict[tuple[str, ...], int | None]:
        """The words of each term and of its short forms, unless they belong to several items."""
        token_lists = [(tokenize_items(term, self.vocabulary), index) for term, index in self._terms]
        short_forms = [
            (short_form, index) for tokens, index in token_lists for short_form in self._generate_short_forms(tokens)
        ]
        indices: dict[tuple[str, ...], int | None] = {}
        for entries in (short_forms, token_lists):
            pairs = {(self._get_words(tokens), index) for tokens, index in entries}
            counts = Counter(words for words, _ in pairs)
            indices |= {words: index if counts[words] == 1 else None for words, index in pairs}
        return indices

    @cached_property
    def _is_case_sensitive(self) -> bool:
        """Whether two items differ only in case, as the genotypes AA and Aa do, or all are chemical symbols."""
        texts = {item.text for item in self.key.items}
        are_symbols = all(len(text) <= 2 and text.istitle() for text in texts) and max(map(len, texts)) == 2
        return are_symbols or len(set(map(fold_compatibility, texts))) < len(texts)

    @cached_property
    def _frame_words(self) -> frozenset[str]:
        """None, if the items themselves are function words."""
        vocabulary = self.vocabulary
        words = vocabulary.frame_words | vocabulary.frame_verbs | vocabulary.articles | vocabulary.contrast_words
        function_words = words | vocabulary.clause_words
        texts = [fold_text(item.text) for item in self.key.items]
        return frozenset() if all(len(text) > 1 and text in function_words for text in texts) else words

    @cached_property
    def _item_words(self) -> set[str]:
        return {token.folded for term, _ in self._item_terms for token in tokenize_items(term, self.vocabulary)}

    @cached_property
    def _question_words(self) -> set[str]:
        tokens = tokenize_items(f"{self.key.instruction.text} {self.key.frame}", self.vocabulary)
        return {form for token in tokens for form in (token.folded, self.language.stem(token.folded))}

    @cached_property
    def _distinctive_words(self) -> list[tuple[int, list[str]]]:
        """For each term of an item, the words that no other item has."""
        word_lists = [
            (index, [token.folded for token in tokenize_items(term, self.vocabulary) if not self.is_frame_word(token)])
            for term, index in self._item_terms
        ]
        return [
            (index, [word for word in words if not any(word in others for i, others in word_lists if i != index)])
            for index, words in word_lists
        ]

    def _get_words(self, tokens: Sequence[Token]) -> tuple[str, ...]:
        return tuple(token.text if self._is_case_sensitive else self._fold_case(token.text) for token in tokens)

    def _fold_case(self, word: str) -> str:
        return self.language.get_match_key(fold_compatibility(word))

    def _generate_short_forms(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """Yield `tokens` without articles, and without words of the question: 'Atlantic' for 'Atlantic Ocean'.

        If the question gives all items, each distinctive word identifies its item.
        """
        if len(tokens) > 1 and self._frame_words:
            tokens = [token for token in tokens[:-1] if token.folded not in self.vocabulary.articles] + tokens[-1:]
            yield tokens
        if len(tokens) > 1 and len(self.key.instruction.options) == len(self.key.items) and self.has_options:
            yield from ([token] for token in tokens if self._is_distinctive(token))
        is_new = [not self.is_question_word(token) for token in tokens]
        if any(is_new) and not all(is_new):
            start, end = is_new.index(True), len(tokens) - is_new[::-1].index(True)
            yield tokens[:end]
            if all(self._is_shared(token) for token in tokens[:start]):
                yield tokens[start:end]

    def _is_distinctive(self, token: Token) -> bool:
        item_count = sum(token.folded in fold_text(item.text) for item in self.key.items)
        return item_count == 1 and len(token.text) > 2 and not self.is_connective(token)

    def _is_shared(self, token: Token) -> bool:
        return all(token.folded in fold_text(item.text) for item in self.key.items)

    def _split_wrong_answers(self) -> Iterator[str]:
        for text in map(normalize_lines, self.question.wrong_answers):
            split = split_items(text, self.language)
            is_list = split and split.separator is not Separator.SPACE
            yield from split_last_part(split, self.language).parts if split and is_list else [text]


def _share_stem(first: str, second: str) -> bool:
    """Test for a long common prefix, or for a part of a compound, such as 'light' and 'sunlight'."""
    shorter, longer = sorted((first, second), key=len)
    if len(shorter) < MIN_STEM_LENGTH:
        return shorter == longer
    is_compound = longer.endswith(shorter) and len(longer) - len(shorter) >= MIN_MODIFIER_LENGTH
    return is_compound or longer.startswith(shorter[: max(MIN_STEM_LENGTH, len(shorter) - 2)])

"""Finds evidence that the words of an answer to a language task are wrong, and not just different from the key."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import filterfalse

from cas_components.kinds.base import Outcome
from cas_components.kinds.exact.rules import share_group
from cas_components.kinds.exact.task import Task
from cas_components.kinds.exact.tokens import Tokens, contains_sequence
from cas_components.kinds.exact.vocabulary import Vocabulary, WordRelation
from cas_components.kinds.exact.word_order import is_order_error
from cas_components.linguistics.question_topics import GRAMMAR_TOPICS, Topic

MIN_SIMILARITY_FOR_HALF = 0.6
"""An undecided translation that shares this much of its words with the key is proposed half of the points."""

_ERRORS = frozenset({WordRelation.INFLECTION, WordRelation.MISSPELLING, WordRelation.CONTRAST})


@dataclass(frozen=True)
class DifferenceFinder:
    """Compares lower-case words with expanded contractions."""

    expected: Tokens
    task: Task
    vocabulary: Vocabulary

    def judge_words(self, words: Tokens) -> Outcome:
        """Return the outcome for `words`, which differ from `expected`. It is decided only on positive evidence."""
        return (
            self._judge_order(words)
            or self._judge_substitutions(words)
            or self._judge_given_words(words)
            or self._judge_verb_forms(words)
            or self._judge_named_word(words)
            or self._propose_share(words)
        )

    @property
    def _is_translation(self) -> bool:
        return self.task.has_topic(Topic.TRANSLATION)

    def _judge_order(self, words: Tokens) -> Outcome | None:
        if sorted(words) != sorted(self.expected):
            return None
        is_error = is_order_error(words, self.expected, self.vocabulary) or contains_sequence(self.task.words, words)
        return Outcome(0.0 if is_error else 0.5, "other word order", is_error)

    def _judge_substitutions(self, words: Tokens) -> Outcome | None:
        """Judge an answer that has as many words as the key, word by word."""
        if len(words) != len(self.expected):
            return None
        pairs = [(word, expected) for word, expected in zip(words, self.expected, strict=True) if word != expected]
        relations = [self._relate_words(*pair) for pair in pairs]
        if set(relations) == {WordRelation.INTERCHANGEABLE}:
            return Outcome(1.0, WordRelation.INTERCHANGEABLE.value, is_decided=False)
        is_open = self.task.gap_count and not self.task.cue_words and not self.task.offers_choice(words, self.expected)
        if is_open and all(self._may_fill_same_gap(*pair) for pair in pairs):
            return Outcome(0.0, WordRelation.SAME_CLASS.value, is_decided=False)
        errors = _ERRORS if self._is_translation else _ERRORS | {WordRelation.SAME_CLASS}
        # Another word may require other inflections around it, but it never requires a misspelling.
        if set(relations) <= errors or (WordRelation.MISSPELLING in relations and len(pairs) <= 2):
            return Outcome(0.0, next(relation for relation in relations if relation in errors).value)
        return None

    def _may_fill_same_gap(self, word: str, expected: str) -> bool:
        """Test whether a gap without a cue may allow both words, as "This is ___ book" allows "my" and "his"."""
        rules = self.vocabulary.rules
        if not share_group(word, expected, rules.open_classes) or share_group(word, expected, rules.paradigms):
            return False
        if rules.articles.issuperset((word, expected)):
            return not self.task.has_topic(Topic.ARTICLE)
        is_personal = share_group(word, word, rules.persons) and not self._is_translation
        return is_personal or not self.vocabulary.are_contrasting(word, expected)

    def _relate_words(self, word: str, expected: str) -> WordRelation:
        relation, rules = self.vocabulary.relate_words(word, expected), self.vocabulary.rules
        if relation != WordRelation.INFLECTION or not self.task.has_topic(Topic.TRANSLATION, Topic.OPEN_FORM):
            return relation
        is_variant = any(ending.sub("", word) == ending.sub("", expected) for ending in rules.interchangeable_endings)
        is_open = self.task.has_topic(Topic.OPEN_FORM) and word not in self.task.words
        return WordRelation.UNKNOWN if is_open else WordRelation.INTERCHANGEABLE if is_variant else relation

    def _judge_given_words(self, words: Tokens) -> Outcome | None:
        """Judge an answer that copies the question."""
        if self.task.offers_choice(words, self.expected):
            return Outcome(0.0, "other option")
        is_part = contains_sequence(self.expected, words) or contains_sequence(words, self.expected)
        if contains_sequence(self.task.words, words) and (not is_part or words == self.task.source_words):
            return Outcome(0.0, "repeats the question")
        return None

    def _judge_named_word(self, words: Tokens) -> Outcome | None:
        """Fail any other short text if the question names the word whose form it asks for."""
        task, rules = self.task, self.vocabulary.rules
        content = set(self.expected).difference(rules.form_words, rules.articles, *rules.word_classes)
        if len(content) != 1 or len(words) > len(self.expected) + 1 or not content.isdisjoint(words):
            return None
        form, is_grammar = content.pop(), task.has_topic(*GRAMMAR_TOPICS)
        cues = [word for word in task.cue_words if not task.rules.grammar_term.search(word)]
        # The lemma dictionary lacks some strong forms, such as "biss" for "beißen".
        has_cue = is_grammar and task.gap_count and any(cue[0] == form[0] for cue in cues)
        has_cue = has_cue or any(self.vocabulary.are_forms(word, form) for word in (task.words if is_grammar else cues))
        is_closed = not task.has_topic(Topic.TRANSLATION, Topic.OPEN_FORM) and not words[0].isdecimal()
        return Outcome(0.0, "other form") if has_cue and is_closed else None

    def _judge_verb_forms(self, words: Tokens) -> Outcome | None:
        """Judge an answer that differs from the key only in auxiliaries, negation and inflection."""
        rules, negations = self.vocabulary.rules, self.vocabulary.language.lexicon.negations
        content, expected = (tuple(w for w in side if w not in rules.form_words) for side in (words, self.expected))
        if len(content) != len(expected):
            return None
        if self.vocabulary.language.is_verb_second:
            # An auxiliary moves the main verb to the end of its clause.
            shared = set(content) & set(expected)
            content, expected = (tuple(sorted(side, key=shared.__contains__)) for side in (content, expected))
        relations = {self.vocabulary.relate_words(*pair) for pair in zip(content, expected, strict=True)}
        if not relations <= {WordRelation.SAME, WordRelation.INFLECTION, WordRelation.MISSPELLING}:
            return None
        if negations.isdisjoint(words) != negations.isdisjoint(self.expected):
            return Outcome(0.0, "other polarity")
        has_variants = any(len(group & (set(words) ^ set(self.expected))) > 1 for group in rules.interchangeable)
        has_variants |= not rules.clitics.keys().isdisjoint(words + self.expected)
        if has_variants or self.task.has_topic(Topic.TRANSLATION, Topic.OPEN_FORM):
            return Outcome(float(self._is_translation), "other form", is_decided=False)
        return Outcome(0.0, "other form")

    def _propose_share(self, words: Tokens) -> Outcome:
        rules = self.vocabulary.rules
        content, expected = (list(filterfalse(rules.is_function_word, side)) for side in (words, self.expected))
        changed = set(self.expected) - set(self.task.words)
        is_changed_part = changed <= set(words) <= set(self.expected) and len(changed) < len(self.expected)
        if (content and content == expected) or (is_changed_part and not self._is_translation):
            return Outcome(1.0, "other function words", is_decided=False)
        if contains_sequence(words, self.expected) or "".join(words) == "".join(self.expected):
            return Outcome(0.5, "additional words", is_decided=False)
        is_similar = len(words) > 2 and SequenceMatcher(None, words, self.expected).ratio() >= MIN_SIMILARITY_FOR_HALF
        return Outcome(0.5 if is_similar and self._is_translation else 0.0, "other wording", is_decided=False)

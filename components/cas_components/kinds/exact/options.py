"""Keys that select among given options: multiple choice, single letters, and true or false."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from cas_components.kinds.base import Outcome
from cas_components.kinds.exact.frames import strip_term_frame
from cas_components.kinds.exact.rules import list_instruction_rules
from cas_components.kinds.exact.task import Task
from cas_components.kinds.exact.tokens import contains_sequence, split_words
from cas_components.linguistics.question_topics import Topic
from cas_pipeline.text import lowercase

OPTION_LABELS = "abcdefgh"

_LABEL_IN_QUESTION = re.compile(r"(?<![^\s,;:?])[(\[]?([A-Ha-h])(?:[)\]]|[.:](?= )| ?- )")
_LABEL_WITH_TEXT = re.compile(r"[(\[]?([A-Ha-h])(?:[)\].:,]| -| (?=[(\w]))\s*(.+)")
_TEXT_WITH_LABEL = re.compile(r"(.+) \(([A-Ha-h])\)")
_LABEL_IN_REASON = re.compile(r"(?<![\w'°])(?:[A-Hb-h]\b|a\b(?! \w))")
"""Before a word, "a" is an article."""
_SENTENCE_BOUNDARY = re.compile(r"(?<=\w{3})[.?] (?=[A-ZÄÖÜ])")
_REASON_SEPARATOR = re.compile(r"[,.;:!(]| - ")


@dataclass(frozen=True)
class OptionKey:
    """The labels of the correct options, or one letter if the question lists no options."""

    labels: frozenset[str]
    options: Mapping[str, str]
    """The text of each option, by lower-case label."""
    task: Task
    text: str = ""
    """The single letter as written."""

    def compare_answer(self, answer: str) -> Outcome | None:
        if labels := _read_labels(answer, self.options, self.task):
            return self._compare_labels(labels, answer)
        choice, *reasons = self.task.rules.reason_word.split(answer, maxsplit=1)
        if not reasons or not (labels := _read_labels(choice.rstrip(","), self.options, self.task)):
            return None
        outcome = self._compare_labels(labels, answer)
        if self.task.rules.hedge_pattern.search(lowercase(reasons[0])) or self._names_other_option(reasons[0], labels):
            return outcome._replace(evidence="the reason may change the choice", is_decided=False)
        return outcome

    def _names_other_option(self, reason: str, labels: frozenset[str]) -> bool:
        """Test whether `reason` has the label or the text of an option that is not in `labels`."""
        other_labels, words = set(self.options or OPTION_LABELS) - labels, split_words(reason)
        if not other_labels.isdisjoint(map(str.lower, _LABEL_IN_REASON.findall(reason))):
            return True
        return any(contains_sequence(words, split_words(self.options.get(label, ""))) for label in other_labels)

    def _compare_labels(self, labels: frozenset[str], answer: str) -> Outcome:
        if labels == self.labels:
            # A letter that cannot be the label of an option may be a symbol, whose case counts.
            is_decided = self.labels <= set(OPTION_LABELS) or self.text in answer
            return Outcome(1.0, "" if is_decided else "other case", is_decided)
        if len(self.labels) == 1 and len(labels) > 1:
            return Outcome(0.0, "several options", is_decided=bool(self.options))
        if labels.isdisjoint(self.labels):
            return Outcome(0.0, "other option")
        # Teachers differ in whether a partly correct selection earns points.
        share = max(0, len(labels & self.labels) - len(labels - self.labels)) / len(self.labels)
        return Outcome(share, "other selection of options", False, tuple(sorted(self.labels - labels)))


@dataclass(frozen=True)
class TruthKey:
    value: bool
    task: Task

    def compare_answer(self, answer: str) -> Outcome | None:
        text = _strip_answer_frame(answer, self.task)
        statement, *reasons = _REASON_SEPARATOR.split(self.task.rules.reason_word.sub(", ", text), maxsplit=1)
        if (value := _read_truth_value(statement, self.task)) is None:
            return None
        reason_values = {_read_truth_value(word, self.task) for word in split_words("".join(reasons)) if len(word) > 3}
        is_decided = (not value) not in reason_values
        is_decided &= not self.task.rules.hedge_pattern.search(lowercase(text[len(statement) :]))
        if value != self.value:
            return Outcome(0.0, "other truth value", is_decided)
        if is_decided and not self.task.has_topic(Topic.OPEN_ANSWER):
            return Outcome(1.0)
        return Outcome(1.0, "the reason is not checked", is_decided=False)


def parse_option_key(key: str, task: Task) -> OptionKey | None:
    """Return the options that `key` selects by label or by text, or the single letter that it is."""
    options = _find_options(task.text)
    if options:
        labels = _read_labels(key, options, task)
        is_order = labels and len(labels) > 1 and not task.language.lexicon.sequence_words.isdisjoint(task.words)
        is_selection = labels and labels < options.keys() and not is_order
        return OptionKey(labels, options, task) if labels and is_selection else None
    if (match := _LABEL_WITH_TEXT.fullmatch(key)) and re.fullmatch(r"\(?\w\)[^()]+", key):
        return OptionKey(frozenset(match[1].lower()), {match[1].lower(): _normalize_option(match[2])}, task)
    letter = key.strip("()[]. ")
    return (
        OptionKey(frozenset([lowercase(letter)]), {}, task, letter) if len(letter) == 1 and letter.isalpha() else None
    )


def parse_truth_key(key: str, task: Task) -> TruthKey | None:
    """Return the truth value that `key` is. A synonym or an initial counts only if the question asks for one."""
    word = lowercase(key.strip(".! "))
    if not task.has_topic(Topic.TRUTH) and word not in (*task.rules.truth_keys, "true", "false"):
        return None
    value = _read_truth_value(word, task)
    return None if value is None else TruthKey(value, task)


def _read_truth_value(text: str, task: Task) -> bool | None:
    word = lowercase(text.strip()).replace(" ", "_")
    for rules in list_instruction_rules(task.language):
        if word in rules.true_words or word in rules.false_words:
            return word in rules.true_words
    return None


def _find_options(question: str) -> dict[str, str]:
    """Return the options of `question`, if it has at least two whose labels are consecutive from A."""
    marks: list[re.Match[str]] = []
    for mark in _LABEL_IN_QUESTION.finditer(question):
        if mark[1].lower() == OPTION_LABELS[len(marks) : len(marks) + 1]:
            marks.append(mark)
        elif mark[1].lower() == "a" and len(marks) == 1:
            marks = [mark]
    if len(marks) < 2:
        return {}
    ends = [*(mark.start() for mark in marks[1:]), len(question)]
    texts = [question[mark.end() : end] for mark, end in zip(marks, ends, strict=True)]
    texts[-1] = _SENTENCE_BOUNDARY.split(texts[-1])[0]
    return {label: _normalize_option(text) for label, text in zip(OPTION_LABELS, texts, strict=False)}


def _normalize_option(text: str) -> str:
    return text.strip(" ,;.?").removeprefix("(").removesuffix(")")


def _find_label(text: str, options: Mapping[str, str]) -> str | None:
    """Return the label of the only option with this text. Case counts only where it distinguishes options."""
    text = _normalize_option(text)
    labels = [label for label, option in options.items() if option == text]
    labels = labels or [label for label, option in options.items() if lowercase(option) == lowercase(text)]
    return labels[0] if len(labels) == 1 else None


def _strip_answer_frame(answer: str, task: Task) -> str:
    return task.rules.answer_suffix.sub("", task.rules.answer_prefix.sub("", answer.rstrip(".! "))).strip("\"' ")


def _read_labels(answer: str, options: Mapping[str, str], task: Task) -> frozenset[str] | None:
    """Return the labels that `answer` selects, or None if a part of it is not an option."""
    text = _strip_answer_frame(answer, task)
    candidates = (answer, text, strip_term_frame(text, "", task, {*options, *split_words(" ".join(options.values()))}))
    if label := next(filter(None, (_read_label(candidate, options) for candidate in candidates)), None):
        return frozenset([label])
    lexicon = task.language.lexicon
    conjunctions = "|".join(filter(None, [lexicon.and_word, *lexicon.or_words]))
    parts = [part for part in re.split(rf"[,;&+/]| (?:{conjunctions}) ", text) if part.strip()]
    labels = [_read_label(part.strip(), options) for part in parts]
    if len(parts) == 1 and options and set(letters := re.sub(r"[ ().]", "", text.lower())) <= options.keys():
        labels = list(letters) if list(letters) == sorted(set(letters)) else [None]
    has_disjunction = "/" in text or not lexicon.or_words.isdisjoint(text.split())
    return frozenset(filter(None, labels)) if all(labels) and not has_disjunction else None


def _read_label(text: str, options: Mapping[str, str]) -> str | None:
    """Return the label of "b", "(B)", "Paris", "b) Paris" or "Paris (b)"."""
    letter = lowercase(text.strip("()[].: "))
    if len(letter) == 1 and letter in options:
        # In "a) an b) a", the letter alone may be the label of one option or the text of another.
        return letter if _find_label(text, options) in (None, letter) else None
    if label := _find_label(text, options):
        return label
    if len(letter) == 1 and letter.isalpha():
        return letter
    if (match := _LABEL_WITH_TEXT.fullmatch(text)) and _find_label(match[2], options) == match[1].lower():
        return match[1].lower()
    if (match := _TEXT_WITH_LABEL.fullmatch(text)) and _find_label(match[1], options) == match[2].lower():
        return match[2].lower()
    return None

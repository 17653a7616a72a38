"""The base class of the engines for question kinds."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple

from cas_components.kinds.question_key import KeyText, QuestionKey, QuestionKeyReader
from cas_components.linguistics.key_notation import expand_key
from cas_pipeline.cas import Cas, StringArray
from cas_pipeline.engine import Engine, Writes
from cas_pipeline.layers.kinds import KindVerdict
from cas_pipeline.text import normalize_typography

MAX_TEXT_LENGTH = 1000
"""A longer answer or key is not parsed as any kind."""


class Fit(StrEnum):
    """Whether a question is of a kind."""

    POSSIBLE = "possible"
    """The verdict passes without review only if the meaning grader and all other possible kinds agree with it."""
    CERTAIN = "certain"
    STATED = "stated"


class Outcome(NamedTuple):
    """The result of comparing an answer with one key."""

    share: float
    """The share of the points, from 0 to 1."""
    evidence: str = ""
    """Why the answer loses points or is uncertain, in a few lower-case words such as "other unit"."""
    is_decided: bool = True
    """If false, `share` is a proposal, and the answer goes to review."""
    missing: tuple[str, ...] = ()
    """The parts of the key that the answer lacks, in the key's words."""


@dataclass
class _ParsedQuestion[Key]:
    keys: list[tuple[int, Key]] = field(default_factory=list)
    """The parsed keys, each with the index of its target."""
    uncertain_keys: list[tuple[int, Key]] = field(default_factory=list)
    """Those that may be only a part of an accepted answer. A match needs review."""
    wrong_keys: list[Key] = field(default_factory=list)
    target_indices: dict[str, int] = field(default_factory=dict)
    """For the normalized text of each accepted variant, parsed or not, the index of its target."""
    has_unparsed_target: bool = False


class KindEngine[Key](Engine):
    """Compares answers with the key as one kind of question, if the question is or may be of that kind.

    A subclass sets `kind`, declares `verdicts` with its own subtype of `KindVerdict`, and defines three methods on
    plain text. The base class handles several targets, the key's notation, known wrong answers and a stated kind.
    docs/kinds/README.md has an example.
    """

    kind: ClassVar[str]
    """The name of the kind in the key's column `kind`."""
    prefers_variants: ClassVar[bool] = False
    """If true, a target with notation is parsed only as its variants; otherwise first as a whole, as "3 / 4" needs."""

    read_question = QuestionKeyReader()
    verdicts: ClassVar[Writes[Any]] = Writes(KindVerdict)

    @abstractmethod
    def parse_key(self, key: KeyText, question: QuestionKey) -> Key | None:
        """Return the parsed `key`, or None if it is not of this kind. It must reject prose quickly."""

    @abstractmethod
    def infer_fit(self, keys: Sequence[Key], question: QuestionKey) -> Fit | None:
        """Return whether `question`, which states no kind, is of this kind. `keys` is not empty."""

    @abstractmethod
    def compare_answer(self, answer: str, key: Key, question: QuestionKey) -> Outcome | None:
        """Compare `answer`, which is not blank and has normalized typography. Return None if it cannot be parsed."""

    def normalize_answer(self, answer: str) -> str:
        """Return the form of `answer` that `compare_answer` receives. By default, line breaks become spaces."""
        return normalize_typography(answer)

    def process(self, cas: Cas) -> None:
        self.process_batch([cas])

    def process_batch(self, cases: Sequence[Cas]) -> None:
        for group in self.read_question.group_by_question(cases):
            question = self.read_question(group[0])
            if question.kind not in ("", self.kind) or not question.targets:
                continue
            parsed = self._parse_question(question)
            if fit := self._get_fit(parsed, question):
                self._add_verdicts(group, fit, parsed, question)

    def _parse_question(self, question: QuestionKey) -> _ParsedQuestion[Key]:
        parsed, wrong_answers = _ParsedQuestion[Key](), list(question.wrong_answers)
        for index, target in enumerate(question.targets):
            variants = expand_key(target.text, question.language, question.text)
            has_notation = variants.accepted != (target.text,)
            keys = [] if has_notation and self.prefers_variants else self._parse_keys([target], question)
            texts = [target.text] if keys else [text for text in variants.accepted if text not in variants.uncertain]
            if has_notation and not keys:
                keys = self._parse_keys(list(map(KeyText, texts)), question)
                uncertain_keys = self._parse_keys(list(map(KeyText, variants.uncertain)), question)
                parsed.uncertain_keys += [(index, key) for key in uncertain_keys]
            parsed.keys += [(index, key) for key in keys]
            parsed.target_indices |= dict.fromkeys(map(normalize_typography, texts), index)
            parsed.has_unparsed_target |= not keys
            wrong_answers += variants.rejected
        if parsed.keys:
            parsed.wrong_keys = self._parse_keys(list(map(KeyText, wrong_answers)), question)
        return parsed

    def _parse_keys(self, texts: Sequence[KeyText], question: QuestionKey) -> list[Key]:
        keys = (self.parse_key(text, question) for text in texts if 0 < len(text.text.strip()) <= MAX_TEXT_LENGTH)
        return [key for key in keys if key is not None]

    def _get_fit(self, parsed: _ParsedQuestion[Key], question: QuestionKey) -> Fit | None:
        if question.kind:
            return Fit.STATED
        fit = self.infer_fit([key for _, key in parsed.keys], question) if parsed.keys else None
        return Fit.POSSIBLE if fit and parsed.has_unparsed_target else fit

    def _add_verdicts(
        self, cases: Sequence[Cas], fit: Fit, parsed: _ParsedQuestion[Key], question: QuestionKey
    ) -> None:
        results: dict[str, tuple[int, Outcome | None]] = {}
        for cas in cases:
            if (answer := self.normalize_answer(self.verdicts.text(cas))) not in results:
                results[answer] = self._compare_with_keys(answer, parsed, question)
            index, outcome = results[answer]
            verdict = self.verdicts.classes[0]()
            assert isinstance(verdict, KindVerdict)
            verdict.kind, verdict.fit, verdict.status = self.kind, fit.value, "unparsed"
            verdict.target = next(iter(self.read_question.targets(cas)[index:]), None)
            if outcome:
                verdict.status, verdict.share = "decided" if outcome.is_decided else "uncertain", float(outcome.share)
                verdict.evidence = outcome.evidence or None
                verdict.missing = StringArray(list(outcome.missing)) if outcome.missing else None
            self.verdicts.add(cas, verdict)

    def _compare_with_keys(
        self, answer: str, parsed: _ParsedQuestion[Key], question: QuestionKey
    ) -> tuple[int, Outcome | None]:
        """Return the index of the best target, and the outcome. It is decided only if no key might give more."""
        if not 0 < len(answer) <= MAX_TEXT_LENGTH:
            return 0, None
        if answer in parsed.target_indices:
            return parsed.target_indices[answer], Outcome(1.0)
        if any(self.compare_answer(answer, key, question) == Outcome(1.0) for key in parsed.wrong_keys):
            return 0, Outcome(0.0, "known wrong answer")
        results = [(index, self.compare_answer(answer, key, question)) for index, key in parsed.keys]
        for index, key in parsed.uncertain_keys:
            if (outcome := self.compare_answer(answer, key, question)) and outcome.share:
                results.append((index, Outcome(outcome.share, "part of an alternative", is_decided=False)))
        if not (outcomes := [(index, outcome) for index, outcome in results if outcome]):
            return 0, None
        index, best = max(outcomes, key=lambda result: (result[1].share, result[1].is_decided))
        if best.share < 1 and not all(outcome.is_decided for _, outcome in outcomes):
            best = best._replace(is_decided=False)
        return index, best

"""The tokens of an answer and a target that are compared: the new ones, or those in focus."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cas_components.lang.words import CLOSED_QUESTION_FORMS
from cas_components.linguistics.words import NewTokenReader
from cas_pipeline.cas import Annotation, Cas, FSArray, get_elements, within
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.errors import UserError
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.focus import AlignmentScope, Alternative, AlternativeMention, Focus, Polarity, QuestionType
from cas_pipeline.text import is_punctuation


class ScopeReader(DeclarationGroup):
    """Reads the tokens that the aligner compared, so that later engines count the same ones."""

    def __init__(self) -> None:
        self.scopes = Reads(AlignmentScope, optional=True)
        self.answer = NewTokenReader()
        self.target = NewTokenReader("target")

    def __call__(self, cas: Cas, target: Target) -> tuple[list[Token], list[Token]]:
        """Return the tokens of the answer and those of `target`."""
        if scope := self.find_scope(cas, target):
            return get_elements(scope.answerTokens), get_elements(scope.targetTokens)
        return self.answer(cas), self.target(cas, target)

    def find_scope(self, cas: Cas, target: Target) -> AlignmentScope | None:
        return next((scope for scope in self.scopes(cas) if scope.target is target), None)

    def find_keyword_offsets(self, cas: Cas, target: Target, keywords: Sequence[Annotation]) -> set[int]:
        """Return the begin offsets of the keywords of `target`. A scope restricts them, and adds its choice."""
        offsets = {keyword.begin for keyword in within(keywords, target)}
        if scope := self.find_scope(cas, target):
            tokens = get_elements(scope.targetTokens)
            return {token.begin for token in tokens if token.begin in offsets or token is scope.targetChoice}
        return offsets


class _Choice(NamedTuple):
    values: frozenset[object]
    """Alternatives, or 'yes' and 'no'."""
    token: Token
    """The token that represents the choice in an alignment."""
    annotations: Sequence[Annotation]


class _FocusReader(DeclarationGroup):
    """Reads the focus of one view, or of one target in it."""

    def __init__(self, view: str | None = None) -> None:
        self.new_tokens = NewTokenReader(view)
        self.foci = Reads(Focus, view=view, optional=True)
        self.mentions = Reads(AlternativeMention, view=view, optional=True)
        self.polarities = Reads(Polarity, view=view, optional=True)

    def read_polarity(self, cas: Cas, target: Target | None) -> _Choice | None:
        polarities = _filter_by_target(self.polarities(cas), target)
        return self._create_choice(cas, {polarity.value for polarity in polarities}, polarities, polarities)

    def read_alternatives(self, cas: Cas, target: Target | None, options: Sequence[Alternative]) -> _Choice | None:
        """A text that only rejects alternatives chooses the remaining ones."""
        mentions = _filter_by_target(self.mentions(cas), target)
        accepted = [mention for mention in mentions if not mention.rejected]
        unmentioned = {*options} - {mention.alternative for mention in mentions}
        values = {mention.alternative for mention in accepted} or unmentioned
        return self._create_choice(cas, values, accepted or mentions, mentions)

    def _create_choice(
        self, cas: Cas, values: Collection[object], cues: Sequence[Annotation], annotations: Sequence[Annotation]
    ) -> _Choice | None:
        tokens = within(self.new_tokens.tokens(cas), cues[0]) if cues else []
        return _Choice(frozenset(values), tokens[-1], annotations) if tokens else None

    def select_tokens(self, cas: Cas, target: Target | None, choice: _Choice | None, use_focus: bool) -> list[Token]:
        """Return the tokens in focus, or else the new ones. One token replaces all those of `choice`."""
        tokens = self.new_tokens.tokens(cas)
        foci = _filter_by_target(self.foci(cas), target) if use_focus else []
        selected = {token for focus in foci for token in within(tokens, focus) if not is_punctuation(token.text)}
        selected = selected or set(self.new_tokens(cas, target))
        if choice:
            selected = selected.difference(*(within(tokens, span) for span in choice.annotations)) | {choice.token}
        return [token for token in _filter_by_target(tokens, target) if token in selected]


class ScopeBuilder(DeclarationGroup):
    """Computes the scope of the aligner from the focus."""

    def __init__(self) -> None:
        self.question_types = Reads(QuestionType, view="question", optional=True)
        self.options = Reads(Alternative, view="question", optional=True)
        self.answer = _FocusReader()
        self.target = _FocusReader("target")

    def __call__(self, cas: Cas, target: Target, phrases: bool) -> AlignmentScope | None:
        """Unless focus `phrases` are used, there is a scope only if `target` makes a choice."""
        if (question_type := self.question_types.first(cas)) is None:
            message = "Aligning by focus needs QuestionTyper and FocusMarker before it. Use comic-weighted."
            raise UserError(message, code="missing-focus")
        answer_choice, target_choice = self._read_choices(cas, target)
        if not (target_choice or phrases):
            return None
        scope, is_closed = AlignmentScope(target), question_type.value in CLOSED_QUESTION_FORMS
        if target_choice:
            scope.targetChoice, scope.choice = target_choice.token, "unclear"
            if answer_choice:
                scope.answerChoice = answer_choice.token
                scope.choice = "same" if answer_choice.values == target_choice.values else "another"
        if is_closed and answer_choice and target_choice:
            scope.answerTokens, scope.targetTokens = FSArray([answer_choice.token]), FSArray([target_choice.token])
            scope.onlyChoice = True
        else:
            use_focus = phrases and not is_closed
            scope.answerTokens = FSArray(self.answer.select_tokens(cas, None, answer_choice, use_focus))
            scope.targetTokens = FSArray(self.target.select_tokens(cas, target, target_choice, use_focus))
        return scope

    def _read_choices(self, cas: Cas, target: Target) -> tuple[_Choice | None, _Choice | None]:
        """The target determines whether 'Has she brothers or sisters?' is a yes/no or an alternative question."""
        if target_choice := self.target.read_polarity(cas, target):
            return self.answer.read_polarity(cas, None), target_choice
        if (options := self.options(cas)) and (target_choice := self.target.read_alternatives(cas, target, options)):
            return self.answer.read_alternatives(cas, None, options), target_choice
        return None, None


def _filter_by_target[A: Annotation](annotations: list[A], target: Target | None) -> list[A]:
    return within(annotations, target) if target else annotations

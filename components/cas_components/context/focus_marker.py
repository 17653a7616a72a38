from bisect import bisect_left
from collections.abc import Sequence

from cas_components.context.choices import Question, find_echo_polarity, find_explicit_polarity, find_mentions
from cas_components.lang import get_language
from cas_components.lang.lexicon import Lexicon
from cas_components.lang.words import (
    CLOSED_QUESTION_FORMS,
    Word,
    get_spellings,
    is_new_content,
    is_sentence_end,
    remove_punctuation,
)
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import Chunk
from cas_pipeline.layers.focus import Alternative, AlternativeMention, Focus, Polarity, QuestionPart, QuestionType

_SEMANTIC_TYPES_BY_FORM = frozendict(when=("time", "number"), where=("place",), who=("person", "organisation"))

type Span = tuple[int, int]
"""A half-open range of word indices."""


class FocusMarker(Engine):
    """Marks the parts of an answer that address the question (Meurers et al. 2011, section 5).

    These are the alternatives that it accepts or rejects, its yes or no, and the phrases that fill the gap of a
    wh-question. Mapped to the view of the targets, it marks each target.
    """

    question_words = WordReader("question")
    types = Reads(QuestionType, view="question")
    parts = Reads(QuestionPart, view="question")
    alternatives = Reads(Alternative, view="question")
    words = WordReader()
    chunks = Reads(Chunk, optional=True)
    targets = Reads(Target, optional=True)
    foci = Writes(Focus)
    mentions = Writes(AlternativeMention)
    polarities = Writes(Polarity)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        questions: dict[QuestionType, Question] = {}
        for cas in cases:
            if question_type := self.types.first(cas):
                if question_type not in questions:
                    questions[question_type] = self._read_question(cas, question_type)
                targets: Sequence[Target | None] = self.targets(cas)
                for target in targets or [None]:
                    self._mark_focus(cas, self.words(cas, target), questions[question_type])

    def _read_question(self, cas: Cas, question_type: QuestionType) -> Question:
        language, words = get_language(cas.language), {word.token: word for word in self.question_words(cas)}
        keywords = {
            option: [words[token] for token in get_elements(option.keywords)] or self.question_words(cas, option)
            for option in self.alternatives(cas)
        }
        polar_part = next((part for part in self.parts(cas) if part.value == "yes/no"), None)
        predicate = language.find_question_predicate(self.question_words(cas, polar_part)) if polar_part else None
        spellings = set[str]().union(*map(get_spellings, words.values()))
        return Question(language, question_type.value or "other", spellings, keywords, predicate)

    def _mark_focus(self, cas: Cas, words: list[Word], question: Question) -> None:
        starts = {word.token.begin: index for index, word in enumerate(words)}
        stops = {word.token.end: index + 1 for index, word in enumerate(words)}
        chunks = [(starts[c.begin], stops[c.end]) for c in self.chunks(cas) if c.begin in starts and c.end in stops]
        choices = [*self._mark_mentions(cas, words, chunks, question), *self._mark_polarity(cas, words, question)]
        kinds = dict.fromkeys(choices, "choice")
        if not (choices and question.form in CLOSED_QUESTION_FORMS):
            kinds = dict.fromkeys(_find_phrases(words, chunks, question), "phrase") | kinds
        foci = [Focus(words[i].token.begin, words[j - 1].token.end, kind) for (i, j), kind in sorted(kinds.items())]
        self.foci.extend(cas, foci)

    def _mark_mentions(self, cas: Cas, words: list[Word], chunks: list[Span], question: Question) -> list[Span]:
        spans = []
        for match, option, is_rejected in find_mentions(words, question) if question.keywords else ():
            self.mentions.add(cas, AlternativeMention(match[0].token.begin, match[-1].token.end, option, is_rejected))
            span = words.index(match[0]), words.index(match[-1]) + 1
            spans.append(_expand_span(span, words, chunks, question.language.lexicon))
        return spans

    def _mark_polarity(self, cas: Cas, words: list[Word], question: Question) -> list[Span]:
        if question.predicate is None and not question.keywords:
            return []
        cues = find_explicit_polarity(words, question.language)
        if question.predicate is None:
            # 'Has she brothers or sisters?' admits a yes, but the determiner in 'No gap' rejects an alternative.
            cues = [cue for cue in cues if cue.word.pos != "DET"]
        elif not cues:
            cues = find_echo_polarity(words, question)
        for word, value, is_explicit in cues:
            self.polarities.add(cas, Polarity(word.token.begin, word.token.end, value, is_explicit))
        return [(words.index(cue.word), words.index(cue.word) + 1) for cue in cues]


def _find_phrases(words: Sequence[Word], chunks: Sequence[Span], question: Question) -> list[Span]:
    """Return the phrases around the new words; only those of the requested semantic type, if there are any."""
    lexicon, semantic_types = question.language.lexicon, _SEMANTIC_TYPES_BY_FORM.get(question.form, ())

    def is_new(word: Word) -> bool:
        # 'The bulb is not on' and 'under the table' need no new content word.
        is_particle = word.pos == "ADP" or word.form in lexicon.negations
        return is_new_content(word, question.spellings) or (is_particle and word.form not in question.spellings)

    def has_requested_type(word: Word) -> bool:
        is_typed = word.semantic_type and word.semantic_type.meaning and word.semantic_type.value in semantic_types
        return bool(is_typed) and is_new_content(word, question.spellings)

    indices = [index for index, word in enumerate(words) if is_new(word)]
    reason = next((index for index, word in enumerate(words) if word.form in lexicon.causal_words), None)
    if reason is not None and indices and indices[0] < reason and (semantic_types or question.form == "which"):
        indices = [index for index in indices if index < reason]
    spans = [_expand_span((index, index + 1), words, chunks, lexicon) for index in indices]
    if reason is not None and indices and indices[-1] > reason and question.form == "why":
        spans.append((reason, next((i for i in range(reason, len(words)) if is_sentence_end(words[i])), len(words))))
    spans = _merge_spans(sorted(spans), words)
    return [span for span in spans if any(map(has_requested_type, words[slice(*span)]))] or spans


def _expand_span(span: Span, words: Sequence[Word], chunks: Sequence[Span], lexicon: Lexicon) -> Span:
    """Add the rest of the noun phrase, and the prepositions, negations and causal conjunctions before it."""
    start, stop = span
    for chunk_start, chunk_stop in chunks[max(0, bisect_left(chunks, (start,)) - 1) : bisect_left(chunks, (stop,))]:
        if chunk_start < stop and start < chunk_stop:
            start, stop = min(start, chunk_start), max(stop, chunk_stop)
    leading_forms = lexicon.negations | lexicon.exclusion_words | lexicon.causal_words
    while start and (words[start - 1].pos in ("ADP", "DET") or words[start - 1].form in leading_forms):
        start -= 1
    return start, stop


def _merge_spans(spans: Sequence[Span], words: Sequence[Word]) -> list[Span]:
    """Merge sorted spans that neither a content word nor a sentence end separates."""
    merged: list[Span] = []
    for start, stop in spans:
        if merged and not any(word.is_content or is_sentence_end(word) for word in words[merged[-1][1] : start]):
            merged[-1] = merged[-1][0], max(merged[-1][1], stop)
        else:
            merged.append((start, stop))
    return [(start, stop) for start, stop in merged if remove_punctuation(words[start:stop])]

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cas_components.lang import get_language
from cas_components.lang.words import Term
from cas_components.linguistics.word_matching import WordTable
from cas_components.linguistics.word_weights import WeightReader
from cas_components.meaning.criteria.claims import AnswerTerms, Claim, Evidence, match_claim
from cas_components.meaning.criteria.wording import CriterionWording, Cue, Span, load_rubric_lexicon, parse_wording
from cas_components.meaning.utterances import Utterance, UtteranceReader
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Annotation, Cas, get_elements
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.meaning import Compound, Evasion
from cas_pipeline.layers.rubric import CriterionEstimate, CriterionText

MIN_PROBABILITY = 0.02
QUANTITY_WEIGHT = 2.0
"""Twice that of a rare word, since a number is the point of the criterion that has it."""
FORM_PROBABILITY = 0.65
"""For a criterion that names no content, if the answer has the form that it asks for."""


class _ParsedCriterion(NamedTuple):
    wording: CriterionWording
    claim: Claim
    options: list[Claim]
    cue: Cue | None
    """Set if the criterion asks only for a kind of content, such as an example."""


class CriterionMatcher(Engine):
    """Estimates whether the answer meets each criterion of a rubric, and finds the words that show it.

    It ignores the words that address the grader ('Mentions that'), and counts the accepted items of a list ('two of').
    A negation, an antonym, another number or a reversed comparison does not meet a criterion.
    """

    texts = Reads(CriterionText, view="target", optional=True)
    question = UtteranceReader("question")
    answer = UtteranceReader()
    target = UtteranceReader("target")
    weights = WeightReader("target")
    compounds = Reads(Compound, view="target", optional=True)
    evasions = Reads(Evasion, optional=True)
    estimates = Writes(CriterionEstimate)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        rubrics: dict[tuple[object, str], list[_ParsedCriterion]] = {}
        for cas in filter(self.texts, cases):
            question, texts = self.question(cas), self.texts(cas)
            if (key := (texts[0], question.text)) not in rubrics:
                rubrics[key] = [self._parse_criterion(cas, text, question) for text in texts]
            answer = self._read_answer(cas, question, rubrics[key])
            is_non_answer = any(evasion.decisive for evasion in self.evasions(cas))
            matches = [Evidence(0.0) if is_non_answer else _match_criterion(item, answer) for item in rubrics[key]]
            for text, evidence in zip(texts, matches, strict=True):
                probability = round(min(max(evidence.probability, MIN_PROBABILITY), 1 - MIN_PROBABILITY), 3)
                finding = "contradicted" if _is_contradiction(evidence, matches) else None
                self.estimates.add(cas, CriterionEstimate(*evidence.span, text.criterion, probability, finding))

    def _read_answer(self, cas: Cas, question: Utterance, rubric: Sequence[_ParsedCriterion]) -> AnswerTerms:
        answer = self.answer(cas, None, question)
        claims = [claim.utterance for criterion in rubric for claim in (criterion.claim, *criterion.options)]
        is_own_word = np.array([not any(claim.has_term(term) for claim in claims) for term in answer.terms], bool)
        return AnswerTerms(question, answer, WordTable(answer.words, self.spacy(cas.language)), is_own_word)

    def _parse_criterion(self, cas: Cas, text: CriterionText, question: Utterance) -> _ParsedCriterion:
        language = get_language(cas.language)
        wording = parse_wording(text.text, language)
        read_claim = partial(self._read_claim, cas, text, wording, question)
        claim, options = read_claim(wording.claim), list(map(read_claim, wording.options))
        new_words = [term.word for term in claim.terms if not (term.is_given or term.quantity)]
        cues = (cue for cue in load_rubric_lexicon(language).cues if cue.criterion.search(text.text))
        cue = next((cue for cue in cues if all(cue.criterion.fullmatch(word.form) for word in new_words)), None)
        return _ParsedCriterion(wording, claim, [option for option in options if option.terms], cue)

    def _read_claim(
        self, cas: Cas, text: CriterionText, wording: CriterionWording, question: Utterance, span: Span
    ) -> Claim:
        utterance = self.target(cas, Annotation(text.begin + span[0], text.begin + span[1]), question)
        token_weights = self.weights(cas, text)
        weight_by_offset = dict(zip(token_weights.begins.tolist(), token_weights.demoted.tolist(), strict=True))
        parts_by_offset = {compound.begin: get_elements(compound.parts) for compound in self.compounds(cas)}
        terms = [term for term in utterance.terms if not _is_inside_spans(term, wording.fillers, text.begin)]
        for term in terms:
            if _is_inside_spans(term, wording.false_negations, text.begin):
                term.negation_count = term.clause.negation_count = 0
        weights = [_adjust_weight(term, weight_by_offset[term.word.token.begin]) for term in terms]
        parts = {term: parts_by_offset.get(term.word.token.begin, ()) for term in terms}
        return Claim(utterance, WordTable(utterance.words, self.spacy(cas.language)), terms, np.array(weights), parts)


def _is_inside_spans(term: Term, spans: Sequence[Span], offset: int) -> bool:
    return any(begin <= term.word.token.begin - offset < end for begin, end in spans)


def _adjust_weight(term: Term, weight: float) -> float:
    return QUANTITY_WEIGHT if term.quantity and not term.is_given else weight


def _is_contradiction(evidence: Evidence, matches: Sequence[Evidence]) -> bool:
    """Words that meet one criterion contradict no other, although 'condenses' is the opposite of 'evaporates'."""
    begin, end = evidence.span
    met_spans = (match.span for match in matches if match.probability > 0.5 and match.span[0] <= begin)
    return evidence.is_contradicted and not any(end <= met_end for _, met_end in met_spans)


def _match_criterion(criterion: _ParsedCriterion, answer: AnswerTerms) -> Evidence:
    wording = criterion.wording
    if criterion.options:
        options = [match_claim(option, answer) for option in criterion.options]
        evidence = _combine_options(options, min(wording.required_count or 1, len(options)))
        if not wording.required_count:  # The claim is then no mere category of the options.
            evidence = max(evidence, match_claim(criterion.claim, answer))
    elif criterion.cue and wording.required_count < 2:
        evidence = _find_cue(criterion.cue, answer.utterance)
    elif _asks_for_any_items(criterion):
        evidence = _count_items(answer.utterance, wording.required_count)
    else:
        evidence = match_claim(criterion.claim, answer)
    if not wording.is_prohibition:
        return evidence
    is_violated, whole_answer = evidence.probability > 0.5, (0, len(answer.utterance.text))
    return Evidence(1 - evidence.probability, evidence.span if is_violated else whole_answer, is_violated)


def _combine_options(options: Sequence[Evidence], required_count: int) -> Evidence:
    """The criterion is as probable as the weakest of the best `required_count` options. Each needs its own words."""
    best: list[Evidence] = []
    for option in sorted(options, reverse=True):
        if all(option.span != other.span for other in best):
            best.append(option)
    best = best[:required_count]
    spans = [option.span for option in best if option.span != (0, 0)] or [(0, 0)]
    probability = best[-1].probability if len(best) == required_count else 0.0
    return Evidence(probability, (min(spans)[0], max(end for _, end in spans)))


def _find_cue(cue: Cue, answer: Utterance) -> Evidence:
    """The span extends from the words of `cue` to the end of the next clause with content."""
    if match := cue.answer.search(answer.text):
        following = next((term for term in answer.terms if term.annotation.begin >= match.end()), None)
        end = following.clause.terms[-1].annotation.end if following else match.end()
        return Evidence(FORM_PROBABILITY, (match.start(), end))
    return Evidence(1 - FORM_PROBABILITY)


def _asks_for_any_items(criterion: _ParsedCriterion) -> bool:
    """Test for 'Names two advantages', whose count is no content. That of 'Gives 2 as the result' is."""
    wording, terms = criterion.wording, criterion.claim.terms
    if not (wording.required_count > 1 and wording.has_instruction and len(terms) > 1):
        return False
    return terms[0].quantity is not None and not terms[0].quantity.unit and not terms[1].preceding_forms


def _count_items(answer: Utterance, required_count: int) -> Evidence:
    """Count the clauses and list items with new content. Whether they are right is unknown."""
    separators = answer.language.lexicon.conjunctions
    items: list[list[Term]] = [[]]
    for term in answer.terms:
        if term is term.clause.terms[0] or not separators.isdisjoint(term.preceding_forms):
            items.append([])
        items[-1] += [] if term.is_given else [term]
    if len(items := list(filter(None, items))) < required_count:
        return Evidence(1 - FORM_PROBABILITY)
    return Evidence(FORM_PROBABILITY, (items[0][0].annotation.begin, items[required_count - 1][-1].annotation.end))

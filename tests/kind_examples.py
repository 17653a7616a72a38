"""Runs answers through the engines for question kinds, which need no spaCy model."""

from functools import cache

from cas_pipeline import load_pipeline
from cas_pipeline.assessment.data.answers import Answer, Question, Target
from cas_pipeline.assessment.data.documents import create_answer_cas
from cas_pipeline.engine.flow import Flow
from cas_pipeline.layers.kinds import KindVerdict


@cache
def load_kinds_flow(language):
    return Flow(load_pipeline("kinds"), language)


def find_verdicts(answer, target, question="", language="en", max_score=1.0, **key_settings):
    """Return the verdicts by kind. `target` is one text or a list, and `key_settings` are fields of `Question`."""
    texts = [target] if isinstance(target, str) else target
    targets = tuple(Target(str(number), text) for number, text in enumerate(texts, 1))
    data = Answer("1", Question(question, targets, **key_settings), answer, max_score=max_score)
    [job] = load_kinds_flow(language).annotate([create_answer_cas(data, language)])
    return {verdict.kind: verdict for verdict in job.cas.select(KindVerdict)}


def get_kind_result(expected_kind, *arguments, **options):
    """Return the share if the verdict is decided, else "uncertain" or "unparsed"; None if the kind does not fit."""
    verdict = find_verdicts(*arguments, **options).get(expected_kind)
    return verdict and (verdict.share if verdict.status == "decided" else verdict.status)


def get_fits(target, question="", language="en", **key_settings):
    """Return the fit of each kind that the question may have."""
    return {
        kind: verdict.fit for kind, verdict in find_verdicts("?", target, question, language, **key_settings).items()
    }

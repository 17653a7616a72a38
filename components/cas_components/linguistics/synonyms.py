"""Compares plain texts modulo the synonyms in a teacher's table of terms."""

import re
from collections.abc import Iterable, Sequence

from cas_components.resources.wordnets import Wordnet
from cas_components.resources.wordnets.term_forms import split_words
from cas_components.resources.wordnets.term_index import TermOccurrence
from cas_pipeline.text import compose_unicode

type _Edit = tuple[int, int, str]
"""The begin and end offset of a span, and its replacement."""

MAX_OCCURRENCES = 100


def are_synonyms(first: str, second: str, terms: Wordnet | None) -> bool:
    """Test whether each text is one term, and both have the same meaning and the same meaningful inflections.

    Args:
        first: A text. A leading article and final punctuation are ignored.
        second: The other text.
        terms: The teacher's terms, if any.

    Returns:
        True also for two forms of the same term.

    Example:
        `are_synonyms("den Vereinigten Staaten", "USA", terms)`
    """
    if not terms:
        return False
    left, right = (_parse_single_term(compose_unicode(text), terms) for text in (first, second))
    if not (left and right):
        return False
    return left.inflections == right.inflections and terms.share_meaning(left.names, right.names)


def unify_synonyms(answer: str, target: str, terms: Wordnet | None) -> tuple[str, str]:
    """Rewrite both texts so that they have the same words wherever they use synonyms.

    Only occurrences with the same meaningful inflections are rewritten, so a negative or case suffix is never lost.

    Args:
        answer: The text of the answer.
        target: The text of the target.
        terms: The teacher's terms, if any.

    Returns:
        The rewritten answer and target, which are for comparison only and need not be grammatical.

    Example:
        `unify_synonyms("Er steigt stark an.", "Er nimmt stark zu.", terms)` returns "Er zunehmen stark." twice.
    """
    if not terms:
        return answer, target
    answer, target = compose_unicode(answer), compose_unicode(target)
    remaining = terms.index.find_occurrences(target)[:MAX_OCCURRENCES]
    answer_edits: list[_Edit] = []
    target_edits: list[_Edit] = []
    for occurrence in terms.index.find_occurrences(answer)[:MAX_OCCURRENCES] if remaining else ():
        synonyms = (other for other in remaining if terms.share_meaning(occurrence.names, other.names))
        if not (other := next((other for other in synonyms if other.inflections == occurrence.inflections), None)):
            continue
        remaining.remove(other)
        if occurrence.names.isdisjoint(other.names):
            term = terms.source.surface_forms[min(other.names)]
            answer_begin, target_begin = _include_articles(answer, occurrence, target, other, terms)
            answer_edits += _build_edits(answer, occurrence, answer_begin, term)
            target_edits += _build_edits(target, other, target_begin, term)
    return _apply_edits(answer, answer_edits), _apply_edits(target, target_edits)


def asks_for_synonym(question: str, target: str, terms: Wordnet | None) -> bool:
    """Test whether `target` adds only a synonym of a term of `question`. Then `terms` must not be applied.

    Args:
        question: The text of the question.
        target: The text of the target.
        terms: The teacher's terms, if any.

    Returns:
        True if an answer that repeats the question would count as a synonym of the target.

    Example:
        `asks_for_synonym("What does US stand for?", "It stands for United States.", terms)`
    """
    if not terms:
        return False
    question, target = compose_unicode(question), compose_unicode(target)
    given_names = {name for occurrence in terms.index.find_occurrences(question) for name in occurrence.names}
    spans = [
        span
        for occurrence in (terms.index.find_occurrences(target) if given_names else ())
        if given_names.isdisjoint(occurrence.names) and terms.share_meaning(occurrence.names, given_names)
        for span in occurrence.spans
    ]
    matcher, question_words = terms.index.matcher, [word.text for word in split_words(question)]
    if not spans or not matcher.language.lexicon.or_words.isdisjoint(question_words):
        return False  # A question with alternatives is answered by repeating one.
    known_keys = {key for word in question_words for key in matcher.get_keys(word)}
    known_keys.update(map(matcher.get_key, matcher.language.lexicon.function_words | matcher.rules.naming_verbs))
    other_words = split_words(_apply_edits(target, [(begin, end, " ") for begin, end in spans]))
    return all(known_keys & matcher.get_keys(word.text) for word in other_words if word.text[0].isalnum())


def _parse_single_term(text: str, terms: Wordnet) -> TermOccurrence | None:
    """Return the occurrence that makes up `text`, except for an article."""
    if len(occurrences := terms.index.find_occurrences(text)) != 1 or len(occurrences[0].spans) > 1:
        return None
    (begin, end), rules = occurrences[0].spans[0], terms.index.matcher.rules
    prefix = text[:begin].strip().lower()
    is_article = not prefix or prefix in rules.optional_prefixes or any(prefix in g for g in rules.article_groups)
    return occurrences[0] if is_article and not text[end:].strip(" .!") else None


def _include_articles(
    answer: str, answer_occurrence: TermOccurrence, target: str, target_occurrence: TermOccurrence, terms: Wordnet
) -> tuple[int, int]:
    """Return the begin offsets of both occurrences, with their articles if those differ only as the nouns require."""
    answer_begin, target_begin = answer_occurrence.spans[0][0], target_occurrence.spans[0][0]
    for group in terms.index.matcher.rules.article_groups:
        left, right = _find_article(answer, answer_begin, group), _find_article(target, target_begin, group)
        if left is not None and right is not None and (left, right) != (answer_begin, target_begin):
            return left, right
    return answer_begin, target_begin


def _find_article(text: str, end: int, articles: Iterable[str]) -> int | None:
    """Return the begin offset of the longest of `articles` that precedes the offset `end`."""
    for article in sorted(articles, key=len, reverse=True):
        if not article:
            return end
        if match := re.compile(rf"\b{article} $", re.IGNORECASE).search(text, max(0, end - len(article) - 1), end):
            return match.start()
    return None


def _build_edits(text: str, occurrence: TermOccurrence, begin: int, term: str) -> list[_Edit]:
    """Replace the first span, from `begin`, with `term`, and delete a separated particle with the space before it."""
    (_, end), *particles = occurrence.spans
    return [(begin, end, term), *((len(text[:start].rstrip()), stop, "") for start, stop in particles)]


def _apply_edits(text: str, edits: Sequence[_Edit]) -> str:
    for begin, end, replacement in sorted(edits, reverse=True):
        text = text[:begin] + replacement + text[end:]
    return text

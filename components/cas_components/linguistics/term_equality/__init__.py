"""Compares a short answer, a list item or a sentence with a term of the key, on plain text."""

from cas_components.lang import Language
from cas_components.linguistics.synonyms import are_synonyms, unify_synonyms
from cas_components.linguistics.term_equality.phrases import TermComparer
from cas_components.linguistics.term_equality.relation import TermRelation
from cas_components.linguistics.term_equality.tokens import join_tokens, split_article, tokenize_term
from cas_components.resources.wordlist import WordList
from cas_components.resources.wordnets import Wordnet
from cas_pipeline.text import normalize_typography

__all__ = ["TermRelation", "compare_terms"]

MAX_TEXT_LENGTH = 2000


def compare_terms(
    answer: str, term: str, language: Language, wordlist: WordList, teacher_terms: Wordnet | None = None
) -> TermRelation:
    """Return the relation of `answer` to `term`.

    Args:
        answer: The student's text, as written.
        term: The text of the key, as written and without notation.
        language: The language of both.
        wordlist: The words of the language. A listed word is never a typo.
        teacher_terms: The teacher's synonyms and antonyms.

    Returns:
        The relation. docs/kinds/meaning.md lists the differences that each one allows.

    Example:
        >>> compare_terms("Henry the Eighth", "Henry VIII", get_language("en"), WordList.open("en", None)).name
        'SAME'
    """
    if normalize_typography(answer) == normalize_typography(term):
        return TermRelation.SAME if answer.strip() else TermRelation.UNKNOWN
    if max(len(answer), len(term)) > MAX_TEXT_LENGTH:
        return TermRelation.UNKNOWN
    comparer = TermComparer(language, wordlist)
    relation = _apply_teacher_terms(answer, term, comparer, teacher_terms) if teacher_terms else None
    return relation or comparer.compare_texts(answer, term)


def _apply_teacher_terms(answer: str, term: str, comparer: TermComparer, terms: Wordnet) -> TermRelation | None:
    if are_synonyms(answer, term, terms):
        return TermRelation.SAME
    answer_name, name = (
        join_tokens(split_article(tokenize_term(text, comparer.language), comparer.language)[1])
        for text in (answer, term)
    )
    if comparer.language.normalize_term(answer_name) in terms.antonyms(name):
        return TermRelation.DIFFERENT
    # Two entries of the table are never certainly the same unless it says so.
    if are_synonyms(answer, answer, terms) and are_synonyms(term, term, terms):
        return TermRelation.PROBABLY_SAME if comparer.compare_texts(answer, term) is TermRelation.SAME else None
    pairs = [unify_synonyms(answer, term, terms), *((answer, synonym) for synonym in terms.synonyms(name))]
    relations = {comparer.compare_texts(*pair) for pair in pairs}
    return next(
        (relation for relation in (TermRelation.SAME, TermRelation.PROBABLY_SAME) if relation in relations), None
    )

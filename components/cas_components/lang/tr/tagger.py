"""The default pipeline for Turkish: spaCy's tokenizer, and tags from closed classes, suffixes and capitals."""

import re
from functools import lru_cache
from importlib.metadata import version
from typing import cast

lazy import spacy
lazy from spacy.tokenizer import Tokenizer
lazy from spacy.tokens import Doc

from cas_components.lang.base import get_language
from cas_components.lang.lexicon import read_toml
from cas_components.lang.tr.morphology import (
    NOUN_SUFFIX,
    QUESTION_PARTICLE,
    find_aorist_lemma,
    find_negated_stem,
    is_verb_stem,
    lemmatize,
)
from cas_components.lang.tr.orthography import fold_to_ascii, load_lemmas, restore_letters
from cas_pipeline.text import is_punctuation

RULES_VERSION = 1
"""Increment this when the rules change, so that stored models refuse to run with them."""
_SINGLE_TOKEN = re.compile(r"(\d{1,2}|[IVX]+)\.$|[+-]?\d+([.,:/]\d+)*(['’][^\W\d]+)?$|\w+\.['’]\w+$")
"""Ordinals, numbers and abbreviations with their suffixes. spaCy's own rule reads '1923.' as an ordinal."""
_TAG_BY_WORD = frozendict(
    {word: tag for tag, words in read_toml("cas_components.lang.tr", "tags.toml").items() for word in words.split()}
)
_ADJECTIVE = re.compile(r"\w{2,}(l[ıiuü]|s[ıiuü]z|s[ae]l)")
_VERBAL_NOUN_SUFFIX = re.compile(rf"\w*?(m[ae]|[iu]s(?<!m[iu]s)){NOUN_SUFFIX.pattern}")


def create_pipeline() -> spacy.Language:
    spacy.Language.component("cas_pipeline_turkish", assigns=["token.pos", "token.lemma"], func=_tag_document)
    nlp = spacy.blank("tr")
    cast(Tokenizer, nlp.tokenizer).token_match = _SINGLE_TOKEN.match
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("cas_pipeline_turkish")
    nlp.meta.update(name="rules", version=f"{RULES_VERSION}, simplemma {version('simplemma')}")
    return nlp


def _tag_document(doc: Doc) -> Doc:
    has_lowercase, is_initial = not doc.text.isupper(), True
    for token in doc:
        is_initial = is_initial or bool(token.is_sent_start)
        token.pos_, token.lemma_ = tag_word(token.text, has_lowercase and not is_initial)
        is_initial = token.text in (":", '"', "“") or (is_initial and token.is_punct)
    return doc


@lru_cache(maxsize=200_000)
def tag_word(word: str, is_case_informative: bool) -> tuple[str, str]:
    """Return the tag and the lemma. Case is uninformative at the start of a sentence and in all-capital text."""
    if not any(map(str.isalnum, word)):
        return "PUNCT" if is_punctuation(word) else "SYM", word
    form = restore_letters(word)
    lemma, is_number_word = lemmatize(form), get_language("tr").is_number_word
    if QUESTION_PARTICLE.fullmatch(form):
        return "AUX", "mi"
    if form in _TAG_BY_WORD and not (is_case_informative and word.isupper()):
        return _TAG_BY_WORD[form], lemma
    if form[0].isdigit() or is_number_word(form) or (is_number_word(lemma) and form.endswith("r")):
        return "NUM", lemma
    if _is_name(word, form, lemma, is_case_informative):
        return "PROPN", word[: len(lemma)] if fold_to_ascii(word).startswith(fold_to_ascii(lemma)) else lemma
    return _tag_open_class(form, lemma), lemma


def _is_name(word: str, form: str, lemma: str, is_case_informative: bool) -> bool:
    if "'" in form[1:-1] or (word[0].isupper() and (is_case_informative or lemma not in load_lemmas())):
        return True
    return lemma == form and load_lemmas().get(word, "")[:1].isupper()


def _tag_open_class(form: str, lemma: str) -> str:
    suffix = fold_to_ascii(form[len(lemma) :])
    if find_negated_stem(form) or find_aorist_lemma(form) == lemma:
        return "VERB"
    if suffix and is_verb_stem(lemma) and not NOUN_SUFFIX.fullmatch(suffix):
        is_noun = _VERBAL_NOUN_SUFFIX.fullmatch(suffix) and not re.search("m[ae](kt[ae]|l[iu])", suffix)
        return "NOUN" if is_noun else "VERB"
    return "ADJ" if _TAG_BY_WORD.get(lemma) == "ADJ" or _ADJECTIVE.fullmatch(lemma) else "NOUN"

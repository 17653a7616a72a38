"""Turkish case, voice and questions. An interrogative stays in situ, and the particle mı follows its focus."""

import re
from collections.abc import Iterator, Sequence

from cas_components.lang.lexicon import Lexicon
from cas_components.lang.tr.morphology import NOUN_SUFFIX, QUESTION_PARTICLE
from cas_components.lang.tr.orthography import fold_to_ascii
from cas_components.lang.words import (
    CLOSED_QUESTION_FORMS,
    Subquestion,
    Term,
    Word,
    remove_punctuation,
    split_before,
    split_sentences,
)

_CASE_SUFFIXES = frozendict({
    "ablative": "[dt][ae]n", "locative": "[dt][ae](ki)?", "with": "l[ae]", "genitive": "[iu]n", "dative": "[ae]",
    "object": "(?<!s)[iu]",
})  # fmt: skip
_VOICE_SUFFIX = re.compile(r"([iu]?[ln](?!c[ae])|[dt][iu]r|(?<=[aeiourl])t|[aeiu]r(?=[iu]r|[iu]yor|m[ae](?!s$)))*")
_COORDINATORS = frozenset({"ve", "ile", ",", ";", "veya"})
_INTERROGATIVE_PATTERNS = frozendict(
    when=r"ne zaman\w*|(hangi|kaç) (yıl|tarih|yüzyıl)(ın)?[dt][ae]|saat kaçta",
    why=r"neden(dir)?(?! ol)|niçin|niye|ne için|(nedeni|sebebi) ne\w*",
    where=r"nere\w+",
    who=r"kim(ler)?(dir|di|i|e|in|den|inle)?",
    which=r"hangi\w*",
    how=r"nasıl\w*|kaç(tır|ta|a|ıncı)?|ne kadar\w*",
    what=r"ne(ler)?(dir|ydi|y?i|y?e|y?in|yle|rden)?",
)
_OPTION_SEPARATORS = ("yoksa", "veya", "ya", "da")


def assign_roles(terms: Sequence[Term], has_subject_pronoun: bool) -> Iterator[tuple[Term, str]]:
    """Assign roles by case. The first noun without a case suffix is the subject, unless a pronoun is."""
    has_verb = any(term.word.pos == "VERB" for term in terms)
    is_passive = any(term.word.form == "tarafından" for term in terms)
    unmarked_role = "subject" if has_subject_pronoun else ""
    for term, next_term in zip(terms, [*terms[1:], None], strict=False):
        if not term.is_nominal or term.quantity:
            continue
        if next_term and next_term.word.form == "tarafından":
            yield term, "subject"
        elif case := _get_case(term.word):
            yield term, case
        else:
            if has_subject_pronoun or not (unmarked_role and _COORDINATORS.intersection(term.preceding_forms)):
                unmarked_role = "object" if is_passive or (unmarked_role and has_verb) else "subject"
            yield term, unmarked_role


def agree_in_inflection(answer_word: Word, target_word: Word, lexicon: Lexicon) -> bool:
    """A suffix may be omitted, but not replaced."""
    are_homographs = fold_to_ascii(answer_word.lemma) == fold_to_ascii(target_word.lemma)
    if answer_word.lemma != target_word.lemma and are_homographs and not answer_word.token.text.isascii():
        return False  # A keyboard that has the letters of acı also has those of açı.
    shorter, longer = sorted((fold_to_ascii(answer_word.form), fold_to_ascii(target_word.form)), key=len)
    if answer_word.correction or shorter == longer:
        return True
    if answer_word.form in lexicon.antonyms.get(target_word.form, ()):
        return False
    if "VERB" in (answer_word.pos, target_word.pos):
        return _get_voice(answer_word) == _get_voice(target_word)
    has_same_case = longer.startswith(shorter + "n") or len({_get_case(answer_word), _get_case(target_word)} - {""}) < 2
    return has_same_case and _get_derivation(answer_word) == _get_derivation(target_word)


def _get_suffix(word: Word) -> str:
    head, apostrophe, suffix = word.form.partition("'")
    return "" if word.correction else fold_to_ascii(suffix if apostrophe else head[len(word.lemma) :])


def _get_case(word: Word) -> str:
    """Return the empty string for the nominative. A possessive -ı is indistinguishable from the accusative."""
    suffix = re.sub(r"^l[ae]r|[dt][iu]r(l[ae]r)?$", "", _get_suffix(word))
    if not suffix and word.form != word.lemma and len(word.form) == len(word.lemma) and not word.correction:
        suffix = fold_to_ascii(word.form[-1])  # A vowel is elided: oğul, oğlu.
    return next((case for case, pattern in _CASE_SUFFIXES.items() if re.fullmatch(rf"\w*{pattern}", suffix)), "")


def _get_voice(word: Word) -> str:
    match = _VOICE_SUFFIX.match(fold_to_ascii(word.form), len(word.lemma))
    return match[0] if match else ""


def _get_derivation(word: Word) -> str:
    """Return the start of a suffix that derives another word from the lemma."""
    return "" if NOUN_SUFFIX.fullmatch(suffix := _get_suffix(word)) else suffix[:2]


def parse_question(words: Sequence[Word], lexicon: Lexicon) -> list[Subquestion]:
    subquestions: list[Subquestion] = []
    sentences = filter(remove_punctuation, split_sentences(words))
    for clause in (clause for sentence in sentences for clause in _split_questions(sentence)):
        if options := _find_options(clause, lexicon):
            # 'Nerede yaşıyor? Ankara'da mı, İzmir'de mi?' is one question.
            follows_open_question = subquestions and subquestions[-1].form not in CLOSED_QUESTION_FORMS
            if follows_open_question and options[0][0] is remove_punctuation(clause)[0]:
                clause = subquestions.pop().words + clause
            subquestions.append(Subquestion("alternative", clause, options))
        elif form := _classify_question(clause, lexicon):
            subquestions.append(Subquestion(form, clause))
    return subquestions


def _split_questions(sentence: Sequence[Word]) -> list[list[Word]]:
    """Split at each comma or 've' between two interrogatives."""
    clauses: list[list[Word]] = []
    for segment in split_before(sentence, lambda i: sentence[i].form == "ve" or sentence[i - 1].form in (",", ";")):
        if clauses and not (_classify_interrogative(clauses[-1]) and _classify_interrogative(segment)):
            clauses[-1] += segment
        else:
            clauses.append(segment)
    return clauses


def _classify_question(words: Sequence[Word], lexicon: Lexicon) -> str | None:
    if form := _classify_interrogative(words):
        return form
    particles = [word for word in words if QUESTION_PARTICLE.fullmatch(word.form)]
    other_words = [word for word in remove_punctuation(words) if word not in particles]
    imperative_form = lexicon.imperatives.get(other_words[-1].lemma) if other_words else None
    if particles:  # 'Açıklar mısınız?' is a request.
        return (imperative_form if "n" in particles[-1].form else None) or "yes/no"
    return imperative_form or ("yes/no" if "?" in words[-1].form else None)


def _classify_interrogative(words: Sequence[Word]) -> str | None:
    text = " ".join(word.form for word in words)
    patterns = _INTERROGATIVE_PATTERNS.items()
    return next((form for form, pattern in patterns if re.search(rf"(?<!\S)({pattern})(?!\S)", text)), None)


def _find_options(words: Sequence[Word], lexicon: Lexicon) -> list[list[Word]]:
    """Return those of 'A mı, (yoksa) B mi', the first no longer than the last; none for 'artar mı, artmaz mı'."""
    options = [
        [word for word in remove_punctuation(segment[:-1]) if word.form not in _OPTION_SEPARATORS]
        for segment in split_before(words, lambda index: bool(QUESTION_PARTICLE.fullmatch(words[index - 1].form)))
        if QUESTION_PARTICLE.fullmatch(segment[-1].form)
    ]
    if len(options) < 2 or not all(options):
        return []
    last_word = options[-1][-1]
    if last_word.lemma in ("değil", "yok") or last_word.form in lexicon.polar_words | lexicon.truth_words:
        return []
    options[0] = options[0][-len(options[-1]) :]
    return options if len({tuple(word.lemma for word in option) for option in options}) > 1 else []

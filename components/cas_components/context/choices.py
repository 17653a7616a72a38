"""The choice that an answer makes in response to a closed question: its alternatives, or yes or no."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from cas_components.lang import Language
from cas_components.lang.words import Word, get_spellings, is_new_content, remove_punctuation, split_sentences
from cas_components.linguistics.clauses import find_negations, split_clauses
from cas_pipeline.layers.focus import Alternative
from cas_pipeline.pos_tags import NOUN_TAGS, VERB_TAGS

_PRO_FORM_SLICES = frozendict(all=slice(None), first=slice(1), last=slice(-1, None))


class Question(NamedTuple):
    language: Language
    form: str
    spellings: set[str]
    """All forms and lemmas of its words."""
    keywords: Mapping[Alternative, Sequence[Word]]
    predicate: list[Word] | None
    """The predicate of its first yes/no subquestion, if it has one."""


class Mention(NamedTuple):
    words: list[Word]
    alternative: Alternative
    is_rejected: bool


class PolarityCue(NamedTuple):
    word: Word
    value: str
    is_explicit: bool


def find_mentions(words: Sequence[Word], question: Question) -> list[Mention]:
    """Return the alternatives that `words` accept or reject.

    After a choice, a clause with new content is a comment: 'The new one, the old one is too expensive'.
    """
    mentions: list[Mention] = []
    lexicon, clauses = question.language.lexicon, split_clauses(words)
    # An answer may begin by repeating the question.
    start = max((index + 1 for index, clause in enumerate(clauses[:-1]) if "?" in clause[-1].form), default=0)
    for clause in map(remove_punctuation, clauses[start:]):
        matches = _match_keywords(clause, question)
        matched_words = {word for match in matches.values() for word in match}
        other_words = (word for word in clause if word not in matched_words and word.form not in lexicon.hedges)
        has_new_content = any(is_new_content(word, question.spellings) for word in other_words)
        has_chosen = any(not mention.is_rejected for mention in mentions)
        if has_new_content and has_chosen and clause[0].form not in lexicon.or_words:
            continue
        full_matches = [option for option, match in matches.items() if len(match) == len(question.keywords[option])]
        # One word of 'parallel circuit' counts only if nothing competes with it.
        is_disjunction = any(word.form in lexicon.or_words for word in clause)
        for option in matches if is_disjunction or not (full_matches or has_new_content) else full_matches:
            is_rejected = _is_rejected(matches[option], clause, matched_words, question)
            mentions.append(Mention(matches[option], option, is_rejected))
    return mentions or _resolve_pro_form(remove_punctuation(clauses[start] if clauses else []), question)


def _match_keywords(clause: Sequence[Word], question: Question) -> dict[Alternative, list[Word]]:
    """Return the words of `clause` that repeat the keywords of each alternative, in order."""
    articles = {
        word
        for word, next_word in zip(clause, clause[1:], strict=False)
        if word.form in question.language.lexicon.ambiguous_articles
        and word.pos == "DET"
        and next_word.pos not in (*VERB_TAGS, "CCONJ")
    }
    candidates = [word for word in clause if word not in articles]
    matches = {}
    for option, keywords in question.keywords.items():
        hits = {next((w for w in candidates if _repeats_keyword(w, keyword, question)), None) for keyword in keywords}
        if words := [word for word in candidates if word in hits]:
            matches[option] = words
    return matches


def _repeats_keyword(word: Word, keyword: Word, question: Question) -> bool:
    if not get_spellings(word).isdisjoint(get_spellings(keyword)):
        return True
    if word.semantic_type and word.semantic_type.value == "time":
        return word.semantic_type.meaning in get_spellings(keyword)
    if word.semantic_type and word.semantic_type.value == "number":
        value = question.language.parse_number(word.form)
        return value is not None and value == question.language.parse_number(keyword.form)
    # A compound of the keyword and another word of the question: Neubauwohnung.
    is_prefix = len(keyword.form) > 3 and word.form.startswith(keyword.form)
    return is_prefix and word.form.removeprefix(keyword.form) in question.spellings


def _is_rejected(match: Sequence[Word], clause: Sequence[Word], matched_words: set[Word], question: Question) -> bool:
    """Test for a negation before `match`, or one after it that has nothing else to negate."""
    lexicon, index = question.language.lexicon, clause.index(match[-1])
    before = [word for word in clause[:index] if word not in match]
    forms = {word.form for word in before}
    if question.language.is_negative_verb(match[-1]) or find_negations(before) or forms & lexicon.exclusion_words:
        return True
    if forms & lexicon.preference_words and not forms & lexicon.correlatives and not matched_words.isdisjoint(before):
        return True
    after = [word for word in clause[index + 1 :] if word.form not in lexicon.negation_adverbs]
    has_other_scope = any(word in matched_words or is_new_content(word, question.spellings) for word in after)
    return bool(find_negations(after)) and not has_other_scope


def _resolve_pro_form(clause: Sequence[Word], question: Question) -> list[Mention]:
    """Return the alternatives for which a word such as 'both' or 'latter' stands."""
    for word in clause:
        if extent := question.language.lexicon.alternative_pro_forms.get(word.form):
            options = list(question.keywords)[_PRO_FORM_SLICES[extent]]
            return [Mention([word], option, bool(find_negations(clause))) for option in options]
    return []


def find_explicit_polarity(words: Sequence[Word], language: Language) -> list[PolarityCue]:
    """Return the words for yes and no in the first sentence that has one, and in any that has nothing else."""
    cue_by_value: dict[str, PolarityCue] = {}
    for sentence_index, sentence in enumerate(split_sentences(words)):
        if not cue_by_value or len(remove_punctuation(sentence)) == 1:
            for index, clause in enumerate(filter(None, map(remove_punctuation, split_clauses(sentence)))):
                for cue in _find_polar_words(clause, language, is_first=sentence_index == index == 0):
                    cue_by_value.setdefault(cue.value, cue)
    return list(cue_by_value.values())


def _find_polar_words(clause: Sequence[Word], language: Language, is_first: bool) -> Iterator[PolarityCue]:
    """Inside a clause, these words have other meanings: 'das ist ja teuer', 'there is no gap'."""
    lexicon = language.lexicon
    for index, word in enumerate(clause):
        next_form = clause[index + 1].form if index + 1 < len(clause) else ""
        is_isolated = not next_form or next_form in lexicon.or_words or next_form in lexicon.polar_words
        if (value := lexicon.polar_words.get(word.form.rstrip("."))) and ((is_first and index == 0) or is_isolated):
            yield PolarityCue(word, value, True)
    content_words = [word for word in clause if word.is_content or word.form in lexicon.truth_words]
    if is_first and all(word.form in lexicon.truth_words for word in content_words):
        for word in content_words:
            is_affirmative = (lexicon.truth_words[word.form] == "yes") != bool(find_negations(clause))
            yield PolarityCue(word, "yes" if is_affirmative else "no", True)


def find_echo_polarity(words: Sequence[Word], question: Question) -> list[PolarityCue]:
    """Return the polarity of the first clause that restates the question: 'She does not live alone', 'It does'."""
    language, predicate = question.language, question.predicate or []
    for index, clause in enumerate(split_clauses(words)):
        if "?" in clause[-1].form or clause[0].form in language.lexicon.conditionals:
            continue
        clause = remove_punctuation(clause)
        negations = find_negations(clause)
        echoes = [echo for word in predicate if (echo := _find_echo(word, clause, language))]
        if echoes and len(echoes) == len(predicate) and not _has_new_subject(clause, echoes, question):
            pairs = zip(echoes, predicate, strict=True)
            opposites = [echo for echo, word in pairs if get_spellings(echo).isdisjoint(get_spellings(word))]
            if not (opposites and negations):
                denials = negations or opposites
                return [PolarityCue(denials[0], "no", False) if denials else PolarityCue(echoes[-1], "yes", False)]
        elif index == 0 and language.is_elliptical_answer(clause):
            return [PolarityCue(negations[0], "no", False) if negations else PolarityCue(clause[-1], "yes", False)]
    return []


def _find_echo(word: Word, clause: Sequence[Word], language: Language) -> Word | None:
    """Return the word of `clause` that repeats `word`, or else its opposite."""
    repetitions = (other for other in clause if get_spellings(other) & get_spellings(word))
    opposites = (other for other in clause if language.are_exclusive(other.lemma, word.lemma))
    return next(repetitions, None) or (None if word.pos in NOUN_TAGS else next(opposites, None))


def _has_new_subject(clause: Sequence[Word], echoes: Sequence[Word], question: Question) -> bool:
    before_verb = takewhile(lambda word: word not in echoes and word.pos not in VERB_TAGS, clause)
    return any(word.pos in NOUN_TAGS and is_new_content(word, question.spellings) for word in before_verb)

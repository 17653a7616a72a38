"""Question analysis for languages in which an interrogative, an imperative or a finite verb opens a question.

Neither capitals nor a question mark are required.
"""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from cas_components.lang.base import Language
from cas_pipeline.text import is_punctuation
lazy from cas_components.lang.words import (
    CLOSED_QUESTION_FORMS,
    Subquestion,
    Word,
    is_sentence_end,
    remove_punctuation,
    split_before,
    split_sentences,
)
lazy from cas_pipeline.pos_tags import NOUN_TAGS, VERB_TAGS

_MODIFIER_TAGS = ("ADJ", "ADV", "NUM")
_PHRASE_START_TAGS = ("DET", "ADP", "PART", "PRON")
_OPTION_TERMINATORS = frozenset(",;?.!:)")


class WhFrontingLanguage(Language):
    """The question rules that German and English share."""

    def parse_question(self, words: Sequence[Word]) -> list[Subquestion]:
        subquestions: list[Subquestion] = []
        has_mark = any("?" in word.form for word in words)
        sentences = [sentence for sentence in split_sentences(words) if remove_punctuation(sentence)]
        for sentence in sentences:
            is_final = sentence is sentences[-1] and not (has_mark and is_sentence_end(sentence[-1]))
            is_question = _ends_with_question_mark(sentence) or is_final
            may_be_question = is_question or not has_mark or sentence[-1].form == ":"
            for subquestion in self._parse_sentence(sentence, is_question, may_be_question):
                self._add_options(subquestion)
                if subquestions and self._lists_options(subquestion, subquestions[-1]):
                    merged_words = subquestions.pop().words + subquestion.words
                    subquestion = Subquestion("alternative", merged_words, subquestion.options)
                subquestions.append(subquestion)
        return subquestions

    def find_question_predicate(self, words: Sequence[Word]) -> list[Word]:
        """Return the content words of the main clause, without the subject."""
        lexicon, words = self.lexicon, remove_punctuation(words)
        words[1:] = takewhile(lambda word: word.form not in lexicon.subordinating_words, words[1:])
        subject = next((index for index, word in enumerate(words) if index and word.pos in (*NOUN_TAGS, "PRON")), 0)
        while subject and subject + 2 < len(words) and all(w.pos in NOUN_TAGS for w in words[subject : subject + 2]):
            subject += 1
        ignored_forms = lexicon.negations | lexicon.or_words | lexicon.light_verbs
        predicate = [word for word in (*words[:1], *words[subject + 1 :]) if word.form not in ignored_forms]
        return [
            word for word in predicate if word.is_content or (word is words[-1] and word.pos not in ("PRON", "AUX"))
        ]

    # Methods that a subclass refines

    def _classify_interrogative(self, words: Sequence[Word]) -> str | None:
        """Return the question form that the first of `words` gives."""
        form = self.lexicon.interrogatives.get(words[0].form)
        return "why" if form and len(words) > 1 and words[1].form in self.lexicon.reason_nouns else form

    def _classify_imperative(self, words: Sequence[Word], has_mark: bool) -> str | None:
        lexicon = self.lexicon
        if form := lexicon.imperatives.get(words[0].form):
            for word in words[1:5]:
                if word.form in lexicon.whether_words or word.form in lexicon.interrogatives:
                    return lexicon.interrogatives.get(word.form, "yes/no")
                if word.pos in ("NOUN", "DET"):
                    break
        return form

    def _is_polar_question(self, words: Sequence[Word], has_mark: bool, is_first_clause: bool) -> bool:
        return words[0].form in self.lexicon.auxiliaries

    def _is_main_clause(self, words: Sequence[Word], form: str) -> bool:
        """Test whether `words`, which begin with an interrogative, are neither a relative nor an embedded clause."""
        return form not in ("which", "who") and words[1].form in self.lexicon.auxiliaries

    def _get_in_situ_form(self, word: Word) -> str | None:
        """Return the question form that `word` gives inside a clause."""
        return self.lexicon.interrogatives.get(word.form)

    def _skip_instruction(self, words: list[Word]) -> list[Word]:
        """Return the part of a subquestion that can contain its options."""
        return words

    # Question forms

    def _parse_sentence(self, sentence: list[Word], is_question: bool, may_be_question: bool) -> list[Subquestion]:
        def is_boundary(index: int) -> bool:
            rest = self._skip_fillers(sentence[index:]) if sentence[index].form == self.lexicon.and_word else []
            is_conjunct = bool(rest and (self._classify_opening(rest) or rest[0].form in self.lexicon.imperatives))
            return is_conjunct or sentence[index - 1].form in (",", ";")

        subquestions: list[Subquestion] = []
        start, has_mark = 0, _ends_with_question_mark(sentence)
        for clause in split_before(sentence, is_boundary):
            form, words = None, self._skip_fillers(clause)
            is_conjunct = clause[0].form == self.lexicon.and_word
            if words and (start == 0 or is_conjunct):
                form = self._classify_imperative(self._skip_fillers(sentence[start:]), has_mark)
            if words and not form and (is_question or (may_be_question and start == 0)):
                form = self._classify_opening(words)
                if not subquestions:
                    form = form or ("yes/no" if self._is_polar_question(words, has_mark, start == 0) else None)
                elif form and not (is_conjunct or len(words) == 1 or self._is_main_clause(words, form)):
                    form = None
            if form:
                subquestions.append(Subquestion(form, clause))
            elif subquestions:
                subquestions[-1].words += clause
            start += len(clause)
        if subquestions or not is_question:
            return subquestions
        if has_mark:  # 'Paris is the capital of what?' and 'She lives alone?'
            return [Subquestion(next(filter(None, map(self._get_in_situ_form, sentence)), "yes/no"), sentence)]
        return [Subquestion("yes/no", sentence)] if self._is_option_list(sentence) else []

    def _skip_fillers(self, words: Sequence[Word]) -> list[Word]:
        """Return `words` without punctuation, from the first that is neither a filler nor an item number."""
        words = remove_punctuation(words[2:] if len(words) > 1 and words[1].form == ")" else words)
        return list(dropwhile(lambda word: word.form in self.lexicon.fillers or word.form.rstrip(".").isdigit(), words))

    def _classify_opening(self, words: Sequence[Word]) -> str | None:
        """Return the question form of the first word, or of the second after a preposition."""
        first = words[0]
        is_preposition = first.pos in ("ADP", "PART") and self.lexicon.interrogatives.get(first.form) != "how"
        return self._classify_interrogative(words[1:] if len(words) > 1 and is_preposition else words)

    # Options

    def _is_option_list(self, words: Sequence[Word]) -> bool:
        has_disjunction = any(word.form in self.lexicon.or_words for word in words)
        return has_disjunction and _is_verbless(words) and words[0].form not in self.lexicon.example_words

    def _lists_options(self, subquestion: Subquestion, previous: Subquestion) -> bool:
        """Test for one question in two sentences: 'Where does she live? In town or in the country?'."""
        is_continuation = previous.words[-1].form == ":" or self._is_option_list(subquestion.words)
        return bool(subquestion.options) and previous.form not in CLOSED_QUESTION_FORMS and is_continuation

    def _add_options(self, subquestion: Subquestion) -> None:
        words = subquestion.words
        if subquestion.form != "yes/no":  # 'Which container, A or B, had the dry soil?'
            segments = split_before(words, lambda index: subquestion.words[index - 1].form in (",", "("))[1:]
            words = [word for segment in takewhile(_is_verbless, segments) for word in segment]
            words = words if self._is_option_list(words) else []
        options = self._find_options(self._skip_instruction(words))
        if not all(option[-1].form in self.lexicon.polar_words | self.lexicon.truth_words for option in options):
            subquestion.form, subquestion.options = "alternative", options

    def _find_options(self, words: Sequence[Word]) -> list[list[Word]]:
        """Return the options of 'A, B or C'; none for 'or not' and for an 'or' inside a condition."""
        lexicon = self.lexicon
        is_subordinator = [word.form in lexicon.subordinating_words for word in words]
        or_indices = [
            index
            for index in range(1, len(words) - 1)
            if words[index].form in lexicon.or_words
            and (is_subordinator[index + 1] or not any(is_subordinator[1:index]))
        ]
        if not or_indices:
            return []
        before = _strip_final_punctuation(words[: or_indices[-1]])
        after = list(takewhile(lambda word: word.form not in _OPTION_TERMINATORS, words[or_indices[-1] + 1 :]))
        if not before or all(word.form in lexicon.negations for word in after):
            return []
        options = [self._find_last_option(before[-1], remove_punctuation(after) or after)]
        while before:
            start = self._find_option_start(before, options[-1])
            options.insert(0, before[start:])
            has_previous = start and before[start - 1].form in (",", *lexicon.or_words)
            before = _strip_final_punctuation(before[: start - 1]) if has_previous else []
        return options

    def _find_last_option(self, previous: Word, words: list[Word]) -> list[Word]:
        """Return the option after 'or', without the words that all options share: 'the red or the blue' car."""
        head, subordinators = words[0], self.lexicon.subordinating_words
        follows_verb = previous.pos in VERB_TAGS
        if (follows_verb and head.pos in VERB_TAGS) or previous.pos == head.pos == "ADP":
            return [head]
        if head.pos in VERB_TAGS or head.form in subordinators or (follows_verb and words[-1].pos in VERB_TAGS):
            return [head, *takewhile(lambda word: word.form not in subordinators, words[1:])]
        end = len(list(takewhile(lambda word: word.pos in _PHRASE_START_TAGS, words[:-1]))) + 1
        if previous.pos in _MODIFIER_TAGS and words[end - 1].pos in _MODIFIER_TAGS:
            return words[: end + (words[end - 1].form in self.lexicon.degree_adverbs)]
        while end < len(words) and _continues_phrase(words[end - 1], words[end]):
            end += 1
        return words[:end]

    def _find_option_start(self, words: Sequence[Word], last_option: Sequence[Word]) -> int:
        """Return the start of the option that ends `words`: the word that resembles the first of `last_option`."""
        lexicon, head, end = self.lexicon, last_option[0], len(words) - 1
        if end and words[end].form in lexicon.comparison_words:
            return end - 1
        head_tags = VERB_TAGS if head.pos in VERB_TAGS else {"DET": ("DET", "ADP"), "ADP": ("ADP",)}.get(head.pos, ())
        for index in range(end, -1, -1) if len(last_option) > 1 else ():
            word = words[index]
            if word.form == head.form or word.pos in head_tags:
                return index
            is_inner_verb = word.pos in VERB_TAGS and index < end and head.form not in lexicon.subordinating_words
            if word.form in (",", *lexicon.or_words) or is_inner_verb:
                break
        start = end
        for word in reversed(last_option[:-1]):
            if start == 0 or not word.is_content or words[start - 1].pos != word.pos:
                break
            start -= 1
        return start


def _ends_with_question_mark(sentence: Sequence[Word]) -> bool:
    return any("?" in word.form for word in takewhile(is_sentence_end, reversed(sentence)))


def _is_verbless(words: Sequence[Word]) -> bool:
    return not any(word.pos in VERB_TAGS for word in words)


def _strip_final_punctuation(words: Sequence[Word]) -> list[Word]:
    return list(dropwhile(lambda word: is_punctuation(word.form), reversed(words)))[::-1]


def _continues_phrase(previous: Word, word: Word) -> bool:
    return word.pos in (*NOUN_TAGS, "NUM", "X") or (word.pos == "ADJ" and previous.pos not in NOUN_TAGS)

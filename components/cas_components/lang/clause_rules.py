"""The default rules for sequences of words: negation, syntax and questions."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

lazy from cas_components.lang.lexicon import Lexicon
lazy from cas_components.lang.words import Subquestion, Term, Word
lazy from cas_pipeline.pos_tags import VERB_TAGS

MAX_SCOPE_WORDS = 12


class ClauseRules:
    """A mixin of `Language`."""

    code: str
    lexicon: Lexicon
    is_verb_second = False
    """Whether a verb precedes the word that negates it."""
    fronts_interrogatives = True

    # Negation

    def is_negator(self, word: Word) -> bool:
        """Test whether `word` negates through its morphology or position, which `lexicon.negations` cannot express."""
        return False

    def is_negative_verb(self, word: Word) -> bool:
        return False

    def is_negation_particle(self, word: Word) -> bool:
        return word.form in self.lexicon.negations

    def is_content_negator(self, word: Word) -> bool:
        """Test whether the negation cue `word` also has content."""
        return word.lemma in self.lexicon.prevention_verbs

    def classify_negation_cue(self, word: Word) -> str | None:
        """Return explicit or implicit if `word` is a negation cue."""
        lexicon, spellings = self.lexicon, (word.form, word.correction)
        if not (lexicon.negations.isdisjoint(spellings) and lexicon.other_negations.isdisjoint(spellings)):
            return "explicit"
        is_implicit = (
            word.form in lexicon.negative_prepositions
            or word.form in lexicon.denial_words
            or word.form in lexicon.absence_words
            or word.lemma in lexicon.absence_words
            or word.lemma in lexicon.prevention_verbs
        )
        return "implicit" if is_implicit else None

    def find_negation_scopes(self, words: Sequence[Word]) -> Iterator[tuple[Word, str, list[Word]]]:
        """Yield each cue in a clause without punctuation, with its kind and scope.

        The scope is the rest of the clause, or else what precedes the cue except the subject.
        """
        lexicon = self.lexicon
        for index, word in enumerate(words):
            if not (kind := self.classify_negation_cue(word)):
                continue
            after = list(words[index + 1 : index + 1 + MAX_SCOPE_WORDS])
            next_form = after[0].form if after else ""
            if next_form != lexicon.that_word if word.form in lexicon.denial_words else next_form == lexicon.only_word:
                continue
            if not after and index and words[index - 1].form in lexicon.or_words:
                continue
            after[1:] = takewhile(lambda other: other.form not in lexicon.scope_boundaries, after[1:])
            before = [other for other in words[max(0, index - MAX_SCOPE_WORDS) : index] if other.is_content]
            if word.form in lexicon.negative_prepositions:
                scope = [*after[:1], *takewhile(lambda other: other.pos not in VERB_TAGS, after[1:])]
            elif any(other.pos not in ("AUX", "PRON") for other in after):
                scope = [other for other in before if other.pos == "VERB" and self.is_verb_second][-1:] + after
            else:
                scope = before[1:] or before
            if scope:
                yield word, kind, scope

    def negate_predicate(self, predicate: str) -> str:
        """Return the negation of a verb phrase. A language with `ontology_templates` must override this."""
        raise NotImplementedError(f"The language {self.code!r} cannot negate predicates.")

    # Syntax

    def is_clause_boundary(self, previous: Word, word: Word) -> bool:
        """Test for a boundary that neither punctuation nor `lexicon.clause_boundaries` marks."""
        return False

    def find_particle_verbs(self, words: Sequence[Word]) -> dict[Word, str]:
        """Return the lemma of the whole verb for each separated particle."""
        return {}

    def assign_roles(self, terms: Sequence[Term], has_subject_pronoun: bool) -> list[tuple[Term, str]] | None:
        """Return the role of each nominal term of a clause, or None to derive roles from order and prepositions."""
        return None

    def agree_in_inflection(self, answer_word: Word, target_word: Word) -> bool:
        """Test whether two forms of one word express the same meaning."""
        return True

    # Questions

    def parse_question(self, words: Sequence[Word]) -> list[Subquestion]:
        return []

    def find_question_predicate(self, words: Sequence[Word]) -> list[Word]:
        """Return the words of a yes/no question that an answer must repeat to affirm it."""
        return []

    def is_elliptical_answer(self, clause: Sequence[Word]) -> bool:
        """Test whether `clause` stands for the predicate of the question, as 'It does' and 'It is not' do."""
        return False

"""Conflicts between texts that have the same terms in different semantic roles, groupings or orders.

Roles come from word order, case and prepositions, which is more robust on learner text than a parse.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from cas_components.lang import Language
from cas_components.lang.lexicon import Lexicon
from cas_components.lang.words import Clause, Term
from cas_components.meaning.comparison import MAX_CANDIDATES, Comparison, ConflictCandidate, TermPair
from cas_components.meaning.utterances import Role, Utterance
from cas_pipeline.pos_tags import VERB_TAGS

MAX_PHRASE_TERMS = 9
_ORDERED_NOTATION = re.compile(r"[<>→^]|\(-?\d+ ?[,;|] ?-?\d|\b\w{1,2} ?[-−/:] ?\w{1,2}\b")
_CORE_ROLES = frozenset({"subject", "object"})
_CONJUNCT = "and"
"""The marker of a phrase that has the role of the preceding one."""


def assign_roles(utterance: Utterance) -> dict[Term, Role]:
    if utterance.roles is None:
        utterance.roles = {}
        for index, frame in enumerate(_group_frames(utterance.clauses)):
            utterance.roles.update(_assign_frame_roles(frame, index, utterance.language))
    return utterance.roles


def _group_frames(clauses: Sequence[Clause]) -> list[list[Clause]]:
    frames: list[list[Clause]] = []
    has_seen_verb = False
    for clause in clauses:
        has_verb = any(word.pos in VERB_TAGS for word in clause.words)
        if not frames or (has_verb and has_seen_verb):
            frames.append([])
        frames[-1].append(clause)
        has_seen_verb |= has_verb
    return frames


def _find_noun_phrases(terms: Sequence[Term], lexicon: Lexicon) -> list[list[Term]]:
    phrases: list[list[Term]] = []
    for term in reversed(terms):
        is_adjective = term.word.pos == "ADJ"
        is_adjacent = phrases and phrases[-1][0].index == term.index + 1 and not phrases[-1][0].preceding_forms
        if is_adjacent and (term.is_nominal or is_adjective) and len(phrases[-1]) < MAX_PHRASE_TERMS:
            phrases[-1].insert(0, term)
        elif term.is_nominal or (is_adjective and lexicon.prepositions.keys() & term.preceding_forms[-1:]):
            phrases.append([term])
    return phrases[::-1]


def _assign_frame_roles(frame: Sequence[Clause], frame_index: int, language: Language) -> dict[Term, Role]:
    lexicon, terms = language.lexicon, [term for clause in frame for term in clause.terms]
    forms, phrases = {word.form for clause in frame for word in clause.words}, _find_noun_phrases(terms, lexicon)
    phrase_terms = {term for phrase in phrases for term in phrase}
    predicate_keys = frozenset(key for term in terms if term not in phrase_terms for key in term.keys)
    is_symmetric = any(lexicon.symmetric_relations & {term.word.lemma, term.word.form} for term in terms)
    # An uninflected time noun is an adverbial, although it looks like a nominative.
    arguments = [term for term in terms if term.name_type != "time" or term.word.form != term.word.lemma]
    names = language.assign_roles(arguments, bool(forms & lexicon.subject_pronouns))
    if names is None:
        names = list(_assign_roles_by_position(phrases, terms, forms, lexicon))
    return {term: Role(name, frame_index, predicate_keys, is_symmetric) for term, name in names}


def _assign_roles_by_position(
    phrases: Sequence[Sequence[Term]], terms: Sequence[Term], forms: set[str], lexicon: Lexicon
) -> Iterator[tuple[Term, str]]:
    verb_index = next((term.index for term in terms if term.word.pos == "VERB"), None)
    markers = {phrase[0]: _find_role_marker(phrase[0], terms, lexicon) for phrase in phrases}
    unmarked = [term for term, marker in markers.items() if not marker]
    if len(unmarked) > 2:  # Beside a subject and an object, a time is an adverbial.
        times = {phrase[0] for phrase in phrases if phrase[-1].name_type == "time"}
        unmarked = [term for term in unmarked if term not in times]
    if lexicon.nominative_article:
        nominatives = [term for term in unmarked[:2] if term.preceding_forms[-1:] == [lexicon.nominative_article]]
        if not nominatives and len(unmarked) > 2 and unmarked[0].preceding_forms and unmarked[1].word.pos == "PROPN":
            nominatives = [unmarked[1]]  # One of two objects is fronted: 'Ein Buch schenkt Tom seiner Mutter'.
        subjects = [] if forms & lexicon.subject_pronouns else (nominatives or unmarked)[:1]
    else:
        subjects = [term for term in unmarked if verb_index is None or term.index < verb_index][:1]
    has_agent = not lexicon.agent_markers.isdisjoint(markers.values())
    is_passive = has_agent and verb_index is not None and bool(forms & lexicon.passive_auxiliaries)
    role = "subject"
    for phrase in phrases:
        if (marker := markers[phrase[0]]) != _CONJUNCT:
            role = marker or ("subject" if phrase[0] in subjects or verb_index is None else "object")
            if is_passive:
                role = "subject" if role in lexicon.agent_markers else "object" if role == "subject" else role
        yield from ((term, role) for term in phrase)


def _find_role_marker(first_term: Term, terms: Sequence[Term], lexicon: Lexicon) -> str:
    """Return the role that a preposition or an article gives the phrase that begins with `first_term`."""
    forms = first_term.preceding_forms
    for form in reversed(forms[-3:]):
        if form in lexicon.prepositions or form in lexicon.negative_prepositions:
            return lexicon.prepositions.get(form, form)
    if offset := first_term.index - terms[0].index:
        previous = terms[offset - 1]
        if lexicon.conjunctions.intersection(forms[:1]) and previous.is_nominal:
            return _CONJUNCT
        if previous.word.pos in ("ADP", "SCONJ", "CCONJ"):
            return previous.word.form
    return next((lexicon.case_markers[form] for form in forms[-2:] if form in lexicon.case_markers), "")


def find_swapped_terms(comparison: Comparison) -> Iterator[TermPair]:
    """Yield the terms that have exchanged roles with another term."""
    if len(comparison.unique_pairs) < 2:
        return
    actual, expected = assign_roles(comparison.answer), assign_roles(comparison.target)
    moved = [
        (a, t)
        for a, t in comparison.unique_pairs
        if a in actual and t in expected and actual[a].name != expected[t].name
    ]
    for (a1, t1), (a2, t2) in combinations(moved, 2):
        if actual[a1].frame_index != actual[a2].frame_index or expected[t1].frame_index != expected[t2].frame_index:
            continue
        is_reciprocal = {expected[t1].name, expected[t2].name} == {"subject", comparison.lexicon.companion_role}
        is_swap = (actual[a1].name, actual[a2].name) == (expected[t2].name, expected[t1].name)
        if is_swap and not (expected[t1].is_symmetric or is_reciprocal):
            yield a1, t1


def find_role_conflicts(comparison: Comparison) -> Iterator[ConflictCandidate]:
    is_decisive = not (comparison.extra_terms or comparison.missing_terms) and len(comparison.target.clauses) == 1
    for answer_term, target_term in find_swapped_terms(comparison):
        actual, expected = assign_roles(comparison.answer)[answer_term], assign_roles(comparison.target)[target_term]
        has_antonym = any(term.clause is target_term.clause for _, term in comparison.antonym_pairs[:MAX_CANDIDATES])
        predicates = actual.predicate_keys, expected.predicate_keys
        has_other_predicate = all(predicates) and predicates[0].isdisjoint(predicates[1])
        if not has_antonym and not (has_other_predicate and _CORE_ROLES & {actual.name, expected.name}):
            yield ConflictCandidate("roles", answer_term.annotation, target_term.annotation, is_decisive)
    if len(comparison.question.clauses) == 1 and comparison.unique_pairs:
        yield from _find_question_role_conflicts(comparison)


def _find_question_role_conflicts(comparison: Comparison) -> Iterator[ConflictCandidate]:
    """Find cases such as the answer 'Caesar killed Brutus' to 'Who killed Caesar?', whose target is 'Brutus'."""
    question, lexicon = comparison.question, comparison.lexicon
    for term in (term for term in comparison.extra_terms[:20] if term.is_given and term.is_nominal):
        roles = assign_roles(comparison.answer)
        actual, expected = roles.get(term), assign_roles(question).get(question.find_terms(term.keys)[0])
        if not (actual and expected) or actual.name == expected.name or expected.is_symmetric:
            continue
        words = question.words[:1] if comparison.language.fronts_interrogatives else question.words
        is_unambiguous = any(word.form in lexicon.role_interrogatives for word in words)
        if comparison.language.fronts_interrogatives:  # In 'What process do plants use?', the subject follows.
            is_unambiguous = is_unambiguous and any(word.pos in VERB_TAGS for word in question.words[1:2])
        is_core_swap = {actual.name, expected.name} == _CORE_ROLES and actual.predicate_keys & expected.predicate_keys
        if (is_unambiguous and is_core_swap) or (expected.name, actual.name) == (lexicon.possessor_role, "subject"):
            for answer_term, target_term in comparison.unique_pairs:
                role = roles.get(answer_term)
                takes_role = role and (role.name, role.frame_index) == (expected.name, actual.frame_index)
                if takes_role and not target_term.is_given and expected.name not in target_term.preceding_forms:
                    yield ConflictCandidate("roles", answer_term.annotation, target_term.annotation)


def find_order_conflicts(comparison: Comparison) -> Iterator[ConflictCandidate]:
    """Find reordered and regrouped terms, but only if nearly all are shared, since a paraphrase may regroup them."""
    pairs = comparison.unique_pairs
    if len(pairs) < 2 or sum(not term.is_given for term in comparison.extra_terms) > len(pairs) / 4:
        return
    inversion = next((first for first, second in pairwise(pairs) if second[0].index < first[0].index), None)
    conflict = inversion and (inversion if _is_order_significant(comparison) else _find_crossed_clauses(comparison))
    if conflict := conflict or _find_reversed_subordination(comparison):
        yield ConflictCandidate("roles", conflict[0].annotation, conflict[1].annotation)


def _is_order_significant(comparison: Comparison) -> bool:
    sequence_words, target = comparison.lexicon.sequence_words, comparison.target
    is_requested = any(word.form in sequence_words and word.pos != "ADV" for word in comparison.question.words)
    is_list = sum(len(clause.terms) == 1 for clause in target.clauses) > 1
    sides = comparison.answer, target
    is_stated = all(any(term.word.form in sequence_words for term in side.terms) for side in sides)
    is_formula = bool(_ORDERED_NOTATION.search(target.text))
    return (is_requested and is_list) or (is_stated and not comparison.missing_terms) or is_formula


def _find_crossed_clauses(comparison: Comparison) -> TermPair | None:
    """Find a term that two clauses have exchanged: the cat is black and the dog white. List items may be permuted."""
    if len(comparison.answer.clauses) < 2 or len(comparison.target.clauses) < 2:
        return None
    mirrored = {(frozenset(phrase), not is_second) for phrase, is_second in _find_conjuncts(comparison.target)}
    list_items: set[Term] = set()
    for phrase, is_second in _find_conjuncts(comparison.answer):
        if (frozenset(comparison.matches.get(term, [term])[0] for term in phrase), is_second) in mirrored:
            list_items.update(phrase)
    pairs_by_clauses: dict[Clause, dict[Clause, TermPair]] = {}
    for answer_term, target_term in comparison.unique_pairs:
        if answer_term not in list_items:
            pairs_by_clauses.setdefault(target_term.clause, {})[answer_term.clause] = answer_term, target_term
    for first, second in combinations([pairs for pairs in pairs_by_clauses.values() if len(pairs) > 1], 2):
        if len(shared_clauses := [clause for clause in first if clause in second]) > 1:
            return first[shared_clauses[-1]]
    return None


def _find_conjuncts(utterance: Utterance) -> Iterator[tuple[list[Term], bool]]:
    """Yield each phrase next to a conjunction or comma, with whether it is the second conjunct."""
    lexicon = utterance.language.lexicon
    phrase_by_term = {term: phrase for phrase in _find_noun_phrases(utterance.terms, lexicon) for term in phrase}
    for first, second in pairwise(utterance.terms):
        if lexicon.conjunctions.intersection(second.preceding_forms):
            yield phrase_by_term.get(first, [first]), False
            yield phrase_by_term.get(second, [second]), True


def _find_reversed_subordination(comparison: Comparison) -> TermPair | None:
    """Find 'A because B' in place of 'B because A'."""
    subordinators, pairs = comparison.lexicon.subordinators, comparison.unique_pairs
    patterns = {tuple(term.clause.words[0].form in subordinators for term in pair) for pair in pairs}
    return pairs[0] if patterns == {(True, False), (False, True)} else None

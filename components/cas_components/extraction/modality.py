"""Negation and modality of a predicate."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from cas_components.extraction.parse_tree import Node
from cas_components.extraction.predicates import WINDOW_SIZE, Predicate
from cas_components.lang import get_language


def is_hypothetical(predicate: Predicate) -> bool:
    """Test for a condition, a cause, a reported belief, or a generic statement such as 'ATP makes myosin let go'."""
    grammar, head, top = predicate.grammar, predicate.head, predicate.chain[-1]
    if predicate.is_noun and head.role in ("subject", "object", "possessor") and (verb := head.head):
        # 'Production drops' and 'it reduces production' leave open whether there is any production.
        governor = [verb, *verb.get_children("predicate", "complement")][-1 if head.role == "subject" else 0]
        decisive_lemmas = grammar.occurrence_words | grammar.factive_verbs
        decisive_lemmas |= grammar.causative_verbs if head.role == "object" else grammar.copulas
        if not (governor.word.lemma in decisive_lemmas or governor.relation or governor.is_implicit_negation):
            return True
    for verb in () if predicate.is_noun else head.iter_ancestors(WINDOW_SIZE):
        arguments = [node for node in verb.get_children("subject", "object") if node is not predicate.subject]
        if _is_causative(verb, predicate) and any(node.concept for node in arguments):
            return True
        if verb.word.lemma in grammar.belief_verbs and any(node.is_noun for node in arguments):
            return True
    verbs = [*predicate.chain, *(top.iter_ancestors(2) if top.role == "conjunct" else ())]
    is_conditional = any(child.word.form in grammar.conditional_markers for verb in verbs for child in verb.children)
    return is_conditional or any(node.word.form in grammar.generalizing_words for node in predicate.sentence)


def _is_causative(verb: Node, predicate: Predicate) -> bool:
    return not any(child.negation_cue for child in verb.children) and any(
        node.word.lemma in predicate.grammar.causative_verbs and not node.relation
        for node in (verb, *verb.get_children("predicate"))
    )


def find_negation_cues(predicate: Predicate, arguments: Sequence[Node]) -> list[Node]:
    """Return the words that negate `predicate` or its `arguments`. An even number of them cancels out."""
    grammar, members = predicate.grammar, predicate.members
    governors = list(predicate.chain)
    if predicate.is_noun:
        governors += [child for node in governors[1:] for child in node.get_children("complement", "predicate")]
    dependents = [child for node in (*governors, *arguments) for child in node.children]
    dependents += [child for node in dependents if node.word.pos == "ADV" for child in node.children]  # 'no longer'
    adjacent = [node for node in predicate.get_preceding_nodes(2) if node.clause_index == predicate.head.clause_index]
    cues = [node for node in governors if node.is_implicit_negation and node not in members]
    candidates = (node for node in (*dependents, *adjacent, *members[1:]) if node is not members[0])
    cues += [node for node in candidates if _is_clause_negation(node, predicate)]
    bigrams = pairwise([*predicate.get_preceding_nodes(WINDOW_SIZE), members[0]])
    cues += [left for left, right in bigrams if f"{left.word.form} {right.word.form}" in grammar.replacement_phrases]
    cues += _find_matrix_negations(predicate)
    redundant_forms = {grammar.correlative_negations.get(cue.word.form) for cue in cues}
    return [cue for cue in dict.fromkeys(cues) if cue.word.form not in redundant_forms]


def _is_clause_negation(node: Node, predicate: Predicate) -> bool:
    """Test for an explicit negation other than those in 'not only', 'No, it sticks' and 'grass, not fish'."""
    if node.negation_cue != "explicit":
        return False
    grammar, sentence, form = predicate.grammar, predicate.sentence, node.word.form
    following = sentence[min(node.index + 1, len(sentence) - 1)].word
    follows_comma = node.index > 0 and sentence[node.index - 1].word.form == ","
    return not (
        (follows_comma and form in grammar.contrast_negations and following.pos != "VERB")
        or following.form == get_language(node.word.language).lexicon.only_word
        or (form in grammar.negative_interjections and following.form == ",")
    )


def _find_matrix_negations(predicate: Predicate) -> Iterator[Node]:
    """Yield the negations of a preceding main clause, as in 'it is not true that' and 'I do not think that'."""
    top = predicate.chain[-1]
    matrix_verb = top.head if top.role in ("ccomp", "complement") else None
    if top.head and top.role == "re":
        matrix_verb = top.head.head
    if matrix_verb and matrix_verb.index < top.index:
        denial_words = get_language(top.word.language).lexicon.denial_words
        for node in (matrix_verb, *matrix_verb.children):
            if _is_clause_negation(node, predicate) or node.word.form in denial_words:
                yield node

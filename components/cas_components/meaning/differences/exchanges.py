"""Differences in order. A phrase may move with its preposition or case, but not take the position of another."""

from collections.abc import Iterator, Sequence
from itertools import batched, pairwise

from cas_components.lang.words import Clause, Term
from cas_components.meaning.comparison import Comparison, TermPair
from cas_components.meaning.difference_lexicon import load_difference_lexicon
from cas_components.meaning.differences.candidates import DifferenceCandidate, create_candidate
from cas_components.meaning.roles import assign_roles
from cas_components.meaning.utterances import Utterance
from cas_pipeline.pos_tags import VERB_TAGS

type Block = Sequence[TermPair]
"""Matched terms that are consecutive in both texts."""


def find_order_differences(comparison: Comparison) -> Iterator[DifferenceCandidate]:
    """Yield both phrases of an exchange that alters the meaning, or else the first term that has moved."""
    if exchanged := _find_repeated_exchange(comparison):
        yield from (create_candidate("order", *pair, is_contradicting=True) for pair in exchanged)
        return
    pairs = comparison.unique_pairs
    moved = next((first for first, second in pairwise(pairs) if second[0].index < first[0].index), None)
    if moved is None:
        return
    if (blocks := _find_transposition(pairs)) and _alters_meaning(comparison, *blocks):
        yield from (create_candidate("order", *block[-1], is_contradicting=True) for block in (blocks[0], blocks[2]))
    else:
        yield create_candidate("order", *moved)


def _find_repeated_exchange(comparison: Comparison) -> list[TermPair]:
    """Return the positions at which the answer has X for Y or Y for X, if nothing else differs and X or Y recurs."""
    answer, target = comparison.answer, comparison.target
    if len(answer.terms) != len(target.terms) or not _has_same_construction(comparison):
        return []
    pairs = [(a, t) for a, t in zip(answer.terms, target.terms, strict=True) if a.keys.isdisjoint(t.keys)]
    if len(pairs) < 3 or not all(_has_same_terms(pair, pairs[0]) for pair in pairs):
        return []
    has_other_marker = any(len({_get_marker(a, answer), _get_marker(t, target)} - {None}) > 1 for a, t in pairs)
    relations = comparison.lexicon.symmetric_relations
    is_symmetric = all(any(word.lemma in relations for word in term.clause.words) for _, term in pairs)
    # Permuted clauses and permuted conjuncts keep the meaning.
    is_permuted = all(any(_has_same_order(clause, other) for other in target.clauses) for clause in answer.clauses)
    are_conjuncts = all(
        len(batch) == 2 and batch[1][1].index == batch[0][1].index + 1 and _is_enumeration(comparison, batch)
        for batch in batched(pairs, 2, strict=False)
    )
    return [] if has_other_marker or is_symmetric or is_permuted or are_conjuncts else pairs


def _has_same_terms(pair: TermPair, other: TermPair) -> bool:
    return any(pair[0].keys & first.keys and pair[1].keys & second.keys for first, second in (other, other[::-1]))


def _has_same_order(first: Clause, second: Clause) -> bool:
    if (len(first.terms), first.negation_count) != (len(second.terms), second.negation_count):
        return False
    return all(term.keys & other.keys for term, other in zip(first.terms, second.terms, strict=True))


def _find_transposition(pairs: Sequence[TermPair]) -> tuple[Block, Block, Block] | None:
    """Return X, M and Y if the target has X M Y where the answer has Y M X. M may be empty."""
    ranks = {term: rank for rank, term in enumerate(sorted((a for a, _ in pairs), key=lambda term: term.index))}
    displaced = [index for index, (term, _) in enumerate(pairs) if ranks[term] != index]
    blocks: list[list[TermPair]] = []
    for pair in pairs[displaced[0] : displaced[-1] + 1]:
        if not blocks or ranks[pair[0]] != ranks[blocks[-1][-1][0]] + 1:
            blocks.append([])
        blocks[-1].append(pair)
    is_reversed = all(first[0][0].index > second[0][0].index for first, second in pairwise(blocks))
    if not is_reversed or len(blocks) > 3:
        return None
    return blocks[0], blocks[1] if len(blocks) == 3 else [], blocks[-1]


def _alters_meaning(comparison: Comparison, first: Block, middle: Block, second: Block) -> bool:
    if not (_has_same_construction(comparison) and _are_interchangeable(first, second)):
        return False
    if not _keeps_markers_in_position(comparison, first, second):
        return False
    if _is_symmetric(comparison, first, second) or _is_enumeration(comparison, [*first[:1], *middle[:1], *second[:1]]):
        return False
    if middle:
        if _is_verb_second_inversion(comparison, middle):
            return False
        return not (_are_parallel_clauses(first, middle, second) or _is_equation(first, middle, second))
    if comparison.lexicon.prepositions and not second[0][1].preceding_forms:  # 'filter paper' and 'paper filter'
        return False
    markers = {_get_marker(block[0][1], comparison.target) for block in (first, second)}
    return len(markers) == 2 or _is_quantified(comparison, first)


def _has_same_construction(comparison: Comparison) -> bool:
    """Another voice, a negation or further terms may compensate for an exchange."""
    answer, target = comparison.answer, comparison.target
    adds_terms = len(comparison.extra_terms) > len(comparison.missing_terms) and not comparison.adds_only()
    has_same_polarity = len(answer.negations) == len(target.negations)
    return not adds_terms and has_same_polarity and _is_passive(answer) == _is_passive(target)


def _are_interchangeable(first: Block, second: Block) -> bool:
    are_opposites = not first[-1][1].antonyms.isdisjoint(second[-1][1].keys)
    category = _get_category(first)
    return are_opposites or (category is not None and category == _get_category(second))


def _get_category(block: Block) -> str | None:
    """Return the syntactic category of `block` in the target, or None if it is a verb with other terms."""
    terms = [term for _, term in block]
    if any(term.word.pos in VERB_TAGS for term in terms):
        return "verb" if len(terms) == 1 else None
    if any(term.name_type == "time" for term in terms) or terms[-1].quantity:
        return "measure"
    return "noun" if any(term.is_nominal for term in terms) else "modifier"


def _keeps_markers_in_position(comparison: Comparison, first: Block, second: Block) -> bool:
    """Test whether each block has the marker of the other. An article may replace the first preposition."""
    first_marker, second_marker = (_get_marker(block[0][1], comparison.target) for block in (first, second))
    new_first_marker, new_second_marker = (_get_marker(block[0][0], comparison.answer) for block in (second, first))
    is_replaced = new_first_marker is None and second_marker is not None
    return new_second_marker == second_marker and (new_first_marker == first_marker or is_replaced)


def _is_passive(utterance: Utterance) -> bool:
    lexicon, forms = utterance.language.lexicon, {word.form for word in utterance.words}
    has_auxiliary = not lexicon.passive_auxiliaries or not forms.isdisjoint(lexicon.passive_auxiliaries)
    has_verb = any(term.word.pos == "VERB" for term in utterance.terms)
    return has_auxiliary and has_verb and not forms.isdisjoint(lexicon.agent_markers)


def _get_marker(term: Term, utterance: Utterance) -> str | None:
    """Return the case or the preposition of the phrase that begins with `term`."""
    lexicon = utterance.language.lexicon
    if not lexicon.prepositions:
        following = utterance.terms[term.index + 1 : term.index + 2]
        is_uninflected = term.word.form == term.word.lemma or term.word.form in lexicon.antonyms
        is_modifier = is_uninflected and following and following[0].is_nominal
        role = assign_roles(utterance).get(following[0] if is_modifier else term)
        return role.name if role else None
    forms = term.preceding_forms[:-4:-1]
    markers = (table[form] for table in (lexicon.prepositions, lexicon.case_markers) for form in forms if form in table)
    return next(markers, None)


def _is_symmetric(comparison: Comparison, first: Block, second: Block) -> bool:
    verbs = comparison.lexicon.symmetric_relations | load_difference_lexicon(comparison.language).identity_verbs
    clauses = {first[0][1].clause, second[0][1].clause}
    if len(clauses) == 2 and all(any(word.pos in VERB_TAGS for word in clause.words) for clause in clauses):
        return False
    return any(word.lemma in verbs or word.form in verbs for word in comparison.target.words)


def _is_enumeration(comparison: Comparison, starts: Block) -> bool:
    """Test whether the blocks that begin with `starts` are items of a list, of which each but one has a conjunction."""
    separators = comparison.lexicon.conjunctions | comparison.lexicon.disjunctions
    return all(not separators.isdisjoint(term.preceding_forms) for _, term in starts[1:])


def _is_quantified(comparison: Comparison, first: Block) -> bool:
    """Test for 'Every square is a rectangle', whose nouns cannot be exchanged as those of a definition can."""
    lexicon, index = load_difference_lexicon(comparison.language), first[0][1].index
    return index > 0 and lexicon.get_quantifier(comparison.target.terms[index - 1]) == "all"


def _are_parallel_clauses(first: Block, middle: Block, second: Block) -> bool:
    """Test for permuted clauses: each block is a clause of its own in the target."""
    return len({term.clause for _, term in (first[-1], middle[0], second[0])}) == 3 and len(middle) == len(first)


def _is_equation(first: Block, middle: Block, second: Block) -> bool:
    """Test whether the blocks are the two sides of a copula, with only an adverbial phrase between them."""
    clause = first[0][1].clause
    is_copular = any(word.pos == "AUX" for word in clause.words) and not any(w.pos == "VERB" for w in clause.words)
    has_only_adverbial = all(term.word.pos != "ADJ" for _, term in middle)
    are_nouns = _get_category(first) == _get_category(second) == "noun"
    return is_copular and has_only_adverbial and are_nouns and second[0][1].clause is clause


def _is_verb_second_inversion(comparison: Comparison, middle: Block) -> bool:
    """Any phrase may precede the verb of such a language, so only a conflict of roles shows an exchange around it."""
    return (
        comparison.language.is_verb_second and _get_category(middle) == "verb" and len(comparison.target.clauses) == 1
    )

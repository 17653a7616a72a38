"""The dependency rules that extract claims. The same rules apply to the terms of every relation in the ontology."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from cas_components.extraction.grammar import load_grammar
from cas_components.extraction.modality import find_negation_cues, is_hypothetical
from cas_components.extraction.ontology_resource import Ontology
from cas_components.extraction.parse_tree import Mention, Node, find_phrase_head
from cas_components.extraction.predicates import Predicate
from cas_components.lang import get_language
from cas_pipeline.layers.ontology import Claim, ConceptMention, RelationMention
from cas_pipeline.ontology.axioms import IS_A, Kind

type Argument = list[ConceptMention] | None
"""The concepts of an argument. Empty for a pronoun or an omitted argument; None if the ontology lacks the concept."""

MAX_CONCEPTS_PER_ARGUMENT = 6
MAX_MENTION_TOKENS = 8


class ClaimExtractor:
    """Extracts the claims of the sentence that consists of `nodes`."""

    def __init__(self, nodes: Sequence[Node], ontology: Ontology) -> None:
        self._nodes, self._ontology, self._grammar = nodes, ontology, load_grammar(ontology.language)
        self._nodes_by_mention: dict[Mention, list[Node]] = {}
        subword_nodes = [part for node in nodes for part in node.get_children("possessor") if part.word is node.word]
        for node in (*nodes, *subword_nodes):
            if mention := node.concept or node.relation:
                self._nodes_by_mention.setdefault(mention, []).append(node)
        self._conjuncts = {mention: group for group in self._group_conjuncts() for mention in group}

    def extract_claims(self) -> Iterator[Claim]:
        for mention, members in self._nodes_by_mention.items():
            predicate = Predicate(find_phrase_head(members), members, self._nodes)
            if isinstance(mention, RelationMention) and predicate.is_asserted:
                arguments = self._find_arguments(predicate, mention)
                if not self._has_unknown_roles(predicate, mention, *arguments[:2]):
                    yield from self._create_claims(predicate, mention.relation or "", *arguments)
            elif isinstance(mention, ConceptMention) and predicate.is_copula_complement:
                yield from self._create_claims(predicate, IS_A, self._resolve_argument(predicate.subject), [mention])

    def _create_claims(
        self, predicate: Predicate, relation: str, subjects: Argument, objects: Argument, is_about_object: bool = False
    ) -> Iterator[Claim]:
        if subjects is None or objects is None:
            return
        subjects, objects = subjects[:MAX_CONCEPTS_PER_ARGUMENT], objects[:MAX_CONCEPTS_PER_ARGUMENT]
        subject_names, object_names = ([mention.concept for mention in side] or [None] for side in (subjects, objects))
        pairs: Iterable[tuple[str | None, str | None]] = product(subject_names, object_names)
        if not objects and len(subjects) > 1 and self._is_symmetric(relation):
            pairs = combinations(subject_names, 2)  # 'A and B are connected.'
        argument_nodes = [node for mention in (*subjects, *objects) for node in self._nodes_by_mention[mention]]
        cues = find_negation_cues(predicate, [*argument_nodes, *filter(None, (predicate.subject, predicate.object))])
        nodes = [*argument_nodes, *cues, *predicate.members, *predicate.chain]
        if predicate.subject and not (subjects or predicate.is_noun):
            nodes.append(predicate.subject)
        span = min(node.word.token.begin for node in nodes), max(node.word.token.end for node in nodes)
        is_negated = len(cues) % 2 == 1
        for subject, object_ in pairs:
            yield Claim(*span, subject, relation, object_, is_negated, is_about_object, is_hypothetical(predicate))

    def _has_unknown_roles(
        self, predicate: Predicate, mention: RelationMention, subjects: Argument, objects: Argument
    ) -> bool:
        """Test whether an argument is missing although a concept next to the term has no role.

        The gap would be filled from the target, and so would hide a statement that is reversed.
        """
        relation = mention.relation or ""
        if (subjects and objects) or relation in self._ontology.unary_relations or self._is_symmetric(relation):
            return False
        assigned = [*(subjects or ()), *(objects or ())]
        preceding = reversed(self._nodes[: predicate.members[0].index])
        for side in (preceding, self._nodes[predicate.members[-1].index + 1 :]):
            nodes = (node for node in side if node.concept or node.word.pos not in ("DET", "ADJ"))
            neighbor = next((node for node in nodes if node.concept not in assigned), None)
            if neighbor and neighbor.concept:
                return True
        return False

    def _is_symmetric(self, relation: str) -> bool:
        return (relation, True) in self._ontology.reasoner.get_implied_relations(relation, True)

    def _find_arguments(self, predicate: Predicate, mention: RelationMention) -> tuple[Argument, Argument, bool]:
        """Return the subjects and objects of the relation, and whether the objects are the topic of the clause."""
        phrases = [(word, noun) for word, noun in predicate.find_prepositional_phrases() if not noun.relation]

        def find_noun_after(*prepositions: str | None) -> Node | None:
            return next((noun for word, noun in phrases if word in prepositions), None)

        agent_markers = get_language(self._ontology.language).lexicon.agent_markers
        subject, direct_object, agent = predicate.subject, predicate.object, find_noun_after(*agent_markers)
        oblique, possessor = find_noun_after(mention.preposition), None
        if predicate.is_noun:
            nodes = find_noun_after(*self._grammar.possessive_prepositions), *predicate.head.get_children("possessor")
            nouns = (node for node in nodes if node and node.word.pos != "PRON")
            possessor = next((node for node in nouns if node not in predicate.members), None)
        if mention.relation in self._ontology.unary_relations:
            # 'the absence of ATP', 'it halts the ETC', 'the ETC halts'
            theme = direct_object if direct_object and direct_object.concept else subject
            return self._resolve_argument(possessor or theme), [], False
        if reciprocal := find_noun_after(*self._grammar.reciprocal_prepositions):
            concepts = self._resolve_argument(reciprocal)
            return (concepts[:-1], concepts[-1:], False) if concepts and len(concepts) > 1 else (concepts, [], False)
        second: Node | None
        is_active_use = mention.passive and direct_object and not predicate.is_passive
        is_passive_use = predicate.is_passive and not mention.passive
        if possessor and not mention.preposition:  # 'the production of ATP by the ETC'
            first, second = agent if agent is not possessor else None, possessor
        elif is_active_use and (oblique or mention.preposition in agent_markers):
            first, second = direct_object, oblique or subject  # 'connects A to B' for the term 'is connected to'
        elif is_passive_use and (not mention.preposition or agent and agent is not oblique):
            first, second = agent, subject
        else:
            first = possessor if possessor and possessor.concept and possessor is not oblique else subject
            other_noun = next((noun for _, noun in phrases if noun.concept and noun not in (agent, subject)), None)
            second = oblique or direct_object or other_noun or self._find_adjacent_concept(predicate, first)
        is_about_object = second is not None and second in (subject, possessor)
        return self._resolve_argument(first), self._resolve_argument(second), is_about_object

    def _find_adjacent_concept(self, predicate: Predicate, subject: Node | None) -> Node | None:
        """Treat a concept next to a verb as its object, wherever the parser has attached it."""
        subjects, head = self._resolve_argument(subject) or (), predicate.head
        is_verb_final = self._grammar.has_separable_verbs and head is not predicate.chain[-1]
        index = max(0, head.index + (-1 if is_verb_final else 1))
        neighbors = list(self._nodes[index : index + 1]) if head.is_verb else []
        if head.is_verb and self._grammar.has_fixed_word_order:  # 'falls off the filament'
            following = self._nodes[predicate.members[-1].index + 1 :]
            neighbors += [node for node in following[:2] if node.concept or node.word.pos != "DET"][:1]
        return next((node for node in neighbors if node.concept and node.concept not in subjects), None)

    def _resolve_argument(self, node: Node | None) -> Argument:
        if node and node.concept:
            # 'The other terminal' refers to an unidentified subclass of 'terminal'.
            modifiers = node.get_children("amod", "possessor")
            is_restricted = any(child.concept is not node.concept and not child.relation for child in modifiers)
            if is_restricted and self._ontology.reasoner.find_axioms(Kind.SUBCLASS, None, "", node.concept.concept):
                return None
            return self._conjuncts.get(node.concept, [node.concept])
        if node and (node.word.form in self._grammar.abstract_pronouns or node.is_noun or node.relation):
            return None
        return []

    def _group_conjuncts(self) -> list[list[ConceptMention]]:
        """Group coordinated concepts by word order, because parsers fail on phrases such as 'bulbs A and C'."""
        groups: list[list[ConceptMention]] = []
        previous: Node | None = None
        follows_coordinator = follows_verb = False
        for node in self._nodes:
            if node.concept:
                if not (previous and previous.concept is node.concept):
                    # In 'it halts the ETC and ATP runs out', ATP begins a new clause.
                    if not (previous and follows_coordinator) or (follows_verb and self._is_subject(node)):
                        groups.append([])
                    groups[-1].append(node.concept)
                previous, follows_coordinator = node, False
            elif node.word.form in self._grammar.coordinators:
                follows_coordinator = True
            elif node.word.pos not in ("DET", "ADJ"):
                previous, follows_verb = None, node.is_verb or (follows_verb and node.word.pos != "SCONJ")
        return groups

    def _is_subject(self, node: Node) -> bool:
        window = self._nodes[node.index : node.index + MAX_MENTION_TOKENS + 1]
        following = next((other for other in window if other.concept is not node.concept), node)
        return following.word.pos == "AUX" or any(other.role == "subject" for other in (node, *node.iter_ancestors(1)))

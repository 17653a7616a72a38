"""The syntax around a mention: its subject, object, prepositional phrases and voice."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import dropwhile

from cas_components.extraction.grammar import load_grammar, normalize_preposition
from cas_components.extraction.parse_tree import Node
from cas_components.lang import get_language
from cas_pipeline.pos_tags import NOUN_TAGS

WINDOW_SIZE = 4
"""The unit of the distances, in tokens or dependencies, over which the rules search."""
_NOUN_PHRASE_TAGS = ("DET", "ADJ", "CCONJ", "NUM", *NOUN_TAGS)


class Predicate:
    """A mention in predicate position. `members` are its nodes, and `head` is the highest of them."""

    def __init__(self, head: Node, members: Sequence[Node], sentence: Sequence[Node]) -> None:
        self.head, self.members, self.sentence = head, members, sentence
        self.grammar = load_grammar(head.word.language)
        self._agent_markers = get_language(head.word.language).lexicon.agent_markers
        self.is_noun = head.is_noun
        self.chain = [head]
        """The head and its governing verbs and prepositions: 'stuck', 'get' and 'tend' in 'tend to get stuck'."""
        for ancestor in head.iter_ancestors():
            if not self._extends_chain(self.chain[-1], ancestor):
                break
            self.chain.append(ancestor)

    def _extends_chain(self, node: Node, parent: Node) -> bool:
        if node.role == "subject":
            if parent.get_children("object"):
                return False
            lemmas = {governor.word.lemma for governor in (parent, *parent.get_children("complement", "predicate"))}
            is_event_verb = not lemmas.isdisjoint(self.grammar.stopping_words | self.grammar.occurrence_words)
            return is_event_verb or any(child.is_implicit_negation for child in parent.get_children("complement"))
        if node.role in ("predicate", "complement", "expl") or node in self.members and parent in self.members:
            return node.role != "complement" or not node.get_children("cp")
        if node.is_verb or node.role in ("conjunct", "relative"):
            return False
        if node.is_preposition and parent.word.lemma in self.grammar.kind_nouns:
            return True
        return parent.is_verb or parent.is_preposition or node.is_preposition and parent.is_implicit_negation

    @cached_property
    def subject(self) -> Node | None:
        top = self.chain[-1]
        if self.head.role == "expl":
            return next(iter(top.get_children("predicate", "subject")), None)
        if self.grammar.has_fixed_word_order and (subject := self._find_concept_before_auxiliary()):
            return subject
        for depth, node in enumerate(self.chain):
            # Object control: in 'keeps myosin from letting go', the object of the higher verb is the subject.
            has_object_control = depth and self.head.is_verb and self.grammar.has_fixed_word_order
            for subject in [
                *(node.get_children("object") if has_object_control else ()),
                *node.get_children("subject"),
            ]:
                if subject not in self.chain:
                    return node.head if node.role == "relative" and subject.word.pos == "PRON" else subject
        if any(node.role == "subject" for node in self.chain):
            return None
        if top.head and top.head.concept and not self.is_noun and top.role in ("relative", "amod", "nk"):
            return top.head
        for ancestor in top.iter_ancestors(WINDOW_SIZE) if top.role == "conjunct" else ():
            if subjects := ancestor.get_children("subject"):
                return subjects[0]
        preceding = reversed(self.get_preceding_nodes(2 * WINDOW_SIZE))
        return next((node for node in preceding if node.concept and node.clause_index == self.head.clause_index), None)

    def get_preceding_nodes(self, count: int) -> Sequence[Node]:
        start = self.members[0].index
        return self.sentence[max(0, start - count) : start]

    def _find_concept_before_auxiliary(self) -> Node | None:
        """Find a concept directly before 'is', unless a preposition governs it. Parsers miss unusual names there."""
        preceding = reversed(self.get_preceding_nodes(3 * WINDOW_SIZE))
        nodes = list(dropwhile(lambda node: node.word.pos in ("ADV", "PART") and not node.concept, preceding))
        if len(nodes) < 2 or nodes[0].word.pos != "AUX" or not nodes[1].concept:
            return None
        boundary = next((node for node in nodes[1:] if not (node.concept or node.word.pos in _NOUN_PHRASE_TAGS)), None)
        return None if boundary and boundary.is_preposition else nodes[1]

    @property
    def is_asserted(self) -> bool:
        """False for 'connection' in 'a gap in the connection', and for 'stops' in 'it stops making ATP'."""
        head = self.head
        if head.word.lemma in self.grammar.stopping_words and any(c.is_verb for c in head.get_children("complement")):
            return False
        governor = head.head.head if self.is_noun and head.head and head.head.is_preposition else None
        return not (governor and governor.relation and governor.is_noun)

    @property
    def object(self) -> Node | None:
        objects = (node for node in self.head.get_children("object") if node not in self.members)
        return next((node for node in objects if node.word.form not in self.grammar.reflexive_pronouns), None)

    def find_prepositional_phrases(self) -> list[tuple[str, Node]]:
        """Return each preposition of the clause with its noun."""
        end = self.members[-1].index + 1
        return [
            (normalize_preposition(node.word.form, node.word.language, default=node.word.form), noun)
            for node in (*self.sentence[end : end + 1], *self._iter_descendants())
            if (node.is_preposition or node.is_infinitive_marker)
            and node not in self.chain
            and (noun := self._find_prepositional_object(node))
        ]

    def _iter_descendants(self) -> Iterator[Node]:
        """Traverse the dependents breadth first, excluding subjects and other verbs."""
        queue = list(dict.fromkeys([*self.members, *self.chain]))
        for node in queue:
            for child in node.children:
                if child not in queue and not (child.is_verb and not child.concept) and child.role != "subject":
                    queue.append(child)
                    yield child

    def _find_prepositional_object(self, preposition: Node) -> Node | None:
        following = self.sentence[preposition.index + 1 : preposition.index + 1 + WINDOW_SIZE]
        if following and following[0].word.form in self._agent_markers:  # 'is preyed on by owls'
            return None
        nominals = (node for node in preposition.children if node.is_noun or node.word.pos == "PRON" or node.concept)
        return next(nominals, None) or next((node for node in following if node.concept), None)

    @property
    def is_copula_complement(self) -> bool:
        """True for 'student' in 'Ann is a student' and in 'Ann is a kind of student'."""
        noun = next((node for node in self.chain if node.word.lemma in self.grammar.kind_nouns), self.head)
        if noun.role != "predicate" or not (verb := noun.head):
            return False
        return verb.word.lemma in self.grammar.copulas and bool(verb.get_children("subject"))

    @property
    def is_passive(self) -> bool:
        if self.head.is_participle is not None:
            return self.head.is_participle
        verbs = [verb.word for node in self.chain for verb in (node, *node.get_children("auxiliary"))]
        is_perfect = any(verb.lemma in self.grammar.perfect_auxiliaries for verb in verbs)
        is_active_perfect = is_perfect and not any(verb.form in self.grammar.passive_participles for verb in verbs)
        pos = self.head.word.token.pos
        return bool(pos and pos.PosValue in self.grammar.participle_tags) and not is_active_perfect

"""Repairs a dependency tree from the ontology's own terms, word order and case.

Taggers take the verb of 'Voles hunt owls' for a noun, and parsers confuse German subjects and objects.
"""

from collections.abc import Sequence
from itertools import dropwhile, groupby, takewhile

from cas_components.extraction.grammar import load_grammar, normalize_preposition
from cas_components.extraction.ontology_resource import Ontology
from cas_components.extraction.parse_tree import Node, find_phrase_head
from cas_components.extraction.vocabulary import compute_term_key
from cas_components.lang import get_language
from cas_pipeline.layers.ontology import RelationMention

MAX_MODIFIERS = 4
"""The maximum number of words before the concept in a noun phrase."""
_MODIFIER_TAGS = ("DET", "ADJ", "NUM")


def repair_tree(nodes: Sequence[Node], ontology: Ontology) -> None:
    """Attach the arguments of each binary relation in the sentence `nodes` where its clause leaves no doubt."""
    for mention, group in groupby(nodes, lambda node: node.relation):
        if mention and mention.relation not in ontology.unary_relations:
            _ClauseRepair(mention, list(group), nodes, ontology).assign_roles()


class _ClauseRepair:
    def __init__(
        self, mention: RelationMention, members: list[Node], nodes: Sequence[Node], ontology: Ontology
    ) -> None:
        self._mention, self._members, self._nodes, self._ontology = mention, members, nodes, ontology
        self._grammar, self._lexicon = load_grammar(ontology.language), get_language(ontology.language).lexicon
        self._verb = find_phrase_head(members)
        self._clause = [node for node in nodes if node.clause_index == self._verb.clause_index]

    def assign_roles(self) -> None:
        if self._is_passive():
            self._verb.word.pos, self._verb.is_participle = "VERB", True
        if not self._grammar.has_fixed_word_order:
            self._assign_roles_by_case()
        elif len(self._members) == 1 and not (self._mention.passive or self._verb.is_participle):
            lacks_subject = not (self._verb.head or self._verb.get_children("subject"))
            if not self._verb.is_verb or lacks_subject:
                self._assign_roles_by_position()

    def _is_passive(self) -> bool:
        """Test for an inflected verb with an agent: 'hunted by owls', 'werden von Eulen gejagt'."""
        form, markers = self._verb.word.form, self._lexicon.agent_markers
        if self._mention.passive or self._mention.preposition in markers or self._is_base_form(self._verb):
            return False
        if not self._grammar.participle_pattern.fullmatch(form):
            return False
        if self._grammar.has_fixed_word_order:
            return any(node.word.form in markers for node in self._get_following_nodes()[:1])
        has_agent = any(map(self._is_agent_marker, self._clause))
        return has_agent and self._has_passive_auxiliary() and not self._is_nominalization()

    def _has_passive_auxiliary(self) -> bool:
        """Before an infinitive, 'werden' forms the future."""
        has_auxiliary = any(node.word.form in self._lexicon.passive_auxiliaries for node in self._clause)
        return has_auxiliary and not self._is_base_form(self._verb)

    # Fixed word order

    def _assign_roles_by_position(self) -> None:
        """Read the concept before the term as its subject, and the one after it as its object."""
        preceding = list(dropwhile(_is_verb_modifier, reversed(self._nodes[: self._members[0].index])))
        object_ = self._find_following_argument()
        if not preceding:
            if object_ and self._is_verb_term():
                self._attach_arguments(None, object_)
        elif self._is_argument(subject := preceding[0]) and not self._is_governed(subject):
            has_known_object = object_ is not None and self._is_argument(object_)
            if has_known_object or (self._is_verb_term() and self._needs_verb(subject)):
                self._attach_arguments(subject, object_)

    def _needs_verb(self, subject: Node) -> bool:
        """Test whether `subject` begins a clause without a verb: 'voles hunt at night', '... what voles hunt'."""
        previous = self._get_node_before_phrase(subject)
        start = subject.index if previous and previous.word.pos in ("PRON", "SCONJ") else 0
        return not any(node.is_verb for node in self._clause if node.index > start and node is not self._verb)

    def _get_following_nodes(self) -> list[Node]:
        """Return the words of the clause after the term and its preposition."""
        following = [node for node in self._clause if node.index > self._members[-1].index and node.word.pos != "PUNCT"]
        return following[1:] if following and following[0].word.form == self._mention.preposition else following

    def _find_following_argument(self) -> Node | None:
        """Return the concept or pronoun in the noun phrase after the term, or else its last noun."""
        noun = None
        for node in self._get_following_nodes()[: MAX_MODIFIERS + 1]:
            if self._is_argument(node):
                return node
            if node.relation or not (node.word.pos in _MODIFIER_TAGS or node.is_noun):
                break
            noun = node if node.is_noun else noun
        return noun

    # Free word order

    def _assign_roles_by_case(self) -> None:
        """Of two noun phrases, the first is the subject, unless case or number shows otherwise."""
        relations = {node.relation for node in self._clause} - {None}
        if len(relations) > 1 or self._is_nominalization():
            return
        phrases = self._find_noun_phrases()
        arguments = [node for node in phrases if not self._is_governed(node)]
        is_active = not (self._mention.passive or self._verb.is_participle or self._has_passive_auxiliary())
        if len(arguments) == 1 < len(phrases) and (self._verb.is_participle or self._mention.preposition):
            if self._may_be_subject(arguments[0]):
                self._attach_arguments(arguments[0], None)
        elif len(arguments) == 2 and is_active and not any(map(self._is_attribute, arguments)):
            self._verb.is_participle = False
            first, second = arguments
            is_inverted = not self._may_be_subject(first) or self._get_article(second) in self._grammar.subject_articles
            subject, object_ = (second, first) if is_inverted else (first, second)
            if self._may_be_subject(subject) or not self._may_be_subject(object_):
                self._attach_arguments(subject, object_)

    def _find_noun_phrases(self) -> list[Node]:
        """Return the first node of each concept or personal pronoun, except for the later conjuncts."""
        phrases: list[Node] = []
        for node in filter(self._is_argument, self._clause):
            previous = self._get_node_before_phrase(node)
            is_conjunct = bool(phrases and previous and previous.word.form in self._grammar.coordinators)
            if not is_conjunct and not (node.concept and previous and previous.concept is node.concept):
                phrases.append(node)
        return phrases

    def _may_be_subject(self, node: Node) -> bool:
        """False for an object's article, and for a plural with a verb in the singular."""
        article = self._get_article(node)
        if article in self._grammar.object_articles or node.word.form in self._grammar.object_pronouns:
            return False
        finite_verb = next((other for other in self._clause if other.word.pos == "AUX"), self._verb)
        is_plural = bool(node.concept) and not self._is_base_form(node)
        return not is_plural or bool(self._grammar.plural_verb_pattern.fullmatch(finite_verb.word.form))

    def _is_attribute(self, node: Node) -> bool:
        """Test for a phrase that may depend on the noun before it: 'das Futter der Maus'."""
        previous = self._get_node_before_phrase(node)
        follows_noun = bool(previous and not previous.relation and (previous.is_noun or previous.concept))
        return follows_noun and self._get_article(node) in self._grammar.genitive_articles

    def _is_nominalization(self) -> bool:
        return self._verb.is_noun and not self._is_verb_term()

    # Noun phrases

    def _is_argument(self, node: Node) -> bool:
        return bool(node.concept) or node.word.form in self._lexicon.personal_pronouns

    def _get_modifiers(self, node: Node) -> list[Node]:
        """Return the articles and adjectives before `node`, the nearest first."""
        preceding = reversed(self._nodes[max(0, node.index - MAX_MODIFIERS) : node.index])
        return list(takewhile(_is_noun_modifier, preceding))

    def _get_article(self, node: Node) -> str:
        return next((other.word.form for other in self._get_modifiers(node) if other.word.pos == "DET"), "")

    def _get_node_before_phrase(self, node: Node) -> Node | None:
        index = node.index - len(self._get_modifiers(node)) - 1
        return self._nodes[index] if index >= 0 else None

    def _is_governed(self, node: Node) -> bool:
        return bool((previous := self._get_node_before_phrase(node)) and previous.word.pos == "ADP")

    # Words

    def _is_agent_marker(self, node: Node) -> bool:
        form = node.word.form
        return normalize_preposition(form, self._ontology.language, default=form) in self._lexicon.agent_markers

    def _is_base_form(self, node: Node) -> bool:
        return compute_term_key(node.word.form, self._ontology.language, is_noun=bool(node.concept)) == node.word.form

    def _is_verb_term(self) -> bool:
        return compute_term_key(self._verb.word.form, self._ontology.language) in self._ontology.vocabulary.verb_keys

    def _attach_arguments(self, subject: Node | None, object_: Node | None) -> None:
        """Make the term a verb, with `subject` and `object_` in place of the arguments that the parser gave it."""
        verb = self._verb
        verb.word.pos = verb.word.pos if verb.is_verb else "VERB"
        concepts = {node.concept for node in (subject, object_) if node} - {None}
        for ancestor in list(verb.iter_ancestors()):
            if ancestor in (subject, object_) or ancestor.concept in concepts:
                verb.attach_to(ancestor.head, ancestor.role)
        for child in verb.get_children("subject", "object", "possessor"):
            child.role = ""
        for node, role in ((subject, "subject"), (object_, "object")):
            if node:
                node.word.pos = "NOUN" if node.concept else node.word.pos
                node.attach_to(verb, role)


def _is_verb_modifier(node: Node) -> bool:
    return not node.concept and (node.word.pos == "ADV" or node.word.form == "-" or node.negation_cue == "explicit")


def _is_noun_modifier(node: Node) -> bool:
    return node.word.pos in _MODIFIER_TAGS and not (node.concept or node.relation)

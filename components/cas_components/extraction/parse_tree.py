"""The dependency tree of a sentence, with role names that are common to ClearNLP, TIGER and Universal Dependencies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cas_components.extraction.grammar import load_grammar
from cas_components.lang import get_language
from cas_components.lang.words import Word
from cas_components.linguistics.clauses import split_clauses
from cas_pipeline.layers.dkpro import Dependency, Token
from cas_pipeline.layers.ontology import ConceptMention, RelationMention
from cas_pipeline.pos_tags import NOUN_TAGS, VERB_TAGS

type Mention = ConceptMention | RelationMention

_LABELS_BY_ROLE = frozendict(
    subject="nsubj nsubjpass nsubj:pass csubj sb",
    object="dobj obj iobj dative oa da",
    predicate="attr acomp oprd pd",
    complement="xcomp oc pcomp",
    conjunct="conj cj cd",
    relative="relcl acl acl:relcl rc",
    possessor="poss ag compound nmod:poss",
    auxiliary="aux auxpass aux:pass cop",
)
_ROLE_BY_LABEL = frozendict({label: role for role, labels in _LABELS_BY_ROLE.items() for label in labels.split()})


@dataclass(eq=False, slots=True)
class Node:
    word: Word
    index: int
    clause_index: int
    role: str = ""
    head: Node | None = None
    children: list[Node] = field(default_factory=list)
    concept: ConceptMention | None = None
    relation: RelationMention | None = None
    is_participle: bool | None = None
    """Overrides the tag where the clause shows whether the verb is a passive participle."""

    def attach_to(self, head: Node | None, role: str) -> None:
        if self.head:
            self.head.children.remove(self)
        self.head, self.role = head, role
        if head:
            head.children.append(self)

    def get_children(self, *roles: str) -> list[Node]:
        return [child for child in self.children if child.role in roles]

    def iter_ancestors(self, max_depth: int = 8) -> Iterator[Node]:
        if self.head and max_depth:
            yield self.head
            yield from self.head.iter_ancestors(max_depth - 1)

    @property
    def is_verb(self) -> bool:
        return self.word.pos in VERB_TAGS

    @property
    def is_noun(self) -> bool:
        return self.word.pos in NOUN_TAGS

    @property
    def is_infinitive_marker(self) -> bool:
        return self.word.form in load_grammar(self.word.language).infinitive_markers

    @property
    def is_preposition(self) -> bool:
        return self.word.pos == "ADP" or self.is_infinitive_marker and not (self.head and self.role == "auxiliary")

    @property
    def negation_cue(self) -> str | None:
        """explicit, implicit or None."""
        return get_language(self.word.language).classify_negation_cue(self.word)

    @property
    def is_implicit_negation(self) -> bool:
        return self.word.lemma in load_grammar(self.word.language).stopping_words or self.negation_cue == "implicit"


def build_tree(words: Sequence[Word], dependencies: Sequence[Dependency]) -> list[Node]:
    """Return one node for each of the `words` of a sentence, linked by `dependencies`."""
    clause_words = ((word, index) for index, clause in enumerate(split_clauses(words)) for word in clause)
    nodes: dict[Token | None, Node] = {
        word.token: Node(word, index, clause_index) for index, (word, clause_index) in enumerate(clause_words)
    }
    for dependency in dependencies:
        node, head = nodes.get(dependency.Dependent), nodes.get(dependency.Governor)
        if node and head and node is not head:
            label = dependency.DependencyType or ""
            node.head, node.role = head, _ROLE_BY_LABEL.get(label, label)
            head.children.append(node)
    return list(nodes.values())


def find_phrase_head(nodes: Sequence[Node]) -> Node:
    """Return the last of `nodes` that depends on none of the others."""
    return next((node for node in reversed(nodes) if node.head not in nodes), nodes[-1])

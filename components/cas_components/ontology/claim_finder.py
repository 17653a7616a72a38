import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from cas_components.extraction.ontology_resource import Ontology
from cas_components.extraction.parse_tree import Mention, Node, build_tree
from cas_components.extraction.rules import ClaimExtractor
from cas_components.extraction.word_order import repair_tree
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas, within
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.dkpro import Dependency, Sentence
from cas_pipeline.layers.ontology import Claim, ConceptMention, RelationMention

MAX_SENTENCE_TOKENS = 300
"""The parse of a longer sentence is unreliable."""
_UNMARKED_BOUNDARY = re.compile(r"\w +")


class ClaimFinder(Engine):
    """Extracts claims (subject, relation, object) over the ontology's concepts and relations with dependency rules.

    The rules cover active and passive voice, nominalizations such as 'the production of', coordination, relative
    clauses, negation and conditions. Where the parse contradicts a plain clause, word order and case decide.
    """

    words = WordReader()
    sentences = Reads(Sentence)
    dependencies = Reads(Dependency)
    concepts = Reads(ConceptMention)
    relations = Reads(RelationMention)
    claims = Writes(Claim)
    ontology = Uses(Ontology)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        ontology = self.ontology(cases[0].language)
        for cas in cases if ontology else ():
            dependencies, concepts, relations = self.dependencies(cas), self.concepts(cas), self.relations(cas)
            sentences = _join_fragments(self.sentences(cas), concepts, relations, self.sentences.text(cas))
            for sentence, words in self.words.read_parts(cas, sentences):
                mentions: list[Mention] = [*within(concepts, sentence), *within(relations, sentence)]
                if mentions and len(words) <= MAX_SENTENCE_TOKENS:
                    nodes = build_tree(words, within(dependencies, sentence))
                    _attach_mentions(sorted(mentions, key=lambda mention: mention.begin), nodes)
                    repair_tree(nodes, ontology)
                    self.claims.extend(cas, ClaimExtractor(nodes, ontology).extract_claims())


def _join_fragments(
    sentences: Sequence[Sentence], concepts: Sequence[ConceptMention], relations: Sequence[RelationMention], text: str
) -> list[Sentence]:
    """Undo a parser's split before the last argument of a clause, as in 'Nachts jagen Eulen | Mäuse'."""
    joined: list[Sentence] = []
    for sentence in sentences:
        previous = joined[-1] if joined else None
        is_fragment = within(concepts, sentence) and not within(relations, sentence)
        if previous and is_fragment and _UNMARKED_BOUNDARY.fullmatch(text, previous.end - 1, sentence.begin):
            joined[-1] = Sentence(previous.begin, sentence.end)
        else:
            joined.append(sentence)
    return joined


def _attach_mentions(mentions: Sequence[Mention], nodes: list[Node]) -> None:
    """If a word such as 'ATP-Bildung' contains two mentions, the first gets a new node that depends on the second."""
    ends = [node.word.token.end for node in nodes]
    for mention in reversed(mentions):
        for node in nodes[bisect_right(ends, mention.begin) : bisect_left(ends, mention.end) + 1]:
            if node.concept or node.relation:
                parent, node = node, Node(node.word, node.index, node.clause_index, "possessor", node)
                parent.children.append(node)
            if isinstance(mention, ConceptMention):
                node.concept = mention
            else:
                node.relation = mention

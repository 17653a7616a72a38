from collections.abc import Iterable, Iterator, Sequence

from cas_components.extraction.grammar import load_grammar
from cas_components.extraction.ontology_resource import Ontology
from cas_components.extraction.parse_tree import Mention
from cas_components.extraction.vocabulary import Subword, TermEntry, split_subwords
from cas_components.lang import get_language
from cas_components.linguistics.words import WordReader
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.dkpro import Sentence
from cas_pipeline.layers.ontology import ConceptMention, RelationMention
from cas_pipeline.pos_tags import NOUN_TAGS

MAX_PARTICLE_DISTANCE = 10
"""The maximum number of subwords between a verb and its particle or preposition."""


class ConceptFinder(Engine):
    """Marks the terms of the ontology's concepts and relations, so that 'ETCs' equals 'electron transport chain'.

    It takes the longest match, in any inflection and after spelling correction. Without an ontology it writes nothing.
    """

    words = WordReader()
    sentences = Reads(Sentence)
    concepts = Writes(ConceptMention)
    relations = Writes(RelationMention)
    ontology = Uses(Ontology)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        ontology = self.ontology(cases[0].language)
        for cas in cases if ontology else ():
            text, mentions = self.sentences.text(cas), []
            for _, words in self.words.read_parts(cas, self.sentences(cas)):
                subwords = list(split_subwords(words, text))
                mentions += _merge_appositions(_find_mentions(subwords, ontology), text, ontology)
            self.concepts.extend(cas, [mention for mention in mentions if isinstance(mention, ConceptMention)])
            self.relations.extend(cas, [mention for mention in mentions if isinstance(mention, RelationMention)])


def _find_mentions(subwords: Sequence[Subword], ontology: Ontology) -> Iterator[Mention]:
    next_start = 0
    previous: TermEntry | None = None
    for start, subword in enumerate(subwords):
        for end, entries in ontology.vocabulary.match_terms(subwords, start) if start >= next_start else ():
            follows_concept = start == next_start and previous is not None and not previous.is_relation
            if follows_concept and len(entries) > 1 and _begins_concept(subwords, end, ontology):
                # Between two concepts, a homograph is the verb, whatever its tag: 'Herons fish frogs'.
                entries = [entry for entry in entries if entry.is_relation] or entries
            if entry := _disambiguate_term(entries, subwords, start, end):
                span, next_start, previous = (subword.begin, subwords[end - 1].end), end, entry
                if entry.is_relation:
                    yield RelationMention(*span, entry.name, entry.preposition or None, entry.passive)
                else:
                    yield ConceptMention(*span, entry.name)
                break


def _begins_concept(subwords: Sequence[Subword], start: int, ontology: Ontology) -> bool:
    """Test whether the term of a concept begins at `start`, or after an article there."""
    start += start < len(subwords) and subwords[start].word.pos == "DET"
    matches = ontology.vocabulary.match_terms(subwords, start)
    return any(not entry.is_relation for _, entries in matches for entry in entries)


def _disambiguate_term(
    entries: Sequence[TermEntry], subwords: Sequence[Subword], start: int, end: int
) -> TermEntry | None:
    """Return the entry that best fits the context of `subwords[start:end]`."""
    word, following = subwords[start].word, [subword.word for subword in subwords[end : end + MAX_PARTICLE_DISTANCE]]
    lexicon, grammar = get_language(word.language).lexicon, load_grammar(word.language)
    if end - start == 1 and word.form in lexicon.function_words and not entries[0].is_relation:
        # 'A' is a name in 'A and B', but an article in 'a path'.
        return None if following and following[0].pos in (*NOUN_TAGS, "ADJ", "ADV") else entries[0]
    if len(entries) == 1 and not entries[0].particles:
        return entries[0]
    window = subwords[max(0, start - MAX_PARTICLE_DISTANCE) : end + MAX_PARTICLE_DISTANCE]
    window_keys = {key for subword in window for key in subword.keys}
    following_forms = {other.form for other in following}
    is_participle = bool(word.token.pos and word.token.pos.PosValue in grammar.participle_tags)

    def rank_entry(entry: TermEntry) -> tuple[int, ...]:
        return (
            entry.is_relation != (word.pos in NOUN_TAGS),
            len(entry.particles),
            entry.preposition in (following_forms if grammar.has_fixed_word_order else window_keys),
            entry.passive == (is_participle and lexicon.agent_markers.isdisjoint(following_forms)),
            not entry.preposition,
        )

    return max((entry for entry in entries if window_keys.issuperset(entry.particles)), key=rank_entry, default=None)


def _merge_appositions(mentions: Iterable[Mention], text: str, ontology: Ontology) -> list[Mention]:
    """Merge a concept and an adjacent superclass, as in 'the protein myosin', into one mention of the subclass."""
    merged: list[Mention] = []
    for mention in mentions:
        previous = merged[-1] if merged else None
        if isinstance(mention, ConceptMention) and isinstance(previous, ConceptMention):
            is_adjacent = not text[previous.end : mention.begin].strip(" -")
            for subclass, superclass in ((mention, previous), (previous, mention)):
                if is_adjacent and superclass.concept in ontology.reasoner.get_superclasses(subclass.concept):
                    merged[-1] = ConceptMention(previous.begin, mention.end, subclass.concept)
                    break
        if not merged or merged[-1].end < mention.end:
            merged.append(mention)
    return merged

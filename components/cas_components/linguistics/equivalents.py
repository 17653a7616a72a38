"""Spans of an answer and a target that have the same meaning but different numbers of tokens."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cas_components.lang import Language, get_language
from cas_components.linguistics.numbers import get_quantity_key
from cas_components.linguistics.term_mentions import SynonymFinder, get_tokens_by_rank
from cas_pipeline.cas import Cas, get_elements, within
from cas_pipeline.engine import DeclarationGroup, Reads
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.meaning import Compound, Quantity
from cas_pipeline.text import lowercase


class Equivalent(NamedTuple):
    """On each side, the first token represents the span in an alignment."""

    answer: Sequence[Token]
    target: Sequence[Token]
    evidence: str


class EquivalentFinder(DeclarationGroup):
    """Finds compounds with their parts (Namensschild, Schild mit Namen), equal quantities and a teacher's synonyms."""

    def __init__(self) -> None:
        self.find_synonyms = SynonymFinder()
        self.answer_tokens = Reads(Token)
        self.target_tokens = Reads(Token, view="target")
        self.answer_compounds = Reads(Compound, optional=True)
        self.target_compounds = Reads(Compound, view="target", optional=True)
        self.answer_quantities = Reads(Quantity, optional=True)
        self.target_quantities = Reads(Quantity, view="target", optional=True)

    def __call__(self, cas: Cas, target: Target) -> Iterator[Equivalent]:
        for mention, other in self.find_synonyms(cas, target):
            yield Equivalent(get_tokens_by_rank(mention), get_tokens_by_rank(other), "synonym")
        quantities, answer_compounds = self.answer_quantities(cas), self.answer_compounds(cas)
        target_compounds = within(self.target_compounds(cas), target)
        if not (quantities or answer_compounds or target_compounds):
            return
        answer_tokens, target_tokens = self.answer_tokens(cas), within(self.target_tokens(cas), target)
        language = get_language(cas.language)
        for compound, parts in _match_parts(answer_compounds, answer_tokens, target_tokens, language):
            yield Equivalent(compound, parts, "compound")
        for compound, parts in _match_parts(target_compounds, target_tokens, answer_tokens, language):
            yield Equivalent(parts, compound, "compound")
        target_quantities = within(self.target_quantities(cas), target) if quantities else []
        quantity_by_key = {get_quantity_key(quantity): quantity for quantity in target_quantities}
        for quantity in quantities if quantity_by_key else ():
            if target_quantity := quantity_by_key.get(get_quantity_key(quantity)):
                answer_span, target_span = within(answer_tokens, quantity), within(target_tokens, target_quantity)
                if answer_span and target_span:
                    yield Equivalent(answer_span, target_span, "type")


def _match_parts(
    compounds: Sequence[Compound], tokens: Sequence[Token], other_tokens: Sequence[Token], language: Language
) -> Iterator[tuple[list[Token], list[Token]]]:
    """Yield the `tokens` of each compound whose parts are all among `other_tokens`, with those parts, head first."""
    token_by_stem = {language.stem(lowercase(token.text)): token for token in other_tokens} if compounds else {}
    for compound in compounds:
        stems = [language.stem(part) for part in reversed(get_elements(compound.parts))]
        if stems and all(stem in token_by_stem for stem in stems) and (compound_tokens := within(tokens, compound)):
            yield compound_tokens, [token_by_stem[stem] for stem in stems]

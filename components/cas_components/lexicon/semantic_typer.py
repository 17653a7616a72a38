from collections.abc import Sequence

from cas_components.lang import Language, get_language
from cas_pipeline.cas import Cas, get_elements, within
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.dkpro import NamedEntity, Token
from cas_pipeline.layers.lexicon import LexicalRelations, SemanticType
from cas_pipeline.pos_tags import VERB_TAGS, get_universal_pos

TYPE_BY_ENTITY_LABEL = frozendict(
    {
        **dict.fromkeys(("PER", "PERSON"), "person"),
        **dict.fromkeys(("LOC", "LOCATION", "GPE", "FAC"), "place"),
        **dict.fromkeys(("ORG", "ORGANIZATION"), "organisation"),
    }
)


class SemanticTyper(Engine):
    """Marks the tokens that denote a person, place, organisation, number or time.

    Names, numbers and times also get a meaning. Pro-forms such as 'dort' or 'she', which can refer to any name of their
    type, get none; nor do the nouns that have a person or a place as their hypernym in a wordnet.
    """

    tokens = Reads(Token, Token.pos, Token.lemma)
    entities = Reads(NamedEntity, optional=True)
    relations = Reads(LexicalRelations, optional=True)
    types = Writes(SemanticType)

    def process(self, cas: Cas) -> None:
        tokens, language = self.tokens(cas), get_language(cas.language)
        entity_types = {
            token: TYPE_BY_ENTITY_LABEL.get((entity.value or "").upper())
            for entity in self.entities(cas)
            for token in within(tokens, entity)
        }
        hypernyms = {relations.begin: get_elements(relations.hypernyms) for relations in self.relations(cas)}
        for token in tokens:
            if type_and_meaning := _find_type(token, language, entity_types.get(token), hypernyms.get(token.begin, ())):
                self.types.add(cas, SemanticType(token.begin, token.end, *type_and_meaning))


def _find_type(
    token: Token, language: Language, entity_type: str | None, hypernyms: Sequence[str]
) -> tuple[str, str | None] | None:
    form, pos, lexicon = language.normalize_word(token.text), get_universal_pos(token), language.lexicon
    lemma = language.normalize_word(token.lemma.value) if token.lemma and token.lemma.value else form
    if (value := language.parse_number(form)) is not None:
        return "number", f"{value.normalize():f}"
    if pos not in VERB_TAGS and (time := lexicon.time_words.get(lemma) or lexicon.time_words.get(form)):
        return "time", time
    if pos in ("NUM", "ADJ") and language.is_number_word(form):
        return "number", lemma
    if entity_type and pos == "PROPN":
        return entity_type, lemma
    type_name = lexicon.name_pro_forms.get(form)
    if not type_name and pos == "NOUN":
        type_name = next(filter(None, map(lexicon.type_hypernyms.get, hypernyms)), None)
    return (type_name, None) if type_name else None

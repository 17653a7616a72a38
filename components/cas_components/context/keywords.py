from cas_components.linguistics.words import NewTokenReader
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Writes
from cas_pipeline.layers.assessment import Keyword
from cas_pipeline.pos_tags import CONTENT_TAGS, get_universal_pos


class KeywordFinder(Engine):
    """Marks the content words that are not given in the question. Map it to the target view."""

    new_tokens = NewTokenReader()
    keywords = Writes(Keyword)

    parts_of_speech: tuple[str, ...] = tuple(sorted(CONTENT_TAGS))
    """The universal tags of content words."""

    def process(self, cas: Cas) -> None:
        tokens = [token for token in self.new_tokens(cas) if get_universal_pos(token) in self.parts_of_speech]
        self.keywords.extend(cas, [Keyword(token.begin, token.end) for token in tokens])

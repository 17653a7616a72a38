from pydantic import Field

from cas_pipeline.cas import Annotation, Cas, uima_type
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.dkpro import Token


@uima_type("org.example.Shout")
class Shout(Annotation):
    """A word in capitals."""

    wordClass: str | None = None


class ShoutFinder(Engine):
    """Marks the words that are written in capitals."""

    tokens = Reads(Token, Token.pos)
    shouts = Writes(Shout)

    shortest: int = Field(3, ge=1)
    """The minimum length of a marked word, in characters."""

    def process(self, cas: Cas) -> None:
        for token in self.tokens(cas):
            if token.text.isupper() and len(token.text) >= self.shortest:
                self.shouts.add(cas, Shout(token.begin, token.end, token.pos and token.pos.coarseValue))

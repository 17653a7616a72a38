"""Small engines that need no model, for testing the framework."""

import re
from collections import Counter

from cas_pipeline.cas import Annotation, AnnotationBase, uima_type
from cas_pipeline.engine import Engine, Learner, Reads, State, Writes
from cas_pipeline.layers.assessment import Given, GoldGrade
from cas_pipeline.layers.dkpro import POS, Token

CALLS = Counter()
"""The number of calls, by engine name and text."""


def run_flow(flow, cases):
    """Run all steps of `flow`, including its consumers, on `cases` in place. Return the resulting CASes."""
    results = [cas for output in flow.process_documents(cases, {}) for cas in output.cases]
    for cas in results:
        flow.pipeline.run_consumers(cas)
    return results


@uima_type("toy.Link")
class Link(Annotation):
    """A token and the same word in the question."""

    questionToken: Token | None = None


@uima_type("toy.Count")
class Count(AnnotationBase):
    """A number."""

    number: int = 0


@uima_type("toy.Prediction")
class Prediction(AnnotationBase):
    """A label."""

    label: str | None = None


class Splitter(Engine):
    """Splits at whitespace. Raises an exception for a text with "boom"."""

    tokens = Writes(Token)

    pattern: str = r"\S+"
    """The regular expression of a token."""

    def process(self, cas):
        CALLS["Splitter", cas.sofa_string] += 1
        if "boom" in cas.sofa_string:
            raise RuntimeError("boom")
        self.tokens.extend(cas, [Token(*match.span()) for match in re.finditer(self.pattern, cas.sofa_string)])


class Caser(Engine):
    """Tags tokens by their case."""

    tokens = Reads(Token)
    tags = Writes(POS, Token.pos)

    def process(self, cas):
        CALLS["Caser", cas.sofa_string] += 1
        for token in self.tokens(cas):
            token.pos = self.tags.add(cas, POS(token.begin, token.end, "upper" if token.text.istitle() else "lower"))


class Linker(Engine):
    """Links tokens to the question."""

    tokens = Reads(Token)
    question_tokens = Reads(Token, view="question")
    links = Writes(Link)

    def process(self, cas):
        CALLS["Linker", cas.sofa_string] += 1
        by_text = {token.text: token for token in self.question_tokens(cas)}
        self.links.extend(cas, [Link(t.begin, t.end, by_text[t.text]) for t in self.tokens(cas) if t.text in by_text])


class RepetitionMarker(Engine):
    """Marks the words of the question that the answer repeats: it writes to the context."""

    tokens = Reads(Token)
    question_tokens = Reads(Token, view="question")
    repeated = Writes(Given, Token.id, view="question")

    def process(self, cas):
        for token in self.question_tokens(cas):
            if token.text in {other.text for other in self.tokens(cas)}:
                token.id = "repeated"
                self.repeated.add(cas, Given(token.begin, token.end))


class UpperCounter(Engine):
    """Counts the tokens that are tagged upper."""

    tokens = Reads(Token, Token.pos)
    counts = Writes(Count)

    def process(self, cas):
        CALLS["UpperCounter", cas.sofa_string] += 1
        self.counts.add(cas, Count(sum(bool(t.pos) and t.pos.PosValue == "upper" for t in self.tokens(cas))))


class MajorityState(State):
    label: str


class MajorityClassifier(Learner[str, MajorityState]):
    """Predicts the most frequent label."""

    gold = Reads(GoldGrade)
    predictions = Writes(Prediction)

    def collect(self, cas):
        return self.gold.first(cas).label

    def fit(self, records) -> MajorityState:
        return MajorityState(label=Counter(records).most_common(1)[0][0])

    def apply(self, state, cases):
        for cas in cases:
            self.predictions.add(cas, Prediction(state.label))


class UndeclaredWriter(Engine):
    """Changes tokens without declaring it."""

    tokens = Reads(Token)
    counts = Writes(Count)

    def process(self, cas):
        self.counts.add(cas, Count(1))
        for token in self.tokens(cas):
            token.id = "changed"


class UndeclaredReader(Engine):
    """Reads tokens without declaring it."""

    counts = Writes(Count)

    def process(self, cas):
        self.counts.add(cas, Count(len(cas.select(Token))))


class TextHasher(Engine):
    """Depends on the hash seed."""

    counts = Writes(Count)

    def process(self, cas):
        self.counts.add(cas, Count(hash(cas.sofa_string) % 100_000))


class BatchCounter(Engine):
    """Depends on its batch."""

    counts = Writes(Count)

    def process_batch(self, cases):
        for cas in cases:
            self.counts.add(cas, Count(len(cases)))


class AttributeWriter(Engine):
    """Sets an attribute that is not a feature, which XMI does not store."""

    tokens = Writes(Token)

    def process(self, cas):
        self.tokens.add(cas, Token(0, len(cas.sofa_string))).note = 1


class AttributeReader(Engine):
    """Reads the attribute of AttributeWriter."""

    tokens = Reads(Token)
    counts = Writes(Count)

    def process(self, cas):
        self.counts.add(cas, Count(sum(hasattr(token, "note") for token in self.tokens(cas))))


class FirstTokenReader(Engine):
    tokens = Reads(Token)
    counts = Writes(Count)

    def process(self, cas):
        self.counts.add(cas, Count(self.tokens(cas)[0].end))


class UndocumentedEngine(Engine):
    counts = Writes(Count)

    threshold: int = 0

    def process(self, cas):
        pass

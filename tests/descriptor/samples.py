"""Components of every role, and functions that format descriptor XML."""

from pathlib import Path
from typing import Literal

from pydantic import PrivateAttr
from toy_engines import Count

from cas_pipeline.cas import Annotation, uima_type
from cas_pipeline.descriptor import generate_engine_descriptor
from cas_pipeline.engine import (
    CasConsumer,
    CasMultiplier,
    CollectionReader,
    Engine,
    FlowController,
    Reads,
    Resource,
    Uses,
    Writes,
)
from cas_pipeline.layers.dkpro import Sentence, Token


class WordResource(Resource):
    """A list of words."""

    version = "1"

    @classmethod
    def open(cls, language, location):
        return cls()


class AllParameters(Engine):
    """Has a parameter of every supported type."""

    words = Uses(WordResource)

    text: str = "own"
    number: int = 1
    share: float = 0.5
    flag: bool = False
    mode: Literal["fast", "exact"] = "fast"
    size: Literal["all"] | int = "all"
    limit: int | None = 10
    file: Path | None = None
    names: tuple[str, ...] = ()
    weights: list[float] = []

    def process(self, cas):
        pass


class PrefixRouter(FlowController):
    """Follows the route that the text begins with, as in "split>case: ..."."""

    def route(self, cas, keys):
        route, colon, _ = cas.sofa_string.partition(":")
        return route.split(">") if colon else keys


class TokenRouter(FlowController):
    """Stops once there are tokens."""

    tokens = Reads(Token, optional=True)

    def route(self, cas, keys):
        for key in keys:
            if not self.tokens(cas):
                yield key


class LineMultiplier(CasMultiplier):
    """Makes a CAS of each line, if there are several."""

    def multiply(self, cas):
        if "\n" in cas.sofa_string:
            yield from (self.new_cas(cas, line) for line in cas.sofa_string.splitlines())


class CountMerger(CasMultiplier):
    """Merges the CASes of a document into one that counts their tokens."""

    tokens = Reads(Token)
    counts = Writes(Count)

    def multiply_all(self, cases):
        merged = self.new_cas(cases[0], " | ".join(cas.sofa_string for cas in cases))
        self.counts.add(merged, Count(sum(len(self.tokens(cas)) for cas in cases)))
        yield merged


class PhraseReader(CollectionReader):
    """Reads the phrases that it is given, each as a sentence."""

    sentences = Writes(Sentence)
    phrases: tuple[str, ...] = ()

    def read(self):
        for number, phrase in enumerate(self.phrases):
            cas = self.new_cas(phrase, "en")
            self.sentences.add(cas, Sentence(0, len(phrase)))
            yield f"phrase{number}", cas


class CountConsumer(CasConsumer):
    """Writes how many tokens each document has."""

    tokens = Reads(Token)
    sentences = Reads(Sentence, optional=True)
    file: Path = Path("tally.txt")
    _counts: list[int] = PrivateAttr(default_factory=list)

    def process(self, cas):
        self._counts.append(len(self.tokens(cas)))

    def collection_complete(self):
        self.file.write_text(str(self._counts))


@uima_type("sample.Mark")
class Mark(Annotation):
    """A span with a rank."""

    rank: int = 0


@uima_type("sample.Apple")
class Apple(Mark):
    """A subtype of Mark."""


@uima_type("sample.Zebra")
class Zebra(Mark):
    """Another subtype of Mark."""


class MarkWriter(Engine):
    """Marks spans."""

    marks = Writes(Mark, Apple, Zebra)

    def process(self, cas):
        self.marks.extend(cas, [Apple(0, 1, 1), Zebra(0, 1, 2), Apple(1, 2, 3), Apple(2, 3, 1)])


class MarkLister(Engine):
    """Stores in the id of a token the order in which it receives the marks."""

    marks = Reads(Mark)
    ranked = Reads(Mark, index="ranked")
    tokens = Writes(Token)

    def process(self, cas):
        orders = self.marks(cas), cas.select(Mark), self.ranked(cas)
        self.tokens.add(cas, Token(id=" ".join("".join(str(mark.rank) for mark in marks) for marks in orders)))


def format_generated(engine):
    return generate_engine_descriptor(engine).decode().partition("\n")[2]


def format_primitive(class_name, metadata="", framework="python", after=""):
    return (
        f"<analysisEngineDescription><frameworkImplementation>org.apache.uima.{framework}</frameworkImplementation>"
        f"<primitive>true</primitive><annotatorImplementationName>{class_name}</annotatorImplementationName>"
        f"<analysisEngineMetaData><name>x</name>{metadata}</analysisEngineMetaData>{after}</analysisEngineDescription>"
    )


def format_aggregate(metadata="", after="", flow=None, flow_tag="fixedFlow", **delegates):
    """A delegate is an engine's class, the name of a file, or XML."""
    parts = "".join(
        f'<delegateAnalysisEngine key="{key}">{_format_delegate(value)}</delegateAnalysisEngine>\n'
        for key, value in delegates.items()
    )
    nodes = "".join(f"<node>{key}</node>" for key in flow or delegates)
    return (
        '<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">'
        "<frameworkImplementation>org.apache.uima.python</frameworkImplementation><primitive>false</primitive>\n"
        f"<delegateAnalysisEngineSpecifiers>{parts}</delegateAnalysisEngineSpecifiers>"
        f"<analysisEngineMetaData><name>x</name><flowConstraints><{flow_tag}>{nodes}</{flow_tag}></flowConstraints>\n"
        f"{metadata}</analysisEngineMetaData>{after}</analysisEngineDescription>"
    )


def _format_delegate(delegate):
    if isinstance(delegate, type):
        return format_generated(delegate)
    return f'<import location="{delegate}"/>' if delegate.endswith(".xml") else delegate


def format_controller(engine):
    return f'<flowController key="router">{format_generated(engine)}</flowController>'


def format_parameter(name, *overrides, type="String", extra_xml=""):
    override_xml = "".join(f"<parameter>{override}</parameter>" for override in overrides)
    content = f"<name>{name}</name><type>{type}</type>{extra_xml}" + (
        override_xml and f"<overrides>{override_xml}</overrides>"
    )
    return f"<configurationParameter>{content}</configurationParameter>"


def format_pair(name, value, tag="string"):
    return f"<nameValuePair><name>{name}</name><value><{tag}>{value}</{tag}></value></nameValuePair>"


def format_configuration(parameters, settings="", attributes=""):
    return (
        f"<configurationParameters {attributes}>{parameters}</configurationParameters>"
        f"<configurationParameterSettings>{settings}</configurationParameterSettings>"
    )


def format_mappings(*triples):
    return "<sofaMappings>{}</sofaMappings>".format(
        "".join(
            f"<sofaMapping><componentKey>{key}</componentKey><componentSofaName>{role}</componentSofaName>"
            f"<aggregateSofaName>{view}</aggregateSofaName></sofaMapping>"
            for key, role, view in triples
        )
    )


def format_capabilities(content):
    return f"<capabilities><capability>{content}</capability></capabilities>"


def format_resources(name, specifier, *keys):
    bindings = "".join(
        f"<externalResourceBinding><key>{key}</key><resourceName>{name}</resourceName></externalResourceBinding>"
        for key in keys
    )
    return (
        f"<resourceManagerConfiguration><externalResources><externalResource><name>{name}</name><description/>"
        f"{specifier}</externalResource></externalResources>"
        f"<externalResourceBindings>{bindings}</externalResourceBindings></resourceManagerConfiguration>"
    )


def format_file_url(url):
    return f"<fileResourceSpecifier><fileUrl>{url}</fileUrl></fileResourceSpecifier>"

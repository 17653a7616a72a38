import pytest
from cas_examples import generate_cases
from hypothesis import given, settings
from lxml import html
from typer.testing import CliRunner

from cas_pipeline.cas import Cas, save_cas
from cas_pipeline.cas.display.page import render_html_page
from cas_pipeline.cas.display.terminal import render_text
from cas_pipeline.cas.layer import Layer
from cas_pipeline.cas.provenance.records import Author, Provenance, Record, Signature
from cas_pipeline.cas.provenance.writing import write_provenance
from cas_pipeline.cli import create_app
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import Target
from cas_pipeline.layers.dkpro import POS, Dependency, Lemma, Token


def record_engine(cas, layer, engine, annotations):
    provenance = Provenance()
    provenance.add_record(Record(Signature(Author.ENGINE, (layer,), engine=engine)), annotations)
    write_provenance(cas, provenance)


@pytest.fixture
def aligned_cas():
    cas = Cas("Er lief")
    he, ran = Token(0, 2, Lemma(0, 2, "er"), POS(0, 2, "PPER")), Token(3, 7, Lemma(3, 7, "laufen"), POS(3, 7, "V"))
    cas.add_all([he, he.pos, ran, ran.pos, Dependency(0, 2, ran, he, "sb")])
    cas.add_all([he.lemma, ran.lemma])
    cas.create_view("target", text="Tom rannte").add_all([target := Target(0, 10), target_token := Token(4, 10)])
    cas.add(TokenAlignment(3, 7, target, ran, target_token, "synonym"))
    record_engine(cas, Layer("_InitialView", POS.uima_name), "my.Tagger", [ran.pos])
    return cas


def test_the_terminal_shows_spans_arcs_links_and_origins(aligned_cas):
    assert render_text(aligned_cas).splitlines()[2:14] == [
        "                  Er     lief",
        "Lemma             [er--] [laufen]",
        "POS               [PPER] [V-----]",
        "Token             [----] [------]",
        "",
        "Lemma (2)",
        "POS (2) by unknown: 1, Tagger: 1",
        "Token (2)",
        "Dependency (1)",
        "  lief --sb--> Er",
        "TokenAlignment (1)",
        "  lief --synonym--> rannte  (in target)",
    ]


def test_the_page_draws_arcs_and_links_and_is_self_contained(aligned_cas, tmp_path):
    save_cas(aligned_cas, tmp_path / "a.json")
    result = CliRunner().invoke(create_app(), ["show", str(tmp_path / "a.json"), "--out", str(tmp_path / "a.html")])
    page = html.parse(tmp_path / "a.html")
    assert result.exit_code == 0
    assert page.xpath("//text[@class='label']/text()") == ["sb", "synonym"]
    assert page.xpath("//summary/small/text()") == ["by unknown: 1, Tagger: 1"]
    assert not page.xpath("//script | //*[@src or @href]")


def test_users_text_stays_text():
    unsafe_text = "<img/src=x>\x1b[2J\x9b\u202e"
    cas = Cas(unsafe_text)
    cas.create_view(unsafe_text, text=unsafe_text).add(Lemma(0, len(unsafe_text), unsafe_text))
    record_engine(cas, Layer(unsafe_text, Lemma.uima_name), unsafe_text, cas.get_view(unsafe_text).select(Lemma))
    for rendering in (render_text(cas), render_html_page(cas, unsafe_text), cas._repr_html_()):
        assert "␛[2J" in rendering and set(rendering).isdisjoint("\x1b\x9b\u202e")
    assert "<img" not in render_html_page(cas, unsafe_text) + cas._repr_html_()


def test_long_texts_wrap_and_report_the_truncation():
    cas = Cas("Wort " * 5000)
    cas.add_all(POS(begin, begin + 4, "NOMEN") for begin in range(0, 25_000, 5))
    rendering = render_text(cas, 80)
    assert max(map(len, rendering.splitlines())) <= 80
    assert rendering.count("[NOMEN]") == 4000 and "The other 5,000 characters are not drawn." in rendering


@settings(max_examples=30)
@given(generate_cases())
def test_any_cas_can_be_drawn(cas):
    headings = html.fromstring(render_html_page(cas, "title").encode()).xpath("//h2/text()")
    assert [heading.strip() for heading in headings] == [sofa.sofaID for sofa in cas.sofas]
    assert render_text(cas).encode().count(b"== ") >= len(cas.sofas)

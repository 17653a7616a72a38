import hashlib
import io
import json
import tarfile
import unicodedata
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import spacy
from comic_examples import analyze_answer, get_covered_texts
from hypothesis import given
from hypothesis import strategies as st

from cas_components.resources import spacy_files
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline import process
from cas_pipeline.cas import Cas, load_cas
from cas_pipeline.engine.resources import load_resource
from cas_pipeline.layers.dkpro import POS, ROOT, Chunk, Dependency, Lemma, Sentence, Token
from cas_pipeline.layers.lexicon import LemmaCounts


def preprocess(document, language="de"):
    return process("preprocess", [document], language)[0]


def test_german_has_stts_and_universal_tags():
    cas = preprocess("Die Kinder spielten im Garten.  Es regnet.\n")
    assert get_covered_texts(cas, Sentence) == ["Die Kinder spielten im Garten.", "Es regnet."]
    assert [(t.text, t.lemma.value, t.pos.PosValue, t.pos.coarseValue) for t in cas.select(Token)[:6]] == [
        ("Die", "der", "ART", "DET"),
        ("Kinder", "Kind", "NN", "NOUN"),
        ("spielten", "spielen", "VVFIN", "VERB"),
        ("im", "in", "APPRART", "ADP"),
        ("Garten", "Garten", "NN", "NOUN"),
        (".", ".", "$.", "PUNCT"),
    ]
    assert get_covered_texts(cas, Chunk)[:2] == ["Die Kinder", "Garten"]


def test_english_dependencies_follow_dkpro_conventions():
    cas = preprocess("The dog barked", "en")
    assert [
        (d.text, d.Dependent.text, d.DependencyType, d.Governor.text, d.flavor) for d in cas.select(Dependency)
    ] == [
        ("The", "The", "det", "dog", "basic"),
        ("dog", "dog", "nsubj", "barked", "basic"),
        ("barked", "barked", "ROOT", "barked", "basic"),
    ]
    assert get_covered_texts(cas, ROOT) == ["barked"]
    assert [tag.PosValue for tag in cas.select(POS)] == ["DT", "NN", "VBD"]


def test_existing_tokens_and_sentences_are_used():
    cas = Cas("New York sleeps and Paris wakes")
    cas.add_all(
        [Token(0, 8), Token(9, 15), Token(16, 19), Token(20, 25), Token(26, 31), Sentence(0, 15), Sentence(16, 31)]
    )
    result = preprocess(cas, "en")
    assert (
        get_covered_texts(result, Lemma)
        == get_covered_texts(result, Token)
        == ["New York", "sleeps", "and", "Paris", "wakes"]
    )
    assert get_covered_texts(result, ROOT) == ["sleeps", "wakes"]


def test_existing_tags_are_kept_and_others_added():
    cas = Cas("Die Kinder spielen")
    cas.add(POS(4, 10, "NE"))
    assert [token.pos.PosValue for token in preprocess(cas).select(Token)] == ["ART", "NE", "VVFIN"]


def test_dkpro_document_gets_no_duplicate_layer(shared):
    original = load_cas(shared / "uima/xmi/dkpro-english/data.xmi")
    result = preprocess(original, "en")
    assert (
        get_covered_texts(result, Token)
        == get_covered_texts(original, Token)
        == get_covered_texts(result, POS)
        == get_covered_texts(result, Lemma)
    )


def test_each_target_is_parsed_separately():
    cas = analyze_answer("x", ["im Garten", "und im Haus"])
    assert get_covered_texts(cas, Sentence, "target") == ["im Garten", "und im Haus"]


def test_reading_text_has_only_lemma_counts():
    view = analyze_answer("x", "y", text="Das Kind sieht Kinder. Das Kind lacht.").get_view("text")
    [counts] = view.select_all_fs()
    assert isinstance(counts, LemmaCounts)
    assert list(zip(counts.forms, counts.lemmas, counts.counts, strict=True))[1:4] == [
        ("Kind", "Kind", 2),
        ("sieht", "sehen", 1),
        ("Kinder", "Kind", 1),
    ]


def test_decomposed_umlauts_are_analyzed_like_composed_ones():
    cas = preprocess(unicodedata.normalize("NFD", "Die Mütter 😀 öffnen Türen"))
    assert [lemma.value for lemma in cas.select(Lemma)][-2:] == ["öffnen", "Tür"]


@given(st.text("Ab ä.,\n\t😀\x00-'1\u00a0", max_size=25))
def test_tokens_cover_all_but_white_space(text):
    cas = preprocess(text)
    assert "".join(get_covered_texts(cas, Token)) == "".join(text.split())
    assert len(cas.select(Dependency)) == len(cas.select(Token))


def test_failed_download_raises_error_with_remedy(tmp_path, monkeypatch, raises_code):
    async def fail_download(name, directory):
        raise RuntimeError("no route")

    monkeypatch.setattr(spacy_files, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(spacy_files, "_download_package", fail_download)
    monkeypatch.setattr(spacy_files, "get_installed_models", list)
    with raises_code("spacy-download-failed", name="de_core_news_md", cause="no route") as raised:
        spacy_files.find_model("de", None)
    assert raised.value.remedy.has_options


def test_download_is_retried_after_server_errors(tmp_path, monkeypatch):
    package = io.BytesIO()
    with tarfile.open(fileobj=package, mode="w:bz2") as archive:
        archive.addfile(tarfile.TarInfo("site-packages/model/config.cfg"))
    name = "spacy-model-fr_core_news_md"
    file_name = f"{name}-{spacy_files.MODEL_VERSION}-0.tar.bz2"
    record = {"name": name, "version": spacy_files.MODEL_VERSION, "build": "0", "build_number": 0, "subdir": "noarch"}
    record["sha256"] = hashlib.sha256(package.getvalue()).hexdigest()
    files = {"repodata.json": json.dumps({"packages": {file_name: record}}).encode(), file_name: package.getvalue()}
    package_statuses = [200, 503]

    class FlakyChannel(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requested_name = self.path.rpartition("/")[2]
            status = package_statuses.pop() if requested_name == file_name else 200 if requested_name in files else 404
            body = files[requested_name] if status == 200 else b""
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), FlakyChannel) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(spacy_files, "CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
        monkeypatch.setattr(spacy_files, "user_cache_path", lambda _: tmp_path)
        monkeypatch.setattr(spacy_files, "get_installed_models", list)
        try:
            assert (spacy_files.find_model("fr", None) / "config.cfg").is_file()
        finally:
            server.shutdown()
    assert package_statuses == []


def test_model_of_another_language_is_rejected(raises_code):
    with raises_code("resource-language-mismatch", model_language="de", language="en"):
        process("preprocess", ["Hello"], "en", bind={"spacy": spacy_files.find_model("de", None)})


@pytest.mark.slow
def test_numpy_blas_does_not_change_analysis():
    texts = ["Let's go, y'all: there are mice and it ain't gonna last.", "She has been  told that they were.", ""]
    unmodified = spacy.load(spacy_files.find_model("en", None), exclude=["ner"])

    def analyze_texts(nlp):
        return [(w.tag_, w.pos_, w.lemma_, str(w.morph), w.dep_, w.head.i) for doc in nlp.pipe(texts) for w in doc]

    assert analyze_texts(load_resource(SpacyModel, None, "en").nlp) == analyze_texts(unmodified)

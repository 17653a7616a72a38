import pytest
from hypothesis import given
from hypothesis import strategies as st

from cas_components.resources.corpus import Corpus

# Of 16 documents, 4 have Hund, 8 bellen, 12 Garten and 4 Katze.
DOCUMENTS = (
    ["Hunde bellen, Hunde bellen."] * 4
    + ["Etwas bellt im Garten."] * 3
    + ["Im Garten bellt ein Fuchs nachts."]
    + ["Katzen schlafen im Garten."] * 4
    + ["Ein Garten."] * 4
)


@pytest.fixture(params=["file", "directory"])
def corpus(request, tmp_path):
    if request.param == "file":
        (tmp_path / "corpus.txt").write_text("\n\n".join(DOCUMENTS), encoding="utf-16")
        return Corpus.open("de", str(tmp_path / "corpus.txt"))
    for number, document in enumerate(DOCUMENTS):
        (tmp_path / f"{number}.txt").write_text(document.replace(" ", "\n"))
    (tmp_path / "notes.md").write_text("Hund")
    return Corpus.open("de", str(tmp_path))


@pytest.mark.parametrize(
    ("first", "second", "pmi", "normalised"),
    [
        ("Hund", "bellen", 1, 0.5),  # log2(4 * 16 / (4 * 8)), over log2(16 / 4)
        ("hund", "bellt", 1, 0.5),
        ("Katze", "schlafen", 2, 1),  # log2(4 * 16 / (4 * 4))
        ("Garten", "bellen", -0.585, -0.2925),  # log2(4 * 16 / (12 * 8))
        ("Fuchs", "nachts", 0, 0),  # They co-occur only once.
        ("Hund", "Katze", 0, 0),
        ("Hund", "Zebra", 0, 0),
        ("Hund", "", 0, 0),
    ],
)
def test_pmi_values(corpus, first, second, pmi, normalised):
    assert (corpus.pmi(first, second), corpus.normalised_pmi(first, second)) == pytest.approx(
        (pmi, normalised), abs=1e-4
    )


def test_no_corpus_unless_one_is_bound():
    corpus = Corpus.open("de", None)
    assert not corpus
    assert corpus.normalised_pmi("Hund", "bellen") == 0


def test_an_unusable_corpus_is_rejected(tmp_path, raises_code):
    with raises_code("unreadable-file"):
        Corpus.open("de", str(tmp_path / "corpus.txt"))
    (tmp_path / "corpus.txt").write_text("\n".join(DOCUMENTS))
    with raises_code("corpus-too-small", document_count=1):
        Corpus.open("de", str(tmp_path))


@given(st.lists(st.sampled_from(["dog", "cat", "dog cat", "dog cat bird", "bird"]), max_size=20))
def test_normalised_pmi_is_symmetric_and_bounded(documents):
    corpus = Corpus(documents, "en")
    assert -1 <= corpus.normalised_pmi("dog", "cat") == corpus.normalised_pmi("cat", "dog") <= 1

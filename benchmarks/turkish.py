"""Turkish lemmas, tags and tokens against a treebank: python benchmarks/turkish.py FILE.conllu

The rules were developed on the odd sentences (`--development`); the even ones are reported.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from cas_components.lang.tr.orthography import fold_to_ascii, lowercase_turkish
from cas_components.resources.spacy_model import Passage, SpacyModel
from cas_pipeline.pos_tags import CONTENT_TAGS

TO_ASCII = str.maketrans("çğıöşüâîûÇĞİÖŞÜÂ", "cgiosuaiuCGIOSUA")


def iter_words(block: str) -> Iterator[tuple[str, str, str]]:
    """Yield form, lemma and tag. A word that the treebank splits has the lemma and tag of its first part."""
    rows = iter(line.split("\t") for line in block.splitlines() if line[:1].isdigit())
    for row in rows:
        first, _, last = row[0].partition("-")
        head = [next(rows) for _ in range(int(first), int(last) + 1)][0] if last else row
        yield row[1], head[2], head[3]


def get_word_class(tag: str) -> str:
    return tag if tag in ("NUM", "PROPN") else "content" if tag in CONTENT_TAGS else "function"


def predict_lemmas_and_tags(model: SpacyModel, sentences: list[list[str]]) -> list[tuple[str, str]]:
    parses = model.parse([Passage(tuple(words), (True,) * len(words)) for words in sentences])
    return [pair for parse in parses for pair in zip(parse.get_values("LEMMA"), parse.get_values("POS"), strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    blocks = options.treebank.read_text(encoding="utf-8").strip().split("\n\n")[not options.development :: 2]
    gold, model = [list(iter_words(block)) for block in blocks], SpacyModel.open("tr", None)
    predictions = predict_lemmas_and_tags(model, [[form for form, *_ in words] for words in gold])
    ascii_predictions = predict_lemmas_and_tags(
        model, [[form.translate(TO_ASCII) for form, *_ in words] for words in gold]
    )
    aligned_words = zip((word for words in gold for word in words), predictions, ascii_predictions, strict=True)
    rows = [
        (lemma, tag, *predicted, ascii_lemma)
        for (_, lemma, tag), predicted, (ascii_lemma, _) in aligned_words
        if tag != "PUNCT"
    ]
    texts = [block.partition("# text = ")[2].partition("\n")[0] for block in blocks]
    tokens = [{text[begin:end] for begin, end in model.tokenize(text)} for text in texts]
    matches_by_metric = {
        "lemma": [lowercase_turkish(lemma) == lowercase_turkish(predicted) for lemma, _, predicted, *_ in rows],
        "lemma, typed without Turkish letters": [
            fold_to_ascii(lemma) == fold_to_ascii(ascii_lemma) for lemma, *_, ascii_lemma in rows
        ],
        "the same lemma with and without them": [
            fold_to_ascii(predicted) == fold_to_ascii(ascii_lemma) for _, _, predicted, _, ascii_lemma in rows
        ],
        "content word, function word, number or name": [
            get_word_class(tag) == get_word_class(predicted) for _, tag, _, predicted, _ in rows
        ],
        "universal tag": [tag == predicted for _, tag, _, predicted, _ in rows],
        "token": [
            form in sentence_tokens for words, sentence_tokens in zip(gold, tokens, strict=True) for form, *_ in words
        ],
    }
    print(f"{len(gold)} sentences, {len(rows)} words")
    for name, matches in matches_by_metric.items():
        print(f"{mean(matches):.1%} {name}")


if __name__ == "__main__":
    main()

"""Baselines that use spaCy and cassis directly. Usage: peers.py pipe|loop SPACY_MODEL INPUT OUTPUT_DIRECTORY"""

import csv
import sys
from pathlib import Path

import spacy

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api."


def run_spacy(model, table, _):
    """The lower bound: run only spaCy over the distinct texts of a table."""
    with table.open(encoding="utf-8", newline="") as stream:
        texts = list(dict.fromkeys(cell for row in list(csv.reader(stream))[1:] for cell in row if cell))
    for _ in spacy.load(model).pipe(texts):
        pass


def run_cassis_loop(model, input_directory, output_directory):
    """Write the layers of `preprocess` with cassis and spaCy. They include no named entities, so NER is excluded."""
    import cassis

    nlp = spacy.load(model, exclude=["ner"])
    type_system = cassis.load_typesystem(input_directory / "TypeSystem.xml")
    for path in sorted(input_directory.glob("*.xmi")):
        cas = cassis.load_cas_from_xmi(path, type_system)
        add_layers(cas, nlp(cas.sofa_string))
        cas.to_xmi(output_directory / path.name)
    type_system.to_xml(output_directory / "TypeSystem.xml")


def add_layers(cas, doc):
    def add_annotation(type_name, begin, end, **features):
        cas.add(annotation := cas.typesystem.get_type(DKPRO + type_name)(begin=begin, end=end, **features))
        return annotation

    tokens = {}
    for word in (word for word in doc if not word.is_space):
        span = word.idx, word.idx + len(word)
        pos = add_annotation("lexmorph.type.pos.POS", *span, PosValue=word.tag_, coarseValue=word.pos_)
        lemma = add_annotation("segmentation.type.Lemma", *span, value=word.lemma_)
        tokens[word.i] = add_annotation("segmentation.type.Token", *span, pos=pos, lemma=lemma)
    for index, token in tokens.items():
        endpoints = {"Governor": tokens.get(doc[index].head.i, token), "Dependent": token}
        add_annotation(
            "syntax.type.dependency.Dependency",
            token.begin,
            token.end,
            DependencyType=doc[index].dep_,
            flavor="basic",
            **endpoints,
        )
    for sentence in doc.sents:
        add_annotation("segmentation.type.Sentence", sentence.start_char, sentence.end_char)
    for chunk in doc.noun_chunks:
        add_annotation("syntax.type.chunk.Chunk", chunk.start_char, chunk.end_char, chunkValue="NP")


if __name__ == "__main__":
    {"pipe": run_spacy, "loop": run_cassis_loop}[sys.argv[1]](sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))

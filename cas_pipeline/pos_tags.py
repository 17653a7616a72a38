"""Universal part-of-speech tags, whichever tagger or annotator set the tag."""

from cas_pipeline.layers.dkpro import Token

CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM"})
NOUN_TAGS = ("NOUN", "PROPN")
VERB_TAGS = ("VERB", "AUX")

_TAG_BY_PREFIX = frozendict({
    # STTS
    "NE": "PROPN", "NN": "NOUN", "VV": "VERB", "VA": "AUX", "VM": "AUX", "ADJ": "ADJ", "ADV": "ADV", "CARD": "NUM",
    # Penn
    "NNP": "PROPN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "CD": "NUM",
    # Universal
    "NOUN": "NOUN", "PROPN": "PROPN", "VERB": "VERB", "AUX": "AUX", "NUM": "NUM",
})  # fmt: skip
_SUBTYPE_TAGS = "ADJ ADP ADV AUX DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB"
_TAG_BY_SUBTYPE = frozendict({f"POS_{tag}": tag for tag in _SUBTYPE_TAGS.split()}, POS_CONJ="CCONJ")


def get_universal_pos(token: Token) -> str:
    """Return the universal tag of `token`, or X.

    DKPro Core may state it only through the subtype of the annotation, and INCEpTION not at all. In that case, the
    fine-grained tag identifies content words.
    """
    if token.pos is None:
        return "X"
    if coarse_tag := token.pos.coarseValue or _TAG_BY_SUBTYPE.get(token.pos.uima_name.rpartition(".")[2]):
        return coarse_tag
    tag = token.pos.PosValue or ""
    return next((_TAG_BY_PREFIX[tag[:length]] for length in (5, 4, 3, 2) if tag[:length] in _TAG_BY_PREFIX), "X")

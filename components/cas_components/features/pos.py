from collections.abc import Callable, Container, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from pydantic import Field, field_validator

from cas_components.lang import get_language
from cas_components.linguistics.scopes import ScopeReader
from cas_pipeline.cas import Cas, DoubleArray, StringArray
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.alignment import TokenAlignment
from cas_pipeline.layers.assessment import SelectedTarget, Target
from cas_pipeline.layers.dkpro import Token
from cas_pipeline.layers.weighting import PosFeatures
from cas_pipeline.pos_tags import get_universal_pos

Variant = Literal["local", "semi_global", "global", "interpolated", "linear"]


class _MainClass(NamedTuple):
    stts_tags: str
    universal_tags: str
    coarse_group: str


# Rudzewitz (2015), tables 4.1 and 4.2, with the tags spelled as in the STTS.
_MAIN_CLASSES = frozendict(
    nouns=_MainClass("NN NE", "NOUN PROPN", "nominal"),
    adjectives=_MainClass("ADJA ADJD", "ADJ", "adjv"),
    numbers=_MainClass("CARD", "NUM", "rest"),
    verbs=_MainClass("VVFIN VVIMP VVINF VVIZU VVPP VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP", "VERB AUX", "verbal"),
    articles=_MainClass("ART", "DET", "rest"),
    pronouns=_MainClass("PPER PRF PPOSAT PPOSS PDAT PDS PIDAT PIS PIAT PRELAT PRELS PWAT PWS PWAV PAV", "PRON", "rest"),
    adverbs=_MainClass("ADV", "ADV", "adjv"),
    conjunctions=_MainClass("KOUI KOUS KON KOKOM", "CCONJ SCONJ", "rest"),
    adpositions=_MainClass("APPR APPRART APPO APZR", "ADP", "rest"),
    particles=_MainClass("PTKZU PTKNEG PTKVZ PTKA PTKANT", "PART", "rest"),
    other=_MainClass("ITJ TRUNC XY FM", "INTJ SYM X", "rest"),
)
_CLASS_BY_STTS_TAG = {tag: name for name, tags in _MAIN_CLASSES.items() for tag in tags.stts_tags.split()}
_CLASS_BY_UNIVERSAL_TAG = {tag: name for name, tags in _MAIN_CLASSES.items() for tag in tags.universal_tags.split()}
_PENN_TAGS = (
    "ADD AFX CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX"
)
TAGSETS = frozendict(
    stts=tuple(_CLASS_BY_STTS_TAG), penn=tuple(_PENN_TAGS.split()), universal=tuple(_CLASS_BY_UNIVERSAL_TAG)
)
TAG_ALIASES = frozendict(PROAV="PAV", NNE="NE")
"""The STTS names of the tags that the TIGER treebank, and thus spaCy, spells differently."""
_PREDEFINED_SETS = "coarse, stts, universal, tags"


class TagGroup(NamedTuple):
    prefix: str
    name: str
    contains: Callable[[str, str], bool]
    """Takes a token's fine-grained tag and its universal tag."""


class PosFeatureExtractor(Engine):
    """Measures how much of each group of parts of speech is aligned (Rudzewitz 2015, formulas 2 to 6).

    The features have names such as pos.local.nominal.answer. A share of zero tokens is 0.
    """

    selections = Reads(SelectedTarget)
    targets = Reads(Target, view="target")
    scopes = ScopeReader()
    alignments = Reads(TokenAlignment)
    features = Writes(PosFeatures)

    groups: tuple[str, ...] = Field(("stts",), min_length=1)
    """Any of coarse (four groups, with the feature prefix pos), stts (the 11 main classes; stts), universal (upos) and
    tags (every STTS or Penn tag; tag). Or custom groups, as in 'names:NE,verbs:VV* AUX' (pos)."""
    variants: tuple[Variant, ...] = Field(("global",), min_length=1)
    """The denominator for a group's aligned tokens: local, its new tokens; semi_global, all aligned tokens; global, all
    new tokens. interpolated is the product of the three, and linear their mean."""
    decimals: int = Field(2, ge=0, le=15)
    """The number of decimals. Metrics that treat a value as a symbol cannot learn from a unique value."""

    @field_validator("groups")
    @classmethod
    def _check_unique_groups(cls, specifications: tuple[str, ...]) -> tuple[str, ...]:
        names = [(group.prefix, group.name) for group in build_groups(specifications, "stts")]
        if duplicates := [name for prefix, name in names if names.count((prefix, name)) > 1]:
            raise ValueError(f"the group '{duplicates[0]}' occurs twice, in {_PREDEFINED_SETS} or the custom groups")
        return specifications

    def process_batch(self, cases: Sequence[Cas]) -> None:
        tagset, variants = get_language(cases[0].language).pos_tagset, list(dict.fromkeys(self.variants))
        names = [
            f"{group.prefix}.{variant}.{group.name}.{side}"
            for side in ("answer", "target")
            for group in build_groups(self.groups, tagset)
            for variant in variants
        ]
        for cas in cases:
            for target in (selection.target for selection in self.selections(cas) if selection.target):
                links = [link for link in self.alignments(cas) if link.target is target]
                aligned = {link.answerUnit for link in links} | {link.targetUnit for link in links}
                values = [
                    round(overlaps[variant], self.decimals)
                    for tokens in self.scopes(cas, target)
                    for overlaps in self._compute_group_overlaps(tokens, aligned, tagset)
                    for variant in variants
                ]
                self.features.add(cas, PosFeatures(target, StringArray(names), DoubleArray(values)))

    def _compute_group_overlaps(
        self, tokens: Sequence[Token], aligned: Container[object], tagset: str
    ) -> list[dict[str, float]]:
        group_count = len(build_groups(self.groups, tagset))
        new_counts, aligned_counts, aligned_total = [0] * group_count, [0] * group_count, 0
        for token in tokens:
            aligned_total += (is_aligned := token in aligned)
            for index in _find_groups(self.groups, tagset, token.pos and token.pos.PosValue, get_universal_pos(token)):
                new_counts[index] += 1
                aligned_counts[index] += is_aligned
        counts = zip(aligned_counts, new_counts, strict=True)
        return [compute_overlaps(*group_counts, aligned_total, len(tokens)) for group_counts in counts]


def compute_overlaps(aligned_count: int, new_count: int, aligned_total: int, new_total: int) -> dict[str, float]:
    """Formulas 2 to 6, from the token counts of one group and the totals over all groups."""
    local, semi_global, overall = (aligned_count / (total or 1) for total in (new_count, aligned_total, new_total))
    product, mean = local * semi_global * overall, (local + semi_global + overall) / 3
    return {"local": local, "semi_global": semi_global, "global": overall, "interpolated": product, "linear": mean}


@lru_cache(maxsize=4096)
def _find_groups(specifications: tuple[str, ...], tagset: str, tag: str | None, universal_tag: str) -> list[int]:
    tag = TAG_ALIASES.get(tag or "", tag or "")
    return [i for i, group in enumerate(build_groups(specifications, tagset)) if group.contains(tag, universal_tag)]


@lru_cache(maxsize=64)
def build_groups(specifications: tuple[str, ...], tagset: str) -> list[TagGroup]:
    """Each specification is the name of a predefined set of groups, or a custom group 'NAME:TAG TAG'."""

    def get_main_class(tag: str, universal_tag: str) -> str:
        stts_class = _CLASS_BY_STTS_TAG.get(tag) if tagset == "stts" else None
        return stts_class or _CLASS_BY_UNIVERSAL_TAG.get(universal_tag, "other")

    def get_coarse_group(tag: str, universal_tag: str) -> str:
        return _MAIN_CLASSES[get_main_class(tag, universal_tag)].coarse_group

    predefined = {
        "coarse": _build_partition("pos", ("nominal", "verbal", "adjv", "rest"), get_coarse_group),
        "stts": _build_partition("stts", tuple(_MAIN_CLASSES), get_main_class),
        "universal": _build_partition("upos", TAGSETS["universal"], lambda _, universal_tag: universal_tag),
        "tags": _build_partition("tag", TAGSETS[tagset], lambda tag, _: tag),
    }
    entries = map(str.strip, specifications)
    return [group for entry in entries for group in predefined.get(entry) or [_parse_custom_group(entry)]]


def _build_partition(prefix: str, names: Sequence[str], get_name: Callable[[str, str], str]) -> list[TagGroup]:
    def contains(name: str, tag: str, universal_tag: str) -> bool:
        return get_name(tag, universal_tag) == name

    return [TagGroup(prefix, name, partial(contains, name)) for name in names]


def _parse_custom_group(specification: str) -> TagGroup:
    name, _, tag_list = map(str.strip, specification.partition(":"))
    if not (name.replace("-", "_").isidentifier() and tag_list):
        raise ValueError(f"choose from {_PREDEFINED_SETS}, or define a group as NAME:TAG TAG, not as '{specification}'")
    patterns = [TAG_ALIASES.get(pattern, pattern) for pattern in tag_list.split()]
    for pattern in patterns:
        if not any(fnmatchcase(tag, pattern) for tags in TAGSETS.values() for tag in tags):
            raise ValueError(f"'{pattern}' in the group '{name}' is not an STTS, Penn or universal tag")
    return TagGroup("pos", name, lambda *tags: any(fnmatchcase(tag, pattern) for tag in tags for pattern in patterns))

from math import sqrt

import pytest
from comic_examples import EXAMPLE
from lxml import html
from pandas import DataFrame

from cas_pipeline import features
from cas_pipeline.assessment.experiments.tag_clusters import cluster_feature_table


def build_feature_table(**tags):
    return DataFrame({f"tag.local.{tag}.{side}": tags[tag] for tag in tags for side in ("answer", "target")})


def test_complete_linkage_merges_at_the_greatest_distance():
    result = cluster_feature_table(build_feature_table(NN=[1, 0], NE=[0.5, 0], ART=[0, 1], FM=[0, 0]), 2)
    assert result.linkage[:, 2] == pytest.approx([sqrt(2 * 0.5**2), sqrt(4)])  # NN to NE, then NN to ART
    assert result.setting == "group1:ART,group2:NN NE,unaligned:FM"


def test_a_single_aligned_tag_is_an_error(raises_code):
    with raises_code("too-few-aligned-tags"):
        cluster_feature_table(build_feature_table(NN=[1], NE=[0]), 2)


def test_the_groups_are_drawn_and_usable_as_a_setting(command, tmp_path):
    assert command(f"cluster-tags '{EXAMPLE}' --language de --out . --groups 3")[0] == 0
    assert {"NN", "VVFIN"} <= set(html.parse(tmp_path / "report.html").xpath("//svg//text/text()"))
    settings = {"pos/groups": (tmp_path / "groups.txt").read_text(), "pos/variants": "local"}
    result = features(EXAMPLE, "de", pipeline="comic-weighted", settings=settings)
    active_groups = [name.split(".")[2] for name in result.filter(regex=r"^pos\..*answer") if result[name].any()]
    assert active_groups == ["group1", "group2", "group3"]

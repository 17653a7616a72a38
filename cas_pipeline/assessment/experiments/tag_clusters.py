"""Clusters part-of-speech tags by how their words align (Rudzewitz 2015, section 4.1.8)."""

from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Unpack

from numpy.typing import NDArray
from pandas import DataFrame
from scipy.cluster.hierarchy import fcluster, leaves_list, linkage

from cas_pipeline.assessment.experiments.feature_export import features, get_failure_causes
from cas_pipeline.assessment.grading.session import AnswerInputs, GradingOptions, PipelineSource
from cas_pipeline.assessment.reports import render_report
from cas_pipeline.batch.inputs import list_input_paths
from cas_pipeline.errors import UserError
from cas_pipeline.io.outputs import open_output_directory
lazy from cas_pipeline.assessment.experiments.charts import COLORS, draw_dendrogram

_PER_TAG_SETTINGS = frozendict({"pos/groups": "tags", "pos/variants": "local", "pos/decimals": 6})
_FEATURE_PREFIX = "tag.local."


@dataclass(frozen=True)
class TagClusters:
    tags: list[str]
    """The tags that are aligned at least once, which are the leaves of `linkage`."""
    linkage: NDArray
    """SciPy's linkage matrix."""
    groups: dict[str, list[str]]
    """The tags by group. The tags that are never aligned, if any, are in the last group, `unaligned`."""
    failures: dict[str, str]

    @property
    def setting(self) -> str:
        """The groups as a value for `pos/groups`."""
        return ",".join(f"{name}:{' '.join(tags)}" for name, tags in self.groups.items())


def cluster_tags(
    inputs: AnswerInputs,
    language: str | None = None,
    *,
    out: str | Path | None = None,
    groups: int = 6,
    pipeline: PipelineSource = None,
    **options: Unpack[GradingOptions],
) -> TagClusters:
    """Cluster part-of-speech tags by their local alignment features. No labels are used.

    Args:
        inputs: Answers, as for `read_answers`.
        language: The language code.
        out: A directory for report.html, which has the dendrogram, and groups.txt, the value for `pos/groups`.
        groups: The maximum number of clusters.
        pipeline: A pipeline with a `PosFeatureExtractor` under the key `pos`; by default `comic-weighted`.
        **options: The options of `grade`.

    Returns:
        A `TagClusters` with the `groups`, and as `setting` the value for `pos/groups`.

    Raises:
        UserError: If `groups` is below 1, or fewer than two tags are ever aligned.

    Example:
        `cluster_tags("examples/leseverstehen.csv", "de", groups=3).setting`
    """
    if groups < 1:
        raise UserError(t"The number of groups is {groups}. It must be at least 1.", code="invalid-group-count")
    options["settings"] = {**options.get("settings", {}), **_PER_TAG_SETTINGS}
    input_paths, names = list_input_paths(inputs, pipeline, options), ["groups.txt", "report.html"]
    with nullcontext() if out is None else open_output_directory(out, "cluster-tags", input_paths, names) as output:
        table = features(inputs, language, pipeline=pipeline or "comic-weighted", **options)
        clusters = cluster_feature_table(table, groups)
        if output:
            output.write("groups.txt", clusters.setting + "\n")
            with output.stage_file("report.html") as path:
                _write_report(path, clusters)
    return clusters


def cluster_feature_table(table: DataFrame, group_count: int) -> TagClusters:
    """Use complete linkage on Euclidean distances, the default of R's hclust. A tag's two features form one vector."""
    columns = (name.removeprefix(_FEATURE_PREFIX) for name in table if name.startswith(_FEATURE_PREFIX))
    vectors = {
        tag: table[[f"{_FEATURE_PREFIX}{tag}.answer", f"{_FEATURE_PREFIX}{tag}.target"]].dropna().to_numpy().ravel()
        for tag in dict.fromkeys(column.rpartition(".")[0] for column in columns)
    }
    if len(tags := [tag for tag, vector in vectors.items() if vector.any()]) < 2:
        message = "Fewer than two parts of speech are ever aligned, so there is no tree. Give more answers."
        raise UserError(message, code="too-few-aligned-tags")
    matrix = linkage([vectors[tag] for tag in tags], "complete")
    cluster_ids, tags_by_cluster = fcluster(matrix, group_count, "maxclust"), defaultdict(list)
    for leaf in leaves_list(matrix):
        tags_by_cluster[cluster_ids[leaf]].append(tags[leaf])
    groups = {f"group{number}": members for number, members in enumerate(tags_by_cluster.values(), 1)}
    if unaligned := [tag for tag in vectors if tag not in tags]:
        groups["unaligned"] = unaligned
    return TagClusters(tags, matrix, groups, get_failure_causes(table))


def _write_report(path: Path, clusters: TagClusters) -> None:
    group_colors = dict(zip(clusters.groups, cycle(COLORS)))
    tag_colors = {tag: group_colors[name] for name, tags in clusters.groups.items() for tag in tags}
    chart = draw_dendrogram(clusters.linkage, clusters.tags, [tag_colors[tag] for tag in clusters.tags])
    render_report("tag_clusters.html", path, package=__package__, clusters=clusters, chart=chart, colors=group_colors)

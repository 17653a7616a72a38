from typing import Annotated

from typer import Option

from cas_pipeline.cli.options import AnswersArgument, GroupOption, OutputDirectoryOption, add_grading_options
from cas_pipeline.cli.output import finish_command, print_message
lazy from cas_pipeline.assessment.experiments import tag_clusters


@add_grading_options
def cluster_tags(
    inputs: AnswersArgument,
    out: OutputDirectoryOption,
    groups: Annotated[int, Option(min=1, metavar="N", help="The maximum number of groups.")] = 6,
    pipeline: Annotated[str, Option(metavar="P", help="One with a PosFeatureExtractor under pos.")] = "comic-weighted",
    **options: GroupOption,
) -> None:
    """Group parts of speech by how they align, and draw the dendrogram."""
    result = tag_clusters.cluster_tags(inputs, out=out, groups=groups, pipeline=pipeline, **options)
    print_message(f"Wrote {out / 'report.html'}. To grade by its groups, add\n  --set 'pos/groups={result.setting}'")
    finish_command(result.failures, "answer", options["timings"])

"""The state of one CAS during a pipeline run, and the events that the run reports."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple

from cas_pipeline.cas import Cas
from cas_pipeline.cas.layer import Layer
from cas_pipeline.cas.provenance.records import Member, Provenance, Record
from cas_pipeline.cas.references import Referrer
from cas_pipeline.engine.step import Step
from cas_pipeline.errors import OptionRef


class EventKind(Enum):
    """Each value is a message template."""

    CURRENT_STEP = "Steps skipped as up to date in {documents}: {names}."
    SKIPPED_STEP = "Steps skipped in {documents}, because their layers exist: {names}."
    KEPT_LAYER = "Existing layers kept in {documents}: {names}. To recompute one, give {replace} to 'run'."
    STALE_LAYER = (
        "Stale annotations in {documents}: {names}. Their inputs have changed. They are kept and marked; "
        "to recompute them, run a pipeline that has their steps."
    )
    SUPPRESSED_LAYER = (
        "Annotations that were edited or deleted outside a pipeline were not written again in {documents}: {names}. "
        "To restore them, give {replace} to 'run'."
    )
    RECONFIGURED_STEP = (
        "Steps replaced what they had written with earlier settings in {documents}: {names}. "
        "To keep both results, give the step another key."
    )
    REPEATED_EDIT = (
        "Steps with new settings ran on their own earlier edits in {documents}: {names}. "
        "To start from the unedited annotations, run them on the original input."
    )
    DETACHED_LAYER = "Annotations refer to replaced annotations that are no longer indexed in {documents}: {names}."


class Event(NamedTuple):
    kind: EventKind
    name: str
    """A step key or a layer."""


def format_event_counts(document_counts: Counter[Event]) -> list[str]:
    """Return one message for each kind of event and number of documents."""
    messages = []
    for kind in EventKind:
        names_by_count = defaultdict(list)
        for event, count in document_counts.items():
            if event.kind is kind:
                names_by_count[count].append(event.name)
        for count, names in sorted(names_by_count.items(), reverse=True):
            documents = f"{count:,} document{'' if count == 1 else 's'}"
            replace_option = OptionRef("replace", "LAYER")
            messages.append(
                kind.value.format(documents=documents, names=", ".join(sorted(names)), replace=replace_option)
            )
    return messages


class Retraction(NamedTuple):
    """Annotations that were removed from the index because a step will write their layer again."""

    layer: Layer
    fingerprints: dict[Member, str]
    owner: Record | None
    """None if the layer is replaced whoever wrote it."""


@dataclass(eq=False)
class RunPlan:
    """What a pipeline does with the annotations that a CAS has already."""

    current_steps: frozenset[str] = frozenset()
    """The keys of the steps whose stored output is up to date."""
    reconfigured_steps: frozenset[str] = frozenset()
    """The keys of the steps whose stored output has other or unknown parameters."""
    kept_layers: dict[str, frozenset[Layer]] = field(default_factory=dict)
    """By step key, the layers that persons or other tools have supplied or edited."""
    retractions: dict[str, list[Retraction]] = field(default_factory=dict)
    """By the key of the step that writes the layer again."""
    referrers: dict[Member, list[Referrer]] = field(default_factory=dict)
    """The structures that refer to each retracted annotation."""
    hidden_members: dict[Layer, list[Member]] = field(default_factory=dict)
    """Stale analyses of steps outside the pipeline. They are out of the index until the run ends."""
    initial_fingerprints: dict[Layer, Counter[str]] = field(default_factory=dict)
    """Of the layers that may change."""


@dataclass(eq=False)
class Job:
    """A CAS in a pipeline run."""

    cas: Cas
    provenance: Provenance = field(default_factory=Provenance)
    plan: RunPlan | None = None
    """None if the CAS has neither provenance nor annotations in the layers that the pipeline writes."""
    step_records: dict[str, Record] = field(default_factory=dict)
    """The provenance records of the pipeline's steps, by key. That of an untracked step is created on demand."""
    kept_layers: frozenset[Layer] = frozenset()
    """The existing layers that a step has kept instead of recomputing them."""
    skipped_steps: frozenset[str] = frozenset()
    """The keys of the steps that did not run because all their layers were kept."""
    events: frozenset[Event] = frozenset()
    training_records: dict[str, object] = field(default_factory=dict)
    """The training records that learners have collected, by key."""
    routed_keys: set[str] = field(default_factory=set)
    """The keys of the steps that flow controllers have routed the CAS to."""
    has_predictions: bool = False
    """Whether the steps from the first learner on have run, and must be rewound before they run again."""

    def fork(self) -> Job:
        """Return a job with the same structures in separate indexes, for another pipeline or fold to continue."""
        provenance = self.provenance.copy()
        copies = dict(zip(self.provenance.records, provenance.records, strict=True))
        return replace(
            self,
            cas=self.cas.shallow_copy(),
            provenance=provenance,
            plan=self.plan and replace(self.plan, retractions=dict(self.plan.retractions)),
            step_records={key: copies[record] for key, record in self.step_records.items()},
            training_records={},
            routed_keys=set(self.routed_keys),
        )

    def should_run(self, step: Step) -> bool:
        """Return whether the CAS has the initial view of `step`, and no up-to-date output of it."""
        is_current = self.plan and step.key in self.plan.current_steps
        return not is_current and self.cas.find_view(step.initial_view) is not None

    def get_kept_layers(self, key: str) -> frozenset[Layer]:
        """Return the layers that the plan keeps instead of letting the step `key` write them."""
        return self.plan.kept_layers.get(key, frozenset()) if self.plan else frozenset()

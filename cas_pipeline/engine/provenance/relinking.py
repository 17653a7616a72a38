"""Keeping references intact when a step replaces annotations that others refer to."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import chain

from cas_pipeline.cas import Annotation
from cas_pipeline.cas.layer import TEXT, Layer
from cas_pipeline.cas.provenance.fingerprints import (
    FeatureKind,
    compute_fingerprints,
    get_feature_kinds,
    is_attachment,
    iter_link_targets,
)
from cas_pipeline.cas.provenance.records import Member, Record, select_members
from cas_pipeline.cas.references import redirect_references
from cas_pipeline.engine.job import Event, EventKind, Job, Retraction
from cas_pipeline.engine.provenance.access import LayerPolicy, StepAccess, is_link_feature


def relink_retractions(job: Job, access: StepAccess, record: Record) -> None:
    """Redirect references from the retracted annotations of the step to their successors, once it has run."""
    assert job.plan
    for retraction in job.plan.retractions.pop(access.key, ()):
        if retraction.layer.type == TEXT:
            continue
        successors = _find_successors(job, retraction, record)
        redirect_references(
            (referrer for old in successors for referrer in job.plan.referrers.get(old, ())), successors
        )
        _copy_foreign_features(job, retraction.layer, successors)
        orphans = [member for member in retraction.fingerprints if member not in successors]
        if retraction.owner:
            _restore_orphans(job, access, retraction.layer, orphans, record)
            is_additive = access.policies.get(retraction.layer) is LayerPolicy.ADDITIVE
            if orphans and is_additive and access.key in job.plan.reconfigured_steps:
                job.events |= {Event(EventKind.RECONFIGURED_STEP, access.key)}
        else:
            referrers = (referrer.root for orphan in orphans for referrer in job.plan.referrers.get(orphan, ()))
            names = {root.type.short_name for root in referrers if _is_indexed_external(job, root)}
            job.events |= {Event(EventKind.DETACHED_LAYER, name) for name in names}


def _find_successors(job: Job, retraction: Retraction, record: Record) -> dict[Member, Member]:
    """The successor is an equal annotation or else the next unassigned one of the step with the same span."""
    members = select_members(job.cas, retraction.layer)
    by_fingerprint = dict(zip(compute_fingerprints(job.cas, retraction.layer, members), members, strict=True))
    successors = {old: by_fingerprint[key] for old, key in retraction.fingerprints.items() if key in by_fingerprint}
    assigned = set(successors.values())
    by_span: dict[Hashable, list[Member]] = defaultdict(list)
    for member in sorted(members, key=assigned.__contains__):
        if isinstance(member, Annotation) and job.provenance.owners.get(member) is record:
            by_span[member.begin, member.end].append(member)
    for old in (old for old in retraction.fingerprints if old not in successors and isinstance(old, Annotation)):
        if same_span := by_span.get((old.begin, old.end)):
            successors[old] = same_span.pop(0) if same_span[1:] else same_span[0]
    return successors


def restore_retractions(job: Job, access: StepAccess, record: Record) -> None:
    """Index again the annotations of a step that did not run, unless another step has written their single layer."""
    assert job.plan
    for layer, fingerprints, owner in job.plan.retractions.get(access.key, ()):
        if not owner or layer.type == TEXT or (access.is_exclusive(layer) and layer.is_present(job.cas)):
            continue
        job.cas.get_view(layer.view).add_all(fingerprints)
        job.provenance.owners.update(dict.fromkeys(fingerprints, record))
        record.stale_layers |= {layer}
        by_span = {(member.begin, member.end): member for member in fingerprints if isinstance(member, Annotation)}
        for link in access.link_features:
            for holder in link.get_structures(job.cas) if is_link_feature(link, [layer], job.cas.typesystem) else ():
                if isinstance(holder, Annotation) and not getattr(holder, link.feature):
                    setattr(holder, link.feature, by_span.get((holder.begin, holder.end)))


def _copy_foreign_features(job: Job, layer: Layer, successors: Mapping[Member, Member]) -> None:
    """Carry over what other authors have attached to the old annotations or filled in, such as Token.pos."""
    assert job.plan
    pending = chain.from_iterable(job.plan.retractions.values())
    retracted = {member for retraction in pending for member in retraction.fingerprints}
    for old, new in successors.items():
        for name, kind in get_feature_kinds(job.cas.typesystem, new.type.name) if new.type is old.type else ():
            is_attached = kind is FeatureKind.LINK and is_attachment(value := getattr(old, name), new)
            if is_attached and value not in retracted and not getattr(new, name):
                setattr(new, name, value)
    for record in (record for record in job.provenance.records if record.filled):
        names = {
            written.feature for written in record.signature.writes if written.feature and written.view == layer.view
        }
        filled = {old: successors[old] for old in record.filled if old in successors}
        for old, new in filled.items():
            for name in (name for name in names if hasattr(old, name) and hasattr(new, name)):
                setattr(new, name, getattr(new, name) or getattr(old, name))
        record.filled |= frozenset(filled.values())


def _restore_orphans(job: Job, access: StepAccess, layer: Layer, orphans: Iterable[Member], record: Record) -> None:
    """Index again the retracted annotations that the step has not rewritten, if external annotations depend on them.

    That is the case if one refers to them, or if they are the other relations of a parse that was partly corrected.
    """
    assert job.plan
    cas, is_partly_external = job.cas, layer in job.get_kept_layers(access.key)
    occupied = {(member.begin, member.end) for member in select_members(cas, layer) if isinstance(member, Annotation)}
    own_features = {link.feature for link in access.link_features}
    for orphan in orphans:
        referrers = (
            referrer for referrer in job.plan.referrers.get(orphan, ()) if referrer.feature not in own_features
        )
        targets = list(iter_link_targets(orphan, cas.typesystem)) if is_partly_external else []
        is_valid_relation = targets and all(_is_indexed(job, target) for target in targets)
        if any(_is_indexed_external(job, referrer.root) for referrer in referrers) or (
            is_valid_relation and (orphan.begin, orphan.end) not in occupied
        ):
            cas.get_view(layer.view).add(orphan)
            job.provenance.owners[orphan] = record


def _is_indexed(job: Job, structure: Member) -> bool:
    return any(view.contains_structure(structure) for view in job.cas.views)


def _is_indexed_external(job: Job, structure: Member) -> bool:
    return job.provenance.is_external(structure) and _is_indexed(job, structure)

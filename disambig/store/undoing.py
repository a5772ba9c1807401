"""Undo appends a retraction. It is refused while later decisions rest on the one undone."""

from typing import Any, NamedTuple

from disambig.decisions.anchors import Anchor, anchors_of
from disambig.decisions.kinds import RESTING
from disambig.models import Decision, Effect, Kind, Subject
from disambig.store.cells import Found
from disambig.store.errors import Refused
from disambig.store.log import Desk, Draft, recorded


class Changes(NamedTuple):
    mentions: list[tuple[Anchor, str, str]]  # each anchor, with the person's key and the status that it had before
    persons: dict[str, dict[str, Any]]  # by key, the old values of the fields that changed


@recorded
def undo(desk: Desk, decision_id: int) -> Draft:
    """If it is `Refused` with decisions, undoing those in their order clears the way."""
    decision = Decision.objects.in_force().filter(project=desk.generation.project_id, id=decision_id).first()
    if decision is None:
        raise Refused("That decision has been undone already.")
    if later := resting_on(decision):
        raise Refused("Later decisions rest on this one. Undo them first.", later)
    return Draft(Kind.RETRACT, f"Undid: {decision}", retracts=decision)


def resting_on(decision: Decision) -> list[Decision]:
    """The decisions in force that rest on it, directly or not, in an order in which they can be undone."""
    log = Decision.objects.in_force().defer("anchors", "details", "shown")
    found: dict[int, Decision] = {}
    waiting = [decision]
    while waiting:
        later = log.in_bulk(_directly_on(waiting.pop()) - found.keys())
        found |= later
        waiting += later.values()
    return sorted(found.values(), key=lambda one: -one.pk)


def changes(decision: Decision, most: int | None = None) -> Changes:
    """What a decision found, and changed. Of its mentions, only the first `most`."""
    before = Effect.objects.filter(decision=decision).values_list("before", flat=True).first() or {}
    anchors = anchors_of(decision.anchors[:most])
    rows = {anchor.row for anchor in anchors}
    found = {(*old[:3],): Found(0, *old[4:]) for old in before.get("mentions", ()) if old[0] in rows}
    olds = ((anchor, found.get((anchor.row, anchor.column, anchor.start))) for anchor in anchors)
    mentions = [(anchor, (old.origin or "") if old else "", old.status if old else "") for anchor, old in olds]
    return Changes(mentions, before.get("persons", {}))


def _directly_on(decision: Decision) -> set[int]:
    """Those that have built on its mentions or its deferral, or that name a person whom it shaped."""
    ids = set(Decision.grounds.through.objects.filter(to_decision=decision).values_list("from_decision", flat=True))
    if kinds := RESTING.get(decision.kind):
        later = Subject.objects.filter(key__in=decision.subjects.values("key"), decision__gt=decision.pk)
        own = later.filter(decision__project=decision.project_id, decision__kind__in=kinds)
        ids.update(own.values_list("decision", flat=True))
    return ids

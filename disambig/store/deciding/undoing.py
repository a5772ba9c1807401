"""Undo appends a retraction. It is refused while later decisions rest on the one undone."""

from collections.abc import Iterator

from disambig.models import Decision, Effect, Generation, Kind, Subject
from disambig.models.queries import among
from disambig.store.deciding.change import MODELS
from disambig.store.deciding.errors import Refused
from disambig.store.deciding.log import Desk, Draft, recorded

# For each kind, the later kinds that rest on it if they name one of its persons.
RESTING: dict[str, list[str]] = {
    Kind.NEW_PERSON: Kind.values,
    Kind.MERGE: Kind.values,
    Kind.SPLIT: Kind.values,
    Kind.SEED: Kind.values,
    Kind.EDIT: [Kind.EDIT, Kind.SEED, Kind.MERGE, Kind.CONFIRM],
    Kind.CONFIRM: [Kind.CONFIRM, Kind.MERGE],
    Kind.KEEP_APART: [Kind.MERGE],
}


@recorded
def undo(desk: Desk, decision_id: int) -> Draft:
    """If it is `Refused` with decisions, undoing those in their order clears the way."""
    decision = Decision.objects.in_force().filter(project=desk.generation.project_id, id=decision_id).first()
    if decision is None:
        raise Refused("That decision has been undone already.")
    if later := resting_on(desk.generation, decision):
        raise Refused("Later decisions rest on this one. Undo them first.", later)
    return Draft(Kind.RETRACT, f"Undid: {decision}", retracts=decision)


def resting_on(generation: Generation, decision: Decision) -> list[Decision]:
    """The decisions in force that rest on it, directly or not, in an order in which they can be undone."""
    log = Decision.objects.in_force().defer("anchors", "details", "shown")
    found: dict[int, Decision] = {}
    waiting = [decision]
    while waiting:
        one = waiting.pop()
        ids = {*_on_its_persons(one), *_on_its_rows(generation, one)} - {decision.pk, *found}
        later = log.in_bulk(ids)
        found |= later
        waiting += later.values()
    return sorted(found.values(), key=lambda one: -one.pk)


def _on_its_persons(decision: Decision) -> Iterator[int]:
    later = Decision.objects.filter(
        project=decision.project_id, id__gt=decision.pk, kind__in=RESTING.get(decision.kind, [])
    )
    yield from Subject.objects.filter(decision__in=later, key__in=decision.subjects.values("key")).values_list(
        "decision", flat=True
    )


def _on_its_rows(generation: Generation, decision: Decision) -> Iterator[int]:
    """Those that have since moved its mentions, or closed the question that it deferred."""
    for effect in Effect.objects.filter(generation=generation, decision=decision):
        for model, fields, rows in effect.before:
            if "decision_id" in fields:
                stored = MODELS[model].objects.filter(among("id", (row[0] for row in rows)))
                yield from filter(None, stored.values_list("decision", flat=True).distinct())

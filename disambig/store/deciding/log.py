"""The one writer of the log."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction

from disambig.decisions.anchors import Anchor
from disambig.engine.names import Name, whole
from disambig.models import Decision, Generation, Group, Kind, Person, Project, Run, Subject, bulk
from disambig.models.queries import among
from disambig.store.deciding.change import AtHand
from disambig.store.deciding.overlay import lay_over

P = ParamSpec("P")


@dataclass(frozen=True)
class Origin:
    """Who decides, and with what before their eyes."""

    project: Project
    user: User
    queue: str = ""
    shown: Mapping[str, Any] = field(default_factory=dict)
    token: str = ""  # drawn when the page was made: the same request sent twice makes one decision
    seen: int | None = None  # the last decision when the page was made: only answers up to it may be replaced


class Named(NamedTuple):
    """A subject before it is stored."""

    key: str
    identity: Sequence[Any]
    spellings: Collection[str] = ()


@dataclass(frozen=True)
class Draft:
    kind: Kind
    summary: str
    anchors: Sequence[Anchor] = ()
    subjects: Sequence[Named] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    batch: int = 1
    retracts: Decision | None = None


class Desk(NamedTuple):
    """What a decision is checked against while the project is locked."""

    generation: Generation
    seen: int | None
    at_hand: AtHand


def recorded(draft: Callable[Concatenate[Desk, P], Draft]) -> Callable[Concatenate[Origin, P], Decision]:
    """Make a function that checks and drafts a decision into one that takes an `Origin` and records it."""

    @wraps(draft)
    @transaction.atomic
    def record(origin: Origin, /, *arguments: P.args, **named: P.kwargs) -> Decision:
        project = origin.project.locked()
        if origin.token and (repeated := project.decisions.filter(token=origin.token).first()):
            return repeated
        generation = project.generation or Generation.objects.create(project=project, live=True)
        desk = Desk(generation, origin.seen, AtHand())
        drafted = draft(desk, *arguments, **named)
        decision = _append(origin, drafted)
        desk.at_hand.identities = {one.key: list(one.identity) for one in drafted.subjects}
        lay_over(generation, decision, desk.at_hand).finish()
        if decision.kind != Kind.DEFER:
            Run.objects.get_or_create(project=project, state=Run.State.QUEUED, defaults={"learning": True})
        return decision

    return record


def _append(origin: Origin, draft: Draft) -> Decision:
    decision = Decision.objects.create(
        project=origin.project,
        kind=draft.kind,
        summary=draft.summary,
        anchors=draft.anchors,
        details=draft.details,
        batch=draft.batch,
        retracts=draft.retracts,
        user=origin.user,
        queue=origin.queue,
        shown=origin.shown,
        token=origin.token or uuid4().hex,
    )
    rows = ((decision.pk, key, identity, sorted(spellings)) for key, identity, spellings in draft.subjects)
    bulk.insert(Subject, ("decision_id", "key", "identity", "spellings"), rows)
    return decision


def named(persons: Iterable[Person]) -> list[Named]:
    """Persons as they stand now."""
    by_id = {person.pk: person for person in persons}
    spellings = defaultdict(set)
    groups = Group.objects.filter(among("person", by_id), size__gt=0)
    for person, text, *name in groups.values_list("person", "text", *Name._fields):
        spellings[person].add(whole(text, Name(*name)))
    return [Named(person.key, person.identity, spellings[id]) for id, person in by_id.items()]


def last_decision(project: Project) -> int:
    return project.decisions.values_list("id", flat=True).last() or 0

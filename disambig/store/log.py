"""The one writer of the log."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from disambig import models
from disambig.decisions.anchors import Anchor, packed
from disambig.decisions.kinds import Entry, Kind, Subject
from disambig.models import Decision, Effect, Generation, Person, Project, bulk
from disambig.store.cells import Cells
from disambig.store.change import Change
from disambig.store.enforcing import enforce
from disambig.store.errors import overtaken
from disambig.store.job import request_learning
from disambig.store.lookups import last_decision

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


@dataclass(frozen=True)
class Draft:
    kind: Kind
    summary: str
    anchors: Sequence[Anchor] = ()
    subjects: Sequence[Subject] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    batch: int = 1
    retracts: Decision | None = None


class Desk(NamedTuple):
    """What a decision is checked against while the project is locked, with what the checks have read."""

    generation: Generation
    seen: int | None  # as in `Origin`, if there have been decisions since
    cells: Cells
    persons: dict[str, Person]

    def refuse_unseen(self, condition: Q) -> None:
        """Refuse if such a decision is in force that the expert's page did not show yet."""
        if self.seen is not None:
            later = Decision.objects.in_force().filter(condition, project=self.generation.project_id, id__gt=self.seen)
            if unseen := list(Decision.objects.filter(id__in=list(later.values_list("id", flat=True)))):
                raise overtaken(unseen)


def recorded(draft: Callable[Concatenate[Desk, P], Draft]) -> Callable[Concatenate[Origin, P], Decision]:
    """Make a function that checks and drafts a decision into one that takes an `Origin` and records it."""

    @wraps(draft)
    @transaction.atomic
    def record(origin: Origin, /, *arguments: P.args, **named: P.kwargs) -> Decision:
        project = origin.project.locked()
        if origin.token and (repeated := project.decisions.filter(token=origin.token).first()):
            return repeated
        generation = project.generation or Generation.objects.create(project=project, live=True)
        is_behind = origin.seen is not None and origin.seen < last_decision(project)
        desk = Desk(generation, origin.seen if is_behind else None, Cells(generation), {})
        if question := origin.shown.get("question"):  # a bare "Later" says nothing that another reviewer could miss
            desk.refuse_unseen(Q(shown__question=question) & (~Q(kind=Kind.DEFER) | ~Q(details__note="")))
        drafted = draft(desk, *arguments, **named)
        decision = _append(origin, drafted)
        _take_effect(desk, decision, drafted)
        if decision.kind != Kind.DEFER:
            request_learning(project)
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
    rows = ((decision.pk, *one[:3], sorted(one.spellings), packed(one.members)) for one in draft.subjects)
    bulk.insert(models.Subject, ("decision_id", *Subject._fields), rows)
    return decision


def _take_effect(desk: Desk, decision: Decision, draft: Draft) -> None:
    change = Change(desk.generation, decision.pk, desk.cells)
    entry = Entry(decision.pk, draft.kind, draft.anchors, draft.subjects, draft.details, retracts=decision.retracts_id)
    enforce(change, entry, desk.persons)
    if not decision.retracts_id:
        bulk.insert(Effect, ("decision_id", "before"), [(decision.pk, change.before)])
        grounds = ((decision.pk, id) for id in change.grounds - {None, decision.pk})
        bulk.insert(Decision.grounds.through, ("from_decision_id", "to_decision_id"), grounds)

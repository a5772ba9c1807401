"""Where a project stands, and what to do next."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, FloatField, Q, Sum
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from disambig import store
from disambig.models import Generation, Group, Member, Person, Project, Question, Status
from disambig.views.access import Request, project_view
from disambig.views.persons import Listing
from disambig.views.queue.selection import DEFERRED, Selection

Queue = Question.Queue


@dataclass(frozen=True)
class Counts:
    persons: int
    confirmed_persons: int
    their_mentions: int  # of the confirmed persons
    by_status: Counter[str]  # mentions

    @property
    def with_person(self) -> int:
        return self.by_status[Status.LINKED] + self.by_status[Status.CONFIRMED]

    @property
    def ambiguous(self) -> int:
        return self.by_status[Status.AMBIGUOUS] + self.by_status[Status.UNKNOWABLE]

    @property
    def mentions(self) -> int:
        return self.with_person + self.ambiguous

    @property
    def proposed_persons(self) -> int:
        return self.persons - self.confirmed_persons

    @property
    def of_proposed_persons(self) -> int:
        return self.with_person - self.their_mentions


def counts(generation: Generation) -> Counts:
    confirmed = Q(confirmed=True)
    persons = Person.objects.filter(generation=generation).listed()
    totals = persons.aggregate(
        Count("id"), sure=Count("id", confirmed), theirs=Sum("mentions", filter=confirmed, default=0)
    )
    sizes = Group.objects.filter(generation=generation).values_list("status").annotate(Sum("size"))
    return Counts(totals["id__count"], totals["sure"], totals["theirs"], Counter(dict(sizes)))


@dataclass(frozen=True)
class Errors:
    """Expected numbers: chiefly the sums of the engine's probabilities. Only an audit can check them."""

    links: int
    duplicates: int
    namesakes: int
    false_persons: int


def errors_left(generation: Generation) -> Errors:
    asked = store.waiting(generation).filter(queue__in=[Queue.DUPLICATES, Queue.NAMESAKES])
    odds = Counter(dict(asked.values_list("queue").annotate(odds=Sum(Cast(KT("data__probability"), FloatField())))))
    duplicates = odds[Queue.DUPLICATES] + generation.unasked
    return Errors(*map(round, (generation.doubt, duplicates, odds[Queue.NAMESAKES], generation.false_persons)))


@require_safe
@project_view(Member.Role.VIEWER)
def overview(request: Request, project: Project) -> HttpResponse:
    context: dict[str, Any] = {"has_tables": project.tables.filter(live=True).exists()}
    if generation := project.generation:
        waiting = Selection().counts(generation)
        context |= {
            "generation": generation,
            "counts": counts(generation),
            "errors": errors_left(generation),
            "open": waiting[""],
            "queues": [
                (name, label, waiting[name]) for name, label in (*Question.Queue.choices, (DEFERRED, "Deferred"))
            ],
            "ready": Listing(generation, show="ready").persons().count(),
            "decided": project.decisions.in_force().count(),
        }
    return render(request, "index/overview.html", context)

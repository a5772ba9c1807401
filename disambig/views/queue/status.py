"""The counts of the queues, and what the engine has settled."""

from dataclasses import asdict, replace
from typing import Any
from urllib.parse import urlencode

from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from disambig.models import Member, Project, Question, Run
from disambig.store import last_decision
from disambig.views.access import Request, project_view
from disambig.views.deciding import number
from disambig.views.queue.selection import DEFERRED, Selection

TABS = {"": "All", **dict(Question.Queue.choices), DEFERRED: "Deferred"}


@require_safe
@project_view(Member.Role.VIEWER)
def status(request: Request, project: Project) -> HttpResponse:
    """Asked for every few seconds. It leaves the question on the screen alone."""
    if request.GET.get("stamp") == stamp(project):
        return HttpResponse(status=204)
    return render(request, "queue/status.html", status_context(request, project) | {"card": True})


def status_context(request: Request, project: Project) -> dict[str, Any]:
    selection, now = selection_of(request), stamp(project)
    counts = selection.counts(project.generation) if project.generation else dict.fromkeys(TABS, 0)
    done = project.runs.filter(state=Run.State.DONE)
    since = number(request.GET.get("since")) or done.order_by("id").values_list("id", flat=True).last() or 0
    tabs = [
        {"name": name, "label": label, "count": counts[name], "link": address(project, replace(selection, queue=name))}
        for name, label in TABS.items()
    ]
    return {
        "selection": selection,
        "query": urlencode({name: value for name, value in asdict(selection).items() if value} | {"since": since}),
        "since": since,
        "stamp": now,
        "tabs": tabs,
        "counts": {"here": counts[selection.queue], "open": counts[""], "deferred": counts[DEFERRED]},
        "running": now.endswith("running"),
        "settled": done.filter(id__gt=since, learning=True).aggregate(sum=Sum("settled"))["sum"],
    }


def stamp(project: Project) -> str:
    """It changes whenever the counts may have."""
    running = project.runs.filter(state__in=[Run.State.QUEUED, Run.State.RUNNING]).exists()
    index = f"{project.generation.pk}.{project.generation.revision}" if project.generation else ""
    return f"{index}-{last_decision(project)}-{'running' if running else ''}"


def selection_of(request: Request) -> Selection:
    name, file, column, words = (request.GET.get(field, "") for field in ("queue", "file", "column", "name"))
    return Selection(name if name in TABS else "", file, column, words.strip())


def address(project: Project, selection: Selection, **more: str) -> str:
    query = urlencode({name: value for name, value in (asdict(selection) | more).items() if value})
    return reverse("queue", args=[project.pk]) + (f"?{query}" if query else "")

"""The queues: one question at a time, and the next as soon as it is answered."""

from dataclasses import asdict, replace
from typing import Any
from urllib.parse import urlencode

from django.core import signing
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from disambig import questions
from disambig.decisions import Refused, last_decision
from disambig.models import Column, Decision, Member, Project, Question, Run
from disambig.questions import DEFERRED, Card, Choice, Selection, claims, options
from disambig.questions.cards import UNASKED
from disambig.table import Role
from disambig.views.access import Request, project_view, require_role
from disambig.views.answer_form import read_answer, seal, unseal
from disambig.views.deciding import number, origin, report
from disambig.views.undo import show_later, undo_together

TABS = {"": "All", **dict(Question.Queue.choices), DEFERRED: "Deferred"}
UP_NEXT, DEFERRED_LISTED = 8, 50


@project_view(Member.Role.VIEWER)
def queue(request: Request, project: Project) -> HttpResponse:
    if request.method != "POST":
        if request.GET.get("stamp") and request.GET["stamp"] == _stamp(project):
            return HttpResponse(status=204)
        return _desk(request, project, request.GET.get("question", ""), request.GET.get("mention", ""))
    require_role(request, Member.Role.REVIEWER)
    if undone := project.decisions.filter(pk=number(request.POST.get("undo")) or 0).first():
        if not undo_together(request, undone):
            return show_later(request, undone)
        return _after(request, project, undone.shown.get("question", ""))
    try:
        shown, given = unseal(project, request.POST.get("shown", "")), read_answer(request.POST)
    except (signing.BadSignature, ValueError):
        return HttpResponse("This page is out of date. Load it again.", status=400, content_type="text/plain")
    try:
        questions.answer(origin(request, shown=shown), given)
    except Refused as refusal:
        report(request, refusal)
        return _after(request, project, shown["question"], "" if shown["question"] else shown["ref"])
    return _after(request, project, shown["question"] if given.choice in (Choice.ADD, Choice.CORRECT) else "")


@require_safe
@project_view(Member.Role.VIEWER)
def status(request: Request, project: Project) -> HttpResponse:
    """The counts, and what the engine has settled. It leaves the question on the screen alone."""
    if request.GET.get("stamp") == _stamp(project):
        return HttpResponse(status=204)
    return render(request, "queue/status.html", _status(request, project) | {"card": True})


@require_safe
@project_view(Member.Role.VIEWER)
def search(request: Request, project: Project) -> HttpResponse:
    """The persons to choose from, as the expert types."""
    text, found = request.GET.get("q", ""), []
    if generation := project.generation:
        asked = Question.objects.filter(generation=generation, key=request.GET.get("question", "")).first()
        found = options.search(generation, text, asked.data.get("candidates", ()) if asked else ())
    return render(request, "queue/options.html", {"options": found, "searched": text.strip()})


def _after(request: Request, project: Project, key: str, ref: str = "") -> HttpResponse:
    project.__dict__.pop("generation", None)  # a run may have taken over while the answer waited for its turn
    if request.htmx:
        return _desk(request, project, key, ref)
    return redirect(_address(project, _selection(request), question=key, mention=ref))


def _desk(request: Request, project: Project, key: str, ref: str) -> HttpResponse:
    """With the question of this key if it still waits, or a mention of this ref, or else the next question."""
    context = {"seen": last_decision(project), **_status(request, project), "last": _last_answer(request, project)}
    card, context["up_next"] = _cards(request, project, key, ref)
    if card:
        context |= {"card": card, "sealed": seal(project, card.shown), "card_template": f"queue/{card.kind}.html"}
    if request.htmx:
        context["focus"] = request.htmx.trigger not in ("filters", "poll")
        return render(request, "queue/desk.html", context | {"oob": True})
    return render(request, "queue/page.html", context | _filters(project) | {"focus": True})


def _cards(request: Request, project: Project, key: str, ref: str) -> tuple[Card | None, list[Question]]:
    if not (generation := project.generation):
        return None, []
    selection, reviewing = _selection(request), request.member.role >= Member.Role.REVIEWER
    waiting, count = selection.waiting(generation), DEFERRED_LISTED if selection.queue == DEFERRED else UP_NEXT
    card: Card | None = questions.card_on_mention(generation, ref) if ref else None
    if asked := Question.objects.filter(generation=generation, key=key).exclude(state="done").first():
        card = questions.card_for(generation, asked)
        if reviewing:
            claims.claim(project, request.user, asked)
    if card or not reviewing:
        listed = [one for one in claims.leading(waiting, count + 1) if one != asked]
    else:
        listed = questions.hand_out(project, request.user, waiting, count + 1)
    if listed and not card:
        card = questions.card_for(generation, listed.pop(0))
    texts = dict(Question.objects.filter(id__in=[one.pk for one in listed]).values_list("id", "data__text"))
    for one in listed:
        one.data = {"text": texts[one.pk]}
    return card, listed


def _status(request: Request, project: Project) -> dict[str, Any]:
    selection, stamp = _selection(request), _stamp(project)
    counts = selection.counts(project.generation) if project.generation else dict.fromkeys(TABS, 0)
    done = project.runs.filter(state=Run.State.DONE)
    since = number(request.GET.get("since")) or done.order_by("id").values_list("id", flat=True).last() or 0
    tabs = [
        {"name": name, "label": label, "count": counts[name], "link": _address(project, replace(selection, queue=name))}
        for name, label in TABS.items()
    ]
    return {
        "selection": selection,
        "query": urlencode({name: value for name, value in asdict(selection).items() if value} | {"since": since}),
        "since": since,
        "stamp": stamp,
        "tabs": tabs,
        "counts": {"here": counts[selection.queue], "open": counts[""], "deferred": counts[DEFERRED]},
        "running": stamp.endswith("running"),
        "settled": done.filter(id__gt=since, learning=True).aggregate(sum=Sum("settled"))["sum"],
    }


def _stamp(project: Project) -> str:
    """It changes whenever the counts may have."""
    running = project.runs.filter(state__in=[Run.State.QUEUED, Run.State.RUNNING]).exists()
    return f"{project.generation and project.generation.pk}-{last_decision(project)}-{'running' if running else ''}"


def _selection(request: Request) -> Selection:
    name, file, column, words = (request.GET.get(field, "") for field in ("queue", "file", "column", "name"))
    return Selection(name if name in TABS else "", file, column, words.strip())


def _filters(project: Project) -> dict[str, list[str]]:
    tables = project.generation.tables if project.generation else []
    columns = Column.objects.filter(table__in=tables, role__in=[Role.PEOPLE, Role.LAST])
    places = list(columns.values_list("table__file", "header"))
    return {"files": sorted({file for file, _ in places}), "headers": sorted({header for _, header in places})}


def _last_answer(request: Request, project: Project) -> Decision | None:
    own = project.decisions.in_force().filter(queue__in=[*Question.Queue.values, UNASKED], user=request.user)
    return own.only("summary", "project").last()


def _address(project: Project, selection: Selection, **more: str) -> str:
    query = urlencode({name: value for name, value in (asdict(selection) | more).items() if value})
    return reverse("queue", args=[project.pk]) + (f"?{query}" if query else "")

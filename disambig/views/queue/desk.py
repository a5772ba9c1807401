"""The queues: one question at a time, and the next as soon as it is answered."""

from django.core import signing
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from disambig.models import Column, Decision, Member, Project, Question
from disambig.store import Refused, last_decision
from disambig.table import Role
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import number, origin, report
from disambig.views.queue import options
from disambig.views.queue.answers import Choice, answer, read_answer, seal, unseal
from disambig.views.queue.cards import UNASKED, Card, card_for, card_on_mention
from disambig.views.queue.selection import DEFERRED, claim, hand_out, leading
from disambig.views.queue.status import address, selection_of, stamp, status_context
from disambig.views.undo import show_later, undo_together

UP_NEXT, DEFERRED_LISTED = 8, 50


@project_view(Member.Role.VIEWER)
def queue(request: Request, project: Project) -> HttpResponse:
    if request.method != "POST":
        if request.GET.get("stamp") and request.GET["stamp"] == stamp(project):
            return HttpResponse(status=204)
        return _desk(request, project, request.GET.get("question", ""), request.GET.get("mention", ""))
    require_role(request, Member.Role.REVIEWER)
    if undone := project.decisions.filter(pk=number(request.POST.get("undo")) or 0).first():
        if not undo_together(request, undone):
            return show_later(request, undone)
        return _after(request, project, undone.shown.get("question", ""))
    return _answer(request, project)


@require_safe
@project_view(Member.Role.VIEWER)
def search(request: Request, project: Project) -> HttpResponse:
    text, found, asked = request.GET.get("q", ""), [], None
    if generation := project.generation:
        asked = Question.objects.filter(generation=generation, key=request.GET.get("question", "")).first()
        found = options.search(generation, text, asked.data.get("candidates", ()) if asked else ())
    return render(request, "queue/options.html", {"options": found, "searched": text.strip(), "place": asked})


def _answer(request: Request, project: Project) -> HttpResponse:
    try:
        shown, given = unseal(project, request.POST.get("shown", "")), read_answer(request.POST)
    except (signing.BadSignature, ValueError):
        return HttpResponse("This page is out of date. Load it again.", status=400, content_type="text/plain")
    try:
        decision = answer(origin(request, shown=shown), given)
    except Refused as refusal:
        report(request, refusal)
        return _after(request, project, shown["question"], "" if shown["question"] else shown["ref"])
    if shown["queue"] == UNASKED and shown["persons"]:  # the expert came from that person's page
        report(request, decision)
        back = reverse("person", args=[project.pk, shown["persons"][0]])
        return HttpResponseClientRedirect(back) if request.htmx else redirect(back)
    return _after(request, project, shown["question"] if given.choice in (Choice.ADD, Choice.CORRECT) else "")


def _after(request: Request, project: Project, key: str, ref: str = "") -> HttpResponse:
    project.__dict__.pop("generation", None)  # a run may have taken over while the answer waited for its turn
    if request.htmx:
        return _desk(request, project, key, ref)
    return redirect(address(project, selection_of(request), question=key, mention=ref))


def _desk(request: Request, project: Project, key: str, ref: str) -> HttpResponse:
    """With the question of this key if it still waits, or a mention of this ref, or else the next question."""
    context = {
        "seen": last_decision(project),
        **status_context(request, project),
        "last": _last_answer(request, project),
    }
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
    selection, reviewing = selection_of(request), request.member.role >= Member.Role.REVIEWER
    waiting, count = selection.waiting(generation), DEFERRED_LISTED if selection.queue == DEFERRED else UP_NEXT
    card: Card | None = card_on_mention(generation, ref) if ref else None
    if asked := Question.objects.filter(generation=generation, key=key).exclude(state="done").first():
        card = card_for(generation, asked)
        if reviewing:
            claim(project, request.user, asked)
    if card or not reviewing:
        listed = [one for one in leading(waiting, count + 1) if one != asked]
    else:
        listed = hand_out(project, request.user, waiting, count + 1)
    if listed and not card:
        card = card_for(generation, listed.pop(0))
    return card, listed


def _filters(project: Project) -> dict[str, list[str]]:
    tables = project.generation.tables if project.generation else []
    columns = Column.objects.filter(table__in=tables, role__in=[Role.PEOPLE, Role.LAST])
    places = list(columns.values_list("table__file", "header"))
    return {"files": sorted({file for file, _ in places}), "headers": sorted({header for _, header in places})}


def _last_answer(request: Request, project: Project) -> Decision | None:
    own = project.decisions.in_force().filter(queue__in=[*Question.Queue.values, UNASKED], user=request.user)
    return own.only("summary", "project").last()

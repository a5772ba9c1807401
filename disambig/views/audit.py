"""An audit: starting it, checking its mentions one by one, and its result."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from disambig import quality
from disambig.errors import InputError
from disambig.evaluation.audit import Check
from disambig.jobs import UNDER_WAY
from disambig.models import Audit, Draw, Member, Project
from disambig.quality import checking
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import number


@require_POST
@project_view(Member.Role.REVIEWER)
def start(request: Request, project: Project) -> HttpResponse:
    try:
        started = quality.request_audit(project, number(request.POST.get("size")), request.POST.get("token", "")[:40])
    except InputError as error:
        messages.warning(request, str(error))
        return redirect("evaluation", project.pk)
    return redirect("audit", project.pk, started.pk)


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.VIEWER)
def audit(request: Request, project: Project, audit_id: int) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    audit = _audit(project, audit_id)
    if request.method == "POST":
        _act(request, _draw(audit, request.POST))
        if not request.htmx:
            return redirect("audit", project.pk, audit.pk)
    elif request.htmx:  # it polls while the index is frozen
        return HttpResponse(status=204) if audit.state in UNDER_WAY else HttpResponseClientRefresh()
    page = "evaluation/audit_desk.html" if request.htmx else "evaluation/audit.html"
    return render(request, page, _desk(request, audit))


@require_POST
@project_view(Member.Role.REVIEWER)
def others(request: Request, project: Project, audit_id: int) -> HttpResponse:
    """A search among the frozen persons. Those picked already stay, with their ticks."""
    draw = _draw(_audit(project, audit_id), request.POST)
    picked, text = _numbers(request.POST, "other"), request.POST.get("q", "")
    sides = checking.sides(draw, checking.offered(draw, picked, text))
    context = {"others": sides, "picked": picked, "same": _numbers(request.POST, "same"), "searched": text.strip()}
    return render(request, "evaluation/others.html", context)


@require_POST
@project_view(Member.Role.OWNER)
def discard(request: Request, project: Project, audit_id: int) -> HttpResponse:
    checking.discard(_audit(project, audit_id))
    return redirect("evaluation", project.pk)


def _audit(project: Project, audit_id: int) -> Audit:
    return get_object_or_404(project.audits.exclude(state=Audit.State.CANCELLED), pk=audit_id)


def _draw(audit: Audit, form: QueryDict) -> Draw:
    return get_object_or_404(audit.draws, number=number(form.get("undo") or form.get("number")) or 0)


def _act(request: Request, draw: Draw) -> None:
    form = request.POST
    if form.get("undo"):
        return checking.take_back(draw, request.user)
    check = checking.check_of(draw, _numbers(form, "same"), _numbers(form, "other"))
    check = Check(is_person=False) if form.get("not_a_person") else check
    try:
        checking.record(draw, request.user, check, form.get("replaces", ""))
    except InputError as error:
        messages.warning(request, str(error))


def _desk(request: Request, audit: Audit) -> dict[str, Any]:
    checked = checking.draws(audit).exclude(checked=None)
    context = {"audit": audit, "last": checked.filter(user=request.user).order_by("checked").last()}
    draw = None
    if request.member.role >= Member.Role.REVIEWER:
        again = checked.filter(number=number(request.GET.get("again")) or 0).first()
        draw = again or checking.next_draw(audit, request.user)
    if not draw:
        faults = checking.faults(audit)
        return context | {"faults": faults, "strays": any(check.is_charged_elsewhere for _, check in faults)}
    own, *others = checking.sides(draw, [draw.person, *checking.offered(draw)])
    return context | {"draw": draw, "own": own, "others": others}


def _numbers(form: QueryDict, name: str) -> list[int]:
    return [found for text in form.getlist(name)[:1000] if (found := number(text))]

"""One decision, with the later ones that rest on it, and undoing them."""

from collections.abc import Sequence
from urllib.parse import urlencode, urlsplit, urlunsplit

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from disambig import store
from disambig.models import Decision, Member, Project
from disambig.views.access import Request, project_view, require_role
from disambig.views.changes import described
from disambig.views.deciding import number, report


@project_view(Member.Role.VIEWER)
def undo(request: Request, project: Project, decision_id: int) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    log = project.decisions.filter(retracts=None).select_related("user", "retraction__user")
    decision = get_object_or_404(log, pk=decision_id)
    if request.method != "POST":
        return _page(request, project, decision)
    if undo_together(request, decision, [number(id) or 0 for id in request.POST.getlist("later")]):
        return HttpResponseClientRefresh() if request.htmx else redirect(_back(request))
    return show_later(request, decision)


def undo_together(request: Request, decision: Decision, later: Sequence[int] = ()) -> bool:
    """Undo it after the later ones that the expert was shown: all or none. False if others rest on it too."""
    origin = store.Origin(request.member.project, request.user, "history")
    try:
        with transaction.atomic():
            for id in later:
                store.undo(origin, id)
            retraction = store.undo(origin, decision.pk)
    except store.Refused as refusal:
        if not refusal.decisions:
            report(request, refusal)
        return not refusal.decisions
    messages.success(request, f"{retraction}" + (f", and {len(later):,} that rested on it" if later else ""))
    return True


def show_later(request: Request, decision: Decision) -> HttpResponse:
    address = f"{reverse('undo', args=[decision.project_id, decision.pk])}?{urlencode({'next': _back(request)})}"
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


def _page(request: Request, project: Project, decision: Decision) -> HttpResponse:
    undone = hasattr(decision, "retraction")
    later = [] if undone else store.resting_on(decision)
    context = {
        "decision": decision,
        "later": project.decisions.filter(id__in=[one.pk for one in later]).select_related("user").reverse(),
        **described(project, decision),
        "next": _back(request),
    }
    return render(request, "history/decision.html", context)


def _back(request: Request) -> str:
    came_from = urlunsplit(("", "", *urlsplit(request.htmx.current_url_abs_path or "")[2:]))
    address = request.POST.get("next") or request.GET.get("next") or came_from
    safe = address.startswith("/") and url_has_allowed_host_and_scheme(address, allowed_hosts=None)
    return address if safe else reverse("history", args=[request.member.project_id])

"""How good the index is: the random audits, and apart from them the methods scored against the labels."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from disambig import quality
from disambig.errors import InputError
from disambig.jobs import UNDER_WAY
from disambig.models import Job, Member, Project
from disambig.quality.board import Board, count_answers
from disambig.quality.jobs import AUDIT_SIZES
from disambig.quality.scoring import METHODS, USUAL
from disambig.views.access import Request, project_view, require_role

AUDITS = 20


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.VIEWER)
def evaluation(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
        return _act(request, project)
    latest, done = project.scorings.last(), project.scorings.filter(state=Job.State.DONE).last()
    context = {
        "audits": project.audits.exclude(state=Job.State.CANCELLED)[:AUDITS],
        "sizes": AUDIT_SIZES,
        "answers": count_answers(project),
        "methods": METHODS,
        "chosen": latest.methods if latest else USUAL,
        "scoring": latest,
        "board": Board(done) if done else None,
    }
    return render(request, "evaluation/page.html", context)


@require_safe
@project_view(Member.Role.VIEWER)
def progress(request: Request, project: Project) -> HttpResponse:
    """Polled while a scoring is under way."""
    if not (scoring := project.scorings.filter(state__in=UNDER_WAY).last()):
        return HttpResponseClientRefresh()
    return render(request, "evaluation/progress.html", {"scoring": scoring})


def _act(request: Request, project: Project) -> HttpResponse:
    try:
        if request.POST.get("action") == "cancel":
            quality.cancel_scoring(project)
        else:
            quality.request_scoring(project, request.POST.getlist("method"))
    except InputError as error:
        messages.warning(request, str(error))
        return redirect("evaluation", project.pk)
    return redirect(reverse("evaluation", args=[project.pk], fragment="scoring"))

"""Where a project stands, and what to do next."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from disambig.browsing.listing import Listing
from disambig.browsing.summary import counts, errors_left
from disambig.models import Member, Project, Question
from disambig.questions.selection import DEFERRED, Selection
from disambig.views.access import Request, project_view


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

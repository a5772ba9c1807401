"""The log, newest first: every decision, the rules in force, or the decisions that have lost their row."""

from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from disambig.models import Decision, Kind, Member, Project, Subject
from disambig.models.log import DecisionQuerySet
from disambig.models.queries import among
from disambig.store import redirects, standing
from disambig.views.access import Request, project_view

PAGE = 50


@require_safe
@project_view(Member.Role.VIEWER)
def history(request: Request, project: Project) -> HttpResponse:
    log = Decision.objects.filter(project=project, retracts=None)
    missing = {int(id): count for id, count in project.generation.missing.items()} if project.generation else {}
    person = None
    if project.generation and (key := request.GET.get("person")):
        person = standing(project.generation, [key]).get(key)
        family = [old for old, new in redirects(project.generation).items() if person and new == person.key]
        log = log.filter(
            id__in=Subject.objects.filter(key__in=[*family, person.key if person else key]).values("decision")
        )
    lists: dict[str, DecisionQuerySet] = {
        "": log,
        "mine": log.filter(user=request.user),
        "rules": log.in_force().filter(kind=Kind.RULE),
        "gone": log.in_force().filter(among("id", missing)),
    }
    show = request.GET.get("show", "") if request.GET.get("show") in lists else ""
    page = Paginator(lists[show].reverse().values_list("id", flat=True), PAGE).get_page(request.GET.get("page"))
    decisions = (
        Decision.objects.filter(id__in=list(page))
        .select_related("user", "retraction__user")
        .defer("anchors", "details", "shown")
        .annotate(missing=Case(*(When(id=id, then=missing[id]) for id in page if id in missing), default=0))
        .reverse()
    )
    counts = {name: lists[name].count() for name in ("rules", "gone")}
    context = {"page": page, "decisions": decisions, "show": show, "counts": counts, "person": person}
    return render(request, "history/list.html", context)

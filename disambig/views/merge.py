"""Ticked persons side by side, to merge them and to choose whose name stays."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from disambig import store
from disambig.models import Member, Person, Project
from disambig.views.access import Request, project_view
from disambig.views.deciding import decide, origin
from disambig.views.persons import MOST_CHOSEN, spellings_of

COMPARED = 12  # of more persons than that, the rest are listed by name only


class Side(NamedTuple):
    person: Person
    spellings: list[tuple[str, int]]


@project_view(Member.Role.REVIEWER)
def merge(request: Request, project: Project) -> HttpResponse:
    keys = request.GET.getlist("key")[:MOST_CHOSEN]
    known = store.standing(project.generation, keys) if project.generation else {}
    keys.sort(key=lambda key: known[key].precedence if key in known else ())
    if request.method == "POST" and decide(
        request, store.merge, origin(request, "persons"), keys, request.POST.get("keep", "")
    ):
        return redirect("person", project.pk, keys[0])
    persons = list(dict.fromkeys(known[key] for key in keys if key in known))
    if len(persons) < 2:
        messages.warning(request, "Choose at least two persons to merge.")
        return redirect("persons", project.pk)
    written = spellings_of(persons[:COMPARED])
    sides = [Side(one, written[one.pk].most_common()) for one in persons[:COMPARED]]
    keep = request.POST.get("keep", persons[0].key)
    context = {"persons": persons, "items": sides, "rest": persons[COMPARED:], "keep": keep}
    return render(request, "index/merge.html", context)

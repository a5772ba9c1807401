"""One person: every spelling and mention, its context groups, and confirming, editing and splitting it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from disambig import decisions
from disambig.browsing import profile
from disambig.browsing.contexts import picture
from disambig.browsing.profile import Narrowing
from disambig.models import Generation, Member, Person, Project
from disambig.models.bulk import block
from disambig.questions.samples import with_rows
from disambig.table import Role
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import decide, is_repeated, number, origin
from disambig.views.person_form import PersonForm

PAGE = 25
QUESTIONS = 5
STALE = "A run has changed these mentions since the page was shown. Look again first."


@project_view(Member.Role.VIEWER)
def person(request: Request, project: Project, key: str) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    generation = project.generation
    found = generation and decisions.standing(generation, [key]).get(key)
    if not generation or not found:
        raise Http404
    form = PersonForm(found, request.POST if request.POST.get("action") == "edit" else None)
    if request.method == "POST" and not form.errors:
        _decide(request, generation, found, key, form)
        if not Person.objects.filter(pk=found.pk).listed().exists():
            return redirect("persons", project.pk)
    elif found.key == key:
        return render(request, "index/person.html", _context(request, generation, found) | {"form": form})
    return redirect("person", project.pk, found.key)


def _context(request: Request, generation: Generation, person: Person) -> dict[str, Any]:
    narrowing, columns = _narrowing(request.GET), list(profile.columns_of(generation))
    ids = sorted(narrowing.mentions(generation, person).values_list("id", flat=True))
    page = Paginator(ids, PAGE).get_page(request.GET.get("page"))
    mentions = with_rows(page)
    by = next((column for column in columns if column.key == narrowing.by), None)
    newer = person.confirmed and block(max(generation.tables, default=0)).start >= person.new_from
    return {
        "person": person,
        "narrowing": narrowing,
        "page": page,
        "mentions": [mentions[id] for id in page],
        "spellings": profile.spellings(person),
        "tables": len(generation.tables),
        "files": list(dict.fromkeys(column.table.file for column in columns)),
        "person_columns": [column for column in columns if column.role in (Role.PEOPLE, Role.LAST)],
        "other_columns": [column for column in columns if column.role == Role.CONTEXT],
        "values": profile.values(person, by) if by else [],
        "new": Narrowing(new=True).mentions(generation, person).count() if newer else 0,
        "picture": None if narrowing or page.number > 1 else picture(generation, person, columns),
        "questions": profile.questions(person)[:QUESTIONS],
    }


def _decide(request: Request, generation: Generation, person: Person, key: str, form: PersonForm) -> None:
    by, action = origin(request, "person"), request.POST.get("action")
    if action == "confirm":
        decide(request, decisions.confirm, by, [key])
    elif action == "edit":
        decide(request, decisions.edit, by, {key: form.changes()})
    elif action == "split chosen":
        decide(request, decisions.split, by, key, request.POST.getlist("ref"))
    elif action == "not a person":
        if (refs := _leaving(request, generation, person, Narrowing())) is None:
            messages.warning(request, STALE)
        else:
            decide(request, decisions.not_a_person, by, refs)
    elif (narrowing := _narrowing(request.GET)) and narrowing == Narrowing(narrowing.spelling, by=narrowing.by):
        decide(request, decisions.split, by, key, spellings=[narrowing.spelling])
    elif (refs := _leaving(request, generation, person, narrowing)) is None:
        messages.warning(request, STALE)
    else:
        decide(request, decisions.split, by, key, refs)


def _leaving(request: Request, generation: Generation, person: Person, narrowing: Narrowing) -> list[str] | None:
    """The mentions that a button stood for, unless they are not those any more."""
    if is_repeated(origin(request)):
        return []
    mentions = narrowing.mentions(generation, person)
    if "context" in request.POST:
        if number(request.POST.get("generation")) != generation.pk:
            return None
        return mentions.filter(context=number(request.POST["context"]) or 0).refs()
    refs = mentions.refs()
    return refs if len(refs) == number(request.POST.get("count")) else None


def _narrowing(query: QueryDict) -> Narrowing:
    return Narrowing(
        query.get("spelling", ""),
        query.get("file", ""),
        number(query.get("column")),
        number(query.get("by")),
        query.get("value", "")[1:]
        if query.get("value")
        else None,  # a sign comes first, since an empty cell is a value too
        "new" in query,
    )

"""The person index: search, sort and page it; confirm or merge several at once."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Min, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render

from disambig import store
from disambig.engine.names import Name, whole
from disambig.models import Column, Generation, Group, Member, Mention, Person, Project, Question
from disambig.models.search import starting_words
from disambig.store.downloads import waiting
from disambig.store.lookups import with_rows
from disambig.table import Role
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import decide, is_repeated, number, origin
from disambig.views.evidence import columns_of

PAGE = 50
MOST_CHOSEN = 500
STALE = "This list has changed since the page was shown. Look again, then confirm."


@project_view(Member.Role.VIEWER)
def persons(request: Request, project: Project) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    if not project.generation:
        return render(request, "index/none_yet.html", {"title": "Persons"})
    show, order = request.GET.get("show", ""), request.GET.get("order", "")
    listing = Listing(
        project.generation,
        request.GET.get("q", ""),
        show if show in SHOWN else "",
        order if order in ORDERS else "name",
    )
    if request.method == "POST":
        return _decide(request, project, listing)
    page = Paginator(listing.persons().values_list("id", flat=True), PAGE).get_page(request.GET.get("page"))
    everyone = Person.objects.filter(generation=project.generation).defer("proposed", "contexts", "search")
    found = Person.objects.defer("proposed", "contexts", "search").in_bulk(list(page))
    keys = request.GET.getlist("key")[:MOST_CHOSEN]
    chosen = sorted(everyone.filter(key__in=keys, successor=""), key=lambda one: keys.index(one.key)) if keys else []
    shown = [*chosen, *(found[id] for id in page if found[id] not in chosen)]
    rows = lines(project.generation, shown)
    context = {"listing": listing, "page": page, "rows": rows, "chosen": chosen, "tabs": SHOWN}
    return render(request, "index/persons.html#list" if request.htmx else "index/persons.html", context)


def _decide(request: Request, project: Project, listing: Listing) -> HttpResponse:
    by, keys = origin(request, "persons"), request.POST.getlist("key")
    action = request.POST.get("action")
    if action == "merge":
        known = store.standing(listing.generation, keys)
        keys.sort(key=lambda key: known[key].precedence if key in known else ())
        if decide(request, store.merge, by, keys):
            return redirect("person", project.pk, keys[0])
    elif action == "confirm ready":
        ready = list(Listing(listing.generation, listing.search, "ready").persons().values_list("key", flat=True))
        if len(ready) == number(request.POST.get("count")) or is_repeated(by):
            decide(request, store.confirm, by, ready)
        else:
            messages.warning(request, STALE)
    else:
        decide(request, store.confirm, by, keys)
    query = request.GET.copy()
    query.pop("key", None)
    return redirect(f"{request.path}?{query.urlencode()}")


SHOWN = {"": "All", "ready": "Ready to confirm", "asked": "In question", "confirmed": "Confirmed"}
ORDERS = {
    "name": ("sort", "key"),
    "-name": ("-sort", "key"),
    "mentions": ("mentions", "sort", "key"),
    "-mentions": ("-mentions", "sort", "key"),
}


@dataclass(frozen=True)
class Listing:
    generation: Generation
    search: str = ""
    show: str = ""
    order: str = "name"

    def persons(self) -> QuerySet[Person]:
        persons = Person.objects.filter(starting_words(self.search), generation=self.generation).listed()
        persons = persons.order_by(*ORDERS[self.order])
        if self.show == "confirmed":
            return persons.filter(confirmed=True)
        if self.show == "asked":
            return persons.filter(id__in=in_question(self.generation))
        if self.show == "ready":
            return persons.filter(confirmed=False).exclude(id__in=in_question(self.generation))
        return persons


def in_question(generation: Generation) -> QuerySet[Question, tuple[int | None]]:
    """The ids of the persons whom an unanswered question is about, or who are among its two likeliest answers."""
    one, other = (waiting(generation).exclude(**{field: None}).values_list(field) for field in ("person", "other"))
    return one.union(other, all=True)


CELLS = 4


class Line(NamedTuple):
    person: Person
    written: list[str]
    telling: list[str]  # cells of its first row, if someone else has the same name


def lines(generation: Generation, persons: Sequence[Person]) -> list[Line]:
    written, telling = _written(persons), _telling(generation, persons)
    return [
        Line(one, [text for text, _ in written[one.pk].most_common() if text != one.name], telling.get(one.pk, []))
        for one in persons
    ]


def _written(persons: Sequence[Person]) -> dict[int, Counter[str]]:
    written: dict[int, Counter[str]] = defaultdict(Counter)
    groups = Group.objects.filter(person__in=persons, size__gt=0).order_by("text")
    for person_id, size, text, *name in groups.values_list("person", "size", "text", *Name._fields):
        written[person_id][whole(text, Name(*name))] += size
    return written


def _telling(generation: Generation, persons: Sequence[Person]) -> dict[int, list[str]]:
    alike = Person.objects.filter(generation=generation, sort__in={one.sort for one in persons}).listed()
    shared = set(alike.values("name").annotate(count=Count("*")).filter(count__gt=1).values_list("name", flat=True))
    if not (namesakes := [one for one in persons if one.name in shared]):
        return {}
    firsts = Mention.objects.filter(group__person__in=namesakes).values("group__person").annotate(first=Min("id"))
    mentions = with_rows(firsts.values_list("first", flat=True)).values()
    columns = [column for column in columns_of(generation) if column.role in (Role.PEOPLE, Role.CONTEXT)]
    cells = {mention.group.person_id: _cells(mention, columns) for mention in mentions}
    bearers = Counter((one.name, cell) for one in namesakes for cell in cells.get(one.pk, ()))
    return {
        one.pk: sorted(cells.get(one.pk, ()), key=lambda cell: bearers[one.name, cell])[:CELLS] for one in namesakes
    }


def _cells(mention: Mention, columns: Sequence[Column]) -> list[str]:
    cells = (mention.row.cells[column.position] for column in columns if column.table_id == mention.row.table_id)
    return [cell for cell in dict.fromkeys(map(str.strip, cells)) if cell and cell != mention.group.text]

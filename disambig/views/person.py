"""One person: their summary, spellings and mentions, and confirming, editing and splitting them."""

from collections import defaultdict
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Q, Subquery, Sum
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from disambig import store
from disambig.models import Column, Generation, Group, Member, Mention, Person, Project, Question, Row
from disambig.models.bulk import block
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among, cell_at
from disambig.table import NAME_ROLES, Role
from disambig.views import summaries
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import decide, digest, is_repeated, number, origin, report
from disambig.views.evidence import Layouts, columns_of, people_columns
from disambig.views.person_form import PersonForm

PAGE = 25
QUESTIONS = 5
VALUES = 40  # of a column, to narrow by
GROUPS, TRAITS = 4, 3  # the context groups that are drawn, and the traits of each
RARE = 15  # per cent; what fewer of a group's rows hold is no trait of it
SUMMED_UP = 6  # values of each kind
STALE = "These mentions have changed since the page was shown. Look again first."


@dataclass(frozen=True)
class Narrowing:
    """Which of a person's mentions are listed. They can be split off together."""

    spelling: str = ""
    file: str = ""
    column: int | None = None  # the key of the column that they stand in
    by: int | None = None  # the key of a column that has `value` in their rows
    value: str | None = None
    new: bool = False

    @classmethod
    def read(cls, query: QueryDict) -> "Narrowing":
        spelling, file, column, by, signed = (
            query.get(name, "") for name in ("spelling", "file", "column", "by", "value")
        )
        value = signed[1:] if signed else None  # a sign comes first, since an empty cell is a value too
        return cls(spelling, file, number(column), number(by), value, "new" in query)

    def __bool__(self) -> bool:
        return self != Narrowing(by=self.by)

    def mentions(self, generation: Generation, person: Person) -> MentionQuerySet:
        groups = Group.objects.filter(person=person)
        mentions = Mention.objects.filter(group__in=groups.filter(text=self.spelling) if self.spelling else groups)
        columns = columns_of(generation)
        if self.file:
            mentions = mentions.filter(column__in=columns.filter(table__file=self.file))
        if self.column:
            mentions = mentions.filter(column__in=columns.filter(key=self.column))
        if self.new:
            mentions = mentions.filter(row__key__gte=person.new_from)
        if self.by and self.value is not None:
            if not (by := columns.filter(key=self.by).first()):
                return mentions.none()
            # With a join, PostgreSQL would take the value for a rare one, and look for it in every row of the table.
            own = Row.objects.filter(pk=OuterRef("row"), table=by.table_id).values_list(cell_at(by.position, "cells"))
            mentions = mentions.alias(value=Subquery(own)).filter(value=self.value)
        return mentions


Place = tuple[Any, ...]  # what the page needs to know of each mention: the values of these fields
FIELDS = (*summaries.PLACE, "start", "context", "id")
CONTEXT, ID = map(FIELDS.index, ["context", "id"])
WHERE = itemgetter(*map(FIELDS.index, ["row", "column", "start"]))  # these outlast a run


@project_view(Member.Role.VIEWER)
def person(request: Request, project: Project, key: str) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    generation = project.generation
    found = generation and store.standing(generation, [key]).get(key)
    if not generation or not found:
        raise Http404
    if request.method != "POST":
        if found.key == key:
            return _page(request, generation, found, PersonForm(found))
    elif request.POST.get("action") == "edit":
        if refused := _edit(request, found, key):
            return _page(request, generation, found, refused)
    else:
        _decide(request, generation, found, key)
        if not Person.objects.filter(pk=found.pk).listed().exists():
            return redirect("persons", project.pk)
    return redirect("person", project.pk, found.key)


def _page(request: Request, generation: Generation, person: Person, form: PersonForm) -> HttpResponse:
    narrowing, columns = Narrowing.read(request.GET), list(columns_of(generation))
    places, layouts = _places(narrowing.mentions(generation, person)), Layouts(request.member.project)
    page = Paginator(places, PAGE).get_page(request.GET.get("page"))
    mentions = store.with_rows(place[ID] for place in page)
    by = next((column for column in columns if column.key == narrowing.by), None)
    newer = person.confirmed and block(max(generation.tables, default=0)).start >= person.new_from
    spellings = Group.objects.filter(person=person, size__gt=0).values_list("text").annotate(count=Sum("size"))
    asked = Question.objects.filter(Q(person=person) | Q(other=person)).exclude(state=Question.State.DONE)
    context = {
        "person": person,
        "summary": _summary(generation, layouts, person, places),
        "form": form,
        "layouts": layouts,
        "narrowing": narrowing,
        "page": page,
        "digest": _digest(places),
        "mentions": [mentions[place[ID]] for place in page],
        "spellings": list(spellings.order_by("-count", "text")),
        "tables": len(generation.tables),
        "files": list(dict.fromkeys(column.table.file for column in columns)),
        "person_columns": people_columns(columns),
        "other_columns": [column for column in columns if column.role not in (*NAME_ROLES, Role.IGNORED)],
        "values": _values(person, by) if by else [],
        "new": Narrowing(new=True).mentions(generation, person).count() if newer else 0,
        "picture": None if narrowing or page.number > 1 else _picture(generation, layouts, person, places),
        "questions": asked.order_by("-gain")[:QUESTIONS],
    }
    return render(request, "index/person.html", context)


def _places(mentions: MentionQuerySet) -> list[Place]:
    """In reading order."""
    return sorted(mentions.values_list(*FIELDS), key=WHERE)


def _digest(places: list[Place]) -> str:
    return digest([hash(tuple(map(WHERE, places)))])  # whole numbers hash alike in every process


def _values(person: Person, column: Column) -> list[tuple[str, int]]:
    """The commonest values that a column has in the person's rows."""
    mentions = Mention.objects.filter(group__person=person, row__table=column.table_id)
    values = mentions.annotate(value=cell_at(column.position)).values_list("value")
    return list(values.annotate(count=Count("*")).order_by("-count", "value")[:VALUES])


def _summary(generation: Generation, layouts: Layouts, person: Person, places: list[Place]) -> dict[str, Any]:
    summed = summaries.summarise(generation, layouts, [(person, places)])
    return {"summary": summed[0], "traits": summed[0].traits(SUMMED_UP), "strip": summaries.strips(summed)[0]}


def _picture(generation: Generation, layouts: Layouts, person: Person, places: list[Place]) -> dict[str, Any] | None:
    """The largest context groups against what their rows hold. Two people merged in error show as separate blocks."""
    known, members = {one["id"] for one in person.contexts}, defaultdict(list)
    for place in places if len(known) > 1 else ():
        if place[CONTEXT] in known:
            members[place[CONTEXT]].append(place)
    largest = sorted(members, key=lambda id: (-len(members[id]), id))[:GROUPS]
    if len(largest) < 2:
        return None
    summed = summaries.summarise(generation, layouts, [(person, members[id]) for id in largest])
    shares = [summary.shares for summary in summed]
    commonest = dict.fromkeys(trait for share in shares for trait, held in share.most_common(TRAITS) if held >= RARE)
    traits = {trait: [share[trait] for share in shares] for trait in commonest}
    return {
        "contexts": [
            {"id": id, "size": len(members[id]), "digest": _digest(members[id]), "summary": summary, "strip": strip}
            for id, summary, strip in zip(largest, summed, summaries.strips(summed), strict=True)
        ],
        "traits": sorted(traits.items(), key=lambda line: line[1].index(max(line[1]))),
        "rest": person.mentions - sum(len(members[id]) for id in largest),
    }


def _edit(request: Request, person: Person, key: str) -> PersonForm | None:
    """If it is refused, the form to show again, with what was typed."""
    form, reason = PersonForm(person, request.POST), ""
    if form.is_valid():
        try:
            report(request, store.edit(origin(request, "person"), {key: form.changes()}))
            return None
        except store.Refused as refusal:
            others = (f"{one.user}: {one}." for one in refusal.decisions[:3] if str(one) not in str(refusal))
            reason = " ".join([str(refusal), *others])
    return form.again(reason)


def _decide(request: Request, generation: Generation, person: Person, key: str) -> None:
    by, action, narrowing = origin(request, "person"), request.POST.get("action"), Narrowing.read(request.GET)
    mentions, shown = narrowing.mentions(generation, person), request.POST.get("digest")
    if "context" in request.POST:
        context, _, shown = request.POST["context"].partition("-")
        mentions = mentions.filter(context=number(context) or 0)
    if action == "split chosen":
        decide(request, store.split, by, key, request.POST.getlist("ref"))
    elif _digest(places := _places(mentions)) != shown and not is_repeated(by):
        messages.warning(request, STALE)
    elif action == "confirm":
        decide(request, store.confirm, by, [key])
    elif action == "not a person":
        decide(request, store.remove, by, [key])
    elif narrowing and narrowing == Narrowing(narrowing.spelling, by=narrowing.by):
        decide(request, store.split, by, key, spellings=[narrowing.spelling])
    else:
        decide(request, store.split, by, key, Mention.objects.filter(among("id", (place[ID] for place in places))))

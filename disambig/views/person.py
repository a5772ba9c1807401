"""One person: every spelling and mention, its context groups, and confirming, editing and splitting it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet, Sum
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from disambig import store
from disambig.engine.identifiers import fault, normalised
from disambig.models import Column, Generation, Group, Member, Mention, Person, Project, Question
from disambig.models.bulk import block
from disambig.models.index import MentionQuerySet
from disambig.models.queries import cell_at
from disambig.store.lookups import with_rows
from disambig.table import Role
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import decide, is_repeated, number, origin
from disambig.views.evidence import columns_of, picture

PAGE = 25
QUESTIONS = 5
STALE = "A run has changed these mentions since the page was shown. Look again first."


@project_view(Member.Role.VIEWER)
def person(request: Request, project: Project, key: str) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    generation = project.generation
    found = generation and store.standing(generation, [key]).get(key)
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
    narrowing, columns = _narrowing(request.GET), list(columns_of(generation))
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
        "spellings": spellings(person),
        "tables": len(generation.tables),
        "files": list(dict.fromkeys(column.table.file for column in columns)),
        "person_columns": [column for column in columns if column.role in (Role.PEOPLE, Role.LAST)],
        "other_columns": [column for column in columns if column.role == Role.CONTEXT],
        "values": values(person, by) if by else [],
        "new": Narrowing(new=True).mentions(generation, person).count() if newer else 0,
        "picture": None if narrowing or page.number > 1 else picture(generation, person, columns),
        "questions": questions(person)[:QUESTIONS],
    }


def _decide(request: Request, generation: Generation, person: Person, key: str, form: PersonForm) -> None:
    by, action = origin(request, "person"), request.POST.get("action")
    if action == "confirm":
        decide(request, store.confirm, by, [key])
    elif action == "edit":
        decide(request, store.edit, by, {key: form.changes()})
    elif action == "split chosen":
        decide(request, store.split, by, key, request.POST.getlist("ref"))
    elif action == "not a person":
        if (refs := _leaving(request, generation, person, Narrowing())) is None:
            messages.warning(request, STALE)
        else:
            decide(request, store.not_a_person, by, refs)
    elif (narrowing := _narrowing(request.GET)) and narrowing == Narrowing(narrowing.spelling, by=narrowing.by):
        decide(request, store.split, by, key, spellings=[narrowing.spelling])
    elif (refs := _leaving(request, generation, person, narrowing)) is None:
        messages.warning(request, STALE)
    else:
        decide(request, store.split, by, key, refs)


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


VALUES = 40


@dataclass(frozen=True)
class Narrowing:
    spelling: str = ""
    file: str = ""
    column: int | None = None  # the key of the column that they stand in
    by: int | None = None  # the key of a column that has `value` in their rows
    value: str | None = None
    new: bool = False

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
            by = columns.filter(key=self.by).first()
            if by is None:
                return mentions.none()
            mentions = (
                mentions.filter(row__table=by.table_id).alias(value=cell_at(by.position)).filter(value=self.value)
            )
        return mentions


def spellings(person: Person) -> list[tuple[str, int]]:
    """Each with its count, the most frequent first."""
    groups = Group.objects.filter(person=person, size__gt=0)
    return list(groups.values_list("text").annotate(count=Sum("size")).order_by("-count", "text"))


def values(person: Person, column: Column) -> list[tuple[str, int]]:
    """The commonest values that a column has in the person's rows."""
    mentions = Mention.objects.filter(group__person=person, row__table=column.table_id).annotate(
        value=cell_at(column.position)
    )
    return list(mentions.values_list("value").annotate(count=Count("*")).order_by("-count", "value")[:VALUES])


def questions(person: Person) -> QuerySet[Question]:
    return (
        Question.objects.filter(Q(person=person) | Q(other=person)).exclude(state=Question.State.DONE).order_by("-gain")
    )


class Lines(forms.CharField):
    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, super().clean(value).splitlines()))))


class PersonForm(forms.Form):
    name = forms.CharField(max_length=500)
    first = forms.CharField(max_length=200, required=False)
    middle = forms.CharField(max_length=200, required=False)
    last = forms.CharField(max_length=200, required=False)
    suffix = forms.CharField(max_length=200, required=False)
    other_names = Lines(max_length=5000, required=False, help_text="One on each line.")
    identifiers = Lines(
        max_length=5000,
        required=False,
        help_text="One on each line, such as orcid:0000-0002-1825-0097, gnd:118540238, wikidata:Q5879 or staff:4417.",
    )
    note = forms.CharField(max_length=10_000, required=False, widget=forms.Textarea({"rows": 3}))

    def __init__(self, person: Person, data: QueryDict | None) -> None:
        super().__init__(data, initial={field: getattr(person, field) for field in self.base_fields})

    def clean_identifiers(self) -> list[str]:
        """A faulty one that the person has already does not hold up other changes."""
        typed, had = normalised(self.cleaned_data["identifiers"]), normalised(self.initial["identifiers"])
        if faults := [fault(one) for one in typed if one not in had and fault(one)]:
            raise forms.ValidationError(faults)
        return list(typed)

    def changes(self) -> dict[str, Any]:
        return {**self.cleaned_data, "note": self.cleaned_data["note"].replace("\r\n", "\n")}

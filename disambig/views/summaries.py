"""A person, or one of their context groups, summed up by years, roles, places and company, with the years drawn."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Count, Max, Min, Q, QuerySet

from disambig.models import Column, Generation, Mention, Person, Row
from disambig.models.queries import among
from disambig.store.lookups import spread
from disambig.views.evidence import Layouts

ROWS = 30  # read of each person, for their places and company
COLUMNS = 3  # of each table, whose values are counted
CROWD = 40  # mentions in one row; among more than that, nobody is company
LONGEST = 200  # characters of a cell that counts as one value
LETTERS = 13  # allowed for each value that is listed, so that long ones come in smaller numbers
COMPANY = "with"
PLACE = ("row", "column", "year")  # the fields of a mention that a summary needs
Place = Sequence[Any]  # their values; more may follow
_ROW, _COLUMN, _YEAR = map(itemgetter, range(3))
WIDTH, HEIGHT = 1000, 20  # of a strip of years, in its own units
FEWEST_YEARS = 10  # on an axis


class Trait(NamedTuple):
    """Something that a row holds."""

    kind: str  # a column's header, or COMPANY
    value: str


@dataclass
class Summary:
    by_year: Counter[int] = field(default_factory=Counter)  # mentions
    by_role: Counter[str] = field(default_factory=Counter)  # mentions, by the header of their column
    shares: Counter[Trait] = field(default_factory=Counter)  # per cent of a sample of the rows

    @property
    def years(self) -> str:
        return "–".join(map(str, sorted({min(self.by_year), max(self.by_year)}))) if self.by_year else ""

    @property
    def roles(self) -> list[tuple[str, int]]:
        return sorted(self.by_role.items(), key=lambda role: (-role[1], role[0]))

    def traits(self, most: int, shared: Collection[Trait] = ()) -> dict[str, list[tuple[str, bool]]]:
        """For each kind the commonest values, and whether each is among the `shared`.

        Those come next after the commonest, which is never hidden: what differs counts as much as what agrees.
        """
        kinds: dict[str, list[tuple[str, bool]]] = {trait.kind: [] for trait in self.shares}
        ranked = sorted(self.shares, key=lambda trait: (-self.shares[trait], trait not in shared, trait))
        commonest = {trait.kind: trait for trait in reversed(ranked)}
        for trait in sorted(ranked, key=lambda trait: trait != commonest[trait.kind] and trait not in shared):
            listed = kinds[trait.kind]
            if len(listed) < most and sum(min(len(value), 3 * LETTERS) for value, _ in listed) < most * LETTERS:
                listed.append((trait.value, trait in shared))
        return {kind: kinds[kind] for kind in sorted(kinds, key=lambda kind: kind == COMPANY)}


class Strip(NamedTuple):
    """The years of one summary, drawn."""

    bars: str  # an SVG path
    marker: float | None  # where the year in question is
    first: int  # the ends of the axis
    last: int


def in_brief(generation: Generation, persons: Iterable[Person]) -> dict[int, Summary]:
    """By person id, the roles and the first and last years only: cheap enough for a list."""
    summaries = {person.pk: Summary() for person in persons}
    headers = _headers(generation)
    mentions = Mention.objects.filter(among("group__person", summaries)).values_list("group__person", "column")
    first, last = Min("year", filter=Q(year__gt=0)), Max("year")
    for person, column, count, *years in mentions.annotate(count=Count("*"), first=first, last=last):
        summaries[person].by_role[headers[column]] += count
        summaries[person].by_year.update(filter(None, years))
    return summaries


def of_persons(generation: Generation, layouts: Layouts, persons: Sequence[Person], rows: int = ROWS) -> list[Summary]:
    own = _places_by("group__person", Mention.objects.filter(group__person__in=persons))
    return summarise(generation, layouts, [(person, own[person.pk]) for person in persons], rows)


def of_contexts(generation: Generation, layouts: Layouts, person: Person, contexts: Sequence[int]) -> list[Summary]:
    own = _places_by("context", Mention.objects.filter(group__person=person))
    return summarise(generation, layouts, [(person, own[context]) for context in contexts])


def summarise(
    generation: Generation, layouts: Layouts, parts: Sequence[tuple[Person, Sequence[Place]]], rows: int = ROWS
) -> list[Summary]:
    """For each part, which is a person with some or all of their mentions."""
    samples = [spread(sorted(dict.fromkeys(map(_ROW, places))), rows) for _, places in parts]
    sampled = {row for sample in samples for row in sample}
    headers, values, company = _headers(generation), _values(layouts, sampled), _company(generation, sampled)
    summaries = []
    for (person, places), sample in zip(parts, samples, strict=True):
        held = [trait for row in sample for trait in values[row]]
        held += [Trait(COMPANY, name) for row in sample for id, name in company[row].items() if id != person.pk]
        summaries.append(
            Summary(
                Counter(filter(None, map(_YEAR, places))),
                Counter(map(headers.__getitem__, map(_COLUMN, places))),
                Counter({trait: round(100 * count / len(sample)) for trait, count in Counter(held).items()}),
            )
        )
    return summaries


def of_row(generation: Generation, layouts: Layouts, row: int) -> set[Trait]:
    company = _company(generation, [row])[row].values()
    return {*_values(layouts, [row])[row], *(Trait(COMPANY, name) for name in company)}


def shared_traits(summaries: Sequence[Summary]) -> set[Trait]:
    """What at least two of them hold."""
    holders = Counter(trait for summary in summaries for trait in summary.shares)
    return {trait for trait, count in holders.items() if count > 1}


def strips(summed: Sequence[Summary], marked: int = 0) -> Sequence[Strip | None]:
    """All on one axis. A bar's height goes by the root of its count, so that a single mention still shows."""
    if not (years := {year for summary in summed for year in summary.by_year}):
        return [None] * len(summed)
    years.update([marked] if marked else [])
    margin = max(0, FEWEST_YEARS - max(years) + min(years)) // 2
    first, last = min(years) - margin, max(years) + margin
    step = WIDTH / (last - first + 1)
    width = max(0.8 * step, 5)

    def middle(year: int) -> float:
        return round(min(max((year - first + 0.5) * step, width / 2), WIDTH - width / 2), 1)

    def bars(summary: Summary) -> str:
        peak = max(summary.by_year.values(), default=1)
        heights = {year: max(3, HEIGHT * sqrt(count / peak)) for year, count in summary.by_year.items()}
        return "".join(
            f"M{middle(year) - width / 2:.1f} {HEIGHT}v-{height:.1f}h{width:.1f}V{HEIGHT}z"
            for year, height in heights.items()
        )

    return [Strip(bars(summary), middle(marked) if marked else None, first, last) for summary in summed]


def _places_by(field: str, mentions: QuerySet[Mention]) -> dict[int, list[Place]]:
    places = defaultdict(list)
    for place in mentions.values_list(*PLACE, field):
        places[place[-1]].append(place)
    return places


def _headers(generation: Generation) -> dict[int, str]:
    return dict(Column.objects.filter(table__in=generation.tables).values_list("id", "header"))


def _values(layouts: Layouts, rows: Collection[int]) -> dict[int, list[Trait]]:
    stored = list(Row.objects.filter(among("id", rows)).values_list("id", "table", "cells"))
    columns = {table: layouts[table].traits[:COLUMNS] for table in {table for _, table, _ in stored}}
    return {
        row: [Trait(one.header, text) for one in columns[table] if 0 < len(text := cells[one.position]) <= LONGEST]
        for row, table, cells in stored
    }


def _company(generation: Generation, rows: Collection[int]) -> Mapping[int, dict[int, str]]:
    """For each row, the names of its persons by their ids."""
    company: dict[int, dict[int, str]] = defaultdict(dict)
    sizes = Mention.objects.filter(among("row", rows), generation=generation).values_list("row").annotate(Count("id"))
    mentions = Mention.objects.filter(
        among("row", (row for row, size in sizes if size <= CROWD)), generation=generation
    )
    for row, person, name in mentions.values_list("row", "group__person", "group__person__name"):
        if person:
            company[row][person] = name
    return company

"""Which cells of a row to show: its reference, its date, and the columns that tell people apart best."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import groupby
from math import inf, log
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from disambig.engine.lexicon.headers import means
from disambig.engine.name_parts import home, spread_columns
from disambig.models import Column, Generation, Project, Row, Table, bulk
from disambig.models.queries import among
from disambig.store.lookups import spread
from disambig.table import NAME_ROLES, PART_ROLES, Role

SAMPLE = 400  # rows that a table's columns are ranked on
VARYING = 0.01  # the evidence of a column that merely varies is between this and twice as much
PRIOR = 10  # pairs of rows that agree by chance only, so that a few real ones do not decide
# What says little at a glance: a day or a month, a measurement, a time stamp, an address, a hash.
_UNREADABLE = re.compile(r"\d\d?|-?\d+[.,]\d+|\d{4}-\d\d-\d.*|\w+:\S+|[\da-f-]{20,}")


def columns_of(generation: Generation) -> QuerySet[Column]:
    return Column.objects.filter(table__in=generation.tables).select_related("table")


def people_columns(columns: Iterable[Column]) -> list[Column]:
    """Those that mentions stand in. Of a name that is spread over several, that is one."""
    found = []
    for _, of_table in groupby(columns, key=lambda column: column.table_id):
        own = list(of_table)
        homes = {home(name) for name in spread_columns(own)}
        found += [column for column in own if column.role == Role.PEOPLE or column.position in homes]
    return found


def exactly(text: str) -> SafeString:
    """A browser drops a bare carriage return, which would shift the offsets of a selection."""
    return mark_safe(escape(text).replace("\r", "&#13;"))


@dataclass(frozen=True)
class Layout:
    """The columns of one table, by their use to someone who asks who is meant."""

    columns: list[Column]  # all, from left to right
    people: list[Column]  # those that mentions stand in
    reference: Column | None
    dates: list[Column]  # the first that is filled dates the row; those of a birth or a death come last
    pinned: list[Column]
    telling: list[Column]  # context that goes with the people: places, and then the best first

    @cached_property
    def named(self) -> list[Column]:
        return [column for column in self.columns if column.role in NAME_ROLES]

    @cached_property
    def identifiers(self) -> list[Column]:
        return [column for column in self.columns if column.role == Role.IDENTIFIER]

    @cached_property
    def traits(self) -> list[Column]:
        """The columns whose values sum a person up."""
        return list(dict.fromkeys([*(column for column in self.pinned if column.role == Role.CONTEXT), *self.telling]))

    @cached_property
    def ranked(self) -> list[Column]:
        """Every column but the ignored ones, the most useful first."""
        rest = [column for column in self.columns if column.role != Role.IGNORED]
        leading = [
            *self.pinned,
            *[one for one in self.telling if one != self.reference][:1],
            *self.identifiers,
            *self.named,
        ]
        return list(dict.fromkeys(filter(None, [self.reference, *self.dates[:1], *leading, *self.telling, *rest])))

    @cached_property
    def spread_names(self) -> list[list[Column]]:
        """The columns of each name that is spread over several, in the order of its parts."""
        return [
            [self.columns[name[role]] for role in PART_ROLES if role in name] for name in spread_columns(self.columns)
        ]

    def reference_of(self, row: Row) -> str:
        return str(row.cells[self.reference.position]) if self.reference else ""

    def date_column(self, row: Row) -> Column | None:
        return next((column for column in self.dates if row.cells[column.position]), None)


class Layouts(dict[int, Layout]):
    """By table id. Each is read when it is first asked for."""

    def __init__(self, project: Project) -> None:
        self.pins: list[str] = project.pinned

    def __missing__(self, table_id: int) -> Layout:
        table = Table.objects.get(pk=table_id)
        columns = list(table.columns.all())
        people = people_columns(columns)
        profiles = _profiles(table.pk, table.created, table.size, tuple(column.position for column in people))
        self[table_id] = Layout(
            columns,
            people,
            reference=next((column for column in columns if column.role == Role.REFERENCE), None),
            dates=sorted((columns[at] for at in table.dated_by), key=lambda one: means(one.header, "birth", "death")),
            pinned=[column for column in columns if column.header in self.pins],
            telling=_telling(columns, profiles),
        )
        return self[table_id]


class Profile(NamedTuple):
    """Of one column, in a sample of the rows."""

    evidence: float  # how much it tells about the people
    variety: int  # its distinct values


def _telling(columns: list[Column], profiles: list[Profile]) -> list[Column]:
    """The best place, the finest place, and then what is no place. A third place would mostly repeat those two.

    The reference is among them if it goes with the people, as a folder does.
    """
    least = {Role.CONTEXT.value: 0, Role.REFERENCE.value: 2 * VARYING}
    useful = [one for one in columns if profiles and profiles[one.position].evidence > least.get(one.role, inf)]
    useful.sort(key=lambda column: -profiles[column.position].evidence)
    places = [column for column in useful if means(column.header, "place")]
    finest = sorted(places[1:], key=lambda column: -profiles[column.position].variety)
    return [*places[:1], *finest[:1], *(column for column in useful if column not in places)]


@lru_cache(maxsize=256)
def _profiles(table_id: int, created: datetime, size: int, people: tuple[int, ...]) -> list[Profile]:
    """By position. `people` are the positions of the columns with names. A table's text never changes."""
    ids = spread(bulk.block(table_id)[:size], SAMPLE)
    columns = list(zip(*Row.objects.filter(among("id", ids)).values_list("cells", flat=True), strict=True))
    return [Profile(_evidence(cells, [columns[at] for at in people]), len(set(cells))) for cells in columns]


def _evidence(cells: Sequence[str], name_columns: list[Sequence[str]]) -> float:
    """m log(m/u), times the share of cells that can be read.

    Two rows share a value with probability m if they share a name, and u by chance. Any column that varies counts a
    little, since a name may never repeat in the sample.
    """
    readable = {text for text in set(cells) if text and not _UNREADABLE.fullmatch(text)}
    rows = [at for at, text in enumerate(cells) if text in readable]
    if len(set(cells)) < 2 or not rows:
        return 0
    u = (_pairs(cells[at] for at in rows) + 1) / (len(rows) * (len(rows) - 1) + 1)
    weights = [0.0]
    for names in name_columns:
        named = [at for at in rows if names[at]]
        m = (_pairs((names[at], cells[at]) for at in named) + PRIOR * u) / (_pairs(names[at] for at in named) + PRIOR)
        weights.append(m * log(m / u))
    return len(rows) / len(cells) * (max(weights) + VARYING * (2 - u))


def _pairs(values: Iterable[Hashable]) -> int:
    """The ordered pairs of equal values."""
    return sum(count * (count - 1) for count in Counter(values).values())

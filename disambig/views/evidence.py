"""What several screens show of rows and persons."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet

from disambig.models import Column, Generation, Mention, Person, Row
from disambig.store.lookups import spread
from disambig.table import Role


def columns_of(generation: Generation) -> QuerySet[Column]:
    return Column.objects.filter(table__in=generation.tables).select_related("table")


GROUPS = 4
ROWS = 30  # read from each group
TRAITS = 3  # drawn for each group
SHORT = 60  # characters of a cell that counts as one value


class Context(NamedTuple):
    id: int
    marks: list[str]
    size: int


class Trait(NamedTuple):
    kind: str  # a column's header, or "with"
    value: str
    shares: list[int]  # per cent of each group's rows


@dataclass(frozen=True)
class Picture:
    contexts: list[Context]  # the largest first
    traits: list[Trait]
    rest: int  # mentions in smaller groups


def picture(generation: Generation, person: Person, columns: Sequence[Column]) -> Picture | None:
    marks = {one["id"]: one["marks"] for one in person.contexts}
    members: dict[Any, list[int]] = defaultdict(list)
    for context, row in Mention.objects.filter(group__person=person, context__in=marks).values_list("context", "row"):
        members[context].append(row)
    largest = sorted(members, key=lambda context: (-len(members[context]), context))[:GROUPS]
    if len(largest) < 2:
        return None
    samples = [spread(sorted(members[context]), ROWS) for context in largest]
    held = _held(generation, person, columns, [row for sample in samples for row in sample])
    shares = [_shares(sample, held) for sample in samples]
    commonest = dict.fromkeys(trait for share in shares for trait in _commonest(share))
    leads = {trait: max(range(len(shares)), key=lambda at: shares[at][trait]) for trait in commonest}
    traits = [Trait(*trait, [share[trait] for share in shares]) for trait in sorted(leads, key=leads.__getitem__)]
    contexts = [Context(context, marks[context], len(members[context])) for context in largest]
    return Picture(contexts, traits, person.mentions - sum(context.size for context in contexts))


def _held(
    generation: Generation, person: Person, columns: Sequence[Column], rows: list[int]
) -> dict[int, set[tuple[str, str]]]:
    """For each row, the other persons in it and its short values."""
    held: dict[int, set[tuple[str, str]]] = defaultdict(set)
    company = Mention.objects.filter(row__in=rows, generation=generation).values_list(
        "row", "group__person", "group__person__name"
    )
    for row, other, name in company:
        if other and other != person.pk:
            held[row].add(("with", name))
    context = [column for column in columns if column.role == Role.CONTEXT]
    for row, table, cells in Row.objects.filter(id__in=rows).values_list("id", "table", "cells"):
        values = ((column.header, cells[column.position]) for column in context if column.table_id == table)
        held[row].update((header, text) for header, text in values if 0 < len(text) <= SHORT)
    return held


def _shares(rows: list[int], held: Mapping[int, set[tuple[str, str]]]) -> Counter[tuple[str, str]]:
    counts = Counter(trait for row in rows for trait in held[row])
    return Counter({trait: round(100 * count / len(rows)) for trait, count in counts.items()})


def _commonest(shares: Counter[tuple[str, str]]) -> list[tuple[str, str]]:
    return sorted(shares, key=lambda trait: (-shares[trait], trait[0] != "with", trait))[:TRAITS]

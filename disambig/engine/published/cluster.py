"""Group the documents that hold a name by real person. A document is a row, and its other columns are part of it."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from disambig.engine.constraints import Constraints, Namesakes, Settings
from disambig.engine.mentions import read_name
from disambig.engine.names import Span
from disambig.engine.proposal import AMBIGUOUS
from disambig.engine.propose import propose
from disambig.engine.published.recognise import Hit, recognise, search_pattern
from disambig.engine.published.stages import document, features, single_link, two_stages
from disambig.table import Role, Table

DISCARDED = "discarded"


class Clustering(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"
    SINGLE_LINK = "single-link"


class Assignment(NamedTuple):
    row: int  # as a spreadsheet program shows it
    name: str  # empty where the row does not hold the query
    cluster: str  # a number that no other name uses, or DISCARDED


def cluster(
    table: Table,
    column: int,
    query: str,
    method: Clustering,
    corrections: Mapping[int, str] | None = None,
    namesakes: Namesakes = Namesakes.SPLIT,
) -> list[Assignment]:
    """`corrections` gives the full name by row number, or "" for no person."""
    hits = _hits(table, column, query, corrections or {})
    by_name: dict[str, dict[int, Hit]] = defaultdict(dict)
    for row, hit in hits.items():
        if hit:
            by_name[hit.name][row] = hit
    groups: dict[int, Hashable] = {}
    for name, rows in by_name.items():
        groups |= {
            row: (name, group)
            for row, group in zip(rows, _groups(table, column, name, rows, method, namesakes), strict=True)
        }
    numbers = {group: str(n) for n, group in enumerate(dict.fromkeys(groups[row] for row in sorted(groups)), 1)}
    return [
        Assignment(number, hit.name, numbers[groups[row]])
        if (hit := hits.get(row))
        else Assignment(number, query if row in hits else "", DISCARDED)
        for row, number in enumerate(table.row_numbers)
    ]


def _hits(table: Table, column: int, query: str, corrections: Mapping[int, str]) -> dict[int, Hit | None]:
    pattern = search_pattern(query)
    hits: dict[int, Hit | None] = {}
    for row, (number, text) in enumerate(zip(table.row_numbers, table.columns[column].cells, strict=True)):
        if number in corrections:
            name = corrections[number]
            match = name and (search_pattern(name).search(text) or pattern.search(text))
            hits[row] = Hit(name, *(match.span() if match else (0, len(text)))) if name else None
        elif pattern.search(text):
            hits[row] = recognise(text, query)
    return hits


def _groups(
    table: Table, column: int, name: str, hits: Mapping[int, Hit], method: Clustering, namesakes: Namesakes
) -> Sequence[Hashable]:
    if method is Clustering.DEFAULT:
        return _by_default_engine(table, column, name, hits, namesakes)
    rows = features((document(table, row) for row in hits), name)
    return list(two_stages(rows) if method is Clustering.PAPER else single_link(rows))


def _by_default_engine(
    table: Table, column: int, name: str, hits: Mapping[int, Hit], namesakes: Namesakes
) -> Sequence[Hashable]:
    columns = tuple(
        replace(old, cells=[old.cells[row] for row in hits], role=Role.PEOPLE if at == column else old.role)
        for at, old in enumerate(table.columns)
    )
    spans = [Span(0, row, column, hit.start, hit.end) for row, hit in enumerate(hits.values())]
    proposal = propose(
        [replace(table, columns=columns, row_numbers=[table.row_numbers[row] for row in hits])],
        Constraints(readings=dict.fromkeys(spans, read_name(name))),
        Settings(namesakes=namesakes),
    )
    mentions = proposal.mentions
    groups: list[Hashable] = list(spans)  # a mention with no candidate stands alone
    for at in range(len(mentions)):
        span = spans[mentions.row[at]]
        if mentions.column[at] == column and mentions.start[at] < span.end and span.start < mentions.end[at]:
            if proposal.person[at] != AMBIGUOUS:
                groups[span.row] = proposal.person[at]
            elif candidates := proposal.candidates.get(at):
                groups[span.row] = candidates[0].person
    return groups

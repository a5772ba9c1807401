"""A span highlighted in its cell, and the row that it stands in. They take a `Mention` or a `Question`."""

from collections.abc import Iterable
from typing import Any, Protocol

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from disambig.engine.name_parts import spread_columns
from disambig.models import Column, Row
from disambig.table import PART_ROLES, Role

register = template.Library()
AROUND = 70


class Placed(Protocol):
    row: Row
    column: Column
    start: int
    end: int


@register.simple_tag
def highlighted(placed: Placed, around: int = AROUND) -> SafeString:
    """The cell, cut to `around` characters on either side. Select "row" and "column" with the query."""
    return marked(placed.row.cells[placed.column.position], placed.start, placed.end, around)


@register.simple_tag
def marked(cell: str, start: int, end: int, around: int = AROUND) -> SafeString:
    first, last = _cut(cell, start - around, start), _cut(cell, end + around, end)
    return format_html(
        '<span class="cell{}{}" data-offset="{}">{}<mark>{}</mark>{}</span>',
        " cut-before" if first else "",
        " cut-after" if last < len(cell) else "",
        first,
        *map(exactly, (cell[first:start], cell[start:end], cell[end:last])),
    )


@register.inclusion_tag("deciding/row.html", takes_context=True)
def rest_of_row(context: template.Context, placed: Placed, most: int = 6) -> dict[str, Any]:
    """Its row's other filled cells, on one line. It makes one query for a page."""
    columns = _columns(context).get(placed.row.table_id, [])
    parts = _name_columns(placed.column, columns)
    others = _other_cells(placed.row, (column for column in columns if column not in parts))
    others.sort(key=lambda cell: cell[0].role != Role.PEOPLE)  # the company that someone keeps tells the most
    cells = [(column.header, text) for column, text in others]
    if len(name := [text for _, text in _other_cells(placed.row, parts)]) > 1:
        cells.insert(0, ("Name", " ".join(name)))
    most += len(cells) == most + 1  # it takes no more room than "and 1 more"
    return {"cells": cells[:most], "more": cells[most:]}


@register.inclusion_tag("queue/row.html")
def whole_row(placed: Placed, columns: Iterable[Column], most: int = 12) -> dict[str, Any]:
    """Its row's other filled cells at length. Those beyond `most` are folded away."""
    cells = _other_cells(placed.row, (column for column in columns if column.pk != placed.column.pk))
    return {"parts": [part for part in (cells[:most], cells[most:]) if part]}


def _name_columns(column: Column, columns: list[Column]) -> list[Column]:
    """The column, or all those of the name that is spread over it and others."""
    for name in spread_columns(columns):
        if column in (parts := [columns[name[role]] for role in PART_ROLES if role in name]):
            return parts
    return [column]


def _other_cells(row: Row, columns: Iterable[Column]) -> list[tuple[Column, str]]:
    return [(one, row.cells[one.position]) for one in columns if row.cells[one.position] and one.role != Role.IGNORED]


def _columns(context: template.Context) -> dict[int, list[Column]]:
    page: Any = context.dicts[0]
    if "columns_by_table" not in page:
        page["columns_by_table"] = {}
        columns = context.get("row_columns")  # from a page that shows rows of other tables than the index's
        if columns is None:
            columns = Column.objects.filter(table__in=context["project"].generation.tables)
        for column in columns:
            page["columns_by_table"].setdefault(column.table_id, []).append(column)
    found: dict[int, list[Column]] = page["columns_by_table"]
    return found


def _cut(cell: str, at: int, towards: int) -> int:
    """Where to cut near `at`: at the cell's end if that is close, or else at a space if there is one."""
    if at < towards:
        return 0 if at < 10 else max(at, cell.find(" ", at, min(at + 15, towards)) + 1)
    space = cell.rfind(" ", max(at - 15, towards), at)
    return len(cell) if at > len(cell) - 10 else at if space < 0 else space


@register.filter
def exactly(text: str) -> SafeString:
    """A browser drops a bare carriage return, which would shift the offsets of a selection."""
    return mark_safe(escape(text).replace("\r", "&#13;"))

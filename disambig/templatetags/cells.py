"""A span highlighted in its cell, and the row that it stands in. They take a `Mention` or a `Question`."""

from collections.abc import Iterable
from typing import Any, Protocol

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from disambig.models import Column, Row
from disambig.views.evidence import Layouts, exactly

register = template.Library()
register.filter(exactly)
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


@register.simple_tag(takes_context=True)
def cited(context: template.Context, row: Row) -> str:
    """The row's reference, or else its number."""
    return layouts_of(context)[row.table_id].reference_of(row) or f"row {row.number}"


@register.simple_tag(takes_context=True)
def dated(context: template.Context, row: Row) -> str:
    column = layouts_of(context)[row.table_id].date_column(row)
    return str(row.cells[column.position]) if column else ""


@register.inclusion_tag("evidence/rest_of_row.html", takes_context=True)
def rest_of_row(context: template.Context, placed: Placed, most: int = 4) -> dict[str, Any]:
    """The most telling cells of its row on one line, without those that `cited` and `dated` give."""
    layout, own = layouts_of(context)[placed.row.table_id], placed.row.cells[placed.column.position]
    parts = next((name for name in layout.spread_names if placed.column in name), [placed.column])
    others = _filled(placed.row, layout.ranked, [*parts, layout.reference, layout.date_column(placed.row)])
    cells = [(column.header, text) for column, text in others if text != own]
    if len(name := [text for _, text in _filled(placed.row, parts)]) > 1:
        cells.insert(0, ("Name", " ".join(name)))
    most = max(most, len(layout.pinned) + 1)
    most += len(cells) == most + 1  # it takes no more room than "and 1 more"
    return {"cells": cells[:most], "more": cells[most:]}


@register.inclusion_tag("evidence/whole_row.html", takes_context=True)
def whole_row(context: template.Context, placed: Placed, most: int = 8) -> dict[str, Any]:
    """Its row's other filled cells at length, the most useful first. Those beyond `most` are folded away."""
    layout = layouts_of(context)[placed.row.table_id]
    cells = _filled(placed.row, layout.ranked, [placed.column])
    most = max(most, len(layout.pinned) + 4)
    return {"parts": [part for part in (cells[:most], cells[most:]) if part]}


def layouts_of(context: template.Context) -> Layouts:
    """One for the page, so that each table is looked up once."""
    page: Any = context.dicts[0]
    if "layouts" not in context:
        page["layouts"] = Layouts(context["project"])
    layouts: Layouts = context["layouts"]
    return layouts


def _filled(row: Row, columns: Iterable[Column], without: Iterable[Column | None] = ()) -> list[tuple[Column, str]]:
    left_out = {column.position for column in without if column}
    return [(one, text) for one in columns if (text := row.cells[one.position]) and one.position not in left_out]


def _cut(cell: str, at: int, towards: int) -> int:
    """Where to cut near `at`: at the cell's end if that is close, or else at a space if there is one."""
    if at < towards:
        return 0 if at < 10 else max(at, cell.find(" ", at, min(at + 15, towards)) + 1)
    space = cell.rfind(" ", max(at - 15, towards), at)
    return len(cell) if at > len(cell) - 10 else at if space < 0 else space

"""The table itself, with its mentions marked: search it, see the cells that gave nobody, add a name, pin columns."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any, NamedTuple
from urllib.parse import quote

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe

from disambig import store
from disambig.models import HIDDEN, Column, Generation, Member, Mention, Project, Row, Table, bulk, ref
from disambig.models.queries import among, cell_at
from disambig.models.search import MOST_WORDS, unaccented
from disambig.views.access import Request, project_view, require_role
from disambig.views.deciding import decide, number, origin
from disambig.views.evidence import Layout, Layouts, exactly

PAGE = 50
SCANNED = 5_000  # rows that one request searches
COLUMNS = 7  # shown at first; more if that many hold names or are pinned
BEFORE = 3  # rows shown above the one that a link leads to
SHORT, LONGEST = 24, 120  # characters of a cell without names: kept on one line, and shown at all
ADD = '<button type="button" class="add" id="add-{}-{}" aria-label="Add a name in {}, row {}">+</button>'


@dataclass(frozen=True)
class Filter:
    search: str
    nobody: bool  # only rows with a filled cell that gave no mention

    @property
    def words(self) -> list[str]:
        return unaccented(self.search).split()[:MOST_WORDS]

    def rows(self, generation_id: int, layout: Layout) -> QuerySet[Row]:
        """Those to search."""
        rows = Row.objects.all()
        if not self.nobody:
            return rows
        columns = layout.people
        rows = rows.alias(**{f"cell_{column.pk}": cell_at(column.position, "cells") for column in columns})
        # Given an equality, PostgreSQL would first read every mention into a hash table.
        found = _visible(generation_id).filter(row__gte=OuterRef("pk"), row__lte=OuterRef("pk"))
        empty = (~Exists(found.filter(column=one)) & ~Q(**{f"cell_{one.pk}": ""}) for one in columns)
        return rows.filter(reduce(or_, empty, Q(pk=None)))


@project_view(Member.Role.VIEWER)
def rows(request: Request, project: Project, table_id: int | None = None) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.REVIEWER)
    generation = project.generation
    tables = project.tables.filter(pk__in=generation.tables if generation else [])
    table = get_object_or_404(project.tables, pk=table_id, pending=None) if table_id else tables.first()
    if not generation or not table:
        return render(request, "index/none_yet.html", {"title": "Table"})
    if "pins" in request.POST:
        _pin(project, table, request.POST.getlist("pin"))
        return redirect(request.get_full_path())
    if request.method == "POST" and (cell := _add(request)):
        return redirect(f"{request.get_full_path()}#add-{cell}")
    context = {"table": table, "tables": tables, "typed": request.POST, **_page(request, generation, table)}
    return render(request, "index/rows.html#rows" if request.htmx else "index/rows.html", context)


def _pin(project: Project, table: Table, headers: list[str]) -> None:
    """Pins go by header, so they hold for later versions and for other tables. Those of other headers stay."""
    own = set(table.columns.values_list("header", flat=True))
    project.pinned = sorted(set(project.pinned) - own | own.intersection(headers))
    project.save(update_fields=["pinned"])


def _add(request: Request) -> str:
    """The cell that the name was added in, or nothing if that was refused."""
    row, column, near = (number(request.POST.get(name)) or 0 for name in ("row", "column", "near"))
    added = decide(request, store.add_text, origin(request, "table"), row, column, request.POST.get("text", ""), near)
    return f"{row}-{column}" if added else ""


def _page(request: Request, generation: Generation, table: Table) -> dict[str, Any]:
    layout, wanted = (
        Layouts(request.member.project)[table.pk],
        Filter(request.GET.get("q", ""), "nobody" in request.GET),
    )
    page = _paged(wanted.rows(generation.pk, layout), wanted.words, table, request.GET)
    shown = page.rows
    columns = layout.columns if "all" in request.GET else _chosen(layout, shown, wanted.words)
    marks, indexed = _marks(request.member.project, generation, shown), table.pk in generation.tables
    adding = indexed and request.member.role >= Member.Role.REVIEWER

    def cell(row: Row, column: Column) -> str:
        found = marks[row.pk, column.pk]
        return _names(row, column, found, adding) if found or column in layout.people else _plain(row, column)

    return {
        "layout": layout,
        "filter": wanted,
        "indexed": indexed,
        "columns": columns,
        "rows": [(row, mark_safe("".join(cell(row, column) for column in columns))) for row in shown],
        "page": page,
        "chosen": number(request.GET.get("row")),
    }


class Page(NamedTuple):
    """Rows are named by their positions in the table. Nothing is counted, so that a search can stop early."""

    rows: list[Row]
    earlier: int | None  # where the page before ends
    later: int | None  # where the next begins
    scanned: int = 0  # if the search is to go on, how many rows it has passed
    found: str = ""  # and the positions of those that it has found


def _paged(rows: QuerySet[Row], words: list[str], table: Table, query: QueryDict) -> Page:
    """From the position `from`, or back from `before`. A search for something rare takes several requests."""
    ids = bulk.block(table.pk)[: table.size]
    start, end, scanned = (min(number(query.get(name)) or 0, table.size) for name in ("from", "before", "scanned"))
    start = start or (0 if end else _above(table, number(query.get("row"))))
    ahead = ids[:end][::-1] if end else ids[start:]
    known = [ids.start + at for text in query.get("found", "").split()[:PAGE] if (at := number(text)) is not None]
    order = "-id" if end else "id"
    if window := ahead[scanned : scanned + SCANNED]:
        within = rows.filter(id__range=sorted([window[0], window[-1]])).order_by(order)
        known += _holding(within, words, PAGE + 1 - len(known))
    found = list(Row.objects.filter(among("id", known), table=table).order_by(order))
    shown, positions = sorted(found[:PAGE], key=lambda row: row.pk), [row.pk - ids.start for row in found]
    if not found[PAGE:] and scanned + SCANNED < len(ahead):
        return Page(shown, None, None, scanned + SCANNED, " ".join(map(str, positions)))
    if end:
        return Page(shown, positions[PAGE - 1] if found[PAGE:] else None, end)
    return Page(shown, start or None, positions[PAGE] if found[PAGE:] else None)


def _holding(rows: QuerySet[Row], words: list[str], most: int) -> list[int]:
    """The ids of the first rows with every word. SQLite cannot ignore accents, so their JSON is searched here."""
    if not words:
        return list(rows.values_list("id", flat=True)[:most])
    escaped = [json.dumps(word, ensure_ascii=False)[1:-1] for word in words]
    texts = rows.values_list("id", Cast("cells", TextField()))
    return list(islice((id for id, text in texts if all(map(unaccented(text).__contains__, escaped))), most))


def _above(table: Table, key: int | None) -> int:
    """The position a little above the row that a link leads to."""
    linked = Row.objects.filter(key=key, table=table).first() if key else None
    return max(linked.pk - bulk.block(table.pk).start - BEFORE, 0) if linked else 0


def _chosen(layout: Layout, rows: list[Row], words: list[str]) -> list[Column]:
    """Those with names, the pinned ones, the most telling, and any in which the search was found."""
    chosen = {*layout.ranked[:COLUMNS], *layout.named, *layout.pinned}
    for row in rows:
        for word in words:
            holding = [column for column in layout.columns if word in unaccented(row.cells[column.position])]
            chosen.update(holding[:1] if chosen.isdisjoint(holding) else ())
    return [column for column in layout.columns if column in chosen]


def _visible(generation_id: int) -> QuerySet[Mention]:
    return Mention.objects.filter(generation=generation_id).exclude(group__status__in=HIDDEN)


class Mark(NamedTuple):
    start: int
    end: int
    link: str  # to its person, or else to the question who it is
    name: str | None


def _marks(project: Project, generation: Generation, rows: list[Row]) -> dict[tuple[int, int], list[Mark]]:
    """By the ids of row and column, in reading order."""
    marks, persons, queue = defaultdict(list), *(reverse(name, args=[project.pk]) for name in ("persons", "queue"))
    mentions = _visible(generation.pk).filter(among("row", (row.pk for row in rows))).order_by("start")
    fields = ("row", "column", "start", "end", "group__person__key", "group__person__name")
    for row, column, start, end, key, name, *keys, text in mentions.values_list(
        *fields, "row__key", "column__key", "group__text"
    ):
        link = f"{persons}{quote(key)}/" if key else f"{queue}?mention={ref(keys[0], keys[1], start, text)}"
        marks[row, column].append(Mark(start, end, link, name))
    return marks


def _plain(row: Row, column: Column) -> str:
    """As HTML. A template would take too long over the cells of a wide table."""
    text = row.cells[column.position]
    shortened = escape(text[:LONGEST] + " …" * (len(text) > LONGEST))
    return f'<td class="{"long" if len(text) > SHORT else ""}" dir="auto">{shortened}</td>'


def _names(row: Row, column: Column, marks: list[Mark], adding: bool) -> str:
    text = row.cells[column.position]
    button = format_html(ADD, row.key, column.key, column.header, row.number) if adding and text else ""
    kind = "names nobody" if text and not marks else "names"
    return f'<td class="{kind}">{button}<span class="cell">{"".join(_pieces(text, marks))}</span></td>'


def _pieces(text: str, marks: list[Mark]) -> Iterator[str]:
    done = 0
    for start, end, link, name in marks:
        yield exactly(text[done:start])
        yield format_html(
            '<a href="{}" title="{}" draggable="false"><mark{}>{}</mark></a>',
            link,
            name or "Who this is is not settled",
            mark_safe("" if name else ' class="unsettled"'),
            exactly(text[max(start, done) : end]),
        )
        done = max(done, end)
    yield exactly(text[done:])

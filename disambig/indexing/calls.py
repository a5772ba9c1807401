"""The Python calls."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from disambig.engine.constraints import Settings
from disambig.errors import InputError
from disambig.indexing.index import DEFAULT_SETTINGS, Index, build_index
from disambig.indexing.people import read_people_file
from disambig.sheets import ReadOptions, read_files
from disambig.sheets.read import AUTOMATIC
from disambig.table import Column, Table

File = str | Path


def index_texts(texts: Iterable[object], *, people: File | None = None, settings: Settings = DEFAULT_SETTINGS) -> Index:
    """The index of some strings. A mention's `row` is the position of its string, counted from 0."""
    return index_table({"text": _several(texts)}, columns=["text"], people=people, settings=settings)


def index_table(
    table: Mapping[str, Iterable[object]] | Iterable[Mapping[str, object]],
    *,
    columns: Sequence[str] = (),
    reference: str | None = None,
    people: File | None = None,
    settings: Settings = DEFAULT_SETTINGS,
) -> Index:
    """The index of cells by header (a dict of lists, a pandas DataFrame), or of rows that are dicts.

    A mention's `row` is a position, counted from 0.
    """
    cells = [Column(str(header), [_text(value) for value in values]) for header, values in _by_header(table)]
    heights = {len(column.cells) for column in cells} or {0}
    if len(heights) > 1:
        raise InputError("the columns of the table differ in length.")
    whole = Table("", "", tuple(cells), range(heights.pop()))
    named = _several(columns) if cells else ()
    return build_index([whole], named, read_people_file(people), settings, reference=reference if cells else None)


def index_files(
    files: File | Iterable[File],
    *,
    columns: Sequence[str] = (),
    reference: str | None = None,
    people: File | None = None,
    settings: Settings = DEFAULT_SETTINGS,
    options: ReadOptions = AUTOMATIC,
) -> Index:
    """The index of text files and workbooks, as `personindex index` makes it."""
    columns = _several(columns)
    known = tuple(filter(None, [*columns, reference]))
    readings = read_files([Path(file) for file in _several(files)], replace(options, known_headers=known))
    tables = [table for reading in readings for table in reading.tables]
    return build_index(tables, columns, read_people_file(people), settings, reference=reference)


def _several(values: Any) -> list[Any]:
    """A lone string is one value, not its letters."""
    return [values] if isinstance(values, str | Path) else list(values)


def _by_header(table: Any) -> Iterable[tuple[object, Iterable[object]]]:
    if hasattr(table, "items"):
        return [(header, _several(values)) for header, values in table.items()]
    rows = list(table)
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError("a table is a dict of columns or a list of dicts. For a list of strings, call index_texts.")
    headers = dict.fromkeys(header for row in rows for header in row)
    return [(header, [row.get(header) for row in rows]) for header in headers]


def _text(value: object) -> str:
    text = str(value)
    return "" if not isinstance(value, str) and text in ("None", "nan", "<NA>", "NaT") else text

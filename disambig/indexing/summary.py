"""What the command says about a run. The preview, too, shows decoded cells and tables that repeat others."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from disambig.engine.columns import offer
from disambig.engine.proposal import AMBIGUOUS
from disambig.exports.annotated import file_names
from disambig.exports.xlsx import excel_warning
from disambig.indexing.index import Index
from disambig.sheets import NO_HEADER, Layout, Reading
from disambig.sheets.encodings import around_accent
from disambig.table import NAME_ROLES, Column, Role, Table

KEY_ROLES = (Role.IDENTIFIER, Role.DATE, Role.REFERENCE)
NAMES_SHOWN = 3


def summary(readings: Sequence[Reading], index: Index, extras: Sequence[str]) -> Iterator[str]:
    remaining = iter(index.tables)  # the readings' tables, with their roles
    for reading in readings:
        tables = list(islice(remaining, len(reading.tables)))
        for table, layout in zip(tables, reading.layouts, strict=True):
            yield from _about_table(table, layout)
        if reading.empty_sheets:
            yield f"  sheets with no data: {', '.join(reading.empty_sheets)}"
        if reading.encoding not in (None, "utf-8"):
            yield f"  read as {reading.encoding}{_giving(as_decoded(tables[0]))}. If that is wrong, set --encoding."
    for at, twin in find_twins(index.tables, [table.file for table in index.tables]).items():
        yield f"{_place(index.tables[at])}: {twin}. Their mentions count twice."
    proposal = index.proposal
    ambiguous = int((proposal.person == AMBIGUOUS).sum())
    found = f"{_count(len(proposal.persons), 'person')} in {_count(len(proposal.mentions), 'mention')}"
    yield f"{found}, {ambiguous:,} of them ambiguous; {_count(len(proposal.duplicates), 'possible duplicate')}."
    if warning := excel_warning(len(proposal.mentions)):
        yield f"mentions.csv: {warning}"
    for name, table in zip(file_names(index.tables), index.tables, strict=True) if "csv" in extras else ():
        longest = max(max(map(len, column.cells)) for column in table.columns)
        if warning := excel_warning(len(table.row_numbers), longest):
            yield f"{name}: {warning}"


def no_people(index: Index) -> str:
    files = ", ".join(dict.fromkeys(table.file for table in index.tables))
    if columns := dict.fromkeys(header for table in index.tables for header in _person_columns(table)):
        return f"no people were found in {files}: there are no names under {', '.join(columns)}."
    headers = dict.fromkeys(f'"{column.header}"' for table in index.tables for column in table.columns)
    choice = ", ".join(islice(headers, 20))
    return f"no people were found in {files}. If a column holds some, name it with --column: {choice}."


def _about_table(table: Table, layout: Layout) -> Iterator[str]:
    header = "no header" if layout.header_row == NO_HEADER else f"header in row {layout.header_row}"
    columns = ", ".join(_person_columns(table)) or "no column"
    yield f"{_place(table)}: {_count(len(table.row_numbers), 'row')}, {header}, people in {columns}"
    if others := [_about_column(column, table) for column in table.columns if column.role in KEY_ROLES]:
        yield "  " + "; ".join(others)
    for column in table.columns:
        if column.role == Role.CONTEXT and (reason := offer(column.header, column.cells)):
            yield f'  "{column.header}" holds {reason}. To index them, name it with --column.'
    if layout.remarks:
        yield "  " + "; ".join(layout.remarks)


def _about_column(column: Column, table: Table) -> str:
    whose = "" if column.identifies is None else f' of "{table.columns[column.identifies].header}"'
    return f'{column.role}{whose} in "{column.header}"'


def _place(table: Table) -> str:
    return f"{table.file}, sheet {table.sheet}" if table.sheet else table.file


def _person_columns(table: Table) -> list[str]:
    return [f'"{column.header}"' for column in table.columns if column.role in NAME_ROLES]


def as_decoded(table: Table) -> list[str]:
    """A few cells on which the encoding has a bearing, names first."""
    columns = sorted(table.columns, key=lambda column: column.role not in NAME_ROLES)
    telling = (cell for column in columns for cell in column.cells if not cell.isascii())
    return list(dict.fromkeys(map(around_accent, islice(telling, 100))))[:NAMES_SHOWN]


def _giving(shown: Sequence[str]) -> str:
    return ", giving " + ", ".join(f'"{text}"' for text in shown) if shown else ""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Twin(NamedTuple):
    """A table that came with another and holds the same rows, whose mentions would count twice."""

    other: str  # the earlier table
    rows: int  # that stand there too
    copy: bool  # the two have the same rows

    def __str__(self) -> str:
        if self.copy:
            return f"the same rows as {self.other}"
        return f"shares {self.rows:,} row{'s' * (self.rows > 1)} with {self.other}"


def find_twins(tables: Sequence[Table], files: Sequence[object]) -> dict[int, Twin]:
    """By position, each table that shares most rows with an earlier one. `files` tells each table's file."""
    if len(set(files)) < 2:
        return {}
    held = [_rows(table) for table in tables]
    twins = {}
    for at, file in enumerate(files):
        shared = {to: len(held[at].keys() & held[to].keys()) for to in range(at) if files[to] != file}
        if alike := [to for to in shared if 2 * shared[to] > min(len(held[at]), len(held[to]))]:
            to = max(alike, key=lambda to: (held[at] == held[to], shared[to]))
            other = ", ".join(filter(None, (tables[to].file, tables[to].sheet)))
            twins[at] = Twin(other, (held[at] & held[to]).total(), held[at] == held[to])
    return twins


def _rows(table: Table) -> Counter[int]:
    """Whatever the order of rows and columns."""
    return Counter(hash(tuple(sorted(row))) for row in zip(*(one.cells for one in table.columns), strict=True))

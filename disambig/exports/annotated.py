"""The user's own table, with each person column's person ids, clean names and identifiers."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import PurePath

from disambig.engine import identifiers
from disambig.exports.csv_files import BETWEEN_VALUES
from disambig.exports.records import Link, PersonRecord
from disambig.table import NAME_ROLES, Column, Role, Table

UNSETTLED = "?"  # keeps an ambiguous mention's place among the others of its cell
BETWEEN_IDENTIFIERS = " | "  # as Darwin Core has it
DARWIN_CORE_AGENT = re.compile(r"(?i)(.*[:/])?(recorded|identified)By")
PREFERRED = ("orcid", "wikidata")

Ids = tuple[str, ...]  # of the persons in one cell
Persons = Mapping[str, PersonRecord]


def annotate(table: Table, links: Iterable[Link], persons: Persons) -> Table:
    """Ids and names stand beside their column, and identifiers at the end. Those of an earlier export are replaced."""
    ids = _ids_by_cell(table, links)

    def added(at: int, ending: str, text: Callable[[Persons, Ids], str]) -> Column:
        return Column(f"{table.columns[at].header}: {ending}", list(map(cache(partial(text, persons)), ids[at])))

    beside = {at: [added(at, "person_id", _ids), added(at, "person name", _names)] for at in ids}
    last = [added(at, "identifiers", _identifiers) for at in ids]
    outdated = {column.header for columns in (last, *beside.values()) for column in columns}
    columns = []
    for at, column in enumerate(table.columns):
        if column.header not in outdated or column.role in NAME_ROLES:
            columns += [column, *beside.get(at, ())]
    columns += last
    for at, cells in ids.items():
        if DARWIN_CORE_AGENT.fullmatch(header := table.columns[at].header.strip()):
            _add_agent_ids(columns, f"{header}ID", cells, persons)
    return replace(table, columns=tuple(columns))


def person_columns(table: Table) -> list[int]:
    """The positions of the columns under which mentions are expected."""
    return [at for at, column in enumerate(table.columns) if column.role in (Role.PEOPLE, Role.LAST)]


def table_name(table: Table) -> str:
    """The file's name and the sheet's, without endings. In a zip file, a sheet is a file too."""
    sheet = PurePath(table.sheet).stem if table.file.lower().endswith(".zip") else table.sheet
    return f"{PurePath(table.file).stem} {sheet}".strip()


def file_names(tables: Iterable[Table]) -> list[str]:
    """A CSV file's name for each table: safe on any system, and no two alike."""
    seen: Counter[str] = Counter()
    names = []
    for table in tables:
        stem = re.sub(r"[\W_]+", "-", table_name(table)).strip("-")[:50] or "table"
        seen[stem.lower()] += 1
        number = f"_{seen[stem.lower()]}" if seen[stem.lower()] > 1 else ""
        names.append(f"{stem}{number}-with-persons.csv")
    return names


def _ids_by_cell(table: Table, links: Iterable[Link]) -> dict[int, list[Ids]]:
    lists: dict[int, list[list[str]]] = defaultdict(lambda: [[] for _ in table.row_numbers])
    for link in links:
        lists[link.column][link.row].append(link.person_id)
    return {at: list(map(tuple, lists[at])) for at in sorted({*lists, *person_columns(table)})}


def _ids(persons: Persons, ids: Ids) -> str:
    return BETWEEN_VALUES.join([id or UNSETTLED for id in ids])


def _names(persons: Persons, ids: Ids) -> str:
    return BETWEEN_VALUES.join([persons[id].name if id in persons else UNSETTLED for id in ids])


def _identifiers(persons: Persons, ids: Ids) -> str:
    """In the order of the ids: a person without any keeps an empty place."""
    each = [BETWEEN_IDENTIFIERS.join(persons[id].identifiers) if id in persons else "" for id in ids]
    return BETWEEN_VALUES.join(each).rstrip() if any(each) else ""


def _add_agent_ids(columns: list[Column], header: str, ids: Sequence[Ids], persons: Persons) -> None:
    """Fill up Darwin Core's column of that header, or add it."""
    at = next((at for at, one in enumerate(columns) if one.header.strip().lower() == header.lower()), len(columns))
    if at == len(columns):
        columns.append(Column(header, [""] * len(ids)))
    cells = map(cache(partial(_agent_ids, persons)), columns[at].cells, ids)
    columns[at] = replace(columns[at], cells=list(cells))


def _agent_ids(persons: Persons, cell: str, ids: Ids) -> str:
    """What the cell has, and one URI for each person whom it lacks: readers take each URI for another person."""
    given = set(map(identifiers.key, cell.split("|")))
    found = (persons[id].identifiers for id in ids if id in persons)
    lacking = (theirs for theirs in found if given.isdisjoint(map(identifiers.key, theirs)))
    uris = dict.fromkeys(filter(None, map(_best_uri, lacking)))
    return BETWEEN_IDENTIFIERS.join(filter(None, [cell.strip(), *uris])) if uris else cell


def _best_uri(theirs: Iterable[str]) -> str:
    uris = {identifiers.scheme_of(one): uri for one in theirs if (uri := identifiers.uri(one))}
    return next((uris[scheme] for scheme in (*PREFERRED, *uris) if scheme in uris), "")

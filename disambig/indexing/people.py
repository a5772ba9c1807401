"""An existing list of people: a staff list, an authority file, or our own persons.csv, even after Excel."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path

from disambig.engine.dates import year
from disambig.engine.identifiers import normalise, normalised
from disambig.engine.mentions import read_name, read_names
from disambig.engine.names import Name
from disambig.errors import InputError
from disambig.exports.csv_files import unescape
from disambig.indexing.people_columns import NO_ID_COLUMN, ListColumns, find_columns, without_counts
from disambig.sheets import read_path
from disambig.table import Role, Table

BETWEEN_VALUES = re.compile(r"[;|\n]")
LONGEST_ID = 200  # characters: a stored index takes no longer one
EARLY_YEAR = re.compile(r"-?\d{1,3}")
ROUNDED_BY_EXCEL = re.compile(r"\d[.,]\d+E\+\d+")


@dataclass(frozen=True)
class ListedPerson:
    """One row of the list. None stands for a column that the list lacks: it says nothing, where an empty cell does."""

    row: int
    id: str  # empty if the list gives none
    display: str  # the name column's text, or else the parts in order
    name: Name  # from the columns of the parts, or else read from `display`
    has_parts: bool = False  # whether `name` came from such columns
    other_names: tuple[str, ...] | None = None
    identifiers: tuple[str, ...] | None = None  # each "scheme:value"
    note: str | None = None
    spellings: tuple[str, ...] = ()
    years: Mapping[str, int | None] = field(
        default_factory=dict
    )  # "born" and "died", as far as the list speaks of them
    id_header: str = ""


def read_people(tables: Sequence[Table], id_header: str | None = None) -> list[ListedPerson]:
    """The people of every table that has names, in order. No two share an id. See `find_columns` for `id_header`."""
    headers = dict.fromkeys(column.header for table in tables for column in table.columns)
    if id_header is not None and id_header.casefold() not in (NO_ID_COLUMN, *map(str.casefold, headers)):
        shown = ", ".join(f'"{header}"' for header in list(headers)[:20])
        raise InputError(f'{tables[0].file}: no column has the header "{id_header}". The headers are {shown}.')
    people: list[ListedPerson] = []
    by_id: dict[str, ListedPerson] = {}
    file = ""
    for table in without_counts(tables):
        file = table.file
        for person in _rows(table, id_header):
            if ROUNDED_BY_EXCEL.fullmatch(person.id):
                raise InputError(
                    f"{file}: a spreadsheet program has rounded the id in row {person.row} to {person.id}."
                )
            earlier = by_id.setdefault(person.id, person) if person.id else person
            if earlier is person:
                people.append(person)
            elif replace(earlier, row=person.row) != person:
                raise InputError(f'{file}: rows {earlier.row} and {person.row} differ but share the id "{person.id}".')
    if not people:
        raise InputError(f'{file}: no names were found. Head their column "name", or their parts "first" and "last".')
    return people


def read_people_file(file: str | Path | None, id_header: str | None = None) -> list[ListedPerson]:
    return read_people(read_path(Path(file)).tables, id_header) if file else []


def with_ids(people: Sequence[ListedPerson]) -> list[ListedPerson]:
    """Give those without an id one that comes from their name, so that output repeats."""
    seen: Counter[str] = Counter()
    taken = {person.id for person in people}

    def fresh(name: str) -> str:
        seen[name] += 1
        made = "s" + _digest(f"{seen[name]} {name}")
        return fresh(name) if made in taken else made

    return [person if person.id else replace(person, id=fresh(person.display)) for person in people]


def about_ids(people: Sequence[ListedPerson]) -> str:
    """Where the list's ids come from, in words. It is for people as they were read, before `with_ids`."""
    headers = ", ".join(dict.fromkeys(f'"{person.id_header}"' for person in people if person.id))
    if not headers:
        return "no column of ids was taken, so each person is given a new id"
    missing = sum(not person.id for person in people)
    rest = f"; {missing:,} without one {'is' if missing == 1 else 'are'} given a new id" if missing else ""
    return f"the ids in {headers} are kept{rest}"


def _rows(table: Table, id_header: str | None) -> Iterator[ListedPerson]:
    columns = find_columns(table, id_header)
    fields = columns.fields
    if not fields.keys() & {"name", "last"}:
        return
    header = table.columns[fields["id"]].header if "id" in fields else ""
    whole = table.columns[fields["name"]].cells if "last" not in fields else ()
    displays = sorted({" ".join(unescape(cell).split()) for cell in whole})
    read = dict(zip(displays, read_names(displays), strict=True))
    for number, *cells in zip(table.row_numbers, *(column.cells for column in table.columns), strict=True):
        person = _person(number, [unescape(cell).strip() for cell in cells], columns, header, read)
        if person.display:
            yield person
        elif person.id:
            raise InputError(f'{table.file}: row {number} has the id "{person.id}" but no name.')


def _person(
    number: int, row: Sequence[str], columns: ListColumns, id_header: str, read: Mapping[str, Name]
) -> ListedPerson:
    values = {name: row[at] for name, at in columns.fields.items()}
    parts = Name(*(values.get(part, "") for part in Name._fields))
    parts = parts._replace(last=f"{parts.last} {values.get(Role.SECOND, '')}".strip())
    has_parts = "last" in values and bool(parts.first or parts.last)
    display = " ".join((values.get("name") or " ".join(parts)).split())
    name = parts if has_parts else read.get(display) or read_name(display)
    others = [row[at] for at in columns.other_names]
    if (birth := values.get(Role.BIRTH)) is not None:
        others.append(f"{name.first} {birth}" if birth and name.first not in birth.split() else birth)
    identifiers = [normalise(text, scheme) for at, scheme in columns.identifiers.items() for text in _split(row[at])]
    return ListedPerson(
        row=number,
        id=_id(values.get("id", "")),
        display=display,
        name=name,
        has_parts=has_parts,
        other_names=_split(";".join(others)) if others else None,
        identifiers=normalised(identifiers) if columns.identifiers else None,
        note=values.get("note"),
        spellings=_split(values.get("spellings", "")),
        years=dict(_life_years(values)),
        id_header=id_header,
    )


def _id(cell: str) -> str:
    id = "_".join(cell.split())  # spaces stand between the candidates in mentions.csv
    return id if len(id) <= LONGEST_ID else f"{id[:100]}_{_digest(id)}"


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()


def _life_years(values: Mapping[str, str]) -> Iterator[tuple[str, int | None]]:
    """An empty cell clears the year. One that gives no year says nothing."""
    for event in ("born", "died"):
        if (cell := values.get(event)) == "":
            yield event, None
        elif cell and (found := int(cell) if EARLY_YEAR.fullmatch(cell) else year(cell)):
            yield event, found


def _split(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, BETWEEN_VALUES.split(cell)))))

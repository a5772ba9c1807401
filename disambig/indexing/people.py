"""An existing list of people: a staff list, an authority file, or our own persons.csv, even after Excel."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path

from disambig.engine.constraints import KnownPerson
from disambig.engine.identifiers import normalise, normalised
from disambig.engine.mentions import read_name
from disambig.engine.names import Name
from disambig.errors import InputError
from disambig.exports.csv_files import unescape
from disambig.indexing.people_columns import find_fields, find_identifiers, find_other_names
from disambig.sheets import read_path
from disambig.table import Table

BETWEEN_VALUES = re.compile(r"[;|\n]")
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


def read_people(tables: Iterable[Table]) -> list[ListedPerson]:
    """The people of every table that has names, in order. No two share an id."""
    people: list[ListedPerson] = []
    by_id: dict[str, ListedPerson] = {}
    file = ""
    for table in tables:
        file = table.file
        for person in _rows(table):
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


def read_people_file(file: str | Path | None) -> list[ListedPerson]:
    return read_people(read_path(Path(file)).tables) if file else []


def with_ids(people: Sequence[ListedPerson]) -> list[ListedPerson]:
    """Give those without an id one that comes from their name, so that output repeats."""
    seen: Counter[str] = Counter()
    taken = {person.id for person in people}

    def fresh(name: str) -> str:
        seen[name] += 1
        made = "s" + blake2b(f"{seen[name]} {name}".encode(), digest_size=6).hexdigest()
        return fresh(name) if made in taken else made

    return [person if person.id else replace(person, id=fresh(person.display)) for person in people]


def as_known(person: ListedPerson) -> KnownPerson:
    """Where the name column and the parts disagree, one of them was edited, and both are ways to write the person."""
    others = [read_name(text) for text in person.other_names or ()]
    if person.has_parts and not all(part in person.display for part in person.name):
        others.append(read_name(person.display))
    return KnownPerson(person.id, person.name, tuple(others), person.identifiers or (), frozenset(person.spellings))


def _rows(table: Table) -> Iterator[ListedPerson]:
    fields = find_fields(table)
    if not fields.keys() & {"name", "last"}:
        return
    others, schemes = find_other_names(table), find_identifiers(table)
    for number, *cells in zip(table.row_numbers, *(column.cells for column in table.columns), strict=True):
        row = [unescape(cell).strip() for cell in cells]
        values = {field: row[at] for field, at in fields.items()}
        parts = Name(*(values.get(part, "") for part in Name._fields))
        has_parts = "last" in fields and bool(parts.first or parts.last)
        display = " ".join((values.get("name") or " ".join(parts)).split())
        if not display:
            if values.get("id"):
                raise InputError(f'{table.file}: row {number} has the id "{values["id"]}" but no name.')
            continue
        identifiers = [normalise(text, scheme) for at, scheme in schemes.items() for text in _split(row[at])]
        yield ListedPerson(
            row=number,
            id="_".join(values.get("id", "").split()),  # spaces stand between the candidates in mentions.csv
            display=display,
            name=parts if has_parts else read_name(display),
            has_parts=has_parts,
            other_names=_split(";".join(row[at] for at in others)) if others else None,
            identifiers=normalised(identifiers) if schemes else None,
            note=values.get("note"),
            spellings=_split(values.get("spellings", "")),
        )


def _split(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, BETWEEN_VALUES.split(cell)))))

"""The rows of the exports. `filling` makes them from an index."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from disambig.table import Role, Table

CANNOT_BE_KNOWN = "cannot be known"


class PersonRecord(NamedTuple):
    person_id: str
    name: str
    first: str
    middle: str
    last: str
    suffix: str
    status: str
    mentions: int
    spellings: tuple[str, ...]  # the most frequent first, then by text
    other_names: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()  # each "scheme:value"
    note: str = ""
    rows: int = 0  # the distinct rows that mention the person
    first_year: int | None = None  # of those rows
    last_year: int | None = None
    born: int | None = None
    died: int | None = None


class MentionRecord(NamedTuple):
    file: str
    sheet: str
    row: int
    column: str
    start: int
    end: int
    text: str
    title: str
    first: str
    middle: str
    last: str
    suffix: str
    person_id: str
    status: str
    confidence: float
    candidates: tuple[str, ...]
    reference: str = ""  # see `row_references`
    answer: str = ""  # CANNOT_BE_KNOWN for an ambiguous mention of which an expert has said so


class Coded(NamedTuple):
    """A long column with few distinct values: those, and for each row the position of its value."""

    values: Sequence[Any]
    codes: NDArray[np.integer]

    def decoded(self) -> list[Any]:
        return list(np.fromiter(self.values, object)[self.codes])


class QuestionRecord(NamedTuple):
    """An open question. One about a mention says where it stands; one about persons leaves that empty."""

    kind: str
    text: str  # the mention's, or the person's name
    candidates: tuple[str, ...] = ()  # person ids, best first
    names: tuple[str, ...] = ()  # of the candidates
    probability: float | None = None  # of the best candidate, or that the answer is yes
    reasons: tuple[str, ...] = ()
    file: str = ""
    sheet: str = ""
    row: int | None = None
    column: str = ""
    cell: str = ""


class RedirectRecord(NamedTuple):
    old_id: str
    person_id: str  # the last in a chain of merges
    name: str


class Link(NamedTuple):
    """A mention's person, at `table.columns[column].cells[row]`. An ambiguous mention has no id and no name."""

    row: int
    column: int
    person_id: str
    name: str


def row_references(table: Table) -> Sequence[str]:
    """Each row's cell in the table's first reference column; empty texts if it has none."""
    cells = (column.cells for column in table.columns if column.role == Role.REFERENCE)
    return next(cells, [""] * len(table.row_numbers))


def person_order(person: PersonRecord) -> str:
    """By last, first and middle name, whatever the accents and case, then by id. No locale has a say."""
    name = f"{person.last or person.first or person.name}\0{person.first}\0{person.middle}\0{person.suffix}\0"
    return anyascii(name).lower() + person.person_id

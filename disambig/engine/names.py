"""Names as they are written, and where they stand."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Floats = NDArray[np.float64]
DOUBTFUL = 0.75  # a spelling of a lower certainty is asked about
LIKELY = 0.5  # and one below this makes no mention


class Name(NamedTuple):
    first: str = ""
    middle: str = ""
    last: str = ""  # with its particles
    suffix: str = ""
    title: str = ""


def whole(text: str, name: Name) -> str:
    """What makes two mentions the same spelling: their text, or all the parts of a name that is spread over columns.

    The text of such a name is only its last name, which John Smith shares with Jane, or only its given names.
    """
    words, parts = " ".join(text.split()), " ".join(filter(None, name[:4]))
    is_part = words in (name.last, name.first, f"{name.first} {name.middle}")
    return parts if is_part and words != parts else text


class Span(NamedTuple):
    """Characters `start` to `end` of `tables[table].columns[column].cells[row]`."""

    table: int
    row: int
    column: int
    start: int
    end: int


class Spelling(NamedTuple):
    """A mention's text with its reading. One text has several entries where what stands around it differs."""

    text: str
    name: Name
    other_names: tuple[Name, ...] = ()  # "(Tina Turner)", a nickname in quotes
    address: str = ""  # an e-mail address or a handle written with the name, or in its place
    life_dates: str = ""
    certainty: float = 1.0  # the probability that this is a person
    garbled: bool = False
    identifier: str = ""  # as written in brackets after the name
    pattern: str = ""  # in plain words, what it shares with other doubtful finds, so that one answer serves them all

    @property
    def whole(self) -> str:
        return whole(self.text, self.name)


class SetAside(NamedTuple):
    """A text that was read as the name of something other than a person, wherever it stands."""

    text: str
    kind: str  # "place" or "organisation"
    spans: tuple[Span, ...]


def cell_numbers(
    table: NDArray[np.integer], row: NDArray[np.integer], column: NDArray[np.integer]
) -> NDArray[np.int64]:
    """A number for each cell, which grows in reading order."""
    cells: NDArray[np.int64] = (table.astype(np.int64) << 48) + (row.astype(np.int64) << 20) + column
    return cells


@dataclass(frozen=True)
class Mentions:
    """Every mention, in reading order (table, row, column, start), as parallel arrays."""

    table: Ints
    row: Ints
    column: Ints
    start: Ints
    end: Ints
    spelling: Ints  # position in `spellings`
    spellings: list[Spelling]
    leftovers: tuple[Span, ...] = ()  # name-like text that gave no mention
    set_aside: tuple[SetAside, ...] = ()
    unlikely: tuple[tuple[Span, Spelling], ...] = ()  # finds that are more likely no person, and so are no mention

    def __len__(self) -> int:
        return len(self.spelling)

    @cached_property
    def search_keys(self) -> tuple[NDArray[np.int64], ...]:
        """Three ascending arrays: each mention's cell; its start and its end, after its cell's first position."""
        cells = cell_numbers(self.table, self.row, self.column)
        opens = np.diff(cells, prepend=-1) != 0
        first = np.flatnonzero(opens).astype(np.int64)[opens.cumsum() - 1] << 32
        return cells, first | self.start, np.maximum.accumulate(first | self.end)

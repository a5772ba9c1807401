"""How a decision names its mentions, so that they are found again in a later version of their table.

Rows and columns are named by their keys, which outlast a new version.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from disambig.engine.names import Name, Span, whole
from disambig.engine.spans import NOWHERE
from disambig.table import Table

Numbers = NDArray[np.int64]
TextSpan = tuple[int, int, int, int]  # the keys of a row and a column, a start and an end


class Cell(NamedTuple):
    text: str
    first: str | None = None  # the cell of its first name, where a name is spread over columns

    @property
    def checksum(self) -> int:
        return _checksums([self.text], [self.first])[0]


class Spot(NamedTuple):
    """Where in its cell an anchor stands now."""

    start: int
    end: int
    edited: bool = False  # its text may have become part of another name: only a mention of the same spelling counts


class Anchor(NamedTuple):
    """A mention that an expert answered for, with its cell as it was."""

    row: int
    column: int
    cell: str
    start: int
    end: int
    name: Sequence[str] = Name()
    first: str | None = None  # as in `Cell`

    @property
    def text(self) -> str:
        return self.cell[self.start : self.end]

    @property
    def ref(self) -> str:
        return ref(self.row, self.column, self.start, self.text)

    @property
    def span(self) -> TextSpan:
        return self.row, self.column, self.start, self.end

    def spot(self, cell: Cell) -> Spot | None:
        """With another first name beside it, the same last name is another mention."""
        if None not in (self.first, cell.first) and _plain(self.first) != _plain(cell.first):
            return None
        if cell.text == self.cell:
            return Spot(self.start, self.end)
        then, now = _starts(self.text, self.cell), _starts(self.text, cell.text)
        if len(then) != len(now) or self.start not in then:
            return None
        start = now[then.index(self.start)]
        end = start + len(self.text)
        return Spot(start, end, not _neighbours(cell.text, start, end) <= _neighbours(self.cell, self.start, self.end))


class Member(NamedTuple):
    """A mention that a person had when a decision was made. There may be very many, so it keeps no cell."""

    text: str
    name: Sequence[str]
    column: int
    row: int
    start: int
    checksum: int  # of its cell
    confidence: float = 1.0  # in its link, which a decision about the person does not raise

    @property
    def span(self) -> TextSpan:
        return self.row, self.column, self.start, self.start + len(self.text)

    def spot(self, cell: Cell) -> Spot | None:
        if cell.checksum == self.checksum:
            return Spot(self.start, self.start + len(self.text))
        starts = _starts(self.text, cell.text)
        start = starts[0] if len(starts) == 1 else self.start
        return Spot(start, start + len(self.text), edited=True) if start in starts else None


class Members(Sequence[Member]):
    """Members as they are stored: see `packed`. Most are never looked at one by one."""

    def __init__(self, packs: Sequence[Sequence[Any]]) -> None:
        self.packs, self._size = packs, sum([len(pack[3]) for pack in packs]) // 4

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, at: Any) -> Any:
        return self._unpacked[at]

    @cached_property
    def _unpacked(self) -> list[Member]:
        return members_of(self.packs)


class Written(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def whole(self) -> str: ...

    @property
    def name(self) -> Name: ...


@dataclass(frozen=True)
class Scope:
    """The mentions of one spelling: everywhere, or in the rows where a column has a value."""

    spelling: str
    column: int | None = None
    value: str = ""
    whole: str = ""  # the whole name, where it is spread over columns and the spelling is only a part
    header: str = ""  # the column's: in other tables, the column under this header counts
    title: str | None = None  # only the mentions with this title, or with none

    @classmethod
    def of(cls, written: Written, column: int | None = None, value: str = "", header: str = "") -> "Scope":
        return cls(written.text, column, value, written.whole if written.whole != written.text else "", header)

    def __str__(self) -> str:
        return " ".join(filter(None, [self.title, self.whole or self.spelling]))

    def covers(self, written: Written) -> bool:
        """As far as the spelling goes."""
        return written.whole == (self.whole or self.spelling) and self.title in (None, written.name.title)

    def column_among(self, keys: Sequence[int], headers: Sequence[str]) -> int | None:
        """The position of its column in a table that has these columns."""
        if self.column in keys:
            return keys.index(self.column)
        return next((at for at, one in enumerate(headers) if self.header and _plain(one) == _plain(self.header)), None)


class Keys(NamedTuple):
    """The keys of a table's rows and columns, in the order in which the engine has them."""

    rows: Sequence[int]
    columns: Sequence[int]
    firsts: Sequence[int | None]  # for each column, the position of its first name's column


@dataclass(frozen=True)
class Places:
    """Translates between the engine's positions and the keys that decisions hold."""

    tables: Sequence[Table] = ()
    keys: Sequence[Keys] = ()
    # Where the anchors of a statement or an id were found, since run after run asks for the same ones.
    remembered: WeakKeyDictionary[Any, Any] = field(default_factory=WeakKeyDictionary)
    _checksums: dict[tuple[int, int], tuple[Numbers, Numbers, Numbers]] = field(default_factory=dict)

    def cell(self, table: int, row: int, column: int) -> Cell:
        columns, first = self.tables[table].columns, self.keys[table].firsts[column]
        return Cell(columns[column].cells[row], None if first is None else columns[first].cells[row])

    def anchor(self, span: Span) -> Anchor:
        keys, cell = self.keys[span.table], self.cell(*span[:3])
        return Anchor(keys.rows[span.row], keys.columns[span.column], cell.text, span.start, span.end, first=cell.first)

    def member(self, span: Span, name: Name) -> Member:
        keys, cell = self.keys[span.table], self.cell(*span[:3])
        text = cell.text[span.start : span.end]
        return Member(text, name, keys.columns[span.column], keys.rows[span.row], span.start, cell.checksum)

    def find(self, anchor: Anchor | Member) -> tuple[Span, bool] | None:
        """Where it stands in these tables, and whether that spot was edited."""
        table, row = self._rows.get(anchor.row, (-1, -1))
        column = self._columns.get((table, anchor.column))
        if column is None or not (spot := anchor.spot(self.cell(table, row, column))):
            return None
        return Span(table, row, column, spot.start, spot.end), spot.edited

    def find_unchanged(self, column_keys: Numbers, row_keys: Numbers, checksums: Numbers) -> Numbers:
        """For many cells at once the table, row and column, or else NOWHERE if the cell has changed or gone."""
        found, wanted = np.full((len(row_keys), 3), NOWHERE), set(column_keys.tolist())
        for (table, key), column in self._columns.items():
            if key in wanted and self.keys[table].rows:
                keys, rows, own = self._by_key(table, column)
                which = np.flatnonzero(column_keys == key)
                at = np.minimum(keys.searchsorted(row_keys[which]), len(keys) - 1)
                same = (keys[at] == row_keys[which]) & (own[at] == checksums[which])
                found[which[same]] = table, NOWHERE, column
                found[which[same], 1] = rows[at[same]]
        return found

    def _by_key(self, table: int, column: int) -> tuple[Numbers, Numbers, Numbers]:
        """The keys of the rows in order, with their positions and the checksums of their cells in a column."""
        if (table, column) not in self._checksums:
            keys, columns = np.array(self.keys[table].rows), self.tables[table].columns
            firsts = repeat(None) if (first := self.keys[table].firsts[column]) is None else columns[first].cells
            own, rows = np.fromiter(_checksums(columns[column].cells, firsts), np.int64), keys.argsort()
            self._checksums[table, column] = keys[rows], rows, own[rows]
        return self._checksums[table, column]

    @cached_property
    def _rows(self) -> dict[int, tuple[int, int]]:
        return {key: (table, row) for table, keys in enumerate(self.keys) for row, key in enumerate(keys.rows)}

    @cached_property
    def _columns(self) -> dict[tuple[int, int], int]:
        return {(table, key): at for table, keys in enumerate(self.keys) for at, key in enumerate(keys.columns)}


def is_spelt(anchor: Anchor | Member, written: Written) -> bool:
    return _plain(whole(anchor.text, Name(*anchor.name))) == _plain(written.whole)


def ref(row_key: int, column_key: int, start: int, text: str) -> str:
    """How a page names a span of a cell. It outlasts runs, and never comes to mean another text."""
    return f"{row_key}-{column_key}-{start}-{checksum(text)}"


def checksum(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))


def anchors_of(stored: Iterable[Sequence[Any]]) -> list[Anchor]:
    return [Anchor._make((*values[:5], Name(*values[5]), values[6])) for values in stored]


def packed(members: Iterable[Member]) -> list[Any]:
    """As they are stored: each spelling and column once, with the rest of its members' fields in one list."""
    numbers: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
    for member in members:
        numbers[member[:3]] += member[3:]
    return [[*shared, rest] for shared, rest in numbers.items()]


def members_of(stored: Iterable[Sequence[Any]]) -> list[Member]:
    members = []
    for text, parts, column, numbers in stored:
        name = Name(*parts)
        members += [Member(text, name, column, *numbers[at : at + 4]) for at in range(0, len(numbers), 4)]
    return members


def _checksums(cells: Iterable[str], firsts: Iterable[str | None]) -> list[int]:
    return [crc32(f"{first} {text}".encode(errors="surrogatepass")) for text, first in zip(cells, firsts, strict=False)]


def _plain(text: str | None) -> str:
    return (text or "").strip().casefold()


def _starts(text: str, cell: str) -> list[int]:
    return [found.start() for found in re.finditer(rf"(?<!\w){re.escape(text)}(?!\w)", cell)]


def _neighbours(cell: str, start: int, end: int) -> set[str]:
    before, after = cell[max(start - 40, 0) : start], cell[end : end + 40]
    return {*re.findall(r"(\w+)[ ,.-]*\Z", before), *re.findall(r"\A[ ,.-]*(\w+)", after)}

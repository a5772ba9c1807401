"""Scenes: the stretches of a file within which things are one another's context."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from disambig.engine.dates import year
from disambig.engine.names import Mentions
from disambig.engine.namesakes.matrices import Index, totals
from disambig.engine.numbering import numbered, paired
from disambig.table import NAME_ROLES, Role, Table

PASSAGE = 1500  # characters of a long cell that make one scene
MARGIN = 300
PROSE = 100  # a cell is prose with this many characters beside its names, if they are most of it


@dataclass(frozen=True)
class Field:
    """A column's text in each scene, as positions in its distinct values. Position 0 is the empty text."""

    header: str
    values: list[str]
    value: Index

    @classmethod
    def of(cls, header: str, cells: Iterable[str]) -> "Field":
        return cls(header, *numbered(cells, first=""))

    @cached_property
    def sample(self) -> list[str]:
        return self.values[1 :: max(1, len(self.values) // 200)]

    @cached_property
    def years(self) -> Index | None:
        """Each scene's year or 0, if this is a column of dates. Codes like `CC-1999` and `1204` rarely all fit."""
        if sum(1 for text in self.sample if year(text)) <= 0.8 * len(self.sample):
            return None
        return np.array(list(map(year, self.values)))[self.value]


@dataclass(frozen=True)
class Scenes:
    """A scene is a row that holds a mention, or one passage of it where a cell is very long."""

    tables: Sequence[Table]
    mentions: Mentions
    of: Index  # for each mention: its scene
    first: Index  # for each scene: its first mention

    @classmethod
    def around(cls, tables: Sequence[Table], mentions: Mentions) -> "Scenes":
        row = np.cumsum(np.diff(paired(mentions.table, mentions.row), prepend=-1) != 0)
        _, first, of = np.unique(paired(row, mentions.start // PASSAGE), return_index=True, return_inverse=True)
        return cls(tables, mentions, of.astype(np.int32), first)

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def fields(self) -> list[Field]:
        """The context columns. Those with one header in several tables are one field."""
        bounds = np.searchsorted(self.mentions.table[self.first], np.arange(len(self.tables) + 1)).tolist()
        texts: dict[tuple[str, int], list[Iterable[str]]]  # table by table
        texts = defaultdict(lambda: [repeat("", size) for size in np.diff(bounds).tolist()])
        for t, table in enumerate(self.tables):
            rows = self.mentions.row[self.first[bounds[t] : bounds[t + 1]]].tolist()
            headers = [column.header for column in table.columns]
            for at, column in enumerate(table.columns):
                if column.role not in (*NAME_ROLES, Role.IGNORED):
                    texts[column.header, headers[:at].count(column.header)][t] = map(column.cells.__getitem__, rows)
        return [Field.of(header, chain.from_iterable(cells)) for (header, _), cells in texts.items()]

    @cached_property
    def prose(self) -> Field:
        """The text around the mentions of long cells."""
        found, texts = self.mentions, [""] * len(self)
        opens = np.diff(paired(self.of, found.column), prepend=-1) != 0
        at = np.flatnonzero(opens)
        named = totals(np.cumsum(opens) - 1, found.end - found.start, len(at))
        for t, table in enumerate(self.tables):
            for c, column in enumerate(table.columns):
                if column.role != Role.PEOPLE:
                    continue
                lengths = np.fromiter(map(len, column.cells), np.int32)
                if lengths.max(initial=0) < PROSE:
                    continue
                here = (found.table[at] == t) & (found.column[at] == c)
                here &= lengths[found.row[at] * here] - named >= PROSE
                places = (part[here].tolist() for part in (found.row[at], found.start[at], self.of[at], named))
                for row, start, scene, names in zip(*places, strict=True):
                    if len(text := _passage(column.cells[row], start)) - names >= max(PROSE, names):
                        texts[scene] += f" {text}"
        return Field.of("", texts)


def _passage(cell: str, position: int) -> str:
    start = position // PASSAGE * PASSAGE
    return cell[max(0, start - MARGIN) : start + PASSAGE + MARGIN]

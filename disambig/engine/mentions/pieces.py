"""Cells cut at their sure separators. Far fewer pieces are distinct than cells, and each is read once."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

import numpy as np

from disambig.engine.names import Ints
from disambig.engine.numbering import numbered

_CUT = "\0"
_BATCH = 1000  # cells, whose text stays in the processor's cache
_SEPARATORS = ";|/\\\n\r\t•、；，"
_DASH = re.compile(r" [-–—]+\s(?!\d)")
# What is said of a name stays with it, and links, closing tags, "v/d" and "a/k/a" stay whole.
_UNCUT = re.compile(
    rf"""(
      \((?<=[\w.\]]\ \()(?=[^()]{{0,200}}?[-–—{re.escape(_SEPARATORS)}])[^()\n\0]{{0,200}}\)
    | ://[^\s;|\0]* | \[/\w{{1,12}}\] | /(?<=\ v/)d\b | /k/a\b
    )""",
    re.VERBOSE,
)

Parts = Sequence[tuple[int, str]]  # of a text, each with its start


@dataclass(frozen=True)
class Pieces:
    """The pieces of each cell follow one another in reading order."""

    texts: list[str]  # the distinct ones
    text: Ints  # for each piece: its position in `texts`
    place: Ints  # for each piece: its table, row, column and start

    def divided(self, parts_of: Callable[[str], Parts]) -> "Pieces":
        """With the parts of each text in its place."""
        parts = list(map(parts_of, self.texts))
        every = list(chain.from_iterable(parts))
        texts, text = numbered(map(itemgetter(1), every))
        place, part = self.spread(parts, np.fromiter(map(itemgetter(0), every), np.int32))
        return Pieces(texts, text[part], place)

    def spread(self, groups: Sequence[Sequence[object]], starts: Ints) -> tuple[Ints, Ints]:
        """Given a group of items for each text, laid end to end: every place of every item, and which item is there."""
        sizes = _sizes(groups)
        wanted = sizes[self.text]
        shift = (np.cumsum(sizes) - sizes)[self.text] - (np.cumsum(wanted) - wanted)
        item = np.repeat(shift, wanted) + np.arange(wanted.sum())
        place = np.repeat(self.place, wanted, axis=0)
        place[:, 3] += starts[item]
        return place, item.astype(np.int32)


def cut(cells: Sequence[str], table: int = 0, column: int = 0) -> Pieces:
    batches = (cells[at : at + _BATCH] for at in range(0, len(cells), _BATCH))
    texts, text = numbered(chain.from_iterable(map(_cut_together, batches)), first="")
    start, cell_start = _starts(_sizes(texts)[text])[text > 0], _starts(_sizes(cells))
    row = np.searchsorted(cell_start, start, side="right") - 1
    place = np.stack(np.broadcast_arrays(table, row, column, start - cell_start[row]), axis=1, dtype=np.int32)
    return Pieces(texts[1:], text[text > 0] - 1, place)


def joined(columns: Sequence[Pieces]) -> Pieces:
    texts, number = numbered(chain.from_iterable(pieces.texts for pieces in columns))
    numbers = np.split(number, np.cumsum([len(pieces.texts) for pieces in columns[:-1]], dtype=int))
    text = np.concatenate([own[pieces.text] for own, pieces in zip(numbers, columns, strict=True)])
    return Pieces(texts, text, np.concatenate([pieces.place for pieces in columns]))


def spread_sample(texts: Sequence[str], size: int) -> Sequence[str]:
    return texts[:: len(texts) // size + 1]


def _cut_together(cells: Sequence[str]) -> list[str]:
    """Many cells are cut as one text, so that no Python code runs for a cell."""
    stretches = _UNCUT.split(_CUT.join(["", *cells, ""]))
    stretches[::2] = map(_marked, stretches[::2])
    return "".join(stretches).split(_CUT)[1:-1]


def _marked(text: str) -> str:
    """The text with `_CUT` for every character of a separator, and for a space beside one."""
    text = _DASH.sub(lambda dash: _CUT * len(dash[0]), text)
    for separator in _SEPARATORS:
        text = text.replace(separator, _CUT)
    return text.replace(_CUT + " ", _CUT * 2).replace(" " + _CUT, _CUT * 2)


def _sizes(groups: Sequence[Sequence[object]]) -> Ints:
    return np.fromiter(map(len, groups), np.int32, len(groups))


def _starts(sizes: Ints) -> Ints:
    """Of texts that are joined by one character."""
    return np.cumsum(sizes + 1) - sizes - 1

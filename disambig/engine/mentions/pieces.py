"""Cells cut at their sure separators. Far fewer pieces are distinct than cells, and each is read once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np

from disambig.engine.names import Ints

_SAMPLE, _LONGEST = 400, 400  # pieces, and characters of each
_SEPARATORS = r";|/\\\n\r\t•、；，"
_PIECE = re.compile(
    rf"""(?!\Z)((?:
        [^{_SEPARATORS}(:\ ]++
      | \ (?![-–—]++\s(?!\d)) | (?<=[\d])\ (?=[-–—]\ \d)
      | (?<=[\w.\]]\ )\([^()\n]{{0,200}}+\)  # what is said of a name stays with it
      | ://[^\s;|]*+
      | (?<=\[)/(?=\w{{1,12}}\])  # a closing tag
      | [(:]
    )*+)
    ((?:[{_SEPARATORS}]|\ [-–—]++\s)[{_SEPARATORS}\ ]*+|\Z)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Pieces:
    """The pieces of one column, in reading order."""

    texts: list[str]  # the distinct ones
    text: Ints  # for each piece: its position in `texts`
    row: Ints
    start: Ints

    @cached_property
    def sample(self) -> Sequence[str]:
        """The same whatever the order of the rows, so that sorting a sheet changes no reading."""
        return [text[:_LONGEST] for text in spread_sample(sorted(self.texts), _SAMPLE)]


def cut(cells: Sequence[str]) -> Pieces:
    distinct_cells, cell_of_row = _numbered(cells)
    per_cell = list(map(_PIECE.findall, distinct_cells))
    sizes = np.fromiter(map(len, per_cell), np.int32, len(per_cell))
    pieces_and_separators = list(chain.from_iterable(chain.from_iterable(per_cell)))
    lengths = np.fromiter(map(len, pieces_and_separators), np.int64, len(pieces_and_separators))
    offsets = (np.cumsum(lengths) - lengths)[::2]
    starts = offsets - offsets[np.repeat(np.cumsum(sizes) - sizes, sizes)]
    texts, text_of_piece = _numbered(pieces_and_separators[::2])
    row, piece = expand(cell_of_row, sizes)
    written = lengths[::2][piece] > 0
    return Pieces(texts, text_of_piece[piece[written]], row[written], starts[piece[written]].astype(np.int32))


def spread_sample(texts: Sequence[str], size: int) -> Sequence[str]:
    return texts[:: len(texts) // size + 1]


def expand(chosen: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Given groups of `sizes` items laid end to end: each item of each chosen group, as (which choice, which item)."""
    wanted = sizes[chosen]
    choice = np.repeat(np.arange(len(chosen)), wanted)
    shift = (np.cumsum(sizes) - sizes)[chosen] - (np.cumsum(wanted) - wanted)
    return choice.astype(np.int32), (np.arange(len(choice)) + shift[choice]).astype(np.int32)


def _numbered(texts: Sequence[str]) -> tuple[list[str], Ints]:
    numbers = dict(zip(dict.fromkeys(texts), count()))
    return list(numbers), np.fromiter(map(numbers.__getitem__, texts), np.int32, len(texts))

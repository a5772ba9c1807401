"""Cells cut at their sure separators. Far fewer pieces are distinct than cells, and each is read once."""

import re
from collections.abc import Sequence, Sized
from itertools import chain
from typing import NamedTuple

import numpy as np

from disambig.engine.names import Ints
from disambig.engine.numbering import Index, numbered

CUT = "\0"
_BATCH = 1000  # cells, whose text stays in the processor's cache
_SEPARATORS = ";|/\\\n\r\t•、；，"
_DASH = re.compile(r" [-–—]+\s(?!\d)")
# What is said of a name stays with it, and so do a wrapped line, links, closing tags, "v/d", "s/o" and "a/k/a".
_UNCUT = re.compile(
    rf"""(
      \((?<=[\w.\]]\ \()(?=[^()]{{0,200}}?[-–—{re.escape(_SEPARATORS)}])[^()\n\0]{{0,200}}\)
    | \n(?<=,\n)\ + | ://[^\s;|\0]* | /(?<=\ v/)d\b | /(?<=\b[sdwcSDWC]/)[oO]\b | /(?<=\ [aA]/)[lpLP]\b | /k/a\b
    | /(?<=[<\[]/)
    )""",
    re.VERBOSE,
)


class Pieces(NamedTuple):
    """The pieces of a column, in reading order."""

    texts: list[str]  # the distinct ones
    text: Ints  # for each piece: its position in `texts`
    row: Ints
    start: Ints  # in its cell


def cut(cells: Sequence[str]) -> Pieces:
    batches = (cells[at : at + _BATCH] for at in range(0, len(cells), _BATCH))
    texts, text = numbered(chain.from_iterable(map(_cut_together, batches)), first="")
    start, cell_start = _starts(sizes_of(texts)[text])[text > 0], _starts(sizes_of(cells))
    row = np.searchsorted(cell_start, start, side="right") - 1
    return Pieces(texts[1:], text[text > 0] - 1, row.astype(np.int32), (start - cell_start[row]).astype(np.int32))


def _cut_together(cells: Sequence[str]) -> list[str]:
    """Many cells are cut as one text, so that no Python code runs for a cell."""
    stretches = _UNCUT.split(CUT.join(["", *cells, ""]))
    stretches[::2] = map(_marked, stretches[::2])
    return "".join(stretches).split(CUT)[1:-1]


def _marked(text: str) -> str:
    """The text with `CUT` for every character of a separator, and for a space beside one."""
    text = _DASH.sub(lambda dash: CUT * len(dash[0]), text)
    for separator in _SEPARATORS:
        text = text.replace(separator, CUT)
    return text.replace(CUT + " ", CUT * 2).replace(" " + CUT, CUT * 2)


def _starts(sizes: Ints) -> Index:
    """Of texts that are joined by one character."""
    return np.cumsum(sizes + 1) - sizes - 1


def sizes_of(groups: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, groups), np.int32, len(groups))

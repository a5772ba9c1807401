"""Each name of a first reading, with the frame in which it was written."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from disambig.engine.lexicon import given_name_share
from disambig.engine.mentions.found import Form, Found
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.pieces import Pieces

_WELL_KNOWN = 1e-6  # in prose, only such a given name vouches for the word after it
_SHOUTED = 5  # "BAKER Susan"


class Frame(NamedTuple):
    """What stands around a name. Whoever writes "ask Manager Baker Susan" keeps to that order after such words."""

    prior: float  # log odds that the given name comes first, before the file is counted
    before: bool = False  # other words stand before it
    after: bool = False
    heading: bool = False  # it follows a piece without names, or a cue
    prose: bool = False


Sighting = tuple[Found, Frame, int]  # and how often the file has it


def sightings_in(pieces: Pieces, names: Sequence[Sequence[Found]], habits: Habits) -> Iterator[Sighting]:
    """`names` has those of each distinct piece."""
    counts = np.bincount(2 * pieces.text + _follows_heading(pieces, names), minlength=2 * len(names))
    frames = Memo[tuple[float, bool, bool, bool], Frame](lambda frame: Frame(*frame, habits.prose))
    usual = 2.5 - habits.reversed
    for at, count in zip(np.flatnonzero(counts).tolist(), counts[counts > 0].tolist(), strict=True):
        reading = names[at >> 1]
        for found in reading:
            start, end, name, form, _, _, _, _ = found
            if not habits.prose or given_name_share(name.first) > _WELL_KNOWN:
                shouted = name.last.isupper() and not (habits.any_case or name.first.isupper())
                prior = usual if not shouted else -_SHOUTED if form is Form.REVERSED else _SHOUTED
                before = start > 2 and found is reading[0]
                after = len(pieces.texts[at >> 1]) - end > 2 and found is reading[-1]
                yield found, frames[prior, before, after, at & 1 == 1], count


def _follows_heading(pieces: Pieces, names: Sequence[Sequence[Found]]) -> NDArray[np.bool_]:
    nameless = ~np.fromiter(map(bool, names), bool, len(names))
    follows = np.zeros(len(pieces.text), dtype=bool)
    after = np.flatnonzero(nameless[pieces.text[:-1]]) + 1
    follows[after] = (pieces.place[after, :3] == pieces.place[after - 1, :3]).all(axis=1)
    return follows

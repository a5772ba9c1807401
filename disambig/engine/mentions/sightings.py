"""The first reading of a file: each name, and the frame in which it was written."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import FileWords
from disambig.engine.mentions.learning import habits_of
from disambig.engine.mentions.lexicon import is_given_name
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.parser import Form, Found, Shapes
from disambig.engine.mentions.pieces import Pieces
from disambig.engine.mentions.reader import Reader
from disambig.engine.names import Name

_SHOUTED = 5  # "BAKER Susan"


class Frame(NamedTuple):
    """What stands around a name. Whoever writes "ask Manager Baker Susan" keeps to that order after such words."""

    prior: float  # log odds that the given name comes first, before the file is counted
    before: bool = False  # other words stand before it
    after: bool = False
    heading: bool = False  # it follows a piece without names


class Sighting(NamedTuple):
    name: Name
    form: Form
    frame: Frame
    other_names: tuple[Name, ...] = ()


def first_reading(columns: Iterable[Pieces]) -> Counter[Sighting]:
    shapes = Shapes(FileWords())
    readers = Memo[Habits, Reader](lambda habits: Reader(shapes, habits))
    seen: Counter[Sighting] = Counter()
    for pieces in columns:
        habits = habits_of(pieces, shapes, readers[Habits()], {})
        for sighting, count in _sightings(pieces, readers[habits], habits):
            seen[sighting] += count
    return seen


def _sightings(pieces: Pieces, reader: Reader, habits: Habits) -> Iterator[tuple[Sighting, int]]:
    readings = list(map(reader.read, pieces.texts))
    nameless = np.fromiter((not reading for reading in readings), bool, len(readings))
    headed = np.zeros(len(pieces.text), dtype=bool)
    headed[1:] = nameless[pieces.text[:-1]] & (pieces.row[1:] == pieces.row[:-1])
    counts = np.bincount(2 * pieces.text + headed, minlength=2 * len(readings))
    for at, count in zip(np.flatnonzero(counts).tolist(), counts[counts > 0].tolist(), strict=True):
        text, reading = pieces.texts[at // 2], readings[at // 2]
        for found in reading:
            if not habits.prose or is_given_name(found.name.first):
                before = found is reading[0] and found.start > 2
                after = found is reading[-1] and len(text) - found.end > 2
                frame = Frame(_prior(found, habits), before, after, bool(at % 2))
                yield Sighting(found.name, found.form, frame, found.other_names), count


def _prior(found: Found, habits: Habits) -> float:
    prior = 2.5 - habits.reversed
    if habits.any_case or not found.name.last.isupper() or found.name.first.isupper():
        return prior
    return -_SHOUTED if found.form is Form.REVERSED else _SHOUTED

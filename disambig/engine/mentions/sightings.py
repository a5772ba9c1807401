"""The first reading of a file: each name, and the frame in which it was written."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from disambig.engine.mentions.found import Form, Found, make
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.learning import Readers
from disambig.engine.mentions.lexicon import given_name_share
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.parser import Shapes
from disambig.engine.mentions.pieces import Pieces
from disambig.engine.mentions.reader import Reader
from disambig.engine.names import Name

_WELL_KNOWN = 1e-6  # in prose, only such a given name vouches for the word after it
_SHOUTED = 5  # "BAKER Susan"


class Frame(NamedTuple):
    """What stands around a name. Whoever writes "ask Manager Baker Susan" keeps to that order after such words."""

    prior: float  # log odds that the given name comes first, before the file is counted
    before: bool = False  # other words stand before it
    after: bool = False
    heading: bool = False  # it follows a piece without names
    prose: bool = False


class Sighting(NamedTuple):
    name: Name
    form: Form
    frame: Frame
    other_names: tuple[Name, ...] = ()


def first_reading(columns: Iterable[Pieces], shapes: Shapes) -> Counter[Sighting]:
    readers = Readers(shapes)
    seen: Counter[Sighting] = Counter()
    for pieces in columns:
        for sighting, count in _sightings(pieces, readers.of_column(pieces)):
            seen[sighting] = seen.get(sighting, 0) + count
    return seen


def _sightings(pieces: Pieces, reader: Reader) -> Iterator[tuple[Sighting, int]]:
    habits = reader.habits
    readings = list(map(reader.read, pieces.texts))
    nameless = np.fromiter((not reading for reading in readings), bool, len(readings))
    headed = np.zeros(len(pieces.text), dtype=bool)
    headed[1:] = nameless[pieces.text[:-1]] & (pieces.row[1:] == pieces.row[:-1])
    counts = np.bincount(2 * pieces.text + headed, minlength=2 * len(readings))
    frames = Memo[tuple[float, bool, bool, bool], Frame](lambda frame: Frame(*frame, habits.prose))
    for at, count in zip(np.flatnonzero(counts).tolist(), counts[counts > 0].tolist(), strict=True):
        text, reading = pieces.texts[at >> 1], readings[at >> 1]
        for found in reading:
            start, end, name, form, _, other_names, _, _ = found
            if not habits.prose or given_name_share(name.first) > _WELL_KNOWN:
                before, after = start > 2 and found is reading[0], len(text) - end > 2 and found is reading[-1]
                frame = frames[_prior(found, habits), before, after, at & 1 == 1]
                yield make(Sighting, (name, form, frame, other_names)), count


def _prior(found: Found, habits: Habits) -> float:
    prior = 2.5 - habits.reversed
    if habits.any_case or not found.name.last.isupper() or found.name.first.isupper():
        return prior
    return -_SHOUTED if found.form is Form.REVERSED else _SHOUTED

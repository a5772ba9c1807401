"""The two readings of a file: first by the word lists alone, then again wherever the file may tell more."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from disambig.engine.mentions.found import Found
from disambig.engine.mentions.gazetteer import Gazetteer
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import FileWords
from disambig.engine.mentions.learning import habits_of, sample_of
from disambig.engine.mentions.parser import Shapes
from disambig.engine.mentions.pieces import Pieces, joined
from disambig.engine.mentions.reader import Reader
from disambig.engine.mentions.sightings import Sighting, sightings_in


@dataclass(frozen=True)
class Reading:
    """Of columns with like habits, which share their distinct pieces."""

    pieces: Pieces
    sample: Sequence[str]
    habits: Habits
    names: list[list[Found]]  # for each of `pieces.texts`

    def sightings(self) -> Iterator[Sighting]:
        return sightings_in(self.pieces, self.names, self.habits)


def first_readings(columns: Iterable[Pieces]) -> list[Reading]:
    shapes = Shapes(FileWords())
    plain = Reader(shapes, Habits())
    groups: dict[Habits, list[tuple[Pieces, Sequence[str]]]] = {}
    for pieces in columns:
        habits = habits_of(sample := sample_of(pieces.texts), shapes, plain, {})
        groups.setdefault(next(filter(habits.is_like, groups), habits), []).append((pieces, sample))
    readings = []
    for habits, group in groups.items():
        reader = Reader(shapes, habits)
        pieces = joined([pieces for pieces, _ in group]).divided(reader.parts)
        sample = sorted({text for _, sample in group for text in sample})
        readings.append(Reading(pieces, sample, habits, list(map(reader.read_part, pieces.texts))))
    return readings


def second_readings(readings: Iterable[Reading], gazetteer: Gazetteer) -> Iterator[Reading]:
    """A full name that the file bears out is not read again."""
    shapes = Shapes(gazetteer.words)
    plain = Reader(shapes, Habits())
    for first in readings:
        habits = habits_of(first.sample, shapes, plain, gazetteer.first_letters)
        habits = first.habits if habits.is_like(first.habits) else habits
        read = Reader(shapes, habits, gazetteer.not_other_names).read_part
        names = [
            found if not habits.prose and len(found) == 1 and gazetteer.bears_out(found[0], text) else read(text)
            for text, found in zip(first.pieces.texts, first.names, strict=True)
        ]
        yield Reading(first.pieces, first.sample, habits, names)

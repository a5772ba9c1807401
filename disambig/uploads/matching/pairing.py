"""The state that the stages of row matching work on, and what comes of it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

Cells = tuple[str, ...]
Stakes = Mapping[int, Mapping[str, object]]  # by row: each spelling that was decided on, and its decision
OPTIONS = 6  # the most rows that a question offers


@dataclass(frozen=True)
class Match:
    """Rows are named by their position."""

    sources: list[int | None]  # for each new row, the old one
    key: int | None = None  # the column that identifies rows
    doubts: dict[int, list[int]] = field(default_factory=dict)  # old rows to ask about, and what they may have become
    suggested: dict[int, int] = field(
        default_factory=dict
    )  # for a doubt about a row that was copied, or kept only its key


@dataclass
class Pairing:
    old: Sequence[Cells]  # the rows of the version in use, then those that only earlier versions had
    new: Sequence[Cells]
    size: int  # of the version in use
    stakes: Stakes
    match: Match
    paired: set[int] = field(default_factory=set)

    def pair(self, old: int, new: int) -> None:
        self.match.sources[new] = old
        self.paired.add(old)

    def doubt(self, old: int, options: Iterable[int]) -> None:
        if offered := list(dict.fromkeys([*self.match.doubts.get(old, ()), *options]))[:OPTIONS]:
            self.match.doubts[old] = offered

    def old_left(self) -> list[int]:
        return [at for at in range(len(self.old)) if at not in self.paired]

    def new_left(self) -> list[int]:
        return [at for at, source in enumerate(self.match.sources) if source is None]


def grouped(values: Sequence[Hashable], positions: Iterable[int]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for at in positions:
        groups[values[at]].append(at)
    return dict(groups)


def singles(values: Sequence[Hashable]) -> dict[Hashable, int]:
    """The position of each value that stands once."""
    last = {value: at for at, value in enumerate(values)}
    if len(last) < len(values):
        for value in [value for at, value in enumerate(values) if last[value] != at]:
            last.pop(value, None)
    return last


def agreement(one: Cells, other: Cells) -> tuple[int, int]:
    """How many filled cells two rows share, and how many are filled in either."""
    filled = [a == b for a, b in zip(one, other, strict=True) if a or b]
    return sum(filled), len(filled)


def is_alike(one: Cells, other: Cells) -> bool:
    """Not so unlike that a key which they share may have been given to another row."""
    shared, filled = agreement(one, other)
    return 2 * shared >= filled

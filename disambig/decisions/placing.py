"""Finding the decided mentions in the tables of a run, and telling the engine of them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from disambig.decisions.anchors import Anchor, Member, Members, Numbers, Places
from disambig.decisions.kinds import Holds, Reads
from disambig.decisions.resolve import NAME, Decided, Known, overlaid
from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.mentions import read_name
from disambig.engine.names import Name, Span, cell_numbers
from disambig.engine.numbering import by_label, numbered, order_of, paired, places_in_runs
from disambig.engine.spans import NOWHERE, Spans, as_table
from disambig.index import Hold, Mask, Status
from disambig.table import NAME_ROLES, Role

# Anchors that were found are rows of numbers: a span, and then these.
ANCHOR, PER_MILLE, EDITED = 5, 6, 7  # its position in its statement, the confidence in its link, and as in `Spot`
SPAN = slice(ANCHOR)


class Held(NamedTuple):
    """The spans that decisions hold, in reading order."""

    found: Numbers  # a row for each
    statement: Numbers  # for each, the position of the statement that counts
    hold: Numbers  # for each, a position in `holds`
    statements: Sequence[Holds]
    holds: Sequence[Hold]

    def anchor(self, at: int) -> Anchor | Member:
        return self.statements[int(self.statement[at])].anchors[int(self.found[at, ANCHOR])]


@dataclass(frozen=True)
class Placed:
    decided: Decided
    places: Places
    held: Held
    readings: dict[Span, Reads]
    missing: Counter[int]  # for a decision, how many of its answers' cells are gone

    @property
    def constraints(self) -> Constraints:
        """What the engine takes as evidence."""
        spans = self._spans()
        persons = (
            _for_engine(key, known, tuple(spans[key, Status.CONFIRMED]), spans[key, Status.LINKED])
            for key, known in self.decided.persons.items()
            if not known.successor
        )
        columns = {key: (t, c) for t, keys in enumerate(self.places.keys) for c, key in enumerate(keys.columns)}
        return Constraints(
            tuple(persons),
            tuple(spans["", Status.REJECTED]),
            {span: Name(*one.anchor.name) for span, one in self.readings.items()},
            tuple(spans["", Status.UNKNOWABLE]),
            self.decided.apart,
            {columns[key]: yes for key, yes in self.decided.identifying.items() if key in columns},
        )

    def _spans(self) -> dict[tuple[str, str], Collection[Span]]:
        """By person and status."""
        held, standing = self.held, self.decided.standing
        kinds, kind_of = numbered((hold.person and standing(hold.person), hold.status) for hold in held.holds)
        unedited = held.found[:, EDITED] == 0
        tables = by_label(held.found[:, SPAN].compress(unedited, axis=0), kind_of[held.hold[unedited]], len(kinds))
        return defaultdict(tuple, zip(kinds, map(Spans, tables), strict=True))


def place(decided: Decided, places: Places) -> Placed:
    read = _Readings(places)
    for reading in decided.readings:
        read.take(reading)
    # As `overlaid` has it: the last answer counts, or else the first to vouch, or else the last sample.
    samples = [one for one in decided.holds if not one.hold.vouched_by]
    vouching = [one for one in reversed(decided.holds) if one.hold.only_vouches]
    statements = [*samples, *vouching, *(one for one in decided.holds if one.hold.moved_by)]
    found, statement = _found(places, statements)
    kept = read.follow(found)
    found, statement = found.compress(kept, axis=0), statement[kept]
    for one, count in zip(statements, np.bincount(statement, minlength=len(statements)).tolist(), strict=True):
        if one.hold.moved_by and count < len(one.anchors):
            read.missing[one.hold.moved_by] += len(one.anchors) - count
    return Placed(decided, places, _last_of_each(found, statement, statements), read.readings, read.missing)


@dataclass
class _Readings:
    """The mentions that experts have added or corrected."""

    places: Places
    readings: dict[Span, Reads] = field(default_factory=dict)
    corrected: dict[Span, Span] = field(default_factory=dict)  # each span that a mention had, with its present one
    missing: Counter[int] = field(default_factory=Counter)

    def take(self, statement: Reads) -> None:
        """A mention may be added in any column that is not ignored."""
        found = self.places.find(statement.anchor)
        before = statement.replaces and self.places.find(statement.replaces)
        role = found and self._role(found[0])
        allowed = role in NAME_ROLES or (before[0] in self.readings if before else role != Role.IGNORED)
        if not found or found[1] or not allowed:
            self.missing[statement.by] += 1
            return
        if before:
            self.readings.pop(before[0], None)
            earlier = [span for span, now in self.corrected.items() if now == before[0]]
            self.corrected |= dict.fromkeys([*earlier, before[0]], found[0])
        self.readings[found[0]] = statement

    def follow(self, found: Numbers) -> Mask:
        """Move the spans that were corrected, and tell which are in a person column or were added by hand."""
        cells, tables = cell_numbers(*found.T[:3]), self.places.tables
        for at in np.flatnonzero(np.isin(cells, cell_numbers(*as_table(self.corrected).T[:3]))).tolist():
            span = Span(*found[at, SPAN].tolist())
            found[at, SPAN] = self.corrected.get(span, span)
        of_names = np.array([column.role in NAME_ROLES for table in tables for column in table.columns], bool)
        kept: Mask = of_names[np.cumsum([0, *(len(one.columns) for one in tables)])[found[:, 0]] + found[:, 2]]
        kept[~kept] = [span in self.readings for span in Spans(found[~kept, SPAN])]
        return kept

    def _role(self, span: Span) -> Role:
        return self.places.tables[span.table].columns[span.column].role


def _found(places: Places, statements: Sequence[Holds]) -> tuple[Numbers, Numbers]:
    """The anchors that stand in these tables, and the position of each one's statement."""
    remembered = places.remembered
    if fresh := [one for one in statements if one not in remembered]:
        remembered.update(zip(fresh, _look_for(places, fresh), strict=True))
    each = [remembered[one] for one in statements]
    found = np.concatenate([np.zeros((0, EDITED + 1), np.int64), *each])
    return found, np.repeat(np.arange(len(each)), np.array(list(map(len, each)), int))


def _look_for(places: Places, statements: Sequence[Holds]) -> list[Numbers]:
    """Members in unchanged cells are found all at once, and the other anchors one by one."""
    sizes = np.array([len(one.anchors) for one in statements])
    statement = np.repeat(np.arange(len(statements)), sizes)
    found = np.full((len(statement), EDITED + 1), NOWHERE)
    found[:, ANCHOR] = places_in_runs(sizes)
    packs = [pack for one in statements if isinstance(one.anchors, Members) for pack in one.anchors.packs]
    is_packed = np.array([isinstance(one.anchors, Members) for one in statements])[statement]
    found[is_packed, SPAN], found[is_packed, PER_MILLE] = _unchanged(places, packs)
    found[:, EDITED] = False
    for at in np.flatnonzero(found[:, 0] == NOWHERE).tolist():
        anchor = statements[statement[at]].anchors[found[at, ANCHOR]]
        if there := places.find(anchor):
            found[at, SPAN], found[at, EDITED] = there
            found[at, PER_MILLE] = round(1000 * anchor.confidence) if isinstance(anchor, Member) else 1000
    answers = np.array([1000 * bool(one.hold.person) if one.hold.moved_by else NOWHERE for one in statements])[
        statement
    ]
    found[:, PER_MILLE] = np.where(answers == NOWHERE, found[:, PER_MILLE], answers)
    stands = found[:, 0] != NOWHERE
    return by_label(found.compress(stands, axis=0), statement[stands], len(statements))


def _unchanged(places: Places, packs: Sequence[Sequence[Any]]) -> tuple[Numbers, Numbers]:
    """The span of each packed member, in NOWHERE if its cell is not as it was, and its confidence."""
    numbers, sizes = list(chain.from_iterable(pack[3] for pack in packs)), [len(pack[3]) // 4 for pack in packs]
    row, start, checksum = (np.fromiter(numbers[at::4], np.int64) for at in range(3))
    column, length = np.array([(pack[2], len(pack[0])) for pack in packs], np.int64).reshape(-1, 2).repeat(sizes, 0).T
    spans = np.column_stack([places.find_unchanged(column, row, checksum), start, start + length])
    return spans, np.rint(1000 * np.fromiter(numbers[3::4], float)).astype(np.int64)


def _last_of_each(found: Numbers, statement: Numbers, statements: Sequence[Holds]) -> Held:
    """Of the statements about one span the last counts, as `overlaid` on the answers before it."""
    cell, within = cell_numbers(*found.T[:3]), paired(found[:, 3], found[:, 4])
    order = order_of(within)
    order = order[order_of(cell[order])]
    statement = statement[order]
    is_last = (np.diff(cell[order], append=-1) != 0) | (np.diff(within[order], append=-1) != 0)
    holds, hold = [one.hold for one in statements], statement.copy()
    is_answer = np.array([bool(one.moved_by) for one in holds], bool)[statement]
    for at in np.flatnonzero(is_answer & ~is_last).tolist():
        holds.append(overlaid(holds[hold[at]], holds[hold[at + 1]]))
        hold[at + 1] = len(holds) - 1
    return Held(found.take(order[is_last], axis=0), statement[is_last], hold[is_last], statements, holds)


def _for_engine(key: str, known: Known, answered: tuple[Span, ...], members: Collection[Span]) -> KnownPerson:
    """Where a listed name and its parts disagree, one of them was edited, and both are ways to write the person."""
    fields = known.fields
    name, others = Name(*(fields[part] for part in NAME[1:])), list(fields["other_names"])
    if fields.get("seeded") and not all(part in fields["name"] for part in name):
        others.append(fields["name"])
    return KnownPerson(
        key,
        name,
        tuple(map(read_name, others)),
        tuple(fields.get("identifiers", ())),
        frozenset(known.spellings),
        mentions=answered,
        members=members,
        whole=fields.get("whole", False),
        born=fields.get("born"),
        died=fields.get("died"),
        listed=fields.get("seeded", False),
    )

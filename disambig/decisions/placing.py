"""Finding the decided mentions in the tables of a run, and telling the engine of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from disambig.decisions.anchors import Anchor, Member, Places
from disambig.decisions.kinds import Holds, Reads
from disambig.decisions.resolve import NAME, Decided, Known, overlaid
from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.mentions import read_name
from disambig.engine.names import Name, Span
from disambig.index import Hold, Status
from disambig.table import NAME_ROLES, Role


class Held(NamedTuple):
    hold: Hold
    confidence: float
    anchor: Anchor | Member | None = None
    edited: bool = False  # as in `Spot`


class _Found(NamedTuple):
    """Where the anchors of one statement stand."""

    in_name_columns: dict[Span, Held]
    elsewhere: dict[Span, Held]


@dataclass
class Placed:
    decided: Decided
    places: Places
    holds: dict[Span, Held] = field(default_factory=dict)
    readings: dict[Span, Reads] = field(default_factory=dict)
    missing: Counter[int] = field(default_factory=Counter)  # for a decision, how many of its answers' cells are gone
    _corrected: dict[Span, Span] = field(default_factory=dict)  # each span that a mention had, with its present one

    @property
    def constraints(self) -> Constraints:
        """What the engine takes as evidence."""
        by_hold = defaultdict(list)
        for span, (hold, _, _, edited) in self.holds.items():
            if not edited:
                by_hold[hold].append(span)
        spans: dict[tuple[str, str], list[Span]] = defaultdict(list)
        for hold, own in by_hold.items():
            spans[hold.person and self.decided.standing(hold.person), hold.status] += own
        persons = (
            _for_engine(key, known, spans[key, Status.CONFIRMED], spans[key, Status.LINKED])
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

    def read(self, statement: Reads) -> None:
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
            earlier = [span for span, now in self._corrected.items() if now == before[0]]
            self._corrected |= dict.fromkeys([*earlier, before[0]], found[0])
        self.readings[found[0]] = statement

    def hold(self, statement: Holds) -> None:
        """In place of whatever holds these mentions so far. A corrected one keeps what was said of it."""
        found, elsewhere = self._found(statement)
        if elsewhere or not found.keys().isdisjoint(self._corrected):
            moved = {self._corrected.get(span, span): one for span, one in (found | elsewhere).items()}
            found = {
                span: one for span, one in moved.items() if self._role(span) in NAME_ROLES or span in self.readings
            }
        if not (hold := statement.hold).moved_by:
            self.holds |= found
            return
        for span, one in found.items():
            earlier = self.holds.get(span)
            self.holds[span] = one._replace(hold=overlaid(earlier.hold, hold)) if earlier else one
        if len(found) < len(statement.anchors):
            self.missing[hold.moved_by] += len(statement.anchors) - len(found)

    def _found(self, statement: Holds) -> _Found:
        found: _Found | None = self.places.remembered.get(statement)
        if found is None:
            found = self.places.remembered[statement] = _Found({}, {})
            hold = statement.hold
            for anchor in statement.anchors:
                if there := self.places.find(anchor):
                    span, edited = there
                    odds = anchor.confidence if isinstance(anchor, Member) and not hold.moved_by else bool(hold.person)
                    spans = found.in_name_columns if self._role(span) in NAME_ROLES else found.elsewhere
                    spans[span] = Held(hold, odds, anchor, edited)
        return found

    def _role(self, span: Span) -> Role:
        return self.places.tables[span.table].columns[span.column].role


def place(decided: Decided, places: Places) -> Placed:
    placed = Placed(decided, places)
    for reading in decided.readings:
        placed.read(reading)
    # As `overlaid` has it: the last answer counts, or else the first to vouch, or else the last sample.
    samples = [one for one in decided.holds if not one.hold.vouched_by]
    vouching = [one for one in reversed(decided.holds) if one.hold.only_vouches]
    for statement in (*samples, *vouching, *(one for one in decided.holds if one.hold.moved_by)):
        placed.hold(statement)
    return placed


def _for_engine(key: str, known: Known, answered: list[Span], members: list[Span]) -> KnownPerson:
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
        mentions=tuple(answered),
        members=tuple(members),
        whole=fields.get("whole", False),
        born=fields.get("born"),
        died=fields.get("died"),
        listed=fields.get("seeded", False),
    )

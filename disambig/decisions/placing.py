"""Finding the decided mentions in the tables of a run, and telling the engine of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from disambig.decisions.anchors import Anchor, Member, Places
from disambig.decisions.kinds import Holds, Reads
from disambig.decisions.resolve import NAME, Decided, Known, overlaid
from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.mentions import read_name
from disambig.engine.names import Name, Span
from disambig.index import Hold, Status
from disambig.table import NAME_ROLES, Role

_read_name = lru_cache(maxsize=100_000)(read_name)


class Held(NamedTuple):
    hold: Hold
    anchor: Anchor | Member
    edited: bool  # as in `Spot`


@dataclass
class Placed:
    decided: Decided
    places: Places
    holds: dict[Span, Held] = field(default_factory=dict)
    readings: dict[Span, Reads] = field(default_factory=dict)
    missing: Counter[int] = field(default_factory=Counter)  # for a decision, how many of its answers' cells are gone

    @property
    def constraints(self) -> Constraints:
        """What the engine takes as evidence."""
        spans: dict[tuple[str, bool], list[Span]] = defaultdict(list)
        for span, (hold, _, edited) in self.holds.items():
            if not edited:
                spans[hold.person or hold.status, hold.status == Status.CONFIRMED].append(span)
        families = defaultdict(list)
        for key in self.decided.persons:
            families[self.decided.standing(key)].append(key)
        persons = (
            _for_engine(key, self.decided.persons[key], [(spans[one, True], spans[one, False]) for one in family])
            for key, family in families.items()
        )
        columns = {key: (t, c) for t, keys in enumerate(self.places.keys) for c, key in enumerate(keys.columns)}
        return Constraints(
            tuple(persons),
            tuple(span for span, one in self.holds.items() if one.hold.status == Status.REJECTED and not one.edited),
            {span: Name(*one.anchor.name) for span, one in self.readings.items()},
            tuple(span for span, one in self.holds.items() if one.hold.status == Status.UNKNOWABLE and not one.edited),
            self.decided.apart,
            {columns[key]: yes for key, yes in self.decided.identifying.items() if key in columns},
        )

    def hold(self, statement: Holds) -> None:
        for anchor in statement.anchors:
            found = self.places.find(anchor)
            if found and self._may_stand(found[0]):
                span, edited = found
                hold = statement.hold
                if earlier := self.holds.get(span):
                    hold, edited = overlaid(earlier.hold, hold), edited and earlier.edited
                    anchor = earlier.anchor if hold is earlier.hold else anchor
                self.holds[span] = Held(hold, anchor, edited)
            elif statement.hold.moved_by:
                self.missing[statement.hold.moved_by] += 1

    def read(self, statement: Reads) -> None:
        """A mention may be added in any column that is not ignored. A corrected one keeps what was said of it."""
        found = self.places.find(statement.anchor)
        before = statement.replaces and self.places.find(statement.replaces)
        allowed = found and (self._may_stand(before[0]) if before else self._role(found[0]) != Role.IGNORED)
        if not found or found[1] or not allowed:
            self.missing[statement.by] += 1
            return
        if before:
            self.readings.pop(before[0], None)
            if held := self.holds.pop(before[0], None):
                self.holds[found[0]] = held._replace(edited=False)
        self.readings[found[0]] = statement

    def _may_stand(self, span: Span) -> bool:
        return self._role(span) in NAME_ROLES or span in self.readings

    def _role(self, span: Span) -> Role:
        return self.places.tables[span.table].columns[span.column].role


def place(decided: Decided, places: Places) -> Placed:
    placed = Placed(decided, places)
    for statement in decided.on_mentions:
        placed.hold(statement) if isinstance(statement, Holds) else placed.read(statement)
    return placed


def _for_engine(key: str, known: Known, spans: list[tuple[list[Span], list[Span]]]) -> KnownPerson:
    """Where a listed name and its parts disagree, one of them was edited, and both are ways to write the person."""
    fields = known.fields
    name, others = Name(*(fields[part] for part in NAME[1:])), list(fields["other_names"])
    if fields.get("seeded") and not all(part in fields["name"] for part in name):
        others.append(fields["name"])
    return KnownPerson(
        key,
        name,
        tuple(map(_read_name, others)),
        tuple(fields.get("identifiers", ())),
        frozenset(known.spellings),
        mentions=tuple(span for answered, _ in spans for span in answered),
        members=tuple(span for _, members in spans for span in members),
        whole=fields.get("whole", False),
        born=fields.get("born"),
        died=fields.get("died"),
        listed=fields.get("seeded", False),
    )

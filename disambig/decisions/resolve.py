"""From the log to what holds now. It needs no database, no tables and no earlier index."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from disambig.decisions.kinds import (
    AGREEING,
    Covers,
    Defers,
    Entry,
    Holds,
    Identifies,
    Joins,
    Kind,
    Knows,
    Parts,
    Reads,
    Sets,
    Statement,
)
from disambig.engine.identifiers import normalised
from disambig.index import IDENTITY, Hold, Status
from disambig.questions.trust import Answer

NAME = IDENTITY[:5]  # the name with its parts


@dataclass
class Known:
    """A person whom decisions name. The engine no longer renames it."""

    proposed: Sequence[Any]  # the values of IDENTITY when a decision first named it
    fields: dict[str, Any]  # those values and whatever experts have set
    spellings: set[str] = field(default_factory=set)
    dropped: set[str] = field(default_factory=set)
    successor: str = ""

    @property
    def is_named_by_hand(self) -> bool:
        return bool(self.fields.get("seeded")) or self.fields["name"] != self.proposed[0]

    def take_in(self, other: "Known", with_name: bool) -> None:
        """Whichever name gives way stays as another name, if somebody typed it."""
        ours, theirs, losing = self.fields, other.fields, self if with_name else other
        typed = [losing.fields["name"]] if losing.is_named_by_hand else []
        if with_name:
            ours |= {part: theirs[part] for part in NAME}
        names = _distinct(ours["other_names"], theirs["other_names"], typed)
        ours["other_names"] = [name for name in names if name != ours["name"]]
        ours["identifiers"] = list(normalised(chain(ours.get("identifiers", ()), theirs.get("identifiers", ()))))
        ours["note"] = "\n".join(_distinct(*(one.get("note", "").split("\n") for one in (ours, theirs))))
        ours["new_from"] = max(ours.get("new_from", 0), theirs.get("new_from", 0))
        for fact in ("born", "died", "confirmed", "seeded"):
            if theirs.get(fact) and not ours.get(fact):
                ours[fact] = theirs[fact]
        self.spellings |= other.spellings
        self.dropped |= other.dropped


@dataclass
class Decided:
    """All that the decisions in force say. The lists are in the order of the log."""

    persons: dict[str, Known] = field(default_factory=dict)
    holds: list[Holds] = field(default_factory=list)
    readings: list[Reads] = field(default_factory=list)
    rules: list[Covers] = field(default_factory=list)
    parted: list[Parts] = field(default_factory=list)
    identifying: dict[int, bool] = field(default_factory=dict)  # by the column's key
    deferred: dict[str, Defers] = field(default_factory=dict)  # by the question's key
    answers: list[Answer] = field(default_factory=list)  # to the engine's yes-or-no questions

    def standing(self, key: str) -> str:
        """The id that a known one leads to."""
        while successor := self.persons[key].successor:
            key = successor
        return key

    @property
    def apart(self) -> frozenset[frozenset[str]]:
        return frozenset(frozenset(map(self.standing, pair)) for pair in self.parted)

    def take(self, statement: Statement) -> None:
        match statement:
            case Holds():
                self.holds.append(statement)
            case Reads():
                self.readings.append(statement)
            case Knows(subject, afresh):
                if not (known := self.persons.get(subject.key)):
                    fields = dict(zip(IDENTITY, subject.proposed, strict=True))
                    known = self.persons[subject.key] = Known(subject.proposed, fields)
                if afresh:
                    known.spellings.clear()
                known.spellings.update(subject.spellings)
            case Covers(scope, hold):
                self.rules.append(statement)
                self.persons[hold.person].spellings |= (
                    {str(scope)} if scope.column is None and scope.title is None else set()
                )
            case Joins(keys, name_of):
                self._join(keys, name_of)
            case Parts():
                self.parted.append(statement)
            case Sets(key, fields, dropped):
                self.persons[key].fields |= fields
                self.persons[key].dropped.update(dropped)
            case Identifies(column, yes):
                self.identifying[column] = yes
            case Defers(question):
                self.deferred[question] = statement

    def _join(self, keys: Sequence[str], name_of: str) -> None:
        kept = self.persons[keys[0]]
        kept.fields["whole"] = True
        for key in keys[1:]:
            kept.take_in(self.persons[key], with_name=key == name_of)
            self.persons[key].successor = keys[0]


def resolve(log: Iterable[Entry]) -> Decided:
    decided = Decided()
    for entry in in_force(log):
        for statement in entry.statements:
            decided.take(statement)
        if entry.queue in AGREEING and entry.kind != Kind.DEFER and entry.shown.get("probability") is not None:
            decided.answers.append(Answer(entry.queue, entry.shown, entry.kind == AGREEING[entry.queue]))
    return decided


def in_force(log: Iterable[Entry]) -> list[Entry]:
    entries = list(log)
    undone = {entry.retracts for entry in entries}
    return [entry for entry in entries if not entry.retracts and entry.id not in undone]


def overlaid(earlier: Hold, later: Hold) -> Hold:
    """What holds for a mention after both. A confirmed mention stays confirmed when it moves."""
    if later.moved_by and later.vouched_by:
        moves = earlier.status == Status.CONFIRMED and later.status == Status.LINKED
        return later._replace(status=Status.CONFIRMED) if moves else later
    if earlier.vouched_by:
        return earlier
    return earlier if earlier.moved_by and not (later.moved_by or later.vouched_by) else later


def _distinct(*texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, chain(*texts))))

"""The kinds of decision, and what each says. No other code knows what a kind means.

A decision is turned into a few plain statements. Runs, clicks and labels all work from those.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from disambig.decisions.anchors import Anchor, Member, Members, Scope, anchors_of
from disambig.index import Hold, Status


class Kind(StrEnum):
    ASSIGN = "assign"
    NEW_PERSON = "new person"
    NOT_A_PERSON = "not a person"
    UNKNOWABLE = "cannot be known"
    ADD_MENTION = "add a mention"
    CORRECT = "correct"
    RULE = "rule"
    CONFIRM = "confirm"
    MERGE = "merge"
    ACCEPT = "accept"  # merges and answers for several members of a list of people at once
    KEEP_APART = "keep apart"
    SPLIT = "split"
    KEEP_WHOLE = "keep whole"
    EDIT = "edit"
    SEED = "seed"
    IDENTIFY = "identify"  # whether a column's values identify people
    DEFER = "defer"
    RETRACT = "retract"


class Subject(NamedTuple):
    """A person whom a decision names, as they stood then."""

    key: str
    identity: Sequence[Any]  # the values of IDENTITY
    proposed: Sequence[Any]  # the same before any edit
    spellings: Collection[str] = ()  # those that no other person had
    members: Sequence[Member] = ()  # a sample; or, if the decision vouches for them, all that none had before


@dataclass(frozen=True)
class Entry:
    """One decision of the log."""

    id: int
    kind: str
    anchors: Sequence[Anchor] = ()
    subjects: Sequence[Subject] = ()  # the first is the one that mentions go to
    details: Mapping[str, Any] = field(default_factory=dict)
    queue: str = ""
    shown: Mapping[str, Any] = field(default_factory=dict)
    retracts: int | None = None

    @cached_property
    def statements(self) -> list["Statement"]:
        """What it says, in the order in which that takes effect."""
        return list(_statements(self))


class Knows(NamedTuple):
    """This person is in the index under this id and name."""

    subject: Subject
    afresh: bool = False  # it has lost the spellings that the subject lacks


@dataclass(frozen=True, eq=False)
class Holds:
    anchors: Sequence[Anchor] | Sequence[Member]
    hold: Hold


class Covers(NamedTuple):
    """The mentions in a scope that nobody has vouched for, now and in later uploads."""

    scope: Scope
    hold: Hold
    among: str = ""  # only those of this person


class Reads(NamedTuple):
    anchor: Anchor  # a mention, with its parts
    by: int
    replaces: Anchor | None = None


class Joins(NamedTuple):
    keys: Sequence[str]  # the first keeps its id
    name_of: str = ""  # whose name stays, if not the first's
    witnesses: Sequence[Anchor] = ()  # mentions from the sides that it brings together, if the members do not show them


class Parts(NamedTuple):
    key: str
    other: str


class Sets(NamedTuple):
    key: str
    fields: Mapping[str, Any]
    dropped: Sequence[str] = ()  # identifiers that are not this person's, though a cell may give them


class Identifies(NamedTuple):
    column: int
    yes: bool


class Defers(NamedTuple):
    question: str
    note: str
    by: int


Statement = Knows | Holds | Covers | Reads | Joins | Parts | Sets | Identifies | Defers

# For each kind, the later kinds that rest on it if they name one of its persons.
RESTING: dict[str, Collection[Kind]] = {
    **dict.fromkeys([Kind.NEW_PERSON, Kind.MERGE, Kind.ACCEPT, Kind.SPLIT, Kind.SEED], tuple(Kind)),
    Kind.EDIT: [Kind.EDIT, Kind.SEED, Kind.MERGE, Kind.ACCEPT, Kind.KEEP_WHOLE, Kind.CONFIRM],
    Kind.CONFIRM: [Kind.CONFIRM, Kind.MERGE, Kind.ACCEPT, Kind.NOT_A_PERSON],
    Kind.KEEP_WHOLE: [Kind.SPLIT, Kind.MERGE, Kind.ACCEPT],
    Kind.KEEP_APART: [Kind.MERGE, Kind.ACCEPT],
}
PARTING = (Kind.KEEP_APART, Kind.SPLIT)  # their two subjects are different persons
LABELLING = {*Kind} - {Kind.CONFIRM, Kind.EDIT, Kind.SEED, Kind.IDENTIFY, Kind.DEFER, Kind.RETRACT}  # of mentions
AGREEING = {"duplicates": Kind.MERGE, "namesakes": Kind.SPLIT, "leftovers": Kind.NOT_A_PERSON}  # with a queue's doubt


def _statements(entry: Entry) -> Iterator[Statement]:
    if entry.kind != Kind.CORRECT:  # it names the mention's person only for that person's history
        yield from (Knows(subject, entry.kind == Kind.SPLIT) for subject in entry.subjects)
    yield from _on_mentions(entry)
    yield from _on_persons(entry)
    for key, identity, proposed, members in entry.details.get("namesakes", ()):  # they are to stay as they were
        yield Knows(Subject(key, identity, proposed))
        yield Holds(Members(members), Hold(Status.LINKED, key))


def _on_mentions(entry: Entry) -> Iterator[Statement]:
    id, anchors, subjects, details = entry.id, entry.anchors, entry.subjects, entry.details
    match entry.kind:
        case Kind.ASSIGN | Kind.NEW_PERSON:
            yield from _samples(entry)
            yield Holds(anchors, Hold(Status.CONFIRMED, subjects[0].key, id, id))
        case Kind.NOT_A_PERSON:
            yield Holds(anchors, Hold(Status.REJECTED, "", id, id))
            yield from (Sets(one.key, {"confirmed": False, "seeded": False}) for one in subjects)
        case Kind.UNKNOWABLE:
            yield Holds(anchors, Hold(Status.UNKNOWABLE, "", id, id))
        case Kind.ADD_MENTION:
            yield from (Reads(anchor, id) for anchor in anchors)
        case Kind.CORRECT:
            yield Reads(anchors[1], id, replaces=anchors[0])
        case Kind.RULE:
            yield from _samples(entry)
            yield Holds(anchors, Hold(Status.LINKED, subjects[0].key, id, id))
            yield Covers(Scope(**details), Hold(Status.LINKED, subjects[0].key, id))
        case Kind.IDENTIFY:
            yield Identifies(details["column"], details["identifies"])
        case Kind.DEFER:
            yield Defers(details["question"], details["note"], id)


def _on_persons(entry: Entry) -> Iterator[Statement]:
    details, keys = entry.details, [subject.key for subject in entry.subjects]
    match entry.kind:
        case Kind.CONFIRM:
            yield from _vouched(entry, entry.subjects)
            yield from (Sets(key, {"confirmed": True, "new_from": details["new_from"], "whole": True}) for key in keys)
        case Kind.MERGE | Kind.KEEP_WHOLE:
            yield from _vouched(entry, entry.subjects)
            yield Joins(keys, details.get("name_of", ""), anchors_of(details.get("witnesses", ())))
        case Kind.ACCEPT:
            yield from _vouched(entry, entry.subjects)
            yield from (Joins(joined) for joined in details["joined"])
            for key, (start, stop) in details["answered"].items():
                yield Holds(entry.anchors[start:stop], Hold(Status.CONFIRMED, key, entry.id, entry.id))
        case Kind.KEEP_APART:
            yield from _samples(entry)
            yield Parts(*keys)
        case Kind.SPLIT:
            yield from _split(entry)
        case Kind.EDIT | Kind.SEED:
            yield from _samples(entry)
            dropped = details.get("dropped", {})
            yield from (Sets(key, fields, dropped.get(key, ())) for key, fields in details["changes"].items())


def _split(entry: Entry) -> Iterator[Statement]:
    new, source = entry.subjects
    leaving = Hold(Status.LINKED, new.key, entry.id, entry.id)
    yield Holds(entry.anchors, leaving)
    yield Holds(new.members, leaving)
    yield from _vouched(entry, [source])
    for spelling in entry.details["spellings"]:
        yield Covers(Scope(spelling), leaving._replace(vouched_by=None), among=source.key)
    yield Sets(source.key, {"whole": False})
    yield Parts(new.key, source.key)


def _samples(entry: Entry) -> Iterator[Holds]:
    return (Holds(one.members, Hold(Status.LINKED, one.key)) for one in entry.subjects)


def _vouched(entry: Entry, subjects: Sequence[Subject]) -> Iterator[Holds]:
    return (Holds(one.members, Hold(Status.LINKED, one.key, vouched_by=entry.id)) for one in subjects)

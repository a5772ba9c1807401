"""What the engine makes of tables and constraints. Persons and mentions are referred to by position."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from disambig.engine.names import Floats, Ints, Mentions, Name

AMBIGUOUS = -1


class Person(NamedTuple):
    name: Name
    display: str  # the fullest well-attested spelling, in its proper case and natural order
    other_names: tuple[str, ...] = ()
    id: str = ""  # a known person's; the others get theirs in the last stage of `propose`
    identifiers: tuple[str, ...] = ()  # those that the cells give, each "scheme:value"
    born: int | None = None  # the years that the cells give
    died: int | None = None


class Candidate(NamedTuple):
    person: int
    probability: float  # what a mention's candidates leave of 1 belongs to someone not yet listed
    reasons: tuple[str, ...] = ()


class Duplicate(NamedTuple):
    """Two persons who may be one."""

    person: int
    other: int
    probability: float
    reasons: tuple[str, ...] = ()
    ask: bool = False  # relatives differ so, and share their rows too: only an expert may join them


class ContextGroup(NamedTuple):
    mentions: Sequence[int]
    marks: tuple[str, ...]  # what sets it apart, in plain words: "with Ann Lee", "Venue: VLDB", "1973 to 1981"


class Split(NamedTuple):
    """One person who may be several: its mentions by context, the largest group first."""

    person: int
    groups: tuple[ContextGroup, ...]
    probability: float  # that they are several people; a low one is shown on the person's page but not asked


class ColumnQuestion(NamedTuple):
    """A column that may identify the people of another, or may only number the rows."""

    table: int
    column: int
    identifies: int  # the column of people
    persons: tuple[int, ...]  # those whom it would split
    probability: float  # that it identifies them


@dataclass(frozen=True)
class Proposal:
    mentions: Mentions
    persons: list[Person]
    person: Ints  # for each mention: its person, or AMBIGUOUS
    confidence: Floats  # for each mention: the probability of its link, or of its best candidate
    reasons: Sequence[str]  # for each mention: why it is linked, in plain words; may be worded on demand
    candidates: Mapping[int, tuple[Candidate, ...]]  # for each ambiguous mention, best first
    duplicates: Sequence[Duplicate] = ()
    splits: Sequence[Split] = ()
    columns: Sequence[ColumnQuestion] = ()

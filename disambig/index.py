"""A whole index in memory: a proposal with the decisions enforced, and the questions that are left.

The command exports it, and the browser stores it. Persons and mentions are referred to by position.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from disambig.engine.names import Floats, Span
from disambig.engine.numbering import paired
from disambig.engine.proposal import AMBIGUOUS, Candidate, Proposal
from disambig.engine.spans import NOWHERE
from disambig.table import Table

Mask = NDArray[np.bool_]
IDENTITY = ("name", "first", "middle", "last", "suffix", "other_names")


class Status(StrEnum):
    LINKED = "linked"
    AMBIGUOUS = "ambiguous"
    CONFIRMED = "confirmed"
    UNKNOWABLE = "unknowable"
    REJECTED = "rejected"  # not a person
    ABSENT = "absent"  # stored only: the decision that added it has been undone


class Queue(StrEnum):
    AMBIGUOUS = "ambiguous"
    DUPLICATES = "duplicates"
    NAMESAKES = "namesakes"
    LEFTOVERS = "leftovers"


class Hold(NamedTuple):
    """What decisions say of a mention, whatever the engine proposes.

    An answer both moves and vouches. A rule only moves, and a confirmation only vouches. With neither, the mention is
    a sample that shows whom a decision meant.
    """

    status: str
    person: str = ""  # the id that the decision named; it may have been merged since
    moved_by: int | None = None  # the decision that gave the mention this person or status
    vouched_by: int | None = None  # the decision that keeps it there, out of the reach of rules and wide answers

    @property
    def only_vouches(self) -> bool:
        return bool(self.vouched_by) and not self.moved_by


class Holding(NamedTuple):
    """What holds each mention."""

    holds: Sequence[Hold]
    of_mention: NDArray[np.integer]  # a position in `holds`, or NOWHERE if the mention is free

    @property
    def held(self) -> Mask:
        return self.of_mention > NOWHERE

    def where(self, test: Callable[[Hold], object]) -> Mask:
        mask: Mask = np.array([*map(test, self.holds), False], bool)[self.of_mention]
        return mask


class Curation(NamedTuple):
    """What experts have said of a person, beyond its names, identifiers and dates."""

    proposed: Sequence[Any] = ()  # the values of IDENTITY before any edit
    note: str = ""
    confirmed: bool = False
    new_from: int = 0  # rows with a key from here on came after it was confirmed
    seeded: bool = False
    whole: bool = False  # it is not asked whether it is several people


class Question(NamedTuple):
    queue: Queue
    text: str
    gain: float  # how much an answer is expected to put right
    persons: tuple[int, ...] = ()  # whom it is about, or the two likeliest answers
    probability: float | None = None  # that they are the same; that it is several; that it is no person
    reasons: tuple[str, ...] = ()
    candidates: Sequence[Candidate] = ()  # of an ambiguous mention, the further matches beside a pair, or examples
    span: Span | None = None
    mention: int | None = None
    kind: str = ""  # of leftover text: "unread", "doubtful" or "garbled"; among the namesakes, "column"
    like: Sequence[Span] = ()  # the other finds that one answer may serve
    column: tuple[int, int] | None = None  # the table and the column that may identify people


@dataclass(frozen=True, repr=False)
class Index:
    tables: Sequence[Table]
    proposal: Proposal  # its mentions include those that are "not a person"
    doubtful: Mask  # for each mention: whether the engine doubts that it is a person
    holding: Holding
    read_by: Mapping[int, int] = field(default_factory=dict)  # for a mention, the decision that added or corrected it
    curated: Mapping[str, Curation] = field(default_factory=dict)  # by id
    successors: Mapping[str, str] = field(default_factory=dict)  # of each id that was merged away
    unlisted: Collection[int] = frozenset()  # the persons that only keep their id from being forgotten
    questions: Sequence[Question] = ()

    @cached_property
    def sizes(self) -> list[int]:
        """How many mentions each person has."""
        person = self.proposal.person
        return list(np.bincount(person[person != AMBIGUOUS], minlength=len(self.proposal.persons)).tolist())

    @cached_property
    def spellings(self) -> list[dict[str, int]]:
        """For each person, how many of its mentions have each text."""
        person, mentions = self.proposal.person, self.proposal.mentions
        pairs = paired(person[person != AMBIGUOUS], mentions.spelling[person != AMBIGUOUS])
        counts: list[dict[str, int]] = [{} for _ in self.proposal.persons]
        for pair, size in zip(*(found.tolist() for found in np.unique(pairs, return_counts=True)), strict=True):
            own, text = counts[pair >> 32], mentions.spellings[pair & 0xFFFFFFFF].text
            own[text] = own.get(text, 0) + size
        return counts

    @cached_property
    def certainty(self) -> Floats:
        """For each mention, the probability that it is a person."""
        mentions = self.proposal.mentions
        return np.where(self.vouched, 1.0, np.array([one.certainty for one in mentions.spellings])[mentions.spelling])

    @cached_property
    def link_odds(self) -> Floats:
        """For each mention, the probability of its link if it is a person."""
        return np.minimum(self.proposal.confidence / self.certainty, 1.0)

    @cached_property
    def vouched(self) -> Mask:
        return self.holding.where(lambda hold: hold.vouched_by)

    def having(self, status: Status) -> Mask:
        """The mentions that an expert has given this status."""
        return self.holding.where(lambda hold: hold.status == status)

"""What the user tells the engine: the settings, and the decisions in force. Spans match mentions by overlap."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the command reads its options before it loads NumPy
    from disambig.engine.baseline import Switches
    from disambig.engine.names import Name, Span


class Method(StrEnum):
    DEFAULT = "default"
    BASELINE = "baseline"
    PAPER = "paper"


class Namesakes(StrEnum):
    AUTO = "auto"
    SPLIT = "split"
    KEEP = "keep"


@dataclass(frozen=True)
class Settings:
    method: Method = Method.DEFAULT
    namesakes: Namesakes = Namesakes.AUTO
    switches: Switches | None = None  # of the baseline, which the paper's method starts with too


@dataclass(frozen=True)
class KnownPerson:
    """Someone whom an expert has decided on, or whom a list has seeded.

    The proposal holds each under this id, even with no mention left, and never joins two of them.
    """

    id: str
    name: Name
    other_names: tuple[Name, ...] = ()
    identifiers: tuple[str, ...] = ()
    spellings: frozenset[str] = frozenset()  # those that were this person's alone; a short one may fit others too
    mentions: tuple[Span, ...] = ()  # an expert answered for these: they are this person's, and evidence for the rest
    members: Collection[Span] = ()  # others that are this person's: all that an expert vouched for, or else a sample
    whole: bool = False  # an expert merged or confirmed it, or refused its split: it is not split again
    born: int | None = None
    died: int | None = None
    listed: bool = False  # it comes from a list of people


@dataclass(frozen=True)
class Constraints:
    persons: tuple[KnownPerson, ...] = ()
    not_persons: tuple[Span, ...] = ()
    readings: Mapping[Span, Name] = field(default_factory=dict)  # mentions that an expert added or corrected
    unknowable: tuple[Span, ...] = ()  # these stay ambiguous, and are evidence for nobody
    apart: frozenset[frozenset[str]] = frozenset()  # pairs of known persons' ids that an expert has told apart
    # By table and column: whether an expert has said that its values identify people.
    identifying: Mapping[tuple[int, int], bool] = field(default_factory=dict)

"""A name in a piece of text."""

from enum import StrEnum
from typing import NamedTuple

from disambig.engine.names import Name

DOUBTED = 0.6  # the certainty of a name with a mark of doubt
make = tuple.__new__  # half the time of a named tuple's own constructor, for what is made for every name


class Form(StrEnum):
    NATURAL = "natural"  # Susan Baker
    COMMA = "comma"  # Baker, Susan
    REVERSED = "reversed"  # Baker Susan
    LONE = "lone"  # Baker
    RULER = "ruler"  # Queen Mary Anne, who has no surname
    SHARED = "shared"  # Susan, in "Susan and Tom Baker"
    FIXED = "fixed"  # read by a rule of its own, so it tells nothing of other names: susan.baker@, 王小明
    LEFTOVER = "leftover"  # like a name, but not enough so


class Found(NamedTuple):
    start: int
    end: int
    name: Name
    form: Form
    certainty: float = 1.0
    other_names: tuple[Name, ...] = ()
    address: str = ""
    life_dates: str = ""

    def moved(self, by: int) -> "Found":
        return make(Found, (self[0] + by, self[1] + by, *self[2:])) if by else self

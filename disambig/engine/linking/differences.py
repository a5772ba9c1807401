"""The ways in which two names of one person differ. Each is a bit, so that a set of them is one integer."""

from functools import cache
from math import prod
from typing import NamedTuple


class Difference(NamedTuple):
    rate: float  # the share of persons who are also written this way, before the file is seen
    reason: str


DIFFERENCES: dict[int, Difference] = {}


def _difference(rate: float, reason: str) -> int:
    bit = 1 << len(DIFFERENCES)
    DIFFERENCES[bit] = Difference(rate, reason)
    return bit


INITIAL = _difference(0.2, "the initial fits")
SURNAME_ONLY = _difference(0.15, "the surname fits")
GIVEN_ONLY = _difference(0.05, "the given name fits")
LAST_INITIAL = _difference(0.03, "the surname's initial fits")
MIDDLE = _difference(0.1, "a middle name is left out or shortened")
GENERATION = _difference(0.03, "only one has a generation or number")
OTHER_ADDRESS = _difference(0.15, "another address")
OTHER_PART = _difference(0.2, "a given name read as a surname, or the reverse")
CALL_NAME = _difference(0.01, "goes by a middle name")
SECOND_SURNAME = _difference(0.05, "a second surname is left out")
FIRST_SURNAME = _difference(0.01, "the first of two surnames is left out")
PARTICLE = _difference(0.05, "the particle differs")
ORDER = _difference(0.03, "the same words in another order")
SPELLING = _difference(0.03, "spelt differently, spoken alike")
NICKNAME = _difference(0.03, "a nickname or another form of the given name")
SLIP = _difference(0.03, "one slip of the keyboard apart")
HANDLE = _difference(0.05, "the handle or address is made of the name")
NO_TITLE = _difference(0.03, "only one has a title")
TITLE = _difference(0.02, "the titles differ")
SIMILAR = _difference(0.003, "the names are alike, but not the same")
OTHER_SURNAME = _difference(0.003, "one of two surnames differs")
CONFLICT = _difference(0.001, "a middle name differs")
SHARED_ADDRESS = _difference(0.02, "different names at the same address")
NEW_SURNAME = _difference(0.002, "the same given names, so the surname may have changed")

# A name that differs in no other way fits to the letter. Everyone it fits so is a candidate, however unlikely.
LITERAL = INITIAL | SURNAME_ONLY | GIVEN_ONLY | LAST_INITIAL | MIDDLE | GENERATION | OTHER_ADDRESS | OTHER_PART
# These are for the expert to judge, however likely.
DOUBTFUL = SIMILAR | OTHER_SURNAME | CONFLICT | SHARED_ADDRESS | NEW_SURNAME


@cache
def reasons(differences: int) -> tuple[str, ...]:
    found = tuple(difference.reason for bit, difference in DIFFERENCES.items() if differences & bit)
    return found or ("the same name",)


@cache
def usual_rate(differences: int) -> float:
    return prod(difference.rate for bit, difference in DIFFERENCES.items() if differences & bit)

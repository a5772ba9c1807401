"""The ways in which two names of one person differ. Each is a bit, so that a set of them is one integer."""

from collections.abc import Callable
from functools import cache
from math import inf, prod
from typing import NamedTuple

from disambig.engine.linking.forms import Form


class Difference(NamedTuple):
    rate: float  # of the persons open to it, the share who are also written this way, before the file is seen
    reason: str
    open_to: Callable[[Form], object] | float  # whose name can differ so, or what share of all names can
    ceiling: float  # the highest odds that a name which differs so can reach


DIFFERENCES: dict[int, Difference] = {}


def _difference(rate: float, reason: str, open_to: Callable[[Form], object] | float = 1, ceiling: float = inf) -> int:
    bit = 1 << len(DIFFERENCES)
    DIFFERENCES[bit] = Difference(rate, reason, open_to, ceiling)
    return bit


INITIAL = _difference(0.2, "the initial fits")
SURNAME_ONLY = _difference(0.15, "the surname fits")
GIVEN_ONLY = _difference(0.03, "the given name fits")
RULER = _difference(0.5, "the given name fits, with its title or number", lambda form: form.marks.ranks)
LAST_INITIAL = _difference(0.03, "the surname's initial fits")
MIDDLE = _difference(0.2, "a middle name is left out or shortened", lambda form: form.given[1:])
GENERATION = _difference(0.2, "only one has a generation or number", lambda form: form.marks.generation)
OTHER_ADDRESS = _difference(0.15, "another address")
OTHER_PART = _difference(0.3, "a given name read as a surname, or the reverse", 0.02)
CALL_NAME = _difference(0.03, "goes by a middle name", lambda form: form.given[1:])
SECOND_SURNAME = _difference(0.3, "a second surname is left out", lambda form: form.last[1:])
FIRST_SURNAME = _difference(0.08, "the first of two surnames is left out", lambda form: form.last[1:])
PARTICLE = _difference(0.3, "the particle differs", lambda form: form.particles)
ORDER = _difference(0.1, "the same words in another order", 0.2)
SPELLING = _difference(0.1, "spelt differently, spoken alike", 0.15)
NICKNAME = _difference(0.2, "a nickname or a short form of the given name", 0.2)
SLIP = _difference(0.03, "one slip of the keyboard apart")
HANDLE = _difference(0.05, "the handle or address is made of the name")
NO_TITLE = _difference(0.1, "only one has a title", lambda form: form.marks.ranks)
TITLE = _difference(0.1, "the titles differ", lambda form: form.marks.ranks)
# A Jr. is so called because someone else has the name, however rare it is.
JUNIOR = _difference(0.2, "only one has a generation", lambda form: form.marks.generation, ceiling=0.6)
SENIOR = _difference(0.2, "only one is called the elder", lambda form: form.marks.generation, ceiling=2.5)
TITLE_ALONE = _difference(0.1, "only a title or number tells them apart", lambda form: form.marks.ranks, ceiling=1.5)
SIMILAR = _difference(0.01, "the names are alike, but not the same", ceiling=1.0)
TRANSLATION = _difference(0.05, "two forms of one given name", 0.2, ceiling=1.5)
ENDING = _difference(0.003, "the endings differ, as a sister's and a brother's do", ceiling=0.25)
OTHER_SURNAME = _difference(0.03, "one of two surnames differs", lambda form: form.last[1:], ceiling=1.0)
CONFLICT = _difference(0.003, "a middle name differs", lambda form: form.given[1:], ceiling=0.6)
CUT_SHORT = _difference(0.5, "one name is a part of the other", 0.02, ceiling=1.0)
SHARED_ADDRESS = _difference(0.02, "different names at the same address", ceiling=1.0)

SHORTENED = INITIAL | SURNAME_ONLY | GIVEN_ONLY | LAST_INITIAL
# A name that differs in no other way fits to the letter.
LITERAL = SHORTENED | RULER | MIDDLE | GENERATION | JUNIOR | SENIOR | OTHER_ADDRESS | OTHER_PART
# These are for the expert to judge, however likely.
ALIKE = SIMILAR | TRANSLATION | ENDING
DOUBTFUL = TITLE_ALONE | ALIKE | OTHER_SURNAME | CONFLICT | CUT_SHORT | SHARED_ADDRESS


@cache
def ceiling(differences: int) -> float:
    return min((difference.ceiling for bit, difference in DIFFERENCES.items() if differences & bit), default=inf)


@cache
def reasons(differences: int) -> tuple[str, ...]:
    found = tuple(difference.reason for bit, difference in DIFFERENCES.items() if differences & bit)
    return found or ("the same name",)


@cache
def usual_rate(differences: int) -> float:
    return prod(difference.rate for bit, difference in DIFFERENCES.items() if differences & bit)

"""Possible duplicates whose surname has changed, by marriage or with a new territory. Only an expert can tell."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from disambig.engine.linking import differences as d
from disambig.engine.linking.forms import Form, Shape, Words
from disambig.engine.linking.grouping import LEAST_DUPLICATE, Grouping
from disambig.engine.linking.words import sound
from disambig.engine.proposal import Duplicate

RESPELT = d.SPELLING | d.NICKNAME | d.PARTICLE | d.CALL_NAME | d.SECOND_SURNAME
MOST_BEARERS = 6
MOST_LIKELY = 0.25
REASONS = ("the same given names, so the surname may have changed",)


def renamed(grouping: Grouping) -> Iterator[Duplicate]:
    """Surnames change in files that span lives, and those show themselves by how freely they spell."""
    groups = grouping.groups
    freedom = sum(bool(group.differences & RESPELT) for group in groups) / (len(groups) + 20)
    if freedom < LEAST_DUPLICATE / 2:
        return
    asked = {duplicate[:2] for duplicate in grouping.duplicates}
    bearers: dict[Words, dict[int, Form]] = defaultdict(dict)
    for person, group in enumerate(groups):
        for form in (anchor.forms[0] for anchor in group.anchors if anchor.shape is Shape.FULL):
            bearers[tuple(map(sound, form.given))].setdefault(person, form)
    for alike in (alike for alike in bearers.values() if 1 < len(alike) <= MOST_BEARERS):
        for (one, a), (other, b) in combinations(alike.items(), 2):
            probability = min(MOST_LIKELY, freedom * _liability(a, b) / (len(alike) - 1))
            if probability >= LEAST_DUPLICATE and (one, other) not in asked:
                asked.add((one, other))
                yield Duplicate(one, other, probability, REASONS)


def _liability(a: Form, b: Form) -> float:
    if a.last == b.last or a.marks.contradict(b.marks):
        return 0
    sex = a.marks.sex or b.marks.sex
    if sex == "f" or (not sex and a.given[0].endswith(("a", "e"))):
        return 3
    return 1 if a.marks.ranks & b.marks.ranks else 0.1

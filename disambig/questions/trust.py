"""How far the engine's odds have held in this project, going by the answers to its yes-or-no questions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

Outcome = tuple[float, bool]  # the probability that was shown, and whether the doubt proved right
PRIOR = 2  # answers of each sort that count as having gone the way the engine expected


class Answer(NamedTuple):
    queue: str
    shown: Mapping[str, Any]  # what the question's card offered
    agrees: bool  # whether the engine's doubt proved right


@dataclass(frozen=True)
class Trust:
    factors: dict[tuple[str, ...], float]  # on the odds: for each queue, and on top of that for each set of reasons
    answered: set[frozenset[str]]  # the pairs of keys that duplicates questions were about
    seen: set[frozenset[str]]  # these, and the pairs that were offered beside them
    stayed: set[tuple[str, ...]]  # a person's key and the first mark of a group that was proposed to leave, and stayed

    def probability(self, queue: str, proposed: float, reasons: Sequence[str] = ()) -> float:
        if (queue,) not in self.factors:
            return proposed
        return _shifted(proposed, self.factors[queue,] * self.factors.get((queue, _sort(tuple(reasons))), 1))


def trust(answers: Iterable[Answer]) -> Trust:
    outcomes: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    answered, seen, stayed = set(), set(), set()
    for one in answers:
        for offer in (one.shown, *one.shown.get("also", ())):
            yes = one.agrees and offer.get("key") == one.shown.get("chosen")
            outcomes[one.queue][_sort(tuple(offer.get("reasons", ())))].append((offer["probability"], yes))
            seen.add(frozenset(offer.get("persons", ())))
        answered.add(frozenset(one.shown.get("persons", ())))
        if one.shown.get("stayed"):
            stayed.add((*one.shown["persons"], *one.shown["contexts"][1][1][:1]))
    return Trust(_factors(outcomes), answered, seen, stayed)


def _factors(outcomes: dict[str, dict[str, list[Outcome]]]) -> dict[tuple[str, ...], float]:
    factors: dict[tuple[str, ...], float] = {}
    for queue, sorts in outcomes.items():
        factors[queue,] = overall = _factor([outcome for alike in sorts.values() for outcome in alike])
        for sort, alike in sorts.items():
            factors[queue, sort] = _factor([(_shifted(shown, overall), yes) for shown, yes in alike])
    return factors


def _factor(outcomes: Sequence[Outcome]) -> float:
    """The odds of a yes as they turned out, over the odds that were expected."""
    expected, yes, total = sum(shown for shown, _ in outcomes), sum(yes for _, yes in outcomes), len(outcomes)
    return (yes + PRIOR) / (expected + PRIOR) * (total - expected + PRIOR) / (total - yes + PRIOR)


def _shifted(probability: float, factor: float) -> float:
    return probability * factor / (probability * factor + 1 - probability)


@lru_cache(maxsize=100_000)
def _sort(reasons: tuple[str, ...]) -> str:
    """The reasons without the names, numbers and values in them."""
    words = re.findall(r"\w+", " ".join(dict.fromkeys(reason.partition(":")[0] for reason in reasons)))
    return " ".join(filter(str.islower, words))

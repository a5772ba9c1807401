"""How far the engine's odds have held in this project, going by the answers to its yes-or-no questions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from disambig.models import Decision, Kind, Question

Queue = Question.Queue
Outcome = tuple[float, bool]  # the probability that was shown, and whether the doubt proved right
YES = {Queue.DUPLICATES: Kind.MERGE, Queue.NAMESAKES: Kind.SPLIT, Queue.LEFTOVERS: Kind.NOT_A_PERSON}
PRIOR = 2  # answers of each sort that count as having gone the way the engine expected


@dataclass(frozen=True)
class Trust:
    """Factors on the odds: one for each queue, and on top of that one for each set of reasons."""

    factors: dict[tuple[str, ...], float] = field(default_factory=dict)

    def probability(self, queue: str, proposed: float, reasons: Sequence[str] = ()) -> float:
        return _shifted(proposed, self.factors.get((queue,), 1) * self.factors.get((queue, _sort(reasons)), 1))


def trust(decisions: Iterable[Decision]) -> Trust:
    outcomes: dict[str, dict[str, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    for one in decisions:
        if one.queue in YES and one.kind != Kind.DEFER and one.shown.get("probability") is not None:
            outcome = one.shown["probability"], one.kind == YES[Queue(one.queue)]
            outcomes[one.queue][_sort(one.shown.get("reasons", ()))].append(outcome)
    factors: dict[tuple[str, ...], float] = {}
    for queue, sorts in outcomes.items():
        factors[queue,] = overall = _factor([outcome for alike in sorts.values() for outcome in alike])
        for sort, alike in sorts.items():
            factors[queue, sort] = _factor([(_shifted(shown, overall), yes) for shown, yes in alike])
    return Trust(factors)


def _factor(outcomes: Sequence[Outcome]) -> float:
    """The odds of a yes as they turned out, over the odds that were expected."""
    expected, yes, total = sum(shown for shown, _ in outcomes), sum(yes for _, yes in outcomes), len(outcomes)
    return (yes + PRIOR) / (expected + PRIOR) * (total - expected + PRIOR) / (total - yes + PRIOR)


def _shifted(probability: float, factor: float) -> float:
    return probability * factor / (probability * factor + 1 - probability)


def _sort(reasons: Sequence[str]) -> str:
    """The reasons without the names and numbers in them."""
    return " ".join(word for word in re.findall(r"\w+", " ".join(reasons)) if word.islower())

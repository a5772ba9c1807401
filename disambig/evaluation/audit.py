"""B-cubed precision and recall of a frozen run, with 95% intervals, from mentions drawn at random.

For each mention of `draw`, in that order and skipping none, the expert does this on one page:

1. Says if it is no person. That ends the check.
2. Sees `sample` of its person's other mentions, five at most, and unticks any that are someone else.
3. Picks, from similar names or by search, any other person of the index who is also this one. Mostly there is none.
   For each, sees a `sample` and unticks any mention that is someone else.

An ambiguous mention counts for its first candidate, or stands alone. Mentions that the run missed are never drawn.

Precision is the mean share of a mention's person that is the same human, which step 2 estimates without bias.

Recall is lost by pairs of one human's mentions that lie in different persons. No expert can find a stray among
thousands, but from the stray it is easy to find its home. So each pair is charged, twice, to the mention in the
smaller part. The mean is the same, and nobody has to look for strays.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

SHOWN = 5
TAIL = 0.025


class Look(NamedTuple):
    """What the expert saw of one person. None of the counts includes the drawn mention."""

    mentions: int
    shown: int
    same: int  # of those shown, how many are the drawn mention's human

    @property
    def part(self) -> float:
        return self.mentions * self.same / self.shown if self.shown else 0.0


class Check(NamedTuple):
    own: Look = Look(0, 0, 0)
    others: tuple[Look, ...] = ()
    is_person: bool = True

    @property
    def precision_lost(self) -> float:
        return 1 - (1 + self.own.part) / (1 + self.own.mentions) if self.is_person else 1.0

    @property
    def is_charged_elsewhere(self) -> bool:
        """Whether it found strays, whose loss of recall counts only when one of them is drawn."""
        return any(0 < look.part < 1 + self.own.part for look in self.others)

    @property
    def recall_lost(self) -> float:
        """From 0 to 2."""
        own, parts = 1 + self.own.part, [look.part for look in self.others]
        return sum(part * ((part >= own) + (part > own)) for part in parts) / (own + sum(parts))


class Interval(NamedTuple):
    value: float
    low: float
    high: float


class Estimate(NamedTuple):
    precision: Interval
    recall: Interval


def draw(mentions: int, count: int, seed: int) -> list[int]:
    """Positions among the run's mentions, in random order. A longer draw begins with the shorter one."""
    random = Random(seed)
    drawn: dict[int, None] = {}
    while len(drawn) < min(count, mentions):
        drawn[random.randrange(mentions)] = None
    return list(drawn)


def sample(members: Sequence[int], drawn: int, seed: int) -> list[int]:
    """Which of a person's mentions to show beside the drawn one."""
    chosen = Random(f"{seed} {drawn}").sample(members, min(SHOWN + 1, len(members)))
    return [mention for mention in chosen if mention != drawn][:SHOWN]


def estimate(checks: Sequence[Check]) -> Estimate:
    return Estimate(
        _interval([check.precision_lost for check in checks], most=1),
        _interval([check.recall_lost for check in checks if check.is_person], most=2),
    )


def _interval(losses: Sequence[float], most: float) -> Interval:
    """One minus the mean loss. For losses of all or nothing, this is the Jeffreys interval.

    Half an observation at each end of the scale stands for errors not yet seen, so that a flawless sample does not
    give an interval of no width. The bounds come from the beta distribution with the resulting mean and variance.
    """
    from scipy.special import betaincinv

    if not losses:
        return Interval(0.0, 0.0, 1.0)
    weight = len(losses) + 1
    mean = (sum(losses) / most + 0.5) / weight
    spread = (sum(loss * loss for loss in losses) / most**2 + 0.5) / weight - mean * mean
    strength = mean * (1 - mean) * (weight + 1) / spread - 1
    low, high = (most * float(betaincinv(mean * strength, (1 - mean) * strength, q)) for q in (TAIL, 1 - TAIL))
    lost = sum(losses) / len(losses)
    return Interval(*(max(0.0, 1 - loss) for loss in (lost, max(lost, high), min(lost, low))))

"""How this file varies its names, learnt from the file by expectation-maximisation.

The odds that an entry is a listed person's, rather than someone not yet listed, are

    rate of its differences × evidence of its agreement × the person's weight / strangers

where `strangers` is the number of people who appear only in that shape. A register that never drops a middle name,
and a column whose lone names are people in their own right, both show in these figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from disambig.engine.linking.differences import DIFFERENCES, SHORTENED, ceiling
from disambig.engine.linking.forms import UNMARKED, Form
from disambig.engine.linking.likeness import Match
from disambig.engine.names import Floats

BITS = np.array(list(DIFFERENCES))
USUAL = np.array([difference.rate for difference in DIFFERENCES.values()])
USUAL_WEIGHT = 20  # in persons
ROUNDS = 12


@dataclass(frozen=True)
class Habits:
    strangers: float
    rates: Sequence[float] = tuple(USUAL.tolist())
    _products: dict[int, float] = field(default_factory=dict)

    def odds(self, match: Match, weight: float = 1.0) -> float:
        differences, evidence = match
        if (product := self._products.get(differences)) is None:
            product = self._products[differences] = float(np.prod(self.rates, where=BITS & differences > 0))
        return min(product * evidence * weight / self.strangers, ceiling(differences))


def opportunities(forms: Sequence[Form], persons: int) -> Floats:
    """For each difference, how many of the persons have a name that could show it."""
    unusual = [
        form for form in forms if form.particles or form.marks is not UNMARKED or form.given[1:] or form.last[1:]
    ]
    shares = [
        sum(map(bool, map(open_to, unusual))) / max(len(forms), 1) if callable(open_to) else open_to
        for _, _, open_to, _ in DIFFERENCES.values()
    ]
    return np.array([persons * share for share in shares], np.float64)


def learn(
    matches: Sequence[Sequence[Match]], mentions: Sequence[int], open_to: Floats, unseen: float, earlier: Habits | None
) -> Habits:
    """From the matches of each entry of one shape. `unseen` is how many strangers to expect besides those found."""
    entry = np.repeat(np.arange(len(matches)), [len(found) for found in matches])
    kinds, kind = np.unique(np.array([m[0] for found in matches for m in found], np.int64), return_inverse=True)
    evidence = np.array([m[1] for found in matches for m in found], np.float64)
    # Each mention of a short form may be another of the persons that it fits.
    bearers = np.minimum(mentions, [len(found) for found in matches])[entry]
    has = kinds[:, None] & BITS > 0
    ceilings = np.array([ceiling(each) for each in kinds.tolist()])[kind]
    # A short form may have a slip like a full name, so a rate can rise from shape to shape but not fall.
    floor = np.array(earlier.rates) if earlier else np.zeros(len(BITS))
    rates, strangers = USUAL, unseen + sum(not found for found in matches)
    for _ in range(ROUNDS):
        odds = np.minimum(np.where(has, rates, 1).prod(axis=1)[kind] * evidence / strangers, ceilings)
        total = 1 + np.bincount(entry, odds, len(matches))
        posterior = odds / total[entry]
        spellings, persons = (np.bincount(kind, each, len(kinds)) @ has for each in (posterior, posterior * bearers))
        seen = np.where(BITS & SHORTENED, persons, spellings)
        # Less one, because a pair is no evidence for itself.
        rates = np.clip((np.maximum(seen - 1, 0) + USUAL * USUAL_WEIGHT) / (open_to + USUAL_WEIGHT), floor, 1)
        strangers = unseen + float((1 / total).sum())
    return Habits(strangers, rates.tolist())

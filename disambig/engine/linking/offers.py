"""From the odds of each person to a verdict: a link, a choice among candidates, or nobody."""

from typing import NamedTuple

from disambig.engine.linking import differences as d
from disambig.engine.linking.forms import Shape
from disambig.engine.proposal import Candidate

CERTAIN_ODDS = 500.0
MOST_ODDS = 199.0  # a name alone never rules out a namesake
LINK = 0.8
LEAST_RIVAL = 0.05  # of the best candidate's odds, for a name that does not fit to the letter
MOST_DOUBTFUL = 0.7


class Offer(NamedTuple):
    odds: float  # against someone not yet listed
    differences: int
    reasons: tuple[str, ...] = ()  # where the differences do not give them

    def probability(self, total: float) -> float:
        return self.odds / total * (MOST_DOUBTFUL if self.differences & d.DOUBTFUL else 1)


Offers = dict[int, Offer]


def candidates(offers: Offers, shape: Shape) -> tuple[Candidate, ...]:
    """Best first. There are none if the name is better taken for a new person's."""
    usable = [(person, offer) for person, offer in offers.items() if not offer.differences & d.DOUBTFUL]
    if len(usable) > 1:
        usable.sort(key=lambda item: -item[1].odds)
        literal = any(not offer.differences & ~d.LITERAL for _, offer in usable)
        least = usable[0][1].odds * (4 if literal else 1) * LEAST_RIVAL
        usable = [(p, offer) for p, offer in usable if offer.odds >= least or not offer.differences & ~d.LITERAL]
    odds = sum([offer.odds for _, offer in usable])
    # One question about two persons settles all mentions of a full name at once.
    if odds < (LINK / (1 - LINK) if shape is Shape.FULL else 1):
        return ()
    total = odds + max(1, odds / MOST_ODDS)
    return tuple([Candidate(p, o.odds / total, o.reasons or d.reasons(o.differences)) for p, o in usable])


def is_enough(found: tuple[Candidate, ...]) -> bool:
    return len(found) == 1 and found[0].probability >= LINK


def ranked(offers: Offers) -> tuple[Candidate, ...]:
    """Every offer with its probability, the doubtful ones too."""
    total = 1 + sum(offer.odds for offer in offers.values())
    found = [Candidate(p, offer.probability(total), d.reasons(offer.differences)) for p, offer in offers.items()]
    return tuple(sorted(found, key=lambda candidate: -candidate.probability))

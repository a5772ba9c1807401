"""From the odds of each person to a verdict: a link, a choice among candidates, or nobody."""

from typing import NamedTuple

from disambig.engine.linking import differences as d
from disambig.engine.linking.forms import Shape
from disambig.engine.proposal import Candidate

CERTAIN_ODDS = 500.0
MOST_ODDS = 199.0  # a name alone never rules out a namesake
LINK = 0.8
LEAST_RIVAL = 0.05  # of the best candidate's odds, for a name that does not fit to the letter


class Offer(NamedTuple):
    odds: float  # against someone not yet listed
    differences: int
    reasons: tuple[str, ...] = ()  # where the differences do not give them

    @property
    def is_literal(self) -> bool:
        return not self.differences & ~d.LITERAL


Offers = dict[int, Offer]


def candidates(offers: Offers, shape: Shape) -> tuple[Candidate, ...]:
    """Best first. There are none if the name is better taken for a new person's."""
    usable = [(person, offer) for person, offer in offers.items() if not offer.differences & d.DOUBTFUL]
    if len(usable) > 1:
        usable.sort(key=lambda item: -item[1].odds)
        least = usable[0][1].odds * LEAST_RIVAL
        # Everyone whom a short form fits to the letter is a candidate, however seldom they appear.
        if shape >= Shape.INITIALS and any(offer.is_literal for _, offer in usable):
            usable = [(p, o) for p, o in usable if o.is_literal or o.odds >= 4 * least]
        else:
            usable = [(person, offer) for person, offer in usable if offer.odds >= least]
    odds = sum([offer.odds for _, offer in usable])
    # One question about two persons settles all mentions of a full name at once.
    if odds < (LINK / (1 - LINK) if shape is Shape.FULL and len(usable) == 1 else 1):
        return ()
    total = odds + max(1, odds / MOST_ODDS)
    return tuple([Candidate(p, o.odds / total, o.reasons or d.reasons(o.differences)) for p, o in usable])


def is_enough(found: tuple[Candidate, ...]) -> bool:
    return len(found) == 1 and found[0].probability >= LINK


def ranked(offers: Offers) -> tuple[Candidate, ...]:
    """Every offer with its probability, the doubtful ones too."""
    total = 1 + sum(offer.odds for offer in offers.values())
    found = [
        Candidate(p, offer.odds / total, offer.reasons or d.reasons(offer.differences)) for p, offer in offers.items()
    ]
    return tuple(sorted(found, key=lambda candidate: -candidate.probability))

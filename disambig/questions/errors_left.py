"""How many errors an index is expected to hold: chiefly the sums of the engine's own probabilities."""

from typing import NamedTuple

import numpy as np

from disambig.engine.proposal import AMBIGUOUS
from disambig.index import Index, Queue

HIDDEN = 0.2  # of the entries with half a name, such as a handle: those that are another, though nothing shows it


class ErrorsLeft(NamedTuple):
    doubt: float  # wrong links
    false_persons: float  # entries that are no person at all
    unasked: float  # duplicates that have no question of their own


def errors_left(index: Index) -> ErrorsLeft:
    proposal = index.proposal
    linked = proposal.person != AMBIGUOUS
    surest = np.zeros(len(proposal.persons))
    np.maximum.at(surest, proposal.person[linked], index.certainty[linked])
    unasked = sum(
        one.probability for asked in index.questions if asked.queue == Queue.DUPLICATES for one in asked.candidates
    )
    unasked += HIDDEN * _half_named(index)
    return ErrorsLeft(float((1 - index.link_odds[linked]).sum()), float((1 - surest[surest > 0]).sum()), unasked)


def _half_named(index: Index) -> float:
    """Those that no expert has looked at, as far as there are whole names for them to belong to."""
    persons = index.proposal.persons
    halves = [one.id for one in persons if not (one.name.first and one.name.last)]
    return len(set(halves) - index.curated.keys()) * (1 - len(halves) / max(len(persons), 1))

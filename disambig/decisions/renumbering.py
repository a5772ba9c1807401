"""A proposal refers to mentions and persons by position. These keep its references right when the lists change."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from disambig.engine.names import Mentions
from disambig.engine.proposal import AMBIGUOUS, Candidate, Person, Proposal
from disambig.engine.spans import NOWHERE, Positions


def with_mentions(proposal: Proposal, mentions: Mentions, origin: Positions) -> Proposal:
    """`origin` is each mention's position in the proposal. One that comes from NOWHERE is ambiguous."""
    now = np.full(len(proposal.mentions) + 1, NOWHERE)
    now[origin] = np.arange(len(origin))
    reasons, moved = [*proposal.reasons, ""], now.tolist()
    splits = [
        split._replace(groups=tuple(one._replace(mentions=_kept(now[list(one.mentions)])) for one in split.groups))
        for split in proposal.splits
    ]
    return replace(
        proposal,
        mentions=mentions,
        person=np.append(proposal.person, AMBIGUOUS).astype(np.int32)[origin],
        confidence=np.append(proposal.confidence, 0.0)[origin],
        reasons=[reasons[at] for at in origin.tolist()],
        candidates={moved[at]: ranked for at, ranked in proposal.candidates.items() if moved[at] != NOWHERE},
        splits=splits,
    )


def with_persons(proposal: Proposal, persons: list[Person], target: Sequence[int]) -> Proposal:
    """`target` is each proposed person's position in `persons`, or AMBIGUOUS if it has none.

    Candidates who become one add up their odds.
    """

    @cache
    def pooled(candidates: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
        found: dict[int, Candidate] = {}
        for person, probability, reasons in candidates:
            earlier = found.get(target[person], Candidate(target[person], 0.0, reasons))
            found[target[person]] = Candidate(earlier.person, earlier.probability + probability, earlier.reasons)
        found.pop(AMBIGUOUS, None)
        return tuple(sorted(found.values(), key=lambda one: -one.probability))

    duplicates = [one._replace(person=target[one.person], other=target[one.other]) for one in proposal.duplicates]
    return replace(
        proposal,
        persons=persons,
        person=np.array([*target, AMBIGUOUS], np.int32)[proposal.person],
        candidates={at: pooled(ranked) for at, ranked in proposal.candidates.items()},
        duplicates=[one for one in duplicates if AMBIGUOUS != one.person != one.other != AMBIGUOUS],
        columns=[
            one._replace(persons=tuple(target[at] for at in one.persons if target[at] != AMBIGUOUS))
            for one in proposal.columns
        ],
        splits=[one._replace(person=target[one.person]) for one in proposal.splits if target[one.person] != AMBIGUOUS],
    )


def _kept(positions: Positions) -> list[int]:
    return list(positions[positions != NOWHERE].tolist())

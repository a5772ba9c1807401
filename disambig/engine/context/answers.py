"""The constraints, by mention and by person."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.namesakes.matrices import Index, Mask
from disambig.engine.namesakes.merging import FREE
from disambig.engine.proposal import Proposal
from disambig.engine.spans import NOWHERE, matching


@dataclass(frozen=True)
class Answers:
    known: Sequence[KnownPerson]  # they are the first persons of the proposal
    owner: Index  # for each mention: the known person that must keep it, or FREE
    unknowable: Mask

    @classmethod
    def of(cls, constraints: Constraints, proposal: Proposal) -> "Answers":
        count = len(proposal.mentions)
        owner, unknowable = np.full(count, FREE), np.zeros(count, dtype=bool)
        for at, person in enumerate(constraints.persons):
            own = np.setdiff1d(matching(proposal.mentions, (*person.mentions, *person.members)), NOWHERE)
            owner[own[proposal.person[own] == at]] = at
        unknowable[np.setdiff1d(matching(proposal.mentions, constraints.unknowable), NOWHERE)] = True
        return cls(constraints.persons, owner, unknowable)

    def are_known(self, *persons: int) -> bool:
        return max(persons) < len(self.known)

    def was_vouched_for(self, person: int) -> bool:
        return self.are_known(person) and self.known[person].whole

    def has_namesake(self, person: int) -> bool:
        return self.are_known(person) and self.known[person].has_namesake

    def is_whole(self, person: int) -> bool:
        """Whether every mention of this person's name is to stay with it."""
        return self.was_vouched_for(person) and not self.has_namesake(person)

"""The constraints, by mention and by person."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.names import Mentions, Span
from disambig.engine.namesakes.matrices import Index, Mask, paired
from disambig.engine.namesakes.merging import FREE
from disambig.engine.proposal import Proposal


@dataclass(frozen=True)
class Answers:
    known: dict[int, KnownPerson]  # by position in the proposal
    owner: Index  # for each mention: the known person that must keep it, or FREE
    unknowable: Mask

    @classmethod
    def of(cls, constraints: Constraints, proposal: Proposal) -> "Answers":
        by_id = {person.id: person for person in constraints.persons}
        known = {at: by_id[person.id] for at, person in enumerate(proposal.persons) if person.id in by_id}
        spans = [span for person in known.values() for span in (*person.mentions, *person.linked)]
        owner = np.where(_covered(proposal.mentions, spans), proposal.person, FREE)
        return cls(known, owner, _covered(proposal.mentions, constraints.unknowable))

    def is_whole(self, person: int) -> bool:
        """Whether every mention of this person's name is to stay with it."""
        return self.was_vouched_for(person) and not self.has_namesake(person)

    def was_vouched_for(self, person: int) -> bool:
        return person in self.known and self.known[person].whole

    def has_namesake(self, person: int) -> bool:
        return person in self.known and self.known[person].has_namesake


def _covered(mentions: Mentions, spans: Sequence[Span]) -> Mask:
    covered = np.zeros(len(mentions), dtype=bool)
    if spans:
        table, row, column, start, end = np.array(spans).T
        rows, wanted = paired(mentions.table, mentions.row), paired(table, row)
        first, last = np.searchsorted(rows, wanted), np.searchsorted(rows, wanted, side="right")
        span = np.repeat(np.arange(len(spans)), last - first)
        at: Index = np.arange(len(span)) + (last - np.cumsum(last - first))[span]
        overlap = (mentions.start[at] < end[span]) & (start[span] < mentions.end[at])
        covered[at[overlap & (mentions.column[at] == column[span])]] = True
    return covered

import pytest

from disambig.engine.constraints import Constraints
from disambig.engine.linking import link
from disambig.engine.mentions import find_mentions
from disambig.engine.proposal import AMBIGUOUS
from disambig.table import Column, Role, Table


class Linked:
    """A column of names, one a row, linked by names alone."""

    def __init__(self, *texts, **constraints):
        table = Table("names.csv", "", (Column("Name", texts, Role.PEOPLE),), range(2, len(texts) + 2))
        mentions = find_mentions([table], Constraints(**constraints))
        assert mentions.row.tolist() == list(range(len(texts)))
        self.proposal = link([table], mentions, Constraints(**constraints))
        self.names = [person.display for person in self.proposal.persons]
        self.ids = [None if at == AMBIGUOUS else self.proposal.persons[at].id for at in self.proposal.person]

    @property
    def groups(self):
        """Each row's person, numbered by first appearance, or None where it is ambiguous."""
        found = self.proposal.person.tolist()
        order = [person for person in dict.fromkeys(found) if person != AMBIGUOUS]
        return [None if person == AMBIGUOUS else order.index(person) for person in found]

    def candidates(self, row):
        return {self.names[person]: probability for person, probability, _ in self.proposal.candidates[row]}

    @property
    def duplicates(self):
        return [{self.names[one], self.names[other]} for one, other, *_ in self.proposal.duplicates]


@pytest.fixture(scope="session")
def linked():
    return Linked

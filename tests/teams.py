"""A small tracker whose people work in teams, for the tests of context."""

import random
from dataclasses import dataclass

from disambig.engine.columns import detect_roles
from disambig.engine.constraints import Constraints, KnownPerson, Namesakes, Settings
from disambig.engine.names import Name, Span
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.engine.propose import propose
from disambig.table import Column, Role, Table

GIVEN = "Alice Bruno Clara Dmitri Elena Felix Greta Hugo Irene Jonas Karin Lukas".split()  # noqa: SIM905


def staff(team):
    """Four people whose names fit nobody else's."""
    names = random.Random(team)
    invented = ("".join(names.choice("bdfgklmprstvz") + names.choice("aeiou") for _ in range(4)) for _ in range(4))
    return [f"{names.choice(GIVEN)} {surname.capitalize()}n" for surname in invented]


def team_rows(team, member=None, rows=8):
    """Rows of owner, colleagues and unit. A `member` owns them all."""
    draw = random.Random(f"{team} {member}")
    present = (draw.sample(staff(team), 3) for _ in range(rows))
    return [(member or owner, "; ".join(others), f"Unit {team}") for owner, *others in present]


def tracker(teams=40):
    return [row for team in range(teams) for row in team_rows(team, rows=16)]


@dataclass
class Result:
    """Rows are counted from the first of those that a test is about, and stand for their first cell's mention."""

    proposal: Proposal

    def at(self, row):
        mentions = self.proposal.mentions
        return int(((mentions.row == row) & (mentions.column == 0)).argmax())

    def person(self, row):
        person = self.proposal.person[self.at(row)]
        return None if person == AMBIGUOUS else self.proposal.persons[person]

    def ids(self, rows):
        return {person and person.id for person in map(self.person, rows)}

    def reason(self, row):
        return self.proposal.reasons[self.at(row)]

    def candidates(self, row):
        return [self.proposal.persons[one.person] for one in self.proposal.candidates[self.at(row)]]

    def splits(self, row):
        return [split for split in self.proposal.splits if split.person == self.proposal.person[self.at(row)]]


def table(rows, headers=("Owner", "With", "Unit"), people=2):
    roles = [Role.PEOPLE if at < people else Role.CONTEXT for at in range(len(headers))]
    return Table(
        "tracker.csv", "", tuple(map(Column, headers, zip(*rows, strict=True), roles)), range(2, len(rows) + 2)
    )


def run(rows, *known, namesakes=Namesakes.AUTO, unknowable=(), **layout):
    constraints = Constraints(known, unknowable=spans(unknowable))
    return Result(propose([table(rows, **layout)], constraints, Settings(namesakes=namesakes)))


def indexed(headers, rows, *known, people=(0,), namesakes=Namesakes.AUTO, **constraints):
    """With the roles of the other columns detected, as they are for a user."""
    detected = detect_roles(table(rows, headers, 0), people)
    return Result(propose([detected], Constraints(known, **constraints), Settings(namesakes=namesakes)))


def spans(rows):
    return tuple(Span(0, row, 0, 0, 3) for row in rows)


def known(id, name, answered=(), members=(), **more):
    first, last = name.split()
    return KnownPerson(id, Name(first, "", last), mentions=spans(answered), members=spans(members), **more)

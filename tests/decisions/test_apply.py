"""The decisions hold whatever the engine proposes, with no database."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from disambig.decisions.anchors import Anchor, Cell, Keys, Member, Places, Scope, members_of, packed
from disambig.decisions.apply import apply
from disambig.decisions.kinds import Entry, Kind, Subject
from disambig.decisions.placing import place
from disambig.decisions.resolve import resolve
from disambig.engine.names import Mentions, Name, Span, Spelling
from disambig.engine.proposal import Person, Proposal
from disambig.exports.filling import Records
from disambig.table import Column, Role, Table

CELLS = ["Ann Lee", "A. Lee", "Ann Ray", "Ann Lee", "Lee", "Lee", "Bo Berg", "In Derby"]
TABLE = Table("a.csv", "", (Column("Who", CELLS, Role.PEOPLE),), range(len(CELLS)))
PLACES = Places([TABLE], [Keys(range(len(CELLS)), [1], [None])])


def subject(key, *rows):
    identity = [CELLS[rows[0]], "", "", CELLS[rows[0]], "", []]
    return Subject(key, identity, identity, (), [PLACES.member(span(row), Name()) for row in rows])


def span(row):
    return Span(0, row, 0, 0, len(CELLS[row]))


LOG = [
    Entry(1, Kind.MERGE, (), [subject("lee", 0, 1, 3), subject("ray", 2)]),
    Entry(
        2,
        Kind.SPLIT,
        [PLACES.anchor(span(3))],
        [subject("other", 3)._replace(members=()), subject("lee", 0)],
        {"spellings": []},
    ),
    Entry(3, Kind.RULE, (), [subject("lee", 0)], vars(Scope("Lee"))),
    Entry(4, Kind.ASSIGN, [PLACES.anchor(span(5))], [subject("berg", 6)]),
    Entry(5, Kind.NOT_A_PERSON, [PLACES.anchor(span(7))]),
    Entry(6, Kind.NOT_A_PERSON, [PLACES.anchor(span(0))]),
    Entry(7, Kind.RETRACT, retracts=6),
]


def proposal(found):
    """For each row a person or -1, and how many characters are cut off its mention; or None for no mention."""
    rows = [(*span(row)[:4], len(CELLS[row]) - one[1], row) for row, one in enumerate(found) if one]
    spellings = [
        Spelling(cell[: len(cell) - one[1]] if one else cell, Name()) for cell, one in zip(CELLS, found, strict=True)
    ]
    person = np.array([one[0] for one in found if one], np.int32)
    persons = [Person(Name(), f"Number {at}", id=f"p{at}") for at in range(3)]
    mentions = Mentions(*np.array(rows, np.int32).reshape(-1, 6).T, spellings)
    return Proposal(mentions, persons, person, np.full(len(person), 0.9), [""] * len(person), {})


@settings(derandomize=True, database=None, max_examples=100, deadline=None)
@given(st.lists(st.none() | st.tuples(st.integers(-1, 2), st.integers(0, 1)), min_size=8, max_size=8))
def test_any_proposal_gives_what_was_decided(found):
    records = Records(apply(proposal(found), place(resolve(LOG), PLACES)))
    links = {one.row: (one.text, one.person_id, one.status) for one in records.mentions}
    assert [links[row] for row in (0, 1, 2, 3, 5)] == [
        ("Ann Lee", "lee", "linked"),
        ("A. Lee", "lee", "linked"),
        ("Ann Ray", "lee", "linked"),
        ("Ann Lee", "other", "linked"),
        ("Lee", "berg", "confirmed"),
    ]
    assert 7 not in links
    assert (6 in links) == bool(found[6])
    assert not found[4] or found[4][1] or links[4][1] == "lee"
    assert {one.person_id for one in records.mentions} <= {"", *(one.person_id for one in records.persons)}
    assert [one[:2] for one in records.redirects] == [("ray", "lee")]


def test_the_engine_is_told_of_each_person_once():
    constraints = place(resolve(LOG), PLACES).constraints
    told = {one.id: (one.mentions, sorted(span.row for span in one.members)) for one in constraints.persons}
    assert told == {"lee": ((), [0, 1, 2]), "other": ((), [3]), "berg": ((span(5),), [6])}
    assert (constraints.not_persons, constraints.apart) == ((span(7),), {frozenset(["lee", "other"])})


@pytest.mark.parametrize(
    ("cell", "spot"),
    [
        ("ask Lee", (4, 7, False)),
        ("Bo Berg; ask Lee", (13, 16, False)),
        ("ask Lee Ann", (4, 7, True)),
        ("ask Leeson", None),
        ("ask Lee or Lee", None),
    ],
)
def test_an_anchor_follows_its_text_in_an_edited_cell(cell, spot):
    assert Anchor(1, 1, "ask Lee", 4, 7).spot(Cell(cell)) == spot


def test_members_are_stored_and_read_back():
    members = [Member("Lee", Name(last="Lee"), 1, row, 4, 99, 0.5) for row in (7, 8)]
    assert members_of(packed(members)) == members

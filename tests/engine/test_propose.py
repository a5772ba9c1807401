import re

import pytest

from disambig.engine.constraints import Constraints, KnownPerson, Method, Settings
from disambig.engine.names import Name
from disambig.engine.propose import STAGES, propose
from disambig.table import Column, Role, Table


def tables(*texts):
    return [Table("names.csv", "", (Column("Name", texts, Role.PEOPLE),), range(2, len(texts) + 2))]


def ids(proposal):
    return {person.display: person.id for person in proposal.persons}


def test_it_tells_each_stage_in_order():
    told = []
    propose(tables("Ann Lee"), progress=told.append)
    assert tuple(told) == STAGES


@pytest.mark.parametrize("method", Method)
def test_every_method_gives_ids_that_no_spreadsheet_takes_for_a_number(method):
    found = ids(propose(tables("John Smith", "Susan Baker"), settings=Settings(method)))
    assert len(set(found.values())) == 2
    assert all(re.fullmatch("p[0-9a-z]{8}", each) for each in found.values())


def test_an_id_depends_only_on_the_founding_mention():
    assert (
        ids(propose(tables("Ann Lee")))["Ann Lee"] == ids(propose(tables("Ann Lee", "Bob Voss", "A. Lee")))["Ann Lee"]
    )


def test_a_known_person_keeps_an_id_that_a_new_one_would_have_had():
    taken = ids(propose(tables("Ann Lee")))["Ann Lee"]
    found = ids(propose(tables("Ann Lee"), Constraints((KnownPerson(taken, Name("Bob", "", "Voss")),))))
    assert found["Bob Voss"] == taken != found["Ann Lee"]


def test_a_table_without_people_gives_an_empty_proposal():
    assert propose(tables("", "n/a")).persons == []

"""The text of a name that is spread over columns is only its last name. No decision may take it for the whole."""

import pytest
from django.urls import reverse

from disambig import store
from disambig.engine.names import Name
from disambig.store import Scope
from disambig.table import Column, Role

FIRST = ["John", "Jane", "J.", "John", "Mark", "J."]


def upload(sheet, first):
    columns = (Column("First", first, Role.FIRST), Column("Last", ["Smith"] * len(first), Role.LAST))
    return sheet.upload_columns(columns, range(1, len(first) + 1))


@pytest.fixture
def sheet(sheet):
    return upload(sheet, FIRST)


def names(sheet):
    return [sheet.who("Smith", nth)[0] for nth in range(len(FIRST))]


def test_confirming_a_person_takes_in_no_other_bearer_of_the_last_name(sheet):
    before = names(sheet)
    store.confirm(sheet.origin(), [sheet.person("John Smith").key])
    assert names(sheet.run()) == before


def test_a_rule_covers_the_same_whole_name_only(sheet):
    store.keep_rule(sheet.origin(), Scope.of(sheet.mention("Smith", 2).group), sheet.person("Jane Smith").key)
    assert names(sheet.run()) == ["John Smith", "Jane Smith", "Jane Smith", "John Smith", "Mark Smith", "Jane Smith"]


def test_not_a_person_raises_no_doubt_about_the_others(sheet):
    store.not_a_person(sheet.origin(), [sheet.mention("Smith", 4).ref])
    assert not sheet.run().questions("leftovers")


def test_a_correction_does_not_spread_to_the_others(sheet):
    store.correct(sheet.origin(), sheet.mention("Smith", 4).ref, Name(last="Smith"))
    assert names(sheet.run())[:2] == ["John Smith", "Jane Smith"]


def test_neither_an_answer_nor_an_id_passes_to_another_first_name_typed_into_the_row(sheet):
    mark = sheet.person("Mark Smith").key
    store.assign(sheet.origin(), [sheet.mention("Smith", 2).ref], sheet.person("John Smith").key)
    upload(sheet.run(), ["Ida", "Jane", "Oscar", "John", "Paul", "J."])
    assert names(sheet)[:5] == ["Ida Smith", "Jane Smith", "Oscar Smith", "John Smith", "Paul Smith"]
    assert sheet.person("Paul Smith").key != mark
    assert upload(sheet, FIRST).who("Smith", 2) == ("John Smith", "confirmed")


def test_a_column_that_a_new_version_adds_belongs_to_the_name_beside_it(sheet):
    parts = [("Peter", "first"), ("Hugo", "middle"), ("Novak", "last"), ("Helen", "first"), ("Ward", "last")]
    sheet.upload_columns([Column(text, [text], Role(role)) for text, role in parts], column_keys=[1, 5, 2, 3, 4])
    assert [sheet.who(last)[0] for last in ("Novak", "Ward")] == ["Peter Hugo Novak", "Helen Ward"]


def test_a_question_and_its_answer_give_the_whole_name(client, sheet):
    assert {one.data["text"] for one in sheet.questions("ambiguous")} == {"J. Smith"}
    assert "Who is “<bdi>J. Smith</bdi>”?" in client.get(reverse("queue", args=[sheet.project.pk])).text
    answer = store.assign(sheet.origin(), [sheet.mention("Smith", 2).ref], sheet.person("John Smith").key)
    assert answer.summary == "“J. Smith” is John Smith"

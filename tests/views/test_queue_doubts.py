"""Doubt is a question, not an entry."""

from dataclasses import replace

import numpy as np
import pytest

from disambig import store
from disambig.engine import propose as engine
from disambig.engine.names import Name, Spelling
from disambig.views.persons import Listing
from tests.sheet import Sheet
from tests.views.test_queue import Screen

PATTERN = "stands after “near”"
CERTAINTIES = {"Victor Hall": 0.6, "Rose Garden": 0.7, "Mark Lane": 0.3, "Grace Church": 0.2}
CELLS = ["Peter Novak", *CERTAINTIES, "In Derby", "In Leeds", "In Hull", "Peter Novak"]


@pytest.fixture
def sheet(sheet, monkeypatch):
    """Whatever the reader makes of such cells, each is found whole, with its certainty."""

    def found(tables, constraints, kept, original=engine._found):
        plain = replace(tables[0], columns=(replace(tables[0].columns[0], cells=["Peter Novak"] * len(CELLS)),))
        mentions = original([plain], type(constraints)(), engine.Kept())
        spellings = [
            Spelling(text, Name(text.split()[0], last=text.split()[1]), certainty=CERTAINTIES[text], pattern=PATTERN)
            if text in CERTAINTIES and not any(span.row == row for span in constraints.readings)
            else Spelling(text, Name(text.split()[0], last=text.split()[1]))
            for row, text in enumerate(CELLS)
        ]
        ends = mentions.start + [len(text) for text in CELLS]
        return replace(mentions, end=ends, spelling=mentions.row, spellings=spellings)

    monkeypatch.setattr(engine, "_found", found)
    return sheet.upload(CELLS)


def statuses(sheet):
    return {one.text: one.status for one in sheet.export()[1]}


def ask(client, sheet, name):
    return Screen(client, sheet.project, queue="leftovers", name=name)


def test_a_find_is_a_mention_only_if_it_is_more_likely_a_person(sheet):
    assert [statuses(sheet).get(text) for text in CERTAINTIES] == ["doubtful", "doubtful", None, None]
    ready = {person.name for person in Listing(sheet.generation, show="ready").persons()}
    assert "Peter Novak" in ready
    assert ready.isdisjoint(CERTAINTIES)
    assert sheet.generation.false_persons == pytest.approx(0.7)


def test_a_pattern_is_asked_about_once_on_each_side(sheet):
    asked = [(one.text, one.probability, one.reasons) for one in store.read_records(sheet.generation).questions]
    assert asked == [
        ("Victor Hall", 0.6, (PATTERN, "1 more like it")),
        ("Mark Lane", pytest.approx(0.3), (PATTERN, "1 more like it")),
    ]


@pytest.mark.parametrize(("name", "texts"), [("Victor", CELLS[1:3]), ("Mark", CELLS[3:5])])
@pytest.mark.parametrize(("choice", "status"), [("right", "linked"), ("not a person", None)])
def test_one_answer_serves_the_whole_pattern(sheet, client, name, texts, choice, status):
    screen = ask(client, sheet, name)
    assert "all 2 like it" in screen.text
    screen.send(choice, scope=0)
    assert [statuses(sheet.run()).get(text) for text in texts] == [status] * 2
    assert len(sheet.in_force()) == 1
    assert not ask(client, sheet, name).card


def test_after_not_a_person_the_entries_like_it_are_offered_together(sheet, client):
    store.not_a_person(sheet.origin(), [sheet.mention("In Derby").ref, sheet.mention("Peter Novak").ref])
    assert not ask(client, sheet.run(), "Peter").card
    assert statuses(sheet)["In Hull"] == "linked"
    screen = ask(client, sheet, "In")
    assert "begins with “In”" in screen.text
    screen.send("not a person", scope=0)
    assert not [text for text in statuses(sheet) if text.startswith("In ")]


def test_a_spelling_that_was_linked_with_some_doubt_is_asked_about_once(project, owner, client, monkeypatch):
    def doubting(*arguments, original=engine.propose):
        proposal = original(*arguments)
        short = proposal.mentions.row >= 6
        return replace(proposal, person=proposal.person[[0] * 10], confidence=np.where(short, 0.85, 1), candidates={})

    monkeypatch.setattr(engine, "propose", doubting)
    sheet = Sheet(project, owner).upload(["Peter Novak"] * 6 + ["P. Novak"] * 4)
    assert sheet.who("P. Novak") == ("Peter Novak", "linked")
    (question,) = sheet.questions("ambiguous")
    assert (question.data["text"], question.gain) == ("P. Novak", 0.36)
    Screen(client, project, queue="ambiguous").send(person=question.person.key, scope=0)
    assert sheet.run().who("P. Novak", 3) == ("Peter Novak", "confirmed")
    assert not sheet.questions("ambiguous")

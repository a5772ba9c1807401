"""A decision does exactly what its screen said, for good, under every method and setting."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from disambig import store
from disambig.engine import propose as engine
from disambig.engine.constraints import Settings
from disambig.engine.names import Name
from disambig.exports.files import files
from disambig.indexing import index_files
from disambig.models import Member, Mention, Person, Project, Row
from disambig.store import Refused, Scope
from disambig.store.generations import prepare, take_over
from disambig.store.tables import save_table
from disambig.table import Column, Role, Table
from disambig.uploads import sample
from tests.promising import ignore
from tests.uploading import file
from tests.views.test_queue import Screen

ORCID = "orcid:0000-0002-1825-0097"
PEOPLE = ("From", "To", "Also mentioned")


@pytest.fixture
def letters(sheet):
    """The sample that the product offers."""
    header, *rows = csv.reader(io.StringIO(sample.sample_csv().decode("utf-8-sig")))
    roles = {"Reference": Role.REFERENCE, "Date": Role.DATE} | dict.fromkeys(PEOPLE, Role.PEOPLE)
    columns = [Column(text, cells, roles.get(text, Role.CONTEXT)) for text, *cells in zip(header, *rows, strict=True)]
    return sheet.upload_columns(columns, range(1, len(rows) + 1))


@pytest.fixture
def parting(monkeypatch):
    """From then on the engine gives the mentions in these rows to a person of their own, whatever it has been told."""

    def start(rows):
        def propose(*arguments, original=engine.propose):
            proposal = original(*arguments)
            own = np.isin(proposal.mentions.row, rows)
            parted = proposal.persons[proposal.person[own][0]]._replace(id="parted")
            person = np.where(own, len(proposal.persons), proposal.person).astype(np.int32)
            return replace(proposal, persons=[*proposal.persons, parted], person=person, splits=[])

        monkeypatch.setattr(engine, "propose", propose)

    return start


def refs(person):
    return Mention.objects.filter(group__person=person).in_reading_order().refs()


def owners(sheet, text):
    return [one.person_id for one in sheet.export()[1] if one.text == text]


def under(sheet, method):
    Project.objects.update(method=method)
    store.request_run(sheet.project)
    return sheet.run()


@pytest.mark.parametrize("method", ["default", "baseline", "paper"])
def test_a_merge_holds_a_titled_name_that_others_bear_under_another_title(sheet, method):
    sheet.upload([*["Queen Agnes"] * 7, *["Duchess Agnes"] * 3, *["Agnes Wettin"] * 4])
    queen = sheet.mention("Agnes").group.person
    store.merge(sheet.origin(), [queen.key, sheet.person("Agnes Wettin").key])
    rows = [one.row for one in under(sheet, method).export()[1] if one.person_id == queen.key]
    assert rows == [*range(2, 9), *range(12, 16)] if method == "default" else {*range(2, 9), *range(12, 16)} <= {*rows}


@pytest.mark.parametrize("method", ["default", "baseline"])
def test_later_rows_with_a_spelling_that_was_merged_away_go_to_the_merged_person(sheet, method):
    cells = [*["Doyle Mary"] * 6, "Whitaker Edith"]
    under(sheet.upload(cells), method)
    kept = sheet.mention("Doyle Mary").group.person
    store.merge(sheet.origin(), [kept.key, sheet.mention("Whitaker Edith").group.person.key])
    keys = list(Row.objects.order_by("id").values_list("key", flat=True))
    persons, mentions = sheet.upload([*cells, *["Whitaker Edith"] * 3], [*keys, None, None, None]).export()
    assert [one.person_id for one in persons] == [kept.key]
    assert [one.person_id for one in mentions] == [kept.key] * 10


@pytest.mark.parametrize("verb", [store.keep_whole, lambda origin, key: store.confirm(origin, [key])])
def test_one_who_was_kept_whole_or_confirmed_is_not_split(asked, parting, verb):
    verb(asked.origin(), asked.person("Peter Marsh").key)
    parting([11, 12])
    assert len({*owners(asked.run(), "Peter Marsh")}) == 1
    assert not asked.questions("namesakes")


def test_all_the_same_takes_back_a_split_that_a_run_has_made_meanwhile(asked, client, parting):
    screen = Screen(client, asked.project, queue="namesakes")
    parting([11, 12])
    assert len({*owners(asked.run(), "Peter Marsh")}) == 2
    screen.send("same")
    assert len({*owners(asked, "Peter Marsh")}) == len({*owners(asked.run(), "Peter Marsh")}) == 1


def test_another_method_and_back_gives_the_same_index_ids_and_deferrals(letters):
    henry = letters.person("Henry Blackwood")
    store.split(letters.origin(), henry.key, refs(henry)[:17])
    for question in letters.run().questions("ambiguous")[:6]:
        store.defer(letters.origin(), question.key, "ask Ann")
    deferred, before = sorted(letters.questions("ambiguous", "deferred").values_list("key", "note")), letters.files()
    assert under(letters, "baseline").files() != before
    assert under(letters, "default").files() == before
    assert sorted(letters.questions("ambiguous", "deferred").values_list("key", "note")) == deferred != []


def test_not_a_person_takes_out_one_mention(letters):
    before = letters.person("Henry Blackwood").mentions
    store.not_a_person(letters.origin(), [letters.mention("Henry Blackwood").ref])
    assert letters.run().person("Henry Blackwood").mentions == before - 1


@pytest.mark.parametrize("verb", ["remove", "rename"])
def test_a_decision_on_one_namesake_leaves_the_other_alone(sheet, verb):
    sheet.upload_columns(
        [
            Column("Names", ["Mary Fletcher"] * 8 + ["Ann Lee"], Role.PEOPLE),
            Column("Date", ["1701", "1702", "1703", "1704", "1951", "1952", "1953", "1954", "1800"], Role.DATE),
            Column("Staff number", ["4417"] * 4 + ["5120"] * 4 + ["6001"], Role.IDENTIFIER, identifies=0),
        ]
    )
    one, other = (sheet.mention("Mary Fletcher", nth).group.person for nth in (0, 7))
    assert one != other
    before = refs(other)
    if verb == "remove":
        store.not_a_person(sheet.origin(), refs(one)[:1])
    else:
        store.edit(sheet.origin(), {one.key: {"name": "Mary Archer"}})
    other = Person.objects.get(generation=sheet.run().generation, key=other.key)
    assert (other.name, refs(other)) == ("Mary Fletcher", before)


@pytest.mark.parametrize("verb", ["add", "correct"])
def test_undoing_a_reading_lists_the_confirmation_that_rests_on_it(sheet, verb):
    sheet.upload(["Peter Novak", "ask the gardener", "Chloe Martin"])
    before, column = sheet.files(), sheet.mention("Peter Novak").column.key
    if verb == "add":
        text, first = "gardener", store.add_text(sheet.origin(), Row.objects.get(number=3).key, column, "gardener")
    else:
        text, first = "Chloe", store.correct(sheet.origin(), sheet.mention("Chloe Martin").ref, span=(0, 5))
    later = store.confirm(sheet.origin(), [sheet.run().mention(text).group.person.key])
    with pytest.raises(Refused) as refusal:
        store.undo(sheet.run().origin(), first.pk)
    assert refusal.value.decisions == [later]
    for decision in (later, first):
        store.undo(sheet.origin(), decision.pk)
    assert [one.text for one in sheet.export()[1]] == ["Peter Novak", "Chloe Martin"]
    assert sheet.run().files() == before


def test_a_person_keeps_id_and_identifier_when_its_only_mention_is_corrected(sheet):
    key = sheet.upload(["Peter Novak Vienna", "Helen Ward"]).export()[1][0].person_id
    store.edit(sheet.origin(), {key: {"identifiers": [ORCID]}})
    store.correct(sheet.run().origin(), refs(store.standing(sheet.generation, [key])[key])[0], span=(0, 5))
    person = sheet.run().mention("Peter").group.person
    assert (person.key, person.identifiers) == (key, [ORCID])


@pytest.mark.parametrize("during_a_run", [False, True])
def test_a_confirmation_keeps_a_mention_that_was_away_until_after_the_next_run(sheet, during_a_run):
    peter = sheet.upload(["Peter Novak", "P. Novak", "Helen Ward"]).person("Peter Novak").key
    prepared = during_a_run and prepare(Project.objects.get(), Settings(), ignore, learning=True)
    confirmation = store.confirm(sheet.origin(), [peter])
    answer = store.assign(sheet.origin(), [sheet.mention("P. Novak").ref], sheet.person("Helen Ward").key)
    if prepared:
        take_over(prepared, ignore)
    store.undo(sheet.run().origin(), answer.pk)
    group = sheet.run().mention("P. Novak").group
    assert (group.person.key, group.decision) == (peter, confirmation)


def test_a_typed_name_stays_as_another_name_when_its_person_is_merged_away(sheet):
    peter, helen = (one.person_id for one in sheet.upload(["Peter Novak", "Helen Ward"]).export()[1])
    store.edit(sheet.origin(), {peter: {"name": "Petr Novák"}})
    store.merge(sheet.origin(), [helen, peter])
    assert sheet.person("Helen Ward").other_names == sheet.run().person("Helen Ward").other_names == ["Petr Novák"]


@pytest.mark.parametrize("rule", [{}, {"rule": "on"}])
def test_a_wide_answer_leaves_what_was_split_off(sheet, client, rule):
    source = sheet.upload([*["Peter Novak"] * 7, "Helen Ward"]).person("Peter Novak")
    own, helen = refs(source), sheet.person("Helen Ward").key
    new = store.split(sheet.origin(), source.key, own[:3]).subjects.first().key
    screen = Screen(client, sheet.project, mention=own[-1])
    assert screen.card.offers[-1].count == 4
    screen.send(person=helen, scope=len(screen.card.offers) - 1, **rule)
    assert owners(sheet, "Peter Novak") == owners(sheet.run(), "Peter Novak") == [new] * 3 + [helen] * 4


@pytest.mark.parametrize("rule", [{}, {"rule": "on"}])
def test_a_wide_answer_moves_the_confirmed_mention_that_it_was_given_for(asked, client, rule):
    ref, logan = asked.mention("Sullivan").ref, asked.person("Logan Sullivan").key
    store.assign(asked.origin(), [ref], asked.person("Arthur Sullivan").key)
    screen = Screen(client, asked.project, mention=ref)
    screen.send(person=logan, scope=len(screen.card.offers) - 1, **rule)
    assert owners(asked, "Sullivan") == owners(asked.run(), "Sullivan") == [logan] * 3


def test_a_rule_by_a_columns_value_applies_to_a_later_file_with_the_same_headers(asked):
    centre = asked.project.tables.get().columns.get(header="Centre")
    store.keep_rule(asked.origin(), Scope("Sullivan", centre.key, "7777"), asked.person("Logan Sullivan").key)
    columns = (Column("Names", ["Sullivan", "Sullivan"], Role.PEOPLE), Column("centre", ["7777", "1"]))
    save_table(asked.project, Table("later.csv", "", columns, [2, 3]))
    asked.project.tables.update(live=True)
    assert [asked.run().who("Sullivan", nth)[0] for nth in (3, 4)] == ["Logan Sullivan", None]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("Sullivan", {"person": "Logan", "scope": 1, "rule": "on"}, {"person": "Arthur", "scope": 1, "rule": "on"}),
        ("Sullivan", {"person": "Logan", "scope": 1, "rule": "on"}, {"person": "Arthur"}),
        (
            "Victor",
            {"choice": "correct", "text": "Victor Hall", "last": "Victor"},
            {"choice": "correct", "text": "Hall"},
        ),
        ("Renate", {"choice": "rename", "name": "Renate Müller"}, {"choice": "rename", "name": "Renate Möller"}),
        ("Renate", {"choice": "rename", "name": "Renate Müller"}, {"choice": "not a person"}),
        ("Sullivan", {"choice": "later", "note": "ask Ann"}, {"choice": "later", "note": "ask Bo"}),
    ],
)
def test_the_second_reviewer_is_shown_what_the_first_decided(asked, client, client_as, name, first, second):
    key = store.waiting(asked.generation).filter(data__text__startswith=name).order_by("id")[0].key
    screens = [Screen(one, asked.project, question=key) for one in (client, client_as(Member.Role.REVIEWER))]
    for screen, form in zip(screens, (first, second), strict=True):
        screen.send(**form | ({"person": asked.person(f"{form['person']} Sullivan").key} if "person" in form else {}))
    (decision,) = asked.in_force()
    assert f"olga has decided this already: {decision}" in screens[1].text


def test_replacing_the_table_and_undoing_that_gives_the_same_exports(letters):
    for question in list(letters.questions("ambiguous").order_by("key")[:8]):
        store.assign(letters.origin(), [question.mention.ref], question.data["candidates"][-1][0])
    store.merge(letters.origin(), [letters.person(name).key for name in ("Nora Quinlan", "Priya Raman")])
    store.confirm(letters.origin(), [letters.person("Henry Blackwood").key])
    before, table = letters.run().files(), letters.project.tables.get()
    columns = [
        replace(one, cells=[*one.cells[100:], *one.cells[:30]])
        for one in store.read_records(letters.generation).tables[0].columns
    ]
    letters.upload_columns(columns, [*range(101, table.size + 1), *[None] * 30])
    letters.project.tables.update(live=False)
    table.save()
    assert letters.run().files() == before


def test_the_command_and_the_browser_write_the_same_bytes(uploader, tmp_path):
    (path := tmp_path / "letters.csv").write_bytes(sample.sample_csv())
    uploader.send(file(path.read_bytes()))
    uploader.add()
    written = (files(source) for source in (index_files(path), store.read_records(Project.objects.get().generation)))
    command, browser = ({name: b"".join(write()) for name, write in writers.items()} for writers in written)
    assert command == browser
    assert command["questions.csv"].count(b"\n") > 10


def test_an_identifier_makes_a_question_of_two_who_share_it(sheet):
    keys = [one.person_id for one in sheet.upload(["Peter Novak", "Helen Ward"]).export()[1]]
    store.edit(sheet.origin(), {keys[0]: {"identifiers": [ORCID]}, keys[1]: {"identifiers": [ORCID.upper()]}})
    (question,) = sheet.run().questions("duplicates")
    assert {question.person.key, question.other.key} == {*keys}


def test_an_overlong_name_fails_no_run(sheet):
    noise = "".join(np.random.default_rng(1).choice(list("abcdefghijklmnopqrstuvwxyz"), 9000))
    sheet.upload(["Peter Novak", f"Helen W{noise}", noise])
    row, column = Row.objects.get(number=4).key, sheet.mention("Peter Novak").column.key
    store.add_mention(sheet.origin(), row, column, 0, len(noise), Name(last=noise))
    store.edit(sheet.origin(), {sheet.person("Peter Novak").key: {"name": f"Peter N{noise}"}})
    assert sheet.run().run().person(f"Peter N{noise}").mentions == 1
    assert noise in [one.text for one in sheet.export()[1]]

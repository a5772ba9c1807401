import pytest

from disambig import store
from disambig.engine.names import Name
from disambig.models import Mention, Row
from disambig.store import Refused, Scope

CELLS = [
    "Arthur Sullivan",
    "Logan Sullivan; Chloe Martin",
    "Sullivan",
    "Sullivan, Arthur",
    "Peter Novak",
    "Sullivan",
    "Peter Novak / Helen Ward",
    "ask the gardener",
]
DESKS = ["north", "south", "north", "east", "west", "south", "east", "west"]


@pytest.fixture
def sheet(sheet):
    return sheet.upload(CELLS, Desk=DESKS)


def key(sheet, name):
    return sheet.person(name).key


def short(sheet, nth=0):
    return [sheet.mention("Sullivan", nth).ref]


def place(sheet, row):
    mention = sheet.mention("Arthur Sullivan")
    return Row.objects.get(table=mention.row.table, number=row + 2).key, mention.column.key


def desk(sheet, value):
    return Scope("Sullivan", sheet.project.tables.get(live=True).columns.get(header="Desk").key, value)


ACTIONS = {
    "assign": lambda s: store.assign(s.origin(), short(s), key(s, "Logan Sullivan")),
    "reassign": lambda s: store.assign(s.origin(), [s.mention("Chloe Martin").ref], key(s, "Helen Ward")),
    "new person": lambda s: store.new_person(s.origin(), short(s), "Ida Sullivan"),
    "not a person": lambda s: store.not_a_person(s.origin(), [s.mention("Helen Ward").ref]),
    "cannot be known": lambda s: store.cannot_be_known(s.origin(), [s.mention("Sullivan, Arthur").ref]),
    "rule": lambda s: store.keep_rule(s.origin(), Scope("Sullivan"), key(s, "Logan Sullivan")),
    "confirm": lambda s: store.confirm(s.origin(), [key(s, "Peter Novak"), key(s, "Helen Ward")]),
    "merge": lambda s: store.merge(s.origin(), [key(s, "Peter Novak"), key(s, "Helen Ward")]),
    "split": lambda s: store.split(s.origin(), key(s, "Peter Novak"), [s.mention("Peter Novak", 1).ref]),
    "split by spelling": lambda s: store.split(s.origin(), key(s, "Arthur Sullivan"), (), ["Sullivan, Arthur"]),
    "edit": lambda s: store.edit(s.origin(), {key(s, "Peter Novak"): {"name": "Petr Novák", "note": "tenor"}}),
}


def links(sheet):
    persons, mentions = sheet.export()
    return persons, [(one.row, one.text, one.person_id, one.status) for one in mentions]


@pytest.mark.parametrize("action", ACTIONS)
def test_undo_restores_the_index(sheet, action):
    before = sheet.export()
    decision = ACTIONS[action](sheet)
    assert sheet.export() != before
    store.undo(sheet.origin(), decision.pk)
    assert sheet.export() == before


@pytest.mark.parametrize("action", ACTIONS)
def test_a_decision_survives_a_run_and_can_still_be_undone(sheet, action):
    before = links(sheet)
    decision = ACTIONS[action](sheet)
    changed = set(links(sheet)[1]) - set(before[1])
    names = {(person.person_id, person.name, person.status) for person in sheet.export()[0]}
    sheet.run().run()
    assert changed <= set(links(sheet)[1])
    assert names == {(person.person_id, person.name, person.status) for person in sheet.export()[0]}
    store.undo(sheet.origin(), decision.pk)
    assert not changed & set(links(sheet)[1])
    assert links(sheet.run()) == before


@pytest.mark.parametrize("action", ACTIONS)
def test_a_learning_run_amends_the_index_to_what_a_full_run_stores(sheet, action):
    ACTIONS[action](sheet)
    live = sheet.generation
    amended = sheet.run().files()
    assert sheet.generation == live
    assert sheet.run().files() == amended
    assert sheet.generation != live


def test_an_answer_confirms_its_one_mention_and_closes_its_question(sheet):
    ACTIONS["assign"](sheet)
    assert [sheet.who("Sullivan", nth) for nth in (0, 1)] == [("Logan Sullivan", "confirmed"), (None, "ambiguous")]
    assert [question.row.number for question in sheet.questions("ambiguous")] == [7]


def test_confirming_a_person_leaves_its_mentions_linked(sheet):
    ACTIONS["confirm"](sheet)
    assert sheet.person("Peter Novak").confirmed
    assert sheet.who("Peter Novak") == ("Peter Novak", "linked")


def test_a_repeated_request_makes_one_decision(sheet):
    first, again = (store.not_a_person(sheet.origin(token="once"), short(sheet)) for _ in range(2))
    assert [first] == [again] == sheet.in_force()


def test_an_answer_that_the_expert_has_not_seen_is_not_overwritten(sheet):
    first = ACTIONS["assign"](sheet)
    with pytest.raises(Refused, match="olga has decided this already") as refusal:
        store.not_a_person(sheet.origin(seen=first.pk - 1), short(sheet))
    assert refusal.value.decisions == [first]
    store.assign(sheet.origin(seen=first.pk), short(sheet), key(sheet, "Arthur Sullivan"))
    assert sheet.who("Sullivan") == ("Arthur Sullivan", "confirmed")


def test_an_edit_that_the_expert_has_not_seen_is_not_overwritten(sheet):
    peter = key(sheet, "Peter Novak")
    first = ACTIONS["edit"](sheet)
    with pytest.raises(Refused, match="Renamed Peter Novak to Petr Novák"):
        store.edit(sheet.origin(seen=first.pk - 1), {peter: {"note": "bass"}})


def test_persons_kept_apart_cannot_be_merged_even_through_a_third(sheet):
    peter, helen, chloe = (key(sheet, name) for name in ("Peter Novak", "Helen Ward", "Chloe Martin"))
    store.keep_apart(sheet.origin(), peter, helen)
    store.merge(sheet.origin(), [chloe, helen])
    with pytest.raises(Refused, match="told apart"):
        store.merge(sheet.origin(), [peter, chloe])


def test_conflicting_identifiers_block_a_merge(sheet):
    peter, helen = key(sheet, "Peter Novak"), key(sheet, "Helen Ward")
    store.edit(sheet.origin(), {peter: {"identifiers": ["gnd:1"]}, helen: {"identifiers": ["GND:2"]}})
    with pytest.raises(Refused, match="different GND identifiers"):
        store.merge(sheet.origin(), [peter, helen])


def test_a_merged_id_redirects_through_later_merges_and_runs(sheet):
    peter, helen, chloe = (key(sheet, name) for name in ("Peter Novak", "Helen Ward", "Chloe Martin"))
    store.merge(sheet.origin(), [peter, helen])
    store.merge(sheet.origin(), [chloe, peter])
    assert store.redirects(sheet.run().generation) == {helen: chloe, peter: chloe}


def test_undo_shows_the_decisions_that_rest_on_it(sheet):
    founding = ACTIONS["new person"](sheet)
    later = store.assign(sheet.origin(), short(sheet, 1), key(sheet, "Ida Sullivan"))
    with pytest.raises(Refused) as refusal:
        store.undo(sheet.origin(), founding.pk)
    assert refusal.value.decisions == [later]
    for decision in (later, founding):
        store.undo(sheet.origin(), decision.pk)
    assert sheet.in_force() == []


def test_a_rule_links_later_rows_in_its_scope_and_no_others(sheet):
    store.keep_rule(sheet.origin(), desk(sheet, "4058"), key(sheet, "Logan Sullivan"))
    keys = [*Row.objects.order_by("id").values_list("key", flat=True), None]
    sheet.upload([*CELLS, "Sullivan"], keys, Desk=[*DESKS, "4058"])
    assert sheet.who("Sullivan", 2) == ("Logan Sullivan", "linked")
    assert sheet.who("Sullivan", 0) == (None, "ambiguous")


def test_an_added_mention_is_there_until_it_is_undone(sheet):
    decision = store.add_mention(sheet.origin(), *place(sheet, 7), 7, 16, Name(last="gardener"))
    assert sheet.who("gardener") == (None, "ambiguous")
    assert sheet.run().who("gardener")[1] == "linked"
    store.undo(sheet.origin(), decision.pk)
    assert "gardener" not in [mention.text for mention in sheet.export()[1]]


def test_corrected_parts_hold_until_they_are_undone(sheet):
    decision = store.correct(sheet.origin(), sheet.mention("Chloe Martin").ref, Name("Martin", last="Chloe"))
    assert sheet.run().mention("Chloe Martin").group.last == "Chloe"
    store.undo(sheet.origin(), decision.pk)
    assert sheet.mention("Chloe Martin").group.last == "Martin"


def test_a_deferred_question_keeps_its_note_through_a_run(sheet):
    store.defer(sheet.origin(), sheet.questions("ambiguous")[0].key, "ask Ann")
    assert [question.note for question in sheet.run().questions("ambiguous", "deferred")] == ["ask Ann"]


def test_a_seeded_person_keeps_its_id_with_or_without_mentions(sheet):
    earlier = key(sheet, "Peter Novak")
    store.seed(sheet.origin(), {"S1": {"name": "Peter Novak"}, "S2": {"name": "Una Bright"}}, "staff.csv")
    sheet.run()
    assert [(sheet.person(name).key, sheet.person(name).mentions) for name in ("Peter Novak", "Una Bright")] == [
        ("S1", 2),
        ("S2", 0),
    ]
    assert store.redirects(sheet.generation) == {earlier: "S1"}


def test_an_answer_waits_for_its_row_to_return_and_follows_its_name_in_an_edited_cell(sheet):
    decision = ACTIONS["assign"](sheet)
    keys = list(Row.objects.order_by("id").values_list("key", flat=True))
    sheet.upload(CELLS[:2], keys[:2])
    assert sheet.generation.missing == {str(decision.pk): 1}
    sheet.upload(["Helen Ward; Sullivan", *CELLS[:2]], [keys[2], *keys[:2]])
    assert sheet.who("Sullivan") == ("Logan Sullivan", "confirmed")


def test_an_answer_does_not_pass_to_another_name_typed_over_its_mention(sheet):
    ACTIONS["assign"](sheet)
    keys = list(Row.objects.order_by("id").values_list("key", flat=True))
    sheet.upload([*CELLS[:2], "Arthur Sullivan"], keys[:3])
    assert sheet.who("Arthur Sullivan", 1) == ("Arthur Sullivan", "linked")


def test_a_split_of_what_a_rule_has_linked_outlasts_a_run(sheet):
    ACTIONS["rule"](sheet)
    store.split(sheet.origin(), key(sheet, "Logan Sullivan"), (), ["Sullivan"], "Ida Sullivan")
    assert sheet.run().who("Sullivan") == ("Ida Sullivan", "linked")


def test_a_later_rule_takes_over_from_an_earlier_one_until_it_is_undone(sheet):
    ACTIONS["rule"](sheet)
    later = store.keep_rule(sheet.origin(), desk(sheet, "north"), key(sheet, "Arthur Sullivan"))
    assert [sheet.run().who("Sullivan", nth)[0] for nth in (0, 1)] == ["Arthur Sullivan", "Logan Sullivan"]
    store.undo(sheet.origin(), later.pk)
    assert sheet.who("Sullivan")[0] == "Logan Sullivan"


def test_a_rule_covers_a_mention_whose_parts_were_corrected(sheet):
    store.correct(sheet.origin(), *short(sheet), Name(last="Sullivan", title="Dr"))
    ACTIONS["rule"](sheet)
    assert sheet.who("Sullivan") == ("Logan Sullivan", "linked")


def test_correcting_a_name_does_not_make_its_link_certain(sheet):
    def confidence():
        return next(one.confidence for one in sheet.export()[1] if one.text == "C. Martin")

    sheet.upload([*CELLS, "C. Martin"])
    before = confidence()
    store.correct(sheet.origin(), sheet.mention("C. Martin").ref, Name("C", last="Martin"))
    assert sheet.who("C. Martin")[0] == "Chloe Martin"
    assert confidence() == before < 1


def test_a_split_of_mentions_that_a_run_has_replaced_is_refused(sheet):
    sheet.upload(["Peter Novak"] * 3, range(1, 4))
    shown = Mention.objects.filter(id=sheet.mention("Peter Novak", 1).pk)
    with pytest.raises(store.Refused, match="A run has just changed"):
        store.split(sheet.upload(["Peter Novak"] * 4, range(1, 5)).origin(), key(sheet, "Peter Novak"), shown)

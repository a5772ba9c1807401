import pytest
from django.urls import reverse

from disambig import store
from disambig.engine.names import Name


@pytest.fixture
def page_of(client, asked):
    return lambda decision: client.get(reverse("undo", args=[asked.project.pk, decision.pk])).context


def moves(context):
    return [(line.row.number, line.before.name, line.after.name) for line in context["mentions"]]


def test_an_answer_says_in_which_row_and_from_whom_to_whom(page_of, asked):
    refs = [asked.mention("Sullivan").ref, asked.mention("Ellen Wood").ref]
    context = page_of(store.assign(asked.origin(), refs, asked.person("Logan Sullivan").key))
    assert moves(context) == [(4, "ambiguous", "Logan Sullivan"), (9, "Ellen Wood", "Logan Sullivan")]


def test_an_edit_gives_each_field_before_and_after(page_of, asked):
    key = asked.person("Helen Ward").key
    store.edit(asked.origin(), {key: {"note": "tenor"}})
    (line,) = page_of(store.edit(asked.origin(), {key: {"note": "bass", "born": 1842}}))["persons"]
    assert (line.who, sorted(line.fields)) == (("Helen Ward", key), [("born", "", "1842"), ("note", "tenor", "bass")])


def test_a_merge_says_whose_id_and_name_stayed(page_of, asked):
    keys = [asked.person(name).key for name in ("Helen Ward", "Ellen Wood")]
    kept, merged = page_of(store.merge(asked.origin(), keys, keys[1]))["persons"]
    assert (kept.who.key, kept.fields) == (keys[0], [("name", "Helen Ward", "Ellen Wood")])
    assert (merged.who.key, merged.effect) == (keys[1], "This id leads to the first")


def test_a_correction_gives_both_readings(page_of, asked):
    decision = store.correct(asked.origin(), asked.mention("Ellen Wood").ref, Name("Wood", "", "Ellen"))
    assert moves(page_of(decision)) == [
        (9, "“Ellen Wood”: first Ellen, last Wood", "“Ellen Wood”: first Wood, last Ellen")
    ]


def test_a_row_that_has_gone_is_shown_from_its_earlier_version(page_of, asked):
    decision = store.not_a_person(asked.origin(), [asked.mention("Ellen Wood").ref])
    asked.upload(["Ida Lang"])
    (line,) = page_of(decision)["mentions"]
    assert (line.row.number, line.row.table.live, line.after.name) == (9, False, "not a person")


def test_a_move_between_namesakes_gives_the_id(client, asked):
    decision = store.split(asked.origin(), asked.person("Peter Marsh").key, [asked.mention("Peter Marsh").ref])
    page = client.get(reverse("undo", args=[asked.project.pk, decision.pk]))
    assert f"(another: {decision.subjects.first().key})" in page.text

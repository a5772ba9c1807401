"""New versions of a table, through the upload pages."""

from random import Random

import pytest
from django.urls import reverse

from disambig import store
from disambig.models import Mention, Question, Row
from disambig.uploads import sample
from tests.editing import Tracker
from tests.uploading import HEADER, ROWS, as_csv, file


@pytest.fixture
def decided(uploader, sheet):
    """The J. Smith of the boiler is Jane."""
    uploader.take()
    store.assign(sheet.origin(), [sheet.mention("J. Smith").ref], sheet.person("Jane Smith").key)
    return sheet


def confirmed_rows(sheet):
    return [mention.row for mention in sheet.export()[1] if mention.status == "confirmed"]


def press(uploader, table, button):
    uploader.client.post(reverse("table", args=[table.project_id, table.pk]), {button: ""})


def test_it_shows_what_is_new_changed_and_gone_before_it_applies(uploader, decided):
    rows = [*ROWS[1:4], ["T-5", "lawn", "Peter Brown"], ROWS[5], ["T-7", "roof", "Ann Lee"]]
    page = uploader.send(file(as_csv(rows), "another name.csv")).text
    assert all(text in page for text in ("overlaps", "4 the same", "1 new", "1 changed", "1 gone", "<del>garden</del>"))
    assert uploader.rows() == ROWS


def test_a_decision_survives_moved_rows_and_renamed_and_moved_columns(uploader, decided):
    uploader.take([row[::-1] for row in ROWS[::-1]], ["Who", "What", "Ref"], "v2.csv")
    assert confirmed_rows(decided) == [5]
    assert decided.who("J. Smith", 1) == ("Jane Smith", "confirmed")


def test_it_warns_of_a_person_column_that_is_missing_and_knows_it_when_it_returns(uploader, decided):
    rows = [[*row[:2], "Ann Lee"] for row in ROWS]
    assert "The people in “Owner” would leave" in uploader.send(file(as_csv(rows, [*HEADER[:2], "Clerk"]))).text
    uploader.add()
    assert confirmed_rows(decided) == []
    uploader.take()
    assert confirmed_rows(decided) == [4]


def test_a_new_version_keeps_the_roles_that_were_chosen(uploader, decided):
    uploader.project.tables.get().columns.filter(header="Subject").update(role="ignored")
    uploader.take(ROWS[::-1])
    assert [column.role for column in uploader.tables()[0].columns][1:] == ["ignored", "people"]


def test_a_decision_whose_row_went_is_listed_and_applies_when_it_returns(uploader, decided):
    uploader.take(ROWS[:2] + ROWS[3:])
    assert confirmed_rows(decided) == []
    assert "1 decision set aside" in uploader.client.get(reverse("files", args=[decided.project.pk])).text
    uploader.take(ROWS[:2] + ROWS[4:])
    uploader.take([ROWS[2], *ROWS[:2], *ROWS[3:]])
    assert confirmed_rows(decided) == [2]


def test_a_removed_table_that_is_uploaded_again_has_its_decisions(uploader, decided):
    press(uploader, decided.project.tables.get(), "remove")
    decided.run()
    uploader.take()
    assert confirmed_rows(decided) == [4]


def test_a_version_can_be_undone(uploader, decided):
    def links():
        return [(one.row, one.text, one.person_id, one.status) for one in decided.run().export()[1]]

    before = links()
    uploader.take(ROWS[3:])
    press(uploader, decided.project.tables.get(live=True).previous, "use")
    assert links() == before


def test_appending_adds_the_other_rows_and_updates_by_key_if_told_to(uploader, decided):
    more = [["T-6", "doors", "J. Smith", "x"], ["T-7", "roof", "Ann Lee", "y"], [*ROWS[0], "z"]]
    uploader.take(more, [*HEADER, "Flag"], "june.csv", "append", update="yes")
    assert uploader.rows() == [more[2], *([*row, ""] for row in ROWS[1:5]), *more[:2]]
    assert (list(uploader.tables()[0].row_numbers), confirmed_rows(decided)) == (list(range(2, 9)), [4])


def test_appending_without_a_key_loses_no_row_that_only_resembles_another(uploader):
    rows, header = [[subject, "open", owner] for _, subject, owner in ROWS], ["Subject", "Status", "Owner"]
    uploader.take(rows, header)
    uploader.take([rows[0], ["keys", "done", "Mary Jones"]], header, way="append")
    assert uploader.rows() == [*rows, ["keys", "done", "Mary Jones"]]


def test_appending_overwrites_no_row_whose_key_went_to_quite_another(uploader):
    uploader.take()
    uploader.take([ROWS[0], ["T-4", "roof", "Ann Lee"], ROWS[5]], way="append", update="yes")
    assert uploader.rows() == [*ROWS, ["T-4", "roof", "Ann Lee"]]


def test_it_can_be_kept_separate(uploader, decided):
    uploader.take(name="copy.csv", way="separate")
    assert ([table.file for table in uploader.tables()], confirmed_rows(decided)) == (["letters.csv", "copy.csv"], [4])


def test_another_table_about_the_same_people_is_no_version(uploader, decided):
    rows = [[owner, "Cork", "tenant", "1921"] for *_, owner in ROWS]
    assert "overlaps" not in uploader.send(file(as_csv(rows, ["Name", "Town", "Kind", "Year"]), "b.csv")).text


@pytest.mark.parametrize(("answer", "rows"), [("3", [5]), ("2", [4]), ("none", [])])
def test_it_asks_which_of_two_rows_carries_the_decision(uploader, decided, answer, rows):
    assert "cannot be matched for certain" in uploader.send(file(as_csv(ROWS[:3] + ROWS[2:]))).text
    uploader.add({f"row:{uploader.sheet['overlap']['doubts'][0]['key']}": answer})
    assert confirmed_rows(decided) == rows


def test_a_decision_made_during_the_preview_is_asked_about_too(uploader, decided):
    uploader.send(file(as_csv([ROWS[5], *ROWS[:4], ROWS[5], ROWS[4]])))
    store.assign(decided.origin(), [decided.mention("J. Smith", 1).ref], decided.person("John Smith").key)
    page = uploader.add().text
    assert "nothing was added" in page and "cannot be matched for certain" in page
    assert uploader.rows() == ROWS


def test_a_shuffled_file_raises_no_new_question_and_changes_no_id(uploader, sheet):
    def state():
        questions = Question.objects.filter(generation=sheet.generation, state="open").values_list("key", flat=True)
        mentions = Mention.objects.of(sheet.generation.pk)
        return set(questions), set(mentions.values_list("row__key", "column__key", "start", "group__person__key"))

    header, *lines = sample.sample_csv().decode().splitlines()
    uploader.send(file("\n".join([header, *lines])))
    uploader.add()
    before = state()
    Random(1).shuffle(lines)
    uploader.send(file("\n".join([header, *lines]), "shuffled.csv"))
    uploader.add()
    assert (len(uploader.tables()), state()) == (1, before)


def test_a_new_namesake_reopens_automatic_links_but_no_confirmed_one(uploader, sheet):
    rows = [["John Smith"], ["J. Smith"], ["Mary Jones"], ["J. Smith"], ["John Smith"]]
    uploader.take(rows, ["Name"])
    assert sheet.who("J. Smith", 1) == ("John Smith", "linked")
    store.assign(sheet.origin(), [sheet.mention("J. Smith").ref], sheet.person("John Smith").key)
    uploader.take([*rows, ["Jane Smith"], ["Jane Smith"]], ["Name"])
    assert [sheet.who("J. Smith", nth) for nth in (0, 1)] == [("John Smith", "confirmed"), (None, "ambiguous")]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", ["with a key", "with running numbers", "without a key"])
def test_edits_between_uploads_lose_no_decision_and_move_none(uploader, sheet, shape, seed):
    """Each decided row gets a person of its own, so that the export shows where each decision stands."""
    tracker = Tracker(Random(seed), shape, 25)
    uploader.take(tracker.rows(), tracker.header)
    keys = dict(zip(Row.objects.order_by("id").values_list("key", flat=True), tracker.lines, strict=True))
    persons = {}
    for mention in tracker.random.sample(list(Mention.objects.of(sheet.generation.pk).in_reading_order()), 10):
        persons[keys[mention.row.key].id] = store.new_person(sheet.origin(), [mention.ref]).subjects.get().key
    for _ in range(4):
        tracker.change()
        tracker.random.shuffle(tracker.header)
        uploader.send(file(as_csv(tracker.rows(), tracker.header)))
        places = {line.id: at for at, line in enumerate(tracker.lines)}
        doubts = uploader.sheet["overlap"]["doubts"]
        uploader.add({f"row:{one['key']}": places.get(keys[one["key"]].id, "none") for one in doubts})
        found = {one.person_id: one.row - 2 for one in sheet.export()[1] if one.status == "confirmed"}
        reads = [line.cells for line in tracker.lines]
        expected = {person: reads[places[id]] for id, person in persons.items() if id in places}
        assert {person: reads[at] for person, at in found.items()} == expected


def test_a_table_of_other_people_is_no_new_version_for_sharing_its_running_numbers(uploader):
    uploader.take([[1, "Mary Jones"], [2, "John Smith"], [3, "Ann Lee"]], ["No.", "Owner"])
    uploader.send(file(as_csv([[1, "Ida Lang"], [2, "Peter Novak"], [3, "Helen Ward"]], ["No.", "Guest"]), "inn.csv"))
    uploader.add()
    assert [table.file for table in uploader.tables()] == ["letters.csv", "inn.csv"]


@pytest.mark.parametrize(
    ("names", "way"),
    [(["Ida Lang", "Peter Novak", "Helen Ward"], "append"), (["JONES, M.", "SMITH, J.", "LEE, A."], "replace")],
)
def test_replace_is_not_preselected_for_like_rows_about_other_people(uploader, names, way):
    def pupils(names):
        return [[f"P-{at * 7}", "1911", "present", name] for at, name in enumerate(names)]

    header = ["No.", "Year", "Status", "Pupil"]
    uploader.take(pupils(["Mary Jones", "John Smith", "Ann Lee"]), header)
    uploader.send(file(as_csv(pupils(names), header), "class-b.csv"))
    assert uploader.sheet["overlap"]["way"] == way

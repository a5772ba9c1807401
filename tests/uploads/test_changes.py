"""An upload, or a change of roles or settings, applies, cancels and undoes as a whole."""

from random import Random

import pytest
from django.urls import reverse

from disambig import store
from disambig.models import Column, Project
from tests.uploading import HEADER, ROWS, as_csv, file, workbook

OTHER = [["Name", "Town"], ["Ann Lee", "Cork"], ["Walter Quill", "Bray"], ["Greta Lind", "Naas"]]
THIRD = [["Visitor", "Gate"], ["Henry Moss", "north"], ["Clara Boyd", "south"], ["Alice Dunn", "east"]]


def post(uploader, page, form, *ids):
    return uploader.client.post(reverse(page, args=[uploader.project.pk, *ids]), form, follow=True)


def last_change(uploader):
    return uploader.project.changes.filter(undoes=None).last().pk


def undo(uploader):
    return post(uploader, "files", {"change": last_change(uploader), "undo": ""})


def cancel(uploader):
    return post(uploader, "run", {"action": "cancel"})


def in_use(uploader):
    return [(table.sheet, len(table.row_numbers)) for table in uploader.tables()]


def test_a_cancelled_replacement_is_not_applied_by_the_next_answer(uploader, sheet):
    uploader.take()
    uploader.send(file(as_csv(ROWS[:4]), "v2.csv"))
    uploader.post({"add": ""})
    assert "Uploaded v2.csv</bdi>” was taken back" in cancel(uploader).text
    store.confirm(sheet.origin(), [sheet.person("Mary Jones").key])
    assert (uploader.rows(), sheet.run().who("Peter Brown")) == (ROWS, ("Peter Brown", "linked"))


def test_run_again_applies_what_was_cancelled_and_nothing_older(uploader):
    uploader.take()
    for rows in (OTHER, THIRD):
        uploader.send(file(as_csv(rows[1:], rows[0]), f"{rows[0][0]}.csv"))
        uploader.post({"add": ""})
        cancel(uploader)
    post(uploader, "run", {"action": "start"})
    assert [table.file for table in uploader.tables()] == ["letters.csv", "Visitor.csv"]


def test_a_cancelled_change_of_method_is_taken_back(uploader):
    uploader.take()
    post(uploader, "settings", {"name": "Letters", "method": "baseline", "namesakes": "auto"})
    assert Project.objects.get().method == "baseline"
    cancel(uploader)
    assert Project.objects.get().method == "default"


def test_a_cancelled_change_of_roles_or_removal_is_taken_back(uploader):
    uploader.take()
    table = uploader.project.tables.get()
    post(uploader, "table", {f"role:{table.columns.get(header='Subject').pk}": "ignored"}, table.pk)
    post(uploader, "table", {"remove": ""}, table.pk)
    cancel(uploader)
    assert uploader.tables()[0].columns[1].role == "context"


def test_a_cancelled_undo_can_be_undone_again(uploader):
    uploader.take()
    uploader.take(ROWS[:4])
    undo(uploader)
    cancel(uploader)
    assert uploader.rows() == ROWS[:4]
    undo(uploader)
    assert uploader.rows() == ROWS


def test_a_cancel_that_comes_after_the_run_takes_nothing_back(uploader):
    uploader.take()
    uploader.take(ROWS[:4])
    cancel(uploader)
    assert uploader.rows() == ROWS[:4]


def test_restore_brings_back_the_version_that_was_removed(uploader):
    uploader.take()
    uploader.take(ROWS[:4])
    undo(uploader)
    page = post(uploader, "table", {"remove": ""}, uploader.project.tables.get(live=True).pk)
    post(uploader, "table", {"use": ""}, page.context["tables"][0][0].pk)
    assert uploader.rows() == ROWS


def test_rows_in_doubt_are_asked_about_again_after_an_undo(uploader, sheet):
    uploader.take()
    store.assign(sheet.origin(), [sheet.mention("J. Smith").ref], sheet.person("Jane Smith").key)
    doubtful = as_csv([*ROWS[:2], ["T-9", *ROWS[2][1:]], *ROWS[3:]])
    assert "cannot be matched for certain" in uploader.send(file(doubtful)).text
    uploader.add()
    undo(uploader)
    assert "cannot be matched for certain" in uploader.send(file(doubtful)).text


def test_one_undo_takes_back_every_sheet_of_a_workbook_and_its_setting(uploader):
    uploader.send(workbook(Jobs=[HEADER, *ROWS], Staff=OTHER))
    uploader.add()
    uploader.send(workbook(Jobs=[HEADER, *ROWS[:5]], Staff=OTHER[:3], Guests=THIRD))
    uploader.add({"setting:namesakes": "keep"})
    assert (in_use(uploader), Project.objects.get().namesakes) == ([("Jobs", 5), ("Staff", 2), ("Guests", 3)], "keep")
    assert "Guests" not in undo(uploader).text
    assert (in_use(uploader), Project.objects.get().namesakes) == ([("Jobs", 6), ("Staff", 3)], "auto")
    post(uploader, "files", {"change": last_change(uploader)})
    assert len(in_use(uploader)) == 3


def test_a_workbook_that_has_lost_a_sheet_says_that_its_table_stays(uploader):
    uploader.send(workbook(Jobs=[HEADER, *ROWS], Staff=OTHER))
    uploader.add()
    assert "no new version of “<bdi>book.xlsx, Staff</bdi>”" in uploader.send(workbook(Jobs=[HEADER, *ROWS[:5]])).text
    assert "no new version" not in uploader.send(workbook(Jobs=[HEADER, *ROWS[:5]], Team=OTHER)).text


def test_an_undo_that_comes_twice_undoes_once(uploader):
    uploader.take()
    uploader.take(ROWS[:4])
    undo(uploader)
    undo(uploader)
    assert uploader.rows() == ROWS


def test_an_upload_is_not_undone_from_under_a_later_one(uploader):
    uploader.take()
    first = last_change(uploader)
    uploader.take(ROWS[:4])
    assert "A later change" in post(uploader, "files", {"change": first, "undo": ""}).text
    assert uploader.rows() == ROWS[:4]


def test_unticked_sheets_stay_so_even_one_that_is_more_like_the_stored_table(uploader):
    uploader.send(workbook(Jobs=[HEADER, *ROWS], Backup=[HEADER, *ROWS], Staff=OTHER))
    uploader.add({"use:0-Backup": "no", "use:0-Staff": "no"})
    for size in (5, 4):
        uploader.send(workbook(Jobs=[HEADER, *ROWS[:size]], Backup=[HEADER, *ROWS], Staff=OTHER))
        uploader.add()
        assert in_use(uploader) == [("Jobs", size)]


def test_a_sheet_that_was_removed_stays_out_of_the_next_version(uploader):
    uploader.send(workbook(Jobs=[HEADER, *ROWS], Staff=OTHER))
    uploader.add()
    post(uploader, "table", {"remove": ""}, uploader.project.tables.get(sheet="Staff").pk)
    uploader.send(workbook(Jobs=[HEADER, *ROWS[:5]], Staff=OTHER))
    uploader.add()
    assert in_use(uploader) == [("Jobs", 5)]


@pytest.mark.parametrize("update", ["", "yes"])
def test_append_overwrites_rows_only_if_told_to_though_their_keys_start_again(uploader, update):
    header = ["Slip", "Date", "Borrower", "Room"]
    names = ["Ann Lee", "Mary Jones", "Peter Brown", "Walter Quill", "Greta Lind", "Henry Moss"]
    old = [[f"L-{at:03}", f"2023-01-1{at}", name, "Map room"] for at, name in enumerate(names)]
    new = [[f"L-{at:03}", f"2024-02-1{at}", name, "Map room"] for at, name in enumerate(names[:0:-1][::2] + names[:1])]
    new[3][2] = "Clara Boyd"
    uploader.take([*old[:4], ["L-009", *old[4][1:]]], header)
    uploader.send(file(as_csv([*new, ["L-007", "2024-03-01", "Ann Lee", "Map room"]], header)))
    assert uploader.sheet["overlap"]["way"] == "append"
    uploader.add({"update:0-": update})
    assert len(uploader.rows()) == (6 if update else 10)


def test_a_version_in_which_one_column_was_rewritten_is_offered_as_a_replacement(uploader):
    uploader.take()
    uploader.send(file(as_csv([[ticket, subject.upper(), owner] for ticket, subject, owner in ROWS])))
    assert uploader.sheet["overlap"]["way"] == "replace"


@pytest.mark.parametrize("seed", range(3))
def test_whatever_came_before_a_cancel_leaves_what_the_index_was_made_from(uploader, sheet, seed):
    random, project = Random(seed), uploader.project

    def setup():
        columns = Column.objects.filter(table__live=True).values_list("id", "role")
        return set(columns), set(project.tables.filter(removed=True)), Project.objects.get().namesakes

    def change():
        table, earlier = random.choice(project.tables.all()), random.choice(project.changes.filter(undoes=None))
        if (step := random.randrange(4)) == 0:
            uploader.send(file(as_csv(random.sample(ROWS, 5))))
            uploader.post({"add": "", "setting:namesakes": random.choice(["auto", "keep"])})
        elif step == 1:
            post(uploader, "files", {"change": earlier.pk, random.choice(["undo", "again"]): ""})
        else:
            role = {f"role:{table.columns.get(header='Subject').pk}": random.choice(["context", "ignored"])}
            post(
                uploader,
                "table",
                random.choice([{"use": ""}, {"remove": ""}, role]) if table.live else {"use": ""},
                table.pk,
            )

    uploader.take()
    for _ in range(5):
        indexed = setup()
        for _ in range(3):
            change()
        wanted, waits = setup(), project.runs.filter(state="queued").exists()
        cancel(uploader)
        assert setup() == indexed
        if waits and random.random() < 0.7:
            post(uploader, "run", {"action": "start"})
            assert setup() == wanted
            sheet.run()

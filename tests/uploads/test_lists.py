"""Lists of people, through the upload pages."""

import csv
import io
from random import Random

import pytest
from django.urls import reverse

from disambig import store
from disambig.exports.csv_files import persons_csv
from disambig.models.index import LONGEST_KEY
from disambig.sheets import read_file
from tests.uploading import as_csv, file, workbook

STAFF = "Staff ID,Name,ORCID\nS1,Mary Jones,0000-1\nS2,Walter Quill,\n"


def bring(uploader, text):
    return uploader.send(file(text, "people.csv"), content="people").text


def exported(sheet, **edits):
    """persons.csv, with the edits of the person who has each first name."""
    rows = list(csv.DictReader(io.StringIO(b"".join(persons_csv(sheet.export()[0])).decode("utf-8-sig"))))
    return as_csv([(row | edits.get(row["first"], {})).values() for row in rows], list(rows[0]))


@pytest.mark.parametrize("first", ["list", "table"])
def test_a_list_seeds_the_index_and_keeps_its_ids(uploader, sheet, first):
    if first == "table":
        uploader.take()
    assert "<strong>2</strong> new persons" in bring(uploader, STAFF)
    uploader.add()
    if first == "list":
        uploader.take()
    mary, walter = sheet.person("Mary Jones"), sheet.person("Walter Quill")
    assert (mary.key, mary.mentions, mary.identifiers, walter.key) == ("S1", 1, ["orcid:0000-1"], "S2")


def test_an_untouched_export_changes_nothing(uploader, sheet):
    uploader.take()
    assert "already says all" in bring(uploader, exported(sheet))
    assert "changes nothing" in uploader.add().text
    assert sheet.in_force() == []


def test_an_edited_export_is_one_previewed_decision_that_can_be_undone(uploader, sheet):
    uploader.take()
    before = sheet.export()
    page = bring(uploader, exported(sheet, Mary={"name": "Mary Ann Jones"}, Peter={"last": "Browne", "note": "Cook"}))
    assert "Mary Ann Jones</ins>" in page and sheet.export() == before
    assert "Edited" in uploader.add().text
    uploader.add()
    (decision,) = sheet.in_force()
    assert (sheet.person("Mary Ann Jones").middle, sheet.person("Peter Browne").note) == ("Ann", "Cook")
    store.undo(sheet.origin(), decision.pk)
    assert sheet.run().export()[0] == before[0]


def test_an_older_export_puts_back_what_an_expert_changed_only_if_told_to(uploader, sheet):
    uploader.take()
    older = exported(sheet, Peter={"note": "Cook"})
    store.edit(sheet.origin(), {sheet.person("Mary Jones").key: {"name": "May Jones", "note": "Née Hill"}})
    assert "has since changed" in bring(uploader, older)
    uploader.add()
    assert (sheet.person("May Jones").note, sheet.person("Peter Brown").note) == ("Née Hill", "Cook")
    bring(uploader, older)
    uploader.add({"use:older": "yes"})
    assert sheet.person("Mary Jones").note == ""


def test_the_row_of_a_merged_person_renames_nobody(uploader, sheet):
    uploader.take()
    older = exported(sheet, Peter={"name": "Pete Brown"})
    store.merge(sheet.origin(), [sheet.person(name).key for name in ("Mary Jones", "Peter Brown")])
    assert "been merged" in bring(uploader, older)
    assert uploader.upload.preview["list"]["total"] == 0


def test_an_edit_made_during_the_preview_is_not_overwritten(uploader, sheet):
    uploader.take()
    bring(uploader, exported(sheet, Mary={"name": "Maria Jones"}))
    store.edit(sheet.origin(), {sheet.person("Mary Jones").key: {"name": "May Jones"}})
    assert "nothing was added" in uploader.add().text
    assert len(sheet.in_force()) == 1


def test_a_bad_list_names_its_cause(uploader, sheet):
    assert "share the id" in bring(uploader, "id,name\n1,Ann Lee\n1,Bob Ray\n")
    uploader.add()
    assert sheet.in_force() == []


def test_a_new_namesake_reopens_the_links_of_a_listed_person_who_is_never_written_in_full(uploader, sheet):
    bring(uploader, "id,name\nS1,John Smith\n")
    uploader.add()
    rows = [["J. Smith"], ["Mary Jones"], ["Peter Brown"]]
    uploader.take(rows, ["Name"])
    assert sheet.who("J. Smith") == ("John Smith", "linked")
    uploader.take([*rows, ["Jane Smith"]], ["Name"])
    assert sheet.who("J. Smith") == (None, "ambiguous")


def names(sheet):
    return {person.person_id: person.name for person in sheet.run().export()[0]}


@pytest.mark.parametrize("added", ["", ",Walter Quill\r\n"])
def test_the_same_edited_export_changes_nothing_the_second_time(uploader, sheet, added):
    uploader.take()
    edited = exported(sheet, Mary={"name": "Mary Ann Jones"}, Peter={"last": "Browne"}) + added
    bring(uploader, edited)
    uploader.add()
    assert {"Mary Ann Jones", "Peter Browne"} <= set(names(sheet).values())
    assert "already says all" in bring(uploader, edited)


def test_an_export_that_is_edited_further_brings_only_the_further_edit(uploader, sheet):
    uploader.take()
    first, second = (exported(sheet, Mary={"name": name}) for name in ("Mary Ann Hill", "Mary Anne Hill"))
    for text in (first, second):
        assert "has since changed" not in bring(uploader, text)
        uploader.add()
    assert sheet.person("Mary Anne Hill").last == "Hill"


def test_ids_whose_zeros_a_spreadsheet_dropped_are_the_same_persons(uploader, sheet):
    bring(uploader, "Staff No.,First name,Surname\n0071,Anna,Kowalski\n0072,Peter,Brown\n")
    uploader.add()
    bring(uploader, exported(sheet.run(), Anna={"last": "Nowak"}).replace("007", "7"))
    uploader.add()
    assert names(sheet) == {"0071": "Anna Nowak", "0072": "Peter Brown"}


FIRST_LIST = "id,name\n1,Ann Lee\n2,Peter Brown\n3,Mary Jones\n"
SECOND_LIST = "id,name\n1,Walter Quill\n2,Greta Lind\n3,Mary Boyd\n4,Henry Moss\n"


def test_a_second_list_with_the_same_ids_is_warned_of_and_renames_nobody(uploader, sheet):
    bring(uploader, FIRST_LIST)
    uploader.add()
    before = names(sheet)
    assert "3 ids of this list already belong to someone" in bring(uploader, SECOND_LIST)
    uploader.add()
    assert names(sheet) == before | {"1_2": "Walter Quill", "2_2": "Greta Lind", "3_2": "Mary Boyd", "4": "Henry Moss"}
    assert all("already says all" in bring(uploader, text) for text in (FIRST_LIST, SECOND_LIST))


def test_ids_that_clash_rename_their_persons_if_told_to(uploader, sheet):
    bring(uploader, FIRST_LIST)
    uploader.add()
    bring(uploader, SECOND_LIST)
    uploader.add({"use:same": "yes"})
    assert names(sheet)["1"] == "Walter Quill"


def test_a_lists_next_version_renames_one_who_married_but_not_one_whose_id_was_reused(uploader, sheet):
    bring(uploader, FIRST_LIST)
    uploader.add()
    bring(uploader, FIRST_LIST.replace("Jones", "Boyd").replace("Ann Lee", "Henry Moss"))
    uploader.add()
    assert names(sheet) == {"1": "Ann Lee", "1_2": "Henry Moss", "2": "Peter Brown", "3": "Mary Boyd"}


def test_it_says_when_ids_are_made_and_takes_the_column_that_is_chosen(uploader, sheet):
    assert "Each person is given a new id" in bring(uploader, "Name,Login\nAnn Lee,alee\nPeter Brown,pbrown\n")
    uploader.add({"id:list": "Login"})
    assert names(sheet) == {"alee": "Ann Lee", "pbrown": "Peter Brown"}


def test_life_dates_come_back_and_counts_and_active_years_are_passed_over(uploader, sheet):
    uploader.take()
    bring(uploader, exported(sheet, Mary={"born": "1851", "rows": "9", "first_year": "1870"}))
    assert [edit["fields"] for edit in uploader.upload.preview["list"]["edits_shown"]] == [[["born", "", "1851"]]]
    uploader.add()
    assert sheet.run().person("Mary Jones").born == 1851


def test_the_workbook_of_counts_comes_back_like_persons_csv(uploader, sheet):
    uploader.take([["Mary Jones", "Ann Lee"], ["Peter Brown", "Mary Jones"]], ["Author", "Name"])
    uploader.project.tables.get().columns.filter(header="Author").update(header="ORCID")
    data = b"".join(uploader.client.get(reverse("download", args=[sheet.run().project.pk, "persons.xlsx"])))
    assert "already says all" in uploader.send(file(data, "persons.xlsx"), content="people").text
    sheets = {
        table.sheet: list(zip(*([one.header, *one.cells] for one in table.columns), strict=True))
        for table in read_file(data, "persons.xlsx").tables
    }
    sheets["Persons"] = [
        [cell.replace("Ann Lee", "Anne Lee") for cell in row[:2]] + [*row[2:]] for row in sheets["Persons"]
    ]
    uploader.send(workbook(**sheets), content="people")
    uploader.add()
    assert sorted(names(sheet).values()) == ["Anne Lee", "Mary Jones", "Peter Brown"]


def test_a_list_that_was_taken_in_without_its_ids_doubles_nobody_when_it_comes_with_them(uploader, sheet):
    bring(uploader, FIRST_LIST)
    uploader.add({"id:list": "none"})
    assert "3 of these people came earlier" in bring(uploader, FIRST_LIST + "4,Henry Moss\n")
    uploader.add()
    assert sorted(names(sheet).values()) == ["Ann Lee", "Henry Moss", "Mary Jones", "Peter Brown"]


@pytest.mark.parametrize("length", [LONGEST_KEY, LONGEST_KEY + 2, 10_000])
def test_a_text_pasted_into_an_id_fails_nothing(uploader, sheet, length):
    text = f"id,name\n{Random(1).randbytes(length // 2).hex()},Ann Lee\n2,Peter Brown\n"
    bring(uploader, text)
    uploader.add()
    assert sorted(names(sheet).values()) == ["Ann Lee", "Peter Brown"]
    assert "already says all" in bring(uploader, text)


def test_a_workbook_of_counts_over_many_years_comes_back(uploader, sheet):
    uploader.take([[f"{1850 + at}-01-02", ["Mary Jones", "Ann Lee"][at % 2]] for at in range(60)], ["Date", "Author"])
    data = b"".join(uploader.client.get(reverse("download", args=[sheet.project.pk, "persons.xlsx"])))
    assert "already says all" in uploader.send(file(data, "persons.xlsx"), content="people").text

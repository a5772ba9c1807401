"""Lists of people, through the upload pages."""

import csv
import io

import pytest

from disambig import store
from disambig.exports.csv_files import persons_csv
from tests.uploading import as_csv, file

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

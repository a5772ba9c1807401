import io
import zipfile

import pytest
from django.urls import reverse

from disambig.models import Member, Project, Table
from disambig.uploads import steps
from disambig.uploads.choices import Choices
from tests.uploading import HEADER, ROWS, as_csv, file, workbook


def role(uploader, at):
    return f"role:{uploader.sheet['columns'][at]['id']}"


def test_it_ticks_the_person_columns_and_stores_nothing_yet(uploader):
    uploader.send()
    assert [column["header"] for column in uploader.sheet["columns"] if column["role"] == "people"] == ["Owner"]
    assert not Table.objects.exists()


def test_adding_stores_the_table_builds_the_index_and_drops_the_file(uploader, sheet, storage):
    uploader.send()
    assert storage()
    uploader.add()
    assert (uploader.rows(), sheet.who("Mary Jones"), storage()) == (ROWS, ("Mary Jones", "linked"), [])


def test_it_says_when_no_column_holds_people(uploader):
    assert "No people were found" in uploader.send(file("Year,Rent\n1921,40\n1922,45\n")).text


def test_options_that_were_never_previewed_add_nothing(uploader):
    uploader.send()
    uploader.project.uploads.update(choices={"header:0-": "2"})
    assert "nothing was added" in uploader.add({"header:0-": "2"}).text
    assert not Table.objects.exists()


def test_a_chosen_role_is_stored(uploader):
    uploader.send()
    uploader.add({role(uploader, 1): "ignored"})
    assert uploader.tables()[0].columns[1].role == "ignored"


@pytest.mark.parametrize(("chosen", "cause"), [("context", "No column is ticked"), ("first", "needs a “Last name”")])
def test_roles_that_give_no_names_are_refused(uploader, chosen, cause):
    uploader.send()
    assert cause in uploader.add({role(uploader, 2): chosen}).text
    assert not Table.objects.exists()


def test_the_encoding_can_be_changed_and_shows_in_the_names(uploader):
    uploader.send(file("Name\nJosé García\nMary Jones\n".encode("cp850")))
    assert "<strong>José García</strong>" in uploader.post({"encoding:0": "cp850"}).text
    uploader.add({"encoding:0": "cp850"})
    assert uploader.rows()[0] == ["José García"]


def test_an_encoding_that_fails_can_be_taken_back(uploader):
    uploader.send()
    assert 'name="encoding:0"' in uploader.post({"encoding:0": "utf-16"}).text
    uploader.post({})
    uploader.add()
    assert uploader.rows() == ROWS


def test_the_separator_can_be_changed(uploader):
    uploader.send()
    uploader.post({"separator:0": "none"})
    assert len(uploader.sheet["columns"]) == 1


@pytest.mark.parametrize(("row", "header", "size"), [("0", "A", 7), ("2", "T-1", 5)])
def test_the_header_row_can_be_changed(uploader, row, header, size):
    uploader.send()
    uploader.post({"header:0-": row})
    assert (uploader.sheet["columns"][0]["header"], uploader.sheet["size"]) == (header, size)


def test_it_counts_what_was_left_out(uploader):
    page = uploader.send(workbook(Jobs=[["Jobs of 1921"], [], HEADER, *ROWS], Blank=[])).text
    assert "1 row above the header left out" in page and "Sheets with no data: Blank" in page


def test_a_sheet_can_be_switched_off(uploader):
    uploader.send(workbook(May=[HEADER, *ROWS], June=[HEADER, *ROWS[:4]]))
    uploader.add({"use:0-May": "no"})
    assert [table.sheet for table in uploader.tables()] == ["June"]


def test_several_files_go_in_together_without_the_bad_one(uploader):
    page = uploader.send(file(), file(b"", "empty.csv"), file("Name\nAnn Lee\nMary Jones\n", "more.csv")).text
    assert "empty.csv: the file is empty" in page
    uploader.add()
    assert [table.file for table in uploader.tables()] == ["letters.csv", "more.csv"]
    assert uploader.project.runs.count() == 1


def test_nothing_is_added_from_a_page_that_showed_something_else(uploader):
    stamp = uploader.send().context["stamp"]
    assert "Check it once more" in uploader.add({"stamp": stamp, "header:0-": "2"}).text
    assert not Table.objects.exists()


def test_discarding_leaves_nothing(uploader, storage):
    uploader.send()
    uploader.post({"discard": ""})
    uploader.add()
    assert (uploader.upload.preview, Table.objects.count(), storage()) == ({}, 0, [])


def test_an_upload_is_out_of_reach_from_another_project(uploader, client, owner):
    uploader.send(file(as_csv()))
    other = Project.objects.create(name="Other")
    other.members.create(user=owner, role=Member.Role.OWNER)
    assert client.get(reverse("preview", args=[other.pk, uploader.upload.pk])).status_code == 404


@pytest.mark.parametrize(("choices", "tables"), [({}, 1), ({"use:1-": "yes"}, 2)])
def test_a_file_that_is_dropped_twice_is_added_once_unless_it_is_asked_for(uploader, choices, tables):
    moved = as_csv([row[::-1] for row in reversed(ROWS)], HEADER[::-1])
    assert "The same rows as letters.csv" in uploader.send(file(), file(moved)).text
    uploader.add(choices)
    assert len(uploader.tables()) == tables


def test_files_that_share_most_rows_are_pointed_out_and_both_added(uploader):
    assert "Shares 4 rows with letters.csv" in uploader.send(file(), file(as_csv(ROWS[:4]), "older.csv")).text
    uploader.add()
    assert len(uploader.tables()) == 2


def test_a_new_version_that_is_dropped_twice_replaces_its_table_once(uploader):
    uploader.take(ROWS[:5])
    uploader.send(file(), file(name="copy.csv"))
    uploader.add()
    assert uploader.rows() == ROWS


def test_build_uses_its_own_choices_though_an_earlier_request_comes_late(uploader):
    uploader.send()
    chosen = steps.choose(uploader.upload, Choices({role(uploader, 0): "ignored", role(uploader, 1): "ignored"}))
    steps.choose(uploader.upload, Choices({role(uploader, 0): "ignored"}))
    steps.add(chosen)
    assert [column.role for column in uploader.tables()[0].columns] == ["ignored", "ignored", "people"]


def test_it_shows_names_as_they_will_be_joined(uploader):
    text = "Child forename,Surname,Father forename\nEdith,Whitaker,John\nAlbert,Fletcher,Thomas\n"
    page = uploader.send(file(text)).text
    assert "<strong>Edith Whitaker</strong>" in page and "<strong>John Whitaker</strong>" in page


def test_an_identifier_that_was_found_is_stored_with_its_people(uploader):
    assert "identifies the people in" in uploader.send(file("Voter ID,Name\nV1,Ann Lee\nV2,Mary Jones\n")).text
    uploader.add()
    assert [(one.role, one.identifies) for one in uploader.tables()[0].columns] == [("identifier", 1), ("people", None)]


def test_the_namesake_setting_is_the_projects_unless_it_is_chosen(uploader):
    uploader.send()
    uploader.add({"setting:namesakes": "keep"})
    uploader.take(ROWS[:4])
    assert (Project.objects.get().namesakes, uploader.project.runs.first().namesakes) == ("keep", "keep")


CZECH = as_csv([["T-1", "rent", "Jiří Novák"], *ROWS[1:]])


def test_the_likeliest_encodings_are_shown_with_their_names(uploader):
    page = uploader.send(file("Name\nJosé Ordóñez\nMaría Peña\nAnn Lee\n".encode("cp1252")))
    offered = page.context["files"][0]["likely"]
    assert len(offered) > 1 and ["José Ordóñez", "María Peña"] in [one["texts"] for one in offered]
    assert all(f'<option value="{one["encoding"]}"' in page.text for one in offered)


@pytest.fixture
def czech(uploader):
    """A table in an encoding that is never detected."""
    uploader.send(file(CZECH.encode("cp852")))
    uploader.add({"encoding:0": "cp852"})
    return uploader


def test_a_tables_next_version_starts_from_its_encoding(czech):
    czech.send(file((CZECH + "T-7,roof,Ann Lee\n").encode("cp852"), "june.csv"))
    czech.add()
    assert (czech.rows()[0][2], len(czech.rows())) == ("Jiří Novák", 7)


def test_a_list_of_people_starts_from_the_projects_encoding(czech):
    assert "Jiří Novák" in czech.send(file("id,name\n1,Jiří Novák\n".encode("cp852")), content="people").text


def test_a_unicode_version_and_another_table_are_read_by_their_own_bytes(czech):
    assert "Jiří Novák" in czech.send(file(CZECH)).text
    assert "Hélène Lefèvre" in czech.send(file("Nom\nHélène Lefèvre\nFrançois Côté\n".encode("cp1252"), "b.csv")).text


def test_a_zip_of_tables_is_added_without_those_that_hold_no_people(uploader):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("jobs.csv", as_csv())
        archive.writestr("rents.csv", "Year,Rent\n1921,40\n1922,45\n")
        archive.writestr("more/staff.csv", "Name\nAnn Lee\nWalter Quill\n")
    uploader.send(file(data.getvalue(), "all.zip"))
    uploader.add()
    assert [(table.sheet, len(table.row_numbers)) for table in uploader.tables()] == [
        ("jobs.csv", 6),
        ("more/staff.csv", 2),
    ]

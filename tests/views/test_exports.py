import csv
import io

import pytest
from django.urls import reverse

from disambig import store
from disambig.sheets import read_file
from personindex_site.commands import main
from tests.uploading import as_csv, file

CELLS = ["Arthur Sullivan", "Logan Sullivan; Helen Ward", "Sullivan", "-ask Peter Novak"]


@pytest.fixture
def fetch(client, project):
    def get(name, **query):
        return b"".join(client.get(reverse("download", args=[project.pk, name]), query).streaming_content)

    return get


@pytest.fixture
def rows(fetch, sheet):
    sheet.upload(CELLS, Shelf=["0071", "2", "3", "4"])
    return lambda name, **query: list(csv.DictReader(io.StringIO(fetch(name, **query).decode("utf-8-sig"))))


@pytest.mark.parametrize("name", ["persons.csv", "mentions.csv", "letters-with-persons.csv"])
def test_the_browser_and_the_command_write_the_same_bytes(fetch, uploader, tmp_path, name):
    (tmp_path / "letters.csv").write_text(as_csv(), newline="")
    assert main(["index", str(tmp_path / "letters.csv"), "--out", str(tmp_path / "out"), "--export", "csv"]) == 0
    uploader.send(file())
    uploader.add()
    assert fetch(name) == (tmp_path / "out" / name).read_bytes()


def test_the_confirmed_index_is_the_confirmed_persons_with_all_their_mentions(rows, sheet, client):
    logan = sheet.person("Logan Sullivan").key
    store.confirm(sheet.origin(), [logan])
    page = client.get(reverse("exports", args=[sheet.project.pk])).text
    assert "3 unconfirmed persons" in page
    assert "1 ambiguous mention" in page
    store.assign(sheet.origin(), [sheet.mention("Sullivan").ref], logan)
    assert [row["name"] for row in rows("persons.csv", confirmed="")] == ["Logan Sullivan"]
    assert [row["status"] for row in rows("mentions.csv", confirmed="")] == ["linked", "confirmed"]


@pytest.mark.parametrize("name", ["persons.csv", "mentions.csv", "persons.xlsx", "register.html", "register.docx"])
def test_a_file_of_the_confirmed_persons_has_a_name_of_its_own(rows, client, project, name):
    address = reverse("download", args=[project.pk, name])
    assert f'"{name}"' in client.get(address)["Content-Disposition"]
    assert f'"{name.replace(".", "-confirmed.")}"' in client.get(f"{address}?confirmed")["Content-Disposition"]


def test_the_page_says_when_the_index_lags_behind_a_decision(rows, sheet, client):
    address = reverse("exports", args=[sheet.project.pk])
    store.seed(sheet.origin(), {"s1": {"name": "Peter Novak"}}, "staff.csv")
    assert "being updated" in client.get(address).text
    sheet.run()
    assert "being updated" not in client.get(address).text


def test_it_lists_the_open_questions(rows):
    (question,) = rows("questions.csv")
    assert (question["text"], question["row"]) == ("Sullivan", "4")
    assert sorted(question["names"].split("; ")) == ["Arthur Sullivan", "Logan Sullivan"]


def test_a_question_about_namesakes_says_what_marks_each_group(client, asked):
    text = b"".join(
        client.get(reverse("download", args=[asked.project.pk, "questions.csv"])).streaming_content
    ).decode()
    (line,) = (line for line in text.splitlines() if line.startswith("several people?"))
    assert all(group["marks"][0] in line for group in asked.person("Peter Marsh").contexts)
    assert asked.person("Peter Marsh").contexts


def test_it_lists_the_merged_ids(rows, sheet):
    helen, peter = sheet.person("Helen Ward").key, sheet.person("Peter Novak").key
    store.merge(sheet.origin(), [helen, peter])
    assert rows("redirects.csv") == [{"old_id": peter, "person_id": helen, "name": "Helen Ward"}]


def test_the_workbook_has_the_names_beside_the_cells_as_they_were(rows, fetch):
    (table,) = read_file(fetch("tables-with-persons.xlsx"), "tables.xlsx").tables
    cells, _, names, shelves, _ = (list(column.cells) for column in table.columns)
    assert (cells, shelves) == (CELLS, ["0071", "2", "3", "4"])
    assert names == ["Arthur Sullivan", "Logan Sullivan; Helen Ward", "?", "Peter Novak"]


def test_an_unknown_file_is_not_found(rows, client, project):
    assert client.get(reverse("download", args=[project.pk, "other.csv"])).status_code == 404

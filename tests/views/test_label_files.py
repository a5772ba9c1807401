import csv
import io
import json
import shlex
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.urls import reverse

from disambig import store
from disambig.evaluation.folders import evaluate, read_rows
from disambig.exports.csv_files import escape
from disambig.quality.board import Board
from disambig.store.tables import save_table
from disambig.table import Column, Role, Table
from personindex_site.commands import main
from tests.labelling import answer_all, assign, keys, scored


@pytest.fixture
def log(client, project):
    def read():
        content = b"".join(client.get(reverse("decisions_csv", args=[project.pk])).streaming_content)
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))

    return read


@pytest.fixture
def unpack(client, project, tmp_path, monkeypatch):
    """Unpack the labels, index their sheet as meta.json says, and give the scores."""

    def run():
        ZipFile(io.BytesIO(client.get(reverse("labels_zip", args=[project.pk])).content)).extractall(tmp_path)
        monkeypatch.chdir(tmp_path)
        assert not main(shlex.split(json.loads((tmp_path / "meta.json").read_text())["command"])[1:])
        return evaluate(tmp_path, tmp_path / "result")

    return run


def add_table(sheet, file, first_row, *columns):
    table = Table(file, "", columns, range(first_row, first_row + len(columns[0].cells)))
    save_table(sheet.project, table, live=True)
    return sheet.run()


def test_the_log_says_who_when_where_and_what_was_shown(asked, log):
    origin = asked.origin(queue="ambiguous", shown={"candidates": [["p1", 0.5]]})
    made = store.assign(origin, [asked.mention("Sullivan").ref], *keys(asked, "Logan Sullivan"))
    (line,) = log()
    wanted = {"who": "olga", "queue": "ambiguous", "batch": "1", "bulk": "no", "in_force": "yes", "row": "4"}
    assert line.items() >= (wanted | {"file": "letters.csv", "text": "Sullivan", "names": "Logan Sullivan"}).items()
    assert line["when"] == made.created.isoformat(timespec="seconds")
    assert json.loads(line["shown"]) == origin.shown


def test_the_log_keeps_retractions_deferrals_and_rows_that_are_gone(asked, log):
    store.undo(asked.origin(), assign(asked, "Sullivan", "Logan Sullivan", 0, 1).pk)
    store.defer(asked.origin(), asked.questions("ambiguous")[0].key, "ask Ann")
    asked.upload(["Ann Lee"])
    answer, retraction, deferral = log()
    assert (answer["bulk"], answer["in_force"], answer["retracted_by"]) == ("yes", "no", retraction["decision"])
    assert [mention[2] for mention in json.loads(answer["mentions"])] == [4, 5]
    assert retraction["retracts"] == answer["decision"]
    assert json.loads(deferral["details"])["note"] == "ask Ann"


def test_page_and_command_match_a_label_to_the_same_mention_of_a_cell(sheet, unpack):
    sheet.upload(["Ann Lee; Ann Lee", "Ann Lee", "Tom Hill", "Tom Hill"])
    assign(sheet, "Ann Lee", "Tom Hill", 1)
    (result,) = Board(scored(sheet)).results
    assert result.b_cubed[2] == pytest.approx(unpack()["b3_f"]) != 1
    assert [row["start"] for row in read_rows(Path("gold.csv"))] == ["9", "0"]


def test_the_labels_score_as_they_do_on_the_page(asked, unpack):
    (result,) = Board(scored(answer_all(asked))).results
    scores = unpack()
    assert [scores[key] for key in ("b3_p", "b3_r", "b3_f")] == pytest.approx(result.b_cubed)
    assert scores["mention_f"] == 1 > scores["b3_f"]


def test_bulk_answers_stay_out_of_the_gold(asked, unpack, tmp_path):
    answer_all(asked), unpack()
    assert [row["row"] for row in read_rows(tmp_path / "gold.csv") if row["basis"] == "answer"] == ["6"]
    unscored = [(row["row"], row["statement"], row["bulk"]) for row in read_rows(tmp_path / "unscored.csv")]
    assert unscored == [("4", "whom", "yes"), ("5", "whom", "yes"), ("18", "not a person", "no")]


def test_several_tables_and_text_like_formulas_read_back(sheet, unpack, tmp_path):
    add_table(
        sheet,
        "a.csv",
        7,
        Column("=Who", ["-ask Greta Lindahl", "", "=Ann Lee", "+Bruno Keller"], Role.PEOPLE),
        Column("Salary", ["1", "2", "3", "4"], Role.IGNORED),
        Column("Author", ["x", "y", "=1+1", ""]),
    )
    add_table(sheet, "b.csv", 2, Column("Author", ["Mary Shaw", "Tom Hill; Paula Gomez"], Role.PEOPLE))
    add_table(sheet, "c.csv", 1, Column("A", ["Ivan Petrov"], Role.PEOPLE))
    add_table(sheet, "d.csv", 2, Column("First name", ["John"], Role.FIRST), Column("Surname", ["Okafor"], Role.LAST))
    for pair in (("Greta Lindahl", "Paula Gomez"), ("Ann Lee", "Ivan Petrov"), ("Bruno Keller", "John Okafor")):
        store.keep_apart(sheet.origin(), *keys(sheet, *pair))
    assert unpack()["b3_f"] == 1
    gold = [(row["row"], row["source_file"], row["source_row"]) for row in read_rows(tmp_path / "gold.csv")]
    assert gold[2:5] == [("5", "a.csv", "10"), ("7", "b.csv", "3"), ("8", "c.csv", "1")]
    rows = read_rows(tmp_path / "sheet.csv")
    assert "Salary" not in rows[0]
    assert not any(text.startswith(tuple("=+-@")) for row in rows for text in (*row, *row.values()))
    assert rows[2]["Author"] == escape("=1+1")


def test_empty_cells_of_a_lone_column_keep_the_rows_in_place(sheet, unpack):
    sheet.upload(["", "Ann Lee", "", "", "Tom Hill"])
    store.keep_apart(sheet.origin(), *keys(sheet, "Ann Lee", "Tom Hill"))
    assert unpack()["b3_f"] == 1


def test_the_exports_screen_offers_both(asked, client):
    page = client.get(reverse("exports", args=[asked.project.pk])).text
    assert all(reverse(name, args=[asked.project.pk]) in page for name in ("decisions_csv", "labels_zip"))


def test_without_an_index_there_are_no_labels(client, project, log):
    assert log() == []
    assert "no labels" in client.get(reverse("labels_zip", args=[project.pk]), follow=True).text

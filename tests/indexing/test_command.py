import csv
import sys
from pathlib import Path

import pytest

from personindex_site.commands import main

SHEET = 'Mark,Owner,Helper\n0071,Susan Baker,Tom Miller\n00940,"Baker, Susan",-ask Greta Lindahl\n'


@pytest.fixture
def index(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *options, encoding="utf-8"):
        Path("a.csv").write_bytes(text.encode(encoding))
        return main(["index", "a.csv", "--out", "out", *options])

    return run


def written(name):
    with Path("out", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_it_writes_the_index_and_a_summary(index, capsys):
    assert index(SHEET) == 0
    assert [person["name"] for person in written("persons.csv")] == ["Susan Baker", "Greta Lindahl", "Tom Miller"]
    assert [(m["row"], m["column"], m["start"], m["text"]) for m in written("mentions.csv")][2:] == [
        ("3", "Owner", "0", "Baker, Susan"),
        ("3", "Helper", "5", "Greta Lindahl"),
    ]
    said = capsys.readouterr()
    assert "3 persons in 4 mentions" in said.out
    assert said.err == ""


def test_a_terminal_sees_progress(index, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    index(SHEET)
    assert "Writing..." in capsys.readouterr().err


def test_the_summary_names_the_encoding_and_what_was_left_out(index, capsys):
    index("Annual report\n\nName,Year\nZoé Thibault,1901\n", encoding="utf-16")
    said = capsys.readouterr().out
    assert all(words in said for words in ("utf-16", "Zoé Thibault", "--encoding", "1 row above the header left out"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SHEET, "utf-16"),
        (SHEET.replace("\n", "\r\n"), "utf-8-sig"),
        ("Loans 2024,,\n,,\n" + SHEET.replace("\n", "\n\n"), "utf-8"),
        (SHEET.replace(",", ";").replace("; ", ", "), "utf-8"),
    ],
)
def test_other_ways_of_saving_give_the_same_persons(index, text, encoding):
    index(SHEET)
    clean = written("persons.csv")
    assert index(text, encoding=encoding) == 0
    assert written("persons.csv") == clean


def test_named_columns_alone_hold_people(index):
    index(SHEET, "--column", "owner")
    assert {mention["column"] for mention in written("mentions.csv")} == {"Owner"}


def test_the_named_parts_of_a_name_give_one_mention_a_row(index):
    index("First name,Surname\nZubeko,Vantril\nKolmi,Dravek\n", "--column", "First name", "--column", "Surname")
    assert [(m["column"], m["first"], m["last"]) for m in written("mentions.csv")] == [
        ("Surname", "Zubeko", "Vantril"),
        ("Surname", "Kolmi", "Dravek"),
    ]


def test_the_users_table_comes_back_with_ids_its_zeros_and_no_formula(index):
    index(SHEET, "--export", "csv", "--export", "xlsx")
    row = written("a-with-persons.csv")[1]
    assert (row["Mark"], row["Helper"], row["Owner: person name"]) == ("00940", "'-ask Greta Lindahl", "Susan Baker")
    assert row["Owner: person_id"] == written("persons.csv")[0]["person_id"]
    assert Path("out/tables-with-persons.xlsx").exists()


def test_it_warns_of_a_cell_that_excel_would_break_up(index, capsys):
    index(f"Name,Note\nSusan Baker,{'x' * 40_000}\n", "--export", "csv")
    assert "a-with-persons.csv: The file is complete, but Excel" in capsys.readouterr().out


def test_a_list_of_people_gives_its_ids(index):
    Path("staff.csv").write_text('ID,Name,Note\n007,"Baker, Susan",retired\n008,Eva Ott,\n')
    index(SHEET, "--people", "staff.csv")
    persons = {person["person_id"]: person for person in written("persons.csv")}
    assert [(persons[id]["mentions"], persons[id]["note"]) for id in ("007", "008")] == [("2", "retired"), ("0", "")]


def test_our_own_persons_seed_the_same_index(index):
    index(SHEET)
    before = written("persons.csv")
    Path("out/persons.csv").rename("persons.csv")
    index(SHEET, "--people", "persons.csv")
    assert written("persons.csv") == before


def test_an_input_is_never_overwritten(index, capsys):
    index(SHEET)
    assert index(SHEET, "--people", "out/persons.csv") == 2
    assert "would be overwritten" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", [], "empty"),
        ("Year,Count\n1901,4\n", [], "no people were found"),
        ("Year,Count\n1901,4\n", ["--column", "Year"], 'no names under "Year"'),
        (SHEET, ["--column", "Boss"], 'no column has the header "Boss". The headers are "Mark"'),
        (SHEET, ["--people", "none.csv"], "none.csv: No such file"),
        (SHEET, ["--out", "a.csv"], "must be a folder"),
        (SHEET, ["--header-row", "9"], "row 9"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(index, capsys, text, options, cause):
    assert index(text, *options) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not Path("out").exists()


@pytest.mark.parametrize("method", ["baseline", "paper"])
@pytest.mark.parametrize(
    ("switches", "names"),
    [
        ((), {"Susan Baker", "Vrelk Qwolb", "Ann Window", "Window"}),
        (("--no-gazetteer",), {"Baker Susan", "Vrelk Qwolb", "Window Ann", "Window"}),
        (("--probability-filter",), {"Susan Baker", "Ann Window", "Window"}),
        (("--clear-memory",), {"Susan Baker", "Vrelk Qwolb", "Ann Window"}),
    ],
)
def test_the_baseline_takes_its_switches(index, method, switches, names):
    text = "Who\nSusan Baker\nQwolb Vrelk\nAnn Window\nWindow\n"
    assert index(text, "--column", "Who", "--method", method, *switches) == 0
    assert {person["name"] for person in written("persons.csv")} == names


def test_the_default_method_refuses_the_switches(index, capsys):
    assert index(SHEET, "--clear-memory") == 2
    assert "need --method baseline" in capsys.readouterr().err


def test_it_says_when_two_files_hold_the_same_rows(tmp_path, capsys):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text(SHEET)
    assert main(["index", str(tmp_path / "a.csv"), str(tmp_path / "b.csv"), "--out", str(tmp_path / "out")]) == 0
    assert "b.csv: the same rows as a.csv." in capsys.readouterr().out


def test_a_missing_file_is_named_without_an_error_number(tmp_path, capsys):
    assert main(["generate", "--out", str(tmp_path), "--last-names", str(tmp_path / "none")]) == 2
    assert capsys.readouterr().err == f"personindex: {tmp_path / 'none'}: No such file or directory\n"

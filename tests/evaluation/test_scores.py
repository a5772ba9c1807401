import json
from dataclasses import replace

import pytest

from disambig.engine.names import Name
from disambig.evaluation.comparison import compare
from disambig.evaluation.scores import score
from disambig.evaluation.truth import Label, Truth, fitting
from disambig.exports.records import MentionRecord, PersonRecord
from personindex_site.commands import main

NAMES = {"ann": Name("Ann", "", "Lee"), "bob": Name("Bob", "", "Lee"), "cy": Name("Cy", "", "Roe")}


def label(row, person, first, last):
    return Label(row, "who", f"{first} {last}".strip(), person, first, "", last)


def mention(row, first, last, *persons):
    link = (persons[0], "linked", 1.0, ()) if len(persons) == 1 else ("", "ambiguous", 0.5, persons)
    return MentionRecord("a.csv", "", row, "who", 0, 0, f"{first} {last}".strip(), "", first, "", last, "", *link)


def person(id, first, last):
    return PersonRecord(id, "", first, "", last, "", "proposed", 0, ())


LABELS = [label(2, "ann", "Ann", "Lee"), label(3, "ann", "A", "Lee"), label(4, "bob", "Bob", "Lee")]
LABELS += [label(5, "bob", "", "Lee"), label(6, "cy", "Cy", "Roe")]
TRUTH = Truth(LABELS, ["who"], persons=NAMES)
# Row 3 is missed, row 6 is read backwards, and row 7 is nobody.
FOUND = [mention(2, "Ann", "Lee", "1"), mention(4, "Bob", "Lee", "2"), mention(5, "", "Lee", "2", "1", "3")]
FOUND += [mention(6, "Roe", "Cy", "3"), mention(7, "", "Chief", "4")]
PERSONS = [person("1", "Ann", "Lee"), person("2", "BOB", "Lée"), person("3", "Roe", "Cy"), person("4", "", "Chief")]


def test_every_measure_agrees_with_a_worked_case():
    expected = {"mention_f": 4 / 5, "surname": 3 / 5, "silent_wrong": 1 / 4, "flagged": 1 / 5}
    expected |= {"b3_p": 4 / 5, "b3_r": 7 / 10, "b3_f": 56 / 75, "purity": 1, "inverse_purity": 1, "purity_f": 1}
    expected |= {"p_P": 2 / 4, "r_P": 2 / 3, "f_P": 4 / 7, "p_R": 1, "r_R": 3 / 4, "f_R": 6 / 7}
    expected |= {"p_A": 2 / 3, "r_A": 1, "f_A": 4 / 5}
    assert score(TRUTH, FOUND, PERSONS) == pytest.approx(expected)


def test_settling_an_ambiguous_mention_rightly_is_no_error_but_wrongly_is():
    assert "f_A" not in score(TRUTH, [mention(5, "", "Lee", "2")], PERSONS)
    assert score(TRUTH, [mention(5, "", "Lee", "1")], PERSONS)["f_A"] == 0


def test_it_scores_some_rows_alone():
    assert score(TRUTH, FOUND, rows={2, 4})["b3_f"] == 1


def test_a_partial_truth_ignores_unlabelled_mentions_but_not_those_marked_no_person():
    partial = Truth(LABELS[:1], ["who"], partial=True)
    assert score(partial, FOUND)["b3_p"] == 1
    assert score(replace(partial, not_persons=[label(7, "", "", "Chief")]), FOUND)["b3_p"] == 0.5


def test_a_label_that_names_its_file_matches_no_other():
    assert score(Truth([LABELS[0]._replace(file="b.csv")], ["who"]), FOUND)["mention_f"] == 0


def test_it_lists_the_disagreements():
    found = [*FOUND[:3], mention(6, "Cy", "Roe", "2"), FOUND[4]]
    kinds = [(d.kind, (d.label or d.mention).row) for d in compare(TRUTH, found).disagreements()]
    assert kinds == [("missed", 3), ("joined", 6), ("not a person", 7)]


def test_a_lone_word_fits_a_first_or_a_last_name():
    lone, short = Name(last="Lee"), Name("L", "", "Roe")
    fits = fitting([lone, short], NAMES | {"lee": Name("Lee", "", "Roe")})
    assert fits == {lone: ["ann", "bob", "lee"], short: ["lee"]}


@pytest.fixture
def folder(tmp_path):
    meta = {"columns": ["=who"], "has_identity": True, "has_parse": False}
    (tmp_path / "meta.json").write_text(json.dumps(meta))
    (tmp_path / "gold.csv").write_text("row,column,text,person,first,middle,last\n2,=who,@ann,1,,,\n")
    (tmp_path / "mentions.csv").write_text("row,column,text,person_id,status\n2,'=who,'@ann,p,linked\n", "utf-8-sig")
    return tmp_path


def test_the_command_reads_escaped_text_and_prints_json(folder, capsys):
    assert main(["evaluate", str(folder), str(folder), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["b3_f"] == 1


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("gold.csv", None, "holds no truth"),
        ("mentions.csv", None, "mentions.csv is missing"),
        ("meta.json", "{", "cannot be read"),
        ("gold.csv", "row\n2\n", "lacks the column"),
        ("gold.csv", "row,column,text,person,first,middle,last\n", "nothing to score"),
        ("mentions.csv", "row,column,person_id\n2,other,p\n", "no mention in the truth's columns"),
    ],
)
def test_the_command_names_what_is_wrong_with_a_folder(folder, capsys, file, text, cause):
    (folder / file).unlink() if text is None else (folder / file).write_text(text)
    assert main(["evaluate", str(folder), str(folder)]) == 2
    assert cause in capsys.readouterr().err

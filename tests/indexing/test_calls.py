import re
import subprocess
import sys
from pathlib import Path

import pytest

from disambig.errors import InputError
from disambig.indexing import index_files, index_table, index_texts


def test_strings_give_persons_and_mentions_by_position():
    index = index_texts(["Baker, Susan", None, "Susan Baker; Tom Miller"])
    assert [(person.name, person.mentions) for person in index.persons] == [("Susan Baker", 2), ("Tom Miller", 1)]
    assert [(m.row, m.start, m.end) for m in index.mentions] == [(0, 0, 12), (2, 0, 11), (2, 13, 23)]


def test_an_ambiguous_mention_is_a_question():
    index = index_texts(["Susan Baker", "Sarah Baker", "S. Baker"])
    mention = index.mentions[2]
    assert (mention.status, mention.person_id) == ("ambiguous", "")
    assert set(mention.candidates) == {person.person_id for person in index.persons}
    assert (index.questions[-1].cell, index.questions[-1].candidates) == ("S. Baker", mention.candidates)


def test_a_question_quotes_a_long_cell_around_its_mention():
    (question,) = index_texts(["Susan Baker", "Sarah Baker", "1 " * 5000 + "; S. Baker; " + "2 " * 5000]).questions
    assert "S. Baker" in question.cell
    assert len(question.cell) < 1100


@pytest.mark.parametrize("texts", [[], [""], [float("nan")]])
def test_no_names_give_an_empty_index(texts):
    index = index_texts(texts)
    assert index.persons == index.mentions == index.questions == []


def test_a_table_may_be_columns_or_rows():
    columns = index_table({"Who": ["Susan Baker", "Tom Miller"], "Year": [1901, None]})
    rows = index_table([{"Who": "Susan Baker", "Year": 1901}, {"Who": "Tom Miller"}])
    assert len(rows.mentions) == 2
    assert rows.mentions == columns.mentions


@pytest.mark.parametrize("table", [{"a": ["x"], "b": []}, ["Susan Baker"]])
def test_a_malformed_table_is_refused(table):
    with pytest.raises(InputError):
        index_table(table)


def test_files_of_one_name_are_told_apart(tmp_path):
    paths = [tmp_path / folder / "a.csv" for folder in "xy"]
    for path in paths:
        path.parent.mkdir()
        path.write_text("Name\nSusan Baker\n")
    assert [mention.file for mention in index_files([*paths, paths[0]]).mentions] == list(map(str, paths))
    assert index_files(str(paths[0]), columns="Name").mentions[0].file == "a.csv"


def test_it_needs_no_django():
    code = "import sys, disambig.indexing as i; i.index_texts(['Ann Lee']); sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_documented_examples_print_what_the_docs_show(capsys):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```\n\n```\n(.*?)```", page, re.DOTALL)
    assert examples
    for code, output in examples:
        exec(code, {})
        assert capsys.readouterr().out == output


def test_identifiers_and_dates_are_found_beside_named_columns_and_a_named_reference():
    table = {"Who": ["Ann Lee"], "Staff no": ["E101"], "Year": ["1901"], "Ref": ["A/1"], "Box": ["red"]}
    (found,) = index_table(table, columns=["Who"], reference="box").tables
    assert [column.role for column in found.columns] == ["people", "identifier", "date", "context", "reference"]
    with pytest.raises(InputError, match='no column has the header "Shelf"'):
        index_table(table, reference="Shelf")


@pytest.mark.parametrize("long", ["Ann " + "x" * 20_000, "Ann " + "-".join(["Lee"] * 5000), "1" * 20_000], ids=len)
def test_one_overlong_name_or_id_fails_no_run(long):
    table = {"Name": ["Susan Baker", "Tom Miller", long], "Staff no": ["E1", long, "E3"]}
    assert {"Susan Baker", "Tom Miller"} <= {person.name for person in index_table(table, columns=["Name"]).persons}

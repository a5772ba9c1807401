import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from disambig.exports.csv_files import escape, mentions_csv, persons_csv, redirects_csv, unescape, write_csv
from disambig.exports.records import Coded, MentionRecord, PersonRecord, RedirectRecord, person_order

AWKWARD = st.text("'=-+@ \t\r\n\",;a1é")


def rows(chunks):
    return list(csv.reader(io.StringIO(b"".join(chunks).decode("utf-8-sig"), newline="")))


def person(person_id, first, last):
    return PersonRecord(person_id, f"{first} {last}", first, "", last, "", "proposed", 2, (f"{last}, {first}", last))


def test_a_file_starts_with_one_byte_order_mark():
    assert b"".join(write_csv(["é"], [["a"]])) == "\ufeffé\r\na\r\n".encode()


@pytest.mark.parametrize("text", ["-ask Greta Lindahl", "=1+1", "+A1", "@SUM(A1)", "\t=1", " =1", "-1+1", "＝1"])
def test_text_that_would_run_as_a_formula_is_escaped_in_cells_and_headers(text):
    assert rows(write_csv([text], [[text], [(text,)]])) == [["'" + text]] * 3


@pytest.mark.parametrize("text", ["Ann Lee", "'t Hart", "0071", "-12.5", "a=b", ""])
def test_other_text_stays(text):
    assert escape(text) == unescape(text) == text


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(AWKWARD, AWKWARD)))
def test_whatever_is_written_can_be_read_back(table):
    assert [tuple(map(unescape, row)) for row in rows(write_csv("ab", table))[1:]] == table


def test_a_cell_is_quoted_wherever_a_spreadsheet_program_might_cut_it():
    assert list(write_csv("abcd", [["x;=1", "x\ty", "x y", 7]]))[1] == b'"x;=1","x\ty",x y,7\r\n'


def test_rows_are_streamed():
    source = iter([["a"]] * 100_000)
    chunks = write_csv(["h"], source)
    next(chunks), next(chunks)
    assert len(list(source)) > 90_000


def test_persons_are_ordered_by_name_whatever_the_accents():
    persons = [person("3", "Ann", "Zorn"), person("2", "Bo", "Öst"), person("1", "Al", "de Vries")]
    written = rows(persons_csv(sorted(persons, key=person_order)))
    assert ",".join(written[0]).startswith("person_id,name,first,middle,last,suffix,status,mentions,spellings")
    assert [row[0] for row in written[1:]] == ["1", "2", "3"]
    assert written[2][7:9] == ["2", "Öst, Bo; Öst"]


def test_candidates_have_spaces_between():
    record = MentionRecord("a.csv", "", 2, "A", 0, 3, "Lee", "", "", "", "Lee", "", "", "ambiguous", 0.5, ("p1", "p2"))
    assert rows(mentions_csv([Coded([value], np.zeros(1, int)) for value in record]))[1][13:16] == [
        "ambiguous",
        "0.500",
        "p1 p2",
    ]


def test_redirects_lead_from_the_old_id():
    assert rows(redirects_csv([RedirectRecord("p1", "p2", "Ann Lee")])) == [
        ["old_id", "person_id", "name"],
        ["p1", "p2", "Ann Lee"],
    ]

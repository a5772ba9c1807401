import io
from types import SimpleNamespace

import docx
import pytest

from disambig.engine.names import Name
from disambig.exports.printing import register_docx, register_html
from disambig.exports.records import Link, PersonRecord
from disambig.exports.register import heading_of, register, shortened
from disambig.table import Column, Role, Table


def person(first, last, **more):
    return PersonRecord(f"{first} {last}", f"{first} {last}", first, "", last, "", "proposed", 1, ())._replace(**more)


def paragraphs(persons, *rows):
    """A row is its reference, then the position of the person in each of one or two roles."""
    references, *roles = zip(*rows, strict=True)
    columns = [Column(header, [""] * len(rows), Role.PEOPLE) for header in ("From", "To")[: len(roles)]]
    table = Table("letters.csv", "", (*columns, Column("Mark", references, Role.REFERENCE)), range(2, len(rows) + 2))
    links = [
        Link(row, column, persons[who].person_id, "")
        for row, (_, *cells) in enumerate(rows)
        for column, who in enumerate(cells)
    ]
    return register(SimpleNamespace(tables=[table], persons=persons, links=lambda table: links))


def lines(*arguments):
    return ["".join(run.text for run in one.runs).replace("\xa0", " ") for one in paragraphs(*arguments)[2:]]


def test_an_entry_has_dates_other_names_the_note_identifiers_and_references_by_role():
    mina = person("Mina", "Stone", born=1865, died=1947, other_names=("Mina Miller",), note="hostess")
    persons = [mina._replace(identifiers=("wikidata:Q42", "staff:7")), person("Tom", "Berg", first_year=1901)]
    assert lines([*persons, person("Not", "Mentioned")], ("MS 9", 0, 1), ("MS 10", 0, 1), ("", 1, 0)) == [
        "B",
        "Berg, Tom (fl. 1901)",
        "From: row 4",
        "To: MS 9–10",
        "M",
        "Miller, Mina see Stone, Mina (1865–1947)",
        "S",
        "Stone, Mina (1865–1947), also Mina Miller, hostess",
        "Wikidata Q42",
        "From: MS 9–10",
        "To: row 4",
    ]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("Alexander von Humboldt", Name("Alexander", "", "von Humboldt"), "Humboldt, Alexander von"),
        ("Martin Van Buren", Name("Martin", "", "Van Buren"), "Van Buren, Martin"),
        ("John Paul Ray Jr.", Name("John", "Paul", "Ray", "Jr."), "Ray, John Paul, Jr."),
        ("Mrs Thomas Hardy", Name("Thomas", "", "Hardy"), "Hardy, Mrs Thomas"),
        ("Hardy, Thomas", Name("Thomas", "", "Hardy"), "Hardy, Thomas"),
        ("Voltaire", Name(last="Voltaire"), "Voltaire"),
        ("Anna Amalia", Name("Anna", "Amalia"), "Anna Amalia"),
        ("王伟", Name("伟", "", "王"), "王伟"),
    ],
)
def test_the_surname_comes_first(text, name, expected):
    assert heading_of(text, name).text == expected


def test_names_are_sorted_word_by_word_under_their_letters():
    lasts = ["Öst", "Lee-Orr", "Яшин", "O'Neil", "Leeds", "al-Masri", "Lee", "Oakes", "Борисов", "von Lang"]
    found = lines([person("A.", last) for last in lasts], *((str(at), at) for at in range(len(lasts))))
    assert " ".join(line.partition(",")[0] for line in found) == (
        "L Lang Lee Lee-Orr Leeds M al-Masri O Oakes O'Neil Öst Б Борисов Я Яшин"
    )


def test_chinese_surnames_that_sound_alike_stay_together():
    persons = [person(first, last, name=last + first) for last, first in ("于安", "于中", "余明", "王伟")]
    assert lines(persons, *((str(at), at) for at in range(4))) == ["W", "王伟: 3", "Y", "于安: 0", "于中: 1", "余明: 2"]


def test_no_see_reference_points_to_the_next_line():
    assert lines([person("Ann", "Lee", other_names=("Annie Lee",))], ("7", 0)) == ["L", "Lee, Ann, also Annie Lee: 7"]


def test_namesakes_whom_nothing_tells_apart_are_numbered():
    persons = [person("Ann", "Lee"), person("Ann", "Lee", person_id="other")]
    assert lines(persons, ("7", 0), ("9", 1)) == ["L", "Lee, Ann [1]: 7", "Lee, Ann [2]: 9"]


@pytest.mark.parametrize(
    ("references", "expected"),
    [
        (["11", "9", "10", "20"], "9–11, 20"),
        (["T-0099", "T-0100", "U-0101"], "T-0099–0100, U-0101"),
        (["f. 1r", "f. 2r"], "f. 1r, f. 2r"),
        (["Box 1, 2", "Box 1, 3", "Box 2, 4"], "Box 1, 2–3; Box 2, 4"),
    ],
)
def test_runs_of_references_are_shortened(references, expected):
    assert shortened(references) == expected


def test_long_references_are_cited_by_a_key_and_listed_once():
    long = "Records of the Mining Exploration Company, correspondence"
    assert lines([person("Ann", "Lee")], (f"[C5] {long}", 0), (f"{long} of 1903", 0)) == [
        "L",
        "Lee, Ann: 1, C5",
        "Sources",
        f"1 {long} of 1903",
        f"C5 {long}",
    ]


def test_the_page_and_the_word_file_hold_the_users_text_as_text():
    odd = person("Ann", "<b>&", note="\x01<script>", identifiers=('https://example.org/"><i>',))
    found = paragraphs([odd], ("</p>", 0))
    page = register_html(found).decode()
    assert "&lt;b&gt;&amp;, Ann" in page
    assert 'href="https://example.org/&quot;&gt;&lt;i&gt;"' in page
    assert "<script" not in page
    written = [(one.style.name, one.text) for one in docx.Document(io.BytesIO(register_docx(found))).paragraphs]
    assert ("Index 1", "<b>&, Ann,  <script>") in written
    assert register_docx(found) == register_docx(found)

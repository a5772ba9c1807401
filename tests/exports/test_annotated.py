from disambig.exports.annotated import annotate, file_names
from disambig.exports.records import Link, PersonRecord
from disambig.table import Column, Role, Table

COLUMNS = (Column("Who", ["A. Lee / Ray", "n/a"], Role.PEOPLE), Column("Mark", ["0071", "00940"]))
TABLE = Table("a.csv", "", COLUMNS, [2, 3])


ORCID, GND = "orcid:0000-0002-1825-0097", "gnd:118540238"
PERSONS = {
    id: PersonRecord(id, name, "", "", name, "", "proposed", 1, (), identifiers=identifiers)
    for id, name, identifiers in [
        ("p1", "Ann Lee", (GND, ORCID)),
        ("p2", "Bo Ray", ("staff:7",)),
        ("p3", "Cy Orr", ("wikidata:Q5879",)),
    ]
}


def cells(table, *links):
    annotated = annotate(table, [Link(row, 0, id, "") for row, id in links], PERSONS)
    return [(column.header, *column.cells) for column in annotated.columns]


def test_ids_and_names_stand_beside_the_person_column_and_identifiers_at_the_end():
    assert cells(TABLE, (0, ""), (0, "p1")) == [
        ("Who", "A. Lee / Ray", "n/a"),
        ("Who: person_id", "?; p1", ""),
        ("Who: person name", "?; Ann Lee", ""),
        ("Mark", "0071", "00940"),
        ("Who: identifiers", f"; {GND} | {ORCID}", ""),
    ]


def test_an_export_that_came_back_gets_its_columns_once():
    earlier = annotate(TABLE, [Link(0, 0, "p2", "")], PERSONS)
    assert cells(earlier, (0, "p1")) == cells(TABLE, (0, "p1"))


def test_darwin_core_gets_one_uri_for_each_person_who_has_one():
    table = Table("", "", (Column("recordedBy", ["x", "y"], Role.PEOPLE),), [2, 3])
    assert cells(table, (0, "p1"), (0, "p2"), (0, "p3"), (1, "p2"))[-1] == (
        "recordedByID",
        "https://orcid.org/0000-0002-1825-0097 | http://www.wikidata.org/entity/Q5879",
        "",
    )


def test_darwin_cores_own_column_is_filled_up_and_loses_nothing():
    given = ["https://d-nb.info/gnd/118540238", "https://example.org/7"]
    table = Table("", "", (Column("dwc:identifiedBy", "xy", Role.PEOPLE), Column("dwc:identifiedByID", given)), [2, 3])
    assert [one for one in cells(table, (0, "p1"), (1, "p3")) if one[0].endswith("ID")] == [
        ("dwc:identifiedByID", given[0], f"{given[1]} | http://www.wikidata.org/entity/Q5879")
    ]


def test_file_names_are_safe_and_distinct():
    tables = [Table("../a.xlsx", sheet, (), []) for sheet in ("x/y", "X:Y")]
    assert file_names(tables) == ["a-x-y-with-persons.csv", "a-X-Y_2-with-persons.csv"]

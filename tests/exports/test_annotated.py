from disambig.exports.annotated import annotate, file_names
from disambig.exports.records import Link
from disambig.table import Column, Role, Table

COLUMNS = (Column("Who", ["A. Lee / Ray", "n/a"], Role.PEOPLE), Column("Mark", ["0071", "00940"]))
TABLE = Table("a.csv", "", COLUMNS, [2, 3])


def test_ids_and_names_stand_beside_the_person_column():
    table = annotate(TABLE, [Link(0, 0, "p1", "Ann Lee"), Link(0, 0, "", "")])
    assert [(column.header, *column.cells) for column in table.columns] == [
        ("Who", "A. Lee / Ray", "n/a"),
        ("Who: person_id", "p1; ?", ""),
        ("Who: person name", "Ann Lee; ?", ""),
        ("Mark", "0071", "00940"),
    ]


def test_file_names_are_safe_and_distinct():
    tables = [Table("../a.xlsx", sheet, (), []) for sheet in ("x/y", "X:Y")]
    assert file_names(tables) == ["a-x-y-with-persons.csv", "a-X-Y_2-with-persons.csv"]

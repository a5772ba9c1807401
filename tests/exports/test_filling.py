from disambig.engine.propose import propose
from disambig.indexing.index import index_of
from disambig.table import Column, Role, Table

TABLES = [
    Table("a.csv", "", (Column("Who", ["Baker, Susan", "Sarah Baker"], Role.PEOPLE),), [2, 5]),
    Table("=b.xlsx", "x,y", (Column("Year", ["1901"]), Column("-By", ["S. Baker; Tom Miller"], Role.PEOPLE)), [7]),
]


def test_each_mention_names_its_own_table_row_and_column():
    assert [record[:7] for record in index_of(TABLES, propose(TABLES)).mentions] == [
        ("a.csv", "", 2, "Who", 0, 12, "Baker, Susan"),
        ("a.csv", "", 5, "Who", 0, 11, "Sarah Baker"),
        ("=b.xlsx", "x,y", 7, "-By", 0, 8, "S. Baker"),
        ("=b.xlsx", "x,y", 7, "-By", 10, 20, "Tom Miller"),
    ]


def test_a_person_who_rests_on_doubted_mentions_alone_is_asked_about_once():
    cells = ["Ann Lee?", "Tom Berg?", "Tom Berg", "Ann Lee?"]
    tables = [Table("a.csv", "", (Column("Who", cells, Role.PEOPLE),), range(2, 6))]
    assert [(one.kind, one.text, one.row) for one in index_of(tables, propose(tables)).questions] == [
        ("is this a name?", "Ann Lee", 2)
    ]

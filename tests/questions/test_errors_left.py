from disambig.engine.propose import propose
from disambig.indexing.index import index_of
from disambig.questions.errors_left import errors_left
from disambig.table import Column, Role, Table


def unasked(*texts):
    table = Table("names.csv", "", (Column("Name", texts, Role.PEOPLE),), range(2, len(texts) + 2))
    return errors_left(index_of([table], propose([table])).index).unasked


def test_half_a_name_may_be_a_duplicate_that_no_question_shows():
    assert unasked("Edwin Tarrant", "Lucia Garside", "Mr. Halloran") > unasked("Edwin Tarrant", "Lucia Garside") == 0


def test_half_names_are_no_duplicates_where_there_is_no_whole_one():
    assert unasked("Mr. Tarrant", "Mr. Halloran") == 0

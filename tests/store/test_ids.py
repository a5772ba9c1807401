"""A person's id outlasts whatever happens between two exports."""

import pytest

from disambig import store
from disambig.models import Project

CELLS = ["Arthur Sullivan", "Logan Sullivan", "Sullivan", "Peter Novak", "Peter Novak / Helen Ward", "Peter Novak"]


@pytest.fixture
def sheet(sheet):
    """A second version, whose ids no longer follow from where its rows stand."""
    return sheet.upload(CELLS, range(11, 17)).upload(["Ida Berg", *CELLS], range(10, 17)).upload(CELLS, range(11, 17))


def links(sheet):
    return [(one.row, one.text, one.person_id, one.status) for one in sheet.export()[1]]


def remove_and_restore(sheet):
    table = sheet.project.tables.get(live=True)
    sheet.project.tables.update(live=False)
    assert links(sheet.run()) == []
    table.save()
    return sheet.run()


def test_an_id_comes_back_with_its_row(sheet):
    before = links(sheet)
    sheet.upload(CELLS[2:4], [13, 14]).run()
    assert links(sheet.upload(CELLS, range(11, 17))) == before


def test_a_file_that_is_removed_and_restored_gives_the_same_index(sheet):
    store.split(sheet.origin(), sheet.person("Peter Novak").key, [sheet.mention("Peter Novak", 1).ref])
    store.assign(sheet.origin(), [sheet.mention("Sullivan").ref], sheet.person("Logan Sullivan").key)
    before = links(sheet.run())
    assert links(remove_and_restore(sheet)) == before


def test_an_id_that_another_method_merged_away_comes_back(sheet):
    sheet.upload(["John Baker Jr.", "John Baker Sr.", "John Baker Sr.", "Peter Novak"], range(1, 5))
    before = links(sheet)
    for method in ("baseline", "default"):
        Project.objects.update(method=method)
        assert (links(sheet.run()) == before) == (method == "default")


def test_an_undone_list_takes_its_ids_away_again(sheet):
    before = links(sheet)
    seed = store.seed(sheet.origin(), {"1": {"name": "Peter Novak"}}, "wrong.csv")
    store.undo(sheet.run().origin(), seed.pk)
    assert links(sheet.run()) == before
    store.seed(sheet.origin(), {"1": {"name": "Una Bright"}}, "right.csv")
    assert links(sheet.run()) == before


def test_an_id_comes_back_when_not_a_person_is_undone(sheet):
    sheet.upload([*CELLS, "Zorvan Quilet", "Zorvan Quilet"], range(11, 19))
    before = links(sheet)
    decision = store.not_a_person(sheet.origin(), [sheet.mention("Zorvan Quilet").ref])
    store.undo(sheet.run().run().origin(), decision.pk)
    assert links(sheet.run()) == before


def test_an_id_that_passed_by_name_outlasts_another_method(sheet):
    sheet.upload(["Ida van der Berg", *CELLS], range(10, 17))
    store.assign(sheet.origin(), [sheet.mention("Ida van der Berg").ref], sheet.person("Helen Ward").key)
    sheet.upload(["Ida van der Berg", *CELLS, "Ida van der Berg"], range(10, 18))
    before = links(sheet)
    for method in ("baseline", "default"):
        Project.objects.update(method=method)
        sheet.run()
    assert links(sheet) == before

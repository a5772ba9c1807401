import pytest

from disambig import store
from tests.views.test_queue import Screen

NAMES = [
    f"{first} {last}" for first in ("John", "Mary", "Peter", "Helen") for last in ("Ward", "Novak", "Berg", "Lind")
]


@pytest.mark.parametrize(("choice", "persons"), [("different", 18), ("same", 16)])
def test_a_column_that_may_only_number_the_rows_is_asked_about_once(sheet, client, choice, persons):
    sheet.upload([*NAMES, *NAMES[:2]], Code=[f"K{4000 + 37 * row}" for row in range(18)])
    screen = Screen(client, sheet.project, queue="namesakes")
    assert "2 names come with several values" in screen.text
    assert "K4000" in screen.text
    assert "does this column tell people apart?,Code," in "".join(sheet.files())
    screen.send(choice)
    assert not sheet.questions("namesakes")
    assert len(sheet.run().export()[0]) == persons
    assert not sheet.questions("namesakes")
    store.undo(sheet.origin(), sheet.in_force()[0].pk)
    assert sheet.questions("namesakes").get().column.header == "Code"

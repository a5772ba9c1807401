import pytest

from disambig.views.queue.on_persons import differences


@pytest.mark.parametrize(
    ("name", "other", "marked"),
    [
        ("Daniela Ward", "Daniel Ward", ["a"]),
        ("Ward Helen", "Helen Ward", []),
        ("Helen Mary Ward", "Helen Ward", ["Mary"]),
        ("Helen", "", ["Helen"]),
    ],
)
def test_it_marks_what_the_other_name_lacks(name, other, marked):
    pieces = differences(name, other)
    assert "".join(text for text, _ in pieces) == name
    assert [text for text, differs in pieces if differs] == marked

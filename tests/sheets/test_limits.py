import pytest

from disambig.errors import InputError
from disambig.sheets import limits, read_file, read_path


def test_a_file_that_is_too_large_is_refused_unread(tmp_path):
    path = tmp_path / "a.csv"
    with path.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="250 MB"):
        read_path(path)


def test_the_row_limit_counts_neither_the_header_nor_empty_rows(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    assert len(read_file(b"Name\n" + b"Ann Lee\n\n" * 5, "a.csv").tables[0].row_numbers) == 5
    with pytest.raises(InputError, match="limit of 5 rows"):
        read_file(b"Name\n" + b"Ann Lee\n" * 6, "a.csv")


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_cell_may_have_a_million_characters_and_no_more(quote):
    def read(length):
        return read_file(f"Name,Note\nAnn Lee,{quote}{'x' * length}{quote}\n".encode(), "a.csv")

    assert len(read(1_000_000).tables[0].columns[1].cells[0]) == 1_000_000
    with pytest.raises(InputError, match="line 2 is longer than the limit of 1,000,000"):
        read(1_000_001)


def test_one_very_wide_row_cannot_blow_up_the_table():
    with pytest.raises(InputError, match="100,000,000 cells"):
        read_file(b"Name,Year\n" + b"Ann Lee,1\n" * 10_000 + b"x," * 16_000, "a.csv")
    with pytest.raises(InputError, match="16,384 columns"):
        read_file(b"Name,Year\nAnn Lee,1\n" + b"x," * 20_000, "a.csv")

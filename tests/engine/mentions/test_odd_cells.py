from random import Random

import pytest

from tests.fuzzing import check_cells, odd_cell


@pytest.mark.parametrize("seed", range(5))
def test_any_cell_is_read_and_every_span_lies_inside_it(seed):
    random = Random(seed)
    check_cells([odd_cell(random) for _ in range(150)])


@pytest.mark.parametrize("cells", [[], [""], ["", " ", ";"]])
def test_an_empty_column_is_read(cells):
    check_cells(cells)

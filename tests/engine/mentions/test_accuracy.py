"""A floor under the tagger's accuracy, on generated files with seeds that it was not fitted on."""

import pytest

from disambig.engine.constraints import Constraints
from disambig.engine.mentions import find_mentions
from scripts.fit.cells import generated_files
from tests.reading import table_of


def counts(cells):
    """How many names the cells have, how many were found, and how many of those are right and rightly placed."""
    mentions = find_mentions([table_of(*(cell.text for cell in cells))], Constraints())
    right = 0
    for row, start, end in zip(mentions.row, mentions.start, mentions.end, strict=True):
        cell = cells[row]
        whole = sum(start < at < end for at in cell.begins) <= (not cell.text[start].isalpha())
        right += (
            whole and set(cell.parts[start:end]).isdisjoint("op") and not set(cell.parts[start:end]).isdisjoint("GSFA")
        )
    return sum(len(cell.begins) for cell in cells), len(mentions), right


KINDS = ["names", "lists", "citations", "headings", "records", "donors", "nobility", "arabic", "notes", "sentences"]


@pytest.mark.parametrize("kind", [*KINDS, "abroad"])
def test_it_finds_the_names_of_each_kind_of_file(kind):
    files = generated_files(seed=101, cells=300, kind=kind)
    true, found, right = map(sum, zip(*map(counts, files), strict=True))
    assert 2 * right / (true + found) > 0.9  # another name in brackets counts as true, though it is no mention

"""Samples that an answer about one person leaves as they were for all the others.

The stage measures a file on samples. One that is drawn by position would be drawn afresh whenever a decision renumbers
the persons, and its noise would relink mentions that have nothing to do with that decision. So each thing has a *lot*,
which depends only on where it stands in the tables, and a sample is the things with the lowest lots.
"""

from typing import NamedTuple

import numpy as np

from disambig.engine.names import Floats, Mentions, cell_numbers
from disambig.engine.namesakes.matrices import Index, Matrix, row_of
from disambig.engine.numbering import first_of


def lots(*keys: Index | int) -> Floats:
    """For each combination of keys a number from 0 to 1 that looks random, by the mixing step of SplitMix64."""
    mixed = np.zeros(1, np.uint64)
    for key in keys:
        mixed = mixed + np.asarray(key).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed / 2**64


def debuts(mentions: Mentions, person: Index, count: int) -> Index:
    """The key that stands for each person in a lot: where its first mention is. `person` is each mention's."""
    first = first_of(person, count + 1)[:count].clip(max=len(person) - 1)
    cell = cell_numbers(mentions.table[first], mentions.row[first], mentions.column[first])
    return (lots(cell, mentions.start[first]) * 2**53).astype(np.int64)


def lowest(lot: Floats, count: int) -> Index:
    """The positions of the lowest lots, the lowest first."""
    at = np.flatnonzero(lot <= np.partition(lot, count)[count]) if len(lot) > count else np.arange(len(lot))
    return at[np.argsort(lot[at], kind="stable")][:count]


class Recurrences(NamedTuple):
    """Each window of each person who has several, by person."""

    person: Index
    window: Index
    debut: Index  # the person's
    first: Index  # the position of the person's first
    size: Index  # how many windows the person has

    @classmethod
    def of(cls, appearances: Matrix, debut: Index) -> "Recurrences":
        """From persons by windows, and each person's debut."""
        person, sizes = row_of(appearances), np.diff(appearances.indptr)
        recurs = sizes[person] > 1
        person, sizes = person[recurs], sizes * (sizes > 1)
        first = np.cumsum(sizes) - sizes
        return cls(person, appearances.indices[recurs], debut[person], first[person], sizes[person])

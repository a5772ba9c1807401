"""Cells in, mentions out, for the tests of how cells are read."""

from disambig.engine.constraints import Constraints
from disambig.engine.mentions import find_mentions
from disambig.engine.names import DOUBTFUL
from disambig.table import Column, Role, Table


def table_of(*cells):
    return Table("list.csv", "", (Column("Who", cells, Role.PEOPLE),), range(2, len(cells) + 2))


def spellings(*cells, row=-1, **constraints):
    """The spellings of one row, the last by default, when the cells are read as one column."""
    mentions = find_mentions([table_of(*cells)], Constraints(**constraints))
    return [mentions.spellings[at] for at in mentions.spelling[mentions.row == row % len(cells)]]


def sure(*cells):
    """The text of each name that needs no question."""
    return [one.text for one in spellings(*cells) if one.certainty >= DOUBTFUL]


def names(*cells, **options):
    """Each name as "first/middle/last", and "/suffix" if it has one."""
    return ["/".join(name[: 3 + bool(name.suffix)]) for name in (one.name for one in spellings(*cells, **options))]

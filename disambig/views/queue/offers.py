"""The wider scopes that an answer about one mention may be given for."""

from dataclasses import dataclass

from disambig.models import Column, Generation, Mention
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among, cell_at
from disambig.store import Scope
from disambig.store.lookups import spread, with_rows
from disambig.table import Role

NARROWER = 3  # scopes by a column's value
PREVIEW = 6
LONGEST_VALUE = 200
COMPARED, SAMPLE = 8, 200  # of more columns than that, a sample of rows chooses the ones to compare


@dataclass(frozen=True)
class Offer:
    scope: Scope
    header: str
    count: int  # the question's own mention is one of them
    linked: int  # how many of them the engine has given to a person
    preview: list[Mention]


def offers(generation: Generation, mention: Mention, columns: list[Column]) -> list[Offer]:
    """The narrowest first, and last the spelling everywhere."""
    spelling, own = mention.group.text, mention.row.cells
    unanswered = Scope.of(mention.group).mentions(generation).exclude(id=mention.pk)
    usable = [one for one in columns if one.role != Role.IGNORED and 0 < len(own[one.position]) <= LONGEST_VALUE]
    usable = _shortlist([one for one in usable if own[one.position] != spelling], mention, unanswered)
    texts = (cell_at(column.position) for column in usable)
    others = sorted(unanswered.values_list("id", "group__person", "row__table", *texts))
    if not others:
        return []
    in_table = [one for one in others if one[2] == mention.row.table_id]
    found = [
        (Scope.of(mention.group, column.key, own[column.position]), column.header, alike)
        for at, column in enumerate(usable, 3)
        if (alike := [one for one in in_table if one[at] == own[column.position]])
        if len({one[1] for one in alike} - {None}) < 2  # or the value plainly does not tell who is meant
    ]
    found = [*sorted(found, key=lambda one: len(one[2]))[:NARROWER], (Scope.of(mention.group), "", others)]
    shown = with_rows(one[0] for _, _, alike in found for one in spread(alike, PREVIEW))
    return [
        Offer(
            scope,
            header,
            len(alike) + 1,
            sum(one[1] is not None for one in alike),
            [shown[one[0]] for one in spread(alike, PREVIEW)],
        )
        for scope, header, alike in found
    ]


def _shortlist(columns: list[Column], mention: Mention, others: MentionQuerySet) -> list[Column]:
    """The columns that promise the narrowest scopes, so that a wide table's rows need not all be read whole."""
    if len(columns) <= COMPARED:
        return columns
    sampled = Mention.objects.filter(among("id", spread(sorted(others.values_list("id", flat=True)), SAMPLE)))
    rows = list(sampled.filter(row__table=mention.row.table_id).values_list("group__person", "row__cells"))
    sizes = {}
    for column in columns:
        alike = [person for person, cells in rows if cells[column.position] == mention.row.cells[column.position]]
        if alike and len({*alike} - {None}) < 2:
            sizes[column] = len(alike)
    return sorted(sizes, key=sizes.__getitem__)[:COMPARED]

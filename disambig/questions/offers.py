"""The wider scopes that an answer about one mention may be given for."""

from dataclasses import dataclass

from disambig.decisions import Scope
from disambig.models import Column, Generation, Mention
from disambig.questions.samples import spread, with_rows
from disambig.table import Role

NARROWER = 3  # scopes by a column's value
PREVIEW = 6
LONGEST_VALUE = 200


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
    others = sorted(unanswered.values_list("id", "group__person", "row__table", "row__cells"))
    if not others:
        return []
    in_table = [one for one in others if one[2] == mention.row.table_id]
    found = [
        (Scope.of(mention.group, column.key, value), column.header, alike)
        for column in columns
        if column.role != Role.IGNORED and 0 < len(value := own[column.position]) <= LONGEST_VALUE
        if value != spelling
        if (alike := [one for one in in_table if one[3][column.position] == value])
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

"""The wider scopes that an answer about one mention may be given for."""

from dataclasses import dataclass, replace
from typing import Any

from disambig.decisions.anchors import checksum
from disambig.models import Column, Generation, Mention, Question, Row
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among, cell_at
from disambig.store import Scope, in_scope, spread, with_rows
from disambig.table import Role

NARROWER = 3  # scopes by a column's value
PREVIEW = 6
LONGEST_VALUE = 200
COMPARED, SAMPLE = 8, 200  # of more columns than that, a sample of rows chooses the ones to compare


@dataclass(frozen=True)
class Offer:
    scope: Scope | None  # or else the finds that the question lists as like its own
    count: int  # the question's own mention is one of them
    linked: int  # how many of them have a person now
    preview: list[Mention]

    @property
    def header(self) -> str:
        return self.scope.header if self.scope else ""


def offers(generation: Generation, question: Question, mention: Mention | None) -> list[Offer]:
    """The narrowest first."""
    found = _by_spelling(generation, mention) if mention else []
    like = question.data.get("like", ())
    if like and len(like) >= max((one.count for one in found), default=0):
        found.append(Offer(None, len(like) + 1, 0, _as_mentions(generation, spread(like, PREVIEW))))
    return found


def digest(question: Question) -> int:
    """It tells whether the finds like a question's own are still those that were shown."""
    return checksum(str(question.data.get("like", "")))


def _as_mentions(generation: Generation, spans: list[list[int]]) -> list[Mention]:
    """Unsaved, only to be shown."""
    rows = Row.objects.filter(key__in=[span[0] for span in spans], table__in=generation.tables)
    columns = Column.objects.filter(key__in=[span[1] for span in spans], table__in=generation.tables)
    row_of, column_of = {one.key: one for one in rows}, {one.key: one for one in columns.select_related("table")}
    return [
        Mention(row=row_of[row], column=column_of[column], start=start, end=end) for row, column, start, end in spans
    ]


def _by_spelling(generation: Generation, mention: Mention) -> list[Offer]:
    """With a column's value or the title that this mention has, where that narrows it down; and last everywhere."""
    columns, person = Column.objects.filter(table=mention.row.table_id), mention.group.person
    spelling, own = mention.group.text, mention.row.cells
    unanswered = in_scope(generation, Scope.of(mention.group), person.key if person else "").exclude(id=mention.pk)
    usable = [one for one in columns if one.role != Role.IGNORED and 0 < len(own[one.position]) <= LONGEST_VALUE]
    usable = _shortlist([one for one in usable if own[one.position] != spelling], mention, unanswered)
    texts = (cell_at(column.position) for column in usable)
    others = sorted(unanswered.values_list("id", "group__person", "row__table", *texts))
    if not others:
        return []
    in_table = [one for one in others if one[2] == mention.row.table_id]
    scopes = []
    for at, column in enumerate(usable, 3):
        value = own[column.position]
        alike = [one for one in in_table if one[at] == value]
        if 0 < len(alike) < len(others) and len({one[1] for one in alike} - {None}) < 2:  # or it does not tell who
            scopes.append((Scope.of(mention.group, column.key, value, column.header), alike))
    scopes = sorted(scopes, key=lambda one: len(one[1]))[:NARROWER]
    if len(generation.tables) > 1:  # a scope also takes in the other tables that have its column
        scopes = [
            (scope, _others(unanswered & in_scope(generation, scope, person.key if person else "")))
            for scope, _ in scopes
        ]
    titled = unanswered.filter(group__title=mention.group.title)
    if mention.group.title and 0 < len(alike := _others(titled)) < len(others):
        scopes.append((replace(Scope.of(mention.group), title=mention.group.title), alike))
    scopes.append((Scope.of(mention.group), others))
    shown = with_rows(one[0] for _, alike in scopes for one in spread(alike, PREVIEW))
    return [
        Offer(
            scope,
            len(alike) + 1,
            sum(one[1] is not None for one in alike),
            [shown[one[0]] for one in spread(alike, PREVIEW)],
        )
        for scope, alike in scopes
    ]


def _others(mentions: MentionQuerySet) -> list[tuple[Any, ...]]:
    return sorted(mentions.values_list("id", "group__person"))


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

"""The mentions and spellings that a person had when a decision was made on it.

A confirmation may vouch for a hundred thousand mentions, too many to list while the expert waits. So a click only marks
the persons' groups and notes their ids. The members are written into the log later, but always before anything reads
the log or takes a mention out of such a group.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet, Sum

from disambig.decisions import kinds
from disambig.decisions.anchors import Member, Members, anchors_of, packed
from disambig.engine.names import Name, whole
from disambig.models import HIDDEN, Decision, Generation, Group, Kind, Mention, Project, Subject, bulk
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among
from disambig.store.cells import read_texts

AT_ONCE = 200  # subjects whose members are written in one transaction


class Spelt(NamedTuple):
    """A group of mentions."""

    id: int
    person: int
    decision: int | None
    size: int
    checksum: int
    text: str
    name: Name


def read_entries(project: Project, ids: Iterable[int]) -> list[kinds.Entry]:
    """Some decisions, whole and in the order of the log."""
    ids, subjects = list(ids), defaultdict(list)
    record_members(project, among("decision", ids))
    stored = Subject.objects.filter(among("decision", ids))
    for id, *person, members in stored.values_list("decision", *kinds.Subject._fields):
        subjects[id].append(kinds.Subject._make((*person, Members(members))))
    decisions = Decision.objects.filter(among("id", ids))
    fields = ("id", "kind", "anchors", "details", "queue", "shown", "retracts")
    return [
        kinds.Entry(id, kind, anchors_of(some), subjects[id], *rest)
        for id, kind, some, *rest in decisions.values_list(*fields)
    ]


def count_unrecorded(project: Project) -> int:
    """How many members the log still lacks."""
    waiting = _unrecorded(project).values_list("decision", "groups")
    groups = Group.objects.filter(among("id", (id for _, ids in waiting for id in ids or ())))
    return groups.filter(among("decision", {id for id, _ in waiting})).aggregate(size=Sum("size"))["size"] or 0


def record_members(project: Project, which: Q, groups: Iterable[int] | None = None) -> None:
    """Complete some subjects, or of those only the ones that have any of these groups.

    They are read without the project's lock: a click that moves one of their mentions meanwhile completes them itself.
    """
    fields = ("id", "groups", "decision", "decision__kind", "spellings")
    waiting = list(_unrecorded(project).filter(which).values_list(*fields, named=True))
    if waiting and groups is not None:
        wanted = set(groups)
        waiting = [one for one in waiting if not wanted.isdisjoint(one.groups)]
    for some in bulk.chunks(waiting, AT_ONCE):
        rows = _completed(project.generations.get(live=True), some)
        with transaction.atomic():
            still = set(_unrecorded(project.locked()).filter(among("id", rows)).values_list("id", flat=True))
            bulk.update(Subject, ("spellings", "members"), [(id, *rows[id]) for id in still])
            Subject.objects.filter(among("id", still)).update(groups=None)
        bulk.let_others_write()


def _unrecorded(project: Project) -> QuerySet[Subject]:
    return Subject.objects.filter(groups__isnull=False, decision__project=project).order_by()


def _completed(generation: Generation, subjects: Sequence[Any]) -> dict[int, tuple[list[str], list[Any]]]:
    """The spellings and members of each. A confirmation leaves its spellings for later too."""
    stored = {one.id: one for one in groups_of(among("id", (id for one in subjects for id in one.groups)))}
    groups = {one.id: [stored[id] for id in one.groups if id in stored] for one in subjects}
    fresh = {one.id: [own for own in groups[one.id] if own.decision == one.decision] for one in subjects}
    members = read_members(generation, [own for some in fresh.values() for own in some])
    own = own_spellings(generation, list(stored.values()))
    completed = {}
    for one in subjects:
        found = {own[group.id] for group in groups[one.id] if group.id in own}
        spellings = sorted(found) if one.decision__kind == Kind.CONFIRM else one.spellings
        completed[one.id] = spellings, packed(member for group in fresh[one.id] for member in members[group.id])
    return completed


def groups_of(which: Q) -> list[Spelt]:
    stored = Group.objects.filter(which, size__gt=0).order_by("id").values_list(*Spelt._fields[:6], *Name._fields)
    return [Spelt._make((*one[:6], Name(*one[6:]))) for one in stored]


def own_spellings(generation: Generation, groups: Sequence[Spelt], as_one: bool = False) -> dict[int, str]:
    """By group, the spellings that are nowhere ambiguous, and that no other person has but under another title."""
    alike = Group.objects.filter(among("checksum", {one.checksum for one in groups}), generation=generation, size__gt=0)
    bearers = defaultdict(set)
    for person, text, *name in alike.exclude(status__in=HIDDEN).values_list("person", "text", *Name._fields):
        bearers[whole(text, Name(*name)), name[-1]].add(person)
    own, everyone = {}, {one.person for one in groups}
    for one in groups:
        spelling = whole(one.text, one.name)
        if bearers[spelling, one.name.title] | bearers[spelling, ""] <= (everyone if as_one else {one.person}):
            own[one.id] = spelling
    return own


def read_members(
    generation: Generation, groups: Sequence[Spelt], mentions: MentionQuerySet | None = None
) -> Mapping[int, list[Member]]:
    """By group, all its mentions or those among `mentions`."""
    by_id, members = {one.id: one for one in groups}, defaultdict(list)
    mentions = Mention.objects.filter(among("group", by_id)) if mentions is None else mentions
    found = sorted(mentions.values_list("id", "group", "row__key", "column__key", "start", "confidence"))
    cells = read_texts(generation, {one[2:4] for one in found}) if found else {}
    for _, id, row, column, start, confidence in found:
        text, name, checksum = by_id[id].text, by_id[id].name, cells[row, column].cell.checksum
        members[id].append(Member(text, name, column, row, start, checksum, confidence))
    return members

"""A witness is one mention that shows who a person is. Through it, an answer can be held against any other index."""

from collections.abc import Iterable

from django.db.models import Count, Min

from disambig.decisions.anchors import Anchor
from disambig.models import Group, Mention, Person, Status
from disambig.models.queries import among

CONTEXTS = 3


def witnesses(person_ids: Iterable[int]) -> dict[int, Anchor]:
    """For each person who has mentions, the first of their commonest full spelling."""
    groups = Group.objects.filter(among("person", person_ids), size__gt=0).only(
        "person", "status", "size", "first", "last"
    )
    best = {group.person_id: group.pk for group in sorted(groups, key=_telling)}
    chosen = dict(
        Mention.objects.filter(among("group", best.values())).values_list("group__person").annotate(Min("id"))
    )
    anchors = _anchors(chosen.values())
    return {person: anchors[mention] for person, mention in chosen.items()}


def context_witnesses(person: Person) -> list[Anchor]:
    """One from each of the largest context groups, which a split would have parted."""
    contexts = Mention.objects.filter(group__person=person).exclude(context=None).values_list("context")
    largest = contexts.annotate(first=Min("id"), size=Count("id")).order_by("-size", "first")[:CONTEXTS]
    return list(_anchors(first for _, first, _ in largest).values())


def _telling(group: Group) -> tuple[int, ...]:
    """A mention that an expert had to answer for was a doubtful one, so it comes after those that needed no answer."""
    full = bool(group.last) and len(group.first.strip(".")) > 1
    return full, bool(group.first and group.last), group.status == Status.LINKED, group.size, -group.pk


def _anchors(mention_ids: Iterable[int]) -> dict[int, Anchor]:
    mentions = Mention.objects.select_related("row", "column").order_by("id")
    return {
        one.pk: Anchor(one.row.key, one.column.key, one.cell, one.start, one.end)
        for one in mentions.filter(among("id", mention_ids))
    }

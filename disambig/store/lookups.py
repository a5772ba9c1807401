"""Look-ups in the stored index that many screens share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.db.models.lookups import Exact

from disambig.decisions import kinds
from disambig.decisions.anchors import Scope, checksum
from disambig.models import Column, Decision, Generation, Group, Mention, Person, Project, Question, Status, Subject
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among, cell_at

T = TypeVar("T")


def last_decision(project: Project) -> int:
    return project.decisions.values_list("id", flat=True).last() or 0


def waiting(generation: Generation) -> QuerySet[Question]:
    return Question.objects.filter(generation=generation, state__in=[Question.State.OPEN, Question.State.DEFERRED])


def redirects(generation: Generation) -> dict[str, str]:
    """Each merged key with the key that it leads to in the end."""
    step = dict(Person.objects.filter(generation=generation, successor__gt="").values_list("key", "successor"))
    final = {}
    for key, successor in step.items():
        while successor in step:
            successor = step[successor]
        final[key] = successor
    return final


def by_key(generation: Generation, keys: Iterable[str]) -> dict[str, Person]:
    if not (keys := list(keys)):
        return {}
    stored = Person.objects.filter(among("key", keys), generation=generation)
    return {person.key: person for person in stored.defer("traces", "contexts", "search")}


def standing(generation: Generation, keys: Iterable[str]) -> dict[str, Person]:
    """For each key that the index knows, its person, or the one that it was merged into."""
    found = by_key(generation, keys)
    if merged := {key: person.successor for key, person in found.items() if person.successor}:
        successors = standing(generation, set(merged.values()))
        found |= {key: successors[successor] for key, successor in merged.items()}
    return found


def spelling_counts(whose: Q) -> dict[int | None, Counter[str]]:
    """By person id, how many mentions have each spelling. `whose` is a condition on their groups."""
    counts: dict[int | None, Counter[str]] = defaultdict(Counter)
    for person, text, size in Group.objects.filter(whose, size__gt=0).values_list("person", "text", "size"):
        counts[person][text] += size
    return counts


def family(generation: Generation, keys: Collection[str]) -> dict[str, int]:
    """The ids of these persons and of all who were merged into them, by key."""
    persons = Person.objects.filter(generation=generation).values_list("key", "id")
    found = dict(persons.filter(among("key", keys)).union(persons.filter(among("successor", keys)), all=True))
    merged = found.keys() - keys
    while merged and (latest := dict(persons.filter(among("successor", merged)))):
        found |= latest
        merged = {*latest}
    return found


def kept_apart(generation: Generation, keys: Collection[str]) -> list[tuple[frozenset[str], int]]:
    """The pairs of persons that a decision in force has told apart, with its id. One of each is in a `family`."""
    parting = Decision.objects.in_force().filter(
        among("subjects__key", keys), project=generation.project_id, kind__in=kinds.PARTING
    )
    subjects = list(Subject.objects.filter(decision__in=parting.values("id")).values_list("decision", "key"))
    now, pairs = standing(generation, {key for _, key in subjects}), defaultdict(set)
    for decision, key in subjects:
        pairs[decision].add(now[key].key)
    return [(frozenset(pair), decision) for decision, pair in pairs.items()]


def in_scope(generation: Generation, scope: Scope, beside: str = "") -> MentionQuerySet:
    """The mentions that nobody has vouched for.

    An expert who answers for one mention of a person, `beside`, overrules what was said of that person as a whole.
    """
    groups = Group.objects.filter(generation=generation, checksum=checksum(scope.spelling), text=scope.spelling)
    free = Q(decision=None)
    for person in standing(generation, [beside]).values() if beside else ():
        free |= Q(person=person, status=Status.LINKED)
    ids = (one.pk for one in groups.filter(free).exclude(status=Status.ABSENT) if scope.covers(one))
    mentions = Mention.objects.filter(among("group", ids))
    if scope.column is None:
        return mentions
    tables, with_value = defaultdict(list), Q(pk__in=[])
    for column in Column.objects.filter(table__in=generation.tables):
        tables[column.table_id].append(column)
    for table, columns in tables.items():
        if (at := scope.column_among([one.key for one in columns], [one.header for one in columns])) is not None:
            with_value |= Q(Exact(cell_at(columns[at].position), scope.value), row__table=table)
    return mentions.filter(with_value)


def spread(items: Sequence[T], count: int) -> list[T]:
    """Evenly from the whole range, since neighbouring rows tend to be alike."""
    if len(items) <= count:
        return list(items)
    return [items[(2 * at + 1) * len(items) // (2 * count)] for at in range(count)]


def with_rows(ids: Iterable[int]) -> dict[int, Mention]:
    """Mentions by id, with all that a screen shows of them."""
    mentions = Mention.objects.select_related("row", "column__table", "group__person")
    return mentions.defer("group__person__traces", "group__person__contexts").in_bulk(list(ids))

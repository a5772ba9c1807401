"""Look-ups in the stored index that many screens share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from django.db.models import Q

from disambig.models import Decision, Generation, Group, Kind, Mention, Person, Subject
from disambig.models.queries import among

T = TypeVar("T")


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
    stored = Person.objects.filter(among("key", keys), generation=generation)
    return {person.key: person for person in stored.defer("proposed", "contexts", "search")}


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


def kept_apart(generation: Generation, keys: Collection[str]) -> list[tuple[frozenset[str], Decision]]:
    """The pairs of persons, one of them among `keys`, that a decision in force has told apart."""
    merged = redirects(generation)
    family = [*keys, *(key for key, successor in merged.items() if successor in keys)]
    parting = Decision.objects.in_force().filter(
        project=generation.project_id, kind__in=[Kind.KEEP_APART, Kind.SPLIT], subjects__key__in=family
    )
    pairs = defaultdict(set)
    for subject in Subject.objects.filter(decision__in=parting).select_related("decision").defer("decision__anchors"):
        pairs[subject.decision].add(merged.get(subject.key, subject.key))
    return [(frozenset(pair), decision) for decision, pair in pairs.items()]


def spread(items: Sequence[T], count: int) -> list[T]:
    """Evenly from the whole range, since neighbouring rows tend to be alike."""
    if len(items) <= count:
        return list(items)
    return [items[(2 * at + 1) * len(items) // (2 * count)] for at in range(count)]


def with_rows(ids: Iterable[int]) -> dict[int, Mention]:
    """Mentions by id, with all that a screen shows of them."""
    mentions = Mention.objects.select_related("row", "column__table", "group__person")
    return mentions.defer("group__person__proposed", "group__person__contexts").in_bulk(list(ids))

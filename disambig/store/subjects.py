"""What a decision records of the persons that it names, so that it needs no index to be understood later."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from disambig.decisions.anchors import Member, packed
from disambig.decisions.kinds import Subject
from disambig.engine.ids import free_id
from disambig.engine.mentions import read_name
from disambig.engine.names import Name, whole
from disambig.models import HIDDEN, Generation, Group, Mention, Person
from disambig.models.index import MentionQuerySet
from disambig.models.queries import among
from disambig.store.cells import read_texts
from disambig.store.errors import Refused
from disambig.store.lookups import last_decision, spread

FEW, MANY = 5, 500  # mentions in a sample: enough to show who is meant, and enough to tell a person from a namesake
NAMESAKES = 5  # more persons of one name than this are left to the engine
PARTS = ("first", "middle", "last", "suffix")


class _Group(NamedTuple):
    id: int
    person: int
    decision: int | None
    size: int
    checksum: int
    text: str
    name: Name

    @property
    def is_full(self) -> bool:
        return bool(self.name.last) and len(self.name.first.strip(".")) > 1


def sampled(generation: Generation, persons: Sequence[Person], most: int = FEW) -> list[Subject]:
    """Each with some mentions that show who it is."""
    groups = _groups(persons)
    members = _members(generation, _sample(groups, most), groups)
    return _subjects(persons, members, _own_spellings(generation, groups))


def vouched(
    generation: Generation, persons: Sequence[Person], but: Collection[int] = (), as_one: bool = False
) -> tuple[list[Subject], set[int]]:
    """Each with all its mentions `but` some, and the earlier decisions on those, on which the new one rests.

    A mention that an earlier decision has vouched for is not recorded again.
    """
    groups = _groups(persons)
    fresh = Mention.objects.filter(among("group", (one.id for one in groups if not one.decision)))
    fresh = fresh.exclude(among("id", but)) if but else fresh
    grounds = {one.decision for one in groups}.union(*fresh.values_list("decision", "reading").distinct())
    members, spellings = _members(generation, fresh, groups), _own_spellings(generation, groups, as_one)
    return _subjects(persons, members, spellings), set(filter(None, grounds))


def spelt(generation: Generation, person: Person, texts: Collection[str]) -> list[Member]:
    """All of a person's mentions that have one of these texts."""
    groups = [one for one in _groups([person]) if one.text in texts]
    return _members(generation, Mention.objects.filter(among("group", (one.id for one in groups))), groups)[person.pk]


def namesakes(generation: Generation, persons: Sequence[Person]) -> list[Any]:
    """The others who have the same name as one of these, in the form that a decision's details hold."""
    alike = Person.objects.filter(among("sort", {one.sort for one in persons}), generation=generation, successor="")
    others = list(alike.filter(mentions__gt=0).exclude(among("id", (one.pk for one in persons))))
    counts = Counter(one.sort for one in others)
    others = [one for one in others if counts[one.sort] <= NAMESAKES]
    groups = [one for one in _groups(others) if not one.decision]
    members = _members(generation, _sample(groups, MANY), groups)
    return [[one.key, one.identity, one.proposed, packed(members[one.pk])] for one in others if members[one.pk]]


def founded(generation: Generation, readings: Sequence[tuple[str, Name]], name: str) -> Subject:
    """A new person, under `name` or else the fullest of these readings."""
    counts = Counter(parts for _, parts in readings)
    fullest = max(counts, key=lambda parts: (len(parts.first.strip(".")) > 1, bool(parts.last), counts[parts]))
    given = {part: getattr(fullest, part) for part in PARTS} if any(fullest[:4]) else {"name": readings[0][0]}
    values = with_parts({"name": name} if name.strip() else given)
    seed, taken = f"{readings[0][0]} {last_decision(generation.project)}", set[str]()
    while Person.objects.filter(generation=generation, key=(key := free_id(seed, taken))).exists():
        taken.add(key)
    identity: list[Any] = [values["name"], *(values[part] for part in PARTS), []]
    return Subject(key, identity, identity)


def with_parts(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values with both a name and its parts, whichever of the two was given."""
    name = values.get("name", "").strip()
    parts = {part: values.get(part, "").strip() for part in PARTS}
    if not any(parts.values()):
        read = read_name(name)
        parts = {part: getattr(read, part) for part in PARTS} if any(read[:4]) else parts | {"last": name}
    if not (name := name or " ".join(filter(None, parts.values()))):
        raise Refused("A person needs a name.")
    return {**values, "name": name, **parts}


def _subjects(
    persons: Iterable[Person], members: Mapping[int, list[Member]], spellings: Mapping[int, set[str]]
) -> list[Subject]:
    return [Subject(one.key, one.identity, one.proposed, spellings[one.pk], members[one.pk]) for one in persons]


def _groups(persons: Iterable[Person]) -> list[_Group]:
    stored = Group.objects.filter(among("person", (one.pk for one in persons)), size__gt=0)
    return [_Group._make((*one[:6], Name(*one[6:]))) for one in stored.values_list(*_Group._fields[:6], *Name._fields)]


def _own_spellings(generation: Generation, groups: Sequence[_Group], as_one: bool = False) -> dict[int, set[str]]:
    """For each person the spellings that are nowhere ambiguous, and that no other has but under another title."""
    alike = Group.objects.filter(among("checksum", {one.checksum for one in groups}), generation=generation, size__gt=0)
    bearers = defaultdict(set)
    for person, text, *name in alike.exclude(status__in=HIDDEN).values_list("person", "text", *Name._fields):
        bearers[whole(text, Name(*name)), name[-1]].add(person)
    own, everyone = defaultdict(set), {one.person for one in groups}
    for one in groups:
        spelling = whole(one.text, one.name)
        if bearers[spelling, one.name.title] | bearers[spelling, ""] <= (everyone if as_one else {one.person}):
            own[one.person].add(spelling)
    return own


def _sample(groups: Sequence[_Group], most: int) -> MentionQuerySet:
    """Full names only, where a person has any, so that the engine stays free to doubt a short form."""
    in_full = {one.person for one in groups if one.is_full}
    groups = sorted((one for one in groups if one.is_full or one.person not in in_full), key=lambda one: -one.size)
    unmoved, ids = Mention.objects.filter(among("group", (one.id for one in groups)), decision=None), defaultdict(list)
    for id, group in sorted(unmoved.values_list("id", "group")):
        ids[group].append(id)
    chosen: dict[int, list[int]] = defaultdict(list)
    for one in groups:
        chosen[one.person] += spread(ids[one.id], most - len(chosen[one.person]))
    return Mention.objects.filter(among("id", (id for own in chosen.values() for id in own)))


def _members(generation: Generation, mentions: MentionQuerySet, groups: Iterable[_Group]) -> dict[int, list[Member]]:
    """By the id of their person."""
    members: dict[int, list[Member]] = defaultdict(list)
    if not (found := sorted(mentions.values_list("id", "group", "row__key", "column__key", "start", "confidence"))):
        return members
    cells = read_texts(generation, {one[2:4] for one in found})
    checksums, by_id = {place: one.cell.checksum for place, one in cells.items()}, {one.id: one for one in groups}
    for _, id, row, column, start, confidence in found:
        group = by_id[id]
        member = Member(group.text, group.name, column, row, start, checksums[row, column], confidence)
        members[group.person].append(member)
    return members

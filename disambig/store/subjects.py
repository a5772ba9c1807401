"""What a decision records of the persons that it names, so that it needs no index to be understood later."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from disambig.decisions.anchors import Member, packed
from disambig.decisions.kinds import Subject
from disambig.engine.ids import free_id
from disambig.engine.mentions import read_name
from disambig.engine.names import Name
from disambig.models import Generation, Mention, Person
from disambig.models.queries import among
from disambig.store.errors import Refused
from disambig.store.lookups import last_decision, spread
from disambig.store.members import Spelt, groups_of, own_spellings, read_members

FEW, MANY = 5, 500  # mentions in a sample: enough to show who is meant, and enough to tell a person from a namesake
NAMESAKES = 5  # more persons of one name than this are left to the engine
PARTS = ("first", "middle", "last", "suffix")


def sampled(generation: Generation, persons: Sequence[Person], most: int = FEW) -> list[Subject]:
    """Each with some mentions that show who it is."""
    groups = _groups(persons)
    members, subjects = _sample(generation, groups, most), _with_spellings(generation, persons, groups)
    return [subject._replace(members=members[one.pk]) for one, subject in zip(persons, subjects, strict=True)]


def vouched(generation: Generation, persons: Sequence[Person], as_one: bool = False) -> list[Subject]:
    """Each with its spellings. Its members are recorded later: see `members`."""
    return _with_spellings(generation, persons, _groups(persons), as_one)


def named(persons: Iterable[Person]) -> list[Subject]:
    return [Subject(one.key, one.identity, one.proposed) for one in persons]


def namesakes(generation: Generation, persons: Sequence[Person]) -> list[Any]:
    """The others who have the same name as one of these, in the form that a decision's details hold."""
    alike = Person.objects.filter(among("sort", {one.sort for one in persons}), generation=generation, successor="")
    others = list(alike.filter(mentions__gt=0).exclude(among("id", (one.pk for one in persons))))
    counts = Counter(one.sort for one in others)
    others = [one for one in others if counts[one.sort] <= NAMESAKES]
    groups = [one for one in _groups(others) if not one.decision]
    members = _sample(generation, groups, MANY)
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


def _groups(persons: Iterable[Person]) -> list[Spelt]:
    return groups_of(among("person", (one.pk for one in persons)))


def _with_spellings(
    generation: Generation, persons: Sequence[Person], groups: Sequence[Spelt], as_one: bool = False
) -> list[Subject]:
    own, spellings = own_spellings(generation, groups, as_one), defaultdict(set)
    for one in groups:
        spellings[one.person].update([own[one.id]] if one.id in own else [])
    return [Subject(one.key, one.identity, one.proposed, spellings[one.pk]) for one in persons]


def _sample(generation: Generation, groups: Sequence[Spelt], most: int) -> dict[int, list[Member]]:
    """By person. Full names only, where a person has any, so that the engine stays free to doubt a short form."""
    in_full = {one.person for one in groups if _is_full(one.name)}
    groups = [one for one in groups if _is_full(one.name) or one.person not in in_full]
    unmoved, ids = Mention.objects.filter(among("group", (one.id for one in groups)), decision=None), defaultdict(list)
    for id, group in sorted(unmoved.values_list("id", "group")):
        ids[group].append(id)
    chosen: dict[int, list[int]] = defaultdict(list)
    for one in sorted(groups, key=lambda one: -one.size):
        chosen[one.person] += spread(ids[one.id], most - len(chosen[one.person]))
    mentions = Mention.objects.filter(among("id", (id for own in chosen.values() for id in own)))
    by_group, members = read_members(generation, groups, mentions), defaultdict[int, list[Member]](list)
    for one in groups:
        members[one.person] += by_group[one.id]
    return members


def _is_full(name: Name) -> bool:
    return bool(name.last) and len(name.first.strip(".")) > 1

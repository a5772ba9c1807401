"""What an expert can say about persons. Each takes an `Origin` first, and returns the `Decision` or is `Refused`."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from disambig.models import Group, Kind, Person
from disambig.models.bulk import block
from disambig.store.deciding import checks
from disambig.store.deciding.errors import Refused
from disambig.store.deciding.founding import PARTS, founded, with_parts
from disambig.store.deciding.log import Desk, Draft, Named, named, recorded
from disambig.store.deciding.witnesses import context_witnesses, witnesses
from disambig.store.lookups import kept_apart, standing

Changes = Mapping[str, Mapping[str, Any]]  # by key: any of Person.IDENTITY, "identifiers" and "note"


@recorded
def confirm(desk: Desk, keys: Iterable[str]) -> Draft:
    """Vouch for the persons' names and for the spellings that they have now."""
    persons = checks.persons(desk, keys, unless=[Kind.MERGE, Kind.EDIT])
    details = {"new_from": block(max(desk.generation.tables, default=0)).stop}
    return Draft(Kind.CONFIRM, f"Confirmed {_listed(persons)}", (), named(persons), details, len(persons))


@recorded
def merge(desk: Desk, keys: Iterable[str]) -> Draft:
    """The first keeps its id and name; the other ids redirect to it."""
    kept, *merged = persons = checks.persons(desk, keys)
    if not merged:
        raise Refused("Choose at least two persons to merge.")
    checks.may_be_one(desk, persons)
    found = witnesses(person.pk for person in persons)  # afterwards, nothing tells whose mentions were whose
    details = {"witnesses": [found[person.pk] for person in persons if person.pk in found]}
    return Draft(Kind.MERGE, f"Merged {_listed(merged)} into {kept}", (), named(persons), details, len(merged))


@recorded
def keep_apart(desk: Desk, key: str, other: str) -> Draft:
    persons = checks.persons(desk, [key, other])
    if len(persons) < 2:
        raise Refused("Choose two different persons.")
    if earlier := [decision for pair, decision in kept_apart(desk.generation, [key]) if other in pair]:
        raise checks.overtaken(earlier)
    return Draft(Kind.KEEP_APART, f"{_listed(persons)} are different persons", (), named(persons))


@recorded
def keep_whole(desk: Desk, key: str) -> Draft:
    """Refuse a proposed split."""
    persons = checks.persons(desk, [key], unless=[Kind.SPLIT, Kind.KEEP_WHOLE])
    details = {"witnesses": context_witnesses(persons[0])}
    return Draft(Kind.KEEP_WHOLE, f"{persons[0]} is one person", (), named(persons), details)


@recorded
def split(desk: Desk, key: str, refs: Collection[str] = (), spellings: Collection[str] = (), name: str = "") -> Draft:
    """Give these mentions, and all of these spellings, to a new person: the decision's first subject."""
    (source,) = checks.persons(desk, [key], unless=[Kind.KEEP_WHOLE])
    groups = Group.objects.filter(person=source, text__in=spellings, size__gt=0).order_by("-size", "id")
    picked = checks.mentions(desk._replace(seen=desk.seen or 1 << 62), refs) if refs else []
    if any(found.person != source.pk for _, found in picked):
        raise Refused(f"Some of these mentions no longer belong to {source}.")
    picked = [(anchor, found) for anchor, found in picked if found.text not in spellings]
    size = len(picked) + sum(group.size for group in groups)
    if not 0 < size < source.mentions:
        raise Refused("To split a person, choose some of their mentions, but not all.")
    readings = [(group.text, group.name) for group in groups] + [(found.text, found.name) for _, found in picked]
    new = founded(desk, readings, name)
    (rest,) = named([source])
    return Draft(
        Kind.SPLIT,
        f"Split {new.identity[0]} from {source}, with {size:,} of {source.mentions:,} mentions",
        [anchor for anchor, _ in picked],
        [new, rest._replace(spellings={*rest.spellings} - {group.whole for group in groups})],
        {"spellings": sorted(spellings)},
        size,
    )


@recorded
def edit(desk: Desk, changes: Changes) -> Draft:
    """Set what is given and differs. A name without its parts is read for them, and parts without a name make one."""
    persons = checks.persons(desk, changes, unless=[Kind.EDIT, Kind.MERGE])
    differing = {person.key: values for person in persons if (values := _differing(person, changes[person.key]))}
    if not differing:
        raise Refused("Nothing was changed.")
    persons = [person for person in persons if person.key in differing]
    name = differing[persons[0].key].get("name", persons[0].name)
    renamed = len(persons) == 1 and name != persons[0].name
    summary = f"Renamed {persons[0]} to {name}" if renamed else f"Edited {_listed(persons)}"
    return Draft(Kind.EDIT, summary, (), named(persons), {"changes": differing}, len(persons))


@recorded
def seed(desk: Desk, people: Changes, source: str) -> Draft:
    """Take in an existing list. Its keys are kept; where the index knows a key, that person is edited."""
    known = standing(desk.generation, people)
    changes = {known[key].key: _differing(known[key], values) for key, values in people.items() if key in known}
    subjects = named(known.values())
    for key, values in people.items():
        if key not in known:
            changes[key] = {"other_names": []} | with_parts(values)
            subjects.append(Named(key, [changes[key][field] for field in Person.IDENTITY]))
    details = {
        "changes": {key: values | {"seeded": True} for key, values in changes.items()},
        "founded": [key for key in people if key not in known],
    }
    return Draft(Kind.SEED, f"Took in {len(subjects):,} persons from {source}", (), subjects, details, len(subjects))


def _differing(person: Person, values: Mapping[str, Any]) -> dict[str, Any]:
    plain = {field: list(value) if isinstance(value, tuple) else value for field, value in values.items()}
    differing = {field: value for field, value in plain.items() if value != getattr(person, field)}
    parts = {part: getattr(person, part) for part in PARTS}
    if differing.keys() & parts.keys():
        return with_parts(parts | differing)
    return with_parts(differing) if "name" in differing else differing


def _listed(persons: Sequence[Person]) -> str:
    return " and ".join(map(str, persons)) if len(persons) <= 2 else f"{len(persons):,} persons"

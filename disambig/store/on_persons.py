"""What an expert can say about persons. Each takes an `Origin` first, and returns the `Decision` or is `Refused`."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from django.db.models import Count, Min, Q

from disambig.decisions.anchors import Anchor, Member
from disambig.decisions.kinds import Subject
from disambig.engine import identifiers
from disambig.engine.names import Name, whole
from disambig.models import Decision, Kind, Mention, Person
from disambig.models.bulk import block
from disambig.models.index import LONGEST_KEY, MentionQuerySet
from disambig.models.queries import among
from disambig.store import checks
from disambig.store.cells import parse_ref
from disambig.store.errors import Refused, overtaken
from disambig.store.log import Desk, Draft, recorded
from disambig.store.lookups import family, kept_apart, standing
from disambig.store.members import groups_of
from disambig.store.subjects import FEW, MANY, PARTS, founded, named, namesakes, sampled, vouched, with_parts

Changes = Mapping[str, Mapping[str, Any]]  # by key: any of IDENTITY, "identifiers", "note", "born" and "died"
REGROUPING = (Kind.MERGE, Kind.ACCEPT, Kind.SPLIT)
CONTEXTS = 3
SINGLY = 50  # an edit of more persons than this comes from a list, and keeps only a few mentions of each


@recorded
def confirm(desk: Desk, keys: Iterable[str]) -> Draft:
    """Vouch for the persons' names, and for the mentions that they have now."""
    persons = checks.persons(desk, keys, unless=[*REGROUPING, Kind.EDIT])
    details = {"new_from": block(max(desk.generation.tables, default=0)).stop, **_namesakes(desk, persons)}
    return Draft(Kind.CONFIRM, f"Confirmed {_listed(persons)}", (), named(persons), details, len(persons))


@recorded
def merge(desk: Desk, keys: Iterable[str], name_of: str = "") -> Draft:
    """The first keeps its id, and the other ids redirect to it. Its name stays too, unless another is chosen."""
    kept, *merged = persons = checks.persons(desk, keys, unless=[Kind.EDIT, Kind.SPLIT])
    if not merged:
        raise Refused("Choose at least two persons to merge.")
    checks.may_be_one(desk, persons)
    chosen = next((one for one in merged if one.key == name_of), kept)
    summary = f"Merged {_listed([one for one in persons if one != chosen])} into {chosen}"
    details = {} if chosen == kept else {"name_of": chosen.key}
    return Draft(Kind.MERGE, summary, (), vouched(desk.generation, persons, as_one=True), details, len(merged))


@recorded
def accept(desk: Desk, proposed: Mapping[str, tuple[Sequence[str], Sequence[str]]]) -> Draft:
    """For each member of a list, merge some other persons into it and give it the mentions of some refs."""
    joined = [[key, *others] for key, (others, _) in proposed.items() if others]
    keys = [key for member, (others, _) in proposed.items() for key in (member, *others)]
    refs = [ref for _, own in proposed.values() for ref in own]
    if len({*keys}) < len(keys) or len({*refs}) < len(refs):
        raise Refused("The same name was accepted for two members of the list. Choose one of them.")
    by_key = {one.key: one for one in checks.persons(desk, keys, unless=[Kind.SPLIT])}
    for some in joined:
        checks.may_be_one(desk, [by_key[key] for key in some])
    subjects = vouched(desk.generation, list(by_key.values()))
    anchors, answered, start = [anchor for anchor, _ in checks.mentions(desk, refs)] if refs else [], {}, 0
    for key, (_, own) in proposed.items():
        answered[key], start = [start, start + len(own)], start + len(own)
    summary = f"Accepted what was proposed for {_listed([by_key[key] for key in proposed])}"
    details, count = {"joined": joined, "answered": answered}, len(keys) - len(proposed) + len(refs)
    return Draft(Kind.ACCEPT, summary, anchors, subjects, details, count)


@recorded
def remove(desk: Desk, keys: Iterable[str]) -> Draft:
    """Say of whole entries that they are no persons."""
    persons = checks.persons(desk, keys, unless=[*REGROUPING, Kind.EDIT, Kind.CONFIRM])
    own = Mention.objects.filter(among("group__person", (one.pk for one in persons)))
    anchors = [anchor for anchor, _ in checks.mentions(desk, own)] if any(one.mentions for one in persons) else []
    summary = f"{_listed(persons, 'entries')} {'are not persons' if persons[1:] else 'is not a person'}"
    return Draft(Kind.NOT_A_PERSON, summary, anchors, named(persons), batch=max(len(anchors), 1))


@recorded
def keep_apart(desk: Desk, key: str, other: str) -> Draft:
    persons = checks.persons(desk, [key, other])
    if len(persons) < 2:
        raise Refused("Choose two different persons.")
    if earlier := [id for pair, id in kept_apart(desk.generation, family(desk.generation, [key])) if other in pair]:
        raise overtaken(Decision.objects.filter(id__in=earlier))
    subjects = sampled(desk.generation, persons, MANY)
    return Draft(Kind.KEEP_APART, f"{_listed(persons)} are different persons", (), subjects)


@recorded
def keep_whole(desk: Desk, key: str, refs: Collection[str] = ()) -> Draft:
    """Refuse a proposed split. If a run has made it meanwhile, whoever has the mentions of `refs` now is taken back."""
    origins = []
    desk.cells.at(parse_ref(ref)[:2] for ref in refs)
    for ref in refs:
        with suppress(Refused):
            origins += [one.origin for _, one in desk.cells.by_ref([ref]) if one.origin and not one.vouched_by]
    keys = [checks.person(desk, key).key, *(one.key for one in standing(desk.generation, origins).values())]
    persons = checks.persons(desk, keys, unless=[Kind.SPLIT, Kind.KEEP_WHOLE])
    checks.may_be_one(desk, persons)
    subjects = vouched(desk.generation, persons, as_one=True)
    details = {} if persons[1:] else {"witnesses": _from_each_context(desk, persons[0])}
    return Draft(Kind.KEEP_WHOLE, f"{persons[0]} is one person", (), subjects, details)


@recorded
def split(desk: Desk, key: str, refs: checks.Chosen = (), spellings: Collection[str] = (), name: str = "") -> Draft:
    """Give these mentions, and all of these spellings, to a new person: the decision's first subject."""
    (source,) = checks.persons(desk, [key], unless=[Kind.KEEP_WHOLE, Kind.SPLIT])
    picked = checks.mentions(desk, refs) if isinstance(refs, MentionQuerySet) or refs else []
    if not {one.origin for _, one in picked} <= family(desk.generation, [key]).keys():
        raise Refused(f"Some of these mentions no longer belong to {source}.")
    anchors = [anchor for anchor, _ in picked if anchor.text not in spellings]
    spelt = Mention.objects.filter(among("group__text", spellings), group__person=source)
    members = [cell.member(found) for cell, found in desk.cells.of(spelt)] if spellings else []
    moving: list[Anchor | Member] = [*members, *anchors]
    if not 0 < len(moving) < source.mentions:
        raise Refused("To split a person, choose some of their mentions, but not all.")
    readings = [(one.text, Name(*one.name)) for one in moving]
    staying = Counter[tuple[str, Name]]()
    for one in groups_of(Q(person=source)):
        staying[one.text, one.name] += one.size
    left, kept = ({whole(*one) for one in side} for side in (Counter(readings), staying - Counter(readings)))
    (rest,) = vouched(desk.generation, [source])
    new = founded(desk.generation, readings, name)._replace(spellings={*rest.spellings} - kept, members=members)
    summary = f"Split {new.identity[0]} from {source}, with {len(moving):,} of {source.mentions:,} mentions"
    subjects = [new, rest._replace(spellings={*rest.spellings} - left)]
    return Draft(Kind.SPLIT, summary, anchors, subjects, {"spellings": sorted(spellings)}, len(moving))


@recorded
def edit(desk: Desk, changes: Changes) -> Draft:
    """Set what is given and differs. A name without its parts is read for them, and parts without a name make one."""
    persons = checks.persons(desk, changes, unless=[Kind.EDIT, Kind.MERGE, Kind.ACCEPT])
    differing = {person.key: values for person in persons if (values := _differing(person, changes[person.key]))}
    if not differing:
        raise Refused("Nothing was changed.")
    persons = [person for person in persons if person.key in differing]
    name = differing[persons[0].key].get("name", persons[0].name)
    renamed = len(persons) == 1 and name != persons[0].name
    summary = f"Renamed {persons[0]} to {name}" if renamed else f"Edited {_listed(persons)}"
    subjects = sampled(desk.generation, persons, MANY if len(persons) <= SINGLY else FEW)
    details = {"changes": differing, **_dropped(persons, differing), **_namesakes(desk, persons)}
    return Draft(Kind.EDIT, summary, (), subjects, details, len(persons))


@recorded
def seed(desk: Desk, people: Changes, source: str) -> Draft:
    """Take in an existing list. Its keys are kept; where the index knows a key, that person is edited."""
    if any(len(key) > LONGEST_KEY for key in people):
        raise Refused(f"An id may have at most {LONGEST_KEY} characters.")
    known = {key: one for key, one in standing(desk.generation, people).items() if one.listed}
    changes = {known[key].key: _differing(known[key], values) for key, values in people.items() if key in known}
    persons = list(dict.fromkeys(known.values()))
    subjects = sampled(desk.generation, persons)
    for key, values in people.items():
        if key not in known:
            changes[key] = {"other_names": []} | with_parts(_plain(values))
            identity = [changes[key][field] for field in Person.IDENTITY]
            subjects.append(Subject(key, identity, identity))
    details = {
        "changes": {key: values | {"seeded": True} for key, values in changes.items()},
        "founded": [key for key in people if key not in known],
        **_dropped(persons, changes),
    }
    return Draft(Kind.SEED, f"Took in {len(subjects):,} persons from {source}", (), subjects, details, len(subjects))


def _from_each_context(desk: Desk, person: Person) -> list[Anchor]:
    """A mention from each of the largest context groups, which a split would have parted."""
    contexts = Mention.objects.filter(group__person=person).exclude(context=None).values_list("context")
    largest = contexts.annotate(first=Min("id"), size=Count("id")).order_by("-size", "first")[:CONTEXTS]
    firsts = desk.cells.of(Mention.objects.filter(id__in=[first for _, first, _ in largest]))
    return [cell.anchor(found.start, found.end, found.name) for cell, found in firsts]


def _namesakes(desk: Desk, persons: Sequence[Person]) -> dict[str, Any]:
    others = namesakes(desk.generation, persons)
    return {"namesakes": others} if others else {}


def _dropped(persons: Iterable[Person], changes: Changes) -> dict[str, Any]:
    """The identifiers that an edit takes away, so that no cell brings them back."""
    dropped = {}
    for person in persons:
        kept = {identifiers.key(one) for one in changes[person.key].get("identifiers", person.identifiers)}
        if gone := [one for one in person.identifiers if identifiers.key(one) not in kept]:
            dropped[person.key] = gone
    return {"dropped": dropped} if dropped else {}


def _plain(values: Mapping[str, Any]) -> dict[str, Any]:
    return {field: list(value) if isinstance(value, tuple) else value for field, value in values.items()}


def _differing(person: Person, values: Mapping[str, Any]) -> dict[str, Any]:
    differing = {field: value for field, value in _plain(values).items() if value != getattr(person, field)}
    parts = {part: getattr(person, part) for part in PARTS}
    if differing.keys() & parts.keys():
        return with_parts(parts | differing)
    return with_parts(differing) if "name" in differing else differing


def _listed(persons: Sequence[Person], noun: str = "persons") -> str:
    return " and ".join(map(str, persons)) if len(persons) <= 2 else f"{len(persons):,} {noun}"

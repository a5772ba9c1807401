"""A project's persons, held in memory for looking up until the next decision or run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from disambig import store
from disambig.engine import identifiers
from disambig.engine.constraints import KnownPerson
from disambig.engine.lexicon import fold
from disambig.engine.lexicon.affixes import generation_of, titles_in
from disambig.engine.linking import Directory
from disambig.engine.mentions import read_cells, read_names
from disambig.engine.names import Name
from disambig.engine.proposal import Candidate
from disambig.models import HIDDEN, Generation, Group, Person, Project
from disambig.models.search import words

ASIDE = re.compile(r"\([^()]*\)|<[^<>]*>")


@dataclass(frozen=True)
class Entity:
    """What a token's holder may know of a person: no note, and no cell."""

    key: str
    name: str
    description: str
    spellings: tuple[str, ...]
    identifiers: tuple[str, ...]
    search: str
    known: KnownPerson


class Hit(NamedTuple):
    entity: Entity
    probability: float
    sure: bool


class Catalogue:
    def __init__(self, entities: Sequence[Entity], redirects: dict[str, str]) -> None:
        self._entities = entities
        self._places = sorted(range(len(entities)), key=lambda at: entities[at].key)  # in the directory's order
        self._directory = _directory(tuple(entities[at].known for at in self._places))
        self.by_key = {entity.key: entity for entity in entities}
        self.by_key |= {old: self.by_key[new] for old, new in redirects.items() if new in self.by_key}
        self._by_identifier, self._by_name = defaultdict(list), defaultdict(list)
        for entity in entities:
            self._by_name[_plain(entity.name)].append(entity)
            for identifier in set(map(identifiers.key, entity.identifiers)):
                self._by_identifier[identifier].append(entity)

    def look_up(self, texts: Sequence[str]) -> list[list[Hit]]:
        """For each text its hits, best first."""
        names = _read([text for text in texts if any(map(str.isalpha, text)) and not self._holding(text)])
        found = zip(names.items(), self._directory.look_up_all(list(names.values())) if names else (), strict=True)
        hits = {text: self._hits(text, name, *lookup) for (text, name), lookup in found}
        return [hits[text] if text in hits else _shared_among(self._holding(text)) for text in texts]

    def _hits(self, text: str, name: Name, candidates: Sequence[Candidate], sure: bool) -> list[Hit]:
        best = sorted((-one.probability, self._places[one.person]) for one in candidates)
        hits = [Hit(self._entities[at], -probability, False) for probability, at in best]
        # An expert may have given a name other parts than it reads as, as with a ruler's.
        if (named := self._by_name.get(_plain(text))) and not any(hit.entity in named for hit in hits):
            return _shared_among(named) + hits
        if sure and _leaves_no_doubt(text, name, hits[0].entity):
            hits[0] = hits[0]._replace(sure=True)
        return hits

    def starting_with(self, text: str) -> list[Entity]:
        """Those with a word that starts with each word of the text: exact names first, then the most mentioned."""
        starts = [f" {word}" for word in words(text)]
        found = self._entities if starts else []
        for start in starts:
            found = [entity for entity in found if start in entity.search]
        return self._holding(text) or sorted(found, key=lambda entity: entity.name.casefold() != text.casefold())

    def _holding(self, text: str) -> list[Entity]:
        if text in self.by_key:
            return [self.by_key[text]]
        return self._by_identifier.get(identifiers.key(text), [])


def _shared_among(entities: Sequence[Entity]) -> list[Hit]:
    return [Hit(entity, 1 / len(entities), len(entities) == 1) for entity in entities]


def _read(texts: Sequence[str]) -> dict[str, Name]:
    return dict(zip(texts, read_names(texts), strict=True))


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


@lru_cache(maxsize=4)
def _directory(persons: tuple[KnownPerson, ...]) -> Directory:
    """Most decisions change no name, and so leave this as it is."""
    return Directory(persons)


def _leaves_no_doubt(text: str, name: Name, entity: Entity) -> bool:
    """Stricter than linking, since a query comes from another file, and nobody reviews a match.

    There a lone "Sullivan" may be any Sullivan, "Jean" is no slip for "Sean", and a cell may hold two people or a firm.
    """
    if _plain(text) == _plain(entity.name):
        return True
    parts = words(f"{name.first} {name.last}")
    as_written = all(f" {word}{' ' if word[1:] else ''}" in f"{entity.search} " for word in parts)
    if not (name.first and name.last and as_written):
        return False
    without_asides = ASIDE.sub(lambda aside: aside[0] if generation_of(aside[0][1:-1]) else " ", text)
    foreign = {word for word in words(without_asides) if not word.isdigit()} - set(entity.search.split())
    return not foreign or (foreign <= set(words(" ".join(name))) and len(read_cells([text])[0]) == 1)


def catalogue(project: Project) -> Catalogue:
    if generation := project.generation:
        return _load(generation, generation.created, generation.revision, store.last_decision(project))
    return Catalogue([], {})


@lru_cache(maxsize=4)
def _load(generation: Generation, created: datetime, revision: int, last_decision: int) -> Catalogue:
    """The other arguments only tell the cache when it is stale."""
    spellings: dict[int | None, Counter[str]] = defaultdict(Counter)
    bearers: dict[Name, set[int | None]] = defaultdict(set)
    groups = Group.objects.filter(generation=generation, size__gt=0).exclude(status__in=HIDDEN)
    titles: dict[int | None, str] = {}
    fields = ("person", "text", "size", "first", "last", "title")
    for person, text, size, first, last, title in groups.order_by("-size", "id").values_list(*fields):
        spellings[person][text] += size
        if title and any(one.sex for one in titles_in(title)):
            titles.setdefault(person, title)
        if last and len(first.strip(".")) > 1 and "." not in first:
            bearers[Name(first, last=last)].add(person)
    written = defaultdict(list)
    for name, (bearer, *rivals) in bearers.items():
        if not rivals:
            written[bearer].append(name)
    listed = Person.objects.filter(generation=generation).listed()
    persons = list(listed.order_by("-mentions", "sort", "key").defer("contexts"))
    readings = _read([text for one in persons for text in one.other_names])
    for one in persons:
        written[one.pk][:0] = map(readings.__getitem__, one.other_names)
    entities = [_entity(one, spellings[one.pk], written[one.pk], titles.get(one.pk, "")) for one in persons]
    return Catalogue(entities, store.redirects(generation))


def _entity(person: Person, spellings: Counter[str], written: Iterable[Name], title: str) -> Entity:
    """`written` holds other names, and full ones that only this person has. `title` tells Mrs from Mr."""
    name = Name(person.first, person.middle, person.last, person.suffix, title)
    own = (fold(name.first), "", fold(name.last), "")  # which would only hide its middle name and suffix
    others = [one for one in written if tuple(map(fold, one[:4])) != own]
    status = "confirmed" if person.confirmed else "proposed"
    return Entity(
        person.key,
        person.name,
        f"{status}, {person.mentions:,} mention{'' if person.mentions == 1 else 's'}",
        tuple(text for text, _ in spellings.most_common()),
        tuple(person.identifiers),
        person.search,
        KnownPerson(person.key, name, tuple(others), born=person.born, died=person.died),
    )

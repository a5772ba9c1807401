"""The proposal while this stage works on it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from disambig.engine.constraints import Constraints
from disambig.engine.lexicon import fold
from disambig.engine.linking import display
from disambig.engine.namesakes.candidates import Candidates, Heirs, Unsettled
from disambig.engine.namesakes.matrices import Index, grouped
from disambig.engine.proposal import AMBIGUOUS, ColumnQuestion, Duplicate, Person, Proposal, Split
from disambig.engine.spans import NOWHERE, matching, owners

FREE = -1  # a mention that neither a decision nor an identifier ties to a person
SAME_NAME = "same name"  # the first reason of a pair that this stage has told apart
Wording = Callable[[], Sequence[str]]


class Reasons(Sequence[str]):
    """Each mention's reason. A batch is worded when the first of it is read, which the command never does."""

    def __init__(self, by_name: Sequence[str]) -> None:
        self._batches: list[Wording] = [lambda: by_name]
        self._worded = cache(lambda batch: self._batches[batch]())
        self._batch = np.zeros(len(by_name), dtype=np.int32)
        self._place = np.arange(len(by_name), dtype=np.int32)

    def give(self, mentions: Index, wording: Wording) -> None:
        self._batch[mentions], self._place[mentions] = len(self._batches), np.arange(len(mentions))
        self._batches.append(wording)

    def __len__(self) -> int:
        return len(self._batch)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[one] for one in range(len(self))[at]]
        return self._worded(self._batch.item(at))[self._place.item(at)]

    def __iter__(self) -> Iterator[str]:
        batches = list(map(self._worded, range(len(self._batches))))
        return (batches[batch][place] for batch, place in zip(self._batch.tolist(), self._place.tolist(), strict=True))


class Draft:
    def __init__(self, proposal: Proposal, constraints: Constraints) -> None:
        self.by_name = proposal
        self.mentions = proposal.mentions
        self.persons = list(proposal.persons)
        self.known = constraints.persons  # they are the first persons
        self.person = proposal.person.copy()
        self.confidence = proposal.confidence.copy()
        self.reasons = Reasons(proposal.reasons)
        self.candidates = Candidates(proposal.candidates, len(self.mentions))
        self.duplicates = list(proposal.duplicates)
        self.splits = list(proposal.splits)
        self.columns: list[ColumnQuestion] = []

        self.certainty = np.array([spelling.certainty for spelling in self.mentions.spellings])[self.mentions.spelling]
        self.pinned = np.full(len(self.mentions), FREE)  # the person who must keep each mention
        self.unknowable = np.isin(np.arange(len(self.mentions)), matching(self.mentions, constraints.unknowable))
        for spans in ([one.members for one in self.known], [one.mentions for one in self.known]):
            held = (owner := owners(self.mentions, spans)) != NOWHERE
            self.pinned[held] = self.person[held] = owner[held]

    def is_known(self, person: int) -> bool:
        return person < len(self.known)

    def is_whole(self, person: int) -> bool:
        """Whether an expert has said that its mentions are all one person."""
        return self.is_known(person) and self.known[person].whole

    def sizes(self) -> Index:
        return np.bincount(self.person + 1, minlength=len(self.persons) + 1)[1:]

    def mentions_of(self, persons: ArrayLike) -> dict[int, Index]:
        """Of those of these persons who have any."""
        mentions = np.flatnonzero(np.isin(self.person, persons))
        return grouped(mentions, self.person[mentions])

    def people_columns(self, table: int) -> list[int]:
        return np.flatnonzero(np.bincount(self.mentions.column[self.mentions.table == table])).tolist()

    def in_column(self, table: int, column: int) -> Index:
        return np.flatnonzero((self.mentions.table == table) & (self.mentions.column == column))

    def unsettled(self) -> Unsettled:
        return self.candidates.of(np.flatnonzero(self.person == AMBIGUOUS))

    def link(self, mentions: Index, person: ArrayLike, probability: ArrayLike, wording: Wording) -> None:
        self.person[mentions], self.confidence[mentions] = person, self.certainty[mentions] * probability
        self.reasons.give(mentions, wording)

    def doubt(self, mentions: Index, most: ArrayLike) -> None:
        self.confidence[mentions] = np.minimum(self.confidence[mentions], most)

    def reopen(self, mentions: Index, namesakes: Mapping[int, float]) -> None:
        """Make them ambiguous between these persons, each given with its size."""
        if len(mentions):
            self.link(mentions, AMBIGUOUS, 0, lambda: [""] * len(mentions))
            self.candidates.give_namesakes(mentions, namesakes)

    def add(self, person: Person) -> int:
        self.persons.append(person)
        return len(self.persons) - 1

    def namesake(self, person: int, mentions: Index) -> int:
        """A new person of this one's name, for these mentions."""
        old = self.persons[person]
        return self.add(self.as_attested(Person(old.name, old.display), mentions))

    def divide(self, person: int, parts: Sequence[Index], rest: Index, why: str, still_one: float) -> dict[int, int]:
        """Make a person of each part, and give the heirs. The `rest` of its mentions may be anyone's.

        The person keeps the parts that hold a pinned mention, or else the first.
        """
        stays = [bool((self.pinned[part] != FREE).any()) for part in parts]
        stays[0] |= not any(stays)
        sizes = {person: sum(len(part) for part, kept in zip(parts, stays, strict=True) if kept)}
        before = person
        for part in (part for part, kept in zip(parts, stays, strict=True) if not kept):
            self.person[part] = namesake = self.namesake(person, part)
            self.duplicates.append(Duplicate(before, namesake, still_one, (SAME_NAME, why)))
            sizes[namesake], before = len(part), namesake
        if len(sizes) > 1:
            self.persons[person] = self.as_attested(self.persons[person], parts[stays.index(True)])
            self.reopen(rest[self.pinned[rest] == FREE], sizes)
        return sizes

    def as_attested(self, person: Person, mentions: Index) -> Person:
        """Without a given name, middle name or suffix that only a namesake's mentions have."""
        names = [self.mentions.spellings[at].name for at in dict.fromkeys(self.mentions.spelling[mentions].tolist())]
        if person.id or person.name in names:
            return person
        firsts = [name.first for name in names if name.first]
        name = person.name._replace(
            middle=person.name.middle * any(name.middle for name in names),
            suffix=person.name.suffix * any(name.suffix for name in names),
        )
        if firsts and fold(name.first) not in map(fold, firsts):
            name = name._replace(first=max(firsts, key=lambda first: len(fold(first)) > 1))
        return person if name == person.name else person._replace(name=name, display=display(name))

    def hand_on(self, heirs: Heirs) -> None:
        self.candidates.hand_on(heirs, len(self.persons))

    def finished(self) -> Proposal:
        """Persons whose mentions all went to others are dropped."""
        kept = self.sizes() > 0
        kept[: len(self.known)] = True
        position = np.append(np.where(kept, np.cumsum(kept) - 1, AMBIGUOUS), AMBIGUOUS).astype(np.int32)
        new = position.tolist()

        mentions = np.flatnonzero(self.person == AMBIGUOUS)
        candidates, best = self.candidates.finished(mentions, position)
        self.confidence[mentions] = self.certainty[mentions] * best
        pairs = {frozenset(pair[:2]): pair for pair in self.duplicates}  # the later wins
        return replace(
            self.by_name,
            persons=[self.persons[at] for at in np.flatnonzero(kept).tolist()],
            person=position[self.person],
            confidence=self.confidence,
            reasons=self.reasons,
            candidates=candidates,
            duplicates=[
                Duplicate(new[person], new[other], probability, reasons, ask)
                for person, other, probability, reasons, ask in pairs.values()
                if person != other and AMBIGUOUS not in (new[person], new[other])
            ],
            splits=[split._replace(person=new[split.person]) for split in self._likeliest_splits()],
            columns=[
                one._replace(persons=tuple(new[at] for at in one.persons if new[at] >= 0)) for one in self.columns
            ],
        )

    def _likeliest_splits(self) -> list[Split]:
        """One for each person, without the mentions that have gone to others."""
        splits = {}
        for person, groups, probability in sorted(self.splits, key=lambda split: split.probability):
            left = (group._replace(mentions=self._still_with(person, group.mentions)) for group in groups)
            if len(groups := tuple(group for group in left if group.mentions)) > 1:
                splits[person] = Split(person, groups, 0.0 if self.is_whole(person) else probability)
        return [splits[person] for person in sorted(splits)]

    def _still_with(self, person: int, mentions: Sequence[int]) -> list[int]:
        return list(compress(mentions, self.person[mentions] == person))

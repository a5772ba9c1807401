"""Act on what the contexts say of each name: split it, ask, or only keep its groups for the person's page."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from disambig.engine.context.answers import Answers
from disambig.engine.context.draft import Draft, namesakes_offer
from disambig.engine.context.features import Features
from disambig.engine.context.marks import Marks
from disambig.engine.context.pools import Pools
from disambig.engine.names import Floats
from disambig.engine.namesakes.matrices import Index, members
from disambig.engine.namesakes.merging import FREE
from disambig.engine.namesakes.telling import Told
from disambig.engine.proposal import ContextGroup, Duplicate, Split

STRONG = 0.8  # the probability that a name is several people from which it is split without asking
NOTABLE = 0.2
DISTINCT = 3  # contexts that make a group worth drawing
MOST_GROUPS = 8
MOST_DOUBTS = 3
PLACED = 0.9  # that a mention is in the right one of its name's groups


@dataclass
class Splitting:
    draft: Draft
    pools: Pools
    told: Told
    answers: Answers
    features: Features
    insist: bool  # the user says that namesakes are common

    def carry_out(self) -> None:
        heirs = {}
        parted: dict[int, int] = {}
        groups = self.told.groups
        for pool, own in enumerate(members(groups.name, 0)):
            if len(own) < 2 or self.answers.is_whole(pool):
                continue
            own = own[np.argsort(-groups.size[own], kind="stable")]
            if self.insist or self.told.several[pool] >= STRONG or self._has_known_namesakes(pool, own):
                persons = self._split(pool, own)
                parted |= persons if len(set(persons.values())) > 1 else {}
                heirs[pool] = self._shares(persons)
            else:
                self._draw(pool, own)
        self.draft.hand_on({pool: shares for pool, shares in heirs.items() if self._stands_alone(pool, shares)})
        if parted:
            self._doubt_joins(parted)
            self._doubt_partings(parted)

    def _has_known_namesakes(self, pool: int, own: Index) -> bool:
        owners = set(self._owner[own].tolist()) - {FREE}
        return len(owners) > 1 or any(map(self.answers.has_namesake, owners))

    def _stands_alone(self, pool: int, shares: dict[int, float]) -> bool:
        """Known namesakes are candidates each in their own right already."""
        return len(shares) > 1 and sum(person in self.answers.known for person in shares) < 2

    def _split(self, pool: int, own: Index) -> dict[int, int]:
        """Each group's person. The strays, which may be anyone's, get none and become ambiguous."""
        owners = [owner for owner in self._owner[own].tolist() if owner != FREE]
        persons = {}
        for group in own.tolist():
            if self._owner[group] != FREE:
                persons[group] = int(self._owner[group])
            elif self.told.groups.is_main[group] and not (owners and self._has_known_namesakes(pool, own)):
                persons[group] = owners[0] if owners else pool
            elif self.told.another[group] >= 0.5 or (self.insist and self._has_features[group]):
                persons[group] = self.draft.namesake_of(pool)
        shares = self._shares(persons)
        if len(shares) > 1:
            for group in own.tolist():
                if group in persons:
                    self._link(group, persons[group])
                else:
                    self.draft.reopen(self._mentions[group], namesakes_offer(shares, 1 - self.told.another[group]))
        return persons

    def _shares(self, persons: dict[int, int]) -> dict[int, float]:
        sizes: dict[int, float] = defaultdict(float)
        for group, person in persons.items():
            sizes[person] += int(self.told.groups.size[group])
        whole = sum(sizes.values())
        return {person: size / whole for person, size in sizes.items()}

    def _link(self, group: int, person: int) -> None:
        mentions = self._mentions[group]
        mentions = mentions[self.answers.owner[mentions] == FREE]

        def wording() -> list[str]:
            return ["; ".join(["told from namesakes by the row", *self._marks[group][:2]])] * len(mentions)

        self.draft.link(mentions, person, PLACED, wording)

    def _draw(self, pool: int, own: Index) -> None:
        several = float(self.told.several[pool])
        likely = (several >= NOTABLE) & (self.told.another[own] >= NOTABLE)
        shown = own[likely | (self.told.groups.size[own] >= DISTINCT)][:MOST_GROUPS].tolist()
        if len(shown) > 1:
            self.draft.splits.append(_split_of(pool, shown, self._mentions, self._marks, several))

    def _doubt_joins(self, persons: dict[int, int]) -> None:
        """A person that was cut out of a name may itself be two, where only weak scores joined its tight groups."""
        told = self.told
        tight = told.contexts.groups(told.tight)
        group = np.zeros(len(tight.sizes), dtype=np.int64)
        group[told.tight] = told.group
        mentions, marked = self._mentions_by(told.tight), Marks(told.contexts, told.tight, self.features)
        for whole, own in enumerate(members(group, 0)):
            own = own[np.argsort(-tight.sizes[own], kind="stable")]
            shown = own[tight.sizes[own] >= DISTINCT][:MOST_GROUPS].tolist()
            if len(shown) > 1 and whole in persons and not self.answers.was_vouched_for(persons[whole]):
                self.draft.splits.append(_split_of(persons[whole], shown, mentions, marked, 0.3))

    def _doubt_partings(self, persons: dict[int, int]) -> None:
        """For each person, the larger namesakes that it came nearest to joining."""
        groups = self.told.contexts.groups(self.told.group)
        for part in groups.parts():
            group, other, score = groups.pairs(part)
            size = groups.sizes
            larger = (size[group] < size[other]) | ((size[group] == size[other]) & (group > other))
            at = np.flatnonzero(larger & np.isin(group, list(persons)) & np.isin(other, list(persons)))
            chance = _same(score[at] / self.told.least[groups.name[group[at]]], size[group[at]], size[other[at]])
            asked: dict[int, int] = defaultdict(int)
            for best in np.argsort(-chance, kind="stable")[: np.count_nonzero(chance >= 0.03)].tolist():
                one, two = persons[group[at[best]]], persons[other[at[best]]]
                if asked[one] < MOST_DOUBTS and one != two and not {one, two} <= self.answers.known.keys():
                    asked[one] += 1
                    reasons = ("same name", "their rows have a little in common")
                    self.draft.duplicates.append(Duplicate(two, one, float(chance[best]), reasons))

    @cached_property
    def _owner(self) -> Index:
        owner = np.full(len(self.told.another), FREE)
        np.maximum.at(owner, self.told.group, self.pools.known[self.told.examined])
        return owner

    @cached_property
    def _has_features(self) -> Index:
        return np.bincount(self.told.group, np.diff(self.told.contexts.seen.indptr))

    @cached_property
    def _mentions(self) -> list[Index]:
        return self._mentions_by(self.told.group)

    @cached_property
    def _marks(self) -> Marks:
        return Marks(self.told.contexts, self.told.group, self.features)

    def _mentions_by(self, labels: Index) -> list[Index]:
        label = np.full(len(self.pools.pool), -1)
        label[self.told.examined] = labels
        label = label[self.pools.context]
        mentions = self.pools.mentions[label >= 0]
        return [mentions[own] for own in members(label[label >= 0], 0)]


def _split_of(person: int, groups: list[int], mentions: list[Index], marked: Marks, probability: float) -> Split:
    return Split(person, tuple(ContextGroup(mentions[at].tolist(), marked[at]) for at in groups), probability)


def _same(nearness: Floats, smaller: Index, larger: Index) -> Floats:
    return np.asarray(1 / (1 + np.exp(3 - 3 * nearness)))

"""Act on what the contexts say of each name: split it, ask, or only keep its groups for the person's page."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from disambig.engine.context.answers import Answers
from disambig.engine.context.bearers import as_attested
from disambig.engine.context.doubts import DISTINCT, doubtful_joins, doubtful_partings
from disambig.engine.context.draft import Draft, namesakes_offer
from disambig.engine.context.features import Features
from disambig.engine.context.marks import Described
from disambig.engine.context.pools import Pools
from disambig.engine.namesakes.matrices import Index, Mask, members
from disambig.engine.namesakes.merging import FREE, owners
from disambig.engine.namesakes.telling import Told

STRONG = 0.8  # the probability that a name is several people from which it is split without asking
NOTABLE = 0.2
ANOTHER = 0.15  # low, since a small person is an easier question than the same rows left ambiguous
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
        heirs: dict[int, dict[int, float]] = {}
        parted: dict[int, int] = {}
        for pool, own in enumerate(members(self.told.groups.name, 0)):
            is_shared = self.pools.shared[pool]
            if len(own) < 2 or (self.answers.is_whole(pool) and not is_shared):
                continue
            own = own[np.argsort(-self.told.groups.size[own], kind="stable")]
            persons = self._persons(pool, own) if is_shared or self.insist or self.told.several[pool] >= STRONG else {}
            if len(set(persons.values())) > 1:
                heirs[pool] = self._split(pool, own, persons)
                parted |= persons
            elif not is_shared:
                self._draw(pool, own)
        self.draft.hand_on({pool: shares for pool, shares in heirs.items() if len(shares) > 1})
        if parted:
            open_ones = {group: person for group, person in parted.items() if not self.answers.was_vouched_for(person)}
            self.draft.splits += doubtful_joins(self.told, self._described(self.told.firm), open_ones)
            self.draft.duplicates += doubtful_partings(self.told, self._groups, parted)

    def _persons(self, pool: int, own: Index) -> dict[int, int]:
        """Each group's person. The strays, which may be anyone's, get none."""
        told, is_shared, persons = self.told, self.pools.shared[pool], {}
        for group in own.tolist():
            another = told.another[group] * (told.several[pool] if is_shared and not told.groups.is_main[group] else 1)
            if self._owner[group] != FREE:
                persons[group] = int(self._owner[group])
            elif told.groups.is_main[group] and not is_shared:
                persons[group] = pool
            elif another >= ANOTHER or (self.insist and self._groups.has_features(group)):
                persons[group] = self.draft.namesake_of(pool)
        return persons

    def _split(self, pool: int, own: Index, persons: dict[int, int]) -> dict[int, float]:
        """Link the groups, reopen the strays, and say how the pool's person is now shared out."""
        sizes: Counter[int] = Counter()
        for group, person in persons.items():
            if person not in sizes and not self.answers.are_known(person):
                mentions = self._groups.mentions[group]
                self.draft.persons[person] = as_attested(self.draft.persons[person], self.draft.mentions, mentions)
            sizes[person] += int(self.told.groups.size[group])
            self._link(group, person)
        offer = namesakes_offer(sizes, 0.9)
        for group in own.tolist():
            if group not in persons:
                self.draft.reopen(self._groups.mentions[group], offer)
        heirs = [person for group, person in persons.items() if person == pool or self._owner[group] == FREE]
        whole = sum(sizes[person] for person in set(heirs))
        return {person: sizes[person] / whole for person in heirs}

    def _link(self, group: int, person: int) -> None:
        mentions = self._groups.mentions[group]
        mentions = mentions[self._is_free[mentions]]

        def wording() -> list[str]:
            return ["; ".join(["told from namesakes by the row", *self._groups.marks(group)[:2]])] * len(mentions)

        self.draft.link(mentions, person, PLACED, wording)

    def _draw(self, pool: int, own: Index) -> None:
        several = float(self.told.several[pool])
        likely = (several >= NOTABLE) & (self.told.another[own] >= NOTABLE)
        shown = own[likely | (self.told.groups.size[own] >= DISTINCT)]
        if len(shown) > 1:
            self.draft.splits.append(self._groups.split(pool, shown, several))

    @cached_property
    def _owner(self) -> Index:
        return owners(self.told.group, self.pools.known[self.told.examined])

    @cached_property
    def _is_free(self) -> Mask:
        is_free = np.zeros(len(self.draft.person), dtype=bool)
        is_free[self.pools.mentions] = self.pools.known[self.pools.context] == FREE
        return is_free

    @cached_property
    def _groups(self) -> Described:
        return self._described(self.told.group)

    def _described(self, group: Index) -> Described:
        return Described(self.pools, self.told, group, self.features)

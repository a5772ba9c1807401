"""Acting on the split posterior: a name is split where that is nearly sure, and otherwise asked about once."""

from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.draft import FREE, SAME_NAME, Draft, namesakes_as_candidates, shares_of
from disambig.engine.namesakes.matrices import Index, Mask, Matrix, members, summed, totals, with_values
from disambig.engine.namesakes.merging import Groups
from disambig.engine.namesakes.posterior import Posterior
from disambig.engine.numbering import paired
from disambig.engine.proposal import AMBIGUOUS, ContextGroup, Duplicate, Split
from disambig.engine.weights import by_hand, logistic

MOST_MARKS, MOST_GROUPS = 4, 8  # that are shown
LEAST_DOUBT = 0.01


class Splitting:
    """With `insist` every group is a person. A bare list of names is never split: nothing tells its bearers apart."""

    def __init__(self, draft: Draft, posterior: Posterior, insist: bool, is_bare: bool) -> None:
        self.draft, self.posterior, self.clustering = draft, posterior, posterior.clustering.with_pins()
        self.groups = groups = self.clustering.groups
        self.described, self.another = Described(groups), posterior.another(self.clustering)
        self.several = logistic(posterior.several)

        is_several = (posterior.is_several | insist)[groups.block] & (not is_bare)
        is_blank = (np.diff(groups.counts.indptr) == 0) & groups.blocks.context.lifts.any()  # it may be anyone's
        is_another = ((self.another >= by_hand.ANOTHER_PERSON) | insist) & ~is_blank
        self.is_person = (groups.pinned != FREE) | ~groups.is_side | (is_several & is_another)
        self.is_split = totals(groups.block, self.is_person, len(self.several)) > 1
        self.person = groups.block.copy()  # for each group

    def carry_out(self) -> None:
        heirs = {}
        for first, count in zip(*np.unique(self.groups.first, return_counts=True), strict=True):
            block, own = int(self.groups.block[first]), np.arange(first, first + count)
            if self.is_split[block]:
                heirs[block] = self._split(block, own)
                continue
            if self.groups.blocks.is_shared[block]:
                self._gather(own)
            if count > 1:
                self._ask(own)
        self.draft.hand_on(heirs)
        self._doubt()
        if heirs:
            self._ask_about_partings()
            self._ask_about_joins()

    def _split(self, block: int, own: Index) -> dict[int, float]:
        """Link the groups that are persons, reopen the strays, and say how the block's person is now shared out."""
        sizes = Counter[int]()
        for group in own[self.is_person[own]].tolist():
            mentions = self.described.mentions[group]
            self.person[group] = person = self._person_of(group, mentions, taken=sizes)
            sizes[person] += len(mentions)
            self._link(group, mentions, self.described.wording(group))
        if len(strays := own[~self.is_person[own]]):
            mentions = np.concatenate([self.described.mentions[at] for at in strays])
            self.draft.reopen(mentions[~self._is_fuller(block, mentions)], namesakes_as_candidates(sizes))
        others = set(self.groups.pinned[own].tolist()) - {block}  # they are candidates in their own right
        return shares_of({heir: size for heir, size in sizes.items() if heir not in others})

    def _gather(self, own: Index) -> None:
        """The block is one person, though its mentions were not linked to one."""
        mentions = np.concatenate([self.described.mentions[at] for at in own])
        self.person[own] = self._person_of(own[0], mentions, taken=())
        self._link(own[0], mentions, lambda: "the only one of this name in the file")

    def _is_fuller(self, block: int, mentions: Index) -> Mask:
        """Whether each was linked by a fuller name than the block's, as `John Smith` is among `J Smith`."""
        person = self.draft.person[mentions]
        return np.asarray((person != block) & (person >= len(self.draft.known)))

    def _fuller(self, group: int, mentions: Index) -> tuple[int, int]:
        """The commonest such person, or AMBIGUOUS, and its mentions."""
        persons = self.draft.person[mentions[self._is_fuller(self.groups.block[group], mentions)]]
        return Counter(persons.tolist()).most_common(1)[0] if len(persons) else (AMBIGUOUS, 0)

    def _person_of(self, group: int, mentions: Index, taken: Container[int]) -> int:
        draft, block = self.draft, int(self.groups.block[group])
        if self.groups.pinned[group] != FREE:
            return int(self.groups.pinned[group])
        if self.groups.blocks.is_shared[block]:
            fuller, count = self._fuller(group, mentions)
            if count >= by_hand.USUALLY_WRITTEN * len(mentions) and fuller not in taken:
                return fuller
        if self.groups.is_side[group]:
            return draft.namesake(block, mentions)
        draft.persons[block] = draft.as_attested(draft.persons[block], mentions)
        return block

    def _link(self, group: int, mentions: Index, reason: Callable[[], str]) -> None:
        """Of several fuller names only one goes along, since `John Smith` is not `Jane Smith`."""
        draft, block = self.draft, self.groups.block[group]
        if self.groups.blocks.is_shared[block]:
            is_other = draft.person[mentions] != self._fuller(group, mentions)[0]
            mentions = mentions[~(self._is_fuller(block, mentions) & is_other)]
        mentions = mentions[draft.pinned[mentions] == FREE]
        by_name = np.where(
            draft.person[mentions] == AMBIGUOUS, 1, draft.confidence[mentions] / draft.certainty[mentions]
        )
        draft.link(mentions, self.person[group], by_name, lambda: [reason()] * len(mentions))

    def _ask(self, own: Index) -> None:
        """One question for the name. The circles of an undoubted person are only drawn on its page."""
        person, several = int(self.person[own[0]]), float(self.several[self.groups.block[own[0]]])
        own = own[np.argsort(-self._rows[own], kind="stable")]
        shown = own if several >= by_hand.NOTABLE_SPLIT else own[self._rows[own] >= by_hand.CIRCLE_ROWS]
        if len(shown) > 1 and self.described.marks(shown[1]):
            self.draft.splits.append(self.described.split(person, shown, several))

    @cached_property
    def _rows(self) -> Index:
        return np.bincount(self.groups.group)

    def _doubt(self) -> None:
        blocks = self.groups.blocks
        placed = self.posterior.placed(self.clustering, self.is_split[blocks.block], self.draft)
        is_free = blocks.pinned[blocks.observation] == FREE
        self.draft.doubt(blocks.mentions[is_free], placed[blocks.observation[is_free]])

    def _ask_about_partings(self) -> None:
        """Each namesake may be one of those that it came nearest to joining, and else its name's first."""
        groups, ((group, other), _) = self.groups, self.clustering.partings
        is_namesake, person = self.is_split[groups.block] & self.is_person, self.person.tolist()
        chance = self.posterior.parted(self.clustering)
        at = np.flatnonzero(is_namesake[group] & is_namesake[other] & (chance >= LEAST_DOUBT))
        for one, two, probability in zip(group[at].tolist(), other[at].tolist(), chance[at].tolist(), strict=True):
            common = self.described.in_common(one, two) if probability >= by_hand.NOTABLE_SPLIT else ()
            self.draft.duplicates.append(Duplicate(person[two], person[one], probability, (SAME_NAME, *common)))
        alone = np.setdiff1d(np.flatnonzero(is_namesake & groups.is_side), group[at])
        share = groups.size[groups.first[alone]] / (groups.block_size[alone] - groups.size[alone])
        chance = np.maximum(share * (1 - self.another[alone]), LEAST_DOUBT)
        for one, two, probability in zip(alone.tolist(), groups.first[alone].tolist(), chance.tolist(), strict=True):
            self.draft.duplicates.append(Duplicate(person[two], person[one], probability, (SAME_NAME,)))

    def _ask_about_joins(self) -> None:
        """A namesake may still be two, where only weak joins hold its firm parts together."""
        groups, (_, firm, sureness) = self.groups, self.clustering.joins
        at = np.flatnonzero((self.is_split[groups.block] & self.is_person)[groups.group])
        parts = Groups.of(groups.blocks, at, paired(groups.group, firm), groups.worth, np.full(len(firm), FREE))
        whole, joined = np.zeros(len(parts.size), dtype=np.intp), np.zeros(len(parts.size))
        whole[parts.group] = groups.group[at]
        np.maximum.at(joined, parts.group, sureness[at])
        large, described = np.flatnonzero(parts.size > 1.9), Described(parts)
        for own in (large[own] for own in members(whole[large], 0) if len(own) > 1):
            main, others = own[0], own[1:]
            doubt = 1 - np.minimum(joined[others], joined[main]) / np.maximum(joined[others], joined[main])
            order = np.argsort(-doubt * parts.size[others], kind="stable")
            person = int(self.person[whole[main]])
            self.draft.splits.append(described.split(person, np.append(main, others[order]), float(doubt[order[0]])))


@dataclass(frozen=True)
class Described:
    """Groups as an expert sees them: their mentions, and in plain words the top features that set each apart."""

    groups: Groups

    @cached_property
    def mentions(self) -> list[Index]:
        blocks = self.groups.blocks
        group = np.full(len(blocks.block), -1)
        group[self.groups.observations] = self.groups.group
        group = group[blocks.observation]
        mentions = blocks.mentions[group >= 0]
        return [mentions[own] for own in members(group[group >= 0], 0)]

    def split(self, person: int, groups: Index, probability: float) -> Split:
        shown = (ContextGroup(self.mentions[at].tolist(), self.marks(at)) for at in groups[:MOST_GROUPS].tolist())
        return Split(person, tuple(shown), probability)

    def wording(self, group: int) -> Callable[[], str]:
        return lambda: "; ".join(["told from namesakes by the row", *self.marks(group)[:2]])

    def marks(self, group: int) -> tuple[str, ...]:
        own = slice(*self._telling.indptr[group : group + 2])
        return self._worded(self._telling.indices[own], self._telling.data[own], MOST_MARKS)

    def in_common(self, group: int, other: int) -> tuple[str, ...]:
        ours, theirs = (self._counts.indices[slice(*self._counts.indptr[at : at + 2])] for at in (group, other))
        both = np.intersect1d(ours, theirs, assume_unique=True)
        return tuple(
            f"both {mark}" if mark.startswith("with ") else f"in common: {mark}"
            for mark in self._worded(both, self._weights[both], 2)
        )

    def _worded(self, columns: Index, strength: Floats, most: int) -> tuple[str, ...]:
        blocks = self.groups.blocks
        best = blocks.feature[columns[np.argsort(-strength, kind="stable")[: 4 * most]]]
        return tuple(islice(filter(None, map(blocks.context.describe, best.tolist())), most))

    @cached_property
    def _counts(self) -> Matrix:
        return summed(self.groups.blocks.seen[self.groups.observations], self.groups.group, len(self.groups.size))

    @cached_property
    def _weights(self) -> Floats:
        return self.groups.blocks.weights[self.groups.blocks.feature]

    @cached_property
    def _telling(self) -> Matrix:
        """A mark is rare in the file, frequent in the group, and mostly the group's among its name's observations."""
        counts = self._counts
        own = counts.data / totals(counts.indices, counts.data, 0)[counts.indices]
        return with_values(counts, (counts.data - 0.5) * np.sqrt(self._weights[counts.indices]) * own * (own > 0.5))

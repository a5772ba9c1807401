"""Acting on the split posterior: a name is split where that is nearly sure, and otherwise asked about once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import numpy as np

from disambig.engine.names import Floats
from disambig.engine.namesakes.candidates import Heirs
from disambig.engine.namesakes.draft import FREE, SAME_NAME, Draft
from disambig.engine.namesakes.matrices import Index, Matrix, commonest, grouped, incidence, summed, totals, with_values
from disambig.engine.namesakes.merging import Groups
from disambig.engine.namesakes.posterior import Posterior
from disambig.engine.numbering import paired
from disambig.engine.proposal import AMBIGUOUS, ContextGroup, Duplicate, Split
from disambig.engine.weights import by_hand, logistic

MOST_MARKS, MOST_GROUPS = 4, 8  # that are shown


class Splitting:
    """With `insist` every group is a person. A bare list of names is never split: nothing tells its bearers apart."""

    def __init__(self, draft: Draft, posterior: Posterior, insist: bool, is_bare: bool) -> None:
        self.draft, self.posterior, self.clustering = draft, posterior, posterior.clustering.with_pins()
        self.groups = groups = self.clustering.groups
        self.described, self.another = Described(groups), posterior.another(self.clustering)
        self.several = logistic(posterior.several)

        is_several = (posterior.is_several | insist)[groups.block] & (not is_bare)
        is_blank = (np.diff(groups.counts.indptr) == 0) & groups.blocks.context.lifts.any()  # it may be anyone's
        is_another = ((self.another >= posterior.least_another) | insist) & ~is_blank
        self.is_person = (groups.pinned != FREE) | ~groups.is_side | (is_several & is_another)
        self.is_split = totals(groups.block, self.is_person, len(self.several)) > 1
        self.person = groups.block.copy()  # for each group

    def carry_out(self) -> None:
        groups, blocks = self.groups, self.groups.blocks
        # A block that is not split is one person, though its mentions may not have been linked to one.
        leader = np.where(self.is_split[groups.block], np.arange(len(groups.size)), groups.first)
        at = np.flatnonzero((self.is_split | blocks.is_shared)[blocks.block[blocks.observation]])
        heirs = self._link(blocks.mentions[at], leader[groups.group[blocks.observation[at]]])
        self.draft.hand_on(heirs)
        self.person = self.person[leader]
        whole = np.flatnonzero(~self.is_split[groups.block] & (np.bincount(groups.first)[groups.first] > 1))
        for own in grouped(whole, groups.first[whole]).values():
            self._ask(own)
        self._doubt()
        if heirs:
            self._ask_about_partings()
            self._ask_about_joins()

    def _link(self, mentions: Index, group: Index) -> Heirs:
        """Link the groups that are persons, reopen the strays, and say how each split person is now shared out.

        Of the fuller names in a group only the commonest goes along, since `John Smith` is not `Jane Smith`.
        """
        draft, before, block = self.draft, self.draft.person[mentions], self.groups.block[group]
        is_fuller = (before != block) & (before >= len(draft.known))
        fuller, count = commonest(group[is_fuller], before[is_fuller], len(self.person))
        is_usual = count >= by_hand.USUALLY_WRITTEN * np.bincount(group, minlength=len(count))
        is_stray = ~self.is_person[group]
        sizes = self._find_persons(grouped(mentions[~is_stray], group[~is_stray]), np.where(is_usual, fuller, FREE))

        at = np.flatnonzero(~is_stray & (~is_fuller | (before == fuller[group])) & (draft.pinned[mentions] == FREE))
        by_name = np.where(before == AMBIGUOUS, 1, draft.confidence[mentions] / draft.certainty[mentions])
        draft.link(mentions[at], self.person[group[at]], by_name[at], lambda: self._reasons(group[at]))
        for one, strays in grouped(mentions[is_stray & ~is_fuller], block[is_stray & ~is_fuller]).items():
            draft.reopen(strays, sizes[one])
        pinned = set(self.groups.pinned.tolist())  # they are candidates in their own right
        heirs = {one: {h: size for h, size in own.items() if h == one or h not in pinned} for one, own in sizes.items()}
        return {one: own for one, own in heirs.items() if self.is_split[one]}

    def _find_persons(self, mentions: dict[int, Index], fuller: Index) -> dict[int, dict[int, int]]:
        """Give each of these groups its person. For each block come its persons, with their sizes."""
        draft, groups, sizes = self.draft, self.groups, defaultdict[int, dict[int, int]](dict)
        for group, own in mentions.items():
            block = person = groups.block.item(group)
            if groups.pinned[group] != FREE:
                person = groups.pinned.item(group)
            elif fuller[group] != FREE and fuller[group] not in sizes[block]:
                person = fuller.item(group)
            elif groups.is_side[group]:
                person = draft.namesake(block, own)
            else:
                draft.persons[block] = draft.as_attested(draft.persons[block], own)
            self.person[group], sizes[block][person] = person, sizes[block].get(person, 0) + len(own)
        return sizes

    def _reasons(self, group: Index) -> list[str]:
        @cache
        def reason(group: int) -> str:
            if not self.is_split[self.groups.block[group]]:
                return "the only one of this name in the file"
            return "; ".join(["told from namesakes by the row", *self.described.marks(group)[:2]])

        return list(map(reason, group.tolist()))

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
        groups, ((group, other), odds) = self.groups, self.clustering.partings
        is_namesake, person = self.is_split[groups.block] & self.is_person, self.person.tolist()
        odds = np.exp(odds.clip(max=1))  # a likelier join was ruled out by an answer
        chance = odds / (1 + totals(group, odds, 0)[group])  # it is at most one of them
        at = np.flatnonzero(is_namesake[group] & is_namesake[other] & (chance >= by_hand.LEAST_DUPLICATE))
        notable = at[chance[at] >= by_hand.NOTABLE_SPLIT]
        common = dict(zip(notable.tolist(), self.described.in_common(group[notable], other[notable]), strict=True))
        for pair, one, two in zip(at.tolist(), group[at].tolist(), other[at].tolist(), strict=True):
            reasons = SAME_NAME, *common.get(pair, ())
            self.draft.duplicates.append(Duplicate(person[two], person[one], chance.item(pair), reasons))
        alone = np.setdiff1d(np.flatnonzero(is_namesake & groups.is_side), group[at])
        share = groups.size[groups.first[alone]] / (groups.block_size[alone] - groups.size[alone])
        chance = np.maximum(share * (1 - self.another[alone]), by_hand.LEAST_DUPLICATE)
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
        for own in (own for own in grouped(large, whole[large]).values() if len(own) > 1):
            main, others = own[0], own[1:]
            doubt = 1 - np.minimum(joined[others], joined[main]) / np.maximum(joined[others], joined[main])
            order = np.argsort(-doubt * parts.size[others], kind="stable")
            person = int(self.person[whole[main]])
            self.draft.splits.append(described.split(person, np.append(main, others[order]), float(doubt[order[0]])))


@dataclass(frozen=True)
class Described:
    """Groups as an expert sees them: their mentions, and in plain words the top features that set each apart."""

    groups: Groups

    def split(self, person: int, groups: Index, probability: float) -> Split:
        shown = (ContextGroup(self._mentions(at), self.marks(at)) for at in groups[:MOST_GROUPS].tolist())
        return Split(person, tuple(shown), probability)

    def marks(self, group: int) -> tuple[str, ...]:
        return self._worded(self._telling, group, MOST_MARKS)

    def in_common(self, group: Index, other: Index) -> Iterator[list[str]]:
        both = self._counts[group].multiply(self._counts[other])
        both = with_values(both, self._weights[both.indices])
        for pair in range(len(group)):
            marks = self._worded(both, pair, 2)
            yield [f"both {mark}" if mark.startswith("with ") else f"in common: {mark}" for mark in marks]

    def _worded(self, strengths: Matrix, row: int, most: int) -> tuple[str, ...]:
        blocks, own = self.groups.blocks, slice(strengths.indptr[row], strengths.indptr[row + 1])
        best = blocks.feature[strengths.indices[own][(-strengths.data[own]).argsort(kind="stable")[: 4 * most]]]
        return tuple(islice(filter(None, map(blocks.context.describe, best.tolist())), most))

    def _mentions(self, group: int) -> list[int]:
        return list(self._members.indices[self._members.indptr[group] : self._members.indptr[group + 1]].tolist())

    @cached_property
    def _members(self) -> Matrix:
        """Groups by mentions."""
        blocks, group = self.groups.blocks, np.full(len(self.groups.blocks.block), -1)
        group[self.groups.observations] = self.groups.group
        group = group[blocks.observation]
        shape = len(self.groups.size), blocks.mentions.max() + 1
        return incidence(group[group >= 0], blocks.mentions[group >= 0], shape)

    @cached_property
    def _counts(self) -> Matrix:
        return summed(self.groups.blocks.seen[self.groups.observations], self.groups.group, len(self.groups.size))

    @cached_property
    def _weights(self) -> Floats:
        return self.groups.blocks.weights

    @cached_property
    def _telling(self) -> Matrix:
        """A mark is rare in the file, frequent in the group, and mostly the group's among its name's observations."""
        counts = self._counts
        own = counts.data / totals(counts.indices, counts.data, 0)[counts.indices]
        return with_values(counts, (counts.data - 0.5) * np.sqrt(self._weights[counts.indices]) * own * (own > 0.5))

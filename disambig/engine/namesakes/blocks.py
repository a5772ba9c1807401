"""Name blocks: the windows of each name, which are compared to see how many people they are.

A name's mentions in one window are one *observation*. Most names of a large file are passed over after a quick look.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from disambig.engine.lexicon import fold
from disambig.engine.linking import display
from disambig.engine.names import Floats, Name
from disambig.engine.namesakes.context import Context
from disambig.engine.namesakes.draft import FREE, Draft
from disambig.engine.namesakes.matrices import (
    Index,
    Mask,
    Matrix,
    best_of,
    by_row,
    grouped,
    own_columns,
    row_of,
    summed,
    totals,
    unit,
    values_at,
    with_values,
)
from disambig.engine.namesakes.prior import name_shares
from disambig.engine.namesakes.sampling import debuts, lots
from disambig.engine.numbering import distinct_pairs
from disambig.engine.proposal import AMBIGUOUS, Person
from disambig.engine.weights import by_hand

SAMPLE = 5000  # rows that give an average


def form_blocks(draft: Draft) -> Index:
    """Each mention's block, which has the number of its leading person, or AMBIGUOUS.

    A block is one person by name, but for two kinds of ambiguous name. One that several known persons bear forms a
    block with them. One that swamps its candidates becomes a person, and leads a block with them.
    """
    mentions, which, lengths, entries = draft.unsettled()
    is_fixed = np.isin(np.arange(len(draft.persons)), draft.pinned) | (np.arange(len(draft.persons)) < len(draft.known))
    is_free = ~draft.unknowable[mentions]
    counts, starts = np.bincount(which[is_free], minlength=len(lengths)), np.cumsum(lengths) - lengths
    # A bibliography's 900 `J Smith` are not just its three `John Smith` and `Jane Smith`.
    attested = totals(entries.owner, draft.sizes()[entries.person], len(lengths))
    swamps = (counts >= 10) & (counts > by_hand.SWAMPING * attested) & (lengths > 0)
    is_free &= (swamps | (totals(entries.owner, is_fixed[entries.person], len(lengths)) > 1))[which]
    leaders: dict[int, int] = {}
    block = np.full(len(draft.person), AMBIGUOUS)
    for at, own in sorted(grouped(mentions[is_free], which[is_free]).items(), key=lambda pair: -len(pair[1])):
        name = draft.mentions.spellings[draft.mentions.spelling[own[0]]].name
        if not (name.first and name.last):
            continue
        candidates = entries.person[starts[at] : starts[at] + lengths[at]].tolist()
        bearers = [one for one in candidates if is_fixed[one] and _key(draft.persons[one].name) == _key(name)]
        if len(bearers) > 1 or (bearers and swamps[at]):
            leader = leaders.get(min(bearers), min(bearers))
        elif swamps[at]:
            leader, bearers = _adopt(draft, own, name), [one for one in candidates if not draft.is_known(one)]
        else:
            continue
        block[own] = leader
        leaders.update({person: leaders.get(person, leader) for person in bearers})
    leader_of = np.append(np.arange(len(draft.persons)), AMBIGUOUS)
    leader_of[list(leaders)] = list(leaders.values())
    return np.where(draft.unknowable, AMBIGUOUS, np.where(block == AMBIGUOUS, leader_of[draft.person], block))


def _adopt(draft: Draft, mentions: Index, name: Name) -> int:
    person = draft.add(Person(name, display(name)))
    draft.link(mentions, person, 1, lambda: ["the name is far more frequent than those that it fits"] * len(mentions))
    return person


def _key(name: Name) -> tuple[str, str]:
    return fold(name.first), fold(name.last)


@dataclass(frozen=True)
class Blocks:
    """The observations of the names that are clustered, sorted by block."""

    context: Context
    share: Floats  # for each block of the file: of the people who have its name
    sizes: Index  # for each block of the file: its observations
    stands_for: Floats  # for each block of the file: for how many it was drawn, or 0 if it is not clustered
    is_shared: Mask  # for each block of the file: whether its mentions are not all one person's already
    block: Index  # for each observation
    window: Index
    pinned: Index
    seen: Matrix  # observations by the features of their block, Boolean
    feature: Index  # for each column of `seen`
    mentions: Index
    observation: Index  # for each of `mentions`

    @classmethod
    def of(cls, draft: Draft, window: Index, block: Index, context: Context, everyone: bool) -> "Blocks":
        """`window` and `block` are each mention's. Unless `everyone` is wanted, the names are screened."""
        share = name_shares([person.name for person in draft.persons], draft.mentions, block)
        is_shared = np.isin(np.arange(len(share)), block[block != draft.person])
        lot = lots(debuts(draft.mentions, block, len(share)))
        mentions, observation, first, sizes = _observations(draft, window, block)
        block, pinned, window = block[first].astype(np.int32), draft.pinned[first], window[first]
        stands_for = np.where(is_shared | everyone, 1, _screened(window, block, context, share, sizes, lot))
        is_open = pinned < len(draft.known)  # an identifier leaves nothing to find, but known persons may be duplicates
        stands_for *= (sizes > 1) & (totals(block, is_open, len(share)) > 0)

        is_kept = stands_for[block] > 0
        block, pinned, mentions = block[is_kept], pinned[is_kept], mentions[is_kept[observation]]
        observation, window = (np.cumsum(is_kept) - 1)[observation[is_kept[observation]]], window[is_kept]
        seen, _, feature = own_columns(_without_own_name(context.seen[window], block, draft, context), block)
        of_blocks = share, sizes, stands_for, is_shared
        return cls(context, *of_blocks, block, window, pinned, seen, feature, mentions, observation)

    @cached_property
    def weights(self) -> Floats:
        """For each column of `seen`: a power of its inverse document frequency, times what its kind is worth.

        A feature is as rare as the other names show it. A name's own rows count only as far as they make the file.
        """
        context, own, filling = self.context, np.bincount(self.seen.indices), np.zeros(len(self.feature))
        filling[self.seen.indices] = by_row(self.seen, self.filling[self.block])
        windows, elsewhere = context.seen.shape[0] + 1, (context.frequency[self.feature] - own).clip(0)
        share = (elsewhere + 1 + (own - 1) * filling) / max(windows, by_hand.FEWEST_WINDOWS)
        return self._weights(self.feature, share)

    def _weights(self, feature: Index, share: Floats) -> Floats:
        """Of features that this share of the windows have."""
        context = self.context
        worth = np.array(by_hand.FAMILY_WORTH)[[kind.family for kind in context.kinds]]
        worth[0] *= by_hand.NAMED_IN_PROSE if context.has_prose else 1
        return np.asarray((-np.log(share)) ** by_hand.RARITY_POWER * worth[context.kind[feature]])

    @cached_property
    def breadth(self) -> float:
        """How many features of equal weight an observation has in effect."""
        sample = self.seen[lots(self.window) * (len(self.block) // SAMPLE + 1) < 1]
        vectors = unit(with_values(sample, self.weights[sample.indices]))
        powers = totals(row_of(vectors), vectors.data**4, sample.shape[0])
        return float(np.sum(1 / powers[powers > 0]) / len(powers))

    @cached_property
    def rareness(self) -> Floats:
        """For each block, how far it counts as a name that has a single bearer."""
        return 1 / (1 + self.share / by_hand.RARE_NAME_SHARE)

    @cached_property
    def bearers(self) -> Floats:
        """For each block, how many others of its name a file with so many persons is expected to hold."""
        return np.count_nonzero(self.sizes) * self.share

    @cached_property
    def commonness(self) -> Floats:
        """For each block: 0 for a rare name, and up to 3.4 for one that is thirty times as common."""
        return np.log(np.clip(self.share / by_hand.RARE_NAME_SHARE, 1, 30))

    @cached_property
    def background(self) -> Floats:
        """For each column of `seen`, its part in the direction of the file's average window."""
        context = self.context
        sample = context.seen[:: context.seen.shape[0] // SAMPLE + 1]
        share = context.frequency[sample.indices] / max(context.seen.shape[0] + 1, by_hand.FEWEST_WINDOWS)
        average = unit(with_values(sample, self._weights(sample.indices, share))).sum(axis=0)
        return np.asarray(average[self.feature] / (np.linalg.norm(average) or 1))

    @cached_property
    def filling(self) -> Floats:
        """For each block, the share of the file's windows that it is in."""
        return np.asarray(self.sizes / self.context.seen.shape[0]).clip(max=1)


def _observations(draft: Draft, window: Index, block: Index) -> tuple[Index, Index, Index, Index]:
    """The mentions of repeated names, the observation of each, each observation's first mention, and blocks' sizes."""
    mentions = np.flatnonzero(block != AMBIGUOUS)
    counts = np.bincount(block[mentions], minlength=len(draft.persons))
    mentions = mentions[counts[block[mentions]] > 1]
    # Two pinned mentions of one window may be two persons.
    place = np.where(draft.pinned[mentions] == FREE, window[mentions], window.max() + 1 + mentions)
    first, observation = distinct_pairs(block[mentions], place)
    sizes = np.maximum(np.bincount(block[mentions[first]], minlength=len(counts)), counts > 0)
    return mentions, observation, mentions[first], sizes


def _without_own_name(seen: Matrix, block: Index, draft: Draft, context: Context) -> Matrix:
    """Namesakes share their name, as a person in the window and as words."""
    blocks, which = np.unique(block, return_inverse=True)
    own = context.words_of([draft.persons[at].display for at in blocks.tolist()])
    is_own = seen.indices == by_row(seen, block)
    if own.nnz:
        is_own |= values_at(own, by_row(seen, which), seen.indices) > 0
    return with_values(seen, ~is_own)


def _screened(window: Index, block: Index, context: Context, share: Floats, sizes: Index, lot: Floats) -> Floats:
    """1 for each name that may hide two people. Of the others a sample is drawn, which shows what one person does."""
    bearers = np.count_nonzero(sizes) * share
    is_possible = (sizes <= by_hand.HUB_ROWS) | (bearers >= by_hand.HUB_BEARERS)
    if not context.lifts.any():  # the prior alone tells only in a list, where few rows share a name
        is_possible &= sizes <= by_hand.LIST_ROWS
    if sizes[is_possible & (sizes > 1)].sum() <= by_hand.UNSCREENED_ROWS:
        return is_possible.astype(float)
    at = np.flatnonzero(is_possible[block])
    is_telling = context.frequency < by_hand.COMMON_FEATURE * context.seen.shape[0]
    seen, block = with_values(context.seen, is_telling[context.seen.indices])[window[at]], block[at]
    outside, has_second_circle = _outside_main_circle(seen, block, len(sizes))
    strays, is_rare = totals(block, outside, len(sizes)), is_possible & (share < by_hand.RARE_NAME_SHARE)
    usual = (strays[is_rare].sum() + 1) / (sizes[is_rare].sum() + 10)
    excess = (strays / sizes.clip(1) - usual) / usual
    is_common = (bearers * excess >= by_hand.SUSPICION) | (bearers * strays >= 1)
    is_suspect = is_possible & (has_second_circle | is_common)
    others = np.flatnonzero(is_possible & ~is_suspect & (sizes > 1))
    step = sizes[others].sum() // by_hand.SAMPLED_ROWS + 1
    stands_for: Floats = is_suspect.astype(float)
    stands_for[others[lot[others] * step < 1]] = step
    return stands_for


def _outside_main_circle(seen: Matrix, block: Index, count: int) -> tuple[Mask, Mask]:
    """The observations that share nothing with their name's main circle, and the names where those form a second one.

    The main circle is the observations with the name's most frequent feature, and all with a usual feature of those.
    """
    counts = _company(seen, block, count)
    best = best_of(row_of(counts), counts.data)
    leading = np.full(count, -1, dtype=np.int32)
    leading[row_of(counts)[best]] = counts.indices[best]
    core = row_of(seen)[seen.indices == by_row(seen, leading[block])]
    usual = _company(seen[core], block[core], count)
    least = np.maximum(2, by_hand.COMMON_FEATURE * np.bincount(block[core], minlength=count))
    usual = with_values(usual, usual.data >= by_row(usual, least))
    outside = (leading[block] >= 0) | (np.diff(block, prepend=-1) == 0)
    outside[core] = False
    rest = np.flatnonzero(outside)
    seen = seen[rest]
    outside[rest[row_of(seen)[values_at(usual.sorted_indices(), by_row(seen, block[rest]), seen.indices) > 0]]] = False
    apart = _company(seen[outside[rest]], block[outside], count)
    return outside, np.bincount(row_of(apart)[apart.data >= by_hand.CIRCLE_ROWS], minlength=count) > 0


def _company(seen: Matrix, block: Index, count: int) -> Matrix:
    """For each block, how often it has each feature but itself."""
    counts = summed(seen, block, count)
    return with_values(counts, counts.data * (counts.indices != row_of(counts)))

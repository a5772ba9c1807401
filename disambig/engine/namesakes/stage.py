"""The stage's steps, in order."""

from collections.abc import Sequence

import numpy as np

from disambig.engine.constraints import Constraints, Namesakes, Settings
from disambig.engine.namesakes.blocks import Blocks, form_blocks
from disambig.engine.namesakes.context import Context, Kind, PeopleKind, RowContext, lift
from disambig.engine.namesakes.draft import Draft
from disambig.engine.namesakes.identifiers import doubt_by_other_columns, follow_identifiers
from disambig.engine.namesakes.lifetimes import Lifetimes
from disambig.engine.namesakes.matrices import Index, Matrix, incidence
from disambig.engine.namesakes.merging import Clustering
from disambig.engine.namesakes.models import Models
from disambig.engine.namesakes.posterior import Posterior
from disambig.engine.namesakes.profiles import Profiles
from disambig.engine.namesakes.sampling import Recurrences, debuts, lots, lowest
from disambig.engine.namesakes.settling import Duplicates, Rows, ShortForms
from disambig.engine.namesakes.splitting import Splitting
from disambig.engine.numbering import paired
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.engine.weights import by_hand
from disambig.table import Table

PAIRS, PAIRS_A_PERSON, COMPARISONS = 1000, 20, 20_000  # on which the kinds are tried
ENOUGH_PAIRS = 300


def use_context(
    tables: Sequence[Table],
    proposal: Proposal,
    constraints: Constraints,
    settings: Settings,
    context: RowContext | None = None,
    *,
    models: Models = Models(),  # noqa: B008 (frozen)
    vigilance: float | None = by_hand.VIGILANCE,
) -> Proposal:
    """Improve a proposal that was linked by names alone.

    `context` may be kept from an earlier run on the same tables. No `vigilance` leaves out ART1.
    """
    if not len(proposal.mentions):
        return proposal
    draft, may_split = Draft(proposal, constraints), settings.namesakes != Namesakes.KEEP
    follow_identifiers(draft, tables, constraints.identifying, may_split)
    lifetimes = Lifetimes(draft, tables)
    if may_split:
        lifetimes.divide_by_birth()
        lifetimes.divide_by_era()
        doubt_by_other_columns(draft, tables, constraints.identifying)
    stage = _Stage(draft, context or RowContext(tables), lifetimes, models, settings.namesakes == Namesakes.SPLIT)
    stage.weigh_duplicates()
    if may_split:
        stage.tell_namesakes_apart(vigilance)
    stage.settle_short_forms()
    if may_split:
        lifetimes.ask_about_gaps()
    lifetimes.give_to_persons()
    return draft.finished()


class _Stage:
    """The steps that rest on the kinds of context that say something in this file."""

    def __init__(self, draft: Draft, rows: RowContext, lifetimes: Lifetimes, models: Models, insist: bool) -> None:
        self.draft, self.rows, self.lifetimes, self.models, self.insist = draft, rows, lifetimes, models, insist
        self.window = rows.windows(draft.mentions)
        kinds: list[Kind] = [self._people(draft.person), *rows.kinds]
        pairs = self._pairs(PAIRS)
        if insist and len(pairs[0]) < ENOUGH_PAIRS:
            lifts = [1.0] * len(kinds)  # whoever asks for splits gets them also from a file too small to measure
        else:
            lifts = [_lift(kind, pairs, len(pairs[0]) * len(kinds) // COMPARISONS + 1) for kind in kinds]
        self.texts = [kind for kind, gain in zip(kinds[1:], lifts[1:], strict=True) if gain]
        self.lifts = np.array([lifts[0], *filter(None, lifts[1:])])

    def weigh_duplicates(self) -> None:
        if self.lifts.any() and self.draft.duplicates:
            Duplicates(self.draft, self._rows(), self.models).weigh()

    def tell_namesakes_apart(self, vigilance: float | None) -> None:
        block = form_blocks(self.draft)
        is_open = (block != AMBIGUOUS) & (self.draft.pinned < len(self.draft.known))  # no identifier has decided it
        if not (np.bincount(block + 1)[block[is_open] + 1] > 1).any():
            return
        blocks = Blocks.of(self.draft, self.window, block, self._context(block), self.insist)
        if len(blocks.block):
            posterior = Posterior(Clustering.of(blocks, self.models, vigilance))
            Splitting(self.draft, posterior, self.insist, self.rows.is_bare and not self.lifts.any()).carry_out()

    def settle_short_forms(self) -> None:
        """Twice, since those that are settled first are context for the others."""
        for is_last in (False, True):
            unsettled = self.draft.unsettled()
            if unsettled.lengths.any() and (self.lifts.any() or self.lifetimes.active.any()):
                ShortForms(self.draft, self._rows(), unsettled).settle(rank=is_last)

    def _rows(self) -> Rows:
        person, appearances = self.draft.person.copy(), self._appearances()
        repeats = 1 - appearances.nnz / (np.count_nonzero(person != AMBIGUOUS) + 1)
        profiles = Profiles(self._context(person), appearances, self._debuts(), repeats)
        return Rows(profiles, self.lifetimes, self.window, person)

    def _context(self, person: Index) -> Context:
        company = person if self.lifts[0] else np.full_like(person, AMBIGUOUS)
        return Context([self._people(company), *self.texts], self.lifts)

    def _people(self, person: Index) -> PeopleKind:
        """`person` is each mention's. An ambiguous one is nobody's company."""
        persons, linked = tuple(self.draft.persons), person != AMBIGUOUS
        shape = len(self.rows), len(persons)
        return PeopleKind.of(self.window[linked], person[linked], shape, lambda at: persons[at].display)

    def _appearances(self) -> Matrix:
        linked = self.draft.person != AMBIGUOUS
        return incidence(self.draft.person[linked], self.window[linked], (len(self.draft.persons), len(self.rows)))

    def _debuts(self) -> Index:
        return debuts(self.draft.mentions, self.draft.person, len(self.draft.persons))

    def _pairs(self, most: int) -> tuple[Index, Index, Index]:
        """Some persons, each with two of its windows. A person's pairs stand together."""
        seen = Recurrences.of(self._appearances(), self._debuts())
        at = np.flatnonzero(lots(seen.debut, seen.window, 1) * (seen.size // PAIRS_A_PERSON + 1) < 1)
        at = at[lowest(lots(seen.debut[at], seen.window[at]), 2 * most)]
        person, window, debut, first, size = (each[at] for each in seen)
        ahead = 1 + (lots(debut, window, 2) * (size - 1)).astype(int)
        other = seen.window[first + (at - first + ahead) % size]
        pair = paired(np.minimum(window, other), np.maximum(window, other))
        once = np.sort(np.unique(pair, return_index=True)[1])[:most]  # two colleagues may show the same two rows
        once = once[np.argsort(debut[once], kind="stable")]
        return person[once], window[once], other[once]


def _lift(kind: Kind, pairs: tuple[Index, Index, Index], step: int) -> float:
    """Of many kinds, each is first tried on a few of the pairs. Some pass that by chance, so all pairs confirm it."""
    if len(pairs[0]) < 2 or (step > 1 and not lift(kind, *(one[::step] for one in pairs))):
        return 0.0
    return lift(kind, *pairs)

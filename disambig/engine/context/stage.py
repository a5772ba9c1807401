"""The stage's steps, in order."""

from collections.abc import Sequence

import numpy as np

from disambig.engine.constraints import Constraints, Namesakes, Settings
from disambig.engine.context.answers import Answers
from disambig.engine.context.bearers import usual_names
from disambig.engine.context.draft import Draft
from disambig.engine.context.eras import era_splits
from disambig.engine.context.evidence import Profiles, Trials
from disambig.engine.context.features import Features, as_features, of_text, people
from disambig.engine.context.identified import decide
from disambig.engine.context.identifiers import find_identifiers
from disambig.engine.context.pools import Pools, contested_mentions
from disambig.engine.context.scenes import Scenes
from disambig.engine.context.short_forms import Judge, settle
from disambig.engine.context.splitting import Splitting
from disambig.engine.context.variants import weigh_variants
from disambig.engine.context.weighting import contexts_of
from disambig.engine.namesakes.commonness import namesakes_expected
from disambig.engine.namesakes.grouping import VIGILANCE
from disambig.engine.namesakes.matrices import Index, Mask, incidence
from disambig.engine.namesakes.telling import tell_apart
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.table import Table

ENOUGH_TRIALS = 300


def use_context(
    tables: Sequence[Table],
    proposal: Proposal,
    constraints: Constraints,
    settings: Settings,
    vigilance: float | None = VIGILANCE,
) -> Proposal:
    """Improve a proposal that was linked by names alone. No `vigilance` leaves out the ART1 stage."""
    if not len(proposal.mentions):
        return proposal
    scenes, answers, draft = (
        Scenes.around(tables, proposal.mentions),
        Answers.of(constraints, proposal),
        Draft(proposal),
    )
    may_split = settings.namesakes != Namesakes.KEEP
    decided = _follow_identifiers(draft, scenes, answers, may_split)
    stage = _Stage(draft, scenes, answers, insist=settings.namesakes == Namesakes.SPLIT)
    if stage.lift.any():
        contested = contested_mentions(draft, answers)
        stage.settle_the_clear(np.setdiff1d(draft.ambiguous, contested, assume_unique=True), decided)
        if may_split:
            stage.ask_about_eras(decided)
            stage.tell_namesakes_apart(contested, decided, vigilance)
        stage.settle_the_rest()
    return draft.finished()


def _follow_identifiers(draft: Draft, scenes: Scenes, answers: Answers, may_split: bool) -> Mask:
    """Say of each person, and last of none, whether an identifying column has decided who it is."""
    identified = np.zeros(len(draft.person), dtype=bool)
    for identifier in find_identifiers(scenes, draft):
        decide(draft, identifier, answers, may_split)
        identified[identifier.mentions] = True
    decided = np.zeros(len(draft.persons) + 1, dtype=bool)
    decided[draft.person[identified & (draft.person != AMBIGUOUS)]] = True
    return decided


class _Stage:
    """The steps that rest on the kinds of context that predict something in this file."""

    def __init__(self, draft: Draft, scenes: Scenes, answers: Answers, insist: bool) -> None:
        self.draft, self.scenes, self.answers, self.insist = draft, scenes, answers, insist
        self.kinds = list(of_text(scenes))  # all but people, who change from step to step
        trials = Trials.on(self._profiles())
        # A user who asks for splits gets them also from a file that is too small to measure.
        lift = np.ones(len(trials.lift)) if insist and trials.mentions < ENOUGH_TRIALS else trials.lift
        kept = [at for at in range(1, len(lift)) if lift[at]]
        self.kinds, self.lift = [self.kinds[at - 1] for at in kept], lift[[0, *kept]]
        self.weights = trials.weights[[0, *kept, -1]] if trials.lift.any() else np.zeros(0)
        # Real rivals are often relatives, so faint context would only upset what the names say.
        self.is_faint = trials.mentions >= ENOUGH_TRIALS and trials.is_faint

    def settle_the_clear(self, mentions: Index, decided: Mask) -> None:
        """What is settled here is context for the later steps."""
        if self.weights.any():
            judge = self._judge()
            if not self.is_faint:
                settle(self.draft, judge, mentions, self.answers.unknowable, rank=False)
            weigh_variants(self.draft, judge, self.answers, decided, join=not self.is_faint)

    def settle_the_rest(self) -> None:
        if self.weights.any() and not self.is_faint:
            settle(self.draft, self._judge(), self.draft.ambiguous, self.answers.unknowable, rank=True)

    def ask_about_eras(self, decided: Mask) -> None:
        for years in (field.years for field in self.scenes.fields if field.years is not None):
            for split in era_splits(self.draft, self.scenes, years):
                if not decided[split.person] and not self.answers.was_vouched_for(split.person):
                    self.draft.splits.append(split)

    def tell_namesakes_apart(self, contested: Index, decided: Mask, vigilance: float | None) -> None:
        draft = self.draft
        pools = Pools.of(draft, self.scenes, self.answers, contested, decided)
        if not len(pools.pool):
            return
        features = self._features(pools.by_name)
        contexts = contexts_of(pools, draft.persons, features, self.lift)
        names = usual_names(draft.persons, draft.mentions, pools.mentions, pools.pool[pools.context])
        share = features.scenes_with / len(self.scenes)
        listed = [at for at, one in enumerate(self.answers.known) if one.has_namesake and one.members]
        told = tell_apart(
            contexts, pools.known, np.isin(pools.known, listed), namesakes_expected(names), share, vigilance
        )
        if len(told.examined):
            Splitting(draft, pools, told, self.answers, features, self.insist).carry_out()

    def _judge(self) -> Judge:
        draft, profiles = self.draft, self._profiles()
        hidden = as_features(draft.mentions, draft.person, len(draft.persons))
        repeats = 1 - profiles.appearances.nnz / np.count_nonzero(draft.person != AMBIGUOUS)
        return Judge(profiles, self.weights, self.scenes.of, hidden, min(1, 0.05 + 20 * repeats))

    def _features(self, person: Index) -> Features:
        return Features([people(self.scenes, person, self.draft.persons), *self.kinds])

    def _profiles(self) -> Profiles:
        linked = self.draft.person != AMBIGUOUS
        shape = len(self.draft.persons), len(self.scenes)
        appearances = incidence(self.draft.person[linked], self.scenes.of[linked], shape)
        return Profiles(self._features(self.draft.person), appearances)

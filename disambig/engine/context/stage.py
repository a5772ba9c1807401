"""The stage's steps, in order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from disambig.engine.constraints import Constraints, Namesakes, Settings
from disambig.engine.context.answers import Answers
from disambig.engine.context.draft import Draft
from disambig.engine.context.evidence import Profiles, Trials
from disambig.engine.context.features import Features, Kind, of_text, people
from disambig.engine.context.identified import decide
from disambig.engine.context.identifiers import find_identifiers
from disambig.engine.context.pools import Pools, contexts_of, feature_weights
from disambig.engine.context.scenes import Scenes
from disambig.engine.context.short_forms import Judge, settle
from disambig.engine.context.splitting import Splitting
from disambig.engine.names import Floats
from disambig.engine.namesakes.commonness import namesakes_expected
from disambig.engine.namesakes.grouping import VIGILANCE
from disambig.engine.namesakes.matrices import Mask, incidence
from disambig.engine.namesakes.telling import tell_apart
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.table import Table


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
    identified = np.zeros(len(scenes.of), dtype=bool)
    for identifier in find_identifiers(scenes, draft):
        decide(draft, identifier, answers, may_split=settings.namesakes != Namesakes.KEEP)
        identified[identifier.mentions] = True

    stage = _Stage(scenes, answers, draft, list(of_text(scenes)), insist=settings.namesakes == Namesakes.SPLIT)
    if stage.weigh_kinds():
        stage.settle_short_forms(rank=False)
        if settings.namesakes != Namesakes.KEEP:
            stage.tell_namesakes_apart(identified, vigilance)
        stage.settle_short_forms(rank=True)
    return draft.finished()


@dataclass
class _Stage:
    scenes: Scenes
    answers: Answers
    draft: Draft
    kinds: list[Kind]  # all but people, who change from step to step
    insist: bool

    def weigh_kinds(self) -> bool:
        """Drop the kinds that predict nothing here, and say whether any is left."""
        trials = Trials.on(self._profiles())
        lift = trials.lift if trials.lift.any() or not self.insist else np.ones(len(trials.lift))
        kept = np.flatnonzero(lift[1:]) + 1
        self.kinds = [self.kinds[at - 1] for at in kept.tolist()]
        self.lift: Floats = lift[[0, *kept]]
        self.weights: Floats = trials.weights[[0, *kept, -1]] if trials.lift.any() else np.zeros(len(kept) + 2)
        return bool(lift.any())

    def settle_short_forms(self, rank: bool) -> None:
        draft, mentions = self.draft, self.draft.ambiguous
        if len(mentions) and self.weights.any():
            profiles = self._profiles()
            hidden = len(draft.persons) + draft.mentions.spelling
            repeats = 1 - profiles.appearances.nnz / (len(draft.person) - len(mentions))
            judge = Judge(profiles, self.weights, self.scenes.of, hidden, min(1, 0.05 + 20 * repeats))
            settle(draft, judge, mentions, self.answers.unknowable, rank)

    def tell_namesakes_apart(self, identified: Mask, vigilance: float | None) -> None:
        draft, features = self.draft, self._features()
        decided = np.zeros(len(draft.persons) + 1, dtype=bool)
        decided[draft.person[identified]] = True
        decided[AMBIGUOUS] = False
        pools = Pools.of(draft, self.scenes, self.answers, decided)
        if not len(pools.pool):
            return
        contexts = contexts_of(draft, pools, features, feature_weights(features, self.lift))
        expected = namesakes_expected([person.name for person in draft.persons])
        told = tell_apart(contexts, pools.known, expected, features.scenes_with / len(self.scenes), vigilance)
        if len(told.examined):
            Splitting(draft, pools, told, self.answers, features, self.insist).carry_out()

    def _features(self) -> Features:
        return Features([people(self.scenes, self.draft.person, self.draft.persons), *self.kinds])

    def _profiles(self) -> Profiles:
        linked = self.draft.person != AMBIGUOUS
        shape = len(self.draft.persons), len(self.scenes)
        return Profiles(self._features(), incidence(self.draft.person[linked], self.scenes.of[linked], shape))

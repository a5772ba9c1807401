"""Pools: the mentions of one name, whose contexts are compared to see how many people they are."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from disambig.engine.context.answers import Answers
from disambig.engine.context.draft import Draft
from disambig.engine.context.features import Features
from disambig.engine.context.scenes import Scenes
from disambig.engine.mentions.lexicon import fold
from disambig.engine.names import Floats, Name
from disambig.engine.namesakes.matrices import Index, Mask, paired, row_of, unit, values_at, with_values
from disambig.engine.namesakes.merging import FREE, Contexts
from disambig.engine.proposal import AMBIGUOUS

RARITY = 1.5  # the power of a feature's inverse frequency
COMPANY = 2.0  # how much more a person in the row counts than a word as rare
SAMPLE = 5000


@dataclass(frozen=True)
class Pools:
    """A pool has its first person's number. Its mentions in one scene are one context."""

    mentions: Index
    context: Index  # for each of `mentions`
    pool: Index  # for each context, ascending
    scene: Index
    known: Index

    @classmethod
    def of(cls, draft: Draft, scenes: Scenes, answers: Answers, decided: Mask) -> "Pools":
        pool = _pool_of_mentions(draft, answers)
        mentions = np.flatnonzero((pool != AMBIGUOUS) & ~answers.unknowable & ~decided[draft.person])
        pool, scene, known = pool[mentions], scenes.of[mentions], answers.owner[mentions]
        # Two known persons in one scene stay two contexts.
        place = np.where(known == FREE, scene, len(scenes) + mentions)
        _, first, context = np.unique(paired(pool, place), return_index=True, return_inverse=True)
        return cls(mentions, context, pool[first], scene[first], known[first])


def _pool_of_mentions(draft: Draft, answers: Answers) -> Index:
    """Its person's; but known namesakes share one, with the mentions that the name leaves open between them."""
    bearers = defaultdict(list)
    for at, person in enumerate(draft.persons if answers.known else ()):
        bearers[_key(person.name)].append(at)
    shared = {
        key: persons
        for key, persons in bearers.items()
        if sum(at in answers.known for at in persons) > 1 or any(map(answers.has_namesake, persons))
    }
    if not shared:
        return draft.person
    pool = np.append(np.arange(len(draft.persons)), AMBIGUOUS)
    for persons in shared.values():
        pool[persons] = persons[0]
    written = np.array([shared.get(_key(spelling.name), [AMBIGUOUS])[0] for spelling in draft.mentions.spellings])
    return np.where(draft.person == AMBIGUOUS, written[draft.mentions.spelling], pool[draft.person])


def _key(name: Name) -> tuple[str, ...]:
    return tuple(map(fold, name[:4]))


def feature_weights(features: Features, lift: Floats) -> Floats:
    rarity = np.log((features.seen.shape[0] + 1) / np.maximum(features.scenes_with, 1)) ** RARITY
    return rarity * lift[features.kind] * np.where(features.kind == 0, COMPANY, 1)  # type: ignore[no-any-return]


def contexts_of(draft: Draft, pools: Pools, features: Features, weights: Floats) -> Contexts:
    """What stands around each pool's mentions, without the name itself, which namesakes share."""
    seen = features.seen[pools.scene]
    pool = pools.pool[row_of(seen)]
    foreign = (weights[seen.indices] > 0) & (seen.indices != pool)
    if (naming := features.naming(draft.persons)).nnz:
        foreign &= values_at(naming, pool, seen.indices) == 0
    sample = features.seen[:: features.seen.shape[0] // SAMPLE + 1]
    average = unit(with_values(sample, weights[sample.indices])).sum(axis=0)
    return Contexts(with_values(seen, foreign), pools.pool, weights, average / (np.linalg.norm(average) or 1))

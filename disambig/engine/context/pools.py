"""Pools: the mentions of one name, whose contexts are compared to see how many people they are."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from disambig.engine.context.answers import Answers
from disambig.engine.context.draft import Draft
from disambig.engine.context.scenes import Scenes
from disambig.engine.lexicon import fold
from disambig.engine.names import Name
from disambig.engine.namesakes.matrices import Index, Mask
from disambig.engine.namesakes.merging import FREE
from disambig.engine.numbering import distinct_pairs
from disambig.engine.proposal import AMBIGUOUS

SWAMPING, SWAMPING_LEAST = 3, 10  # a spelling this much more frequent than its candidates may be other people too


@dataclass(frozen=True)
class Pools:
    """A pool has its first person's number. Its mentions in one scene are one context."""

    mentions: Index
    context: Index  # for each of `mentions`
    pool: Index  # for each context, ascending
    scene: Index
    known: Index  # for each context: the person that must keep it, or FREE
    shared: Mask  # for each pool: whether its name is known to be several people's
    by_name: Index  # for each mention of the file: its pool, or else its person. Answers on namesakes leave it as it is

    @classmethod
    def of(cls, draft: Draft, scenes: Scenes, answers: Answers, contested: Index, decided: Mask) -> "Pools":
        pool_of, shared = _pool_of_persons(draft, answers, contested, decided)
        pool = pool_of[draft.person]
        pool[contested] = [pool_of[draft.offers[at][0].person] for at in contested.tolist()]
        # In a shared pool, a person whom the name alone sets apart keeps all its mentions.
        is_apart = shared.copy()
        is_apart[: len(answers.known)] &= ~np.array([one.has_namesake for one in answers.known], dtype=bool)
        known = np.where(is_apart[draft.person], draft.person, answers.owner)
        by_name = np.where(pool == AMBIGUOUS, draft.person, pool)
        mentions = np.flatnonzero((pool != AMBIGUOUS) & ~answers.unknowable)
        pool, scene, known = pool[mentions], scenes.of[mentions], known[mentions]
        place = np.where(known == FREE, scene, len(scenes) + mentions)  # two persons in one scene stay two contexts
        first, context = distinct_pairs(pool, place)
        return cls(mentions, context, pool[first], scene[first], known[first], shared, by_name)


def _pool_of_persons(draft: Draft, answers: Answers, contested: Index, decided: Mask) -> tuple[Index, Mask]:
    """Each person's pool and whether that is shared, with a last entry for no person."""
    pool = np.where(decided, AMBIGUOUS, np.append(np.arange(len(draft.persons)), AMBIGUOUS))
    shared = np.zeros(len(pool), dtype=bool)
    shared[: len(answers.known)] = [person.has_namesake for person in answers.known]
    for offer in {id(draft.offers[at]): draft.offers[at] for at in contested.tolist()}.values():
        persons = [candidate.person for candidate in offer]
        if not decided[persons].any():
            pool[np.isin(pool, pool[persons])], shared[persons] = pool[persons].min(), True
    return pool, shared


def contested_mentions(draft: Draft, answers: Answers) -> Index:
    """Ambiguous mentions that are clustered with their candidates, since they may well be someone else again."""
    return np.array(sorted(_contested(draft, answers)), dtype=np.intp)


def _contested(draft: Draft, answers: Answers) -> Iterator[int]:
    sizes = np.bincount(draft.person + 1, minlength=len(draft.persons) + 1)[1:].tolist()
    by_offer: dict[int, list[int]] = {}
    for at in np.flatnonzero((draft.person == AMBIGUOUS) & ~answers.unknowable).tolist():
        by_offer.setdefault(id(draft.offers[at]), []).append(at)
    for mentions in by_offer.values():
        offer, name = draft.offers[mentions[0]], draft.mentions.spellings[draft.mentions.spelling[mentions[0]]].name
        if not (offer and name.first and name.last):
            continue
        swamps = len(mentions) >= SWAMPING_LEAST and len(mentions) > SWAMPING * sum(sizes[one.person] for one in offer)
        bearers = [one.person for one in offer if answers.are_known(one.person)] if answers.known else []
        bearers = [person for person in bearers if _key(draft.persons[person].name) == _key(name)]
        if swamps or len(bearers) > 1 or any(map(answers.has_namesake, bearers)):
            yield from mentions


def _key(name: Name) -> tuple[str, str]:
    return fold(name.first), fold(name.last)

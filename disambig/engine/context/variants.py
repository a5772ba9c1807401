"""Two persons with similar names: their rows make it more or less likely that they are one."""

import numpy as np

from disambig.engine.context.answers import Answers
from disambig.engine.context.draft import Draft
from disambig.engine.context.short_forms import Judge
from disambig.engine.namesakes.matrices import Index, Mask, best_of, members, totals
from disambig.engine.proposal import Duplicate

TRUST = 0.8  # relatives have similar names and similar rows
WEAKEST, STRONGEST = -1.5, 6.0  # log likelihood ratios
SURE = 0.9
MOST = 0.75  # for a pair that is left to an expert: those that rows alone make likelier are often relatives
SLIP = 2  # a spelling with more mentions is established, and is only asked about
SAMPLE = 20


def weigh_variants(draft: Draft, judge: Judge, answers: Answers, decided: Mask, join: bool) -> None:
    """Re-weigh the possible duplicates, and if asked, join the rare spellings that their rows leave in no doubt."""
    own = members(draft.person + 1, len(draft.persons) + 1)[1:]
    pairs = {
        at: pair[:2] if len(own[pair.person]) <= len(own[pair.other]) else (pair.other, pair.person)
        for at, pair in enumerate(draft.duplicates)
        if all(len(own[person]) and not decided[person] for person in pair[:2])
    }
    if not pairs:
        return
    pair = np.repeat(np.arange(len(pairs)), [len(own[smaller][:SAMPLE]) for smaller, _ in pairs.values()])
    mentions = np.concatenate([own[smaller][:SAMPLE] for smaller, _ in pairs.values()])
    person = np.array([larger for _, larger in pairs.values()])[pair]
    logs = np.log(judge.ratios(mentions, person)[0])
    evidence = TRUST * (totals(pair, logs, 0) / np.bincount(pair)).clip(WEAKEST, STRONGEST)
    meet = totals(pair, judge.profiles.includes(person, judge.scene[mentions]), 0) > 0
    best = best_of(pair, logs)
    reasons = judge.reasons(mentions[best], person[best])
    for at, log, reason in zip(pairs, np.where(meet, np.minimum(evidence, 0), evidence).tolist(), reasons, strict=True):
        draft.duplicates[at] = _weighed(draft.duplicates[at], log, reason)
    if join:
        _join_sure(draft, answers, own, [(*pairs[at], draft.duplicates[at]) for at in pairs])
    for at in pairs:
        draft.duplicates[at] = draft.duplicates[at]._replace(probability=min(draft.duplicates[at].probability, MOST))


def _join_sure(draft: Draft, answers: Answers, own: list[Index], pairs: list[tuple[int, int, Duplicate]]) -> None:
    heirs: dict[int, dict[int, float]] = {}
    touched = set()
    for smaller, larger, pair in sorted(pairs, key=lambda entry: -entry[2].probability):
        rare, usual = draft.persons[smaller], draft.persons[larger]
        is_slip = len(own[smaller]) <= SLIP and not answers.are_known(smaller) and rare.name.suffix == usual.name.suffix
        # One `Jiawei Han` may name a few `J. Han`, but not hundreds.
        is_fuller = _is_initials(usual.name.first) and not _is_initials(rare.name.first)
        may_name = len(own[larger]) <= SAMPLE and not answers.are_known(larger)
        is_free = smaller not in touched and larger not in heirs
        if pair.probability >= SURE and is_slip and is_free and (may_name or not is_fuller):
            draft.persons[larger] = rare if is_fuller else usual
            _join(draft, own[smaller], larger, pair)
            heirs[smaller] = {larger: 1.0}
            touched |= {smaller, larger}
    draft.hand_on(heirs)


def _is_initials(given: str) -> bool:
    return not any(map(str.islower, given))


def _weighed(pair: Duplicate, log_ratio: float, reason: str) -> Duplicate:
    weight = pair.probability * np.exp(log_ratio)
    reasons = (*pair.reasons, reason) if reason and log_ratio > 0 else pair.reasons
    return pair._replace(probability=float(weight / (weight + 1 - pair.probability)), reasons=reasons)


def _join(draft: Draft, mentions: Index, person: int, pair: Duplicate) -> None:
    draft.link(mentions, person, SURE, lambda: ["; ".join(pair.reasons)] * len(mentions))

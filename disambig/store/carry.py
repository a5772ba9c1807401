"""What a new proposal takes over from the generation before it: ids, pinned mentions, traces and answered questions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from disambig.engine.proposal import AMBIGUOUS, Duplicate, Proposal
from disambig.models import Status
from disambig.store.constraints import Lessons
from disambig.store.ids import Roster, carry_ids
from disambig.store.pins import pin, relink
from disambig.store.previous import Earlier, Previous
from disambig.store.tables import Source
from disambig.store.traces import Trace


class Carried(NamedTuple):
    proposal: Proposal
    successors: dict[str, str]  # of each id that the engine has merged away
    traces: dict[str, list[Trace]]


def carry(proposal: Proposal, source: Source, previous: Previous, lessons: Lessons) -> Carried:
    if not previous.persons and not previous.mentions:
        return Carried(proposal, {}, {})
    roster = carry_ids(proposal, source, previous, lessons)
    moved = [one for one in previous.mentions if one.link != one.proposed and one.link.status != Status.AMBIGUOUS]
    proposal = pin(relink(proposal, roster, lessons.traced), source, roster, [*lessons.held, *moved])
    asked = {frozenset(duplicate[:2]) for duplicate in proposal.duplicates}
    answered = [one for one in _answered_duplicates(roster) if frozenset(one[:2]) not in asked and one[0] != one[1]]
    proposal = replace(proposal, persons=roster.persons, duplicates=[*proposal.duplicates, *answered])
    return Carried(proposal, roster.successors, _traces(proposal, source, previous, lessons.held))


def _traces(proposal: Proposal, source: Source, previous: Previous, held: list[Earlier]) -> dict[str, list[Trace]]:
    """One for each person who is left without mentions, and one for each held mention that has gone."""
    mentioned = {proposal.persons[at].id for at in np.unique(proposal.person).tolist() if at != AMBIGUOUS}
    traces = defaultdict(list)
    for key, earlier in previous.traces.items():
        traces[key] = [trace for trace in earlier if key not in mentioned or not trace.span(source)]
    for one in held:
        if one.link.person and one.link == one.proposed and not source.span(previous.anchor(one)):
            traces[one.link.person].append(Trace.at(previous.source, one.span, one.whole))
    lost = defaultdict(list)
    for one in previous.mentions:
        if (owner := one.proposed.person) and owner not in mentioned and one.link.person == previous.standing(owner):
            lost[owner].append(one)
    for key, mentions in lost.items():
        surest = max(mentions, key=lambda one: (one.confidence, len(one.whole)))
        traces[key].append(Trace.at(previous.source, surest.span, surest.whole, len(mentions)))
    return traces


def _answered_duplicates(roster: Roster) -> Iterator[Duplicate]:
    """The engine no longer asks these, but an undo should bring them back at once."""
    for question in roster.previous.answered_duplicates:
        pair = [person.key for person in (question.person, question.other) if person and person.key in roster.position]
        if len(pair) == 2:
            yield Duplicate(
                roster.find(pair[0]), roster.find(pair[1]), question.data["probability"], question.data["reasons"]
            )

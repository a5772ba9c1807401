"""What a new proposal takes over from the generation before it: ids, and the ground that decisions stand on.

The engine builds the experts' answers into its proposal. Stored like that, they could no longer be undone. So a
mention that a decision has moved keeps the proposal that it was answered against, and the decision is laid over it
again. What the engine has learnt shows in the other mentions.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from disambig.engine.ids import free_id
from disambig.engine.names import Mentions, Name, Span, Spelling, whole
from disambig.engine.proposal import AMBIGUOUS, Candidate, Duplicate, Person, Proposal
from disambig.models import Status
from disambig.runs.constraints import Lessons
from disambig.runs.previous import Earlier, Previous
from disambig.runs.tables import Source


@dataclass
class Roster:
    """The new generation's persons, to which earlier ones are added as something needs them."""

    previous: Previous
    persons: list[Person]
    successors: dict[str, str] = field(default_factory=dict)  # of those whom the engine has merged

    def __post_init__(self) -> None:
        self.position = {person.id: at for at, person in enumerate(self.persons)}

    def keep(self, key: str) -> int:
        """The position of an earlier person, as it was proposed."""
        name, first, middle, last, suffix, other_names, successor = self.previous.persons[key].proposed
        person = Person(Name(first, middle, last, suffix), name, tuple(other_names), key)
        at = self.position.setdefault(key, len(self.persons))
        self.persons[at : at + 1] = [person]
        if successor:
            self.successors[key] = successor
            self.find(successor)
        return at

    def find(self, key: str) -> int:
        """The position of whoever an earlier key stands for."""
        if key not in self.position:
            self.keep(key)
        return self.find(self.successors[key]) if key in self.successors else self.position[key]


def carry(proposal: Proposal, source: Source, previous: Previous, lessons: Lessons) -> tuple[Proposal, dict[str, str]]:
    """The proposal to store, and the successor of each id that the engine has merged away."""
    if not previous.persons and not previous.mentions:
        return proposal, {}
    roster = _carry_ids(proposal, source, previous, lessons.named)
    moved = [one for one in previous.mentions if one.link != one.proposed and one.link.status != Status.AMBIGUOUS]
    proposal = _pin(proposal, source, roster, [*lessons.held, *moved])
    asked = {frozenset(duplicate[:2]) for duplicate in proposal.duplicates}
    answered = [one for one in _answered_duplicates(roster) if frozenset(one[:2]) not in asked and one[0] != one[1]]
    return replace(proposal, persons=roster.persons, duplicates=[*proposal.duplicates, *answered]), roster.successors


def _carry_ids(proposal: Proposal, source: Source, previous: Previous, named: Collection[str]) -> Roster:
    """Each earlier id goes to the person with the most of its mentions, or redirects there if that one has an id."""
    keys = {at: person.id for at, person in enumerate(proposal.persons) if person.id in named}
    keys = {at: key for at, key in keys.items() if not previous.persons[key].successor}
    taken = set(keys.values())
    heirs: dict[str, int] = {}
    shared = _shared_mentions(proposal, source, previous)
    for at, key in sorted(shared, key=lambda pair: (pair[1] not in named, -shared[pair])):
        heirs.setdefault(key, at)
        if at not in keys and key not in taken:
            keys[at] = key
            taken.add(key)
    redirected = [key for key, person in previous.persons.items() if person.proposed[-1]]
    absorbed = {key: at for key, at in heirs.items() if key not in taken and key not in named}
    taken.update(previous.persons.keys() if heirs else [*named, *redirected])
    persons = []
    for at, person in enumerate(proposal.persons):
        key = keys.get(at) or (free_id(person.id, taken) if person.id in taken else person.id)
        taken.add(key)
        persons.append(replace(person, id=key))
    roster = Roster(previous, persons, {key: persons[at].id for key, at in absorbed.items()})
    for key in [*absorbed, *redirected, *sorted(named)]:
        roster.keep(key)
    return roster


def _shared_mentions(proposal: Proposal, source: Source, previous: Previous) -> Counter[tuple[int, str]]:
    """How many mentions each new person has of each earlier one."""
    before = previous.source.loaded
    owners = {
        (before[table].row_keys[row], before[table].columns[column].key, whole(one.text, one.name)): one.link.person
        for one in previous.mentions
        for table, row, column, _, _ in [one.span]
    }
    mentions, now = proposal.mentions, source.loaded
    arrays = (mentions.table, mentions.row, mentions.column, mentions.spelling, proposal.person)
    return Counter(
        (person, key)
        for table, row, column, spelling, person in zip(*(array.tolist() for array in arrays), strict=True)
        if person != AMBIGUOUS
        and (
            key := owners.get(
                (now[table].row_keys[row], now[table].columns[column].key, mentions.spellings[spelling].whole)
            )
        )
    )


def _pin(proposal: Proposal, source: Source, roster: Roster, pinned: Sequence[Earlier]) -> Proposal:
    """Give these mentions the links that they were proposed with, and put back those that the engine has dropped."""
    previous = roster.previous
    placed = {span: one for one in pinned if (span := source.span(previous.anchor(one)))}
    positions = _overlapping(proposal.mentions, placed)
    dropped = [span for span, one in placed.items() if span not in positions and one.proposed.status != Status.ABSENT]
    positions |= {span: at for at, span in enumerate(dropped, len(proposal.mentions))}
    mentions = _extended(
        proposal.mentions, dropped, [Spelling(placed[span].text, placed[span].name) for span in dropped]
    )
    person, confidence = np.resize(proposal.person, len(mentions)), np.resize(proposal.confidence, len(mentions))
    reasons, candidates = [*proposal.reasons, *[""] * len(dropped)], dict(proposal.candidates)
    for span, at in positions.items():
        one = placed[span]
        confidence[at], reasons[at] = one.confidence, one.reason
        candidates.pop(at, None)
        person[at] = roster.find(one.proposed.person) if one.proposed.person else AMBIGUOUS
        if not one.proposed.person:
            candidates[at] = tuple(
                Candidate(roster.find(key), probability, tuple(why))
                for key, probability, why in previous.candidates.get(one.id, ())
            )
    return replace(
        proposal, mentions=mentions, person=person, confidence=confidence, reasons=reasons, candidates=candidates
    )


def _overlapping(mentions: Mentions, spans: Collection[Span]) -> dict[Span, int]:
    near = np.flatnonzero(np.isin(mentions.row, [span.row for span in spans]))
    arrays = (mentions.table, mentions.row, mentions.column, mentions.start, mentions.end)
    in_cell = defaultdict(list)
    for at, table, row, column, start, end in zip(near.tolist(), *(a[near].tolist() for a in arrays), strict=True):
        in_cell[table, row, column].append((start, end, at))
    best = {
        span: max(
            ((min(end, span.end) - max(start, span.start), at) for start, end, at in in_cell[span[:3]]), default=(0, 0)
        )
        for span in spans
    }
    return {span: at for span, (shared, at) in best.items() if shared > 0}


def _extended(mentions: Mentions, spans: Sequence[Span], spellings: Sequence[Spelling]) -> Mentions:
    rows = [(*span, at) for at, span in enumerate(spans, len(mentions.spellings))]
    added = np.array(rows, np.int32).reshape(-1, 6).T
    arrays: dict[str, Any] = {
        name: np.append(getattr(mentions, name), more)
        for name, more in zip((*Span._fields, "spelling"), added, strict=True)
    }
    return replace(mentions, **arrays, spellings=[*mentions.spellings, *spellings])


def _answered_duplicates(roster: Roster) -> Iterator[Duplicate]:
    """The engine no longer asks these, but an undo should bring them back at once."""
    for question in roster.previous.answered_duplicates:
        pair = [person.key for person in (question.person, question.other) if person and person.key in roster.position]
        if len(pair) == 2:
            yield Duplicate(
                roster.find(pair[0]), roster.find(pair[1]), question.data["probability"], question.data["reasons"]
            )

"""Which person carries each earlier id.

An id remembers a few of its mentions, its traces, and goes to the person who has most of those. Of two ids that go to
one person the senior wins, and the other redirects to it. The outcome does not depend on the runs in between, so ids
come back when an upload is undone or a method is changed back. No id is ever forgotten.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from disambig.decisions.anchors import Member, Places, is_spelt
from disambig.engine.ids import free_id
from disambig.engine.numbering import order_of
from disambig.engine.proposal import AMBIGUOUS, Person
from disambig.engine.spans import NOWHERE, matching, spans_of
from disambig.index import Index

TRACES = 5  # that an id keeps among the present mentions
REMEMBERED = 20  # with those that have gone


@dataclass(frozen=True, eq=False)
class Earlier:
    person: Person
    successor: str
    traces: Sequence[Member]


@dataclass
class Ids:
    """The ids that the project has given out, the senior first."""

    earlier: dict[str, Earlier]
    places: Places
    _found: dict[str, list[int]] = field(default_factory=dict)  # for each id, the mentions at its traces

    def carry(self, index: Index) -> Index:
        """The known persons stand first in the index, and keep their ids."""
        self._found = self._locate(index)
        keys, heirs = self._claims(index)
        persons, taken = list(index.proposal.persons), {*self.earlier, *index.curated}
        for at, person in enumerate(persons):
            key = keys.get(at) or (free_id(person.id, taken) if person.id in taken else person.id)
            taken.add(key)
            persons[at] = person if key == person.id else person._replace(id=key)
        given = {*keys.values()}
        rest = {key: one for key, one in self.earlier.items() if key not in given}
        successors = {key: persons[heirs[key]].id if key in heirs else one.successor for key, one in rest.items()}
        return replace(
            index,
            proposal=replace(index.proposal, persons=[*persons, *(one.person for one in rest.values())]),
            successors={**index.successors, **{key: heir for key, heir in successors.items() if heir}},
            unlisted={*index.unlisted, *range(len(persons), len(persons) + len(rest))},
        )

    def by_seniority(self, index: Index) -> list[int]:
        """The positions of the carried index's persons. Of new ids, the most mentioned is the senior."""
        rank, persons = {key: at for at, key in enumerate(self.earlier)}, index.proposal.persons
        return sorted(range(len(persons)), key=lambda at: (rank.get(persons[at].id, len(rank)), -index.sizes[at]))

    def traces(self, index: Index, top_up: bool) -> dict[str, list[Member]]:
        """For the ids that have none with their person; with `top_up`, also too few. Known ids have their members."""
        proposal, mentions = index.proposal, index.proposal.mentions
        by_person = order_of(proposal.person + 1)[np.count_nonzero(proposal.person == AMBIGUOUS) :]
        owners, chosen, start = [], [], 0
        owner = proposal.person.tolist()
        for position, (person, size) in enumerate(zip(proposal.persons, index.sizes, strict=True)):
            found = [at for at in self._found.get(person.id, ()) if owner[at] == position]
            wanted = (top_up or not found) and person.id not in index.curated
            if wanted and (lacking := min(size, TRACES) - len(found)) > 0:
                picks = by_person[[start + (2 * at + 1) * size // (2 * lacking) for at in range(lacking)]].tolist()
                fresh = [at for at in picks if at not in found]
                owners += [person.id] * len(fresh)
                chosen += fresh
            start += size
        traces = {key: list(self.earlier[key].traces) if key in self.earlier else [] for key in set(owners)}
        for key, at, span in zip(owners, chosen, spans_of(mentions, np.array(chosen, int)), strict=True):
            traces[key].append(self.places.member(span, mentions.spellings[mentions.spelling[at]].name))
        return {key: [*own[:TRACES], *own[TRACES:][TRACES - REMEMBERED :]] for key, own in traces.items()}

    def _locate(self, index: Index) -> dict[str, list[int]]:
        mentions, remembered = index.proposal.mentions, self.places.remembered
        for own in self.earlier.values():
            if own not in remembered:
                remembered[own] = [(one, there) for one in own.traces if (there := self.places.find(one))]
        traces = [(key, one, there) for key, own in self.earlier.items() for one, there in remembered[own]]
        found = defaultdict(list)
        positions = matching(mentions, [span for _, _, (span, _) in traces]).tolist()
        for (key, trace, (_, edited)), at in zip(traces, positions, strict=True):
            if at != NOWHERE and (not edited or is_spelt(trace, mentions.spellings[mentions.spelling[at]])):
                found[key].append(at)
        return found

    def _claims(self, index: Index) -> tuple[dict[int, str], dict[str, int]]:
        """The id of each person who has an earlier one, and the person that each id leads to."""
        person, keys = index.proposal.person.tolist(), dict(enumerate(index.curated))
        moved = index.holding.where(lambda hold: hold.moved_by).tolist()  # such a mention takes no id along
        votes = {
            key: [person[at] for at in found if not moved[at] and person[at] != AMBIGUOUS]
            for key, found in self._found.items()
            if key not in index.curated
        }
        heirs = {key: max(own, key=own.count) for key, own in votes.items() if own}
        for key, heir in heirs.items():
            keys.setdefault(heir, key)
        return keys | self._by_name(index, keys, heirs), heirs

    def _by_name(self, index: Index, keys: dict[int, str], heirs: dict[str, int]) -> dict[int, str]:
        """An id whose mentions have all gone passes to a new person of the same name, if both or neither had any."""
        waiting = defaultdict(list)
        for key, one in reversed(self.earlier.items()):
            if key not in heirs and key not in index.curated:
                waiting[one.person.display, bool(one.traces)].append(key)
        passed = {}
        for at, (person, size) in enumerate(zip(index.proposal.persons, index.sizes, strict=True)):
            if at not in keys and (own := waiting.get((person.display, bool(size)))):
                passed[at] = own.pop()
        return passed

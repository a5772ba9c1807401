"""Which of a proposal's persons carries each earlier id."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from disambig.engine.ids import free_id
from disambig.engine.names import Name
from disambig.engine.proposal import AMBIGUOUS, Person, Proposal
from disambig.store.constraints import Lessons
from disambig.store.previous import Previous
from disambig.store.tables import Source

Pair = tuple[int, str]  # a new person's position and an earlier key


@dataclass
class Roster:
    """The new generation's persons. No id is forgotten: one without mentions stays, unlisted."""

    previous: Previous
    persons: list[Person]
    successors: dict[str, str] = field(default_factory=dict)  # of those whom the engine has merged

    def __post_init__(self) -> None:
        self.position = {person.id: at for at, person in enumerate(self.persons)}

    def keep(self, key: str) -> None:
        """Take an earlier person over as it was proposed."""
        name, first, middle, last, suffix, other_names, _ = self.previous.persons[key].proposed
        at = self.position.setdefault(key, len(self.persons))
        self.persons[at : at + 1] = [Person(Name(first, middle, last, suffix), name, tuple(other_names), key)]

    def find(self, key: str) -> int:
        """The position of whoever an earlier key stands for."""
        while key in self.successors:
            key = self.successors[key]
        if key not in self.position:
            self.keep(key)
        return self.position[key]


def carry_ids(proposal: Proposal, source: Source, previous: Previous, lessons: Lessons) -> Roster:
    """Each earlier id goes to the person with the most of its mentions, or redirects there if that one has an id.

    Only an expert's merge is final. An id that the engine has merged away comes back if it parts the persons again.
    """
    named = lessons.named
    keys = {at: person.id for at, person in enumerate(proposal.persons) if person.id in named}
    keys = {at: key for at, key in keys.items() if not previous.persons[key].successor}
    given = set(keys.values())
    heirs: dict[str, int] = {}
    claims = _claims(proposal, source, previous)
    for at, key in sorted(claims, key=lambda pair: (pair[1] not in named, -claims[pair])):
        if key not in lessons.withdrawn:
            heirs.setdefault(key, at)
            if at not in keys and key not in given:
                keys[at] = key
                given.add(key)
    roster = Roster(previous, _with_keys(proposal.persons, keys, previous, {*heirs, *named}))
    for key, person in previous.persons.items():
        if key in named:
            roster.keep(key)
        elif key not in roster.position and key not in lessons.withdrawn:
            roster.keep(key)
            successor = roster.persons[heirs[key]].id if key in heirs else person.proposed[-1]
            if successor and successor not in lessons.withdrawn:
                roster.successors[key] = successor
    return roster


def _with_keys(persons: list[Person], keys: dict[int, str], previous: Previous, claimed: set[str]) -> list[Person]:
    """The others keep the id of their founding mention, unless that has come to stand for somebody else."""
    taken, carried = set(previous.persons), []
    free = {(key, one.name) for key, one in previous.persons.items() if key not in claimed and not one.successor}
    for at, person in enumerate(persons):
        own = person.id not in taken or (person.id, person.display) in free
        key = keys.get(at) or (person.id if own else free_id(person.id, taken))
        taken.add(key)
        carried.append(replace(person, id=key))
    return carried


def _claims(proposal: Proposal, source: Source, previous: Previous) -> dict[Pair, float]:
    """How many mentions each new person has of each earlier one."""
    before, now, mentions = previous.source.loaded, source.loaded, proposal.mentions
    owners = {
        (before[table].row_keys[row], before[table].columns[column].key, one.whole): one.link.person
        for one in previous.mentions
        for table, row, column, _, _ in [one.span]
    }
    traced = defaultdict(list)
    for key, traces in previous.traces.items():
        for trace in traces:
            traced[trace.row, trace.column, trace.spelling].append((key, trace.size))
    spellings = [spelling.whole for spelling in mentions.spellings]
    arrays = (mentions.table, mentions.row, mentions.column, mentions.spelling, proposal.person)
    shared: Counter[Pair] = Counter()
    returning: dict[Pair, int] = {}
    for table, row, column, spelling, person in zip(*(array.tolist() for array in arrays), strict=True):
        if person != AMBIGUOUS:
            place = now[table].row_keys[row], now[table].columns[column].key, spellings[spelling]
            if owner := owners.get(place):
                shared[person, owner] += 1
            for key, size in traced.get(place, ()):
                returning[person, key] = size
    for (person, key), size in returning.items():
        # What a merged id has brought along is no claim to the id that it was merged into.
        if (pair := (person, previous.persons[key].proposed[-1])) in shared:
            shared[pair] = max(shared[pair] - size, 1)
    return {pair: _weight(previous, pair[1], size) for pair, size in returning.items()} | shared


def _weight(previous: Previous, key: str, size: int) -> float:
    """A trace counts for less than one mention. Among traces, an id that was merged away comes last."""
    return size / (size + 1) - bool(previous.persons[key].successor)

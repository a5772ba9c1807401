"""From mentions and constraints to a proposal."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.linking.answers import constancy, known_entries, lend, taught, vouch
from disambig.engine.linking.entries import Entry, gather
from disambig.engine.linking.forms import FormReader
from disambig.engine.linking.grouping import Grouping
from disambig.engine.linking.naming import Namer, display
from disambig.engine.linking.renamed import renamed
from disambig.engine.linking.spans import Locator
from disambig.engine.linking.words import words
from disambig.engine.names import Mentions
from disambig.engine.proposal import AMBIGUOUS, Candidate, Person, Proposal
from disambig.table import Table


def link(tables: Sequence[Table], mentions: Mentions, constraints: Constraints) -> Proposal:
    """Who is who by names alone. The known persons come first, in their order."""
    known, locator = constraints.persons, Locator(mentions)
    answered = {at: person for person, one in enumerate(known) for at in locator.locate(one.mentions)}
    linked = {at: person for person, one in enumerate(known) for at in locator.locate(one.members)}
    unknowable = [at for at in locator.locate(constraints.unknowable) if at not in answered]
    counts = np.bincount(np.delete(mentions.spelling, [*answered, *unknowable]), minlength=len(mentions.spellings))

    reader = FormReader([spelling.name for spelling in mentions.spellings] + [one.name for one in known])
    entries = gather(mentions.spellings, counts.tolist(), reader)
    listed = known_entries(known, reader)
    if known:
        held = _by_spelling(linked | answered, mentions)
        vouch(entries, known, mentions.spellings, _by_spelling(answered, mentions), held)
        lend(entries, listed)
    grouping = Grouping([*listed, *entries])
    namer = Namer(mentions.spellings, counts.tolist(), reader, grouping.index.comparer)
    persons = [*map(_as_known, known), *(namer.person(group.entries) for group in grouping.groups[len(known) :])]

    duplicates = [*grouping.duplicates, *renamed(grouping)]

    links = Links(mentions, entries, grouping)
    _keep_from_namesakes(links, known, linked)
    for at in unknowable:
        links.unsettle(at)
    for at, person in answered.items():
        links.settle(at, person, 1.0, "an expert's answer")
    return Proposal(mentions, persons, links.person, links.confidence, links.reasons, links.candidates, duplicates)


def _by_spelling(answered: dict[int, int], mentions: Mentions) -> dict[int, Counter[int]]:
    answers: dict[int, Counter[int]] = defaultdict(Counter)
    for at, person in answered.items():
        answers[int(mentions.spelling[at])][person] += 1
    return answers


def _as_known(known: KnownPerson) -> Person:
    return Person(known.name, display(known.name), tuple(map(display, known.other_names)), known.id)


class Links:
    """Each mention's link or candidates: at first those of its entry."""

    def __init__(self, mentions: Mentions, entries: list[Entry], grouping: Grouping) -> None:
        placed, constant = grouping.placements, constancy(entries)
        placements = [taught(placed[e], e.answers, constant) if e.answers else placed[e] for e in entries]
        entry_of = [0] * len(mentions.spellings)
        for number, entry in enumerate(entries):
            for at in entry.spellings:
                entry_of[at] = number
        which = np.array(entry_of, np.int32)[mentions.spelling]
        best = [found[0] if found else Candidate(AMBIGUOUS, 0.0) for found, _ in placements]
        certainty = np.array([spelling.certainty for spelling in mentions.spellings])[mentions.spelling]
        self.person = np.array([c[0].person if linked else AMBIGUOUS for c, linked in placements], np.int32)[which]
        self.confidence = np.array([candidate.probability for candidate in best])[which] * certainty
        self.reasons = np.array(["; ".join(candidate.reasons) for candidate in best], object)[which].tolist()
        ambiguous = np.flatnonzero(self.person == AMBIGUOUS)
        offered = [placements[number].candidates for number in which[ambiguous].tolist()]
        self.candidates = dict(zip(ambiguous.tolist(), offered, strict=True))

    def settle(self, at: int, person: int, confidence: float, reason: str) -> None:
        self.person[at], self.confidence[at], self.reasons[at] = person, confidence, reason
        self.candidates.pop(at, None)

    def unsettle(self, at: int) -> None:
        if (person := int(self.person[at])) != AMBIGUOUS:
            self.candidates[at] = (Candidate(person, float(self.confidence[at]), (self.reasons[at],)),)
            self.person[at] = AMBIGUOUS


def _keep_from_namesakes(links: Links, known: Sequence[KnownPerson], linked: dict[int, int]) -> None:
    """Names cannot tell known namesakes apart, but where each was linked before can."""
    names = [(words(one.name.first), words(one.name.last)) for one in known]
    bearers = Counter(names)
    for at, person in linked.items():
        if bearers[names[person]] > 1 and any(found.person == person for found in links.candidates.get(at, ())):
            links.settle(at, person, 0.95, "kept apart from a namesake")

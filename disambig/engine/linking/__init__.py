"""Mentions to persons and candidates, by their names alone."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii

from disambig.engine.constraints import Constraints
from disambig.engine.names import Mentions, Name
from disambig.engine.proposal import AMBIGUOUS, Candidate, Person, Proposal
from disambig.table import Table


def _key(name: Name) -> tuple[str, str]:
    first, last = ("".join(filter(str.isalpha, anyascii(part).lower())) for part in (name.first, name.last))
    return first, last


def link(tables: Sequence[Table], mentions: Mentions, constraints: Constraints) -> Proposal:
    persons: list[Person] = []
    fitting: dict[tuple[str, str], list[int]] = defaultdict(list)

    def start(name: Name, id: str = "") -> None:
        first, last = _key(name)
        for key in {(first, last), (first[:1], last), ("", last), (first, "")}:
            fitting[key].append(len(persons))
        persons.append(Person(name, " ".join(filter(None, name[:4])), id=id))

    for known in constraints.persons:
        start(known.name, known.id)
    for spelling in sorted(mentions.spellings, key=lambda s: (not s.name.last, -min(len(_key(s.name)[0]), 2))):
        if not fitting[_key(spelling.name)]:
            start(spelling.name)
    options = [fitting[_key(spelling.name)] for spelling in mentions.spellings]
    offers = [tuple(Candidate(p, 0.95 / len(fit), ("the name fits",)) for p in fit) for fit in options]
    person = np.array([fit[0] if len(fit) == 1 else AMBIGUOUS for fit in options], np.int32)[mentions.spelling]
    confidence = np.array([offer[0].probability for offer in offers])[mentions.spelling]
    candidates = {at: offers[mentions.spelling[at]] for at in np.flatnonzero(person == AMBIGUOUS).tolist()}
    return Proposal(mentions, persons, person, confidence, ["the name fits"] * len(mentions), candidates)

"""What the mentions of a person, or of a part of one, bear out of its name."""

from collections import Counter
from dataclasses import replace

import numpy as np

from disambig.engine.lexicon import fold
from disambig.engine.linking import display
from disambig.engine.names import Mentions, Name
from disambig.engine.namesakes.matrices import Index, totals
from disambig.engine.proposal import Person

USUAL = 0.25


def usual_names(persons: list[Person], mentions: Mentions, at: Index, person: Index) -> list[Name]:
    """Each name as far as it is usually written out. One `J. C. Smith` does not make 900 `J. Smith` any rarer."""
    spelling, count = mentions.spelling[at], len(persons)
    enough = USUAL * np.bincount(person, minlength=count)
    names = [one.name for one in mentions.spellings]
    parts = np.array([[len(name.first.rstrip(".")) > 1 for name in names], [bool(name.middle) for name in names]])
    has_first, has_middle = ((totals(person, part[spelling], count) >= enough).tolist() for part in parts)
    return [
        Name(name.first if first else name.first[:1], name.middle if middle else "", name.last)
        for name, first, middle in zip((one.name for one in persons), has_first, has_middle, strict=True)
    ]


def as_attested(person: Person, mentions: Mentions, at: Index) -> Person:
    """A namesake gets no given name, middle name or suffix that only the others' mentions have."""
    names = [mentions.spellings[spelling].name for spelling in mentions.spelling[at].tolist()]
    firsts = Counter(name.first for name in names if name.first)
    name = person.name._replace(
        middle=person.name.middle * any(name.middle for name in names),
        suffix=person.name.suffix * any(name.suffix for name in names),
    )
    if firsts and fold(name.first) not in map(fold, firsts):
        name = name._replace(first=max(firsts, key=lambda first: (len(fold(first)) > 1, firsts[first])))
    return person if name == person.name else replace(person, name=name, display=display(name))

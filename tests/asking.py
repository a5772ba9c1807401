"""A project with a question of every kind, whatever the engine would make of these few rows."""

from dataclasses import replace

import numpy as np

from disambig.engine.names import Span
from disambig.engine.proposal import ContextGroup, Duplicate, Split

ROWS = [
    ("Arthur Sullivan", "4058"),
    ("Logan Sullivan", "4100"),
    ("Sullivan", "4058"),
    ("Sullivan", "4058"),
    ("Sullivan", "4100"),
    ("Helen Ward", "4200"),
    ("Helen Ward", "4300"),
    ("Ellen Wood", "4400"),
    *[("Peter Marsh", centre) for centre in ("5000", "5000", "5000", "6000", "6000", "7000")],
    ("😀😀 42\r\n42 77", "8000"),
    ("Victor Hall", "8100"),
    ("Renate Muller", "8200"),
]
LEFTOVER = Span(0, 14, 0, 10, 12)


def upload(sheet):
    return sheet.upload([names for names, _ in ROWS], Centre=[centre for _, centre in ROWS])


def with_doubts(propose):
    """The engine, with its doubts about persons and spellings replaced by fixed ones.

    Any "not a person" settles the split.
    """

    def doubting(tables, constraints, *more):
        proposal = propose(tables, constraints, *more)
        at = {person.display: at for at, person in reversed(list(enumerate(proposal.persons)))}
        duplicates, splits = [], []
        if {"Helen Ward", "Ellen Wood", "Peter Marsh"} <= at.keys():
            duplicates = [Duplicate(at["Ellen Wood"], at["Helen Ward"], 0.4, ("the names sound alike",))]
            duplicates += [Duplicate(at["Ellen Wood"], at["Peter Marsh"], 0.1, ("a long shot",))]
        own = np.flatnonzero(proposal.person == at.get("Peter Marsh")).tolist()
        if len(own) == 6 and not constraints.not_persons:
            parts = {"5000": own[:3], "6000": own[3:5], "7000": own[5:]}
            groups = tuple(ContextGroup(part, (f"Centre: {centre}",)) for centre, part in parts.items())
            splits = [Split(at["Peter Marsh"], groups, 0.6)]
        spellings = [
            one._replace(certainty=0.6 if one.text == "Victor Hall" else 1, garbled=one.text == "Renate Muller")
            for one in proposal.mentions.spellings
        ]
        leftovers = (LEFTOVER,) if tables and len(tables[0].row_numbers) >= len(ROWS) else ()
        mentions = replace(proposal.mentions, spellings=spellings, leftovers=leftovers)
        return replace(proposal, mentions=mentions, duplicates=duplicates, splits=splits)

    return doubting

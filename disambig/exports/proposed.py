"""The persons and mentions of a proposal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.exports.records import Link, MentionRecord, PersonRecord, row_references
from disambig.table import Table


def person_records(proposal: Proposal) -> Iterator[PersonRecord]:
    for person, counts in zip(proposal.persons, _spelling_counts(proposal), strict=True):
        yield PersonRecord(
            person.id,
            person.display,
            *person.name[:4],
            status="proposed",
            mentions=sum(counts.values()),
            spellings=tuple(sorted(sorted(counts), key=counts.__getitem__, reverse=True)),
            other_names=person.other_names,
        )


def links(proposal: Proposal, table: int) -> Iterator[Link]:
    mentions = proposal.mentions
    own = mentions.table == table
    persons = [*((person.id, person.display) for person in proposal.persons), ("", "")]
    places = (mentions.row[own].tolist(), mentions.column[own].tolist(), proposal.person[own].tolist())
    return (Link(row, column, *persons[person]) for row, column, person in zip(*places, strict=True))


def mention_records(tables: Sequence[Table], proposal: Proposal) -> Iterator[MentionRecord]:
    mentions, ids = proposal.mentions, [person.id for person in proposal.persons]

    def each(values: Iterable[object], which: NDArray[np.integer]) -> list[Any]:
        return list(np.fromiter(values, object)[which])

    row = np.cumsum([0, *(len(table.row_numbers) for table in tables)])[mentions.table] + mentions.row
    column = np.cumsum([0, *(len(table.columns) for table in tables)])[mentions.table] + mentions.column
    written = ("text", "name.title", "name.first", "name.middle", "name.last", "name.suffix")
    candidates: list[tuple[str, ...]] = [()] * len(mentions)
    for at in np.flatnonzero(proposal.person == AMBIGUOUS).tolist():
        candidates[at] = tuple([ids[one.person] for one in proposal.candidates.get(at, ())])
    fields = (
        each((table.file for table in tables), mentions.table),
        each((table.sheet for table in tables), mentions.table),
        each((number for table in tables for number in table.row_numbers), row),
        each((one.header for table in tables for one in table.columns), column),
        mentions.start.tolist(),
        mentions.end.tolist(),
        *(each(map(attrgetter(field), mentions.spellings), mentions.spelling) for field in written),
        each([*ids, ""], proposal.person),  # AMBIGUOUS is the last
        each(["linked"] * len(ids) + ["ambiguous"], proposal.person),
        proposal.confidence.tolist(),
        candidates,
        each(chain.from_iterable(map(row_references, tables)), row),
        [""] * len(mentions),
    )
    return map(MentionRecord._make, zip(*fields, strict=True))


def _spelling_counts(proposal: Proposal) -> list[dict[str, int]]:
    spellings = proposal.mentions.spellings
    linked = proposal.person != AMBIGUOUS
    pairs = proposal.mentions.spelling[linked].astype(np.int64) * len(proposal.persons) + proposal.person[linked]
    counts: list[dict[str, int]] = [{} for _ in proposal.persons]
    for pair, count in zip(*(found.tolist() for found in np.unique(pairs, return_counts=True)), strict=True):
        spelling, person = divmod(pair, len(proposal.persons))
        text = spellings[spelling].text
        counts[person][text] = counts[person].get(text, 0) + count
    return counts

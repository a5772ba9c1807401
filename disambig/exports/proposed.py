"""The persons and mentions of a proposal.

There may be millions of mentions, but they are made of few distinct pieces: a spelling's six fields, a person's two.
Each piece is prepared once.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.exports.csv_files import CHUNK_ROWS, as_chunk, mentions_csv, run_of_fields
from disambig.exports.records import Link, MentionRecord, PersonRecord
from disambig.table import Table

Piece = TypeVar("Piece")


def person_records(proposal: Proposal) -> Iterator[PersonRecord]:
    for person, counts in zip(proposal.persons, _spelling_counts(proposal), strict=True):
        yield PersonRecord(
            person.id,
            person.display,
            *person.name[:4],
            status="proposed",
            mentions=sum(counts.values()),
            spellings=tuple(sorted(counts, key=lambda text: (-counts[text], text))),
            other_names=person.other_names,
        )


def links(proposal: Proposal, table: int) -> Iterator[Link]:
    mentions = proposal.mentions
    own = mentions.table == table
    persons = [*((person.id, person.display) for person in proposal.persons), ("", "")]
    places = (mentions.row[own].tolist(), mentions.column[own].tolist(), proposal.person[own].tolist())
    return (Link(row, column, *persons[person]) for row, column, person in zip(*places, strict=True))


def mention_records(tables: Sequence[Table], proposal: Proposal) -> Iterator[MentionRecord]:
    for chunk in _pieces(tables, proposal, tuple):
        yield from (MentionRecord._make(chain.from_iterable(pieces)) for pieces in chunk)


def proposed_mentions_csv(tables: Sequence[Table], proposal: Proposal) -> Iterator[bytes]:
    """The bytes of `mentions_csv(mention_records(...))`, sooner."""
    yield from mentions_csv([])
    yield from map(as_chunk, _pieces(tables, proposal, run_of_fields()))


def _pieces(
    tables: Sequence[Table], proposal: Proposal, prepare: Callable[[tuple[Hashable, ...]], Piece]
) -> Iterator[Iterator[tuple[Piece, ...]]]:
    """Chunks of mentions. A mention's pieces hold the fields of its record, in order."""
    mentions, ids = proposal.mentions, [person.id for person in proposal.persons]

    def spread(keys: Any, fields: Callable[[Any], tuple[Hashable, ...]]) -> Any:
        distinct, positions = np.unique(keys, return_inverse=True)
        return np.fromiter((prepare(fields(key)) for key in distinct.tolist()), object, len(distinct))[positions]

    def reading(at: int) -> tuple[str, ...]:
        spelling = mentions.spellings[at]
        return (spelling.text, spelling.name.title, *spelling.name[:4])

    def candidates(at: int) -> tuple[tuple[str, ...]]:
        return (tuple([ids[option.person] for option in proposal.candidates.get(at, ())]),)

    rows = [(table.file, table.sheet, number) for table in tables for number in table.row_numbers]
    headers = [column.header for table in tables for column in table.columns]
    first_row = np.cumsum([0, *(len(table.row_numbers) for table in tables)])
    first_column = np.cumsum([0, *(len(table.columns) for table in tables)])
    columns = (
        spread(first_row[mentions.table] + mentions.row, rows.__getitem__),
        spread(first_column[mentions.table] + mentions.column, lambda at: (headers[at],)),
        spread(mentions.start, lambda start: (start,)),
        spread(mentions.end, lambda end: (end,)),
        spread(mentions.spelling, reading),
        spread(proposal.person, lambda at: ("", "ambiguous") if at == AMBIGUOUS else (ids[at], "linked")),
        spread(proposal.confidence, lambda confidence: (confidence,)),
        spread(np.where(proposal.person == AMBIGUOUS, np.arange(len(mentions)), -1), candidates),
    )
    for start in range(0, len(mentions), CHUNK_ROWS):
        yield zip(*(column[start : start + CHUNK_ROWS].tolist() for column in columns), strict=True)


def _spelling_counts(proposal: Proposal) -> list[dict[str, int]]:
    spellings = proposal.mentions.spellings
    linked = proposal.person != AMBIGUOUS
    pairs = proposal.person[linked].astype(np.int64) * len(spellings) + proposal.mentions.spelling[linked]
    counts: list[dict[str, int]] = [{} for _ in proposal.persons]
    for pair, count in zip(*(found.tolist() for found in np.unique(pairs, return_counts=True)), strict=True):
        person, spelling = divmod(pair, len(spellings))
        text = spellings[spelling].text
        counts[person][text] = counts[person].get(text, 0) + count
    return counts

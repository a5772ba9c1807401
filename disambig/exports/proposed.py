"""The persons and mentions of a proposal.

There may be millions of mentions, but they are made of few distinct pieces: a spelling's six fields, a person's two.
Each piece is prepared once.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from disambig.engine.names import Name
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.exports.csv_files import CHUNK_ROWS, as_chunk, mentions_csv, runs_of_fields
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
    for chunk in _pieces(tables, proposal, zip):
        yield from (MentionRecord._make(chain.from_iterable(pieces)) for pieces in chunk)


def proposed_mentions_csv(tables: Sequence[Table], proposal: Proposal) -> Iterator[bytes]:
    """The bytes of `mentions_csv(mention_records(...))`, sooner."""
    yield from mentions_csv([])
    yield from map(as_chunk, _pieces(tables, proposal, runs_of_fields))


def _pieces(
    tables: Sequence[Table], proposal: Proposal, prepare: Callable[..., Iterable[Piece]]
) -> Iterator[Iterator[tuple[Piece, ...]]]:
    """Chunks of mentions. A mention's pieces hold the fields of its record, in order."""
    mentions, ids = proposal.mentions, [person.id for person in proposal.persons]

    def prepared(*fields: Sequence[Hashable]) -> Any:
        return np.fromiter(prepare(*fields), object, len(fields[0]))

    texts, names = [one.text for one in mentions.spellings], [one.name for one in mentions.spellings]
    written = list(chain.from_iterable(names))
    *parts, titles = (written[at :: len(Name._fields)] for at in range(len(Name._fields)))
    first_row = np.cumsum([0, *(len(table.row_numbers) for table in tables)])
    first_column = np.cumsum([0, *(len(table.columns) for table in tables)])
    offsets = prepared(range(mentions.end.max(initial=0) + 1))
    confidences, confidence = np.unique(proposal.confidence, return_inverse=True)
    unsettled = proposal.person == AMBIGUOUS
    offers = (proposal.candidates.get(at, ()) for at in np.flatnonzero(unsettled).tolist())
    candidates = [(), *(tuple([ids[one.person] for one in offer]) for offer in offers)]
    rows = [row for table in tables for row in table.row_numbers]
    headers = [column.header for table in tables for column in table.columns]
    columns = (  # the distinct pieces, and which of them each mention has
        (prepared([table.file for table in tables], [table.sheet for table in tables]), mentions.table),
        (prepared(rows), first_row[mentions.table] + mentions.row),
        (prepared(headers), first_column[mentions.table] + mentions.column),
        (offsets, mentions.start),
        (offsets, mentions.end),
        (prepared(texts, titles, *parts), mentions.spelling),
        (prepared([*ids, ""], ["linked"] * len(ids) + ["ambiguous"]), proposal.person),  # AMBIGUOUS is the last
        (prepared(confidences.tolist()), confidence),
        (prepared(candidates), np.cumsum(unsettled) * unsettled),
    )
    for start in range(0, len(mentions), CHUNK_ROWS):
        yield zip(*(pieces[which[start : start + CHUNK_ROWS]].tolist() for pieces, which in columns), strict=True)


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

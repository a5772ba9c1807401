"""The records of a proposal."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.exports.records import Block, Link, MentionRecord, PersonRecord, QuestionRecord
from disambig.table import Table

CHUNK = 4000
QUOTED_CHARACTERS = 1000
LIKELY_SPLIT = 0.5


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


def mention_records(tables: Sequence[Table], proposal: Proposal) -> Iterator[MentionRecord]:
    for block in mention_blocks(tables, proposal):
        yield from map(MentionRecord._make, zip(*block, strict=True))


def mention_blocks(tables: Sequence[Table], proposal: Proposal) -> Iterator[Block]:
    """Built a column at a time, since there may be millions."""
    mentions = proposal.mentions
    readings = _objects([(s.text, s.name.title, *s.name[:4]) for s in mentions.spellings]).reshape(-1, 6)
    ids = [person.id for person in proposal.persons]
    verdicts = _objects([*((person_id, "linked") for person_id in ids), ("", "ambiguous")])  # AMBIGUOUS is the last
    candidates = np.empty(len(mentions), object)
    candidates.fill(())
    for at, options in proposal.candidates.items():
        candidates[at] = tuple([ids[option.person] for option in options])
    for number, table in enumerate(tables):
        rows, headers = np.asarray(table.row_numbers), _objects([column.header for column in table.columns])
        own = np.flatnonzero(mentions.table == number)
        for start in range(0, len(own), CHUNK):
            part = own[start : start + CHUNK]
            columns = (
                *(np.full(len(part), text, object) for text in (table.file, table.sheet)),
                rows[mentions.row[part]],
                headers[mentions.column[part]],
                mentions.start[part],
                mentions.end[part],
                *readings[mentions.spelling[part]].T,
                *verdicts[proposal.person[part]].T,
                proposal.confidence[part],
                candidates[part],
            )
            yield [column.tolist() for column in columns]


def links(proposal: Proposal, table: int) -> Iterator[Link]:
    mentions = proposal.mentions
    own = mentions.table == table
    persons = [*((person.id, person.display) for person in proposal.persons), ("", "")]
    places = (mentions.row[own].tolist(), mentions.column[own].tolist(), proposal.person[own].tolist())
    return (Link(row, column, *persons[person]) for row, column, person in zip(*places, strict=True))


def question_records(tables: Sequence[Table], proposal: Proposal) -> Iterator[QuestionRecord]:
    """Possible duplicates, likely namesakes, then the ambiguous mentions in reading order."""
    mentions, persons = proposal.mentions, proposal.persons

    def named(*positions: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return tuple([persons[at].id for at in positions]), tuple([persons[at].display for at in positions])

    for one, other, probability, reasons in proposal.duplicates:
        yield QuestionRecord("same person?", persons[one].display, *named(one, other), probability, reasons)
    for one, groups, probability in proposal.splits:
        if probability >= LIKELY_SPLIT:
            marks = tuple(", ".join(group.marks) for group in groups)
            yield QuestionRecord("several people?", persons[one].display, *named(one), probability, marks)
    open_ones = np.flatnonzero(proposal.person == AMBIGUOUS)
    arrays = (mentions.table, mentions.row, mentions.column, mentions.spelling)
    for at, number, row, place, spelling in zip(
        open_ones.tolist(), *(a[open_ones].tolist() for a in arrays), strict=True
    ):
        table, options = tables[number], proposal.candidates.get(at, ())
        column = table.columns[place]
        yield QuestionRecord(
            "who is this?",
            mentions.spellings[spelling].text,
            *named(*[option.person for option in options]),
            options[0].probability if options else None,
            options[0].reasons if options else (),
            table.file,
            table.sheet,
            table.row_numbers[row],
            column.header,
            _around(column.cells[row], int(mentions.start[at])),
        )


def _around(cell: str, at: int) -> str:
    """A long cell is not repeated whole for each of its thousands of mentions."""
    start = max(0, at - QUOTED_CHARACTERS // 2) if len(cell) > QUOTED_CHARACTERS else 0
    end = start + QUOTED_CHARACTERS
    return "…" * (start > 0) + cell[start:end] + "…" * (end < len(cell))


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


def _objects(values: Sequence[object]) -> NDArray[Any]:
    return np.array(values, object)

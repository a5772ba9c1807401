"""The open questions of a proposal."""

from collections.abc import Iterator, Sequence

import numpy as np

from disambig.engine.names import DOUBTFUL
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.exports.records import QuestionRecord
from disambig.table import Table

SAME, SEVERAL, WHO, ANYONE = "same person?", "several people?", "who is this?", "is this a name?"
QUOTED_CHARACTERS = 1000
LIKELY_SPLIT = 0.5


def question_records(tables: Sequence[Table], proposal: Proposal) -> Iterator[QuestionRecord]:
    """Possible duplicates, likely namesakes, the ambiguous mentions in reading order, then doubted names."""
    mentions, persons = proposal.mentions, proposal.persons

    def named(*positions: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return tuple([persons[at].id for at in positions]), tuple([persons[at].display for at in positions])

    for one, other, probability, reasons in proposal.duplicates:
        yield QuestionRecord(SAME, persons[one].display, *named(one, other), probability, reasons)
    for one, groups, probability in proposal.splits:
        if probability >= LIKELY_SPLIT:
            marks = tuple(", ".join(group.marks) for group in groups)
            yield QuestionRecord(SEVERAL, persons[one].display, *named(one), probability, marks)
    open_ones = np.flatnonzero(proposal.person == AMBIGUOUS)
    arrays = (mentions.table, mentions.row, mentions.column, mentions.spelling)
    for at, number, row, place, spelling in zip(
        open_ones.tolist(), *(a[open_ones].tolist() for a in arrays), strict=True
    ):
        table, options = tables[number], proposal.candidates.get(at, ())
        column = table.columns[place]
        yield QuestionRecord(
            WHO,
            mentions.spellings[spelling].text,
            *named(*[option.person for option in options]),
            options[0].probability if options else None,
            options[0].reasons if options else (),
            table.file,
            table.sheet,
            table.row_numbers[row],
            column.header,
            around(column.cells[row], int(mentions.start[at])),
        )
    yield from _doubted(tables, proposal)


def _doubted(tables: Sequence[Table], proposal: Proposal) -> Iterator[QuestionRecord]:
    """The first mention of each person who has only doubted ones."""
    mentions = proposal.mentions
    certainty = np.array([spelling.certainty for spelling in mentions.spellings])[mentions.spelling]
    doubted = np.flatnonzero((certainty < DOUBTFUL) & (proposal.person != AMBIGUOUS))
    doubted = doubted[~np.isin(proposal.person[doubted], proposal.person[certainty >= DOUBTFUL])]
    for at in np.sort(doubted[np.unique(proposal.person[doubted], return_index=True)[1]]).tolist():
        table, person, row = tables[mentions.table[at]], proposal.persons[proposal.person[at]], int(mentions.row[at])
        column = table.columns[mentions.column[at]]
        yield QuestionRecord(
            ANYONE,
            mentions.spellings[mentions.spelling[at]].text,
            (person.id,),
            (person.display,),
            float(certainty[at]),
            (),
            table.file,
            table.sheet,
            table.row_numbers[row],
            column.header,
            around(column.cells[row], int(mentions.start[at])),
        )


def around(cell: str, at: int) -> str:
    """A long cell is not repeated whole for each of its thousands of mentions."""
    start = max(0, at - QUOTED_CHARACTERS // 2) if len(cell) > QUOTED_CHARACTERS else 0
    end = start + QUOTED_CHARACTERS
    return "…" * (start > 0) + cell[start:end] + "…" * (end < len(cell))

"""Rows to CSV that Excel opens, with no cell that it would run, and the way back."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice

from disambig.exports.records import MentionRecord, PersonRecord, QuestionRecord, RedirectRecord, person_order
from disambig.table import Table

BETWEEN_VALUES = "; "  # in a cell that lists several
CHUNK_ROWS = 2000
CACHED_VALUES = 100_000
# Apostrophes before the sign count as part of it, so that escaping can be undone exactly.
FORMULA = re.compile(r"(?!-\d+(?:[.,]\d+)?\Z)'*(?:[\t\r]|\s*[-=+@＝＋－＠])")
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')  # spreadsheet programs may cut at any of these


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return "'" + text if FORMULA.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Hashable]]) -> Iterator[bytes]:
    """UTF-8 with a byte order mark, in chunks. Rows are as long as the header; a tuple in one is a list of values."""
    return _chunks(header, rows, [_Fields() for _ in header])


def persons_csv(persons: Iterable[PersonRecord]) -> Iterator[bytes]:
    """The persons may come in any order: they are written by `person_order`."""
    return write_csv(PersonRecord._fields, sorted(persons, key=person_order))


def mentions_csv(mentions: Iterable[MentionRecord]) -> Iterator[bytes]:
    """The mentions must come in reading order."""
    return _records_csv(MentionRecord._fields, mentions)


def questions_csv(questions: Iterable[QuestionRecord]) -> Iterator[bytes]:
    return _records_csv(QuestionRecord._fields, questions)


def redirects_csv(redirects: Iterable[RedirectRecord]) -> Iterator[bytes]:
    return write_csv(RedirectRecord._fields, sorted(redirects))


def table_csv(table: Table) -> Iterator[bytes]:
    cells = zip(*(column.cells for column in table.columns), strict=True)
    return write_csv([column.header for column in table.columns], cells)


def runs_of_fields(*columns: Sequence[Hashable]) -> Iterator[str]:
    """Some neighbouring columns of mentions.csv, written row by row."""
    field = _Fields(" ").written
    return field(columns[0]) if len(columns) == 1 else map(",".join, zip(*map(field, columns), strict=True))


def as_chunk(rows: Iterable[Sequence[str]]) -> bytes:
    """Rows of fields that are written already."""
    return "\r\n".join([*map(",".join, rows), ""]).encode(errors="replace")


def _records_csv(header: Sequence[str], records: Iterable[Sequence[Hashable]]) -> Iterator[bytes]:
    return _chunks(header, records, [_Fields(" " if name == "candidates" else BETWEEN_VALUES) for name in header])


class _Fields(dict[Hashable, str]):
    """A column's values as they are written. Most of them repeat, so each is worked out once."""

    def __init__(self, between: str = BETWEEN_VALUES) -> None:
        self.between = between

    def written(self, column: Sequence[Hashable]) -> Iterator[str]:
        return map(str if all(type(value) is int for value in column) else self.__getitem__, column)

    def __missing__(self, value: Hashable) -> str:
        if isinstance(value, int):
            field = str(value)
        elif isinstance(value, float):
            field = f"{value:.3f}"
        else:
            field = self.between.join(value) if isinstance(value, tuple) else "" if value is None else str(value)
            field = field if field[:1].isalpha() else escape(field)
            field = '"' + field.replace('"', '""') + '"' if NEEDS_QUOTES.search(field) else field
        if len(self) > CACHED_VALUES:
            self.clear()
        self[value] = field
        return field


def _chunks(header: Sequence[str], rows: Iterable[Sequence[Hashable]], fields: list[_Fields]) -> Iterator[bytes]:
    yield (",".join(map(_Fields().__getitem__, header)) + "\r\n").encode("utf-8-sig", "replace")
    rows = iter(rows)
    while chunk := list(islice(rows, CHUNK_ROWS)):
        columns = zip(fields, zip(*chunk, strict=True), strict=True)
        written = zip(*(field.written(values) for field, values in columns), strict=True)
        yield as_chunk(written)

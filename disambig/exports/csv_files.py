"""Rows to CSV that Excel opens, with no cell that it would run, and the way back."""

import csv
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from types import SimpleNamespace

from disambig.exports.records import MentionRecord, PersonRecord, QuestionRecord, RedirectRecord, person_order
from disambig.table import Table

BETWEEN_VALUES = "; "  # in a cell that lists several
CHUNK_ROWS = 2000
# Apostrophes before the sign count as part of it, so that escaping can be undone exactly.
FORMULA = re.compile(r"(?!-\d+(?:[.,]\d+)?\Z)'*(?:[\t\r]|\s*[-=+@＝＋－＠])")


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return "'" + text if FORMULA.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Hashable]]) -> Iterator[bytes]:
    """UTF-8 with a byte order mark, in chunks. Rows are as long as the header; a tuple in one is a list of values."""
    yield _lines([map(escape, header)]).encode("utf-8-sig", "replace")
    fields = [_Fields(" " if name == "candidates" else BETWEEN_VALUES) for name in header]
    rows = iter(rows)
    while chunk := list(islice(rows, CHUNK_ROWS)):
        columns = map(_Fields.written, fields, zip(*chunk, strict=True))
        yield _lines(zip(*columns, strict=True)).encode(errors="replace")


def persons_csv(persons: Iterable[PersonRecord]) -> Iterator[bytes]:
    """The persons may come in any order: they are written by `person_order`."""
    return write_csv(PersonRecord._fields, sorted(persons, key=person_order))


def mentions_csv(mentions: Iterable[MentionRecord]) -> Iterator[bytes]:
    """The mentions must come in reading order."""
    return write_csv(MentionRecord._fields, mentions)


def questions_csv(questions: Iterable[QuestionRecord]) -> Iterator[bytes]:
    return write_csv(QuestionRecord._fields, questions)


def redirects_csv(redirects: Iterable[RedirectRecord]) -> Iterator[bytes]:
    return write_csv(RedirectRecord._fields, sorted(redirects))


def table_csv(table: Table) -> Iterator[bytes]:
    cells = zip(*(column.cells for column in table.columns), strict=True)
    return write_csv([column.header for column in table.columns], cells)


class _Fields:
    """How one column's values are written. Most repeat and stay as they are, so each is looked at once."""

    def __init__(self, between: str) -> None:
        self.between = between
        self.seen: set[Hashable] = set()
        self.changed: dict[Hashable, str] = {}

    def written(self, values: Sequence[Hashable]) -> Iterable[object]:
        new = set(values) - self.seen
        self.seen |= new
        for value in new:
            if isinstance(value, float):
                self.changed[value] = f"{value:.3f}"
            elif isinstance(value, tuple):
                self.changed[value] = escape(self.between.join(value))
            elif isinstance(value, str) and FORMULA.match(value):
                self.changed[value] = escape(value)
        return map(self.changed.get, values, values) if self.changed else values


def _lines(rows: Iterable[Iterable[object]]) -> str:
    """Spreadsheet programs may also cut at a semicolon or a tab. `csv` quotes what its line ending holds."""
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append), lineterminator=";\t\r\n").writerows(rows)
    return "".join([line.removesuffix(";\t\r\n") + "\r\n" for line in lines])

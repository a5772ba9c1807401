"""Rows to CSV that Excel opens, with no cell that it would run, and the way back."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from typing import Any

import numpy as np

from disambig.exports.records import Coded, MentionRecord, PersonRecord, QuestionRecord, RedirectRecord
from disambig.table import Table

BETWEEN_VALUES = "; "  # in a cell that lists several
CHUNK_ROWS = 2000
# Apostrophes before the sign count as part of it, so that escaping can be undone exactly.
FORMULA = re.compile(r"(?!-\d+(?:[.,]\d+)?\Z)'*(?:[\t\r]|\s*[-=+@＝＋－＠])")
MAY_BE_FORMULA = re.compile(r"\0['\s=+@＝＋－＠-]")  # in texts that each follow a NUL
SEPARATING = ',;\t"\r\n'  # spreadsheet programs may also cut at a semicolon or a tab
QUOTED = re.compile(f"[{SEPARATING}]")


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return "'" + text if FORMULA.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text, 1) else text


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Hashable]]) -> Iterator[bytes]:
    """UTF-8 with a byte order mark, in chunks. Rows are as long as the header; a tuple in one is a list of values."""
    yield _lines([_fields("", header)]).encode("utf-8-sig", "replace")
    rows = iter(rows)
    while chunk := list(islice(rows, CHUNK_ROWS)):
        columns = map(_fields, header, zip(*chunk, strict=True))
        yield _lines(zip(*columns, strict=True)).encode(errors="replace")


def persons_csv(persons: Iterable[PersonRecord]) -> Iterator[bytes]:
    return write_csv(PersonRecord._fields, persons)


def mentions_csv(columns: Sequence[Coded]) -> Iterator[bytes]:
    """What `write_csv` makes of the rows, several times faster: each value is formatted once, and no row is built."""
    yield from write_csv(MentionRecord._fields, ())
    parts = []
    named = zip(MentionRecord._fields, columns, strict=True)
    for _, together in groupby(named, lambda pair: id(pair[1].codes)):  # such as a spelling's text and name parts
        names, alike = zip(*together, strict=True)
        fields = map(_fields, names, (one.values for one in alike))
        end = "\r\n" if names[-1] == MentionRecord._fields[-1] else ","
        texts = np.fromiter(map(",".join, zip(*fields, strict=True)), object) + end
        parts.append((texts, alike[0].codes))
    for start in range(0, len(columns[0].codes), CHUNK_ROWS):
        rows = np.column_stack([texts[codes[start : start + CHUNK_ROWS]] for texts, codes in parts])
        yield "".join(rows.ravel().tolist()).encode(errors="replace")


def questions_csv(questions: Iterable[QuestionRecord]) -> Iterator[bytes]:
    return write_csv(QuestionRecord._fields, questions)


def redirects_csv(redirects: Iterable[RedirectRecord]) -> Iterator[bytes]:
    return write_csv(RedirectRecord._fields, sorted(redirects))


def table_csv(table: Table) -> Iterator[bytes]:
    cells = zip(*(column.cells for column in table.columns), strict=True)
    return write_csv([column.header for column in table.columns], cells)


def _fields(header: str, values: Sequence[Any]) -> Iterable[str]:
    """The values of a column as they are written."""
    kinds, between = set(map(type, values)), " " if header == "candidates" else BETWEEN_VALUES
    if kinds == {int}:
        return map(str, values)
    if kinds == {str}:
        return _guarded(values)
    if kinds == {tuple}:
        return _guarded(list(map(between.join, values)))
    return map(cache(lambda value: _field(between.join(value) if isinstance(value, tuple) else value)), values)


def _field(value: object) -> str:
    if isinstance(value, str):
        return _guarded([value])[0]
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)


def _guarded(texts: Sequence[str]) -> Sequence[str]:
    """With apostrophes and quotes. One look at them all tells that most columns need neither."""
    together = "\0" + "\0".join(texts)
    if MAY_BE_FORMULA.search(together):
        texts = list(map(escape, texts))
    if any(mark in together for mark in SEPARATING):
        return ['"' + text.replace('"', '""') + '"' if QUOTED.search(text) else text for text in texts]
    return texts


def _lines(rows: Iterable[Iterable[str]]) -> str:
    """A row of one empty cell is quoted, or it would be taken for no row."""
    return "".join([(line or '""') + "\r\n" for line in map(",".join, rows)])

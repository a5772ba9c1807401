"""CSV, TSV and plain lists."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, compress, islice
from statistics import multimode

from disambig.errors import InputError
from disambig.sheets import limits
from disambig.sheets.encodings import codec, detect, on_error
from disambig.sheets.reading import Grid, ReadOptions, Row, Rows
from disambig.sheets.separators import find_separator, is_padded

SAMPLE_LINES = 500
SAMPLE_CHARACTERS = 500_000
BATCH_CELLS = 10_000  # few enough to stay in the processor's cache
DECLARED_SEPARATOR = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*\s*', re.IGNORECASE)
UNSEEN = re.compile(r"\0|\x1b\[[\d;]*m")  # NUL, and the colours of text that came from a terminal
NEVER = "\0"  # no line holds it, so as a separator it leaves one column
Lines = Callable[[], Iterator[str]]  # from the start, at each call

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_CELL_LENGTH))


def read_text(data: bytes, options: ReadOptions, quoted: bool = True) -> tuple[Grid, str, str]:
    """The grid, with the encoding and the separator that gave it. Unless `quoted`, every quote is text."""
    encoding = codec(options.encoding) if options.encoding else detect(data)[0]
    sample = _sample(_lines(data, encoding))
    declared = DECLARED_SEPARATOR.fullmatch(sample[0]) if sample else None
    skipped = 1 if declared else 0  # Excel shows no row for that line
    separator = options.separator
    if separator is None:
        separator = declared[1] if declared else find_separator(sample)
    if len(separator) > 1 or separator in ('"', "\r", "\n"):
        raise InputError(f"{separator!r} cannot be a separator. Give one character, such as a semicolon.")
    padded = separator not in ("", " ") and is_padded(sample[skipped:], separator)

    def lines() -> Iterator[str]:
        return islice(_lines(data, encoding), skipped, None)

    mark = separator or NEVER
    _check_width(lines(), mark)
    typed = quoted and b'"' in data and _has_stray_quotes(lines, mark)

    def records() -> Iterator[Row]:
        return _records(lines, mark, padded, skipped) if quoted and not typed else _line_by_line(lines(), mark, quoted)

    if _may_pass_limits(data, separator):
        for _ in _batches(records()):  # refuse before anything is kept
            pass
    return _grid(records()), encoding, separator


def _lines(data: bytes, encoding: str) -> Iterator[str]:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, errors=on_error(encoding), newline="")
    try:
        first = next(lines, "").lstrip("\ufeff")
    except UnicodeError:  # UTF-16 without a byte order mark
        raise InputError(f"the text is not in the encoding {encoding}.") from None
    every = chain([first], lines)
    return map(partial(UNSEEN.sub, ""), every) if b"\0" in data or b"\x1b" in data else every


def _sample(lines: Iterator[str]) -> list[str]:
    sample, room = [], SAMPLE_CHARACTERS
    for line in islice(lines, SAMPLE_LINES):
        sample.append(line[:room])
        room -= len(line)
        if room <= 0:
            break
    return sample


def _may_pass_limits(data: bytes, separator: str) -> bool:
    if len(data) <= limits.MAX_ROWS:
        return False
    many = limits.MAX_CELLS // 2
    is_wide = bool(separator) and len(data) > many and data.count(separator.encode()) > many
    return is_wide or max(data.count(b"\n"), data.count(b"\r")) > limits.MAX_ROWS


def _check_width(lines: Iterator[str], separator: str) -> None:
    """Before millions of cells are made of one line. Some of its separators may be text."""
    limits.check_shape(1, max(lines, key=len, default="").count(separator) // 100)


def _grid(records: Iterator[Row]) -> Grid:
    rows, numbers = Rows(), list[int]()
    for own_numbers, batch in _batches(records):
        numbers.extend(own_numbers)
        rows.extend(batch)
    return Grid("", rows, numbers)


def _batches(records: Iterator[Row]) -> Iterator[tuple[Iterator[int], list[Row]]]:
    """The rows that hold something, with their numbers."""
    number, count, width, size = 1, 0, 1, 10
    while batch := list(islice(records, size)):
        filled = [row and (row[0].strip() or "".join(row).strip()) for row in batch]
        rows = list(compress(batch, filled))
        count, width = count + len(rows), max([width, *map(len, rows)])
        limits.check_shape(count, width)
        yield compress(range(number, number + len(batch)), filled), rows
        number, size = number + len(batch), BATCH_CELLS // width + 1


def _records(lines: Lines, separator: str, padded: bool, skipped: int) -> Iterator[Row]:
    """The rows as the csv module cuts them, but for a line with text after a closing quote."""
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=padded, strict=True)
    again, passed = lines(), 0  # to fetch such a line from
    while True:
        start = reader.line_num + 1
        try:
            for row in reader:
                start = reader.line_num + 1
                yield row
            return
        except csv.Error as error:
            one_line = reader.line_num == start
            if one_line and "field limit" in str(error):
                raise limits.cell_too_long(f"line {start + skipped:,}") from None
            if not one_line or "end of data" in str(error):
                raise _unclosed(start + skipped, "field limit" in str(error)) from None
            yield _cut_loosely(next(islice(again, start - passed - 1, None)), separator)
            passed = start


def _unclosed(line: int, too_long: bool) -> InputError:
    within = f" within the limit of {limits.MAX_CELL_LENGTH:,} characters a cell" if too_long else ""
    return InputError(f'a quote (") opens in line {line:,} and is not closed{within}. Close it or remove it.')


def _cut_loosely(line: str, separator: str) -> Row:
    """Cut a typed line such as `"Bob" Smith,1950`, whose quotes are part of the text."""
    mark = re.escape(separator)
    cell = re.compile(rf'{mark}(?:"([^"]*(?:""[^"]*)*)" *(?={mark}|$)|([^{mark}]*))')
    return [quoted.replace('""', '"') or bare for quoted, bare in cell.findall(separator + line.rstrip("\r\n"))]


def _has_stray_quotes(lines: Lines, separator: str) -> bool:
    """Whether every line is a row, though a quote in it seems to open a cell that runs on into the next ones.

    Such a quote is a ditto mark, or it is text in a file whose program never quotes, as many that write tabs do not.
    """
    lone = _lone_quote(separator)
    if separator != "\t" and not any(map(lone.search, lines())):
        return False

    def is_odd(line: str) -> bool:
        return '"' in line and bool(line.count('"') % 2 or lone.search(line))

    odd = list(filter(is_odd, lines()))
    sample = _sample(lines()) if odd else []
    widths = [len(_cut_typed(line, separator)) for line in sample if line.strip() and not is_odd(line)]
    if not widths:
        return False
    width = max(multimode(widths))
    only_dittos = not any(lone.sub("", line).count('"') % 2 for line in odd)
    whole_rows = all(len(_cut_typed(line, separator)) == width for line in odd)
    return whole_rows and (only_dittos or (separator == "\t" and width > 1))  # a cell hardly ever holds a tab


def _line_by_line(lines: Iterator[str], separator: str, quoted: bool) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        row = _cut_typed(line, separator) if quoted and '"' in line else line.rstrip("\r\n").split(separator)
        if len(line) > limits.MAX_CELL_LENGTH and max(map(len, row)) > limits.MAX_CELL_LENGTH:
            raise limits.cell_too_long(f"line {number:,}")
        yield row


def _cut_typed(line: str, separator: str) -> Row:
    return _cut_loosely(_lone_quote(separator).sub('""""', line), separator)


@cache
def _lone_quote(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    return re.compile(rf'"(?<![^{mark}]")(?= ?(?![^{mark}\r\n]))')

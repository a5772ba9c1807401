"""How large a file may be."""

from collections.abc import Sequence

from disambig.errors import InputError

MEGABYTE = 1024 * 1024
MAX_BYTES = 250 * MEGABYTE
MAX_UNPACKED_BYTES = 2000 * MEGABYTE
MAX_MEMBERS = 200  # tables in a zip
MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 100_000_000
MAX_CELL_LENGTH = 1_000_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_BYTES // MEGABYTE} MB. Split it into parts.")


def check_unpacked_size(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MEGABYTE
        raise InputError(f"the workbook unpacks to more than the limit of {limit:,} MB. Save its sheets as CSV.")


def check_members(sizes: Sequence[int]) -> None:
    if len(sizes) > MAX_MEMBERS:
        raise InputError(f"the zip holds more than the limit of {MAX_MEMBERS} files with tables. Split it into parts.")
    if sum(sizes) > MAX_BYTES:
        raise InputError(f"the zip unpacks to more than the limit of {MAX_BYTES // MEGABYTE} MB. Split it into parts.")


def check_shape(rows: int, columns: int) -> None:
    check_totals(rows - 1, columns, rows * columns)  # the header is free


def check_totals(rows: int, columns: int, cells: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"the file has more than the limit of {limit:,} {unit}. Split it into parts.")


def cell_too_long(place: str) -> InputError:
    return InputError(f"a cell in {place} is longer than the limit of {MAX_CELL_LENGTH:,} characters.")

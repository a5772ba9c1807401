"""How large a file may be."""

from disambig.errors import InputError

MEGABYTE = 1024 * 1024
MAX_BYTES = 250 * MEGABYTE
MAX_UNPACKED_BYTES = 2000 * MEGABYTE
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


def check_shape(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows - 1, MAX_ROWS, "rows"),  # the header is free
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"the file has more than the limit of {limit:,} {unit}. Split it into parts.")


def cell_too_long(place: str) -> InputError:
    return InputError(f"a cell in {place} is longer than the limit of {MAX_CELL_LENGTH:,} characters.")

"""Bytes to tables: formats, the header row, limits. No Django."""

from disambig.sheets.archive import likely_encodings
from disambig.sheets.limits import MAX_BYTES
from disambig.sheets.read import read_file, read_files, read_path
from disambig.sheets.reading import NO_HEADER, ONE_COLUMN, Layout, Reading, ReadOptions, column_letter
from disambig.sheets.separators import SEPARATORS

__all__ = [
    "MAX_BYTES",
    "NO_HEADER",
    "ONE_COLUMN",
    "SEPARATORS",
    "Layout",
    "ReadOptions",
    "Reading",
    "column_letter",
    "likely_encodings",
    "read_file",
    "read_files",
    "read_path",
]

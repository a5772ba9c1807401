"""An upload's files as tables. A file is read once for each choice of options, and the result is kept beside it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from disambig.engine.columns import detect_roles
from disambig.errors import InputError
from disambig.models import Upload
from disambig.sheets import Layout, Reading, ReadOptions, limits, read_file
from disambig.sheets.workbook import is_workbook
from disambig.table import Column, Role, Table
from disambig.uploads import storage
from disambig.uploads.choices import Choices

GLANCE = 60_000  # bytes


def read(upload: Upload, file: int) -> Reading:
    """With the roles that the content suggests."""
    options = Choices(upload.choices).options(file)
    kept = storage.fetch_json(upload, f"{file}.json")
    if kept and kept["options"] == repr(options):
        return _unpacked(kept)
    reading = _read(_bytes(upload, file), upload.files[file]["name"], options)
    storage.keep_json(upload, f"{file}.json", _packed(reading) | {"options": repr(options)})
    return reading


def glance(upload: Upload, file: int) -> Reading | None:
    """The start of a text file, to show at once while a worker reads all of it."""
    start, name = storage.fetch(upload, str(file), GLANCE), upload.files[file]["name"]
    with suppress(InputError):
        if not is_workbook(start, name):
            return _read(start[: start.rfind(b"\n") + 1], name, Choices(upload.choices).options(file))
    return None


def _read(data: bytes, name: str, options: ReadOptions) -> Reading:
    reading = read_file(data, name, options)
    return replace(reading, tables=tuple(map(detect_roles, reading.tables)))


def _bytes(upload: Upload, file: int) -> bytes:
    name, size = upload.files[file]["name"], upload.files[file]["size"]
    try:
        limits.check_size(size)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if len(data := storage.fetch(upload, str(file))) != size:
        raise InputError(f"{name}: the file did not arrive whole. Upload it again.")
    return data


def _packed(reading: Reading) -> dict[str, Any]:
    tables = [
        (table.file, table.sheet, [(one.header, one.cells, one.role) for one in table.columns], list(table.row_numbers))
        for table in reading.tables
    ]
    return vars(reading) | {"tables": tables, "layouts": [vars(layout) for layout in reading.layouts]}


def _unpacked(kept: dict[str, Any]) -> Reading:
    tables = (
        Table(file, sheet, tuple(Column(header, cells, Role(role)) for header, cells, role in columns), numbers)
        for file, sheet, columns, numbers in kept["tables"]
    )
    layouts = (Layout(**fields) for fields in kept["layouts"])
    return Reading(tuple(tables), tuple(layouts), kept["encoding"], kept["separator"], tuple(kept["empty_sheets"]))

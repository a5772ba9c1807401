"""An upload's files in the storage that web and worker processes share, and the tables that are read from them.

A file is read once for each choice of options, and the result is kept beside it. No name there comes from a user.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage

from disambig.engine.columns import detect_roles
from disambig.errors import InputError
from disambig.models import Upload
from disambig.sheets import Layout, Reading, ReadOptions, limits, read_file
from disambig.sheets.workbook import is_workbook
from disambig.table import Column, Role, Table
from disambig.uploads.choices import Choices, is_unicode
from disambig.uploads.overlaps import resemblance

GLANCE = 60_000  # bytes
SAME_TABLE = 0.3  # the resemblance from which a file is read in the encoding of a stored table


def read(upload: Upload, file: int) -> Reading:
    """With the roles that the content suggests."""
    options = Choices(upload.choices).options(file)
    kept = fetch_json(upload, f"{file}.tables.json")
    if kept and kept["options"] == repr(options):
        return _unpacked(kept)
    reading = _read(upload, file, _bytes(upload, file))
    keep_json(upload, f"{file}.tables.json", _packed(reading) | {"options": repr(options)})
    return reading


def glance(upload: Upload, file: int) -> Reading | None:
    """The start of a text file, to show at once while a worker reads all of it."""
    start, name = fetch(upload, str(file), GLANCE), upload.files[file]["name"]
    with suppress(InputError):
        if not is_workbook(start, name):
            return _read(upload, file, start[: start.rfind(b"\n") + 1])
    return None


def _read(upload: Upload, file: int, data: bytes) -> Reading:
    name, options = upload.files[file]["name"], Choices(upload.choices).options(file)
    reading = read_file(data, name, options)
    if not options.encoding and not is_unicode(reading.encoding):
        reading = _as_before(upload, data, name, options) or reading
    return replace(reading, tables=tuple(map(detect_roles, reading.tables)))


def _as_before(upload: Upload, data: bytes, name: str, options: ReadOptions) -> Reading | None:
    """A new version in the encoding of its table, or a list of people in that of the project's last upload."""
    earlier = upload.project.uploads.exclude(encoding="").reverse().values_list("encoding", flat=True)
    tables = upload.project.tables.filter(live=True).exclude(encoding="").reverse()
    is_list = upload.content == Upload.Content.PEOPLE
    for encoding in earlier[:1] if is_list else dict.fromkeys(table.encoding for table in tables):
        with suppress(InputError):
            reading = read_file(data, name, replace(options, encoding=encoding))
            table = reading.tables[0]
            values = {cell for column in table.columns for cell in column.cells}
            if any("\ufffd" in value for value in values):  # so it has been saved in another encoding
                continue
            if is_list or any(
                resemblance(one, table, values) >= SAME_TABLE for one in tables.filter(encoding=encoding)
            ):
                return reading
    return None


def _bytes(upload: Upload, file: int) -> bytes:
    name, size = upload.files[file]["name"], upload.files[file]["size"]
    try:
        limits.check_size(size)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if len(data := fetch(upload, str(file))) != size:
        raise InputError(f"{name}: the file did not arrive whole. Upload it again.")
    return data


def _packed(reading: Reading) -> dict[str, Any]:
    tables = [
        (table.file, table.sheet, [vars(column) for column in table.columns], list(table.row_numbers))
        for table in reading.tables
    ]
    return vars(reading) | {"tables": tables, "layouts": [vars(layout) for layout in reading.layouts]}


def _unpacked(kept: dict[str, Any]) -> Reading:
    tables = (
        Table(file, sheet, tuple(Column(**one | {"role": Role(one["role"])}) for one in columns), numbers)
        for file, sheet, columns, numbers in kept["tables"]
    )
    layouts = (Layout(**fields) for fields in kept["layouts"])
    return Reading(tuple(tables), tuple(layouts), kept["encoding"], kept["separator"], tuple(kept["empty_sheets"]))


def keep(upload: Upload, name: str, content: "File[bytes]") -> None:
    with _plain_faults():
        default_storage.delete(_path(upload, name))
        default_storage.save(_path(upload, name), content)


def fetch(upload: Upload, name: str, size: int = -1) -> bytes:
    """Nothing, if there is no such file."""
    with _plain_faults(), suppress(FileNotFoundError), default_storage.open(_path(upload, name)) as file:
        return bytes(file.read(size))
    return b""


def keep_json(upload: Upload, name: str, value: Any) -> None:
    keep(upload, name, ContentFile(json.dumps(value).encode()))


def fetch_json(upload: Upload, name: str) -> Any:
    """None, if it is not there or its writer was killed halfway."""
    with suppress(ValueError):
        return json.loads(fetch(upload, name))


def remove(upload: Upload, name: str) -> None:
    default_storage.delete(_path(upload, name))


def remove_folder(*ids: int) -> None:
    """Remove all that is kept for a project, or for one of its uploads."""
    _remove_tree("/".join(map(str, ids)))


def _remove_tree(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in folders:
            _remove_tree(f"{folder}/{name}")
        for name in files:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


def _path(upload: Upload, name: str) -> str:
    return f"{upload.project_id}/{upload.pk}/{name}"


@contextmanager
def _plain_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"The server could not keep the upload: {error.strerror or 'its storage failed'}.") from None

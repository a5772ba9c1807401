"""What the preview shows of an upload, as plain data: its files, their sheets, and the sheets' columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from disambig.errors import InputError
from disambig.indexing.summary import as_decoded
from disambig.indexing.twins import find_twins
from disambig.models import Upload
from disambig.sheets import SEPARATORS, Layout, Reading, ReadOptions
from disambig.table import Table
from disambig.uploads import lists, reading, storage
from disambig.uploads.choices import Choices, column_ids, sheet_id
from disambig.uploads.differences import differences
from disambig.uploads.overlaps import find_overlaps

Shown = dict[str, Any]
ROWS, EXAMPLES, CHARACTERS, HEADER_DEPTH = 6, 5, 120, 50


def make_preview(upload: Upload) -> Shown:
    files = []
    tables: dict[str, Table] = {}
    for file in range(len(upload.files)):
        try:
            read = reading.read(upload, file)
        except InputError as error:
            files.append(_refused(upload, file, str(error)))
        else:
            files.append(_file(file, read))
            tables |= {sheet_id(file, table): table for table in read.tables}
    preview = {"files": files, "options": options_of(upload)}
    if upload.content == Upload.Content.PEOPLE:
        used = [table for id, table in tables.items() if Choices(upload.choices).uses(id)]
        return preview | {"list": lists.compare(upload, used) if used else None}
    overlaps = find_overlaps(upload.project, tables)
    ids = sorted(tables, key=lambda id: id not in overlaps)  # a new version is never the copy
    found = find_twins([tables[id] for id in ids], [id.partition("-")[0] for id in ids])
    twins = {ids[at]: twin for at, twin in found.items()}
    for sheet in sheets_of(preview):
        if twin := twins.get(sheet["id"]):
            sheet |= {"twin": str(twin), "copy": twin.copy and sheet["id"] not in overlaps}
        if overlap := overlaps.get(sheet["id"]):
            sheet["overlap"] = differences(overlap)
            for column, role in zip(sheet["columns"], overlap.roles, strict=True):
                column["role"] = role
    return preview


def first_glance(upload: Upload, files: Iterable[int]) -> Shown:
    """The preview that it has, with the start of these files in place of what it showed of them."""
    shown = upload.preview.get("files") or [{"id": at, "name": one["name"]} for at, one in enumerate(upload.files)]
    for file in files:
        if start := reading.glance(upload, file):
            shown[file] = _file(file, start) | {"partial": True}
    return dict(upload.preview, files=shown)


def options_of(upload: Upload) -> str:
    return repr([Choices(upload.choices).options(file) for file in range(len(upload.files))])


def sheets_of(preview: Shown) -> Iterator[Shown]:
    return (sheet for file in preview.get("files", ()) for sheet in file.get("sheets", ()))


def examples(cells: Sequence[str]) -> list[str]:
    filled = islice(filter(str.strip, cells), 200)
    return [cell[:CHARACTERS] for cell in islice(dict.fromkeys(filled), EXAMPLES)]


def _refused(upload: Upload, file: int, cause: str) -> Shown:
    """A file that cannot be read is not kept, unless it is the user's options that spoil it."""
    earlier = upload.preview["files"][file] if upload.preview else {}
    if earlier.get("gone"):
        return earlier
    gone = Choices(upload.choices).options(file) == ReadOptions()
    if gone:
        storage.remove(upload, str(file))
    settings = {} if gone else {key: earlier.get(key) for key in ("encoding", "separator")}
    return {"id": file, "name": upload.files[file]["name"], "error": cause, "gone": gone, **settings}


def _file(file: int, read: Reading) -> Shown:
    return {
        "id": file,
        "name": read.tables[0].file,
        "encoding": read.encoding,
        "separator": SEPARATORS.get(read.separator or "", read.separator),
        "decoded": as_decoded(read.tables[0]) if read.encoding else [],
        "empty_sheets": read.empty_sheets,
        "sheets": [_sheet(sheet_id(file, one), one, at) for one, at in zip(read.tables, read.layouts, strict=True)],
    }


def _sheet(id: str, table: Table, layout: Layout) -> Shown:
    return {
        "id": id,
        "name": table.sheet,
        "size": len(table.row_numbers),
        "header_row": layout.header_row,
        "header_rows": list(range(1, min(table.row_numbers[-1], HEADER_DEPTH + 1))),
        "remarks": layout.remarks,
        "columns": [
            {"id": name, "header": column.header[:CHARACTERS], "role": column.role, "examples": examples(column.cells)}
            for name, column in zip(column_ids(id, table), table.columns, strict=True)
        ],
        "rows": [
            [number, *(column.cells[at][:CHARACTERS] for column in table.columns)]
            for at, number in enumerate(table.row_numbers[:ROWS])
        ],
    }

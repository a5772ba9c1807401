"""What the preview shows of an upload, as plain data: its files, their sheets, and the sheets' columns."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from disambig.errors import InputError
from disambig.indexing.summary import as_decoded, find_twins
from disambig.models import Upload
from disambig.sheets import SEPARATORS, Layout, Reading, ReadOptions, likely_encodings
from disambig.table import Table
from disambig.uploads import lists, roles, storage
from disambig.uploads.choices import ENCODINGS, Choices, column_ids, is_unicode, sheet_id
from disambig.uploads.overlaps import Overlap, find_overlaps
from disambig.uploads.roles import Shown
from disambig.uploads.versions import differences

ROWS, HEADER_DEPTH = 6, 50
LEFT_OUT_BEFORE = "It was left out of the version before."


def make_preview(upload: Upload) -> Shown:
    files = []
    tables: dict[str, Table] = {}
    for file in range(len(upload.files)):
        try:
            read = storage.read(upload, file)
        except InputError as error:
            files.append(_refused(upload, file, str(error)))
        else:
            files.append(_file(file, read) | {"likely": _likely_encodings(upload, file, read)})
            tables |= {sheet_id(file, table): table for table in read.tables}
    preview = {"files": files, "options": options_of(upload)}
    if upload.content == Upload.Content.PEOPLE:
        used = {sheet["id"]: tables[sheet["id"]] for sheet in sheets_of(preview) if Choices(upload.choices).uses(sheet)}
        return preview | {"list": lists.compare(upload, list(used.values())) if used else None}
    overlaps = find_overlaps(upload.project, tables)
    for shown in files:
        _add_overlaps(shown.get("sheets", []), overlaps)
        shown["missing_sheets"] = _missing_sheets(shown.get("sheets", []), overlaps)
        if shown["name"].lower().endswith(".zip"):
            _leave_out_unpeopled(shown.get("sheets", []), tables)
    _add_twins(list(sheets_of(preview)), tables)
    return preview


def _add_overlaps(sheets: list[Shown], overlaps: Mapping[str, Overlap]) -> None:
    """For the sheets of one file. In a workbook's new version, those that were unticked or removed stay out."""
    bases = [overlaps[sheet["id"]].earlier.base for sheet in sheets if sheet["id"] in overlaps]
    in_use = [base for base in bases if base.live]
    left_out = set(chain.from_iterable(base.unticked for base in in_use))
    for sheet in sheets:
        if overlap := overlaps.get(sheet["id"]):
            sheet["overlap"] = differences(overlap)
            sheet["columns"] = roles.describe(overlap.columns, [column["id"] for column in sheet["columns"]])
            sheet["left_out"] = LEFT_OUT_BEFORE if in_use and overlap.earlier.base.removed else ""
        else:
            sheet["left_out"] = LEFT_OUT_BEFORE if sheet["name"] in left_out else ""


def _missing_sheets(sheets: list[Shown], overlaps: Mapping[str, Overlap]) -> list[str]:
    """The tables in the index from a workbook's earlier version that nothing in the upload follows."""
    bases = [overlaps[sheet["id"]].earlier.base for sheet in sheets if sheet["id"] in overlaps]
    if not (files := {base.file for base in bases if base.live and base.sheet}):
        return []
    followed = [overlap.earlier.base.pk for overlap in overlaps.values()]
    return list(map(str, bases[0].project.tables.filter(live=True, file__in=files).exclude(pk__in=followed)))


def _leave_out_unpeopled(sheets: list[Shown], tables: Mapping[str, Table]) -> None:
    """An archive brings tables of images and measurements along, which nobody chose to send."""
    unpeopled = [sheet for sheet in sheets if not roles.has_people(tables[sheet["id"]].columns)]
    for sheet in unpeopled if len(unpeopled) < len(sheets) else ():
        if "overlap" not in sheet:
            sheet["left_out"] = "No people were found in it. Tick it to see its columns."


def _add_twins(sheets: list[Shown], tables: Mapping[str, Table]) -> None:
    sheets.sort(key=lambda sheet: "overlap" not in sheet)  # a new version is never the copy
    ids = [sheet["id"] for sheet in sheets]
    for at, twin in find_twins([tables[id] for id in ids], [id.partition("-")[0] for id in ids]).items():
        sheets[at] |= {"twin": str(twin), "copy": twin.copy and "overlap" not in sheets[at]}


def first_glance(upload: Upload, files: Iterable[int]) -> Shown:
    """The preview that it has, with the start of these files in place of what it showed of them."""
    shown = upload.preview.get("files") or [{"id": at, "name": one["name"]} for at, one in enumerate(upload.files)]
    for file in files:
        if start := storage.glance(upload, file):
            shown[file] = _file(file, start) | {"partial": True}
    return dict(upload.preview, files=shown)


def options_of(upload: Upload) -> str:
    """The choices that a preview depends on."""
    if upload.content == Upload.Content.PEOPLE:
        return repr(sorted(upload.choices.items()))
    return repr([Choices(upload.choices).options(file) for file in range(len(upload.files))])


def sheets_of(preview: Shown) -> Iterator[Shown]:
    return (sheet for file in preview.get("files", ()) for sheet in file.get("sheets", ()))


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
        "separator": None if read.separator is None else SEPARATORS.get(read.separator, read.separator),
        "empty_sheets": read.empty_sheets,
        "sheets": [_sheet(sheet_id(file, one), one, at) for one, at in zip(read.tables, read.layouts, strict=True)],
    }


def _likely_encodings(upload: Upload, file: int, read: Reading) -> list[Shown]:
    """The accented names under the likeliest encodings and under the one in use, unless the file is plainly Unicode."""
    if not read.encoding or (is_unicode(read.encoding) and not Choices(upload.choices).get("encoding", file)):
        return []
    likely = dict(likely_encodings(storage.fetch(upload, str(file))))
    likely.setdefault(read.encoding, as_decoded(read.tables[0]))
    return [
        {"encoding": encoding, "label": ENCODINGS.get(encoding, encoding.upper()), "texts": texts}
        for encoding, texts in likely.items()
        if texts
    ]


def _sheet(id: str, table: Table, layout: Layout) -> Shown:
    return {
        "id": id,
        "name": table.sheet,
        "size": len(table.row_numbers),
        "header_row": layout.header_row,
        "header_rows": list(range(1, min(table.row_numbers[-1], HEADER_DEPTH + 1))),
        "remarks": layout.remarks,
        "columns": roles.describe(table.columns, column_ids(id, table)),
        "rows": [
            [number, *(column.cells[at][: roles.CHARACTERS] for column in table.columns)]
            for at, number in enumerate(table.row_numbers[:ROWS])
        ],
    }

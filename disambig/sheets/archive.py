"""A zip of tables. A Darwin Core Archive is one whose `meta.xml` says how they are written."""

import io
import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from disambig.errors import InputError
from disambig.sheets import encodings, limits
from disambig.sheets.reading import Grid, ReadOptions
from disambig.sheets.text import read_text
from disambig.sheets.workbook import ZIP, is_workbook, read_workbook

TABLE = re.compile(r".*\.(csv|tsv|tab|txt|xlsx|xlsm|xlsb|xls|ods)", re.IGNORECASE)
NO_TABLE = re.compile(r"(.*/)?(\.|~\$|__MACOSX/|(read_?me|licen[cs]e|citations?|rights)\b).*", re.IGNORECASE)
OFFICE_PART = re.compile(r"\[content_types\]\.xml|mimetype|content\.xml|(xl|word|ppt)[/\\].*\.(xml|bin)", re.IGNORECASE)
LONGEST_DESCRIPTOR = 5 * limits.MEGABYTE
DAMAGED = "the zip is damaged or incomplete. Unpack it, and use the tables in it."


def is_archive(data: bytes, name: str = "") -> bool:
    """A workbook and a Word file are zips too. Of a damaged one, only its name tells what it was."""
    if data.startswith(ZIP):
        with suppress(BadZipFile, ValueError, NotImplementedError), ZipFile(io.BytesIO(data)) as archive:
            return not any(map(OFFICE_PART.fullmatch, archive.namelist()))
        if name.lower().endswith(".zip"):
            raise InputError(DAMAGED)
    return False


def read_archive(data: bytes, options: ReadOptions) -> tuple[list[Grid], str | None]:
    """A grid for each table, named after its file, and the encoding of those that are text."""
    grids: list[Grid] = []
    used, cells = [], 0
    for name, content, descriptor in _members(data):
        with _naming(name):
            if descriptor is None and is_workbook(content, name):
                found = [grid._replace(sheet=f"{name}: {grid.sheet}") for grid in read_workbook(content)]
            else:
                grid, encoding = _text(content, options, descriptor)
                found = [grid._replace(sheet=name)]
                used.append(encoding)
        grids += found
        cells += sum(sum(map(len, grid.rows)) for grid in found)
        limits.check_totals(sum(len(grid.rows) - 1 for grid in grids), 1, cells)
    return grids, min(used, key=lambda encoding: encoding.startswith("utf"), default=None)


def likely_encodings(data: bytes, most: int = 3, shown: int = 4) -> list[tuple[str, list[str]]]:
    """For text that is not Unicode: its likeliest encodings, each with some accented cells as it reads them."""
    with suppress(InputError):
        texts = (content for _, content, declared in _members(data) if declared is None) if is_archive(data) else [data]
        found = (encodings.readings(text, most, shown) for text in texts if not is_workbook(text, ""))
        return next(filter(None, found), [])
    return []


@contextmanager
def _naming(member: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{member}: {error}") from None


def _members(data: bytes) -> Iterator[tuple[str, bytes, ElementTree.Element | None]]:
    """Each table's name and content, and in a Darwin Core Archive the element that describes it."""
    with ZipFile(io.BytesIO(data)) as archive:
        files = {info.filename: info for info in archive.infolist()}
        tables = _darwin_core_tables(archive) or {
            name: None for name in sorted(files) if TABLE.fullmatch(name) and not NO_TABLE.fullmatch(name)
        }
        if missing := tables.keys() - files.keys():
            raise InputError(f"the archive lacks {min(missing)}, which its meta.xml names.")
        if not tables:
            raise InputError("the zip holds no table (csv, tsv, txt, xlsx, xls, xlsb or ods).")
        limits.check_members([files[name].file_size for name in tables])
        for name, descriptor in tables.items():
            yield name, _unpacked(archive, files[name]), descriptor


def _unpacked(archive: ZipFile, info: ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise InputError("the zip is encrypted. Unpack it, and use the tables in it.")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others cannot be stopped at the declared size
        raise InputError("the zip is packed in an unusual way. Unpack it, and use the tables in it.")
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise InputError(DAMAGED) from None


def _darwin_core_tables(archive: ZipFile) -> dict[str, ElementTree.Element | None]:
    """The core and its extensions. GBIF adds the core's own rows a second time, as they were sent to it."""
    info = next((info for info in archive.infolist() if posixpath.basename(info.filename) == "meta.xml"), None)
    if info is None or info.file_size > LONGEST_DESCRIPTOR:
        return {}
    try:
        root = ElementTree.fromstring(_unpacked(archive, info))
    except (ElementTree.ParseError, ValueError, LookupError):
        raise InputError("the archive's meta.xml is damaged. Unpack it, and use the tables in it.") from None
    if (core := root.find("{*}core")) is None:
        return {}
    extensions = [one for one in root.findall("{*}extension") if one.get("rowType") != core.get("rowType")]
    return {
        posixpath.normpath(posixpath.join(posixpath.dirname(info.filename), (location.text or "").strip())): table
        for table in (core, *extensions)
        for location in table.findall("{*}files/{*}location")
    }


def _text(content: bytes, options: ReadOptions, descriptor: ElementTree.Element | None) -> tuple[Grid, str]:
    """The defaults of the descriptor are those of the Darwin Core text guide."""
    if descriptor is None:
        return read_text(content, options)[:2]
    separator = descriptor.get("fieldsTerminatedBy", ",").replace("\\t", "\t")
    options = replace(options, encoding=options.encoding or descriptor.get("encoding", "utf-8"), separator=separator)
    grid, encoding, _ = read_text(content, options, quoted=descriptor.get("fieldsEnclosedBy", '"') != "")
    header_row = _whole_number(descriptor.get("ignoreHeaderLines", "")) or 0
    header = list(grid.rows[0]) if header_row and grid.rows else []
    for field in descriptor:
        if (at := _whole_number(field.get("index", ""))) is not None:
            limits.check_shape(1, at + 1)
            header += [""] * (at + 1 - len(header))
            header[at] = re.split(r"[/#}]", field.get("term") or field.tag)[-1]
    return grid._replace(header=header, header_row=header_row), encoding


def _whole_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else None

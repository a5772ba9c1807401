"""Workbooks: xlsx, xls, xlsb and ods.

A few kilobytes can claim billions of cells and abort the library that reads them, so it runs in a process of
its own, under a memory cap.
"""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from disambig.errors import InputError
from disambig.sheets import limits
from disambig.sheets.reading import Grid

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
SUFFIX_BY_PART = {"workbook.bin": ".xlsb", "workbook.xml": ".xlsx", "content.xml": ".ods"}
BASE_MEMORY = 1200 * limits.MEGABYTE
MEMORY_PER_BYTE = 12
MAX_SECONDS = 600
DAMAGED = "the workbook is damaged or incomplete. Open it in a spreadsheet program and save it again."
ENCRYPTED = "the workbook is encrypted. Save a copy without the password."


def is_workbook(data: bytes, name: str) -> bool:
    """By content, since many systems export plain text as .xls."""
    if data.startswith((ZIP, COMPOUND_FILE)):
        return True
    if name.lower().endswith((".xlsx", ".xlsm", ".xlsb", ".ods")):
        raise InputError("this is not a workbook, or it is damaged. If it is text, rename it to end in .csv.")
    if data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower().startswith((b"%pdf", b"{\\rtf", b"<?xml", b"<!doc", b"<html")):
        raise InputError("this is a document or a web page, not a table. Save its table as xlsx or CSV.")
    return False


def read_workbook(data: bytes) -> list[Grid]:
    suffix, size = _inspect_zip(data) if data.startswith(ZIP) else _inspect_compound_file(data)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "workbook" + suffix)  # calamine tells of a password only when it is given a path
        path.write_bytes(data)
        answer = _run_reader(path, BASE_MEMORY + MEMORY_PER_BYTE * size)
    if isinstance(answer, str):
        raise InputError(answer)
    return [Grid(*fields) for fields in answer]


def _inspect_zip(data: bytes) -> tuple[str, int]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(DAMAGED) from None
    if any(part.flag_bits & 1 or part.filename == "encrypted-package" for part in parts):
        raise InputError(ENCRYPTED)
    size = sum(part.file_size for part in parts)
    limits.check_unpacked_size(size)
    for part in parts:
        if suffix := SUFFIX_BY_PART.get(part.filename.replace("\\", "/").lower().rpartition("/")[2]):
            return suffix, size
    raise InputError("this is a document, not a workbook (xlsx, xls, xlsb or ods).")


def _inspect_compound_file(data: bytes) -> tuple[str, int]:
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise InputError(ENCRYPTED)
    return ".xls", 4 * len(data)


def _run_reader(path: Path, memory: int) -> str | list[list[Any]]:
    command = [sys.executable, "-P", "-m", "disambig.sheets.workbook.process", str(path), str(memory)]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)])
    }
    try:
        done = subprocess.run(command, capture_output=True, env=environment, timeout=MAX_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise InputError(f"the workbook takes over {MAX_SECONDS} seconds to read. Save its sheets as CSV.") from None
    if done.returncode == 0:
        return json.loads(done.stdout)  # type: ignore[no-any-return]
    if missing := re.search(rb"(?m)^(?:ModuleNotFound|Import)Error: (.{1,200})", done.stderr):
        cause = missing[1].decode(errors="replace").strip()
        return f"a library that reads workbooks is missing or too old ({cause}). Install Person Index again."
    if re.search(rb"(?i)memory|cell limit", done.stderr):
        return "a sheet spans too many cells to read. Delete stray cells far from the data, or save it as CSV."
    return DAMAGED

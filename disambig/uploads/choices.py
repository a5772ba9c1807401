"""What the user has changed in a preview. Whatever is not set stays as it was found."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from disambig.sheets import SEPARATORS, ReadOptions
from disambig.table import Table

KINDS = ("encoding", "separator", "header", "use", "role", "of", "way", "update", "row", "setting", "id")
SEPARATOR_BY_NAME = {name: separator for separator, name in SEPARATORS.items()}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "iso8859-15": "Western European (ISO)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows)",
    "iso8859-2": "Central European (ISO)",
    "cp852": "Central European (DOS)",
    "cp1257": "Baltic (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp1258": "Vietnamese (Windows)",
    "cp874": "Thai (Windows)",
    "gb18030": "Simplified Chinese (GB)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC)",
    "cp949": "Korean",
}


@dataclass(frozen=True)
class Choices:
    """Fields are named "kind:id". A file's id is its position, and a sheet's and a column's come from their names."""

    fields: Mapping[str, str]

    @classmethod
    def from_form(cls, form: Mapping[str, str]) -> "Choices":
        fields = {name: value for name, value in form.items() if name.partition(":")[0] in KINDS}
        return cls({name: value for name, value in fields.items() if value and "\0" not in name + value})

    def get(self, kind: str, id: object) -> str:
        return self.fields.get(f"{kind}:{id}", "")

    def uses(self, sheet: Mapping[str, Any]) -> bool:
        """Whether a sheet is ticked. A copy of another, or one that was left out before, starts unticked."""
        chosen = self.get("use", sheet["id"])
        return chosen == "yes" if sheet.get("copy") or sheet.get("left_out") else chosen != "no"

    def options(self, file: int) -> ReadOptions:
        start = f"header:{file}-"
        rows = {name.removeprefix(start): row for name, row in self.fields.items() if name.startswith(start)}
        return ReadOptions(
            self.get("encoding", file) or None,
            SEPARATOR_BY_NAME.get(self.get("separator", file)),
            {sheet: int(row) for sheet, row in sorted(rows.items()) if row.isdecimal() and len(row) < 9},
        )


def sheet_id(file: int, table: Table) -> str:
    return f"{file}-{table.sheet}"


def column_ids(sheet: str, table: Table) -> list[str]:
    seen: Counter[str] = Counter()
    ids = []
    for column in table.columns:
        seen[column.header] += 1
        ids.append(f"{sheet}-{crc32(column.header.encode())}-{seen[column.header]}")
    return ids


def is_unicode(encoding: str | None) -> bool:
    """A workbook, which has no encoding, is too."""
    return not encoding or encoding.startswith("utf")

"""The labels as a dataset that `personindex evaluate` reads: sheet.csv, gold.csv and meta.json in a zip."""

import json
import shlex
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from itertools import accumulate, count
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from disambig import store
from disambig.decisions.anchors import Anchor
from disambig.evaluation.truth import FIRST_ROW
from disambig.exports.csv_files import escape, write_csv
from disambig.models import Generation, Table
from disambig.quality.reading import IDENTIFYING, Label, gold, read_labels
from disambig.sheets.layout import header_key
from disambig.store import last_decision
from disambig.store.tables import Source, load_table
from disambig.table import Column, Role

ORIGIN = ("source_file", "source_sheet", "source_row")
GOLD = ("row", "column", "text", "person", "first", "middle", "last", "basis", *ORIGIN, "start")
UNSCORED = ("row", "column", "text", "person", "statement", "bulk", "decision", *ORIGIN, "start")
NOTE = (
    "Labels from review are the hard cases, and give no estimate of overall quality. In gold.csv, an 'answer' is a "
    "mention that was answered for on its own, and a 'witness' shows who a person in such an answer is. Bulk answers, "
    "and answers that name no person, are in unscored.csv."
)


def labels_zip(generation: Generation) -> bytes:
    store.hold(generation)
    labels = read_labels(generation, last_decision(generation.project))
    tables = Table.objects.filter(id__in=generation.tables).order_by("lineage")
    sheet = Sheet(Source([load_table(table) for table in tables]))
    return _zipped(
        {
            "sheet.csv": write_csv(sheet.headers, sheet.rows()),
            "gold.csv": write_csv(GOLD, _gold(sheet, labels)),
            "unscored.csv": write_csv(UNSCORED, _unscored(sheet, labels)),
            "meta.json": [json.dumps(_meta(generation, sheet), ensure_ascii=False, indent=2).encode()],
        }
    )


@dataclass(frozen=True)
class Sheet:
    """All the tables, one below the other, without their ignored columns. Columns of one header and role are one."""

    source: Source

    @cached_property
    def placed(self) -> list[dict[int, str]]:
        """For each table, the header that each of its columns goes under."""
        roles: dict[str, tuple[str, Role]] = {}
        placed: list[dict[int, str]] = [{} for _ in self.source.tables]
        for table, own in zip(self.source.tables, placed, strict=True):
            for at, column in enumerate(table.columns):
                for wording in _wordings(column) if column.role != Role.IGNORED else ():
                    header, role = roles.setdefault(header_key(wording), (wording, column.role))
                    if role == column.role and header not in own.values():
                        own[at] = header
                        break
        return placed

    @cached_property
    def headers(self) -> list[str]:
        return self.with_roles(*Role)

    @cached_property
    def first_rows(self) -> list[int]:
        return list(accumulate((len(table.row_numbers) for table in self.source.tables), initial=FIRST_ROW))

    def with_roles(self, *roles: Role) -> list[str]:
        pairs = zip(self.source.tables, self.placed, strict=True)
        return list({header: 0 for one, own in pairs for at, header in own.items() if one.columns[at].role in roles})

    def rows(self) -> Iterator[tuple[str, ...]]:
        for table, own in zip(self.source.tables, self.placed, strict=True):
            cells = {header: table.columns[at].cells for at, header in own.items()}
            blank = [""] * len(table.row_numbers)
            yield from zip(*(cells.get(header, blank) for header in self.headers), strict=True)

    def lines(self, entries: Iterable[tuple[Anchor, Sequence[Hashable]]]) -> Iterator[tuple[Hashable, ...]]:
        """In reading order: each mention's row, column and text, then its values, then where it came from."""
        spans = ((span, anchor, values) for anchor, values in entries if (span := self.source.span(anchor)))
        for span, anchor, values in sorted(spans, key=lambda entry: entry[0]):
            table = self.source.tables[span.table]
            if header := self.placed[span.table].get(span.column):
                origin = (table.file, table.sheet, table.row_numbers[span.row])
                yield self.first_rows[span.table] + span.row, header, anchor.text, *values, *origin, span.start


def _wordings(column: Column) -> Iterator[str]:
    """A header must read the same in every file, so it cannot need escaping; and a bare letter would pass for data."""
    header = column.header
    if escape(header) != header or (header.isascii() and header.isalpha() and len(header) == 1):
        header = f"Column {header}"
    yield header
    yield from (f"{header} ({number})" for number in count(2))


def _gold(sheet: Sheet, labels: list[Label]) -> Iterator[tuple[Hashable, ...]]:
    """The name parts stay empty: they would be the engine's reading, not an expert's."""
    entries = gold(labels).items()
    return sheet.lines((at, (key, "", "", "", "witness" if witness else "answer")) for at, (key, witness) in entries)


def _unscored(sheet: Sheet, labels: list[Label]) -> Iterator[tuple[Hashable, ...]]:
    def entries(label: Label) -> Iterator[tuple[Anchor, tuple[Hashable, ...]]]:
        for one in (label.mention, *(label.others if label.statement == "same" else ())):
            key = one.person.key if one.person and label.statement in IDENTIFYING else ""
            yield one.anchor, (key, label.statement.value, "yes" if label.bulk else "no", label.decision)

    left = (label for label in labels if label.bulk or label.statement not in IDENTIFYING)
    return sheet.lines(entry for label in left for entry in entries(label))


def _meta(generation: Generation, sheet: Sheet) -> dict[str, Any]:
    named = sheet.with_roles(Role.PEOPLE, Role.FIRST, Role.MIDDLE, Role.LAST, Role.SUFFIX)
    users = generation.project.decisions.in_force().order_by("user__username").values_list("user__username", flat=True)
    return {
        "source": generation.project.name,
        "licence": "not stated",
        "labelled_by": ", ".join(users.distinct()),
        "note": NOTE,
        "columns": sheet.with_roles(Role.PEOPLE, Role.LAST),
        "has_identity": True,
        "has_parse": False,
        "partial": True,
        "command": shlex.join(["personindex", "index", "sheet.csv", "--out=result", *(f"--column={h}" for h in named)]),
    }


def _zipped(files: dict[str, Iterable[bytes]]) -> bytes:
    """Its entries carry no date, so that the same labels give the same bytes."""
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o600 << 16
            archive.writestr(entry, b"".join(content), ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()

"""Which stored table an uploaded sheet may be a new version of, and how their rows and columns correspond."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

from django.db.models import QuerySet

from disambig import models
from disambig.decisions.anchors import anchors_of
from disambig.models import bulk
from disambig.sheets.layout import header_key
from disambig.store.tables import Loaded, load_table
from disambig.table import NAME_ROLES, Column, Role, Table
from disambig.uploads.changes import lineages
from disambig.uploads.match_columns import Cells, match_columns
from disambig.uploads.match_rows import Match, match_rows

Stakes = Mapping[int, Mapping[str, models.Decision]]
CANDIDATES = 3  # the most tables that a sheet is matched against
SAMPLE = 200  # rows


@dataclass(frozen=True)
class Earlier:
    """A stored table's rows, then those that only its other versions had, in the columns that the upload has too."""

    base: models.Table  # the version in use, or the last of a table that was removed
    loaded: Loaded
    columns: list[models.Column | None]  # for each of the upload's
    shared: dict[int, models.Column]  # by position in the upload
    rows: list[Cells]
    keys: list[int]
    numbers: list[int]

    @property
    def size(self) -> int:
        return self.base.size

    @property
    def person_columns(self) -> set[int]:
        return {at for at, column in enumerate(self.shared.values()) if column.role in NAME_ROLES}

    def shared_cells(self, table: Table) -> list[Cells]:
        return list(zip(*(table.columns[at].cells for at in self.shared), strict=True))


@dataclass(frozen=True)
class Overlap:
    """Old rows are named by their position in `earlier.rows`, and new ones by theirs in `table`."""

    earlier: Earlier
    table: Table
    rows: list[Cells]  # the shared columns of `table`
    match: Match
    stakes: Stakes

    @cached_property
    def kept(self) -> dict[int, int]:
        """The new position of each row that the version in use has too."""
        sources = {old: new for new, old in enumerate(self.match.sources) if old is not None} | self.match.suggested
        return {old: new for old, new in sources.items() if old < self.earlier.size}

    @cached_property
    def changed(self) -> dict[int, int]:
        return {old: new for old, new in self.kept.items() if self.earlier.rows[old] != self.rows[new]}

    @property
    def columns(self) -> list[Column]:
        """Those of the upload, with the roles that they have in the stored table."""
        positions = {(one.table_id, one.position): at for at, one in enumerate(self.earlier.columns) if one}
        columns = list(self.table.columns)
        for at, one in enumerate(self.earlier.columns):
            if one:
                identifies = None if one.identifies is None else positions.get((one.table_id, one.identifies))
                role = Role.CONTEXT if one.role == Role.IDENTIFIER and identifies is None else Role(one.role)
                columns[at] = replace(columns[at], role=role, identifies=identifies)
        return columns

    @property
    def fingerprint(self) -> int:
        """It changes whenever the preview would have something else to ask."""
        doubts = [(self.earlier.keys[old], options) for old, options in self.match.doubts.items()]
        return crc32(repr((self.earlier.base.pk, self.earlier.base.live, doubts)).encode())


def find_overlaps(project: models.Project, tables: Mapping[str, Table]) -> dict[str, Overlap]:
    """For each sheet, by its id, the table that it may be a version of. No table is offered to two sheets."""
    if not (held := lineages(project)):
        return {}
    stakes = _stakes(project)
    found = [(id, overlap) for id, table in tables.items() for overlap in _overlaps(held, table, stakes)]
    overlaps: dict[str, Overlap] = {}
    for id, overlap in sorted(found, key=lambda pair: _merit(pair[1]), reverse=True):
        if all(other.earlier.base != overlap.earlier.base for other in overlaps.values()):
            overlaps.setdefault(id, overlap)
    return overlaps


def _overlaps(held: list[list[models.Table]], table: Table, stakes: Stakes) -> Iterator[Overlap]:
    values = {cell for column in table.columns for cell in column.cells}
    held = [versions for versions in held if table.sheet not in versions[0].unticked]
    alike = sorted(((resemblance(versions[0], table, values), at) for at, versions in enumerate(held)), reverse=True)
    for earlier in filter(None, (_load_earlier(held[at], table, stakes) for score, at in alike[:CANDIDATES] if score)):
        decided = {at: stakes[key] for at, key in enumerate(earlier.keys) if key in stakes}
        rows = earlier.shared_cells(table)
        match = match_rows(earlier.rows, rows, earlier.size, decided, earlier.person_columns)
        if _is_related(overlap := Overlap(earlier, table, rows, match, decided)):
            yield overlap


def _is_related(overlap: Overlap) -> bool:
    """Two different tables about the same people share a column of names, but not most of their columns.

    Two about different people may share the others, such as running numbers or years.
    """
    earlier = overlap.earlier
    names = earlier.person_columns or all(column.role not in NAME_ROLES for column in earlier.loaded.columns)
    most_columns = 2 * len(earlier.shared) >= min(len(earlier.loaded.columns), len(overlap.table.columns))
    found = len(overlap.rows) - overlap.match.sources.count(None) + len(overlap.match.doubts)
    some_rows = 20 * found >= min(earlier.size, len(overlap.rows))
    return bool(names and most_columns and some_rows) or (
        earlier.base.live and looks_alike(earlier.base, overlap.table)
    )


def _merit(overlap: Overlap) -> tuple[float, bool, bool]:
    base, size = overlap.earlier.base, overlap.earlier.size + len(overlap.rows)
    share = (2 * len(overlap.kept) - len(overlap.changed) / 2) / size
    columns = len(overlap.earlier.shared) / max(len(overlap.earlier.loaded.columns), len(overlap.table.columns))
    return share * columns, base.live, base.sheet == overlap.table.sheet


def _stakes(project: models.Project) -> Stakes:
    """For each row's key, the spellings in it that were decided on, and their decisions."""
    stakes: dict[int, dict[str, models.Decision]] = defaultdict(dict)
    for decision in project.decisions.in_force().only("project", "summary", "anchors"):
        for anchor in anchors_of(decision.anchors):
            stakes[anchor.row][anchor.text] = decision
    return stakes


def resemblance(stored: models.Table, table: Table, values: Collection[str]) -> float:
    """A quick look at a few rows, to spare loading the tables that an upload has nothing to do with."""
    ids = bulk.block(stored.pk)[: stored.size : stored.size // SAMPLE + 1]
    cells = {cell for row in models.Row.objects.filter(id__in=ids).values_list("cells", flat=True) for cell in row}
    share = sum(cell in values for cell in cells - {""}) / (len(cells) or 1)
    return (share if share > 0.05 else 0) + looks_alike(stored, table)


def looks_alike(stored: models.Table, table: Table) -> bool:
    """By its name or its headers."""
    headers = set(map(header_key, stored.columns.values_list("header", flat=True)))
    same_name = (stored.file, stored.sheet) == (table.file, table.sheet)
    return same_name or headers == {header_key(column.header) for column in table.columns}


def _load_earlier(versions: Sequence[models.Table], table: Table, stakes: Stakes) -> Earlier | None:
    """None if the two have no column in common."""
    base, *others = versions
    loaded = load_table(base)
    sources = match_columns(loaded.table.columns, table.columns)
    shared = {at: loaded.columns[source] for at, source in enumerate(sources) if source is not None}
    if not shared:
        return None
    rows = list(zip(*(loaded.table.columns[column.position].cells for column in shared.values()), strict=True))
    keys, numbers = list(loaded.row_keys), list(loaded.table.row_numbers)
    for key, number, cells in _gone_rows(versions, [column.key for column in shared.values()], stakes):
        keys.append(key)
        numbers.append(number)
        rows.append(cells)
    absent = models.Column.objects.filter(table__in=others).exclude(key__in=[one.key for one in shared.values()])
    latest = {column.key: column for column in absent}
    returning = {header_key(column.header): column for column in latest.values()}
    columns = [shared.get(at) or returning.pop(header_key(one.header), None) for at, one in enumerate(table.columns)]
    return Earlier(base, loaded, columns, shared, rows, keys, numbers)


def _gone_rows(
    versions: Sequence[models.Table], column_keys: list[int], stakes: Stakes
) -> Iterator[tuple[int, int, Cells]]:
    """The rows that may return, each as the last version that held it had it.

    Of a version that was undone, only rows with a decision do. The others would hide the doubts about the rows in use.
    """
    ancestors = _ancestors(versions)
    seen = set(_rows(versions[0]).values_list("key", flat=True)) if len(versions) > 1 else set()
    for version in versions[1:]:
        positions = dict(version.columns.values_list("key", "position"))
        places = [positions.get(key) for key in column_keys]
        keys = _rows(version).values_list("id", "key")
        gone = {id: key for id, key in keys if key not in seen and (version.pk in ancestors or key in stakes)}
        seen.update(gone.values())
        for chunk in bulk.chunks(gone):
            stored = models.Row.objects.filter(id__in=chunk).order_by("id")
            for key, number, cells in stored.values_list("key", "number", "cells"):
                yield key, number, tuple("" if place is None else cells[place] for place in places)


def _ancestors(versions: Sequence[models.Table]) -> set[int]:
    """The ids of the versions that the first has come from."""
    previous = {version.pk: version.previous_id for version in versions}
    ancestors, at = set(), versions[0].previous_id
    while at:
        ancestors.add(at)
        at = previous.get(at)
    return ancestors


def _rows(table: models.Table) -> QuerySet[models.Row]:
    ids = bulk.block(table.pk)
    return models.Row.objects.filter(id__gte=ids.start, id__lt=ids.stop).order_by("id")

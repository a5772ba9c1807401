"""Which of the project's tables an upload overlaps, and row by row how."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from disambig import models
from disambig.decisions.anchors import anchors_of
from disambig.table import Role, Table
from disambig.uploads.earlier import Earlier, load_earlier, looks_alike, resemblance
from disambig.uploads.matching import Cells, Match, match_rows
from disambig.uploads.tables import lineages

Stakes = Mapping[int, Mapping[str, models.Decision]]
CANDIDATES = 3  # the most tables that a sheet is matched against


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
    def roles(self) -> list[Role]:
        pairs = zip(self.table.columns, self.earlier.columns, strict=True)
        return [Role(before.role) if before else column.role for column, before in pairs]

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
    alike = sorted(((resemblance(versions[0], table, values), at) for at, versions in enumerate(held)), reverse=True)
    for earlier in filter(None, (load_earlier(held[at], table) for score, at in alike[:CANDIDATES] if score)):
        decided = {at: stakes[key] for at, key in enumerate(earlier.keys) if key in stakes}
        rows = earlier.shared_cells(table)
        match = match_rows(earlier.rows, rows, earlier.size, decided, earlier.person_columns)
        if _is_related(overlap := Overlap(earlier, table, rows, match, decided)):
            yield overlap


def _is_related(overlap: Overlap) -> bool:
    """Two different tables about the same people share a column of names, but not most of their columns."""
    earlier = overlap.earlier
    most_columns = 2 * len(earlier.shared) >= min(len(earlier.loaded.columns), len(overlap.table.columns))
    found = len(overlap.rows) - overlap.match.sources.count(None) + len(overlap.match.doubts)
    some_rows = 20 * found >= min(earlier.size, len(overlap.rows))
    return (most_columns and some_rows) or (earlier.base.live and looks_alike(earlier.base, overlap.table))


def _merit(overlap: Overlap) -> tuple[float, bool, bool]:
    base, size = overlap.earlier.base, overlap.earlier.size + len(overlap.rows)
    share = (2 * len(overlap.kept) - len(overlap.changed) / 2) / size
    columns = len(overlap.earlier.shared) / max(len(overlap.earlier.loaded.columns), len(overlap.table.columns))
    return share * columns, base.live, base.sheet == overlap.table.sheet


def _stakes(project: models.Project) -> Stakes:
    """By the key of the row."""
    stakes: dict[int, dict[str, models.Decision]] = defaultdict(dict)
    for decision in project.decisions.in_force().only("project", "summary", "anchors"):
        for anchor in anchors_of(decision.anchors):
            stakes[anchor.row][anchor.text] = decision
    return stakes

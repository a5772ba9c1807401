"""Notes below the data. A row in doubt is data."""

import re
from collections.abc import Sequence

from disambig.sheets.body import Body, Cells, describe
from disambig.sheets.cells import has_name, is_prose, is_value
from disambig.sheets.grid import Row, filled

NOTE_DEPTH = 20
NOTE = re.compile(
    r"[*#†©]+ |(sources?|notes?|quelle|stand|legend|key)\s*:|((grand |sub)?totals?|summe)\s*($|[:\d])|page \d"
    r"|end of (report|list|file|data)|(generated|exported|printed|last updated|copyright)\b|\(?\d+ (rows|records)\b",
    re.IGNORECASE,
)


def count_notes(rows: Sequence[Row], numbers: Sequence[int]) -> int:
    """How many rows at the end of the data are notes: sparse, unlike the data, and with a sign of being apart."""
    body = describe(rows)
    start = len(rows)
    while start > max(1, len(rows) - NOTE_DEPTH) and _may_be_note(filled(rows[start - 1]), body):
        start -= 1
    if body.width == 1:  # every row of a plain list is sparse
        apart = (at for at in range(start, len(rows)) if all(NOTE.match("".join(row)) for row in rows[at:]))
        return next((len(rows) - at for at in apart if numbers[at] > numbers[at - 1] + 1), 0)
    notes = [filled(row) for row in rows[start:]]
    if sum(map(body.has_word_for_value, notes)) and any(min(body.required, default=0) not in cells for cells in notes):
        return len(notes)
    for at, cells in enumerate(notes, start):
        text = cells[min(cells)]
        if NOTE.match(text) or (numbers[at] > numbers[at - 1] + 1 and len(text.split()) > 3):
            return len(rows) - at
    return 0


def _may_be_note(cells: Cells, body: Body) -> bool:
    first, *others = cells.values()
    if NOTE.match(first) and not others:
        return first[0].isalpha() or not has_name(first)
    if any(map(has_name, cells.values())):
        return False
    if NOTE.match(first):
        return len(cells) < body.width and all(map(is_value, others))
    sparse = 2 * len(cells) <= len(body.required)
    return sparse and not body.has_value(cells) and all(map(is_prose, cells.values()))

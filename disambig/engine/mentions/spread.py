"""One name spread over several columns."""

from collections.abc import Iterator

from disambig.engine.mentions.asides import asides_of
from disambig.engine.mentions.lexicon import fold, is_surname, vocabulary
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.tokens import is_garbled
from disambig.engine.names import Name, Spelling
from disambig.table import PART_ROLES, Role, Table, spread_columns


def spread_names(table: Table) -> Iterator[tuple[int, int, int, Spelling]]:
    """Row, column, start and spelling. A name without a surname stands under its first name's column."""
    read = Memo(_read)
    for group in spread_columns(column.role for column in table.columns):
        blank = [""] * len(table.row_numbers)
        cells = (table.columns[group[role]].cells if role in group else blank for role in PART_ROLES)
        for row, parts in enumerate(zip(*cells, strict=True)):
            if reading := read[parts]:
                role, start, spelling = reading
                yield row, group[role], start, spelling


def _read(cells: tuple[str, ...]) -> tuple[Role, int, Spelling] | None:
    first, middle, last, suffix = map(_own_text, cells)
    if not (first or last):
        return None
    titles, given = [], first.split()
    while len(given) > 1 and fold(given[0]) in vocabulary("title"):
        titles.append(given.pop(0))
    name = Name(
        " ".join(given[:1]), " ".join(given[1:] + middle.split()), " ".join(last.split()), suffix, " ".join(titles)
    )
    others = [Name(text, "", name.last, suffix) for cell in cells[:2] for text in _other_words(cell)]
    others += [name._replace(last=text, title="") for text in _other_words(cells[2])]
    role, cell, text = (Role.LAST, cells[2], last) if last else (Role.FIRST, cells[0], first)
    return role, cell.find(text), Spelling(text, name, tuple(others), garbled=is_garbled(" ".join(name)))


def _own_text(cell: str) -> str:
    """The cell up to its first aside, or nothing if that names nobody."""
    asides = asides_of(" ".join(("x", cell)))
    text = cell[: max(asides[0].start - 2, 0)] if asides else cell
    text = text.strip().strip(",;")
    key = fold(text)
    nobody = key in vocabulary("nobody") and ("/" in text or len(key) > 4 or not is_surname(key))
    return text if key and not nobody else ""


def _other_words(cell: str) -> list[str]:
    words = (aside.text.split()[-1] for aside in asides_of(f"x {cell}") if aside.text.strip())
    return [word for word in words if word.istitle() and word.isalpha()]

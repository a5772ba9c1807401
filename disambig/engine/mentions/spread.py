"""One name spread over several columns."""

import re
from collections.abc import Iterator
from itertools import pairwise

from disambig.engine.lexicon import fold, is_surname, vocabulary
from disambig.engine.mentions.asides import asides_of
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.tokens import is_garbled
from disambig.engine.names import Name, Spelling
from disambig.table import PART_ROLES, Role, Table, spread_columns

_SECOND_HEADER = re.compile(r"segundo|materno|second.?(sur|last)|apellido.?2|2.{0,3}apellido", re.IGNORECASE)


def spread_names(table: Table) -> Iterator[tuple[int, int, int, Spelling]]:
    """Row, column, start and spelling. A name without a surname stands under its first name's column."""
    read = Memo(_read)
    blank = [""] * len(table.row_numbers)
    groups = spread_columns(column.role for column in table.columns)
    for group, following in pairwise([*groups, {}]):
        if _is_second_surname(group, table):
            continue
        second = following[Role.LAST] if _is_second_surname(following, table) else None
        cells = (blank if at is None else table.columns[at].cells for at in (*map(group.get, PART_ROLES), second))
        for row, parts in enumerate(zip(*cells, strict=True)):
            if reading := read[parts]:
                role, start, spelling = reading
                yield row, group[role], start, spelling


def _is_second_surname(group: dict[Role, int], table: Table) -> bool:
    at = group.get(Role.LAST, 0)
    follows = len(group) == 1 and at > 0 and table.columns[at - 1].role is Role.LAST
    return follows and _SECOND_HEADER.search(table.columns[at].header) is not None


def _read(cells: tuple[str, ...]) -> tuple[Role, int, Spelling] | None:
    first, middle, last, suffix, second = map(_own_text, cells)
    if not (first or last):
        return None
    titles, given = [], first.split()
    while len(given) > 1 and fold(given[0]) in vocabulary("title"):
        titles.append(given.pop(0))
    surname = last.split() + second.split()
    if last and _is_particle(middle):
        middle, surname = "", middle.split() + surname
    name = Name(" ".join(given[:1]), " ".join(given[1:] + middle.split()), " ".join(surname), suffix, " ".join(titles))
    others = [Name(text, "", name.last, suffix) for cell in cells[:2] for text in _other_words(cell)]
    others += [name._replace(last=text, title="") for text in _other_words(cells[2])]
    role, cell, text = (Role.LAST, cells[2], last) if last else (Role.FIRST, cells[0], first)
    return role, cell.find(text), Spelling(text, name, tuple(others), garbled=is_garbled(" ".join(name)))


def _is_particle(text: str) -> bool:
    """Dutch lists keep "van der" in a column between the given name and the surname."""
    words = set(map(fold, text.split()))
    return len(text) > 1 and text.islower() and words - vocabulary("particle") <= vocabulary("inner_particle")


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

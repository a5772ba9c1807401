"""Reading names that are spread over several columns."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from disambig.engine.lexicon import fold, is_garbled, is_surname, vocabulary
from disambig.engine.name_parts import Parts, shared_surname, spread_columns
from disambig.engine.names import Name, Spelling
from disambig.table import PART_ROLES, Role, Table

LONGEST_PART = 100  # characters; a longer cell is a pasted note
_ASIDE = re.compile(r"""\(([^()]*)\)|\[([^\[\]]*)\]|(?<!\w)["“„]([^"“”]+)["”“]|(?<!\w)['‘](\w+)['’](?!\w)""")
_NOTE = re.compile(r"[,;:(\n]| [-–—] | (?=[a-z]{4})|(?<=\w{3})\. ")


class Cells(NamedTuple):
    """A row's cells of one name, in the order of `PART_ROLES`."""

    first: str
    middle: str
    last: str
    second: str
    birth: str
    suffix: str
    shared: str  # the surname, where its column belongs to another name


def spread_names(table: Table) -> Iterator[tuple[int, int, int, Spelling]]:
    """Row, column, start and spelling. A name without a surname of its own stands under its first name's column."""
    names = spread_columns(table.columns)
    for name in names:
        yield from _mentions(table, name, names)


def joined_names(table: Table, most: int = 3) -> dict[int, list[str]]:
    """The first few names that each set of parts gives, by the column that they stand in."""
    names, joined = spread_columns(table.columns), {}
    for name in names:
        if found := list(islice(_mentions(table, name, names), most)):
            joined[name.get(Role.LAST, found[0][1])] = [_shown(spelling) for *_, spelling in found]
    return joined


def _shown(spelling: Spelling) -> str:
    others = ", ".join(" ".join(filter(None, other[:3])) for other in spelling.other_names)
    return " ".join(filter(None, (spelling.name.title, *spelling.name[:4], others and f"(also {others})")))


def _mentions(table: Table, name: Parts, names: list[Parts]) -> Iterator[tuple[int, int, int, Spelling]]:
    read, blank = cache(_read), [""] * len(table.row_numbers)
    places = (*map(name.get, PART_ROLES), shared_surname(name, names, [column.header for column in table.columns]))
    for row, cells in enumerate(zip(*(blank if at is None else table.columns[at].cells for at in places), strict=True)):
        if reading := read(*cells):
            role, start, spelling = reading
            yield row, name[role], start, spelling


def _read(*row: str) -> tuple[Role, int, Spelling] | None:
    cells, own = Cells(*row), Cells(*(cell and _own_text(cell) for cell in row))
    if not (own.first or own.last):
        return None
    name = _name(own)
    others = [Name(text, "", name.last, own.suffix) for cell in cells[:2] for text in _asides(cell)]
    surnames = [*_asides(cells.last), *([own.birth] if own.birth and own.birth != name.last else [])]
    others += [name._replace(last=text, title="") for text in surnames]
    role, cell, text = (Role.LAST, cells.last, own.last) if own.last else (Role.FIRST, cells.first, own.first)
    return role, cell.find(text), Spelling(text, name, tuple(others), garbled=is_garbled(" ".join(name)))


def _name(own: Cells) -> Name:
    titles, given, middle = [], own.first.split(), own.middle.split()
    while len(given) > 1 and fold(given[0]) in vocabulary("title"):
        titles.append(given.pop(0))
    surname = (own.last or own.shared or own.birth).split() + own.second.split()
    if surname and _is_particle(own.middle):
        middle, surname = [], middle + surname
    return Name(" ".join(given[:1]), " ".join(given[1:] + middle), " ".join(surname), own.suffix, " ".join(titles))


def _is_particle(text: str) -> bool:
    """Dutch lists keep "van der" in a column between the given name and the surname."""
    if len(text) < 2 or not text.islower():
        return False
    return set(map(fold, text.split())) - vocabulary("particle") <= vocabulary("inner_particle")


def _own_text(cell: str) -> str:
    """The cell up to its first aside or a pasted note, or nothing if that names nobody."""
    text = cell.strip()
    if len(text) > LONGEST_PART:
        text = _NOTE.split(text[: LONGEST_PART + 1])[0]
        text = text if len(text) <= LONGEST_PART and text.count(" ") < 4 else ""
    if aside := _ASIDE.search(text):
        text = text[: aside.start()] or ("" if aside[1] else aside[aside.lastindex or 0])  # "[Smith]" is an editor's
    text = text.strip().strip(",;")
    key = fold(text)
    nobody = key in vocabulary("nobody") and ("/" in text or len(key) > 4 or not is_surname(key))
    return text if key and not nobody else ""


def _asides(cell: str) -> list[str]:
    """The other names that a cell gives in brackets or quotes: "Robert (Bob)", "Baker (née Doyle)"."""
    if not cell or cell.isalpha() or len(cell) > LONGEST_PART:
        return []
    words = (word for aside in _ASIDE.finditer(cell, 1) for word in aside[aside.lastindex or 0].split()[-1:])
    return [word for word in words if word.istitle() and word.isalpha()]

"""Find the mentions of tables."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from disambig.engine.constraints import Constraints
from disambig.engine.mentions.lexicon import (
    given_name_share,
    is_given_name,
    is_ordinary_word,
    is_surname,
    surname_share,
)
from disambig.engine.names import Mentions, Name, Spelling
from disambig.table import Role, Table

WORD = r"[^\W\d_][\w'’-]*\.?"
RUN = re.compile(rf"(?<![\w@.])(?!\S*@){WORD}(?:,? ?{WORD}){{0,5}}")


def read_name(text: str) -> Name:
    """The parts of one name."""
    before, comma, after = text.partition(",")
    words = text.split() or [""]
    if comma and after.split():
        return Name(after.split()[0], " ".join(after.split()[1:]), before.strip())
    if len(words) == 1:
        return Name(first=text) if given_name_share(text) > surname_share(text) else Name(last=text)
    a, b = words[0], words[-1]
    if len(words) == 2 and given_name_share(b) * surname_share(a) > 9 * given_name_share(a) * surname_share(b):
        return Name(b, "", a)
    return Name(a, " ".join(words[1:-1]), b)


def _read(cell: str) -> list[tuple[int, int, Spelling]]:
    found = []
    for run in RUN.finditer(cell):
        words = [w for w in re.finditer(WORD, run[0]) if _is_name(w[0])]
        if words:
            text = run[0][words[0].start() : words[-1].end()].rstrip("'")
            start = run.start() + words[0].start()
            if len(text) > 2:
                found.append((start, start + len(text), Spelling(text, read_name(text))))
    return found


def _is_name(word: str) -> bool:
    plain = word.istitle() and not is_ordinary_word(word)
    return plain or is_given_name(word) or (is_surname(word) and not word.islower())


def find_mentions(tables: Sequence[Table], constraints: Constraints) -> Mentions:
    read = cache(_read)
    spellings: dict[Spelling, int] = {}
    found = [
        (t, row, c, start, end, spellings.setdefault(spelling, len(spellings)))
        for t, table in enumerate(tables)
        for c, column in enumerate(table.columns)
        if column.role in (Role.PEOPLE, Role.LAST)
        for row, cell in enumerate(column.cells)
        for start, end, spelling in read(cell)
    ]
    table, row, column, start, end, spelling = np.array(sorted(found), dtype=np.int32).reshape(-1, 6).T
    return Mentions(table, row, column, start, end, spelling, list(spellings))

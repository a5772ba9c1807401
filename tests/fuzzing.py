"""Odd cells, and what must hold for any cell. The tests and benchmarks/fuzz.py share them."""

from itertools import pairwise

from disambig.engine.columns import detect_roles
from disambig.engine.constraints import Constraints
from disambig.engine.mentions import find_mentions, read_name
from disambig.table import Column, Role, Table

VOCABULARY = """
    Ann Lee smith BAKER Zorvan McKay JohnSmith O'Neil d'Arc J. R.T. J.-P. JK HR-X-C van der de y und and & + of 't
    Dr. Mr. Mrs. Kf. King Jr. III ii Ph.D. d. Ä. et al. née aka prob. ask by in the Ltd Church Street New 1850-1920 2nd
    a@b.org @ann ann42 http://x.org/a www. Иван Иванович И. 王 小明 山田 さん 女 김 민준 ・ Nguyen محمد İ ß ǅ ŉ ª ² ½ Ⅷ
    Ã© \ufffd ╛ \u0301 😄 's {0} {}
"""
WORDS = VOCABULARY.split()
MARKS = [
    *" " * 14,
    *",,,..;;/|\\-–_:?!\n\t\r\0\xa0()()[]<>{}\"\"''’“”«»",
    ", ",
    ", ",
    " - ",
    " (",
    ") ",
    ">>",
    "<<",
    "",
]


def odd_cell(random):
    def word():
        return chr(random.randrange(0x3400)) if random.random() < 0.05 else random.choice(WORDS)

    return "".join(random.choice(MARKS) * random.choice((0, 1, 1, 1, 2)) + word() for _ in range(random.randrange(12)))


def check_cells(cells):
    """Nothing crashes, and mentions lie in their cells, in reading order, without overlap."""
    roles = (Role.PEOPLE, Role.FIRST, Role.LAST)
    columns = tuple(Column(role, cells[::-1] if role is Role.FIRST else cells, role) for role in roles)
    table = Table("odd.csv", "", columns, range(2, len(cells) + 2))
    detect_roles(table)
    for cell in cells:
        read_name(cell)
    mentions = find_mentions([table], Constraints())
    arrays = (mentions.row, mentions.column, mentions.start, mentions.end, mentions.spelling)
    spans = list(zip(*(array.tolist() for array in arrays), strict=True))
    for row, column, start, end, at in spans:
        cell, spelling = columns[column].cells[row], mentions.spellings[at]
        assert 0 <= start < end <= len(cell), cell
        assert cell[start:end] == spelling.text, cell
        assert spelling.name.first or spelling.name.last, cell
    for (row, column, _, end, _), after in pairwise(spans):
        assert (row, column, end) <= after[:3], cells[row]
    for span in mentions.leftovers:
        assert 0 <= span.start < span.end <= len(cells[span.row]), cells[span.row]

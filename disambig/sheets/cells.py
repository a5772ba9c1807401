"""What a cell looks like, as far as the layout of a sheet depends on it."""

import re
from functools import cache
from importlib.resources import files

from anyascii import anyascii

LONGEST_LABEL = 80
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")  # also the parts of recordedBy
CHINESE_LABEL = re.compile(
    "姓名|名字|名称|名稱|氏名|名前|作者|著者|人物|人员|公司|负责人|担当|日期|备注|部门|单位|编号|이름|성명"
)
PARTICLE = re.compile(r"[a-z]{1,3}|[a-z]{1,2}['’-]\w+")


def is_value(cell: str) -> bool:
    """A number, a date, a code or a link."""
    if cell.startswith(("http://", "https://")):
        return True
    return len(cell) <= 40 and 0 < 3 * sum(map(str.isdigit, cell)) >= sum(map(str.isalpha, cell))


def is_label(cell: str) -> bool:
    """Worded as headers are: "Author", "Date of birth", "recordedBy"."""
    if len(cell) > LONGEST_LABEL or "@" in cell or is_value(cell):
        return False
    words = [word.lower() for word in WORD.findall(anyascii(cell)) if len(word) > 1]
    known = sum(word in _header_words() or word.removesuffix("s") in _header_words() for word in words)
    return bool(CHINESE_LABEL.search(cell)) or 0 < 2 * known >= len(words)


def is_like_name(cell: str) -> bool:
    """Shaped as a full name, or a list of them, whatever the words are."""
    words = cell[:LONGEST_LABEL].replace(",", " ").split()
    if is_label(cell) or not words or any(map(str.isdigit, cell[:LONGEST_LABEL])):
        return False
    if words[0].isalpha() and words[0].upper() == words[0].lower():  # a script without capitals
        return len(words[0]) <= 12
    capitals = sum(word[0].isupper() for word in words)
    return capitals > 1 and all(not word[0].islower() or PARTICLE.fullmatch(word) for word in words)


@cache
def _header_words() -> frozenset[str]:
    lines = files(__package__).joinpath("header_words.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in anyascii(line).lower().split())

"""Documents as Boolean features: their nouns, verbs, adjectives and adverbs, without stop words."""

import re
from collections.abc import Iterable, Iterator
from importlib import import_module

import numpy as np
from scipy import sparse

from disambig.table import Role, Table

HAN = "㐀-䶿一-鿿"
HAN_RUN = re.compile(f"[{HAN}]+")
OTHER_WORD = re.compile(rf"[^\W\d_{HAN}]{{2,}}")
CONTENT_TAGS = ("n", "v", "a", "d")
# English needs no tagger: the four wanted classes are its open ones, and the closed ones can be listed.
STOP_WORDS = frozenset(
    """
    an the this that these those each every either neither some any no all both few many much more most other another
    such me my mine we us our ours you your yours he him his she her hers it its they them their theirs myself
    ourselves yourself himself herself itself themselves who whom whose which what when where why how anyone anything
    someone something everyone everything nobody nothing about above across after against along among around as at
    before behind below beside between beyond by despite down during except for from in inside into near of off on onto
    out outside over per since through throughout to toward towards under until up upon via with within without and or
    but nor so yet if because although though unless while whereas whether than am is are was were be been being have
    has had having do does did can could may might must shall should will would ll re ve not also very too just only
    then there here one two three four five six seven eight nine ten hundred thousand million
    是 有 没有 无 不 也 都 就 还 又 很 更 最 已 已经 将 曾 会 能 要 可 可以 应 到 去 来 说 让 使 为 进行 才 只 再 便 却
    """.split()  # noqa: SIM905 (a list would take a line a word)
)


def tagged(text: str) -> list[tuple[str, str]]:
    """Chinese words with their parts of speech. The dictionary is loaded only where Chinese occurs."""
    words: list[tuple[str, str]] = import_module("rjieba").tag(text)
    return words


def content_words(text: str) -> Iterator[str]:
    chinese = (word for run in HAN_RUN.findall(text) for word, tag in tagged(run) if tag.startswith(CONTENT_TAGS))
    return (word for word in (*OTHER_WORD.findall(text.casefold()), *chinese) if word not in STOP_WORDS)


def document(table: Table, row: int) -> str:
    return "\n".join(column.cells[row] for column in table.columns if column.role is not Role.IGNORED)


def features(documents: Iterable[str], name: str) -> sparse.csr_array:
    """A row for each document. The name is left out, since they all hold it."""
    own = set(content_words(name))
    numbers: dict[str, int] = {}
    columns, ends = [], [0]
    for text in documents:
        words = dict.fromkeys(content_words(text.replace(name, " ") if HAN_RUN.fullmatch(name) else text))
        columns += [numbers.setdefault(word, len(numbers)) for word in words if word not in own]
        ends.append(len(columns))
    return sparse.csr_array((np.ones(len(columns)), columns, ends), shape=(len(ends) - 1, len(numbers)))

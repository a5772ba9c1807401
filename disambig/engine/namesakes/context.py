"""Context features: the people, values, years and words that stand around a mention.

A *window* is a row, or one passage of it where a cell holds long prose. Its features come in *kinds*: its people, and
one or two kinds for each other column. A kind is used only if two windows of one name agree on it more than any two do.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property
from itertools import chain, filterfalse, pairwise
from math import log

import numpy as np
from scipy import sparse

from disambig.engine.dates import year
from disambig.engine.lexicon import vocabulary
from disambig.engine.lexicon.headers import means
from disambig.engine.names import Floats, Mentions
from disambig.engine.namesakes.art1 import feature_lists
from disambig.engine.namesakes.matrices import Index, Matrix, incidence, ranks, row_of
from disambig.engine.numbering import distinct, numbered, paired
from disambig.engine.weights import by_hand
from disambig.table import NAME_ROLES, Role, Table

SAMPLE = 200  # cells that show what a column holds
LONGEST_SHOWN = 60
_HAN = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W\d_{_HAN}]"
_STEM = re.compile(rf"({_LETTER}{{2,6}}|(?<!\d)\d{{4}}(?!\d)){_LETTER}*")  # six letters join most inflections
_HAN_PAIR = re.compile(rf"(?=([{_HAN}]{{2}}))")
_HONORIFIC = re.compile("先生|女士|小姐|さん")  # paired with the name before it, it would join namesakes
_MEASURE = re.compile(r"[-+]?(\d\d?|\d*[.,]\d+)")  # a day, a rank, a price: no reader takes these for a reason


class Family(IntEnum):
    PEOPLE = 0
    VALUES = 1
    WORDS = 2


def stems(text: str) -> list[str]:
    """The beginnings of its content words. Script without spaces gives its overlapping pairs of characters."""
    lower = text.lower()
    words = list(filterfalse(vocabulary("function").__contains__, _STEM.findall(lower)))
    return words if lower.isascii() else words + _HAN_PAIR.findall(_HONORIFIC.sub(" ", lower))


def _phrases(text: str) -> list[str]:
    """`neural network` says more than its two words do apart."""
    return list(map(" ".join, pairwise(filter(str.islower, stems(text)))))


def whole(text: str) -> list[str]:
    return [text] if text else []


def _periods(text: str) -> list[str]:
    """Near dates share a short and a long period, less near ones only the long one."""
    when = year(text)
    return [f"{when // n * n} to {when // n * n + n - 1}" for n in by_hand.PERIODS] if when else []


@dataclass(frozen=True, eq=False)
class TextKind:
    """A column read in one way: as whole values, as periods or as words."""

    header: str  # empty for the prose around the names
    texts: Sequence[str]  # for each window
    tokens: Callable[[str], list[str]]

    @property
    def family(self) -> Family:
        return Family.WORDS if self.tokens in (stems, _phrases) else Family.VALUES

    @property
    def seen(self) -> Matrix:
        """Windows by features, Boolean."""
        return self._read[0]

    def sets(self, windows: Index) -> list[set[object]]:
        """The features of a few windows, without reading the whole column."""
        return [set(self.tokens(self.texts[window])) for window in windows.tolist()]

    def features_of(self, text: str) -> list[int]:
        return [self._numbers[token] for token in self.tokens(text) if token in self._numbers]

    def describe(self, feature: int) -> str:
        token = self._read[1][feature]
        if self.family == Family.VALUES:
            line = " ".join(token.split())
            shown = line if len(line) <= LONGEST_SHOWN else f"{line[: LONGEST_SHOWN - 1]}…"
            return "" if _MEASURE.fullmatch(line) else f"{self.header}: {shown}"
        text, parts = self.texts[self._example[feature]].lower(), token.split()
        in_full = {match[1]: match[0] for match in _STEM.finditer(text) if match[1] in parts}
        words = " ".join(in_full.get(part, part) for part in parts)
        where = f"in {self.header}" if self.header else "nearby"
        return "" if words.isascii() and len(words) < 4 else f"“{words}” {where}"

    @cached_property
    def _read(self) -> tuple[Matrix, list[str]]:
        texts, text = numbered(self.texts, first="")
        if self.tokens is whole:
            is_filled = text != 0
            return incidence(np.flatnonzero(is_filled), text[is_filled], (len(text), len(texts))), texts
        lists = list(map(self.tokens, texts))
        tokens, feature = numbered(chain.from_iterable(lists))
        rows = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        return incidence(rows, feature, (len(lists), len(tokens)))[text], tokens

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {token: feature for feature, token in enumerate(self._read[1])}

    @cached_property
    def _example(self) -> Index:
        window = np.zeros(self.seen.shape[1], dtype=np.int32)
        window[self.seen.indices] = row_of(self.seen)
        return window


@dataclass(frozen=True, eq=False)
class PeopleKind:
    seen: Matrix  # windows by features, Boolean
    name_of: Callable[[int], str]
    family = Family.PEOPLE

    @classmethod
    def of(cls, window: Index, feature: Index, shape: tuple[int, int], name_of: Callable[[int], str]) -> "PeopleKind":
        """A crowded window keeps only its rarest recurring people, so that no work grows with the square of a list."""
        if np.bincount(window).max(initial=0) > by_hand.MOST_COMPANY:
            counts = np.bincount(feature)
            by_rarity = np.argsort(np.where(counts > 1, counts, len(window)), kind="stable")
            pairs = distinct(paired(window, np.argsort(by_rarity)[feature]))
            pairs = pairs[ranks(pairs >> 32) < by_hand.MOST_COMPANY]
            window, feature = pairs >> 32, by_rarity[pairs & 0xFFFFFFFF]
        return cls(incidence(window, feature, shape), name_of)

    def sets(self, windows: Index) -> list[set[object]]:
        return list(map(set, feature_lists(self.seen[windows])))

    def describe(self, feature: int) -> str:
        return f"with {self.name_of(feature)}"


Kind = TextKind | PeopleKind


class RowContext:
    """The windows of some tables, and their text. It is read on demand, and no decision changes it: keep it."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.tables = [
            table if _names_people(table) else replace(table, columns=(), row_numbers=()) for table in tables
        ]
        self._first_rows = np.cumsum([0, *(len(table.row_numbers) for table in self.tables)])

    def __len__(self) -> int:
        return len(self._rows)

    def windows(self, mentions: Mentions) -> Index:
        row = self._first_rows[mentions.table] + mentions.row
        first = np.cumsum(self._passages) - self._passages
        return np.asarray(
            first[row] + np.minimum(mentions.start // by_hand.PASSAGE_LENGTH, self._passages[row] - 1), np.int32
        )

    @cached_property
    def kinds(self) -> list[TextKind]:
        """Columns with one header in several tables are read as one."""
        columns: dict[tuple[str, int], dict[int, Sequence[str]]] = defaultdict(dict)
        for at, table in enumerate(self.tables):
            repeats: Counter[str] = Counter()
            for column in table.columns:
                if column.role not in (*NAME_ROLES, Role.IGNORED, Role.IDENTIFIER):
                    columns[column.header, repeats[column.header]][at] = column.cells
                    repeats[column.header] += 1
        kinds = [kind for (header, _), cells in columns.items() for kind in _readings(header, self._by_window(cells))]
        return [*kinds, TextKind("", self._prose_texts(), stems)] if self._prose else kinds

    @property
    def is_bare(self) -> bool:
        """Whether the rows hold only names and their own references."""
        references = {one.header for table in self.tables for one in table.columns if one.role == Role.REFERENCE}
        return all(kind.header in references for kind in self.kinds)

    @cached_property
    def _prose(self) -> list[tuple[int, Sequence[str]]]:
        """The cells of each column that names people in running text, after the position of its first row."""
        tables = zip(self._first_rows.tolist(), self.tables, strict=False)
        columns = ((first, column) for first, table in tables for column in table.columns)
        return [
            (first, column.cells) for first, column in columns if column.role == Role.PEOPLE and _is_prose(column.cells)
        ]

    @cached_property
    def _passages(self) -> Index:
        """How many windows each row has."""
        passages = np.ones(self._first_rows[-1], dtype=np.int32)
        for first, cells in self._prose:
            own = passages[first : first + len(cells)]
            np.maximum(own, np.fromiter(map(len, cells), np.int32) // by_hand.PASSAGE_LENGTH + 1, out=own)
        return passages

    @cached_property
    def _rows(self) -> Index:
        return np.repeat(np.arange(len(self._passages)), self._passages)

    def _by_window(self, cells: dict[int, Sequence[str]]) -> Sequence[str]:
        parts = [cells.get(at) or [""] * len(table.row_numbers) for at, table in enumerate(self.tables)]
        by_row = parts[0] if len(parts) == 1 else list(chain.from_iterable(parts))
        return by_row if len(by_row) == len(self) else [by_row[row] for row in self._rows.tolist()]

    def _prose_texts(self) -> list[str]:
        texts, starts = [""] * len(self), (np.cumsum(self._passages) - self._passages).tolist()
        length, margin = by_hand.PASSAGE_LENGTH, by_hand.PASSAGE_LENGTH // 5
        for first, cells in self._prose:
            for window, cell in zip(starts[first:], cells, strict=False):
                for start in range(0, len(cell) * (len(cell) >= by_hand.PROSE_LENGTH), length):
                    texts[window + start // length] += " " + cell[max(0, start - margin) : start + length + margin]
        return texts


def _names_people(table: Table) -> bool:
    return any(column.role in NAME_ROLES for column in table.columns)


def sample_of(cells: Sequence[str]) -> list[str]:
    """Some filled cells from all over a column."""
    spread = [cell for cell in cells[:: len(cells) // SAMPLE + 1] if cell]
    if len(spread) < SAMPLE // 10:
        spread = list(filter(None, cells))
    return spread[:: len(spread) // SAMPLE + 1]


def _is_prose(cells: Sequence[str]) -> bool:
    """A long list of names has few words in lower case."""
    words = [word for cell in sample_of(cells) if len(cell) >= by_hand.PROSE_LENGTH for word in cell[:1000].split()]
    return sum(word[0].isalpha() and not word[0].isupper() for word in words) > len(words) / 5


def _readings(header: str, texts: Sequence[str]) -> Iterator[TextKind]:
    sample = set(sample_of(texts))
    if sample:
        yield TextKind(header, texts, whole)
    if sum(map(bool, map(year, sample))) > 0.8 * len(sample) and all(len(stems(text)) < 4 for text in sample):
        yield TextKind(header, texts, _periods)
    elif sum(sum(map(str.isalpha, stems(text[:100]))) > 1 for text in sample) > len(sample) / 3:
        yield TextKind(header, texts, stems)
        yield TextKind(header, texts, _phrases)


def lift(kind: Kind, person: Index, one: Index, other: Index) -> float:
    """Of the agreement between two windows of each person, the share that is not chance; 0 unless that is clear."""
    if isinstance(kind, TextKind) and kind.tokens is whole and means(kind.header, "address"):
        return 1.0  # in a list with a row a person, too few names repeat to show it
    ours, theirs = kind.sets(one), kind.sets(other)
    if kind.family == Family.PEOPLE:
        ours = [features - {own} for features, own in zip(ours, person.tolist(), strict=True)]
    counts = Counter(chain(*ours, *theirs))
    rarity = {feature: log(2 * len(one) / count) for feature, count in counts.items()}

    def agreement(partners: list[set[object]]) -> Floats:
        return np.sqrt([sum(map(rarity.__getitem__, a & b)) for a, b in zip(ours, partners, strict=True)])

    half = len(theirs) // 2  # the pairs are sorted by person, so these are other persons' windows
    same, chance = agreement(theirs), agreement(theirs[half:] + theirs[:half])
    gain = float(same.mean() - chance.mean())
    # Chance agreement on a rare value may not have come up among so few pairs, but its frequency shows it.
    unseen = sum(count * (count - 1) * rarity[feature] for feature, count in counts.items()) / (2 * len(one)) ** 2
    variance = 2 * max(chance.var(), min(unseen, 0.5)) + 1 / len(one)
    is_clear = gain * np.sqrt(len(one) / variance) > by_hand.KIND_LEAST_Z
    return gain / float(same.mean()) if is_clear and gain >= by_hand.KIND_LEAST_LIFT * same.mean() else 0.0


@dataclass(frozen=True)
class Context:
    """The kinds that are used, side by side. People come first, so that a person's position is also its feature's."""

    kinds: Sequence[Kind]
    lifts: Floats

    @cached_property
    def seen(self) -> Matrix:
        return sparse.hstack([kind.seen for kind in self.kinds], format="csr", dtype=np.float32)

    @cached_property
    def kind(self) -> Index:
        return np.repeat(np.arange(len(self.kinds), dtype=np.int32), np.diff(self._starts))

    @cached_property
    def family(self) -> Index:
        return np.array([kind.family for kind in self.kinds], dtype=np.int8)[self.kind]

    @cached_property
    def frequency(self) -> Index:
        """How many windows have each feature."""
        return np.bincount(self.seen.indices, minlength=self.seen.shape[1])

    @property
    def has_prose(self) -> bool:
        return any(isinstance(kind, TextKind) and not kind.header for kind in self.kinds)

    @cached_property
    def describe(self) -> Callable[[int], str]:
        """A feature in plain words; empty for what a reader would not accept as a reason."""
        return cache(self._described)

    def _described(self, feature: int) -> str:
        kind, most = self.kind.item(feature), max(20, by_hand.COMMON_FEATURE * self.seen.shape[0])
        is_filler = self.kinds[kind].family == Family.WORDS and self.frequency[feature] > most
        return "" if is_filler else self.kinds[kind].describe(feature - self._starts[kind])

    def words_of(self, texts: Sequence[str]) -> Matrix:
        """Texts by the features that are words of theirs."""
        pairs = [
            (at, start + feature)
            for start, kind in zip(self._starts, self.kinds, strict=False)
            if isinstance(kind, TextKind) and kind.family == Family.WORDS
            for at, text in enumerate(texts)
            for feature in kind.features_of(text)
        ]
        rows, features = np.array(pairs).reshape(-1, 2).T
        return incidence(rows, features, (len(texts), self.seen.shape[1]))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *np.cumsum([kind.seen.shape[1] for kind in self.kinds]).tolist()]

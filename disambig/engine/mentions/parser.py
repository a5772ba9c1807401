"""Plain text to names. The grammar runs once for each shape, however many texts have it."""

from itertools import accumulate
from typing import NamedTuple

from disambig.engine.mentions.grammar import grammar_for
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import JOINED, Case, FileWords, Kind, kind_of
from disambig.engine.mentions.layouts import BETWEEN_PARTS, Form, Layout, layouts_of
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.tokens import Gap, camel_words, gap_of, split_words
from disambig.engine.names import Name

__all__ = ["DOUBTED", "Form", "Found", "Parser", "Shapes"]

DOUBTED = 0.6  # the certainty of a name with a mark of doubt
_JOINED = 0  # its number
_PROSE_WORDS = 8  # so many ordinary words in small letters make prose of a text


class Found(NamedTuple):
    """A name in a piece of text."""

    start: int
    end: int
    name: Name
    form: Form
    certainty: float = 1.0
    other_names: tuple[Name, ...] = ()
    address: str = ""
    life_dates: str = ""

    def moved(self, by: int) -> "Found":
        return Found(self.start + by, self.end + by, *self[2:])


class Shapes:
    """Gives each word and gap the number of its kind."""

    def __init__(self, file: FileWords) -> None:
        self.file = file
        self.kinds = {_JOINED: JOINED}
        self.gaps: dict[int, Gap] = {}
        self.number = Memo(self._number).__getitem__
        self._numbers: dict[Kind | Gap, int] = {JOINED: _JOINED}

    def _number(self, text: str) -> int:
        if text[:1].isalnum() or text in ("&", "+", "'t", "’t"):
            kind = kind_of(text, self.file)
            self.kinds[number := self._numbers.setdefault(kind, len(self._numbers))] = kind
        else:
            gap = gap_of(text)
            self.gaps[number := self._numbers.setdefault(gap, len(self._numbers))] = gap
        return number


class Parser:
    def __init__(self, shapes: Shapes, habits: Habits) -> None:
        self._shapes = shapes
        self._grammar = grammar_for(habits)
        self._prose = grammar_for(habits._replace(prose=not habits.sure))
        self._layouts = Memo(self._lay_out)

    def parse(self, text: str) -> list[Found]:
        items = split_words(text)
        shape = tuple(map(self._shapes.number, items))
        if _JOINED in shape:
            items = [part for item, number in zip(items, shape, strict=True) for part in _parted(item, number)]
            shape = tuple(map(self._shapes.number, items))
        layouts = self._layouts[shape]
        at = [0, *accumulate(map(len, items))]
        return [
            Found(
                at[start],
                at[end] + dot,
                Name(*template.format(*items[low:high]).split(BETWEEN_PARTS)),
                form,
                DOUBTED if doubted else 1.0,
            )
            for low, high, template, start, end, dot, form, doubted in layouts
        ]

    def _lay_out(self, shape: tuple[int, ...]) -> tuple[Layout, ...]:
        kinds = [self._shapes.kinds[number] for number in shape[1::2]]
        gaps = [self._shapes.gaps[number] for number in shape[::2]]
        ordinary = sum(kind.case is Case.LOWER and bool(kind.tags & {"ordinary", "function"}) for kind in kinds)
        grammar = self._prose if ordinary >= _PROSE_WORDS else self._grammar
        layouts = layouts_of(grammar.best_path(kinds, gaps), kinds, gaps)
        wanted = (layout for layout in layouts if layout.form is not Form.LEFTOVER or not grammar.habits.prose)
        return tuple(sorted(wanted, key=lambda layout: layout.start))


def _parted(item: str, number: int) -> list[str]:
    """A joined word as its words, with empty gaps between them."""
    return [part for word in camel_words(item, shortest=1) for part in ("", word)][1:] if number == _JOINED else [item]

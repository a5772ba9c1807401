"""Plain text to names. The grammar runs once for each shape, however many texts have it."""

from itertools import accumulate
from sys import intern

from disambig.engine.mentions.found import DOUBTED, Form, Found, make
from disambig.engine.mentions.grammar import grammar_for
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import JOINED, KNOWN, Case, FileWords, Kind, kind_of
from disambig.engine.mentions.layouts import BETWEEN_PARTS, Layout, layouts_of
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.tokens import Gap, camel_words, gap_of, is_word, split_words
from disambig.engine.names import Name

_JOINED = 0  # its number
_PROSE_WORDS = 8  # so many ordinary words in small letters make prose of a text


class Shapes:
    """Gives each word and gap the number of its kind."""

    def __init__(self, file: FileWords) -> None:
        self.file = file
        self.kinds = {_JOINED: JOINED}
        self.gaps: dict[int, Gap] = {}
        self.number = Memo(self._number).__getitem__
        self._numbers: dict[Kind | Gap, int] = {JOINED: _JOINED}

    def _number(self, text: str) -> int:
        if is_word(text):
            kind = kind_of(text, self.file)
            self.kinds[number := self._numbers.setdefault(kind, len(self._numbers))] = kind
        else:
            gap = gap_of(text)
            self.gaps[number := self._numbers.setdefault(gap, len(self._numbers))] = gap
        return number


class Parser:
    def __init__(self, shapes: Shapes, habits: Habits) -> None:
        self._shapes = shapes
        self._habits = habits
        self._layouts = Memo(self._lay_out)

    def parse(self, text: str) -> list[Found]:
        items = split_words(text)
        shape = tuple(map(self._shapes.number, items))
        if _JOINED in shape:
            items = [part for item, number in zip(items, shape, strict=True) for part in _parted(item, number)]
            shape = tuple(map(self._shapes.number, items))
        found = []
        at = [0, *accumulate(map(len, items))]
        for start, end, dot, low, high, template, form, certainty in self._layouts[shape]:
            # Every later stage looks the parts up, which is quickest when equal ones are one object.
            name = make(Name, map(intern, template.format(*items[low:high]).split(BETWEEN_PARTS)))
            found.append(make(Found, (at[start], at[end] + dot, name, form, certainty, (), "", "")))
        return found

    def _lay_out(self, shape: tuple[int, ...]) -> tuple[Layout, ...]:
        kinds = list(map(self._shapes.kinds.__getitem__, shape[1::2]))
        gaps = list(map(self._shapes.gaps.__getitem__, shape[::2]))
        habits = self._habits
        if len(kinds) > _PROSE_WORDS and not habits.sure and sum(map(_is_ordinary, kinds)) >= _PROSE_WORDS:
            habits = habits._replace(prose=True)
        layouts = layouts_of(grammar_for(habits).best_path(kinds, gaps), kinds, gaps)
        if habits.prose:
            return tuple(_in_prose(layout, kinds) for layout in layouts if layout.form is not Form.LEFTOVER)
        return tuple(layouts)


def _in_prose(layout: Layout, kinds: list[Kind]) -> Layout:
    """Two capitalised words are as often a firm or a place, unless the first is a given name or follows a title."""
    first = kinds[layout.start // 2]
    vouched = first.name == KNOWN or first.initials or (first.name >= 4 and first.lean > 0) or layout.low < layout.start
    return layout if vouched else layout._replace(certainty=DOUBTED)


def _is_ordinary(kind: Kind) -> bool:
    return kind.case is Case.LOWER and ("ordinary" in kind.tags or "function" in kind.tags)


def _parted(item: str, number: int) -> list[str]:
    """A joined word as its words, with empty gaps between them."""
    return [part for word in camel_words(item) for part in ("", word)][1:] if number == _JOINED else [item]

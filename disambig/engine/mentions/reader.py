"""One piece of a cell to its names. What the grammar cannot take is blanked out first, so that positions hold."""

import re
from bisect import bisect_right
from collections.abc import Set
from functools import cache

from disambig.engine.lexicon import fold, is_given_name, vocabulary
from disambig.engine.mentions.addresses import AddressReader
from disambig.engine.mentions.asides import Aside, asides_of, is_beside, stands_alone, without_asides
from disambig.engine.mentions.east_asian import RUN, east_asian_names
from disambig.engine.mentions.found import Form, Found
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.marks import marked_by_aside, marked_in_text
from disambig.engine.mentions.other_names import other_names
from disambig.engine.mentions.parser import Parser, Shapes
from disambig.engine.mentions.pieces import Parts
from disambig.engine.names import Name

# Text without any of these goes straight to the grammar.
_UNPLAIN = re.compile(
    r"""[@?\d(\[\]"“„«>‘:\u3000-\U0003134f]|\.(?<=[a-z]\.)[a-z]"""
    r"""| (?:'|(?:n[ée]e|geb|verh|aka|[af]/k/a|alias|formerly|genannt)\b)"""
)
_WRAPPED = re.compile(r"""[(\[{<"']([^()\[\]{}<>"]*)[)\]}>"']""")
_NOTED = re.compile(r"([^(@\d]{1,80}\S) (\([a-z]+\)|[a-z]+\.? \d+)")  # "Ann Lee (deputy)", "Ann Lee ext. 4417"
_CLOSING = tuple(")]}>\"'0123456789")  # how those two end
_OPENING = re.compile(r"\(([^\W\d][\w ]{2,40})\)(?= \w)")  # "(Johann) Karl Morgenstern"
_MARKUP = re.compile(
    r"\b(?:https?://|ftp://|www\.)\S*|(?<![\w@.-])[\w-]+\.(?:com|org|net|edu|gov|html?|pdf|jpe?g|png)\b"
    r"|\[(\w{1,12})\]\w{0,12}\[/\1\]"  # the code of a sign that a font lacked
)
_MOST_OTHER_NAMES = 8


class Reader:
    """Reads the pieces of columns that have the same habits."""

    def __init__(self, shapes: Shapes, habits: Habits, not_other_names: Set[Name] = frozenset()) -> None:
        self.habits = habits
        self.read_part = cache(self._read_part)
        self._not_other_names = not_other_names
        self._cues = {cue for cue in vocabulary("cue") if not is_given_name(cue)}
        self._parse = Parser(shapes, habits).parse
        self._parse_sure = Parser(shapes, habits._replace(sure=True, prose=False, codes=False)).parse
        self._addresses = AddressReader(self._with_asides, self.read_name)

    def read_name(self, text: str) -> Name:
        """The parts of a text that is known to be one name."""
        found = list(east_asian_names(text)) if RUN.search(text) else self._parse_sure(text)
        names = (name for _, _, name, form, *_ in found if form is not Form.LEFTOVER)
        return next(names, Name(last=text.strip()))

    def parts(self, text: str) -> Parts:
        """The stretches of a piece that are read alike on their own. Far fewer of them are distinct."""
        if " & " in text and not self.habits.firms and (sides := self._sides(text)):
            return sides
        if text.endswith(_CLOSING):
            if (wrapped := _WRAPPED.fullmatch(text)) and wrapped[1][:1] != "'":
                return [(1 + start, part) for start, part in self.parts(wrapped[1])]
            if (noted := _NOTED.fullmatch(text)) and fold(noted[2]) in vocabulary("note"):
                return self.parts(noted[1])
        cue, _, rest = text.partition(" ")
        if cue in self._cues and self._only_name(rest):
            return (0, ""), (len(cue) + 1, rest)  # the empty part tells that something stood before the name
        return ((0, text),)

    def _sides(self, text: str) -> Parts:
        """The sides of "&", if each is a name that needs no other."""
        sides: list[tuple[int, str]] = []
        at = 0
        for side in text.split(" & "):
            parts = self.parts(side)
            name = self._only_name(parts[-1][1])
            if not (name and (self.habits.lone_given or (name.first and len(name.last) > 2))):
                return ()
            sides += [(at + start, part) for start, part in parts]
            at += len(side) + 3
        return sides

    def _only_name(self, text: str) -> Name | None:
        names = self.read_part(text)
        whole = len(names) == 1 and (names[0].start == 0 or names[0].name.title) and names[0].end == len(text)
        return names[0].name if whole and any(names[0].name) else None

    def read(self, text: str) -> list[Found]:
        return [found.moved(start) for start, part in self.parts(text) for found in self.read_part(part)]

    def _read_part(self, text: str) -> list[Found]:
        if not _UNPLAIN.search(text):
            return self._parse(text)
        return (
            self._addresses.read(text) if "@" in text else self._addresses.bare_handle(text) or self._with_asides(text)
        )

    def _with_asides(self, text: str) -> list[Found]:
        if opening := _OPENING.match(text):
            text = f" {opening[1]} {text[opening.end() :]}"
        asides = asides_of(text)
        found = self._names(without_asides(text, asides, self.habits.prose))
        starts = [name.start for name in found]
        others: list[Found] = []
        reach = 0  # the end of the last aside that belonged to a name
        for aside in asides:
            at = bisect_right(starts, aside.start) - 1
            if at >= 0 and is_beside(found[at], text, aside.start, reach):
                found[at], mentioned = self._hosted(found[at], aside)
                reach = aside.end
            else:
                mentioned = self._names(aside.text)
            others += (name.moved(aside.at) for name in mentioned)
        return sorted(found + others) if others else found

    def _hosted(self, host: Found, aside: Aside) -> tuple[Found, list[Found]]:
        """The name with what the aside adds to it, and the other people whom the aside mentions."""
        host, inner = marked_by_aside(host, aside.text), aside.start < host.end
        names = other_names(host, aside, self._names, self.read_name) if inner or not self.habits.prose else ()
        if names and (aside.quoted or self._not_other_names.isdisjoint(names)):
            return host._replace(other_names=(*host.other_names, *names)[:_MOST_OTHER_NAMES]), []
        return host, [] if inner else [name for name in self._names(aside.text) if stands_alone(name, aside)]

    def _names(self, text: str) -> list[Found]:
        if not _UNPLAIN.search(text):
            return self._parse(text)
        text = _blanked(_MARKUP, text)
        if text.isascii() or not RUN.search(text):
            found = self._parse(text)
        else:
            found = sorted([*east_asian_names(text), *self._parse(_blanked(RUN, text))])
        return [marked_in_text(name, text, self.habits.prose) for name in found]


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: ";" * len(match[0]), text)

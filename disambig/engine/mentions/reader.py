"""One piece of a cell to its names. What the grammar cannot take is blanked out first, so that positions hold."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Set

from disambig.engine.mentions.addresses import ADDRESS, LINK, handle_words, is_handle, names_nobody
from disambig.engine.mentions.asides import LIFE_DATES, Aside, asides_of, is_note, other_names, with_marks
from disambig.engine.mentions.east_asian import RUN, east_asian_names
from disambig.engine.mentions.found import DOUBTED, Form, Found
from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.lexicon import fold, is_given_name, vocabulary
from disambig.engine.mentions.memo import Memo
from disambig.engine.mentions.parser import Parser, Shapes
from disambig.engine.names import Name

_UNPLAIN = re.compile(
    r"""[@?\d(\["“„«>‘:\u3000-\U0003134f]| '|[a-z]\.[a-z]"""
    r"""| (?:n[ée]e|geb|verh|aka|alias|genannt)\b"""
)
_WRAPPED = re.compile(r"""[(\[{<"']([^()\[\]{}<>"]*)[)\]}>"']""")
_BOT = re.compile(r"\bbot\W*$", re.IGNORECASE)
_OPENING = re.compile(r"\(([^\W\d][\w ]{2,40})\)(?= \w)")  # "(Johann) Karl Morgenstern"
_FILLER = " \"'()[]<>,:?"  # may stand between a name and what is said of it
_BREAK = ";"


class Reader:
    """Reads the pieces of columns that have the same habits."""

    def __init__(self, shapes: Shapes, habits: Habits, not_other_names: Set[Name] = frozenset()) -> None:
        self.habits = habits
        self._not_other_names = not_other_names
        self._parse = Memo(Parser(shapes, habits).parse).__getitem__
        self._parse_sure = Parser(shapes, habits._replace(sure=True, prose=False, codes=False)).parse
        self.read = Memo(self._read).__getitem__

    def read_name(self, text: str) -> Name:
        """The parts of a text that is known to be one name."""
        found = list(east_asian_names(text)) if RUN.search(text) else self._parse_sure(text)
        found = [name for name in found if name.form is not Form.LEFTOVER]
        return found[0].name if found else Name(last=text.strip())

    def _read(self, text: str) -> list[Found]:
        if " & " in text and not self.habits.firms and (found := self._each_side(text)):
            return found
        if not _UNPLAIN.search(text):
            return self._parse(text)
        if wrapped := _WRAPPED.fullmatch(text):
            return [found.moved(1) for found in self.read(wrapped[1])]
        return self._with_addresses(text) if "@" in text else self._with_asides(text)

    def _each_side(self, text: str) -> list[Found]:
        """Reading the sides of "&" apart is far quicker. It is right where each has a name that needs no other."""
        found: list[Found] = []
        at = 0
        for side in text.split(" & "):
            names = self.read(side)
            if len(names) != 1 or names[0].form is Form.LEFTOVER:
                return []
            if len(names[0].name.last) < 3 and not self.habits.lone_given:
                return []
            found.append(names[0].moved(at))
            at += len(side) + 3
        return found

    def _with_addresses(self, text: str) -> list[Found]:
        found: list[Found] = []
        at = 0
        for match in ADDRESS.finditer(text):
            before = text[at : match.start()]
            bracketed = before.rstrip().endswith(("<", "("))
            names = self._display_name(before) if bracketed else self._with_asides(before)
            found += (name.moved(at) for name in names)
            if (
                names
                and _is_beside(names[-1], before, len(before))
                and (bracketed or "," not in before[names[-1].end :])
            ):
                found[-1] = found[-1]._replace(address=match[0])
            elif not _BOT.search(before) and (handle := self._handle(match[0], match.start())):
                found.append(handle._replace(address=match[0]))
            at = match.end()
        return found + [name.moved(at) for name in self._with_asides(text[at:])]

    def _display_name(self, text: str) -> list[Found]:
        """Whatever stands before "<address>" names its owner, however little it looks like a name."""
        shown = text.rstrip(_FILLER.replace(")", "")).lstrip(" ,>)\"'[{<")
        start = text.find(shown)
        found = [name for name in self._with_asides(shown) if name.form is not Form.LEFTOVER]
        words = shown.split()
        whole = found and found[-1].form is not Form.LONE and (len(words) > 1 or shown.isalpha())
        if len(words) == 1 and not whole and "," not in shown:
            found = list(filter(None, [self._handle(shown, 0)]))
        elif 1 < len(words) < 5 and "(" not in shown and not any(map(names_nobody, words)):
            cut_short = len(found) == 1 and found[0].end < len(shown) - 1 and not found[0].name.suffix
            if cut_short or not whole:
                found = [Found(0, len(shown), self.read_name(shown), Form.FIXED)]
        return [name.moved(start) for name in found]

    def _handle(self, handle: str, start: int) -> Found | None:
        words = handle_words(handle)
        return Found(start, start + len(handle), self.read_name(words), Form.FIXED) if words else None

    def _with_asides(self, text: str) -> list[Found]:
        if is_handle(text) and (handle := self._handle(text, 0)):
            return [handle._replace(address=text)]
        if opening := _OPENING.match(text):
            text = f" {opening[1]} {text[opening.end() :]}"
        asides = asides_of(text)
        found = self._names(_blanked(text, ((a.start, a.end, _filling(text, a)) for a in asides)))
        starts = [name.start for name in found]
        beside: list[Found] = []
        reach = 0
        for aside in asides:
            at = bisect_right(starts, aside.start) - 1
            hosted = at >= 0 and _is_beside(found[at], text, aside.start, reach)
            if hosted:
                found[at], reach = with_marks(found[at], aside.text), aside.end
                names = other_names(found[at], aside, self._names, self.read_name)
                if (
                    names
                    and (aside.quoted or not self._not_other_names & set(names))
                    and (aside.start < found[at].end or not self.habits.prose)
                ):
                    found[at] = found[at]._replace(other_names=(*found[at].other_names, *names)[:8])
                    continue
            if not (hosted and aside.start < found[at].end):
                inside = self._names(aside.text)
                beside += (name.moved(aside.at) for name in inside if not hosted or _stands_alone(name, aside))
        return sorted(found + beside) if beside else found

    def _names(self, text: str) -> list[Found]:
        if not _UNPLAIN.search(text) and "]" not in text:
            return list(self._parse(text))
        text = LINK.sub(lambda match: _BREAK * len(match[0]), text)
        if text.isascii() or not RUN.search(text):
            found = self._parse(text)
        else:
            rest = RUN.sub(lambda match: _BREAK * len(match[0]), text)
            found = sorted([*east_asian_names(text), *self._parse(rest)])
        return [self._finished(name, text) for name in found]

    def _finished(self, found: Found, text: str) -> Found:
        written, after = text[found.start : found.end], text[found.end : found.end + 40]
        if "[" in written or "]" in written:
            opened = written.count("[") - written.count("]")
            start = found.start - (opened < 0 and text[found.start - 1 : found.start] == "[")
            name = Name(*(part.replace("[", "").replace("]", "") for part in found.name))
            found = found._replace(start=start, end=found.end + (opened > 0 and after[:1] == "]"), name=name)
        doubted = after.lstrip(" ]")[:1] == "?" or text[max(found.start - 2, 0) : found.start].strip() == "?"
        if doubted and not self.habits.prose:
            found = found._replace(certainty=DOUBTED)
        dates = LIFE_DATES.match(after.lstrip(" ,"))
        return found._replace(life_dates=dates[0]) if dates else found


def _filling(text: str, aside: Aside) -> str:
    """A name may go on after a nickname, but not after a note."""
    return (
        _BREAK
        if aside.text != "?" and is_note(aside) and " " in text[max(aside.start - 30, 0) : aside.start].strip()
        else " "
    )


def _blanked(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    kept: list[str] = []
    at = 0
    for start, end, filling in spans:
        kept += text[at:start], filling * (end - start)
        at = end
    return "".join([*kept, text[at:]]).rstrip(" " + _BREAK)


def _is_beside(name: Found, text: str, position: int, reach: int = 0) -> bool:
    """Whether only punctuation and the asides up to `reach` part the name from this position."""
    between = text[max(name.end, reach if reach > name.start else 0, position - 80) : position]
    return name.form is not Form.LEFTOVER and not re.sub(r"\([^()]*\)", "", between).strip(_FILLER + ".")


def _stands_alone(name: Found, aside: Aside) -> bool:
    """Whether a name in a note on someone else is a mention of its own: "(for Ann Lee)", but not "(Leeds)"."""
    first, _, last, *_ = name.name
    cued = fold(aside.text[max(name.start - 20, 0) : name.start].rstrip().rpartition(" ")[2]) in vocabulary("cue")
    full = bool(first and last) and (is_given_name(first) or (first[0].isupper() and first[1:] == "."))
    return full or (name.form is not Form.LEFTOVER and cued and (bool(last) == bool(first) or is_given_name(first)))

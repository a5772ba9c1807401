"""Entries: the spellings that are surely one person's, or surely mean the same, taken together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from disambig.engine.lexicon import is_given_name
from disambig.engine.linking.forms import Form, FormReader, Shape
from disambig.engine.linking.nicknames import equivalents
from disambig.engine.linking.words import sound
from disambig.engine.names import Spelling

MOST_STRANGERS = 3  # an address with more unrelated names than this is an office's or a machine's


@dataclass(slots=True, eq=False)
class Entry:
    forms: tuple[Form, ...]  # the fullest first
    address: str = ""
    spellings: list[int] = field(default_factory=list)
    mentions: int = 0
    known: int | None = None  # the position of the known person for whom this entry stands
    vouched: tuple[int, ...] = ()  # the known persons who are written this way
    hinted: tuple[int, ...] = ()  # those who are written with its text, but perhaps under another title
    answers: Counter[int] | None = None  # how often an expert has given it to each of them
    shape: Shape = field(init=False)  # of its forms

    def __post_init__(self) -> None:
        self.shape = self.forms[0].shape

    @property
    def answered(self) -> int:
        return self.answers.total() if self.answers else 0


def fullest_first(forms: Iterable[Form]) -> tuple[Form, ...]:
    """Without the short forms of someone whose name is known: they would only fit strangers."""
    ordered = sorted(dict.fromkeys(forms), key=lambda form: form.fullness, reverse=True)
    return tuple(form for form in ordered if form.shape is ordered[0].shape)


def gather(spellings: Sequence[Spelling], counts: Sequence[int], reader: FormReader) -> list[Entry]:
    """One entry for each personal address, and one for each form among the other spellings."""
    entries: dict[tuple[tuple[Form, ...], str], Entry] = {}
    by_address: dict[str, dict[int, tuple[Form, ...]]] = defaultdict(dict)

    def add(at: int, forms: tuple[Form, ...], address: str = "") -> None:
        key = forms, address
        if (entry := entries.get(key)) is None:
            entry = entries[key] = Entry(fullest_first(forms) if len(forms) > 1 else forms, address)
        entry.spellings.append(at)
        entry.mentions += counts[at]

    for at, spelling in enumerate(spellings):
        if spelling.address:
            by_address[spelling.address.casefold()][at] = reader.forms(spelling)
        else:
            add(at, reader.forms(spelling))
    for address, written in by_address.items():
        names = fullest_first(form for forms in written.values() for form in forms)
        own_names = list(dict.fromkeys(forms[0] for forms in written.values()))
        strangers = _strangers(own_names)
        for at, forms in written.items():
            if len(strangers) > MOST_STRANGERS:
                add(at, forms)
            else:
                add(at, forms if _are_several(own_names, strangers) else names, address)
    return list(entries.values())


def _strangers(forms: list[Form]) -> list[Form]:
    """The forms that share no word with a fuller one, as many as it takes to tell."""
    found: dict[str, Form] = {}
    for form in sorted(forms, key=lambda form: form.fullness, reverse=True):
        parts = form.given + form.last
        if len(found) <= MOST_STRANGERS and not any(w[:4] in other for w in parts if len(w) > 2 for other in found):
            found["".join(parts)] = form
    return list(found.values())


def _are_several(forms: list[Form], strangers: list[Form]) -> bool:
    """A couple, or a father and a son, may share a mailbox."""
    if sum(form.shape is Shape.FULL and is_given_name(form.given[0]) for form in strangers) > 1:
        return True
    full = [form for form in forms if form.shape in (Shape.FULL, Shape.INITIALS)]
    return any(_are_relatives(a, b) for a, b in combinations(full, 2))


def _are_relatives(a: Form, b: Form) -> bool:
    if a.last != b.last or a.marks.contradict(b.marks):
        return a.last == b.last
    if not (is_given_name(a.given[0]) and is_given_name(b.given[0])):
        return False
    return not any(_may_shorten(x, y) or _may_shorten(y, x) for x in a.given for y in b.given)


def _may_shorten(short: str, long: str) -> bool:
    return sound(long).startswith(sound(short)) or sound(long) in equivalents(short)

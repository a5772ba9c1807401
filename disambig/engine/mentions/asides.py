"""What is written beside a name: brackets, other names, life dates, identifiers, addresses and marks of doubt.

These are blanked out before the tagger reads a text, so that positions hold, and are then given to their names.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from disambig.engine.identifiers import recognise
from disambig.engine.lexicon import fold, headings, is_given_name, is_place, is_surname, titles, vocabulary
from disambig.engine.mentions.east_asian import RUN
from disambig.engine.mentions.parts import Found, doubted, plain_name
from disambig.engine.mentions.tokens import EPITHET, camel_words
from disambig.engine.names import Name

# A text without any of these has nothing beside its names.
MARKED = re.compile(
    r"""[@?(\[\]"“„«‘\u3000-\U0003134f]|\d\d|>>|<[/a-z]|&nbsp|\.(?<=[a-z]\.)[a-z]{2}"""
    r"""|\ (?:'|(?i:n[ée]e|geb|verh|aka|[af][./]k[./]a|alias|urf|formerly|genannt)\b)"""
)
_ASIDE = re.compile(
    r"""(?<=[\w.?,\])\u0300-\u036f])(?:
        \ {0,2}\((?P<round>[^()@]{0,200})(?:\)|$)
      # Square brackets inside a name, or around its surname, only mark what an editor has supplied.
      | \ \[(?!v[ao]n\ |de\ )(?P<square>[^\[\]\ @]{0,40}\ [^\[\]@]{0,200}(?!\]\ \w)|[a-z?"][^\[\]@]{0,40})\]
      | (?<!,)\ (?:["“„«]|>>|''(?=\w{1,30}''))(?P<quoted>[^"“”«»<>@]{1,60}?)(?:["“”»]|<<|'')
      | (?<!,)\ ['‘](?P<single>\w[^'‘’,]{1,30})['’](?!\w)
      | \ (?P<bare>(?i:n[ée]e|geb\.|verh\.|[af][./]?k[./]?a\.?|alias|urf|formerly|genannt|@)
            (?:\ (?:v[ao]n\ |de\ )?[A-ZÀ-Þ][\w'’.-]{0,30}){1,4})
    )""",
    re.VERBOSE,
)
_LEAD = re.compile(r"\W{0,9}(?:i\. ?e\b|[af][./]k[./]a\b|\w+)[\s.:]*")  # the first word
_ITEMS = re.compile(r";|/(?!k/a)(?<!/k/)| or | oder ")
_BRACKETED = re.compile(r"\([^()]*\)")
_YEAR = r"(?:(?:ca?\.|circa|approx\w*\.?|um) ?)?(?:1\d|20|[1-9])\d\d(?:(?: or |/)\d{1,4})?\??"
LIFE_DATES = re.compile(
    rf"(?<![\w/-])(?:(?:[bd]\.|born|died|geb\.|gest\.|fl\.|active|[*†]) ?{_YEAR}(?: ?[-–] ?{_YEAR})?(?!\d)"
    rf"|{_YEAR} ?[-–] ?(?:{_YEAR}(?![\d/-])|(?=\)|\W*$))|[-–]{_YEAR}(?![\d/-]))"
)
_BEFORE_DATES = re.compile(r"[\s,.\u200e\u200f]*")
_LONG_NUMBER = re.compile(r"\d{9,20}")
_ADDRESS = re.compile(r"(?<![\w.+%-])(?:\w[\w.+%'-]{0,63}@[\w-]+(?:\.[\w-]+)*|@[^\W\d][\w.-]{0,40}\w)")
_LINK = re.compile(
    r"\b(?:https?://|ftp://|www\.)\S*|(?<![\w@.-])[\w-]{1,80}\.(?:com|org|net|edu|gov|html?|pdf|jpe?g|png)\b"
)
_TAG = re.compile(r"</?(?:[biup]|br|em|strong|span|div) ?>|&nbsp")  # of HTML
_CODE = re.compile(r"""(?<!\S)\S{0,80}?(?:=["']|\{\{|><|\[/)\S*""")  # a formula, a template or markup
# Each with the signs of which a match holds one.
_BLANKS = ("@", _ADDRESS, "\x1e"), (".", _LINK, "\x1d"), ("<&", _TAG, " "), (("=", "{{", "><", "[/"), _CODE, "\x1d")
_HANDLE = re.compile(r"[a-z][a-z._-]{3,30}\d{1,4}")  # only its digits tell "jsmith42" from a word
_BOT = re.compile(r"\bbot\W{0,5}$", re.IGNORECASE)
_NOBODY = frozenset({"nobody", "note", "organisation", "legal_form", "function", "cue"})
_LAST_LATIN = "\u036f"
_MOST_OTHER_NAMES = 8
_HANDLE_IN_PROSE = 0.8  # the certainty of one that spells a name


class Aside(NamedTuple):
    start: int  # with its brackets
    end: int
    text: str
    at: int  # where its text starts
    quoted: bool

    @property
    def is_note(self) -> bool:
        """Whether it is surely no name."""
        lead = _LEAD.match(self.text)
        tags = headings().get(fold(lead[0]), frozenset()) if lead else frozenset({"note"})
        plain = (
            bool(tags & {"note", "function"})
            or not (self.text[:1].isupper() or is_given_name(self.text))
            or any(map(str.isdigit, self.text))
        )
        return plain and not self.quoted and "alias" not in tags


def asides_of(text: str) -> list[Aside]:
    return [
        Aside(match.start(), match.end(), match[group], match.start(group), group in ("quoted", "single"))
        for match in _ASIDE.finditer(text)
        if (group := match.lastgroup)
    ]


def blanked(text: str, asides: Sequence[Aside] = ()) -> str:
    """The text as the tagger reads it. Each kind of blank is a control character of its own."""
    kept: list[str] = []
    at = 0
    for aside in asides:
        kept += text[at : aside.start], ("\x1f" if aside.is_note else "\x1c") * (aside.end - aside.start)
        at = aside.end
    text = "".join([*kept, text[at:]])
    for signs, pattern, blank in _BLANKS:
        if any(map(text.__contains__, signs)):
            text = _blank(pattern, text, blank)
    return text if text.isascii() else _blank(RUN, text, "\x1d")


def _blank(pattern: re.Pattern[str], text: str, blank: str) -> str:
    return pattern.sub(lambda match: blank * len(match[0]), text)


def with_marks(found: Found, text: str, prose: bool) -> Found:
    """The name with its life dates, its mark of doubt, and both of an editor's brackets: "[Francis] Langton"."""
    start, end, spelling = found
    opened = spelling.text.count("[") - spelling.text.count("]")
    if opened:
        start, end = start - (opened < 0 and text[start - 1 : start] == "["), end + (text[end : end + 1] == "]")
        spelling = spelling._replace(text=text[start:end])
    after = text[end : end + 60]
    if not prose and "?" in (
        after.lstrip(" ]")[:1],
        text[max(start - 2, 0) : start].strip(),
    ):  # else it ends a question
        spelling = doubted(spelling)
    if dates := LIFE_DATES.match(_BEFORE_DATES.sub("", after, count=1)):
        spelling = spelling._replace(life_dates=dates[0])
    return Found(start, end, spelling)


def with_asides(
    names: list[Found], text: str, asides: Sequence[tuple[Aside, list[Found]]], prose: bool, others: set[Name]
) -> list[Found]:
    """Each aside comes with the names in it. They are mentions too, unless they are other names of the one before.

    `others` are known to be persons of their own.
    """
    starts = [name.start for name in names]
    mentioned: list[Found] = []
    reach = 0  # the end of the last aside that belonged to a name
    for aside, inner in asides:
        at = bisect_right(starts, aside.start) - 1
        if at >= 0 and _is_beside(names[at], text, aside.start, reach):
            names[at], inner = _hosted(names[at], aside, inner, prose, others)
            reach = aside.end
        mentioned += (Found(start + aside.at, end + aside.at, spelling) for start, end, spelling in inner)
    return sorted(names + mentioned) if mentioned else names


def _is_beside(name: Found, text: str, position: int, reach: int = 0) -> bool:
    """Whether only punctuation and the asides up to `reach` part the name from this position."""
    between = text[max(name.end, reach if reach > name.start else 0, position - 80) : position]
    return not (between and _BRACKETED.sub("", between).strip(" \"'()[]<>,:?."))


def _hosted(host: Found, aside: Aside, inner: list[Found], prose: bool, others: set[Name]) -> tuple[Found, list[Found]]:
    """The name with what the aside adds to it, and the other people whom the aside mentions."""
    spelling, within, text = host.spelling, aside.start < host.end, aside.text.strip()
    if dates := LIFE_DATES.search(text):
        spelling = spelling._replace(life_dates=dates[0])
    elif text == "?" or fold(text) in vocabulary("doubt"):
        spelling = doubted(spelling)
    elif _LONG_NUMBER.fullmatch(text) or (text[-2:-1].isdigit() and recognise(text)):
        spelling = spelling._replace(identifier=text)
    elif _is_generation(text) and not (within or spelling.name.suffix):
        spelling, inner = spelling._replace(name=spelling.name._replace(suffix=text)), []  # "John Tarrow (Jr.)"
    elif fold(text) in vocabulary("title") and not (within or is_given_name(text) or spelling.name.title):
        spelling, inner = spelling._replace(name=spelling.name._replace(title=text)), []  # "Seager, H A (Mrs)"
    elif spelling.name.first and _is_married_name(text):
        inner = []
    elif within or not prose or _cued(text)[0]:
        names = tuple(_other_names(spelling.name, aside, inner, within))
        if names and (aside.quoted or _cued(text)[0] or others.isdisjoint(names)):
            spelling, inner = spelling._replace(other_names=(*spelling.other_names, *names)[:_MOST_OTHER_NAMES]), []
    full = [found for found in inner if prose or _stands_alone(found)]
    return Found(host.start, host.end, spelling), [] if within else full


def _stands_alone(found: Found) -> bool:
    """Whether a name in a note on someone else is a mention of its own: "(for Ann Lee)", but not "(Lord of Ely)"."""
    first, _, last, *_ = found.spelling.name
    return (is_given_name(first) or first[1:] == ".") and bool(last or found.start)


def _is_generation(text: str) -> bool:
    return fold(text) in vocabulary("generation") or EPITHET.fullmatch(text.rstrip(".")) is not None


def _is_married_name(text: str) -> bool:
    """As in "Edison, Mina (Mrs Thomas A.)"."""
    title = titles().get(fold(text.partition(" ")[0]))
    return title is not None and title.sex == "f" and not title.rank


def _other_names(host: Name, aside: Aside, inner: list[Found], within: bool) -> Iterator[Name]:
    """As in "Anna Mae Bullock (Tina Turner)", "Robert 'Bob' Lee" and "Jane Lee née Doe"."""
    if aside.text.islower() and aside.text.isalpha() and not (within or aside.quoted):
        return
    tagged = {found.spelling.text: found.spelling.name for found in inner}
    for cues, item in map(_cued, _ITEMS.split(aside.text)):
        if not fold(item) or any(map(str.isdigit, item)):
            continue
        name = tagged.get(item) or plain_name(item)
        if cues & vocabulary("other_surname") or (cues and not name.first and is_surname(item)):
            yield name if name.last and is_given_name(name.first) else host._replace(last=item, title="")
        elif _spells_out(item, host):
            first, _, middle = item.partition(" ")
            yield host._replace(first=first, middle=middle, title="")
        elif within and aside.quoted:
            yield Name(item, "", host.last, host.suffix)
        elif (
            (cues and item != item.lower())
            or aside.quoted
            or (within and not aside.is_note)
            or _is_other_name(name, item, host, item in tagged)
        ):
            yield _completed(name, item, host, within)


def _cued(item: str) -> tuple[set[str], str]:
    """The words that announce another name, and what follows them."""
    cues = {"alias"} if item.startswith("@ ") else set()
    while (lead := _LEAD.match(item)) and fold(lead[0]) in vocabulary("alias") and lead.end() < len(item):
        cues.add(fold(lead[0]))
        item = item[lead.end() :]
    return cues, item.strip(" @?\"'“”")


def _spells_out(item: str, host: Name) -> bool:
    """As in "Eliot, T. S. (Thomas Stearns)"."""
    initials = [word.strip(".") for word in f"{host.first} {host.middle}".split()]
    return item.istitle() and initials == [word[0] for word in item.split()]


def _is_other_name(name: Name, item: str, host: Name, tagged: bool) -> bool:
    """Without a cue, brackets hold a firm or a place more often than a name."""
    if not (tagged or (item.count(" ") < 2 and item.split()[-1].istitle())):
        return False
    # Short words are alike by chance.
    alike = any(_likeness(name.last or name.first, part) > (60 if len(part) > 4 else 80) for part in host[:3])
    other_script = (item[0] > _LAST_LATIN) != ((host.last or host.first)[:1] > _LAST_LATIN)
    return alike or (tagged and (other_script or (is_given_name(name.first) and not is_place(item))))


def _likeness(word: str, part: str) -> float:
    return max(ratio(fold(word), fold(other)) for other in (part, *part.replace("-", " ").split()))


def _completed(name: Name, item: str, host: Name, within: bool) -> Name:
    """What is less than a full name stands in for one part of the host's."""
    if name.first and name.last and not (within and fold(name.last) != fold(host.last)):
        return name
    if not within and _likeness(item, host.last) > max(50, _likeness(item, host.first)):
        return host._replace(last=item, title="")
    if not within and not name.first:
        return name
    first, _, middle = item.partition(" ")
    return Name(first, middle, host.last, host.suffix)


def with_addresses(names: list[Found], text: str, prose: bool) -> list[Found]:
    """An e-mail address or a handle goes to the name beside it, or is the only trace of someone."""
    if _HANDLE.fullmatch(text):
        return [_addressed(found, text) for found in _handle(text, 0)]
    found: list[Found] = []
    waiting, at = names[::-1], 0
    for address in _ADDRESS.finditer(text):
        before = text[at : address.start()].removesuffix("mailto:")
        own = []
        while waiting and waiting[-1].start < address.start():
            own.append(waiting.pop())
        bracketed = before.rstrip().endswith(("<", "(", "["))
        own = _display_name(own, before, at) if bracketed else own
        rest = text[own[-1].end : at + len(before)] if own else ""
        if own and _is_beside(own[-1], text, at + len(before)) and (bracketed or "," not in rest):
            own[-1] = _addressed(own[-1], address[0])
        elif waiting and text[address.end() : waiting[-1].start] == " (" and waiting[-1].spelling.name.first:
            waiting[-1] = _addressed(waiting[-1], address[0])
        elif not _BOT.search(before):
            spelt = _handle(address[0], address.start())
            spelt = [name for name in spelt if not prose or _is_full(name.spelling.name)]
            own += (_addressed(name, address[0], _HANDLE_IN_PROSE if prose else 1.0) for name in spelt)
        found += own
        at = address.end()
    return found + waiting[::-1]


def _is_full(name: Name) -> bool:
    """In prose, any other handle is as often that of a firm or a club."""
    return is_given_name(name.first) and is_surname(name.last)


def _addressed(found: Found, address: str, certainty: float = 1.0) -> Found:
    return found._replace(spelling=found.spelling._replace(address=address, certainty=certainty, pattern=""))


def _display_name(names: list[Found], text: str, at: int) -> list[Found]:
    """Whatever stands before "<address>" names its owner, however little it looks like a name."""
    shown = text.rstrip(" \"'([<>,:?").lstrip(" ,>)\"'[{<")
    words = shown.split()
    whole = names and names[-1].spelling.name.first and names[-1].spelling.name.last
    if len(words) == 1 and "," not in shown and not (whole and shown.isalpha()):
        return _handle(shown, at + text.find(shown))
    if 1 < len(words) < 5 and not whole and "(" not in shown and not any(map(_names_nobody, words)):
        return [Found.of(shown, at + text.find(shown), plain_name(shown))]
    return names


def _handle(handle: str, at: int) -> list[Found]:
    """The name that a handle or an address spells, unless it is a desk's or a machine's."""
    local = handle.lstrip("@").partition("@")[0].partition("+")[0][:100]
    words = re.findall(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", local)
    if len(words) == 1:
        words = [word for part in words[0].split("-") for word in camel_words(part)]
    if all(map(_names_nobody, words)) or _names_nobody(local) or _BOT.search(local):
        return []
    return [Found.of(handle, at, plain_name(" ".join(words)))]


def _names_nobody(word: str) -> bool:
    return bool(headings().get(fold(word), frozenset()) & _NOBODY) and not is_given_name(word)

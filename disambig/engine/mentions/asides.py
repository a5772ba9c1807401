"""What is said beside a name, in brackets or quotes: other names, life dates, doubts and notes."""

import re
from collections.abc import Callable
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from disambig.engine.mentions.found import DOUBTED, Form, Found
from disambig.engine.mentions.lexicon import fold, headings, is_given_name, is_place, vocabulary
from disambig.engine.names import Name

_YEAR = r"(?:ca?\.\ ?)?(?:1\d|20|[1-9])\d\d\??"
LIFE_DATES = re.compile(
    rf"(?<![\w/-])(?:{_YEAR}\ ?[-–]\ ?(?:{_YEAR}(?![\d/-])|(?=\)|$))"
    rf"|(?:[bd]\.|born|died|geb\.|gest\.|fl\.|[*†])\ ?{_YEAR}(?!\d))"
)
_ASIDE = re.compile(
    r"""(?<=[\w.?,\])])(?:
        \ {0,2}\((?P<round>[^()]{0,200}+)(?:\)|$)
      | \ \[(?!v[ao]n\ |de\ )(?P<square>[^\[\]\ ]{0,40}+\ [^\[\]]{0,200}+(?!\]\ \w)|[a-z?"][^\[\]]{0,40}+)\]
      | (?<!,)\ (?:["“„«]|>>|''(?=\w+''))(?P<quoted>(?:[^"“”«»<>']|'(?!')){1,60}+)(?:["“”»]|<<|'')
      | (?<!,)\ ['‘](?P<single>\w[^'‘’]{1,30}+)['’](?!\w)
      | \ (?P<bare>(?:n[ée]e|geb\.|verh\.|a\.?k\.?a\.?|alias|genannt)\ [^,()<>]{2,60}+)
    )""",
    re.VERBOSE,
)
_LAST_LATIN = "\u036f"
_ITEMS = re.compile(r"[;/]| or | oder ")
_LEAD = re.compile(r"\W*(?:i\. ?e\b|a\.k\.a\b|\w+)[\s.:]*")


class Aside(NamedTuple):
    start: int  # with its brackets
    end: int
    text: str
    at: int  # where its text starts
    quoted: bool


def asides_of(text: str) -> list[Aside]:
    return [
        Aside(match.start(), match.end(), match[group], match.start(group), group in ("quoted", "single"))
        for match in _ASIDE.finditer(text)
        if (group := match.lastgroup)
    ]


def is_note(aside: Aside) -> bool:
    """Whether it is surely no name, so that it ends the name before it."""
    lead = _LEAD.match(aside.text)
    tags = headings().get(fold(lead[0]), frozenset()) if lead else frozenset({"note"})
    return (
        not aside.quoted and "alias" not in tags and (bool(tags & {"note", "function"}) or not aside.text[:1].isupper())
    )


def with_marks(host: Found, text: str) -> Found:
    """The name with the life dates and the doubt that the text beside it gives."""
    if dates := LIFE_DATES.search(text):
        return host._replace(life_dates=dates[0])
    if text.strip() == "?" or fold(text) in vocabulary("doubt"):
        return host._replace(certainty=DOUBTED)
    return host


def other_names(
    host: Found, aside: Aside, parse: Callable[[str], list[Found]], read_name: Callable[[str], Name]
) -> tuple[Name, ...]:
    inner = aside.start < host.end
    if aside.text.islower() and aside.text.isalpha() and not (inner or aside.quoted):
        return ()
    names = []
    for item in _ITEMS.split(aside.text):
        cues, item = _without_cues(item)
        if not item or any(map(str.isdigit, item)):
            continue
        if cues & vocabulary("other_surname"):
            name = read_name(item)
            whole = name.last and is_given_name(name.first)
            names.append(name if whole else host.name._replace(last=item, title=""))
        elif (cues and item != item.lower()) or aside.quoted or (inner and not is_note(aside)):
            names.append(_completed(read_name(item), item, host.name, inner))
        elif len(found := parse(item)) == 1 and _is_other_name(found[0], item, host.name):
            names.append(_completed(found[0].name, item, host.name, inner))
    return tuple(names)


def _without_cues(item: str) -> tuple[set[str], str]:
    cues = set()
    while (lead := _LEAD.match(item)) and fold(lead[0]) in vocabulary("alias") and lead.end() < len(item):
        cues.add(fold(lead[0]))
        item = item[lead.end() :]
    return cues, item.strip(" ?\"'“”")


def _is_other_name(found: Found, item: str, host: Name) -> bool:
    """Without a cue, brackets hold a firm or a place more often than a name."""
    if found.form is Form.LEFTOVER or found.start or found.end < len(item) - 1:
        return False
    alike = _likeness(found.name.last or found.name.first, host) > 60
    other_script = (item[0] > _LAST_LATIN) != ((host.last or host.first)[:1] > _LAST_LATIN)
    return alike or other_script or (is_given_name(found.name.first) and not is_place(item))


def _likeness(word: str, name: Name) -> float:
    return max(_alike(word, part) for part in (name.first, name.middle, name.last))


def _alike(word: str, part: str) -> float:
    key = fold(word)
    return max(ratio(key, fold(other)) for other in (part, *part.replace("-", " ").split()))


def _completed(name: Name, item: str, host: Name, inner: bool) -> Name:
    """A single word stands in for one part of the name."""
    if name.first and name.last and not (inner and fold(name.last) != fold(host.last)):
        return name
    if not inner and _alike(item, host.last) > max(50, _alike(item, host.first)):
        return host._replace(last=item, title="")
    if not inner and name.last and not name.first:
        return name
    first, _, middle = item.partition(" ")
    return Name(first, middle, host.last, host.suffix)

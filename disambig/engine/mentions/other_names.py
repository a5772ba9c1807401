"""Other names of one person: "Anna Mae Bullock (Tina Turner)", "Robert 'Bob' Lee", "Jane Lee née Doe"."""

import re
from collections.abc import Callable

from rapidfuzz.fuzz import ratio

from disambig.engine.lexicon import fold, is_given_name, is_place, vocabulary
from disambig.engine.mentions.asides import LEAD, Aside
from disambig.engine.mentions.found import Form, Found
from disambig.engine.names import Name

_ITEMS = re.compile(r";|/(?!k/a)(?<!/k/)| or | oder ")
_LAST_LATIN = "\u036f"


def other_names(
    host: Found, aside: Aside, find: Callable[[str], list[Found]], read_name: Callable[[str], Name]
) -> tuple[Name, ...]:
    inner = aside.start < host.end
    if aside.text.islower() and aside.text.isalpha() and not (inner or aside.quoted):
        return ()
    names = []
    for cues, item in map(_without_cues, _ITEMS.split(aside.text)):
        if not fold(item) or any(map(str.isdigit, item)):
            continue
        if cues & vocabulary("other_surname"):
            name = read_name(item)
            names.append(name if name.last and is_given_name(name.first) else host.name._replace(last=item, title=""))
        elif _spells_out(item, host.name):
            first, _, middle = item.partition(" ")
            names.append(host.name._replace(first=first, middle=middle, title=""))
        elif inner and aside.quoted:
            names.append(Name(item, "", host.name.last, host.name.suffix))
        elif (cues and item != item.lower()) or aside.quoted or (inner and not aside.is_note):
            names.append(_completed(read_name(item), item, host.name, inner))
        elif len(found := find(item)) == 1 and _is_other_name(found[0], item, host.name):
            names.append(_completed(found[0].name, item, host.name, inner))
    return tuple(names)


def _without_cues(item: str) -> tuple[set[str], str]:
    cues = set()
    while (lead := LEAD.match(item)) and fold(lead[0]) in vocabulary("alias") and lead.end() < len(item):
        cues.add(fold(lead[0]))
        item = item[lead.end() :]
    return cues, item.strip(" ?\"'“”")


def _spells_out(item: str, host: Name) -> bool:
    """As in "Eliot, T. S. (Thomas Stearns)"."""
    initials = [word.strip(".") for word in f"{host.first} {host.middle}".split()]
    return item.istitle() and initials == [word[0] for word in item.split()]


def _is_other_name(found: Found, item: str, host: Name) -> bool:
    """Without a cue, brackets hold a firm or a place more often than a name."""
    if found.form is Form.LEFTOVER or found.start or found.end < len(item) - 1:
        return False
    # Short words are alike by chance.
    alike = any(
        _likeness(found.name.last or found.name.first, part) > (60 if len(part) > 4 else 80) for part in host[:3]
    )
    other_script = (item[0] > _LAST_LATIN) != ((host.last or host.first)[:1] > _LAST_LATIN)
    return alike or other_script or (is_given_name(found.name.first) and not is_place(item))


def _likeness(word: str, part: str) -> float:
    return max(ratio(fold(word), fold(other)) for other in (part, *part.replace("-", " ").split()))


def _completed(name: Name, item: str, host: Name, inner: bool) -> Name:
    """What is less than a full name stands in for one part of the host's."""
    if name.first and name.last and not (inner and fold(name.last) != fold(host.last)):
        return name
    if not inner and _likeness(item, host.last) > max(50, _likeness(item, host.first)):
        return host._replace(last=item, title="")
    if not inner and not name.first:
        return name
    first, _, middle = item.partition(" ")
    return Name(first, middle, host.last, host.suffix)

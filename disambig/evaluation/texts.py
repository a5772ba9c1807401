"""The challenge's ways of writing a person, which the generator fills and the evaluator finds again."""

import re
from collections.abc import Sequence
from enum import StrEnum
from random import Random
from string import Formatter, ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from disambig.engine.names import Name

# What stands before the mention, the mention, and what follows it.
Pattern = tuple[str, str, str]

PLAIN: tuple[Pattern, ...] = (
    ("", "{last}", ""),
    ("", "{first}", ""),
    ("", "{first} {last}", ""),
    ("", "{last} {first}", ""),
    ("", "{last}, {first}", ""),
    ("", "{last}, {f}.", ""),
    ("", "{last}", " {department}"),
    ("{department}\n", "{last} {first}", ""),
    ("", "{last}, {first}", " <{address}>"),
    ("{note} {role} ", "{last} {first}", ""),
)
WITH_MIDDLE: tuple[Pattern, ...] = (
    ("", "{first}{joint}{middle} {last}", ""),
    ("", "{first} {m}{dot} {last}", ""),
    ("", "{f}{dot} {m}{dot} {last}", ""),
    ("", "{last}, {f}{dot} {m}{dot}", ""),
)
JOINTS = " -_"


def parts(name: Name) -> dict[str, str]:
    return {"first": name.first, "middle": name.middle, "last": name.last, "f": name.first[:1], "m": name.middle[:1]}


def shown(template: str, name: Name) -> Name:
    """As much of the name as a mention of this pattern writes."""
    used = {key: part if f"{{{key}}}" in template else "" for key, part in parts(name).items()}
    return Name(used["first"] or used["f"], used["middle"] or used["m"], used["last"])


def find(name: Name, text: str, start: int) -> tuple[re.Match[str], Name] | None:
    """The next mention of this person, the longest of those that begin at one place, and what it writes."""
    templates = dict.fromkeys(template for _, template, _ in (WITH_MIDDLE if name.middle else ()) + PLAIN)
    matches = [(_expression(template, name).search(text, start), shown(template, name)) for template in templates]
    found = [(match, written) for match, written in matches if match]
    return min(found, key=lambda option: (option[0].start(), -option[0].end()), default=None)


def _expression(template: str, name: Name) -> re.Pattern[str]:
    fields = {key: re.escape(part) for key, part in parts(name).items()} | {
        "joint": f"[{re.escape(JOINTS)}]?",
        "dot": r"\.?",
    }
    body = "".join(re.escape(text) + fields.get(key or "", "") for text, key, _, _ in Formatter().parse(template))
    body = body.replace(r"\ ", " ?")  # camel case
    # Not inside an address or a longer word.
    return re.compile(rf"(?<![\w@.]){body}(?![\w@])", re.IGNORECASE)


SEPARATORS = ("\n", "\n\n", "/", " / ", " - ", ";", "; ")
BRACKETS = ("<>", "()", "[]", "{}", '""', "''")
NOTES = ("old", "new", "TODO", "ask", "call back", "check with", "forward to", "send the draft to")
ROLES = ("", "Chief", "Manager", "Director", "Assistant", "Engineer", "CFO")


class Case(StrEnum):
    PROPER = "proper"
    LOWER = "lower"
    UPPER = "upper"
    MIXED = "mixed"  # each letter by chance
    CAMEL = "camel"
    RANDOM = "random"  # one of the others for each mention


class Written(NamedTuple):
    piece: str  # the mention with what stands around it
    text: str
    name: Name


def write_person(name: Name, first_time: bool, case: Case, random: Random) -> Written:
    patterns = PLAIN if not name.middle else WITH_MIDDLE[:1] if first_time else WITH_MIDDLE
    before, template, after = random.choice(patterns)
    fields = parts(name) | {
        "joint": random.choice(JOINTS),
        "dot": random.choice((".", "")),
        "department": _department(random),
        "address": _address(name.last, random),
        "note": random.choice(NOTES),
        "role": random.choice(ROLES),
    }
    text = _in_case(template.format_map(fields), case, random)
    return Written(before.format_map(fields) + text + after.format_map(fields), text, shown(template, name))


def join(pieces: Sequence[str], random: Random) -> str:
    if len(pieces) == 1:
        return pieces[0]
    enclosed = [piece.join(random.choice(BRACKETS)) if random.random() < 0.5 else piece for piece in pieces]
    return random.choice(SEPARATORS).join(enclosed)


def _department(random: Random) -> str:
    return random.choice(ascii_uppercase) + "-".join(random.choices(ascii_uppercase, k=random.randint(1, 5)))


def _address(last: str, random: Random) -> str:
    domain = "".join(random.choices(ascii_lowercase, k=7))
    return f"{''.join(last.lower().split())}@{domain[:5]}.{domain[5:]}"


def _in_case(text: str, case: Case, random: Random) -> str:
    match case:
        case Case.RANDOM:
            return _in_case(text, random.choice([other for other in Case if other is not Case.RANDOM]), random)
        case Case.LOWER:
            return "".join(_recased(letter, upper=False) for letter in text)
        case Case.UPPER:
            return "".join(_recased(letter, upper=True) for letter in text)
        case Case.MIXED:
            return "".join(_recased(letter, upper=random.random() < 0.5) for letter in text)
        case Case.CAMEL:
            return re.sub(r"(?<=\w) (?=\w)", "", text)
    return text


def _recased(letter: str, upper: bool) -> str:
    """ß and the Turkish ı and İ stay as they are: their other case would spell another name."""
    other = letter.upper() if upper else letter.lower()
    return other if len(other) == 1 and other.casefold() == letter.casefold() else letter

"""Write persons into one of the challenge's messy texts."""

import re
from collections.abc import Sequence
from enum import StrEnum
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from disambig.engine.names import Name
from disambig.evaluation.patterns import JOINTS, PLAIN, WITH_MIDDLE, parts, shown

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

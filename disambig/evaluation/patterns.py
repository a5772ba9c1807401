"""The challenge's ways of writing a person, for the generator to fill and for the evaluator to find again."""

import re
from string import Formatter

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

"""Life dates, marks of doubt and an editor's square brackets."""

import re

from disambig.engine.lexicon import fold, vocabulary
from disambig.engine.mentions.found import DOUBTED, Found
from disambig.engine.names import Name

_YEAR = r"(?:ca?\. ?)?(?:1\d|20|[1-9])\d\d\??"
_LIFE_DATES = re.compile(
    rf"(?<![\w/-])(?:{_YEAR} ?[-–] ?(?:{_YEAR}(?![\d/-])|(?=\)|$))"
    rf"|(?:[bd]\.|born|died|geb\.|gest\.|fl\.|[*†]) ?{_YEAR}(?!\d))"
)


def marked_by_aside(found: Found, aside: str) -> Found:
    if dates := _LIFE_DATES.search(aside):
        return found._replace(life_dates=dates[0])
    if aside.strip() == "?" or fold(aside) in vocabulary("doubt"):
        return found._replace(certainty=DOUBTED)
    return found


def marked_in_text(found: Found, text: str, prose: bool) -> Found:
    """In prose a question mark ends a question."""
    before, after = text[max(found.start - 2, 0) : found.start], text[found.end : found.end + 40]
    found = _supplied(found, text[found.start : found.end], before, after)
    if not prose and "?" in (after.lstrip(" ]")[:1], before.strip()):
        found = found._replace(certainty=DOUBTED)
    dates = _LIFE_DATES.match(after.lstrip().lstrip(" ,"))
    return found._replace(life_dates=dates[0]) if dates else found


def _supplied(found: Found, written: str, before: str, after: str) -> Found:
    """The span of "Bastian S[chärtlin]" has both brackets, and its parts have none."""
    if "[" not in written and "]" not in written:
        return found
    opened = written.count("[") - written.count("]")
    return found._replace(
        start=found.start - (opened < 0 and before.endswith("[")),
        end=found.end + (opened > 0 and after.startswith("]")),
        name=Name(*(part.replace("[", "").replace("]", "") for part in found.name)),
    )

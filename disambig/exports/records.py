"""The rows of the two main files. The command fills them from a proposal, the browser from the stored index."""

from typing import NamedTuple


class PersonRecord(NamedTuple):
    person_id: str
    name: str
    first: str
    middle: str
    last: str
    suffix: str
    status: str
    mentions: int
    spellings: tuple[str, ...]  # the most frequent first, then by text
    other_names: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()  # each "scheme:value"
    note: str = ""


class MentionRecord(NamedTuple):
    file: str
    sheet: str
    row: int
    column: str
    start: int
    end: int
    text: str
    title: str
    first: str
    middle: str
    last: str
    suffix: str
    person_id: str
    status: str
    confidence: float
    candidates: tuple[str, ...]

"""Which columns say who someone is, as an e-mail address or a staff number does, and a row number does not."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from disambig.engine.context.draft import Draft
from disambig.engine.context.scenes import Field, Scenes
from disambig.engine.lexicon import fold
from disambig.engine.names import Name
from disambig.engine.namesakes.matrices import Index
from disambig.engine.numbering import order_of, paired
from disambig.engine.proposal import AMBIGUOUS

_PERSONAL_HEADER = re.compile(
    r"orcid|viaf|isni|\bgnd\b|personalnummer|matrikel|"
    r"(staff|employee|person|personnel|member|student|author|patient|payroll)[\W_]*(id|no|nr|number|#)(?![a-z])",
    re.IGNORECASE,
)
_ORCID = re.compile(r"(\S*/)?000\d-\d{4}-\d{4}-\d{3}[\dxX]")
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+\.\w+")
_CODE = re.compile(r"(?=.*\d)(?!\d+[.,]\d+$)\S{3,}")
_DATE = re.compile(r"\d{4}([-/.]\d\d?){2}|(\d\d?[-/.]){2}\d{4}|.*\d.*[^\W\d].*\d{4}|[^\W\d]+\W+\d\d?\W+\d{4}")
_NO_VALUE = re.compile(r"[\W0]*|n/?a|none|null|unknown|tb[acd]")
MOST_NAMES = 3  # a value with more different names is a shared mailbox or a placeholder
SAMPLE = 500


class Claim(Enum):
    """What a column's header and values suggest. The weaker the claim, the more the rows have to prove."""

    PERSONAL = auto()
    ADDRESS = auto()
    CODE = auto()
    DATE = auto()  # of birth, if it proves constant: it tells two people apart, but two may share one


@dataclass(frozen=True)
class Identifier:
    header: str
    claim: Claim
    mentions: Index
    values: list[str]  # one for each mention


def find_identifiers(scenes: Scenes, draft: Draft) -> Iterator[Identifier]:
    found = scenes.mentions
    claims = [(field, claim) for field in scenes.fields if (claim := _claim(field))]
    if not claims:
        return
    opens = np.diff(paired(scenes.of, found.column), prepend=-1, append=-1) != 0
    alone = opens[:-1] & opens[1:]
    places = [(t, c) for t, table in enumerate(scenes.tables) for c in range(len(table.columns))]
    columns = {(t, c): at for t, c in places if len(at := np.flatnonzero((found.table == t) & (found.column == c)))}
    for field, claim in claims:
        chosen: dict[int, Index] = {}
        for (table, _), at in columns.items():
            # A cell of several people leaves open whose the value is.
            at = at[alone[at] & (field.value[scenes.of[at]] > 0)]
            is_only = sum(t == table for t, _ in columns) == 1
            if table not in chosen and _identifies(draft, at, field.value[scenes.of[at]], claim, is_only):
                chosen[table] = at
        if chosen:
            mentions = np.concatenate(list(chosen.values()))
            yield _identifier(draft, field, claim, mentions, field.value[scenes.of[mentions]])


def _claim(field: Field) -> Claim | None:
    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(text.strip()[:100])) for text in field.sample) > 0.7 * len(field.sample)

    if not field.sample:
        return None
    if _PERSONAL_HEADER.search(field.header) or mostly(_ORCID):
        return Claim.PERSONAL
    if mostly(_ADDRESS):
        return Claim.ADDRESS
    if mostly(_DATE):
        return Claim.DATE
    return Claim.CODE if mostly(_CODE) else None


def _identifies(draft: Draft, mentions: Index, value: Index, claim: Claim, is_only: bool) -> bool:
    """Rows of one value must agree on the name, and mostly the rows of one name on the value."""
    linked = draft.person[mentions] != AMBIGUOUS
    person, value = draft.person[mentions[linked]], value[linked]
    one, other = (side[:: len(side) // SAMPLE + 1].tolist() for side in _two_of_each(value, person))
    alike = sum(
        a == b or resemble(draft.persons[a].name, draft.persons[b].name) for a, b in zip(one, other, strict=True)
    )
    fits = alike >= 0.7 * len(one) and (is_only or alike > 0)
    constant = np.equal(*_two_of_each(person, value))
    if claim == Claim.PERSONAL:
        return fits and len(mentions) > 0
    if claim == Claim.ADDRESS:
        return fits and (constant.sum() + 3) / (len(constant) + 3) >= 0.5
    return fits and constant.sum() / (len(constant) + 1) >= 0.88


def _two_of_each(key: Index, other: Index) -> tuple[Index, Index]:
    """For each key that repeats, what goes with it in its first and its last row."""
    order = order_of(key)
    bounds = np.flatnonzero(np.diff(key[order], prepend=-1, append=-1))
    repeated = np.diff(bounds) > 1
    return other[order[bounds[:-1][repeated]]], other[order[bounds[1:][repeated] - 1]]


def _identifier(draft: Draft, field: Field, claim: Claim, mentions: Index, value: Index) -> Identifier:
    plain = [plain_value(text) for text in field.values]
    values = [plain[at] for at in value.tolist()]
    persons = set(zip(values, draft.person[mentions].tolist(), strict=True))
    names = Counter(text for text, person in persons if person != AMBIGUOUS)
    void = {text for text in set(values) if names[text] > MOST_NAMES or _NO_VALUE.fullmatch(text)}
    kept = [text not in void for text in values]
    return Identifier(field.header, claim, mentions[kept], [text for text in values if text not in void])


def plain_value(text: str) -> str:
    """Without the site before an ORCID, or the zeros that a spreadsheet drops from a number."""
    text = text.strip().lower()
    return (
        text.rstrip("/").rpartition("/")[2] if text.startswith("http") else text.lstrip("0") if text.isdigit() else text
    )


def resemble(name: Name, other: Name) -> bool:
    """Whether two names share a word, as one person's do after a marriage or with a nickname."""
    ours, theirs = ({key for word in " ".join(n[:3]).split() if len(key := fold(word)) > 1} for n in (name, other))
    return not ours.isdisjoint(theirs)

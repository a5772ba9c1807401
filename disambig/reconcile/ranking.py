"""How well an authority's record fits a person, by name and by years.

The points only order the candidates. They are no probability, and nothing is accepted because of them.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from disambig.engine.constraints import KnownPerson
from disambig.engine.lexicon import fold
from disambig.engine.linking import Directory
from disambig.engine.mentions import read_names
from disambig.engine.names import Name
from disambig.reconcile.client import Record

YOUNGEST, OLDEST = 10, 100  # the ages between which someone appears in records
SLACK = 2  # years by which two sources may differ on one birth or death
STRAYS = 0.1  # the share of mentions that may fall outside a life


class Sought(NamedTuple):
    name: Name
    years: Mapping[int, int]  # how many mentions each year has
    born: int | None = None
    died: int | None = None


class Fit(NamedTuple):
    points: int
    reason: str


def ranked(person: Sought, records: Iterable[Record]) -> list[tuple[Record, list[Fit]]]:
    """Best first. Among equals, the service's order stands."""
    distinct = list({record.identifier: record for record in records}.values())
    names = read_names([record.name for record in distinct])
    found = Directory([KnownPerson("", person.name)]).look_up_all(names) if names else []
    fitted = []
    for record, name, lookup in zip(distinct, names, found, strict=True):
        fits = (_by_name(person.name, name, record.name, bool(lookup.candidates)), _by_years(person, record))
        fitted.append((record, [fit for fit in fits if fit]))
    return sorted(fitted, key=lambda pair: -sum(fit.points for fit in pair[1]))


def _by_name(ours: Name, theirs: Name, written: str, may_be_one: bool) -> Fit:
    if _words(" ".join(ours[:4])) in (_words(" ".join(theirs[:4])), _words(written)):
        return Fit(3, "the same name")
    return Fit(2, "a name that fits") if may_be_one else Fit(-1, "another name")


def _by_years(person: Sought, record: Record) -> Fit | None:
    pairs = ((person.born, record.born), (person.died, record.died))
    if gaps := [abs(ours - theirs) for ours, theirs in pairs if ours and theirs]:
        return Fit(3, "the same life dates") if max(gaps) <= SLACK else Fit(-5, "other life dates")
    if not person.years or not (record.born or record.died):
        return None
    born = record.born or (record.died or 0) - OLDEST
    return _by_mentions(person.years, born + YOUNGEST, (record.died or born + OLDEST) + SLACK)


def _by_mentions(years: Mapping[int, int], start: int, end: int) -> Fit:
    """By shares, since among many rows a few years are mistyped."""
    early = sum(count for year, count in years.items() if year < start) / sum(years.values())
    late = sum(count for year, count in years.items() if year > end) / sum(years.values())
    if early + late <= STRAYS:
        return Fit(2, "alive at the time")
    if early >= 1 - STRAYS:
        return Fit(-5, "born too late")
    if late >= 1 - STRAYS:  # the dead are still written about
        return Fit(-3, "lived earlier")
    return Fit(1, "alive for most mentions") if early + late < 0.5 else Fit(-1, "alive for few mentions")


def _words(text: str) -> list[str]:
    return sorted(filter(None, map(fold, text.replace(".", " ").replace("-", " ").split())))

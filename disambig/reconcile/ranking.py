"""How well an authority's record fits a person, by name and by years.

The points only order the candidates. They are no probability, and nothing is accepted because of them.
"""

from collections.abc import Iterable
from typing import NamedTuple

from disambig.engine.constraints import KnownPerson
from disambig.engine.lexicon import fold
from disambig.engine.linking import Directory
from disambig.engine.mentions import read_name
from disambig.engine.names import Name
from disambig.reconcile.client import Record

YOUNGEST, OLDEST = 10, 100  # the ages between which someone appears in records
SLACK = 2  # years by which two sources may differ on one birth or death


class Sought(NamedTuple):
    name: Name
    years: tuple[int, int] | None = None  # of the first and the last mention
    born: int | None = None
    died: int | None = None


class Fit(NamedTuple):
    points: int
    reason: str


def ranked(person: Sought, records: Iterable[Record]) -> list[tuple[Record, list[Fit]]]:
    """Best first. Among equals, the service's order stands."""
    directory = Directory([KnownPerson("", person.name)])
    fitted = [
        (record, [fit for fit in (_by_name(person.name, directory, record), _by_years(person, record)) if fit])
        for record in {record.identifier: record for record in records}.values()
    ]
    return sorted(fitted, key=lambda pair: -sum(fit.points for fit in pair[1]))


def _by_name(ours: Name, directory: Directory, record: Record) -> Fit:
    theirs = read_name(record.name)
    if _words(" ".join(ours[:4])) in (_words(" ".join(theirs[:4])), _words(record.name)):
        return Fit(3, "the same name")
    return Fit(2, "a name that fits") if directory.look_up(theirs).candidates else Fit(-1, "another name")


def _by_years(person: Sought, record: Record) -> Fit | None:
    pairs = ((person.born, record.born), (person.died, record.died))
    if gaps := [abs(ours - theirs) for ours, theirs in pairs if ours and theirs]:
        return Fit(3, "the same life dates") if max(gaps) <= SLACK else Fit(-5, "other life dates")
    if not person.years or not (record.born or record.died):
        return None
    first, last = person.years
    born = record.born or (record.died or 0) - OLDEST
    died = record.died or born + OLDEST
    if last < born + YOUNGEST:
        return Fit(-5, f"{'a child' if last >= born else 'not yet born'} at the last mention")
    if first > died + SLACK:  # the dead are still written about
        return Fit(-3, "dead before the first mention" if record.died else "born too early")
    if first < born or last > died + SLACK:
        return Fit(1, "alive for some of the mentions")
    return Fit(2, "alive at the time")


def _words(text: str) -> list[str]:
    return sorted(filter(None, map(fold, text.replace(".", " ").replace("-", " ").split())))

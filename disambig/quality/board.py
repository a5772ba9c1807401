"""A finished scoring, laid out with its methods side by side."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, Q

from disambig.decisions.kinds import LABELLING
from disambig.models import Kind, Project, Scoring
from disambig.quality.judging import Outcome
from disambig.quality.reading import Statement
from disambig.quality.scoring import METHODS, Result


class Tally(NamedTuple):
    method: str
    agrees: int
    asks: int
    differs: int

    @property
    def total(self) -> int:
        return self.agrees + self.asks + self.differs


class Line(NamedTuple):
    statement: str  # empty for all of them together
    title: str
    tallies: list[Tally]


@dataclass(frozen=True)
class Board:
    scoring: Scoring

    @property
    def results(self) -> list[Result]:
        return [Result(*values) for values in self.scoring.results]

    @property
    def names(self) -> list[str]:
        return [METHODS[method].name for method in self.scoring.methods]

    @property
    def single(self) -> list[Line]:
        return self.lines(bulk=False)

    @property
    def bulk(self) -> list[Line]:
        return self.lines(bulk=True)

    def lines(self, bulk: bool) -> list[Line]:
        """All the labels together, and then each statement that occurs."""
        rows = [("", "All"), *((one.value, str(one.label)) for one in Statement)]
        lines = [Line(key, title, [_tally(one, key, bulk) for one in self.results]) for key, title in rows]
        return [line for line in lines if line.tallies[0].total]

    def decisions_since(self) -> int:
        later = self.scoring.project.decisions.filter(id__gt=self.scoring.through)
        return later.filter(Q(kind__in=LABELLING) | Q(retracts__kind__in=LABELLING)).count()

    def tables_changed(self) -> bool:
        generation = self.scoring.project.generation
        return generation is not None and generation.tables != self.scoring.tables


def count_answers(project: Project) -> dict[str, int]:
    """The decisions in force that give labels, by whether they were made one at a time."""
    bulk = Q(kind=Kind.RULE) | Q(batch__gt=1) & ~Q(kind=Kind.SPLIT)
    answers = project.decisions.in_force().filter(kind__in=LABELLING)
    return answers.aggregate(single=Count("id", filter=~bulk), bulk=Count("id", filter=bulk))


def _tally(result: Result, statement: str, bulk: bool) -> Tally:
    counts: Counter[str] = Counter()
    for its_statement, its_bulk, outcome, count in result.counts:
        if its_bulk == bulk and statement in ("", its_statement):
            counts[outcome] += count
    return Tally(result.method, *(counts[outcome] for outcome in Outcome))

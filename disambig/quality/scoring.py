"""A scoring's work: run each method on the bare tables, and hold the labels against what it proposes."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction

from disambig import jobs, store
from disambig.decisions.anchors import Anchor
from disambig.engine import propose as engine
from disambig.engine.constraints import Constraints, Method, Namesakes, Settings
from disambig.engine.names import Name
from disambig.engine.proposal import AMBIGUOUS
from disambig.errors import InputError
from disambig.models import Disagreement, Scoring, Table, bulk
from disambig.quality.judging import Judge, Outcome
from disambig.quality.reading import Label, Statement, gold, read_labels
from disambig.store import last_decision
from disambig.store.tables import Source


class Entrant(NamedTuple):
    name: str
    about: str
    settings: Settings


METHODS = {
    "default": Entrant("Default", "Namesakes on auto: the file decides", Settings()),
    "split": Entrant("Default, split namesakes", "Namesakes are split by context", Settings(namesakes=Namesakes.SPLIT)),
    "keep": Entrant("Default, keep namesakes", "One name is one person", Settings(namesakes=Namesakes.KEEP)),
    "baseline": Entrant("Baseline", "The published baseline", Settings(Method.BASELINE)),
    "paper": Entrant("Paper", "The baseline, then the two published ART stages", Settings(Method.PAPER)),
}
USUAL = ("default", "baseline", "paper")


KEPT = 200  # disagreements of each method, statement and outcome; the counts are whole
SHOWN = 6  # mentions of one disagreement
AROUND = 200  # characters of a cell, on either side of its mention
FIELDS = ("scoring_id", "method", "decision_id", "statement", "bulk", "outcome", "mentions")


class Result(NamedTuple):
    method: str
    counts: list[tuple[str, bool, str, int]]  # statement, bulk, outcome, how many
    b_cubed: Sequence[float]  # precision, recall and F, or nothing without labels of persons
    gold: int  # the mentions that those rest on
    persons: int
    mentions: int
    ambiguous: int
    seconds: float


class Shown(NamedTuple):
    """One mention of a disagreement."""

    where: str
    cell: str
    start: int
    end: int
    expert: str
    method: str


def score(scoring: Scoring) -> None:
    report = partial(jobs.report, scoring)
    report(stage="Reading the tables and the labels", passed=0)
    with transaction.atomic():
        project = scoring.project.locked()
        if not (generation := project.generation):
            raise InputError("This project has no index yet.")
        store.hold(generation)
        through = last_decision(project)
    if not (labels := read_labels(generation, through)):
        raise InputError("No decision in force gives a label in the present tables. Answer some questions first.")
    source = Source.load(Table.objects.filter(id__in=generation.tables).order_by("lineage"))
    results, rows = [], []
    for passed, method in enumerate(scoring.methods):
        report(passed=passed)
        store.give_way()
        judge, seconds = _try(source, method, report)
        judged = [(label, judge.outcome(label)) for label in labels]
        results.append(_result(method, judge, judged, seconds))
        rows += [(scoring.pk, method, *values) for values in _disagreements(judge, judged)]
    with transaction.atomic():
        project.locked()
        jobs.finish(scoring, results=results, through=through, tables=generation.tables)
        bulk.insert(Disagreement, FIELDS, rows)
        project.scorings.filter(id__lt=scoring.pk).delete()


def _try(source: Source, method: str, report: Callable[..., None]) -> tuple[Judge, float]:
    """With no constraints at all: a method that was told the answers would only hand them back."""
    name, _, settings = METHODS[method]
    start = time.process_time()
    proposal = engine.propose(source.tables, Constraints(), settings, lambda stage: report(stage=f"{name}: {stage}"))
    return Judge(source, proposal), time.process_time() - start


def _result(method: str, judge: Judge, judged: list[tuple[Label, Outcome]], seconds: float) -> Result:
    labels, proposal = [label for label, _ in judged], judge.proposal
    counts = Counter((label.statement.value, label.bulk, outcome.value) for label, outcome in judged)
    b_cubed = judge.b_cubed(labels)
    return Result(
        method,
        [(*key, count) for key, count in counts.items()],
        (*b_cubed, b_cubed.f) if b_cubed else (),
        len(gold(labels)),
        len(proposal.persons),
        len(proposal.mentions),
        int((proposal.person == AMBIGUOUS).sum()),
        seconds,
    )


def _disagreements(judge: Judge, judged: list[tuple[Label, Outcome]]) -> Iterator[tuple[Any, ...]]:
    kept: Counter[tuple[Any, ...]] = Counter()
    for label, outcome in judged:
        key = (label.statement.value, label.bulk, outcome.value)
        if outcome != Outcome.AGREES and kept[key] < KEPT:
            kept[key] += 1
            yield label.decision, *key, _shown(judge, label)


def _shown(judge: Judge, label: Label) -> list[Shown]:
    marked = [label.mention, *label.others][:SHOWN]
    if label.statement == Statement.CORRECTED:
        expert, method = [_parts(Name(*label.mention.anchor.name))], [_parts(judge.reading(label.mention.anchor))]
    else:
        expert = _numbered([(one.person.name if one.person else label.statement.label, one.person) for one in marked])
        method = _numbered([(judge.describe(one.anchor), judge.person(one.anchor)) for one in marked])
    return [Shown(*_place(judge.source, one.anchor), *said) for one, *said in zip(marked, expert, method, strict=True)]


def _numbered(persons: list[tuple[str, object]]) -> list[str]:
    """Their names, with a number where different persons have the same."""
    bearers = {name: list(dict.fromkeys(one for its, one in persons if its == name)) for name, _ in persons}
    return [f"{name} ({bearers[name].index(one) + 1})" if bearers[name][1:] else name for name, one in persons]


def _place(source: Source, anchor: Anchor) -> tuple[str, str, int, int]:
    where, cut = "", max(0, anchor.start - AROUND)
    if span := source.span(anchor):
        table = source.tables[span.table]
        parts = (table.file, table.sheet, f"row {table.row_numbers[span.row]}", table.columns[span.column].header)
        where = " · ".join(filter(None, parts))
    return where, anchor.cell[cut : anchor.end + AROUND], anchor.start - cut, anchor.end - cut


def _parts(name: Name) -> str:
    return ", ".join(f"{part} “{text}”" for part, text in name._asdict().items() if text) or "No mention"

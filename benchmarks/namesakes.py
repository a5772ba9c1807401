"""What identifiers, dates and context add to linking by names. Prints Markdown tables.

    python benchmarks/namesakes.py DATA_DIR [--only accuracy|bursts|ablation|speed]... [--seed N]

DATA_DIR holds namesakes/*, real/* and wild/*. `accuracy` and `bursts` refit the models, which takes a few minutes.
"""

import argparse
import gc
import os
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy import sparse

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks import office, shapes
from benchmarks.papers import print_table
from disambig.engine.columns import detect_roles
from disambig.engine.constraints import Constraints, Namesakes, Settings
from disambig.engine.ids import with_ids
from disambig.engine.namesakes import use_context
from disambig.engine.namesakes.art1 import art1
from disambig.engine.namesakes.models import Models
from disambig.engine.proposal import AMBIGUOUS
from disambig.engine.published.stages import document, features, single_link, two_stages
from disambig.engine.weights.by_hand import VIGILANCE
from disambig.evaluation.comparison import compare
from disambig.evaluation.measures import majorities
from disambig.evaluation.scores import score
from disambig.evaluation.truth import Label, Truth
from disambig.indexing.index import index_of
from disambig.sheets import read_path
from scripts.fit.namesake_sets import all_sets, by_names, dataset
from scripts.fit.namesakes import fitted, gathered

SETS = ("dblp-han", "aminer", "weps1", "zh-officers")
REAL = ("edison-letters", "correspsearch", "india-candidates", "amsterdam-deeds", "acl-authors")
OFFICES = ((10_000, 500), (10_000, 5_000), (100_000, 5_000))
SHAPES = {"bibliography": 5000, "family": 2000, "donors": 20_000, "voters": 20_000}
GROWTH = {"bibliography": 2000, "family": 2000, "donors": 10_000, "voters": 10_000, "hub": 20_000, "collaboration": 50}


def timed(call, *arguments):
    """With the CPU seconds of this process and of those that it forks."""
    start = sum(os.times()[:4])
    return call(*arguments), sum(os.times()[:4]) - start


def in_context(table, proposal, namesakes=Namesakes.AUTO, **more):
    return use_context([table], proposal, Constraints(), Settings(namesakes=namesakes), **more)


def scored(table, truth, proposal):
    """With `sure`, the share of mentions linked at 0.95 or more, and `sure_wrong`, the share of errors in those."""
    mentions = list(index_of([table], with_ids(proposal)).mentions)
    found = compare(truth, mentions)
    owner = majorities(*reversed(found.paired))
    sure = [mention.status != "ambiguous" and mention.confidence >= 0.95 for mention in found.mentions]
    right = sum(sure[j] and owner[found.found[j]][0] == found.true[i] for i, j in found.pairs)
    return score(truth, mentions) | {"sure": sum(sure) / len(sure), "sure_wrong": 1 - right / max(1, sum(sure))}


def congress(data):
    """The column `bioguide` is the truth, and is taken out."""
    table = read_path(data / "wild" / "congress-terms.csv").tables[0]
    cells = {column.header: column.cells for column in table.columns}
    rows = zip(table.row_numbers, cells["lastname"], cells["bioguide"], strict=True)
    labels = [Label(row, "lastname", name, person) for row, name, person in rows]
    table = replace(table, columns=tuple(column for column in table.columns if column.header != "bioguide"))
    return detect_roles(table), Truth(labels, ["lastname"], True, False, True)


def generated(write):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder))
        return dataset(Path(folder))


def shape(name, rows, seed):
    shapes.chance.seed(seed)
    return generated(partial(shapes.write, shapes.SHAPES[name](rows)))


def datasets(data, seed):
    """Each with the name of the labelled set that is to be left out of the fitting for it."""
    yield from ((name, name, *dataset(data / "namesakes" / name)) for name in SETS)
    yield from ((name, name, *dataset(data / "real" / name)) for name in REAL)
    yield "congress-terms", "", *congress(data)
    for rows, persons in OFFICES:
        made = generated(partial(office.write, rows=rows, persons=persons, seed=seed))
        yield f"office, {rows:,} rows, {persons:,} persons", "office", *made
    yield from ((f"{name}, {rows:,} rows", "", *shape(name, rows, seed)) for name, rows in SHAPES.items())


@cache
def training(data):
    return all_sets(data)


@cache
def cases(data, vigilance):
    return gathered(training(data), vigilance)


def left_out(data, name, vigilance=VIGILANCE):
    return {"models": Models(fitted(cases(data, vigilance), without=name)), "vigilance": vigilance}


def accuracy(data, seed):
    def row(title, name, table, truth):
        named = by_names(table)
        shipped = scored(table, truth, in_context(table, named))
        fair = scored(table, truth, in_context(table, named, **left_out(data, name))) if name else shipped
        figures = (fair[key] for key in ("b3_f", "sure", "sure_wrong", "flagged"))
        return title, *(f"{one:.4f}" for one in (scored(table, truth, named)["b3_f"], shipped["b3_f"], *figures))

    header = "dataset", "b3_f by names alone", "b3_f", "left out: b3_f", "sure", "sure_wrong", "flagged"
    print_table("Default settings", header, (row(*one) for one in datasets(data, seed)))


def bursts(data, seed):
    """With and without ART1, each with models that were fitted so."""

    def wrongly_split(name, vigilance):
        one = training(data)[name]
        person = in_context(one.table, one.by_name, **left_out(data, name.partition("/")[0], vigilance)).person
        at = (one.true >= 0) & (person != AMBIGUOUS) & (one.by_name.person != AMBIGUOUS)
        sizes = Counter(zip(one.by_name.person[at].tolist(), one.true[at].tolist(), person[at].tolist(), strict=True))
        largest = {key[:2]: size for key, size in reversed(sizes.most_common())}
        return f"{sizes.total() - sum(largest.values())} mentions"

    names = [name for name in training(data) if name.endswith(("edison-letters", "renamed", "hubs", "owner"))]
    rows = [[name, *(wrongly_split(name, vigilance) for vigilance in (VIGILANCE, None))] for name in names]
    for name in SETS:
        table, truth = dataset(data / "namesakes" / name)
        runs = (in_context(table, training(data)[name].by_name, **left_out(data, name, v)) for v in (VIGILANCE, None))
        rows.append([name, *(f"b3_f {scored(table, truth, proposal)['b3_f']:.3f}" for proposal in runs)])
    print_table("Wrongly split off, and b3_f; each left out", ("dataset", "with ART1", "without"), rows)


def clustered(table, proposal, method):
    """Each person of the proposal cut up by one of the paper's methods, on the words of its rows."""
    person, persons = proposal.person.copy(), list(proposal.persons)
    for at in np.flatnonzero(np.bincount(proposal.person[proposal.person != AMBIGUOUS]) > 1).tolist():
        mentions = np.flatnonzero(proposal.person == at)
        rows, row = np.unique(proposal.mentions.row[mentions], return_inverse=True)
        labels = method(features((document(table, one) for one in rows.tolist()), persons[at].display))
        person[mentions] = len(persons) + labels[row]
        persons += [persons[at]] * (labels.max() + 1)
    return replace(proposal, person=person, persons=persons)


def ablation(data, seed):
    methods = {
        "default": in_context,
        "`--namesakes split`": partial(in_context, namesakes=Namesakes.SPLIT),
        "`--namesakes keep`": partial(in_context, namesakes=Namesakes.KEEP),
        "the paper's two stages": partial(clustered, method=two_stages),
        "single link at 0.2": partial(clustered, method=single_link),
    }
    sets = [(table, truth, by_names(table)) for table, truth in (dataset(data / "namesakes" / name) for name in SETS)]
    rows = (
        (name, *(scored(table, truth, method(table, named))["b3_f"] for table, truth, named in sets))
        for name, method in methods.items()
    )
    print_table("b3_f after the same finding and linking", ("method", *SETS), rows)


def dense_art1(rows, vigilance):
    prototypes, sizes, labels = np.zeros(rows.shape, dtype=np.float32), np.zeros(len(rows)), []
    count = 0
    for row in rows.astype(np.float32):
        overlap = prototypes[:count] @ row
        choice = np.where(overlap >= vigilance * row.sum(), overlap / (1 + sizes[:count]), -1)
        winner = int(choice.argmax()) if count and choice.max() >= 0 else count
        prototypes[winner] = row if winner == count else prototypes[winner] * row
        sizes[winner], count = prototypes[winner].sum(), max(count, winner + 1)
        labels.append(winner)
    return labels


def speed(data, seed):
    rows = np.random.default_rng(seed).random((2_000, 5_000)) < 0.01
    ours, fast = timed(art1, sparse.csr_array(rows), 0.75)
    plain, slow = timed(dense_art1, rows, 0.75)
    assert ours.tolist() == plain
    print_table("ART1 on 2,000 × 5,000", ("sparse, CPU s", "dense NumPy, CPU s"), [(fast, slow)])

    gc.disable()  # as the command does

    def seconds(name, rows):
        table, _ = shape(name, rows, seed)
        return f"{timed(in_context, table, by_names(table))[1]:.2f}"

    growth = ((name, f"{rows:,}", seconds(name, rows), seconds(name, 10 * rows)) for name, rows in GROWTH.items())
    print_table("CPU s of this stage", ("shape", "rows", "for these", "for ten times as many"), growth)


def main():
    parts = {part.__name__: part for part in (accuracy, bursts, ablation, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", action="append", choices=list(parts))
    parser.add_argument("--seed", type=int, default=11)
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        parts[name](arguments.data, arguments.seed)


if __name__ == "__main__":
    main()

"""What context adds: the accuracy table, the ablation and the speed of clustering. Prints Markdown tables.

    python benchmarks/namesakes.py DATA_DIR [--only accuracy|whole|ablation|speed]... [--seed N]

DATA_DIR holds namesakes/* and wild/congress-terms.csv. The office data is generated from the seed.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from faker import Faker
from scipy import sparse

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks import office
from benchmarks.papers import dataset, print_table
from disambig.engine.constraints import Constraints, Namesakes, Settings
from disambig.engine.ids import with_ids
from disambig.engine.linking import link
from disambig.engine.mentions import find_mentions
from disambig.engine.namesakes import use_context
from disambig.engine.namesakes.art1 import art1
from disambig.engine.proposal import AMBIGUOUS
from disambig.engine.published.features import document, features
from disambig.engine.published.stages import single_link, two_stages
from disambig.engine.weights.by_hand import VIGILANCE
from disambig.evaluation.scores import score
from disambig.evaluation.truth import Label, Truth
from disambig.indexing.index import index_of
from disambig.sheets import read_path
from disambig.table import Role

SETS = ("dblp-han", "aminer", "weps1", "zh-officers")
OFFICES = ((10_000, 500), (10_000, 5_000), (100_000, 5_000))
PARTS = {"firstname": Role.FIRST, "middlename": Role.MIDDLE, "lastname": Role.LAST, "suffix": Role.SUFFIX}


def timed(call, *arguments):
    start = time.process_time()
    return call(*arguments), time.process_time() - start


def by_names(table):
    return link([table], find_mentions([table], Constraints()), Constraints())


def in_context(table, proposal, vigilance=VIGILANCE, namesakes=Namesakes.AUTO):
    return use_context([table], proposal, Constraints(), Settings(namesakes=namesakes), vigilance=vigilance)


def scored(table, truth, proposal):
    return score(truth, index_of([table], with_ids(proposal)).mentions)


def congress(data):
    """The column `bioguide` is the truth, and is taken out."""
    table = read_path(data / "wild" / "congress-terms.csv").tables[0]
    cells = {column.header: column.cells for column in table.columns}
    rows = zip(table.row_numbers, cells["lastname"], cells["bioguide"], strict=True)
    labels = [Label(row, "lastname", name, person) for row, name, person in rows]
    columns = (replace(c, role=PARTS.get(c.header, c.role)) for c in table.columns if c.header != "bioguide")
    return replace(table, columns=tuple(columns)), Truth(labels, ["lastname"], True, False, True)


def datasets(data, seed):
    for rows, persons in OFFICES:
        with tempfile.TemporaryDirectory() as folder:
            office.write(Path(folder), rows, persons, seed)
            yield f"office, {rows:,} rows, {persons:,} persons", *dataset(Path(folder))
    yield from ((name, *dataset(data / "namesakes" / name)) for name in SETS)
    yield "congress-terms", *congress(data)


def accuracy(data, seed):
    def row(name, table, truth):
        named = by_names(table)
        proposal, seconds = timed(in_context, table, named)
        scores = scored(table, truth, proposal)
        measures = (f"{scores[key]:.4f}" for key in ("b3_f", "silent_wrong", "flagged"))
        return name, f"{scored(table, truth, named)['b3_f']:.4f}", *measures, f"{seconds:.2f}"

    header = "dataset", "b3_f by names alone", "b3_f", "silent_wrong", "flagged", "CPU s of the stage"
    print_table("Default settings", header, (row(*one) for one in datasets(data, seed)))


def whole(data, seed):
    """Real authors who each get a name of their own: every split is then wrong."""

    def row(name):
        table, truth = dataset(data / "namesakes" / name)
        fake, cells, rows = Faker("en_US"), list(table.columns[0].cells), defaultdict(list)
        fake.seed_instance(seed)
        names = defaultdict(lambda: f"{fake.first_name()} {fake.last_name()}")
        labels = [label._replace(text=names[label.person], person=names[label.person]) for label in truth.labels]
        for old, new in zip(truth.labels, labels, strict=True):
            cells[old.row - 2] = cells[old.row - 2].replace(old.text, new.text)
            rows[new.text].append(old.row)
        table = replace(table, columns=(replace(table.columns[0], cells=cells), *table.columns[1:]))
        proposal = in_context(table, by_names(table))
        bearers = Counter(person.display for person in proposal.persons)
        prolific = [bearers[author] > 1 for author, own in rows.items() if len(own) >= 20]
        return name, scored(table, replace(truth, labels=labels), proposal)["b3_f"], len(prolific), sum(prolific)

    header = "authors of", "b3_f", "with 20 rows or more", "of those, split"
    print_table("One person a name", header, map(row, ("aminer", "dblp-han")))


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
        "default without ART1": partial(in_context, vigilance=None),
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
    print_table("Ablation: b3_f after the same finding and linking", ("method", *SETS), rows)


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
    random = np.random.default_rng(seed)
    rows = random.random((2_000, 5_000)) < 0.01
    ours, fast = timed(art1, sparse.csr_array(rows), 0.75)
    plain, slow = timed(dense_art1, rows, 0.75)
    assert ours.tolist() == plain
    print_table("ART1 on 2,000 × 5,000", ("sparse, CPU s", "dense NumPy, CPU s"), [(fast, slow)])


def main():
    parts = {part.__name__: part for part in (accuracy, whole, ablation, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", action="append", choices=list(parts))
    parser.add_argument("--seed", type=int, default=11)
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        parts[name](arguments.data, arguments.seed)


if __name__ == "__main__":
    main()

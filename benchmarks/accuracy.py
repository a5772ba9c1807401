"""How well the default method finds and links people, beside the peers, and how well it knows. Prints Markdown.

    python benchmarks/accuracy.py DATA_DIR [--peers NAME...]

DATA_DIR holds challenge/*, real/* and reported-cases.csv. Rows whose number divides by five are the held-out fifth:
the engine reads the whole sheet, and those rows are scored apart.
"""

import argparse
import csv
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parent.parent))

import peers
from papers import dataset, print_table

from disambig.engine.propose import propose
from disambig.evaluation.comparison import compare
from disambig.evaluation.folders import read_mentions, read_persons, read_rows
from disambig.evaluation.generator import Catalogue, Recipe, generate
from disambig.evaluation.measures import majorities
from disambig.evaluation.scores import score
from disambig.evaluation.texts import Case
from disambig.indexing.index import index_of
from disambig.table import Column, Role, Table

F = ("f_P", "f_R", "f_A")
TARGETS = {
    "correspsearch": {"b3_f": 0.935},
    "moritz-letters": {"b3_f": 0.905},
    "mailmap": {"b3_f": 0.96},
    "met-credits": {"b3_f": 0.98},
    "grobid-citations": {"mention_f": 0.975, "surname": 0.93},
    "dwc-agent": {"mention_f": 0.88, "surname": 0.83},
    "probablepeople": {"mention_f": 0.93, "surname": 0.94},
}
SEEDS = range(101, 106)
BANDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95)


class Result:
    def __init__(self, table, truth):
        self.table, self.truth = table, truth
        self.proposal = propose([table])
        self.mentions = list(index_of([table], self.proposal).mentions)
        self.persons = index_of([table], self.proposal).persons
        self.held_out = {number for number in table.row_numbers if number % 5 == 0}
        self.scores = self.score()

    def score(self, rows=None):
        return score(self.truth, self.mentions, self.persons, rows)

    def outcomes(self):
        """The kind, the stated probability and the truth of each link, best candidate and possible duplicate."""
        comparison = compare(self.truth, self.mentions)
        owners = majorities(*reversed(comparison.paired))
        for i, j in comparison.pairs:
            mention = comparison.mentions[j]
            yield mention.status, mention.confidence, owners[comparison.found[j]][0] == comparison.true[i]
        for duplicate in self.proposal.duplicates:
            one, other = (owners.get(self.proposal.persons[at].id) for at in duplicate[:2])
            if one and other:
                yield "duplicate", duplicate.probability, one[0] == other[0]


def peer_scores(name, table, truth):
    """The peers read a sheet and write an export, as they do for a user."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "meta.json").write_text(json.dumps({"columns": truth.columns}))
        columns = [column for column in table.columns if column.header in truth.columns]
        rows = dict(zip(table.row_numbers, zip(*(column.cells for column in columns), strict=True), strict=True))
        with (folder / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
            lines = (rows.get(number, [""] * len(columns)) for number in range(2, max(rows) + 1))
            csv.writer(file).writerows([[column.header for column in columns], *lines])
        peers.run(peers.FINDERS[name](), folder, folder)
        return score(truth, read_mentions(folder), read_persons(folder))


def f_scores(scores):
    return " / ".join(f"{fmean(each[key] for each in scores):.2f}" for key in F if key in scores[0])


def cells(scores, keys):
    return [scores.get(key, "–") for key in keys]


def challenge(data, names):
    rows = []
    for folder in sorted(path.parent for path in data.glob("challenge/*/gold.csv")):
        table, truth = dataset(folder)
        ours = cells(Result(table, truth).scores, (*F, "silent_wrong"))
        theirs = [f_scores([peer_scores(name, table, truth)]) for name in names]
        rows.append([folder.name, *ours, *theirs])
    print_table("The challenge (target 0.98)", ["set", *F, "silent_wrong", *names], rows)


def generated(names):
    rows, keys = [], (*F, "silent_wrong")
    for catalogue in Catalogue:
        for case in (Case.PROPER, Case.RANDOM):
            made = [generate(Recipe(seed, first_names=catalogue, last_names=catalogue, case=case)) for seed in SEEDS]
            scores = [Result(each.table, each.truth).scores for each in made]
            theirs = [f_scores([peer_scores(name, each.table, each.truth) for each in made]) for name in names]
            rows.append([catalogue, case, *(fmean(each[key] for each in scores) for key in keys), *theirs])
    print_table(f"Generated sets, mean of {len(SEEDS)} seeds (target 0.96)", ["names", "case", *keys, *names], rows)


def real(results, names):
    rows = []
    for name, result in results.items():
        theirs, fifth = [peer_scores(peer, result.table, result.truth) for peer in names], result.score(result.held_out)
        limits = {"silent_wrong": "≤ 0.02", "flagged": "≤ 0.12"} if result.truth.has_identity else {}
        for key, target in (TARGETS[name] | limits).items():
            rows.append([name, key, target, result.scores[key], fifth[key], *(each[key] for each in theirs)])
    print_table("Real sets", ["set", "measure", "target", "all rows", "held-out fifth", *names], rows)


def calibration(results):
    bands = {}
    for result in results.values():
        for kind, probability, right in result.outcomes() if result.truth.has_identity else ():
            band = max(low for low in BANDS if probability >= low)
            bands.setdefault((kind, band), []).append((probability, right))
    rows = [
        [kind, f"{low} to {(*BANDS, 1)[BANDS.index(low) + 1]}", len(found), *map(fmean, zip(*found, strict=True))]
        for (kind, low), found in sorted(bands.items())
    ]
    print_table("Calibration on the real sets", ["kind", "band", "cases", "mean probability", "share right"], rows)


def reported(data):
    right, total = Counter(), Counter()
    for case in read_rows(data / "reported-cases.csv"):
        if case["kind"] in ("cell", "identity"):
            total[case["kind"]] += 1
            right[case["kind"]] += _answer(case) == json.loads(case["expected"])
    print_table("Reported cases", ["kind", "right", "of"], [[kind, right[kind], total[kind]] for kind in total])


def _answer(case):
    texts = [case["input"]] if case["kind"] == "cell" else json.loads(case["input"])
    table = Table("case.csv", "", (Column("Name", texts, Role.PEOPLE),), range(2, len(texts) + 2))
    mentions = list(index_of([table], propose([table])).mentions)
    if case["kind"] == "cell":
        return [{"first": m.first, "middle": m.middle, "last": m.last} for m in mentions]
    order = list(dict.fromkeys(mention.person_id for mention in mentions))
    return [order.index(mention.person_id) if mention.person_id else None for mention in mentions]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", nargs="*", choices=peers.FINDERS, default=["nameparser", "probablepeople"])
    arguments = parser.parse_args()
    challenge(arguments.data, arguments.peers)
    generated(arguments.peers)
    results = {name: Result(*dataset(arguments.data / "real" / name)) for name in TARGETS}
    real(results, arguments.peers)
    calibration(results)
    reported(arguments.data)


if __name__ == "__main__":
    main()

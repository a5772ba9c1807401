"""How well the default method finds and links people, beside the peers, and how well it knows. Prints Markdown.

    python benchmarks/accuracy.py DATA_DIR [--only PART]... [--peers NAME...]

DATA_DIR holds challenge/*, real/* and reported-cases.csv. For each real set with identities, the linker is fitted
again without that set.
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

from disambig.engine import linking
from disambig.engine.propose import Kept, propose
from disambig.evaluation.comparison import compare
from disambig.evaluation.folders import read_mentions, read_persons, read_rows, read_truth
from disambig.evaluation.generator import Catalogue, Recipe, generate
from disambig.evaluation.measures import majorities
from disambig.evaluation.scores import score
from disambig.evaluation.texts import Case
from disambig.indexing.index import index_of
from disambig.table import Column, Role, Table
from scripts.fit.linking import samples, sheet, train

F = ("f_P", "f_R", "f_A")
SURE = 0.95
SEEDS = range(101, 106)
BANDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95)


class Result:
    def __init__(self, table, truth, model=None):
        self.truth = truth
        self.proposal = propose([table], kept=Kept(names=linking.Kept(model)))
        index = index_of([table], self.proposal)
        self.mentions = list(index.mentions)
        self.scores = score(truth, self.mentions, index.persons)

    def outcomes(self):
        """The kind, the stated probability and the truth of each link, best candidate and possible duplicate.

        A mention of nobody is wrong. Two persons are one where most mentions of each have the same label. A candidate
        is known by its linked mentions alone, or a frequent spelling would outvote them and make any candidate right.
        """
        comparison = compare(self.truth, self.mentions)
        owners = majorities(*reversed(comparison.paired))
        linked = [(i, j) for i, j in comparison.pairs if comparison.mentions[j].status != "ambiguous"]
        by_links = owners | majorities(
            [comparison.found[j] for _, j in linked], [comparison.true[i] for i, _ in linked]
        )
        true = {j: comparison.true[i] for i, j in comparison.pairs}
        for j, mention in enumerate(comparison.mentions):
            judged = by_links if mention.status == "ambiguous" else owners
            yield mention.status, mention.confidence, j in true and judged[comparison.found[j]][0] == true[j]
        for duplicate in self.proposal.duplicates:
            one, other = (owners.get(self.proposal.persons[at].id) for at in duplicate[:2])
            if one and other:
                yield "duplicate", duplicate.probability, one[0] == other[0]

    def sureness(self):
        """The share of mentions that are linked with at least SURE, and the share of those that is wrong."""
        mentions = [outcome for outcome in self.outcomes() if outcome[0] != "duplicate"]
        sure = [right for kind, confidence, right in mentions if kind != "ambiguous" and confidence >= SURE]
        return len(sure) / len(mentions), 1 - fmean(sure)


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
    print_table("The challenge", ["set", *F, "silent_wrong", *names], rows)


def generated(data, names):
    rows, keys = [], (*F, "silent_wrong")
    for catalogue in Catalogue:
        for case in (Case.PROPER, Case.RANDOM):
            made = [generate(Recipe(seed, first_names=catalogue, last_names=catalogue, case=case)) for seed in SEEDS]
            scores = [Result(each.table, each.truth).scores for each in made]
            theirs = [f_scores([peer_scores(name, each.table, each.truth) for each in made]) for name in names]
            rows.append([catalogue, case, *(fmean(each[key] for each in scores) for key in keys), *theirs])
    print_table(f"Generated sets, mean of {len(SEEDS)} seeds", ["names", "case", *keys, *names], rows)


def real_sets(data, with_identities):
    for folder in sorted(path.parent for path in data.glob("real/*/gold.csv")):
        if (truth := read_truth(folder)).has_identity == with_identities:
            yield folder.name, sheet(folder, truth), truth


def identities(data, names):
    fitted_on, rows, outcomes = samples(data), [], []
    for name, table, truth in real_sets(data, with_identities=True):
        left_out = Result(table, truth, train({other: own for other, own in fitted_on.items() if other != name}))
        ours = [Result(table, truth).scores["b3_f"], *cells(left_out.scores, ("b3_f", "mention_f", "flagged"))]
        rows.append([name, *ours, *left_out.sureness(), *(peer_scores(peer, table, truth)["b3_f"] for peer in names)])
        outcomes += left_out.outcomes()
    header = ["set", "b3_f, as shipped", "b3_f, left out", "mention_f", "flagged", "sure", "sure_wrong", *names]
    print_table("Real sets with identities", header, rows)
    calibration(outcomes)


def calibration(outcomes):
    bands = {}
    for kind, probability, right in outcomes:
        band = max(low for low in BANDS if probability >= low)
        bands.setdefault((kind, band), []).append((probability, right))
    rows = [
        [kind, f"{low} to {(*BANDS, 1)[BANDS.index(low) + 1]}", len(found), *map(fmean, zip(*found, strict=True))]
        for (kind, low), found in sorted(bands.items())
    ]
    print_table("Calibration", ["kind", "band", "cases", "mean probability", "share right"], rows)


def readings(data, names):
    rows = []
    for name, table, truth in real_sets(data, with_identities=False):
        scores = [Result(table, truth).scores, *(peer_scores(peer, table, truth) for peer in names)]
        rows += [[name, key, *(each[key] for each in scores)] for key in ("mention_f", "surname") if key in scores[0]]
    print_table("Real sets without identities", ["set", "measure", "default", *names], rows)


def reported(data, names):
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


PARTS = {part.__name__: part for part in (challenge, generated, identities, readings, reported)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--peers", nargs="*", choices=peers.FINDERS, default=["nameparser", "probablepeople"])
    arguments = parser.parse_args()
    for part in arguments.only or PARTS:
        PARTS[part](arguments.data, arguments.peers)


if __name__ == "__main__":
    main()

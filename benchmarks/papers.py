"""The experiments of the two papers, with the default method beside them. Prints Markdown tables.

    python benchmarks/papers.py [DATA_DIR] [--only PART]... [--per-name]

DATA_DIR holds challenge/paper-1 to -8 and namesakes/*. Without it, only generated data is used.
The part `ner` needs the extra [ner] and runs only when it is named.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from scipy import sparse

sys.path.insert(0, str(Path(__file__).parent.parent))

from disambig.engine.baseline import Switches, baseline
from disambig.engine.constraints import Namesakes
from disambig.engine.finders import capitalised_runs, ner_finder
from disambig.engine.ids import with_ids
from disambig.engine.namesakes.art1 import art1
from disambig.engine.propose import propose
from disambig.engine.published.cluster import DISCARDED, Clustering, cluster
from disambig.engine.published.stages import VIGILANCE, document, features, single_link, two_stages
from disambig.evaluation.folders import read_truth
from disambig.evaluation.generator import Catalogue, Groups, Recipe, generate
from disambig.evaluation.measures import by_name
from disambig.evaluation.scores import score
from disambig.evaluation.texts import Case
from disambig.indexing.index import index_of
from disambig.sheets import ReadOptions, read_path
from disambig.table import Role

# Persons, texts, most per text, ambiguity, middle names.
EXPERIMENTS = [
    (1, 10, 0, 0, 0),
    (1, 200, 0, 0, 0),
    (20, 200, 0, 0, 0),
    (20, 200, 10, 0, 0),
    (20, 200, 10, 0, 4),
    (20, 200, 10, 2, 4),
    (20, 200, 10, 3, 4),
    (40, 300, 10, 3, 4),
]
SWITCHES = {  # each with the paper's mean f_P
    "plain": (Switches(gazetteer=False), "0.369"),
    "memory cleared": (Switches(gazetteer=False, clear_memory=True), "0.358"),
    "probability filter": (Switches(gazetteer=False, probability_filter=True), "no change"),
    "gazetteer": (Switches(), "0.462"),
}
F = ("f_P", "f_R", "f_A")
BOTH = [f"{method} {key}" for method in ("baseline", "default") for key in F]
SEEDS = range(5)
GROUPING = ("b3_p", "b3_r", "b3_f", "purity", "inverse_purity", "purity_f")


def print_table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)


def recipe(persons, texts, most, ambiguity, middle_names, seed=0):
    groups = Groups(ambiguity, ambiguity)
    return Recipe(seed, persons, texts, most, middle_names, groups, groups)


def generated(recipes):
    return [(challenge.table, challenge.truth) for challenge in map(generate, recipes)]


def dataset(folder):
    truth = read_truth(folder)
    table = read_path(folder / "sheet.csv", ReadOptions(header_row=1)).tables[0]
    columns = (replace(c, role=Role.PEOPLE) if c.header in truth.columns else c for c in table.columns)
    return replace(table, columns=tuple(columns)), truth


def means(method, sets, keys=F):
    scores = []
    for table, truth in sets:
        proposal = with_ids(method([table]))
        scores.append(score(truth, index_of([table], proposal).mentions, index_of([table], proposal).persons))
    columns = ([each[key] for each in scores if key in each] for key in keys)
    return [fmean(column) if column else "–" for column in columns]


def both(sets):
    return means(baseline, sets) + means(propose, sets)


def experiments(arguments):
    header = ["experiment", "settings", *BOTH]
    numbered = [(number, ", ".join(map(str, settings)), settings) for number, settings in enumerate(EXPERIMENTS, 1)]
    if arguments.data:
        rows = [[n, words, *both([dataset(arguments.data / f"challenge/paper-{n}")])] for n, words, _ in numbered]
        print_table("On sets from the authors' generator", header, rows)
    rows = [[n, words, *both(generated(recipe(*given, seed) for seed in SEEDS))] for n, words, given in numbered]
    print_table("On sets from our generator, mean of five seeds", header, rows)


def catalogues(arguments):
    rows = []
    for names in Catalogue:
        for case in (Case.PROPER, Case.RANDOM):
            recipes = (Recipe(seed, first_names=names, last_names=names, case=case) for seed in SEEDS)
            rows.append([names, case, *both(generated(recipes))])
    print_table("By catalogue and letter case, mean of five seeds", ["names", "case", *BOTH], rows)


def switches(arguments, finder=capitalised_runs, sizes=range(10, 101, 10), mosts=(1, 2, 4, 6, 8, 10)):
    sets = generated(recipe(n, 15 * n, most, 2, n // 10, seed=100 * n + most) for n in sizes for most in mosts)
    keys = ("f_P", "p_P", "r_P", "f_R", "f_A")
    rows = [
        [name, published, *means(partial(baseline, switches=replace(chosen, finder=finder)), sets, keys)]
        for name, (chosen, published) in SWITCHES.items()
    ]
    if finder is capitalised_runs:
        rows.append(["the default method", "–", *means(propose, sets, keys)])
    title = "The built-in finder" if finder is capitalised_runs else "The NER finder"
    print_table(f"{title}, mean of {len(sets)} sets", ["switch", "the paper's f_P", *keys], rows)


def ner(arguments):
    switches(arguments, ner_finder(), sizes=[10], mosts=(1, 4, 10))


def by_prototypes(rows):
    """The other reading of the second stage: compare the categories' prototypes, and not their rows."""
    labels = art1(rows, VIGILANCE)
    members = sparse.csr_array(([1.0] * len(labels), (labels, range(len(labels)))))
    counts = (members @ rows).tocoo()
    common = counts.data == members.sum(axis=1)[counts.row]
    prototypes = sparse.csr_array((counts.data[common] ** 0, (counts.row[common], counts.col[common])), counts.shape)
    return single_link(prototypes)[labels]


STAGES = {
    "one name, one person": lambda rows: [0] * rows.shape[0],
    "ART1 alone": lambda rows: art1(rows, VIGILANCE),
    "single link": single_link,
    "two stages": two_stages,
    "two stages, merging prototypes": by_prototypes,
    "two stages, vigilance 0.3": partial(two_stages, vigilance=0.3),
    "two stages, vigilance 0.1": partial(two_stages, vigilance=0.1),
}
CLUSTERINGS = {str(method): {"method": method} for method in reversed(Clustering)}
CLUSTERINGS["default, `--namesakes auto`"] = {"method": Clustering.DEFAULT, "namesakes": Namesakes.AUTO}


class NamesakeSet:
    """A set in which each labelled row is a document about one name."""

    def __init__(self, folder):
        self.table, truth = dataset(folder)
        self.column = [column.header for column in self.table.columns].index(truth.columns[0])
        self.labels = defaultdict(list)
        for label in truth.labels:
            self.labels[label.person.partition("#")[0]].append(label)
        position = {number: at for at, number in enumerate(self.table.row_numbers)}
        self.rows = {name: [position[label.row] for label in labels] for name, labels in self.labels.items()}

    def scores(self, groups):
        """`groups` gives the cluster of each of a name's rows."""
        found = [(name, group) for name in self.labels for group in groups(name)]
        true = [label.person for labels in self.labels.values() for label in labels]
        return by_name([name for name, _ in found], true, found), found

    def staged(self, stage, name):
        return stage(features((document(self.table, row) for row in self.rows[name]), name))

    def clustered(self, options, name):
        def only(cells):
            return [cells[row] for row in self.rows[name]]

        columns = tuple(replace(column, cells=only(column.cells)) for column in self.table.columns)
        table = replace(self.table, columns=columns, row_numbers=only(self.table.row_numbers))
        return [assignment.cluster for assignment in cluster(table, self.column, name, **options)]


def art(arguments):
    if not arguments.data:
        return
    sets = {f"`{path.name}`": NamesakeSet(path) for path in sorted((arguments.data / "namesakes").iterdir())}
    results = {name: [s.scores(partial(s.staged, stage)) for s in sets.values()] for name, stage in STAGES.items()}
    rows = [[name, *(scores["overall"]["b3_f"] for scores, _ in result)] for name, result in results.items()]
    pairs = zip(results["single link"], results["two stages"], strict=True)
    rows.append(["single link and two stages give the same clusters", *(_same(a, b) for (_, a), (_, b) in pairs)])
    print_table("The stages, given each row's true name: B-cubed F", ["method", *sets], rows)
    rows = []
    for title, data in sets.items():
        for method, options in CLUSTERINGS.items():
            scores, found = data.scores(partial(data.clustered, options))
            overall = scores.pop("overall")
            mean = fmean(each["b3_f"] for each in scores.values())
            discarded = sum(group == DISCARDED for _, group in found)
            rows.append([title, method, *(overall[key] for key in GROUPING), mean, discarded])
            if arguments.per_name:
                print_table(f"{title}, {method}", ["name", *GROUPING], ([n, *s.values()] for n, s in scores.items()))
    header = ["set", "method", *GROUPING, "mean b3_f of a name", "rows discarded"]
    print_table("`personindex cluster`, with its recogniser", header, rows)


def _same(one, other):
    return "yes" if len(set(one)) == len(set(other)) == len(set(zip(one, other, strict=True))) else "no"


def main():
    parts = {part.__name__: part for part in (experiments, catalogues, switches, art, ner)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?", metavar="DATA_DIR")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--per-name", action="store_true", help="also print the clustering measures of each name")
    arguments = parser.parse_args()
    for name in arguments.only or [name for name in parts if name != "ner"]:
        parts[name](arguments)


if __name__ == "__main__":
    main()

"""How often the audit's 95% intervals cover the truth, with a simulated expert. Prints a Markdown table.

    python benchmarks/audit.py [--audits N] [--result TRUTH_DIR RESULT_DIR]...

The expert answers rightly about what is shown, but finds another person only where the drawn mention's human has at
least a fifth of that person's mentions. `--result` adds what `personindex index` made of a labelled dataset.
"""

import argparse
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from statistics import fmean

sys.path.insert(0, str(Path(__file__).parent.parent))

from disambig.evaluation.audit import Check, Look, draw, estimate, sample
from disambig.evaluation.comparison import compare
from disambig.evaluation.folders import read_mentions, read_truth
from disambig.evaluation.measures import b_cubed

NOTICED = 0.2
FAULTS = {
    "no error": {},
    "0.2% mislinked": {"mislinked": 0.002},
    "1% mislinked": {"mislinked": 0.01},
    "5% mislinked": {"mislinked": 0.05},
    "2% no person": {"spurious": 0.02},
    "10% of persons split": {"split": 0.1},
    "10% of persons merged": {"merged": 0.1},
    "all four, lightly": {"mislinked": 0.005, "spurious": 0.005, "split": 0.02, "merged": 0.02},
    "all four, heavily": {"mislinked": 0.05, "spurious": 0.05, "split": 0.3, "merged": 0.3},
}


class Index:
    """The true and the found person of each mention. The true one is None where it is no person."""

    def __init__(self, true, found):
        self.true, self.found = true, found
        self.members, self.homes = defaultdict(list), defaultdict(list)
        for mention, person in enumerate(found):
            self.members[person].append(mention)
        for (human, person), count in Counter(zip(true, found, strict=True)).items():
            if count >= NOTICED * len(self.members[person]):
                self.homes[human].append(person)
        real = [mention for mention, human in enumerate(true) if human is not None]
        self.score = b_cubed([true[mention] for mention in real], found, enumerate(real))

    def look(self, person, drawn, seed):
        shown = sample(self.members[person], drawn, seed)
        same = sum(self.true[mention] == self.true[drawn] for mention in shown)
        return Look(len(self.members[person]) - (person == self.found[drawn]), len(shown), same)

    def check(self, drawn, seed):
        if self.true[drawn] is None:
            return Check(is_person=False)
        others = [person for person in self.homes[self.true[drawn]] if person != self.found[drawn]]
        return Check(self.look(self.found[drawn], drawn, seed), tuple(self.look(p, drawn, seed) for p in others))

    def coverage(self, size, audits):
        """For precision and for recall: the share of intervals that cover it, and their mean width."""
        estimates = [estimate([self.check(m, s) for m in draw(len(self.true), size, s)]) for s in range(audits)]
        return [
            (fmean(i.low <= true + 1e-9 and true - 1e-9 <= i.high for i in found), fmean(i.high - i.low for i in found))
            for true, found in zip(self.score, zip(*estimates, strict=True), strict=True)
        ]


def simulated(mislinked=0.0, spurious=0.0, split=0.0, merged=0.0, mentions=20_000, persons=1000):
    """A few persons have many mentions and most have few."""
    random = Random(0)
    true = random.choices(range(persons), [1 / (rank + 10) for rank in range(persons)], k=mentions)
    home = [random.randrange(persons) if random.random() < merged else person for person in range(persons)]
    cut = [random.random() / 2 if random.random() < split else 0 for _ in range(persons)]
    found = [persons + human if random.random() < cut[human] else home[human] for human in true]
    found = [random.choice(found) if random.random() < mislinked else person for person in found]
    return Index([None if random.random() < spurious else human for human in true], found)


def measured(truth, result):
    comparison = compare(read_truth(truth), read_mentions(result))
    human = {j: comparison.true[i] for i, j in comparison.pairs}
    return Index([human.get(j) for j in range(len(comparison.found))], comparison.found)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--audits", type=int, default=1000)
    parser.add_argument("--result", nargs=2, type=Path, action="append", default=[])
    arguments = parser.parse_args()
    indexes = {name: simulated(**faults) for name, faults in FAULTS.items()}
    indexes |= {f"`{truth.name}`": measured(truth, result) for truth, result in arguments.result}
    print("| index | drawn | precision | covered | width | recall | covered | width |\n" + "| --- " * 8 + "|")
    for name, index in indexes.items():
        for size in (50, 200):
            pairs = zip(index.score, index.coverage(size, arguments.audits), strict=True)
            cells = [f"{true:.3f} | {covered:.1%} | {width:.3f}" for true, (covered, width) in pairs]
            print(f"| {name} | {size} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

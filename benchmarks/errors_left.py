"""How close is the overview's estimate of the errors left?

    python benchmarks/errors_left.py DATASET_DIR...

Prints a table of estimated and true counts for labelled datasets. An entry stands for the true person of most of its
mentions. A link is wrong if its mention is someone else; an entry is a duplicate if an earlier one stands for the same
person, and no person if none of its mentions has a label.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from disambig.evaluation.comparison import compare
from disambig.evaluation.folders import read_truth
from disambig.indexing import index_files
from disambig.questions.errors_left import errors_left


def estimated(index):
    errors = errors_left(index)
    duplicates = sum(one.probability for one in index.questions if one.queue == "duplicates")
    return round(errors.doubt), round(duplicates + errors.unasked), round(errors.false_persons)


def true(comparison):
    labelled = {mention: comparison.labels[label].person for label, mention in comparison.pairs}
    entries = defaultdict(Counter)
    for at, mention in enumerate(comparison.mentions):
        if mention.person_id:
            entries[mention.person_id].update([labelled[at]] if at in labelled else [])
    real = [counts for counts in entries.values() if counts]
    wrong = sum(counts.total() - max(counts.values()) for counts in real)
    return wrong, len(real) - len({max(counts, key=counts.get) for counts in real}), len(entries) - len(real)


if __name__ == "__main__":
    print("| dataset | wrong links | duplicates | no persons | in all |\n| --- | --- | --- | --- | --- |")
    for folder in map(Path, sys.argv[1:]):
        truth = read_truth(folder)
        records = index_files(folder / "sheet.csv", columns=truth.columns)
        ours, theirs = estimated(records.index), true(compare(truth, records.mentions))
        pairs = zip((*ours, sum(ours)), (*theirs, sum(theirs)), strict=True)
        print("|", " | ".join([folder.name, *(f"{one} / {other}" for one, other in pairs)]), "|", flush=True)

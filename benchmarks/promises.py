"""Does every decision do what its screen said, for good?

    python benchmarks/promises.py DATASET_DIR [--decisions 300] [--seed 1]

Two reviewers make seeded random decisions of every kind on a real file. Between them come runs, undos, decisions made
during a run, a new version of the file, and a round trip to another method. After each of those, and after every tenth
decision, all that the decisions in force have promised is held against the stored mentions. The status is 1 if there
was a violation.
"""

import argparse
import json
import os
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from personindex_site.startup import start_django

if __name__ == "__main__":
    os.environ.pop("DATABASE_URL", None)  # never a real database
    DATA = tempfile.TemporaryDirectory(prefix="personindex-promises-")
    start_django(DATA.name)

from django.contrib.auth.models import User

from benchmarks.effort import upload
from disambig import store
from disambig.evaluation.folders import read_truth
from disambig.exports.files import files
from disambig.store.tables import load_table, save_table
from tests.promising import VERBS, Experts

RUNS = 6
GONE = 0.05  # of the rows, in the new version


def new_version(project, random):
    """Shuffled, and with some rows gone."""
    old = project.tables.get(live=True)
    loaded = load_table(old)
    order = random.sample(range(old.size), round(old.size * (1 - GONE)))
    columns = tuple(replace(one, cells=[one.cells[at] for at in order]) for one in loaded.table.columns)
    table = replace(loaded.table, columns=columns, row_numbers=range(2, len(order) + 2))
    keys = [loaded.row_keys[at] for at in order], [column.key for column in loaded.columns]
    return old, save_table(project, table, *keys, previous=old)


def use(experts, table):
    experts.project.tables.update(live=False)
    experts.project.tables.filter(pk=table.pk).update(live=True)
    experts.run()


def exported(experts):
    writers = files(store.read_records(experts.generation)).values()
    return [line for write in writers for line in b"".join(write()).decode().splitlines()]


def violations(experts, count, random):
    for step in range(1, count + 1):
        while not experts.decide(*(act := (random.choice(VERBS), random.randrange(10**6), random.randrange(10**6)))):
            pass
        if random.random() < 0.1:
            experts.undo(random.randrange(10**6))
        if step % 10 == 0:
            yield from experts.violations()
        if step % max(count // RUNS, 1) == 0:
            experts.decide_during_a_run(random.random() < 0.5, *act[:1], *reversed(act[1:]))
            yield from experts.violations()
            experts.run()
            yield from experts.violations(after_a_run=True)
        if step == count // 2:
            yield from there_and_back(experts, random)


def there_and_back(experts, random):
    """The second half of the decisions is made on the new version."""
    experts.run()
    before, (old, new) = exported(experts), new_version(experts.project, random)
    for name, there, back in (
        ("another method", lambda: experts.run(method="baseline"), lambda: experts.run(method="default")),
        ("a new version", lambda: use(experts, new), lambda: use(experts, old)),
    ):
        there()
        yield from experts.violations(after_a_run=True)
        back()
        if (after := exported(experts)) != before:
            lines = sorted({*after} ^ {*before})
            yield f"after {name} and back, {len(lines)} lines of the exports differ, such as {lines[:2]}"
    use(experts, new)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--decisions", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    project = upload(arguments.dataset, read_truth(arguments.dataset).columns)
    experts = Experts(project, [User.objects.create_user(name) for name in ("first", "second")])
    found = list(dict.fromkeys(violations(experts, arguments.decisions, Random(arguments.seed))))
    kinds = Counter(project.decisions.values_list("kind", flat=True))
    print(json.dumps({"decisions": kinds, "violations": len(found), "first": found[:10]}, ensure_ascii=False))
    sys.exit(bool(found))


if __name__ == "__main__":
    main()

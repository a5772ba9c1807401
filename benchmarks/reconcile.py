"""How quick and how right is the reconciliation service?

    python benchmarks/reconcile.py SHEET

Indexes the sheet, and asks through Django's test client for each person as "Last, First Middle", and for as many
strangers: one person's first name with another's last name. Batches hold ten queries, as OpenRefine's do.
"""

import json
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from personindex_site.startup import start_django

if __name__ == "__main__":
    DATA = tempfile.TemporaryDirectory(prefix="personindex-reconcile-")
    start_django(DATA.name)

from django.contrib.auth.models import User
from django.test import Client

from disambig import store
from disambig.indexing.roles import assign_roles
from disambig.models import Member, Person, Project, Token
from disambig.models.bulk import chunks
from disambig.sheets.read import read_path
from disambig.store.tables import save_table


def indexed(sheet):
    project = Project.objects.create(name=sheet.name)
    for table in assign_roles(read_path(sheet).tables, ()):
        save_table(project, table)
    project.tables.update(live=True)
    store.run_now(project)
    return project


def timed(url, parameters, times):
    start = time.process_time()
    answer = Client(HTTP_HOST="localhost").get(url, parameters).json()
    times.append(1000 * (time.process_time() - start))
    return answer


def matches(url, names, times):
    for batch in chunks(names, 10):
        queries = json.dumps({at: {"query": name} for at, name in enumerate(batch)})
        for answer in timed(url, {"queries": queries}, times).values():
            yield next((found["id"] for found in answer["result"] if found["match"]), None)


def main(sheet):
    project = indexed(sheet)
    owner = Member.objects.create(project=project, user=User.objects.create_user("owner"), role=Member.Role.OWNER)
    url = "/reconcile/" + Token(project=project, maker=owner).issue()
    persons = Person.objects.filter(generation=project.generation).listed().order_by("key")
    full = [person for person in persons if len(person.first) > 2 and person.last]
    bearers = Counter((person.first, person.last) for person in full)
    pairs = zip(full, Random(1).sample(full, len(full)), strict=True)
    strangers = [f"{one.first} {other.last}" for one, other in pairs if (one.first, other.last) not in bearers]

    batches, suggestions = [], []
    timed(url, {}, [])  # Django loads its views
    names = [f"{person.last}, {person.first} {person.middle} {person.suffix}" for person in full]
    outcomes = Counter(
        ("own" if key == person.key else "wrong" if key else "none", bearers[person.first, person.last] > 1)
        for person, key in zip(full, matches(url, names, batches), strict=True)
    )
    taken = sum(map(bool, matches(url, strangers, batches)))
    for person in full[:200]:
        timed(url + "/suggest", {"prefix": person.last[:3]}, suggestions)

    print(f"{len(persons):,} persons; the first batch takes {batches.pop(0):.0f} CPU ms")
    for name, times in (("a batch of ten", batches), ("a suggestion", suggestions)):
        print(f"{name}: median {statistics.median(times):.1f}, p95 {statistics.quantiles(times, n=20)[-1]:.1f} CPU ms")
    for (outcome, shared), count in sorted(outcomes.items()):
        print(f"{'shared' if shared else 'unique'} first and last name, match {outcome}: {count:,}")
    print(f"strangers matched: {taken} of {len(strangers):,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Time every click on a generated office tracker, over HTTP, while the learning runs go on behind.

    python benchmarks/clicks.py [--rows 100000] [--shape tracker|prose|wide] [--rounds 20] [--decisions N]

Prints one JSON object: each action's 95th percentile in milliseconds. A click includes the page that it leads to.
A second object, on standard error, has the medians, the seconds from upload to the first question and of each
export beside those of `personindex index`, and the reconciliation service's times. Set DATABASE_URL for PostgreSQL.
"""

import argparse
import csv
import json
import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from urllib.parse import urlencode

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks import speed
from benchmarks.clicking import FREQUENT, Expert
from benchmarks.learning import work_on
from benchmarks.serving import Site, first_question, percentile, quiet, timed, tracker, until, upload
from disambig.models import Person, Token

WIDE_COLUMNS, PROSE_SENTENCES = 200, 20
SENTENCES = (
    "The matter was raised again at the weekly meeting, and nothing was agreed before the end of the month.",
    "A copy of the revised schedule went to the supplier, who has not yet confirmed the date of delivery.",
    "The figures for the second quarter still have to be checked against the invoices in the archive.",
    "We spoke to {} about the remaining items, and will write again once the parts have arrived.",
)


def write_sheet(rows, shape, seed):
    """The tracker, with one more person who is in 10,000 rows, or in every other row of a small one."""
    sheet, rng = tracker(shape, rows, seed, questions=20), Random(seed)
    with sheet.open(encoding="utf-8", newline="") as file:
        header, *body = csv.reader(file)
    for at, row in enumerate(rng.sample(body, min(10_000, rows // 2))):
        row[5] = "; ".join(filter(None, [row[5], FREQUENT[at % len(FREQUENT)]]))
    more = {"wide": [f"Reading {at}" for at in range(WIDE_COLUMNS)], "prose": ["Notes"]}.get(shape, [])
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerow(header + more)
        csv.writer(file).writerows(
            [*row, prose(rng, row[4])] if shape == "prose" else row + [rng.randrange(1000) for _ in more]
            for row in body
        )
    return sheet


def prose(rng, owner):
    return " ".join(rng.choices(SENTENCES, (6, 6, 6, 1), k=PROSE_SENTENCES)).replace("{}", owner)


def seconds(action):
    start = time.perf_counter()
    action()
    return round(time.perf_counter() - start, 2)


def export_seconds(browser, project):
    links = dict.fromkeys(browser.get(f"/projects/{project.pk}/exports/").all(r'href="([^"]*\.(?:csv|xlsx|zip)[^"]*)"'))
    return {link.split("/")[-1]: seconds(lambda link=link: browser.get(link)) for link in links}


class Reconciler:
    """Asks as OpenRefine does, in batches of ten."""

    def __init__(self, browser, project):
        self.browser, self.times = browser, defaultdict(list)
        self.url = "/reconcile/" + Token(project=project, maker=project.members.get()).issue()
        self.names = list(Person.objects.filter(generation=project.generation).values_list("name", flat=True))

    def ask(self, rng):
        for name in ("first batch after a decision", "batch"):
            queries = json.dumps({at: {"query": text} for at, text in enumerate(rng.sample(self.names, 10))})
            with timed(self.times[name]):
                self.browser.post(self.url, {"queries": queries})
        with timed(self.times["suggestion"]):
            self.browser.get(f"{self.url}/suggest?{urlencode({'prefix': rng.choice(self.names)[:3]})}")


def measure(site, sheet, rounds, decisions, rng):
    command = speed.measure("-m", "personindex_site", "index", sheet, "--out", sheet.parent / "index")
    site.serve()
    browser, waits, times = site.sign_in("expert"), [], defaultdict(list)
    with timed(waits):
        project = upload(browser, sheet)
        first_question(browser, project)
    more = {"command_s": round(command.wall_s, 2), "upload_to_first_question_s": round(waits[0] / 1000, 2)}
    expert, reconciler = Expert(browser, project, rng, lambda name: timed(times[name])), Reconciler(browser, project)
    work_on(project, project.members.get().user, decisions, spared=5 * rounds)
    expert.prepare()
    until(quiet)
    for _ in range(rounds):
        expert.click_everything()
        reconciler.ask(rng)
    until(quiet)
    for _ in range(4 * rounds):  # so that runs end between the clicks, which the large decisions above hardly let them
        expert.review()
        time.sleep(rng.random())
    until(quiet)
    if failed := project.runs.filter(state="failed").first():
        sys.exit(f"A run failed: {failed.error}")
    more["learning_runs"] = project.runs.filter(learning=True).count()
    more["refused"] = expert.refused
    more["exports_s"] = export_seconds(browser, project)
    more["reconciliation_p95_ms"] = percentiles(reconciler.times, 0.95)
    return percentiles(times, 0.95), more | {"median_ms": percentiles(times, 0.5)}


def percentiles(times, share):
    return {name: percentile(taken, share) for name, taken in times.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--shape", choices=["tracker", "prose", "wide"], default="tracker")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--decisions", type=int, default=0, help="to make before the clicks")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with Site() as site:
        sheet = write_sheet(arguments.rows, arguments.shape, arguments.seed)
        slowest, more = measure(site, sheet, arguments.rounds, arguments.decisions, Random(arguments.seed))
    print(json.dumps(more, indent=1), file=sys.stderr)
    print(json.dumps(slowest, indent=1))

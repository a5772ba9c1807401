"""Several workers serve several projects, whose reviewers keep asking for runs by answering.

    .ci/with-postgres python benchmarks/workers.py [--workers 3] [--projects 2] [--seconds 30]

Runs of one project must never overlap, and runs of different projects must. Prints one JSON object, and
exits with 1 if its `faults` is not empty.
"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path
from threading import Event

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.reviewing import Reviewer, finish, verdict
from benchmarks.serving import Site, first_question, quiet, tracker, until, upload
from disambig.models import Generation, Run

LOOKS = 20  # a second


def overlaps():
    """Among the runs under way, and among the generations being written. Most runs amend the live one."""
    busy = Run.objects.filter(state=Run.State.RUNNING), Generation.objects.filter(live=False, kept_until=None)
    pairs = (pair for some in busy for pair in combinations(some.values_list("project", flat=True), 2))
    return {"one project" if one == other else "different projects" for one, other in pairs}


def main(site, arguments):
    site.serve("--no-worker")
    for _ in range(arguments.workers):
        site.work()
    owner, stop, seen = site.sign_in("owner"), Event(), Counter()
    projects = [upload(owner, tracker(f"project-{at}", 5000, at, questions=500)) for at in range(arguments.projects)]
    for project in projects:
        first_question(owner, project)
    reviewers = [Reviewer(site.sign_in(f"reviewer{one.pk}", one), one, one.pk) for one in projects]
    with ThreadPoolExecutor(len(reviewers)) as pool:
        answering = [pool.submit(one.answer_until, stop, 0.2) for one in reviewers]
        try:
            for _ in range(arguments.seconds * LOOKS):
                time.sleep(1 / LOOKS)
                seen.update(overlaps())
        finally:
            stop.set()
    for job in answering:
        job.result()
    until(quiet)
    result = verdict(reviewers)
    result["faults"] += ["runs of one project overlapped"] * bool(seen["one project"])
    result["faults"] += ["runs of different projects never overlapped"] * (not seen["different projects"])
    looks = {name: seen[name] for name in ("one project", "different projects")}
    return {"runs": Run.objects.count(), "looks": arguments.seconds * LOOKS, "overlaps_seen": looks} | result


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--workers", type=int, default=3)
    parser.add_argument("--projects", type=int, default=2)
    parser.add_argument("--seconds", type=int, default=30)
    with Site() as site:
        finish(main(site, parser.parse_args()))

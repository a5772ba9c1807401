"""Many reviewers answer in one project while a large file is imported into it.

    python benchmarks/crowd.py [--reviewers 20] [--seconds 60] [--rows 100000] [--pause 2]

They answer until the time is up and the file is indexed. Prints one JSON object with the latencies of their answers,
and exits with 1 if a request failed, or an answer was lost or doubled. Set DATABASE_URL for PostgreSQL.
"""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.reviewing import Reviewer, finish, verdict
from benchmarks.serving import Site, first_question, percentile, quiet, tracker, until, upload


def import_into(project, owner, sheet):
    start, failed = time.monotonic(), project.runs.filter(state="failed")
    upload(owner, sheet, f"/projects/{project.pk}/files/")
    until(lambda: len(project.generations.get(live=True).tables) > 1 or failed.exists(), pause=0.5)
    return time.monotonic() - start


def main(site, arguments):
    first = tracker("first", 5000, arguments.seed, questions=200 * min(arguments.reviewers, 20))
    second = tracker("second", arguments.rows, arguments.seed + 1)
    site.serve()
    owner, stop = site.sign_in("owner"), Event()
    project = upload(owner, first)
    first_question(owner, project)
    reviewers = [Reviewer(site.sign_in(f"reviewer{at}", project), project, at) for at in range(arguments.reviewers)]
    with ThreadPoolExecutor(len(reviewers)) as pool:
        answering = [pool.submit(one.answer_until, stop, arguments.pause) for one in reviewers]
        try:
            took = import_into(project, owner, second)
            time.sleep(max(0, arguments.seconds - took))
        finally:
            stop.set()
    for job in answering:
        job.result()
    until(quiet)
    result, times = verdict(reviewers), [taken for one in reviewers for taken in one.times]
    if len(project.generations.get(live=True).tables) < 2:
        result["faults"].append("the file was not indexed")
    shares = {"median": 0.5, "p95": 0.95, "p99": 0.99, "slowest": 1}
    return {
        "import_s": round(took, 1),
        "answer_ms": {name: percentile(times, share) for name, share in shares.items()},
        "runs": project.runs.count(),
    } | result


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reviewers", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--pause", type=float, default=2, help="the mean seconds between a reviewer's answers")
    parser.add_argument("--seed", type=int, default=1)
    with Site() as site:
        finish(main(site, parser.parse_args()))

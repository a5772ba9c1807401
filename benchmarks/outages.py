"""Fill the disk, or restart the database, while a file is imported and two reviewers answer.

    .ci/with-small-disk python benchmarks/outages.py disk [--times 5]
    .ci/with-postgres python benchmarks/outages.py database [--times 5]

Each request must succeed or name the cause, and succeed when it is sent again afterwards, with no process restarted.
Prints one JSON object, and exits with 1 if its `faults` is not empty.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from threading import Event

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.reviewing import Patient, Reviewer, finish, half_stored, verdict  # isort: split

from django.conf import settings
from django.db import connection

from benchmarks.serving import Failed, Site, first_question, quiet, tracker, until, upload
from disambig.models import Project, Run

MEGABYTE, SMALL_DISK = 1 << 20, 512  # the script fills no disk of more megabytes than that
ROWS, OUTAGE = 5000, 4  # seconds


@contextmanager
def full_disk():
    if shutil.disk_usage(settings.DATA).total > SMALL_DISK * MEGABYTE:
        sys.exit("This would fill a real disk. Run it through .ci/with-small-disk.")
    with connection.cursor() as cursor:
        # Spare room in the database's log would hide the full disk.
        until(lambda: not cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0], pause=0.01)
    ballast = settings.DATA / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        for _ in range(SMALL_DISK):
            file.write(bytes(MEGABYTE))
    yield
    ballast.unlink()


@contextmanager
def stopped_database():
    """It stops as in a crash, and recovers from its log."""
    if not (control := os.environ.get("POSTGRES_CONTROL")):
        sys.exit("Run this through .ci/with-postgres.")
    subprocess.run([control, "stop"], check=True)
    yield
    subprocess.run([control, "start"], check=True)
    connection.close()


OUTAGES = {"disk": (full_disk, 507), "database": (stopped_database, 503)}


def try_upload(browser, sheet):
    try:
        upload(browser, sheet)
    except Failed as error:
        return error.text
    finally:
        connection.close()
    return "added"


def main(site, kind, times, rng):
    outage, status = OUTAGES[kind]
    sheet, files, faults = tracker("tracker", ROWS, 1, questions=500), Counter(), []
    site.serve()
    owner, stop = site.sign_in("owner", kind=Patient), Event()
    project = upload(owner, sheet)
    first_question(owner, project)
    reviewers = [Reviewer(site.sign_in(f"reviewer{at}", project, Patient), project, at) for at in range(2)]
    with ThreadPoolExecutor() as pool:
        answering = [pool.submit(one.answer_until, stop, 0.3) for one in reviewers]
        try:
            for _ in range(times):
                uploading = pool.submit(try_upload, owner, sheet)
                time.sleep(rng.uniform(0, 2))
                with outage():
                    time.sleep(OUTAGE)
                faults += half_stored()
                files[uploading.result()] += 1
        finally:
            stop.set()
    for job in answering:
        job.result()
    until(quiet)
    told = sum((one.setbacks for one in (owner, *(one.browser for one in reviewers))), Counter())
    if told.keys() != {status}:
        faults.append(f"the outage should give {status}, and nothing else")
    for one in Project.objects.filter(tables__live=True):
        if [table.size for table in one.tables.all()] != [ROWS]:
            faults.append(f"project {one.pk} does not hold its file whole and once")
    result = verdict(reviewers)
    result["faults"] += faults
    runs = Counter(error or state for state, error in Run.objects.values_list("state", "error"))
    return {"outages": times, "statuses": told, "files": files, "runs": runs} | result


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=OUTAGES)
    parser.add_argument("--times", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with Site() as site:
        finish(main(site, arguments.kind, arguments.times, Random(arguments.seed)))

"""kill -9 the server and the worker at random moments, while one user uploads files and two answer questions.

    python benchmarks/kills.py [--kills 100] [--seed 1]

After each kill, no visible table or index may lack rows. At the end, each acknowledged answer must be in the log once
and in the index, and each file must have been indexed whole or have failed with a reason. Prints one JSON object, and
exits with 1 if its `faults` is not empty. Set DATABASE_URL for PostgreSQL.

A dead worker's job is taken up after 20 s of silence. To spare that wait, the script backdates its last heartbeat.
"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from random import Random
from threading import Event

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.reviewing import Patient, Reviewer, finish, half_stored, verdict
from benchmarks.serving import Failed, Site, first_question, quiet, tracker, until, upload
from disambig.jobs import SILENCE
from disambig.models import Project, Run, Upload

SIZES = (300, 4000)  # the server reads the first itself, and hands the second to the worker
LONGEST_LIFE = 3  # seconds


def keep_uploading(browser, sheets, stop):
    """Returns the rows sent to each new project, and the reasons that were given for the files not added."""
    sent, reasons = {}, Counter()
    for rows, sheet in cycle(sheets.items()):
        if stop.wait(1):
            return sent, reasons
        try:
            sent[upload(browser, sheet).pk] = rows
        except Failed as error:
            reasons[error.text if error.status == 200 else ""] += 1


def under_way():
    runs, uploads = (jobs.objects.filter(state="running") for jobs in (Run, Upload))
    stages = (f"run: {stage}" for stage in runs.values_list("stage", flat=True) if stage)
    return {*stages, *(f"upload: {step}" for step in uploads.values_list("step", flat=True))}


def keep_killing(site, processes, kills, rng):
    moments, faults = Counter(), []
    for _ in range(kills):
        time.sleep(rng.uniform(0, LONGEST_LIFE))
        victim = rng.choice(list(processes))
        processes[victim].kill()
        processes[victim].wait()
        moments.update([victim, *(f"{victim}, {job}" for job in under_way())])
        faults += half_stored()
        for jobs in (Run, Upload) if victim == "worker" else (Upload,):
            for job in jobs.objects.filter(state="running"):
                jobs.objects.filter(pk=job.pk, heartbeat=job.heartbeat).update(heartbeat=job.heartbeat - SILENCE)
        processes[victim] = site.serve("--no-worker") if victim == "server" else site.work()
    return dict(sorted(moments.items())), faults


def not_indexed(sent):
    for project in Project.objects.filter(pk__in=sent):
        if [table.size for table in project.tables.all()] != [sent[project.pk]]:
            yield f"project {project.pk} does not hold its file whole and once"
        if not project.generation and not project.runs.filter(state="failed").exists():
            yield f"project {project.pk} has neither an index nor a reason"


def main(site, kills, seed):
    sheets = {rows: tracker(f"rows-{rows}", rows, seed) for rows in SIZES}
    processes = {"server": site.serve("--no-worker"), "worker": site.work()}
    owner, stop = site.sign_in("owner", kind=Patient), Event()
    project = upload(owner, tracker("reviewed", 30 * kills + 500, seed + 1, 20 * kills))
    first_question(owner, project)
    reviewers = [Reviewer(site.sign_in(f"reviewer{at}", project, Patient), project, seed + at) for at in range(2)]
    with ThreadPoolExecutor() as pool:
        uploading = pool.submit(keep_uploading, owner, sheets, stop)
        answering = [pool.submit(one.answer_until, stop, 0.3) for one in reviewers]
        try:
            moments, faults = keep_killing(site, processes, kills, Random(seed))
        finally:
            stop.set()
    (sent, reasons), *_ = (job.result() for job in (uploading, *answering))
    until(quiet)
    result = verdict(reviewers)
    result["faults"] += [*faults, *not_indexed(sent), *["a file was not added, for no reason given"] * reasons[""]]
    return {
        "kills": moments,
        "requests_broken_off": sum(one.setbacks["broken off"] for one in (owner, *(one.browser for one in reviewers))),
        "files_added": len(sent),
        "files_not_added": reasons,
        "runs_resumed": Run.objects.filter(state="done", attempts__gt=1).count(),
        "runs_failed": Counter(Run.objects.filter(state="failed").values_list("error", flat=True)),
    } | result


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with Site() as site:
        finish(main(site, arguments.kills, arguments.seed))

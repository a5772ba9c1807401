"""How quickly does a project that has been worked on learn from one more answer?

    python benchmarks/learning.py [--rows 100000] [--decisions 10000] [--answers 10] [--data DIR]

It generates an office tracker, and makes decisions on it as a review would: answers to its questions, confirmations
and edits. In one process, as the worker has it, it times full runs in turn with those of a twin that has no decisions,
and then further answers, each with the run that learns from it. Those runs must leave the index that a full run gives.
On a third project it counts the mentions that the runs after the first decisions relink.
Then it starts the server, and times the way from an answer to the end of the run that learns from it, and from
sending eight rows to another project, while this one has a full run, to their index. All times are wall seconds.
With --data, the projects are kept there and used again.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from personindex_site.startup import start_django

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--decisions", type=int, default=10_000)
    parser.add_argument("--answers", type=int, default=10)
    parser.add_argument("--data", type=Path)
    ARGUMENTS, TEMPORARY = parser.parse_args(), tempfile.TemporaryDirectory(prefix="personindex-learning-")
    DATA = ARGUMENTS.data or Path(TEMPORARY.name)
    os.environ.pop("DATABASE_URL", None)  # never a real database
    start_django(str(DATA))

from django.contrib.auth.models import User

from benchmarks.effort import run, upload
from benchmarks.serving import Site, quiet, until
from benchmarks.serving import upload as send
from disambig import store
from disambig.evaluation.folders import read_truth
from disambig.exports.files import files
from disambig.models import Member, Mention, Person, Project, Question, bulk
from disambig.store import generations
from personindex_site.collector import without_cycle_collection

RUN_EVERY = 2000  # decisions
FULL_RUNS, FIRST_DECISIONS = 5, 30
FEW_ROWS = "Name\nAnn Lee\nA. Lee\nJohn Smith\nSmith, John\nMary Baker\nDr Baker\nTom Jones\nSusan Clark\n"


def seconds(action):
    start = time.perf_counter()
    with without_cycle_collection():  # as in the worker
        action()
    return round(time.perf_counter() - start, 3)


def full_run(project):
    """As a worker that has kept nothing does it. The old generation is deleted later, when nobody waits."""
    generations._kept = generations._Kept()
    store.request_run(project)
    taken = seconds(lambda: store.run_now(project))
    for old in project.generations.filter(live=False):
        store.discard(old)
    return taken


def answer(origin, question, random):
    proposed = [person.key for person in (question.person, question.other) if person]
    now = store.standing(question.generation, proposed)
    keys = [now[key].key for key in proposed]
    if question.queue == "duplicates":
        same = random.random() < question.data["probability"]
        return store.merge(origin, keys) if same else store.keep_apart(origin, *keys)
    if question.queue == "namesakes" and keys:
        return store.keep_whole(origin, *keys)
    if question.mention and keys:
        return store.assign(origin, [question.mention.ref], keys[0])
    return store.defer(origin, question.key)


def decisions(project, user, random, spared=0):
    """Each step makes one. Seven in ten answer a queue's top question after the `spared`, or else confirm a link."""
    while True:
        project.__dict__.pop("generation", None)  # a worker may have replaced it
        origin, generation, draw = store.Origin(project, user), project.generation, random.random()
        waiting = Question.objects.filter(generation=generation, state="open").order_by("-gain")
        asked = waiting.filter(queue=random.choice(Question.Queue.values))[spared:].first()
        id = bulk.block(generation.pk).start + random.randrange(generation.cells)
        mention = Mention.objects.select_related("row", "column", "group__person").filter(id=id).first()
        if not mention or not (person := mention.group.person):
            continue
        with suppress(store.Refused):
            if draw < 0.7:
                yield answer(origin, asked, random) if asked else store.assign(origin, [mention.ref], person.key)
            elif draw < 0.9:
                yield store.confirm(origin, [person.key])
            else:
                yield store.edit(origin, {person.key: {"note": f"checked {draw:.6f}"}})


def work_on(project, user, count, spared=0):
    steps = decisions(project, user, Random(1), spared)
    for made in range(project.decisions.count() + 1, count + 1):
        next(steps)
        if made % RUN_EVERY == 0:
            run(project)


def projects(folder, rows):
    """Three projects with the same table."""
    if not (sheet := folder / "office").exists():
        office = [sys.executable, Path(__file__).with_name("office.py"), sheet, "--rows", str(rows)]
        subprocess.run(office, check=True, capture_output=True)
        user = User.objects.create_user("expert")
        for _ in range(3):
            Member.objects.create(project=upload(sheet, read_truth(sheet).columns), user=user, role=Member.Role.OWNER)
    return Project.objects.order_by("id")[:3]


def relinked(project, user):
    """For each of a project's first decisions, how many mentions the run after it gave to another person."""

    def owners():
        mentions = Mention.objects.of(project.generation.pk)
        return set(mentions.values_list("row", "column", "start", "group__person__key"))

    for _ in islice(decisions(project, user, Random(project.decisions.count())), FIRST_DECISIONS):
        before = owners()
        run(project)
        yield len(owners() - before)


def exported(project):
    return [b"".join(write()) for write in files(store.read_records(project.generation)).values()]


def wall(action, done):
    start = time.perf_counter()
    made = action()
    until(lambda: done(made), pause=0.02)
    return round(time.perf_counter() - start, 2)


def served(project, steps):
    (sheet := DATA / "few.csv").write_text(FEW_ROWS)
    with Site(empty=False) as site:
        site.serve()
        browser = site.sign_in(f"other-{User.objects.count()}")
        _, *learning = (wall(lambda: next(steps), lambda _: quiet()) for _ in range(ARGUMENTS.answers + 1))
        uploads = []
        for _ in range(3):
            store.request_run(project)
            until(project.runs.filter(state="running").exists)
            uploads.append(
                wall(lambda: send(browser, sheet), lambda other: other.generations.filter(live=True).exists())
            )
            until(quiet)
    return {"answer_to_learnt_median_wall_s": median(learning), "other_upload_slowest_wall_s": max(uploads)}


def main():
    (project, twin, young), user = projects(DATA, ARGUMENTS.rows), User.objects.get(username="expert")
    work_on(project, user, ARGUMENTS.decisions)
    undecided, full = map(median, zip(*((full_run(twin), full_run(project)) for _ in range(FULL_RUNS)), strict=True))
    steps = decisions(project, user, Random(project.decisions.count()))
    clicks, learning, first = [], [], project.generation.pk
    for _ in range(ARGUMENTS.answers):
        clicks.append(seconds(lambda: next(steps)))
        learning.append(seconds(lambda: run(project)))
    learnt, in_place = exported(project), ARGUMENTS.answers - (project.generation.pk - first)
    full_run(project)
    result = {
        "mentions": Mention.objects.of(project.generation.pk).count(),
        "persons": Person.objects.filter(generation=project.generation).listed().count(),
        "decisions": project.decisions.count(),
        "full_run_without_decisions_s": undecided,
        "full_run_s": full,
        "full_run_ratio": round(full / undecided, 2),
        "decision_median_s": median(clicks),
        "learning_median_s": median(learning),
        "learning_slowest_s": max(learning),
        "amended_in_place": in_place,
        "same_as_a_full_run": exported(project) == learnt,
        "relinked_after_each_first_decision": sorted(relinked(young, user)),
    }
    print(json.dumps(result | served(project, steps)))
    sys.exit(not result["same_as_a_full_run"])


if __name__ == "__main__":
    main()

"""Reviewers who keep a note of what the server has told them, and the checks of the database against those notes."""

import json
import sys
import time
from collections import Counter
from http.client import HTTPException
from random import Random

from benchmarks.serving import PATIENCE, Browser, Failed, answer_to, timed  # isort: split

from django.db import connection, transaction
from django.db.models import Count, F, Sum

from disambig import store
from disambig.models import Decision, Generation, Group, Mention, Person, Project, Row, Run, Table, Upload, bulk


class Patient(Browser):
    """Sends a request again until the server takes it, as a user does who is told "Not saved"."""

    def __init__(self, port):
        super().__init__(port)
        self.setbacks = Counter()

    def send(self, *request):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                status, told, content = super().send(*request)
                if status not in (503, 507):
                    return status, told, content
                self.setbacks[status] += 1
            except ConnectionRefusedError:
                pass
            except (OSError, HTTPException):
                self.setbacks["broken off"] += 1
            time.sleep(0.2)
        raise TimeoutError


class Reviewer:
    def __init__(self, browser, project, seed):
        self.browser, self.rng, self.queue = browser, Random(seed), f"/projects/{project.pk}/questions/"
        self.page = browser.get(self.queue)
        self.saved, self.refused, self.errors, self.times = [], [], [], []

    def answer(self):
        if not self.page.values("shown"):
            self.page = self.browser.get(self.queue)
            return
        path, fields = answer_to(self.page, self.rng)
        try:
            with timed(self.times):
                self.page = self.browser.post(path, fields, htmx=True)
        except Failed as error:
            self.errors.append(f"{error.status}: {error.text}")
        else:
            (self.refused if self.page.refused else self.saved).append(fields["token"])

    def answer_until(self, stop, pause):
        """With a pause of that many seconds on average between an answer and the next."""
        while not stop.wait(self.rng.uniform(0, 2 * pause)):
            self.answer()


def verdict(reviewers):
    """What became of the answers, once the workers are quiet. All is well if `faults` is empty."""
    saved = {token for one in reviewers for token in one.saved}
    logged = Counter(Decision.objects.values_list("token", flat=True))
    faults = [error for one in reviewers for error in one.errors]
    faults += [] if saved else ["no answer was saved"]
    faults += [f"the answer {token} is lost" for token in saved - logged.keys()]
    faults += [f"the answer {token} is doubled or unasked for" for token, n in logged.items() if n != (token in saved)]
    faults += [*half_stored(), *unexplained(), *(fault for one in Project.objects.all() for fault in left_out(one))]
    return {"answers": len(saved), "refused": sum(len(one.refused) for one in reviewers), "faults": faults}


def half_stored():
    """The tables and indexes that users can see, and that lack rows. It may be asked while others write."""
    for table in Table.objects.filter(live=True):
        ids = bulk.block(table.pk)
        if Row.objects.filter(id__gte=ids.start, id__lt=ids.stop).count() != table.size:
            yield f"table {table.pk} lacks rows"
    for generation in Generation.objects.filter(live=True):
        with transaction.atomic():
            if generation.project.locked().generation == generation and not _adds_up(generation):
                yield f"{generation} does not add up"


def _adds_up(generation):
    groups, mentions = Group.objects.filter(generation=generation), Mention.objects.of(generation.pk)
    of_persons = Person.objects.filter(generation=generation).aggregate(all=Sum("mentions"))["all"]
    return (
        mentions.count() == groups.aggregate(all=Sum("size"))["all"]
        and of_persons == groups.exclude(person=None).aggregate(all=Sum("size"))["all"]
        and not groups.annotate(found=Count("mentions")).exclude(found=F("size")).exists()
        and not mentions.filter(group__status="ambiguous", questions=None).exists()
    )


def unexplained():
    """Jobs that failed for a fault of the program, or gave no reason."""
    for job in (*Run.objects.filter(state="failed"), *Upload.objects.filter(state="failed")):
        if not job.error or "fault of its own" in job.error:
            yield f"{job} failed: {job.error}"


def left_out(project):
    """The index must hold every decision: a full run from the log changes nothing."""
    if not project.generation or not project.decisions.exists():
        return
    with transaction.atomic():
        before = _exported(project.generation)
        store.request_run(project)
        store.run_now(project)
        same = _exported(project.generation) == before
        transaction.set_rollback(True)
    if not same:
        yield f"the index of {project} is not what its log makes it"


def _exported(generation):
    records = store.read_records(generation)
    return records.persons, records.mentions


def finish(result):
    print(json.dumps({"database": connection.vendor} | result, indent=1))
    sys.exit(1 if result["faults"] else 0)

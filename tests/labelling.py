"""Answers of every kind on the `asked` sheet, and ways to score and audit it without a worker."""

from disambig import quality, store
from disambig.models import Audit
from disambig.quality import jobs
from disambig.quality.reading import read_labels


def assign(sheet, text, name, *nths):
    refs = [sheet.mention(text, nth).ref for nth in nths or [0]]
    return store.assign(sheet.origin(seen=1 << 40), refs, sheet.person(name).key)


def keys(sheet, *names):
    return [sheet.person(name).key for name in names]


def answer_all(sheet):
    assign(sheet, "Sullivan", "Arthur Sullivan", 0, 1)
    assign(sheet, "Sullivan", "Logan Sullivan", 2)
    store.merge(sheet.origin(), keys(sheet, "Helen Ward", "Ellen Wood"))
    store.keep_apart(sheet.origin(), *keys(sheet, "Arthur Sullivan", "Logan Sullivan"))
    store.not_a_person(sheet.origin(), [sheet.mention("Renate Muller").ref])
    return sheet


def labels_of(sheet):
    return read_labels(sheet.generation, store.last_decision(sheet.project))


def carried_out(job):
    (jobs.AUDITS if isinstance(job, Audit) else jobs.SCORINGS).carry_out(job.pk)
    job.refresh_from_db()
    return job


def scored(sheet, *methods):
    return carried_out(quality.request_scoring(sheet.project, methods or ["default"]))


def audited(sheet):
    return carried_out(quality.request_audit(sheet.project, 50))

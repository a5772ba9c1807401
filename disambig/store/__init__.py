"""The stored index and log: the runs that make a generation, the calls that record a decision, and undo."""

from disambig.decisions.anchors import Scope
from disambig.store.errors import Refused
from disambig.store.generations import STAGES, discard, hold
from disambig.store.job import cancel, give_way, request_run, run_now
from disambig.store.log import Origin
from disambig.store.lookups import in_scope, last_decision, redirects, spread, standing, waiting, with_rows
from disambig.store.on_mentions import (
    add_mention,
    add_text,
    admit,
    assign,
    cannot_be_known,
    correct,
    defer,
    dismiss,
    identify,
    keep_rule,
    make_person,
    new_person,
    not_a_person,
    wide_refs,
)
from disambig.store.on_persons import accept, confirm, edit, keep_apart, keep_whole, merge, remove, seed, split
from disambig.store.records import read_records
from disambig.store.undoing import changes, resting_on, undo

__all__ = [
    "STAGES",
    "Origin",
    "Refused",
    "Scope",
    "accept",
    "add_mention",
    "add_text",
    "admit",
    "assign",
    "cancel",
    "cannot_be_known",
    "changes",
    "confirm",
    "correct",
    "defer",
    "discard",
    "dismiss",
    "edit",
    "give_way",
    "hold",
    "identify",
    "in_scope",
    "keep_apart",
    "keep_rule",
    "keep_whole",
    "last_decision",
    "make_person",
    "merge",
    "new_person",
    "not_a_person",
    "read_records",
    "redirects",
    "remove",
    "request_run",
    "resting_on",
    "run_now",
    "seed",
    "split",
    "spread",
    "standing",
    "undo",
    "waiting",
    "wide_refs",
    "with_rows",
]

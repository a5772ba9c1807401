"""The stored index and log: runs that make a generation, the calls that record a decision, and undo."""

from disambig.store.deciding.answers import (
    add_mention,
    assign,
    cannot_be_known,
    correct,
    defer,
    dismiss,
    keep_rule,
    new_person,
    not_a_person,
)
from disambig.store.deciding.curation import confirm, edit, keep_apart, keep_whole, merge, seed, split
from disambig.store.deciding.errors import Refused
from disambig.store.deciding.log import Origin, last_decision
from disambig.store.deciding.scopes import Scope
from disambig.store.deciding.undoing import undo
from disambig.store.generations import STAGES, discard, hold
from disambig.store.job import cancel, give_way, request_run, run_now
from disambig.store.lookups import redirects, spread, standing, with_rows

__all__ = [
    "STAGES",
    "Origin",
    "Refused",
    "Scope",
    "add_mention",
    "assign",
    "cancel",
    "cannot_be_known",
    "confirm",
    "correct",
    "defer",
    "discard",
    "dismiss",
    "edit",
    "give_way",
    "hold",
    "keep_apart",
    "keep_rule",
    "keep_whole",
    "last_decision",
    "merge",
    "new_person",
    "not_a_person",
    "redirects",
    "request_run",
    "run_now",
    "seed",
    "split",
    "spread",
    "standing",
    "undo",
    "with_rows",
]

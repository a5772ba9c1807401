"""The experts' decisions: checking them, writing them to the log, laying them over the index, undoing them."""

from disambig.decisions.answers import (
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
from disambig.decisions.curation import confirm, edit, keep_apart, keep_whole, merge, seed, split
from disambig.decisions.errors import Refused
from disambig.decisions.log import Origin, last_decision
from disambig.decisions.persons import redirects, standing
from disambig.decisions.scopes import Scope
from disambig.decisions.undoing import undo

__all__ = [
    "Origin",
    "Refused",
    "Scope",
    "add_mention",
    "assign",
    "cannot_be_known",
    "confirm",
    "correct",
    "defer",
    "dismiss",
    "edit",
    "keep_apart",
    "keep_rule",
    "keep_whole",
    "last_decision",
    "merge",
    "new_person",
    "not_a_person",
    "redirects",
    "seed",
    "split",
    "standing",
    "undo",
]

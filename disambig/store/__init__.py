"""The background job: read the tables and the decisions, propose, store."""

from disambig.store.generations import STAGES, discard, hold
from disambig.store.job import cancel, give_way, request_run, run_now

__all__ = ["STAGES", "cancel", "discard", "give_way", "hold", "request_run", "run_now"]

"""The background job: read the tables and the decisions, propose, store."""

from disambig.store.generations import STAGES, discard, hold
from disambig.store.job import cancel, give_way, recover, request_run, run_now

__all__ = ["STAGES", "cancel", "discard", "give_way", "hold", "recover", "request_run", "run_now"]

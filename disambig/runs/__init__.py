"""The background job: read the tables and the decisions, propose, store."""

from disambig.runs.generations import STAGES, discard, hold
from disambig.runs.job import cancel, recover, request_run, run_now

__all__ = ["STAGES", "cancel", "discard", "hold", "recover", "request_run", "run_now"]

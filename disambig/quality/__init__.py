"""What the experts' answers say about quality: labels, methods scored against them, and the random audit.

Labels come from the log and are the hard cases. An audit's checks are drawn at random. Neither reads the other.
"""

from disambig.quality.jobs import cancel_scoring, request_audit, request_scoring

__all__ = ["cancel_scoring", "request_audit", "request_scoring"]

"""The two-stage ART strategy for telling namesakes apart (SIGHAN 2010), as published."""

from disambig.engine.published.index import paper

__all__ = ["paper"]

"""The two-stage ART strategy for telling namesakes apart (SIGHAN 2010), as published."""

from disambig.engine.paper.index import paper

__all__ = ["paper"]

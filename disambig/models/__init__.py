"""The stored shapes, without behaviour that spans them."""

from disambig.models.projects import Member, Project

__all__ = ["Member", "Project"]

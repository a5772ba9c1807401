"""The stored shapes, without behaviour that spans them."""

from disambig.models.projects import Member, Project
from disambig.models.secrets import Invitation, SignInLink, Token

__all__ = ["Invitation", "Member", "Project", "SignInLink", "Token"]

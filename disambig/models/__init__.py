"""The stored shapes, without behaviour that spans them."""

from disambig.models.claims import Claim
from disambig.models.index import ANSWERED, HIDDEN, Effect, Generation, Group, Mention, Person, Question, Status, ref
from disambig.models.log import Decision, Kind, Subject
from disambig.models.projects import Member, Project
from disambig.models.runs import Run
from disambig.models.secrets import Invitation, SignInLink, Token
from disambig.models.tables import Column, Row, Table

__all__ = [
    "ANSWERED",
    "HIDDEN",
    "Claim",
    "Column",
    "Decision",
    "Effect",
    "Generation",
    "Group",
    "Invitation",
    "Kind",
    "Member",
    "Mention",
    "Person",
    "Project",
    "Question",
    "Row",
    "Run",
    "SignInLink",
    "Status",
    "Subject",
    "Table",
    "Token",
    "ref",
]

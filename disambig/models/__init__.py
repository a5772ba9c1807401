"""The stored shapes, without behaviour that spans them."""

from disambig.decisions.anchors import ref
from disambig.decisions.kinds import Kind
from disambig.index import Status
from disambig.models.audits import Audit, Draw, FrozenMention, FrozenPerson
from disambig.models.authorities import Consent, Finding, Lookup
from disambig.models.claims import Claim
from disambig.models.index import ANSWERED, HIDDEN, Generation, Group, Mention, Person, Question, SetAside
from disambig.models.log import Decision, Effect, Subject
from disambig.models.projects import Member, Project
from disambig.models.runs import Job, Run
from disambig.models.scorings import Disagreement, Scoring
from disambig.models.secrets import Invitation, SignInLink, Token
from disambig.models.tables import Column, Row, Table
from disambig.models.uploads import Change, Upload

__all__ = [
    "ANSWERED",
    "HIDDEN",
    "Audit",
    "Change",
    "Claim",
    "Column",
    "Consent",
    "Decision",
    "Disagreement",
    "Draw",
    "Effect",
    "Finding",
    "FrozenMention",
    "FrozenPerson",
    "Generation",
    "Group",
    "Invitation",
    "Job",
    "Kind",
    "Lookup",
    "Member",
    "Mention",
    "Person",
    "Project",
    "Question",
    "Row",
    "Run",
    "Scoring",
    "SetAside",
    "SignInLink",
    "Status",
    "Subject",
    "Table",
    "Token",
    "Upload",
    "ref",
]

"""An answer as the queue's forms send it."""

from collections.abc import Mapping
from typing import Any

from django.core import signing
from django.http import QueryDict

from disambig.engine.names import Name
from disambig.models import Project
from disambig.views.deciding import number
from disambig.views.queue import Answer, Choice


def seal(project: Project, shown: Mapping[str, Any]) -> str:
    """What a card showed travels with its form, signed, so that the log can trust it."""
    return signing.dumps(shown, salt=f"shown {project.pk}")


def unseal(project: Project, sealed: str) -> dict[str, Any]:
    return dict(signing.loads(sealed, salt=f"shown {project.pk}"))


def read_answer(form: QueryDict) -> Answer:
    """Raises `ValueError` if it holds no choice."""
    parts = Name(*(form.get(part, "").strip() for part in Name._fields))
    return Answer(
        Choice.PERSON if "person" in form else Choice(form.get("choice", "")),
        person=form.get("person", ""),
        scope=number(form.get("scope")),
        rule="rule" in form,
        name=form.get("name", ""),
        note=form.get("note", "").strip(),
        text=form.get("text", ""),
        column=number(form.get("column")),
        near=number(form.get("near")),
        parts=parts if any(parts) else None,
        refs=_leaving(form),
    )


def _leaving(form: QueryDict) -> list[str]:
    """The contexts on the new person's side, with the single mentions on whichever side each was left."""
    staying = set(form.getlist("stays"))
    refs = [*" ".join(form.getlist("context-leaves")).split(), *form.getlist("leaves")]
    return [ref for ref in dict.fromkeys(refs) if ref not in staying]

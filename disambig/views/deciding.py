"""What every view that makes a decision shares: where it came from, and how its outcome is told."""

import re
from collections.abc import Callable, Iterable, Mapping
from hashlib import blake2b
from typing import Any, Concatenate, ParamSpec

from django.contrib import messages
from django.template.loader import render_to_string

from disambig.models import Decision
from disambig.store import Origin, Refused
from disambig.views.access import Request

P = ParamSpec("P")


def origin(request: Request, queue: str = "", shown: Mapping[str, Any] | None = None) -> Origin:
    """From the fields that `{% deciding %}` put into the form."""
    token, seen = request.POST.get("token", "")[:40], number(request.POST.get("seen"))
    return Origin(request.member.project, request.user, queue, shown or {}, token, seen or 0)


def is_repeated(by: Origin) -> bool:
    """Whether this request has made its decision already, which it will then be answered with."""
    return by.project.decisions.filter(token=by.token).exists()


def decide(
    request: Request,
    verb: Callable[Concatenate[Origin, P], Decision],
    by: Origin,
    /,
    *values: P.args,
    **named: P.kwargs,
) -> Decision | None:
    """Make a decision and leave a message: the decision with its Undo button, or why it was refused."""
    try:
        decision = verb(by, *values, **named)
    except Refused as refusal:
        report(request, refusal)
        return None
    report(request, decision)
    return decision


def report(request: Request, outcome: Decision | Refused) -> None:
    """Leave a message for the next page, or for a fragment that includes "messages.html"."""
    if isinstance(outcome, Refused):
        context = {"reason": str(outcome), "decisions": outcome.decisions[:3], "more": len(outcome.decisions[3:])}
        messages.warning(request, render_to_string("deciding/refused.html", context))
    else:
        messages.success(request, render_to_string("deciding/made.html", {"decision": outcome}))


def digest(shown: Iterable[object]) -> str:
    """What a button stands for, in a few characters. Sent back with the form, it shows whether that has changed."""
    return blake2b(repr(list(shown)).encode(), digest_size=8).hexdigest()


def number(text: str | None) -> int | None:
    """A whole number from a form or an address, if it is one that a database can hold."""
    return int(text) if text and re.fullmatch(r"[0-9]{1,18}", text) else None

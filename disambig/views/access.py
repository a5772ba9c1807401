"""Who may see a project. Every look-up goes through the signed-in user's memberships."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from disambig.models import Member

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """A signed-in user's request, for annotations."""

    user: User
    htmx: HtmxDetails
    member: Member  # inside a project_view


def project_view(role: Member.Role) -> Callable[[View], View]:
    """Turn `project_id` into the project: `view(request, project, ...)`. Outsiders get 404 and lower roles 403."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, project_id: int, **arguments: Any) -> HttpResponseBase:
            memberships = Member.objects.filter(user=request.user).select_related("project")
            request.member = get_object_or_404(memberships, project_id=project_id)
            require_role(request, role)
            return view(request, request.member.project, **arguments)

        return guarded

    return decorate


def require_role(request: Request, role: Member.Role) -> None:
    if request.member.role < role:
        raise PermissionDenied(f"Only a project's {role.label.lower()}s can do this. Ask an owner to change your role.")


def project_context(request: HttpRequest) -> dict[str, Any]:
    """What every template inside a project knows."""
    member: Member | None = getattr(request, "member", None)
    if member is None:
        return {}
    return {
        "project": member.project,
        "role": Member.Role(member.role),
        "can_review": member.role >= Member.Role.REVIEWER,
        "is_owner": member.role >= Member.Role.OWNER,
    }


def absolute(request: HttpRequest, path: str) -> str:
    """An address to pass on to someone else."""
    return (settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}") + path

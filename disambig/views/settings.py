"""A project's settings: how its index is made, and who and what may see it."""

from typing import Any

from django import forms
from django.conf import settings as site
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from disambig import accounts
from disambig.engine.constraints import Method, Namesakes
from disambig.errors import InputError
from disambig.models import Invitation, Member, Project, Token
from disambig.uploads import changes
from disambig.views.access import Request, absolute, project_view

METHODS = [
    (Method.DEFAULT.value, "Default: the most accurate"),
    (Method.BASELINE.value, "Baseline: the published baseline, for comparison"),
    (Method.PAPER.value, "Paper: the baseline and the two published ART stages, for comparison"),
]
NAMESAKES = {
    Namesakes.AUTO: ("Now and then", "The files decide, by their ids, dates and common names. In doubt you are asked."),
    Namesakes.KEEP: ("No", "One full name is one person, as in a list that has been tidied."),
    Namesakes.SPLIT: ("Often", "They are told apart by their rows, as the authors of a large bibliography."),
}


class ProjectForm(forms.Form):
    """It carries the values that it showed, so that only what this owner changed is saved."""

    name = forms.CharField(max_length=200, show_hidden_initial=True)
    method = forms.ChoiceField(choices=METHODS, show_hidden_initial=True)
    namesakes = forms.ChoiceField(
        label="Namesakes: do different people have the same full name?",
        choices=[(key.value, f"{answer} ({key.value})") for key, (answer, _) in NAMESAKES.items()],
        help_text=" ".join(f"{answer}: {meaning}" for answer, meaning in NAMESAKES.values()),
        show_hidden_initial=True,
    )


class LabelForm(forms.Form):
    label = forms.CharField(max_length=100)


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Member.Role.choices, coerce=lambda value: Member.Role(int(value)))


@project_view(Member.Role.OWNER)
def settings(request: Request, project: Project) -> HttpResponse:
    form = ProjectForm(request.POST or None, initial=vars(project))
    if form.is_valid():
        edits = {name: form.cleaned_data[name] for name in form.changed_data}
        rerun = [f"{name} to {edits[name]}" for name in changes.SETTINGS if name in edits]
        with changes.recorded(project, f"Set {' and '.join(rerun)}"):
            Project.objects.filter(pk=project.pk).update(**edits)
        messages.success(
            request, "Saved. The index is being made again, with every decision kept." if rerun else "Saved."
        )
        return redirect("settings", project.pk)
    context = {
        "form": form,
        "roles": Member.Role.choices,
        "members": project.members.select_related("user").order_by("-role", "user__username"),
        "invitations": accounts.open_invitations().filter(project=project),
        "tokens": project.tokens.select_related("maker__user"),
        "new": request.session.pop(f"new-link-{project.pk}", None),
        "is_local": request.get_host().startswith(("127.", "localhost", "[::1]")) and not site.PUBLIC_URL,
    }
    return render(request, "settings.html", context)


@project_view(Member.Role.OWNER)
def member(request: Request, project: Project, member_id: int) -> HttpResponse:
    found = get_object_or_404(project.members, pk=member_id)
    if request.method != "POST":
        return _confirm_removal(request, found)
    if request.POST.get("was", str(found.role)) != str(found.role):
        messages.error(request, f"Another owner has changed the role of {found.user.username}, so nothing was saved.")
        return redirect("settings", project.pk)
    role = None if "remove" in request.POST else _field(RoleForm(request.POST), "role")
    try:
        accounts.set_role(found, role)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("settings", project.pk)
    outcome = f"is now among the {role.label.lower()}s" if role else "is no longer a member"
    messages.success(request, f"{found.user.username} {outcome}.")
    left = found.user == request.user and role != Member.Role.OWNER
    return redirect("/") if left else redirect("settings", project.pk)


@project_view(Member.Role.OWNER)
@require_POST
def invite(request: Request, project: Project) -> HttpResponse:
    role = _field(RoleForm(request.POST), "role")
    return _issue(request, Invitation(project=project, role=role), "invitation")


@project_view(Member.Role.OWNER)
@require_POST
def add_token(request: Request, project: Project) -> HttpResponse:
    return _issue(request, Token(project=project), "reconcile")


@project_view(Member.Role.OWNER)
@require_POST
def withdraw_invitation(request: Request, project: Project, invitation_id: int) -> HttpResponse:
    project.invitations.filter(pk=invitation_id).delete()
    messages.success(request, "The invitation is withdrawn.")
    return redirect("settings", project.pk)


@project_view(Member.Role.OWNER)
def revoke_token(request: Request, project: Project, token_id: int) -> HttpResponse:
    if request.method != "POST":
        heading = f"Revoke the token “{get_object_or_404(project.tokens, pk=token_id)}”?"
        return _confirm(request, heading, "Its link stops working at once, and cannot be brought back.", "Revoke")
    project.tokens.filter(pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("settings", project.pk)


def _confirm_removal(request: Request, member: Member) -> HttpResponse:
    outcome = "invitations and tokens end, and the decisions stay. Only a new invitation leads back in."
    if member.user == request.user:
        return _confirm(request, "Leave this project?", f"Your {outcome}", "Leave")
    return _confirm(request, f"Remove {member.user.username}?", f"This member's {outcome}", "Remove")


def _confirm(request: Request, heading: str, outcome: str, action: str) -> HttpResponse:
    return render(request, "accounts/confirm.html", {"heading": heading, "outcome": outcome, "action": action})


def _issue(request: Request, grant: Invitation | Token, url_name: str) -> HttpResponse:
    """Make the link, for the settings page to show once. A repeated request finds its label taken."""
    grant.maker = request.member
    grant.label = _field(LabelForm(request.POST), "label")
    existing = grant.project.tokens.all() if isinstance(grant, Token) else accounts.open_invitations()
    if existing.filter(project=grant.project, label=grant.label).exists():
        messages.error(request, f"There is a link for {grant.label} already. End that one, or choose another name.")
        return redirect("settings", grant.project_id)
    link = absolute(request, reverse(url_name, args=[grant.issue()]))
    request.session[f"new-link-{grant.project_id}"] = {"kind": url_name, "label": grant.label, "link": link}
    return redirect(reverse("settings", args=[grant.project_id]) + f"#{url_name}")


def _field(form: forms.Form, name: str) -> Any:
    """The browser checks these fields itself, so a bad one needs no second showing of the form."""
    if not form.is_valid():
        raise BadRequest
    return form.cleaned_data[name]

"""Where an invitation leads: into the project, with a new account if need be."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from disambig import accounts
from disambig.errors import InputError
from disambig.models import Invitation
from disambig.models.secrets import digest_of
from disambig.views.accounts import BACKEND, dead_link


@login_not_required
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    found = accounts.open_invitations().filter(digest=digest_of(secret)).first()
    if found is None:
        return dead_link(request, "An invitation works once, within a week. Ask the project's owner for a new one.")
    if request.user.is_authenticated and accounts.adds_nothing(found, request.user):
        messages.info(request, f"You are a member already, so the invitation for {found.label} is still open.")
        return redirect("overview", found.project_id)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if request.method == "POST" and (request.user.is_authenticated or form.is_valid()):
        try:
            return _join(request, found, form)
        except InputError as error:
            return dead_link(request, str(error))
    return render(request, "accounts/invitation.html", {"invitation": found, "form": form})


def _join(request: HttpRequest, found: Invitation, form: "UserCreationForm[User]") -> HttpResponse:
    if request.user.is_authenticated:
        accounts.accept(found, request.user)
    else:
        user = form.save(commit=False)  # hashing is slow, so it stays outside the transaction
        with transaction.atomic():
            user.save()
            accounts.accept(found, user)
        login(request, user, BACKEND)
    messages.success(request, f"You have joined {found.project.name}.")
    return redirect("overview", found.project_id)

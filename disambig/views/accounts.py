"""Signing in, by link or by password, and choosing that password."""

from typing import Any

from axes.utils import reset
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from disambig import accounts
from disambig.views.access import Request

BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Letter case makes no difference, to the account or to the count of wrong passwords."""
        typed: str = self.cleaned_data["username"]
        return user.username if (user := accounts.named(typed)) else typed.lower()


sign_in = LoginView.as_view(template_name="accounts/sign_in.html", authentication_form=SignInForm)


@login_not_required
@require_GET
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    if user := accounts.redeem_sign_in(secret):
        login(request, user, BACKEND)
    elif not request.user.is_authenticated:
        return dead_link(request, "It signs in once, within a day. Start Person Index again for a new one.")
    return redirect("/")


def dead_link(request: HttpRequest, reason: str) -> HttpResponse:
    return render(request, "error.html", {"heading": "This link no longer works", "reason": reason}, status=403)


def password(request: Request) -> HttpResponse:
    form_class = PasswordChangeForm if request.user.has_usable_password() else SetPasswordForm
    form = form_class(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, f"Your password is set. Sign in with it as {request.user.username}.")
        return redirect("/")
    return render(request, "accounts/password.html", {"form": form})


class ResetPassword(PasswordResetConfirmView):
    """Where the link from `personindex account` leads."""

    template_name = "accounts/password.html"
    post_reset_login = True
    post_reset_login_backend = BACKEND
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        reset(username=form.user.username)
        return super().form_valid(form)

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not context["validlink"]:
            return dead_link(self.request, "It works once, within three days. Ask your administrator for a new one.")
        return super().render_to_response(context, **options)

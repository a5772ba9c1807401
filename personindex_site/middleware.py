"""What is done to every request and response."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def behind_tls_proxy(get_response: Handler) -> Handler:
    """Every request came through TLS, and the proxy alone may say from where, whichever WSGI server passes it on."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META["wsgi.url_scheme"] = "https"
        if request.META.get("REMOTE_ADDR") == settings.PROXY and (hops := request.headers.get("X-Forwarded-For")):
            request.META["REMOTE_ADDR"] = hops.rpartition(",")[2].strip()
        return get_response(request)

    return middleware


def private_pages(get_response: Handler) -> Handler:
    """Pages run only the app's own script and style, and no cache keeps the names in them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def no_null_characters(get_response: Handler) -> Handler:
    """PostgreSQL cannot hold them, or search for them."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "%00" in request.get_full_path():
            raise BadRequest
        return get_response(request)

    return middleware


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if request.headers.get("HX-Request"):  # htmx would follow a redirect, and take the sign-in page for success
            return HttpResponse("You are signed out. Reload the page to sign in.", "text/plain", status=401)
        return super().handle_no_permission(request, view_func)

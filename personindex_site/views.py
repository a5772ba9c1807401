"""The pages about the server itself."""

import sys

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import TooManyFilesSent
from django.db import Error, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from disambig.errors import is_disk_full
from disambig.models import Project

DISK_FULL = 507, "The server's disk is full", "Free some space and try again."
DATABASE_AWAY = 503, "The database is not answering", "It may be busy or restarting. Try again in a moment."
FAULT = 500, "Something went wrong", "The server's log records where."


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        Project.objects.exists()
    except Error:
        return JsonResponse({"status": "the database is not answering"}, status=503)
    return JsonResponse({"status": "ok"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not isinstance(exception, TooManyFilesSent):
        return defaults.bad_request(request, exception)
    most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
    reason = f"At most {most} can be sent at once. Send them in several goes, or in one zip file."
    return HttpResponse(render_to_string("error.html", {"heading": "Too many files", "reason": reason}), status=400)


def server_error(request: HttpRequest) -> HttpResponse:
    status, heading, advice = _diagnose(sys.exception())
    context = {"heading": heading, "reason": f"{advice} Your earlier decisions are safe."}
    if request.headers.get("HX-Request"):
        return HttpResponse(f"{heading}. {context['reason']}", "text/plain; charset=utf-8", status=status)
    return HttpResponse(render_to_string("error.html", context), status=status)  # no request: its user needs a query


def _diagnose(error: BaseException | None) -> tuple[int, str, str]:
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, OperationalError | InterfaceError):
        return FAULT if getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_ERROR" else DATABASE_AWAY
    return FAULT

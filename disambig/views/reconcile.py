"""The endpoints. The token is part of the address, since OpenRefine takes nothing but an address."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import unquote

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt

from disambig.errors import InputError
from disambig.models import Project
from disambig.models.secrets import digest_of
from disambig.reconcile.catalogue import Entity, Hit, catalogue
from disambig.reconcile.queries import BATCH_SIZE, LONGEST, PERSON, Query, TooMany, read_batch
from disambig.views.access import absolute

SUGGESTIONS = 20
CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "Content-Type, X-Requested-With"}


def endpoint(view: Callable[[HttpRequest, Project], HttpResponse]) -> Callable[..., HttpResponse]:
    """Open to pages of any origin: it reads no cookie, and the token alone decides."""

    @csrf_exempt
    @login_not_required
    @wraps(view)
    def guarded(request: HttpRequest, secret: str) -> HttpResponse:
        project = Project.objects.filter(tokens__digest=digest_of(secret)).first()
        try:
            response = view(request, project) if project else _refusal("The token is unknown or revoked.", 401)
        except InputError as error:
            response = _refusal(str(error), 413 if isinstance(error, TooMany) else 400)
        for header, value in CORS.items():
            response[header] = value
        return response

    return guarded


def _refusal(message: str, status: int) -> HttpResponse:
    return JsonResponse({"status": "error", "message": message}, status=status)


@endpoint
def reconcile(request: HttpRequest, project: Project) -> HttpResponse:
    batch = request.POST.get("queries", request.GET.get("queries"))
    if batch is not None:
        return JsonResponse(_results(project, read_batch(batch)))
    if request.method == "POST":
        raise InputError("Send the batch in the form field `queries`.")
    return JsonResponse(_manifest(request, project))


def _results(project: Project, queries: dict[str, Query]) -> dict[str, Any]:
    found = catalogue(project).look_up([query.text for query in queries.values()])
    return {
        key: {"result": [_candidate(hit) for hit in hits[: query.limit]]}
        for (key, query), hits in zip(queries.items(), found, strict=True)
    }


def _candidate(hit: Hit) -> dict[str, Any]:
    return _brief(hit.entity) | {"type": [PERSON], "score": round(100 * hit.probability, 1), "match": hit.sure}


def _brief(entity: Entity) -> dict[str, Any]:
    return {"id": entity.key, "name": entity.name, "description": entity.description}


def _manifest(request: HttpRequest, project: Project) -> dict[str, Any]:
    service = absolute(request, request.path.rstrip("/"))
    persons = absolute(request, reverse("persons", args=[project.pk]))
    return {
        "versions": ["0.2"],
        "name": f"{project.name} (Person Index)",
        "identifierSpace": persons,
        "schemaSpace": "https://schema.org/Person",
        "defaultTypes": [PERSON],
        "batchSize": BATCH_SIZE,
        "view": {"url": persons + "{{id}}/"},  # clients copy this into exports, so it holds no token
        "preview": {"url": service + "/preview?id={{id}}", "width": 400, "height": 150},
        "suggest": {"entity": {"service_url": service, "service_path": "/suggest"}},
    }


@endpoint
def suggest(request: HttpRequest, project: Project) -> HttpResponse:
    prefix, cursor = request.GET.get("prefix", "").strip()[:LONGEST], request.GET.get("cursor", "0")
    if not cursor.isdecimal() or len(cursor) > 9:
        raise InputError("`cursor` must be a number of suggestions to skip.")
    found, start = catalogue(project).starting_with(prefix), int(cursor)
    result = [_brief(entity) | {"notable": [PERSON]} for entity in found[start : start + SUGGESTIONS]]
    more = {"cursor": start + SUGGESTIONS} if len(found) > start + SUGGESTIONS else {}  # OpenRefine's "view more"
    return JsonResponse({"result": result, "prefix": prefix} | more)


@xframe_options_exempt
@endpoint
def preview(request: HttpRequest, project: Project) -> HttpResponse:
    persons = catalogue(project).by_key
    whole = unquote(request.META.get("QUERY_STRING", "").removeprefix("id="))  # OpenRefine 3.6 leaves & and + as is
    entity = persons.get(whole) or persons.get(request.GET.get("id", ""))
    response = HttpResponse(
        render_to_string("reconcile_preview.html", {"entity": entity}), status=200 if entity else 404
    )
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'self'; script-src 'self'"  # may be framed
    return response

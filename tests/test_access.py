"""Every URL, as a stranger, an outsider and each role. A new URL fails here until it is added to ACCESS."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse
from django.urls.converters import IntConverter, UUIDConverter

from disambig.models import Member

VIEWER, REVIEWER, OWNER = Member.Role
ANYONE, SIGNED_IN, SECRET = "anyone", "any signed-in user", "the holder of the secret in the URL"

# Who may use each URL. A pair gives the roles for GET and for POST.
ACCESS = {
    # Accounts
    "health": ANYONE,
    "sign_in": ANYONE,
    "sign_out": SIGNED_IN,
    "password": SIGNED_IN,
    "enter": SECRET,
    "reset_password": SECRET,
    "invitation": SECRET,
    # Projects and files
    "projects": SIGNED_IN,
    "files": (VIEWER, OWNER),
    "preview": OWNER,
    "table": (VIEWER, OWNER),
    "run": (VIEWER, REVIEWER),
    "delete_project": OWNER,
    # The index
    "overview": VIEWER,
    "persons": (VIEWER, REVIEWER),
    "person": (VIEWER, REVIEWER),
    "listed": (VIEWER, REVIEWER),
    "set_aside": (VIEWER, REVIEWER),
    "merge": REVIEWER,
    "rows": (VIEWER, REVIEWER),
    "exports": VIEWER,
    "download": VIEWER,
    # Questions and history
    "queue": (VIEWER, REVIEWER),
    "queue_status": VIEWER,
    "queue_search": VIEWER,
    "history": VIEWER,
    "undo": (VIEWER, REVIEWER),
    # Labels and evaluation
    "evaluation": (VIEWER, REVIEWER),
    "evaluation_progress": VIEWER,
    "disagreements": VIEWER,
    "start_audit": REVIEWER,
    "audit": (VIEWER, REVIEWER),
    "audit_others": REVIEWER,
    "discard_audit": OWNER,
    "decisions_csv": VIEWER,
    "labels_zip": VIEWER,
    # Authorities
    "authorities": VIEWER,
    "lookup_progress": VIEWER,
    "authority": REVIEWER,
    "switch_authority": OWNER,
    "look_up": REVIEWER,
    # Settings
    "settings": OWNER,
    "member": OWNER,
    "invite": OWNER,
    "withdraw_invitation": OWNER,
    "add_token": OWNER,
    "revoke_token": OWNER,
    # Reconciliation
    "reconcile": SECRET,
    "reconcile_suggest": SECRET,
    "reconcile_preview": SECRET,
}
METHODS = ["get", "post"]
IN_PROJECT = [name for name, who in ACCESS.items() if not isinstance(who, str)]


def patterns(resolver):
    for pattern in resolver.url_patterns:
        yield from patterns(pattern) if isinstance(pattern, URLResolver) else [pattern]


def parameters(name):
    """Those of each URL with this name."""
    return [pattern.pattern.converters for pattern in patterns(get_resolver()) if pattern.name == name]


def addresses(name, project_id):
    samples = {IntConverter: 987654, UUIDConverter: "00000000-0000-0000-0000-000000000000"}
    for converters in parameters(name):
        arguments = {key: samples.get(type(converter), "x") for key, converter in converters.items()}
        yield reverse(name, kwargs=arguments | ({"project_id": project_id} if "project_id" in arguments else {}))


def needed(name, method):
    return ACCESS[name][METHODS.index(method)] if isinstance(ACCESS[name], tuple) else ACCESS[name]


def test_every_url_is_covered():
    assert {pattern.name for pattern in patterns(get_resolver())} == set(ACCESS)


def test_every_url_of_a_project_asks_for_a_role():
    assert [name for name in ACCESS if any("project_id" in each for each in parameters(name))] == IN_PROJECT


@pytest.mark.parametrize("method", METHODS)
def test_a_stranger_sees_nothing(stranger, project, method):
    for name, who in ACCESS.items():
        for address in addresses(name, project.pk):
            response = getattr(stranger, method)(address)
            assert project.name not in response.text, name
            if who == SECRET:
                assert response.status_code in (401, 403, 405), name
            elif who != ANYONE:
                assert response.get("Location", "").startswith(reverse("sign_in")), name


@pytest.mark.parametrize("method", METHODS)
def test_an_outsider_cannot_tell_a_project_from_none(client_as, project, method):
    ask = getattr(client_as(None), method)
    for name in IN_PROJECT:
        for real, absent in zip(addresses(name, project.pk), addresses(name, project.pk + 1), strict=True):
            assert ask(real).status_code == ask(absent).status_code in (404, 405), name


def test_an_outsiders_own_pages_do_not_name_the_project(client_as, project):
    outsider = client_as(None)
    for name in ACCESS.keys() - IN_PROJECT:
        for address in addresses(name, None):
            assert project.name not in outsider.get(address).text, name


@pytest.mark.parametrize("name", IN_PROJECT)
@pytest.mark.parametrize("role", Member.Role)
def test_a_member_is_let_in_by_role(client_as, project, name, role):
    client = client_as(role)
    for method in METHODS:
        for address in addresses(name, project.pk):
            response = getattr(client, method)(address)
            if response.status_code != 405:
                assert response.wsgi_request.member.project == project
                assert (response.status_code == 403) == (role < needed(name, method)), method


@pytest.mark.parametrize("method", METHODS)
def test_a_viewer_changes_nothing(client_as, project, method):
    ask = getattr(client_as(VIEWER), method)
    for name in IN_PROJECT:
        for address in addresses(name, project.pk):
            with CaptureQueriesContext(connection) as queries:
                ask(address)
            assert not [query for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))], name

import pytest
from django.urls import reverse

from disambig import store
from disambig.models import Run

HTMX = {"HX-Request": "true"}


@pytest.fixture
def url(project):
    return reverse("run", args=[project.pk])


def page(client, project):
    return client.get(reverse("files", args=[project.pk])).text


def test_it_shows_the_stages_and_marks_the_current_one(client, project, url):
    project.runs.create(state="running", stage=store.STAGES[1])
    text = client.get(url, headers=HTMX).text
    assert f'class="passed">{store.STAGES[0]}' in text and f'aria-current="step">{store.STAGES[1]}' in text


def test_a_poll_replaces_nothing_until_something_changes(client, project, url):
    project.runs.create(state="running", stage=store.STAGES[1])
    stamp = client.get(url, headers=HTMX).context["progress"].stamp
    assert client.get(url, {"stamp": stamp}, headers=HTMX).status_code == 204


def test_the_page_reloads_when_the_run_ends(client, project, url):
    project.runs.create(state="done")
    assert client.get(url, headers=HTMX)["HX-Refresh"] == "true"


def test_a_run_that_follows_from_answers_is_not_shown(client, project):
    project.runs.create(learning=True)
    assert "run-progress" not in page(client, project)


def test_it_cancels(client, project, url):
    store.request_run(project)
    client.post(url, {"action": "cancel"})
    assert "was cancelled" in page(client, project)


def test_it_says_when_cancelling_came_too_late(client, project, url):
    project.runs.create(state="done")
    client.post(url, {"action": "cancel"})
    assert "had already finished" in page(client, project)


def test_a_failed_run_says_why_and_runs_again_once(client, project, url):
    project.runs.create(state="failed", error="No names were found.")
    assert "No names were found." in page(client, project)
    client.post(url, {"action": "start"})
    Run.objects.filter(state="queued").update(state="running")
    client.post(url, {"action": "start"})
    assert project.runs.count() == 2 and "No names were found." not in page(client, project)

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from disambig.models import Member, Scoring
from tests.labelling import answer_all, assign, audited, scored


@pytest.fixture
def url(project):
    return reverse("evaluation", args=[project.pk])


def test_it_says_what_to_do_without_an_index(client, url):
    assert "no index to measure" in client.get(url).text


def test_it_says_what_to_do_without_labels(asked, client, url):
    assert "No labels yet" in client.get(url).text


def test_a_worker_scores_the_chosen_methods(asked, client, url, work):
    answer_all(asked)
    for _ in range(2):
        page = client.post(url, {"method": ["paper", "keep"]}, follow=True)
    assert "Waiting to start" in page.text
    progress = reverse("evaluation_progress", args=[asked.project.pk])
    assert "HX-Refresh" not in client.get(progress)
    work()
    assert "HX-Refresh" in client.get(progress)
    assert Scoring.objects.count() == 1
    page = client.get(url)
    assert page.context["board"].names == ["Default, keep namesakes", "Paper"]
    assert "hard cases" in page.text and "Bulk answers and rules" in page.text


def test_it_needs_a_method_that_exists(asked, client, url):
    assert "Choose at least one method" in client.post(url, {"method": "magic"}, follow=True).text
    assert not Scoring.objects.exists()


def test_a_scoring_can_be_cancelled(asked, client, url):
    client.post(url, {"method": "default"})
    client.post(url, {"action": "cancel"})
    assert Scoring.objects.get().state == "cancelled"


def test_it_gives_the_reason_for_a_failure(asked, client, url):
    error = scored(asked).error
    assert error in client.get(url).text


def test_it_says_when_the_scores_are_out_of_date(asked, client, url):
    scored(answer_all(asked))
    assert "after this scoring" not in client.get(url).text
    assign(asked, "Victor Hall", "Victor Hall")
    assert "1 decision was made after this scoring" in client.get(url).text
    asked.upload(["Ann Lee"])
    assert "files have changed" in client.get(url).text


def test_a_viewer_reads_but_is_offered_no_start(asked, client_as, url):
    scored(answer_all(asked))
    page = client_as(Member.Role.VIEWER).get(url).text
    assert "B-cubed F" in page and "Score again" not in page and "Start an audit" not in page


def test_its_queries_do_not_grow(asked, client, url):
    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get(url)
        return len(made)

    assign(asked, "Victor Hall", "Victor Hall"), scored(asked), audited(asked)
    few = queries()
    scored(answer_all(asked), "default", "keep", "baseline"), audited(asked)
    assert queries() == few

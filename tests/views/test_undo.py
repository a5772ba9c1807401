import pytest
from django.urls import reverse

from disambig import store
from disambig.models import Member, Project


@pytest.fixture
def merge(asked):
    return store.merge(asked.origin(), [asked.person(name).key for name in ("Helen Ward", "Ellen Wood")])


def url(decision):
    return reverse("undo", args=[decision.project_id, decision.pk])


def confirm(asked):
    return store.confirm(asked.origin(), [asked.person("Helen Ward").key])


def test_it_undoes_and_goes_back(client, asked, merge):
    assert client.post(url(merge), {"next": "/there?page=2"}).url == "/there?page=2"
    assert asked.who("Ellen Wood")[0] == "Ellen Wood"


def test_it_goes_back_to_this_site_only(client, merge):
    assert client.post(url(merge), {"next": "//example.org/"}).url == reverse("history", args=[merge.project_id])


def test_it_first_shows_what_rests_on_the_decision(client, asked, merge):
    later = confirm(asked)
    assert list(client.post(url(merge), follow=True).context["later"]) == [later]
    assert asked.in_force() == [merge, later]


def test_it_undoes_those_too(client, asked, merge):
    client.post(url(merge), {"later": [confirm(asked).pk]})
    assert asked.in_force() == []


def test_it_undoes_nothing_if_more_rests_on_it_than_was_shown(client, asked, merge):
    shown = confirm(asked)
    store.edit(asked.origin(), {asked.person("Helen Ward").key: {"note": "new"}})
    client.post(url(merge), {"later": [shown.pk]})
    assert len(asked.in_force()) == 3


def test_it_undoes_once(client, merge):
    client.post(url(merge))
    assert "undone already" in client.post(url(merge), follow=True).text


def test_it_shows_the_cells_that_were_answered_for(client, asked):
    decision = store.not_a_person(asked.origin(), [asked.mention("Sullivan").ref])
    assert "<mark>Sullivan</mark>" in client.get(url(decision)).text


def test_it_knows_no_decision_of_another_project(client, owner, merge):
    other = Project.objects.create(name="Other")
    Member.objects.create(project=other, user=owner, role=Member.Role.OWNER)
    assert client.post(reverse("undo", args=[other.pk, merge.pk])).status_code == 404

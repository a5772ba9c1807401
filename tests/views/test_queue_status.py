import pytest
from django.urls import reverse

from disambig import store


@pytest.fixture
def poll(client, asked):
    context = client.get(reverse("queue", args=[asked.project.pk])).context
    query = {"since": context["since"], "stamp": context["stamp"]}
    return lambda: client.get(reverse("queue_status", args=[asked.project.pk]), query)


def test_it_sends_nothing_while_nothing_changes(poll):
    assert poll().status_code == 204


def test_it_says_what_the_engine_settled(poll, asked):
    store.not_a_person(asked.origin(), [asked.mention("Victor Hall").ref])  # see `with_doubts`
    assert "Updating the index" in poll().text
    asked.run()
    assert "settled 1 more question" in poll().text

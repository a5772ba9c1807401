import pytest
from django.urls import reverse

from disambig import store


@pytest.fixture
def found(client, asked):
    url, question = reverse("queue_search", args=[asked.project.pk]), asked.questions("ambiguous").first().key
    return lambda text: [
        one.person.name for one in client.get(url, {"q": text, "question": question}).context["options"]
    ]


def test_it_finds_anyone_by_the_starts_of_words(found):
    assert found("log SULL") == ["Logan Sullivan"]
    assert found("mar") == ["Peter Marsh"]
    assert found("arsh") == []


def test_candidates_come_before_the_more_mentioned(found, asked):
    store.edit(asked.origin(), {asked.person("Peter Marsh").key: {"name": "Peter Sully"}})
    assert found("sull")[2:] == ["Peter Sully"]


def test_an_empty_search_gives_the_candidates_as_they_now_stand(found, asked):
    keys = [asked.person(name).key for name in ("Logan Sullivan", "Arthur Sullivan")]
    assert sorted(found("")) == ["Arthur Sullivan", "Logan Sullivan"]
    store.merge(asked.origin(), keys)
    assert found("") == ["Logan Sullivan"]

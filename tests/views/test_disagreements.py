import pytest
from django.urls import reverse

from disambig import store
from disambig.quality import scoring
from tests.labelling import answer_all, scored


@pytest.fixture
def get(client, project):
    return lambda **query: client.get(reverse("disagreements", args=[project.pk]), query)


def verdicts(page):
    return [[(one.expert, one.method) for one in mentions] for _, mentions in page.context["found"]]


def test_it_leads_back_while_nothing_is_scored(get, project):
    assert get().url == reverse("evaluation", args=[project.pk])


def test_it_sets_the_answer_beside_the_methods(asked, get):
    scored(answer_all(asked))
    assert verdicts(get()) == [[("Not a person", "Renate Muller")]]
    assert verdicts(get(outcome="asks", statement="same")) == [
        [("Helen Ward", "Helen Ward"), ("Helen Ward", "Ellen Wood")]
    ]
    assert "letters.csv · row 18 · Names" in get().text


def test_bulk_answers_are_listed_apart_and_a_cut_list_says_so(asked, get, monkeypatch):
    monkeypatch.setattr(scoring, "KEPT", 1)
    scored(answer_all(asked))
    page = get(outcome="asks", bulk="1")
    assert [mentions[0][0] for mentions in verdicts(page)] == ["Arthur Sullivan"]
    assert "Only the first" in page.text


def test_an_address_from_an_older_scoring_still_shows_a_page(asked, get):
    scored(answer_all(asked))
    assert verdicts(get(method="paper", statement="gone", outcome="x", page="99")) == verdicts(get())


def test_namesakes_are_numbered(asked, get):
    store.split(asked.origin(), asked.person("Helen Ward").key, [asked.mention("Helen Ward").ref])
    scored(asked)
    assert verdicts(get()) == [[("Helen Ward (1)", "Helen Ward"), ("Helen Ward (2)", "Helen Ward")]]

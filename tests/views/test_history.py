import pytest
from django.urls import reverse

from disambig import store
from disambig.models import Member, Row
from disambig.views import history
from tests.asking import ROWS


@pytest.fixture
def listed(client, project):
    return lambda **query: list(client.get(reverse("history", args=[project.pk]), query).context["decisions"])


def assign(asked, nth=0):
    return store.assign(asked.origin(), [asked.mention("Sullivan", nth).ref], asked.person("Logan Sullivan").key)


def test_it_says_when_there_is_nothing(client, project):
    assert "No decisions yet" in client.get(reverse("history", args=[project.pk])).text


def test_it_pages_from_the_newest(asked, listed, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 2)
    made = [assign(asked, nth) for nth in range(3)]
    assert (listed(), listed(page=2)) == ([made[2], made[1]], [made[0]])


def test_it_marks_what_was_undone(asked, client):
    store.undo(asked.origin(), assign(asked).pk)
    assert "Undone by olga" in client.get(reverse("history", args=[asked.project.pk])).text


def test_it_lists_the_rules_in_force(asked, listed):
    rule = store.keep_rule(asked.origin(), store.Scope("Sullivan"), asked.person("Logan Sullivan").key)
    store.confirm(asked.origin(), [asked.person("Helen Ward").key])
    assert listed(show="rules") == [rule]
    store.undo(asked.origin(), rule.pk)
    assert listed(show="rules") == []


def test_it_lists_the_decisions_whose_row_has_gone(asked, listed):
    assign(asked)
    lost = assign(asked, 2)
    keys = list(Row.objects.order_by("id").values_list("key", flat=True))
    asked.upload([names for names, _ in ROWS[:4]], keys[:4])
    assert listed(show="gone") == [lost]


def test_a_persons_history_includes_those_merged_into_them(asked, listed):
    kept, merged = (asked.person(name).key for name in ("Helen Ward", "Ellen Wood"))
    made = [store.confirm(asked.origin(), [merged]), store.merge(asked.origin(), [kept, merged])]
    assign(asked)
    assert listed(person=kept) == made[::-1]


def test_a_viewer_gets_no_undo(asked, client_as):
    assign(asked)
    assert "formaction" not in client_as(Member.Role.VIEWER).get(reverse("history", args=[asked.project.pk])).text

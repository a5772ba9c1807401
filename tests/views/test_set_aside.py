from dataclasses import replace

import pytest
from django.urls import reverse

from disambig import store
from disambig.engine import propose as engine
from disambig.engine.names import SetAside, Span


@pytest.fixture
def address(sheet, monkeypatch):
    """Whatever the reader makes of it, "42" is taken for a firm."""
    propose = engine.propose

    def setting_aside(*arguments, **more):
        proposal, spans = propose(*arguments, **more), (Span(0, 1, 0, 0, 2), Span(0, 2, 0, 12, 14))
        return replace(
            proposal, mentions=replace(proposal.mentions, set_aside=(SetAside("42", "organisation", spans),))
        )

    monkeypatch.setattr(engine, "propose", setting_aside)
    return reverse("set_aside", args=[sheet.upload(["Ida Lang", "42", "Helen Ward; 42"]).project.pk])


def test_it_lists_each_text_once_with_its_count_and_a_cell(client, address):
    page = client.get(address)
    assert [(one.text, one.kind, one.size) for one, _ in page.context["lines"]] == [("42", "organisation", 2)]
    assert "<mark>42</mark>" in page.text
    assert client.get(address, {"q": "ida"}).context["lines"] == []


def test_one_click_makes_it_a_person_until_that_is_undone(client, address, sheet):
    assert client.post(address, {"text": "42"}, follow=True).context["lines"] == []
    assert sheet.person("42").mentions == 2
    store.undo(sheet.origin(), sheet.in_force()[0].pk)
    assert len(client.get(address).context["lines"]) == 1

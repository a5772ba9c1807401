import pytest
from django.urls import reverse
from playwright.sync_api import expect

from disambig import store


@pytest.fixture
def address(asked):
    keys = {name: asked.person(name).key for name in ("Arthur Sullivan", "Logan Sullivan", "Helen Ward")}
    store.seed(
        asked.origin(), {key: {"note": "staff"} for key in keys.values()} | {"17": {"name": "Ida Lang"}}, "staff"
    )
    return reverse("listed", args=[asked.project.pk])


@pytest.fixture
def lines(client, address):
    return lambda **query: {line.person.name: line for line in client.get(address, query).context["lines"]}


def test_it_gives_each_member_the_spellings_linked_and_those_proposed(lines):
    helen, arthur = lines()["Helen Ward"], lines()["Arthur Sullivan"]
    assert helen.spellings == [("Helen Ward", 2)]
    assert [(one.text, one.size, one.probability) for one in helen.proposals] == [("Ellen Wood", 1, 0.4)]
    assert [(one.text, one.size) for one in arthur.proposals] == [("Sullivan", 3)]


def test_it_lists_the_members_with_no_mention(lines):
    assert list(lines(show="none")) == ["Ida Lang"]
    assert list(lines(show="proposed", q="ward")) == ["Helen Ward"]


def test_ticked_proposals_are_accepted_in_one_decision(page, address, asked):
    page.goto(address + "?show=proposed")
    page.get_by_label("Ellen Wood").check()
    page.get_by_role("row", name="Sullivan, Logan").get_by_role("checkbox").check()
    page.get_by_role("button", name="Accept ticked").click()
    expect(page.get_by_role("heading", name="Nothing more is proposed")).to_be_visible()
    assert (asked.who("Ellen Wood")[0], asked.who("Sullivan", 2)) == ("Helen Ward", ("Logan Sullivan", "confirmed"))
    assert len(asked.in_force()) == 2


def test_one_spelling_is_not_accepted_for_two_members(client, address, lines, asked):
    both = {f"for:{line.person.key}": line.proposals[0].value for line in lines(q="sullivan").values()}
    assert "two members" in client.post(address, both, follow=True).text
    assert len(asked.in_force()) == 1


def test_a_spelling_is_proposed_for_each_member_whom_it_may_well_be(client, sheet):
    names = ["Arthur Sullivan", "Logan Sullivan", "Martha Sullivan", "Irene Sullivan"]
    sheet.upload([*names, "Sullivan"])
    store.seed(sheet.origin(), {sheet.person(name).key: {"note": "staff"} for name in names}, "staff")
    lines = client.get(reverse("listed", args=[sheet.project.pk]), {"show": "proposed"}).context["lines"]
    assert {line.person.name: [one.text for one in line.proposals] for line in lines} == {
        name: ["Sullivan"] for name in names
    }

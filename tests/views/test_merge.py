import pytest
from django.urls import reverse

from tests.views.test_persons import CELLS


@pytest.fixture
def compare(client, sheet):
    """Tick these persons and press Merge."""
    address = reverse("persons", args=[sheet.upload(CELLS).project.pk])
    return lambda *names: client.post(
        address, {"action": "merge", "key": [sheet.person(name).key for name in names]}, follow=True
    )


def test_it_shows_the_persons_and_offers_the_most_mentioned_name(compare, sheet):
    page = compare("Peter Novak", "Helen Ward", "Zoé Thibault")
    assert [side.person.name for side in page.context["items"]] == ["Helen Ward", "Peter Novak", "Zoé Thibault"]
    assert page.context["keep"] == sheet.person("Helen Ward").key
    assert sheet.in_force() == []


def test_the_chosen_name_stays(client, compare, sheet):
    address = compare("Peter Novak", "Helen Ward").redirect_chain[-1][0]
    person = client.post(address, {"keep": sheet.person("Peter Novak").key}, follow=True).context["person"]
    assert (person.name, person.mentions) == ("Peter Novak", 3)
    assert sheet.run().who("Ward, Helen")[0] == "Peter Novak"


def test_it_says_why_one_person_cannot_be_merged(compare):
    assert "at least two" in compare("Peter Novak").text

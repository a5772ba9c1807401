from django.urls import reverse

from disambig import store
from disambig.models import Member, Person

CELLS = ["Arthur Sullivan", "Logan Sullivan; Helen Ward", "Sullivan", ""]


def overview(client, project):
    return client.get(reverse("overview", args=[project.pk]))


def test_it_asks_an_empty_project_for_files(client, project):
    assert "no tables yet" in overview(client, project).text


def test_it_counts_cells_mentions_persons_and_questions(client, sheet):
    page = overview(client, sheet.upload(CELLS).project).context
    assert (page["generation"].cells, page["counts"].mentions, page["counts"].persons, page["open"]) == (3, 4, 3, 1)


def test_it_leads_from_questions_to_confirming_to_exporting(client, sheet):
    project = sheet.upload(CELLS).project
    assert "Next: answer the questions" in overview(client, project).text
    store.cannot_be_known(sheet.origin(), [sheet.mention("Sullivan").ref])
    assert "Confirm 3 persons" in overview(client, project).text
    store.confirm(sheet.origin(), Person.objects.values_list("key", flat=True))
    assert "Next: export the index" in overview(client, project).text


def test_the_wrong_links_expected_are_what_the_confidences_leave(sheet):
    mentions = sheet.upload([*CELLS, "Ward", "H. Ward"]).export()[1]
    expected = sum(1 - mention.confidence for mention in mentions if mention.status == "linked")
    assert 0 < round(sheet.generation.doubt, 6) == round(expected, 6)


def test_it_sends_a_viewer_to_the_persons(client_as, sheet):
    assert "Browse the index" in overview(client_as(Member.Role.VIEWER), sheet.upload(CELLS).project).text


def test_it_estimates_no_errors_for_a_method_without_probabilities(client, sheet):
    address = reverse("overview", args=[sheet.upload(["Helen Ward", "Peter Novak"]).project.pk])
    assert "to the wrong person" in client.get(address).text
    sheet.project.method = "baseline"
    sheet.project.save(update_fields=["method"])
    assert "to the wrong person" not in client.get(address).text


def test_an_empty_index_leads_to_the_files_and_not_to_an_export(client, sheet):
    store.remove(sheet.upload(["Helen Ward"]).origin(), [sheet.person("Helen Ward").key])
    page = overview(client, sheet.project).text
    assert "The index is empty" in page and "Next: export" not in page

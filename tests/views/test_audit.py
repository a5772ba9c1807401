import pytest
from django.apps import apps
from django.urls import reverse
from django.utils.html import strip_tags
from django.utils.timezone import now

from disambig import jobs, store
from disambig.evaluation.measures import b_cubed
from disambig.models import Audit, Decision, Draw, FrozenMention, FrozenPerson, Member
from disambig.uploads.deleting import delete_project
from tests.labelling import answer_all, audited, carried_out, keys, labels_of, scored

# The second "Ann Lee" is someone else, "Tom Hill" is "Victor Hall", and "Mary Shaw" is a ship.
HUMANS = [("Ann Lee", 1), ("Ann Lee", 2), ("Ann Lee", 1), ("Tom Hill", 3), *[("Victor Hall", 3)] * 2, ("Mary Shaw", 0)]


@pytest.fixture
def audit(sheet):
    return audited(sheet.upload([text for text, _ in HUMANS]))


@pytest.fixture
def url(audit):
    return reverse("audit", args=[audit.project_id, audit.pk])


def human(mention):
    return HUMANS[mention.row.number - 2][1]


def check_next(client, url):
    """As an expert who knows the truth."""
    draw = client.get(url).context["draw"]
    same = [one.pk for one in FrozenMention.objects.all() if human(one) == human(draw.mention)]
    others = [one.pk for one in draw.audit.persons.all() if set(one.members) & set(same)]
    form = {"number": draw.number, "same": same, "other": others, "not_a_person": "" if human(draw.mention) else "1"}
    client.post(url, form)
    return form


def test_a_worker_freezes_the_index_once_for_a_request(asked, client, work):
    start = reverse("start_audit", args=[asked.project.pk])
    client.post(start, {"size": 50, "token": "t"})
    page = client.post(start, {"size": 50, "token": "t"}, follow=True)
    assert "Freezing the index" in page.text
    work()
    audit = Audit.objects.get()
    assert audit.size == audit.mentions == len(asked.export()[1]) == audit.draws.count()


@pytest.mark.parametrize("size", ["", "7", "x"])
def test_it_needs_one_of_the_sizes(asked, client, size):
    assert "how many" in client.post(reverse("start_audit", args=[asked.project.pk]), {"size": size}, follow=True).text


def test_an_index_without_mentions_gives_the_reason(sheet):
    store.not_a_person(sheet.upload(["Ann Lee"]).origin(), [sheet.mention("Ann Lee").ref])
    assert "no mentions" in audited(sheet).error


def test_an_ambiguous_mention_goes_with_its_first_candidate(asked):
    first = next(one for one in asked.export()[1] if one.text == "Sullivan").candidates[0]
    draw = audited(asked).draws.get(mention__row__number=4)
    assert keys(asked, draw.person.name) == [first]


def test_checking_every_mention_gives_the_true_b_cubed(audit, client, url):
    for _ in HUMANS:
        check_next(client, url)
    audit.refresh_from_db()
    true = b_cubed([who for _, who in HUMANS[:-1]], [text for text, _ in HUMANS], [(at, at) for at in range(6)])
    for found, value in zip((audit.estimate["precision"], audit.estimate["recall"]), true, strict=True):
        assert found["low"] < found["value"] == pytest.approx(value)
    page = client.get(url).text
    assert "The audit is complete" in page and "95% interval" in page and "7 checks found a fault" in page


def test_checks_and_labels_never_mix(audit, client, url, sheet):
    store.keep_apart(sheet.origin(), *keys(sheet, "Tom Hill", "Victor Hall"))
    before = labels_of(sheet), sheet.export()
    assert Audit.objects.get().estimate == {}
    check_next(client, url)
    assert (labels_of(sheet), sheet.export()) == before
    assert Decision.objects.count() == Audit.objects.get().checked == 1


def test_it_outlasts_answers_runs_and_uploads(sheet, client):
    audit = audited(sheet.upload(["Ann Lee"] * 2, Place=["Lund", "Lund"]))
    store.not_a_person(sheet.origin(), [sheet.mention("Ann Lee").ref])
    sheet.run().upload(["Bo Berg"])
    for generation in sheet.project.generations.filter(live=False):
        store.discard(generation)
    page = client.get(reverse("audit", args=[sheet.project.pk, audit.pk]))
    assert [one.text for one in page.context["own"].mentions] == ["Ann Lee"]
    assert strip_tags(page.text).count("Lund") == 2


def test_undo_brings_the_same_mention_back(audit, client, url):
    form = check_next(client, url)
    page = client.post(url, {"undo": form["number"]}, follow=True)
    assert (page.context["draw"].number, page.context["audit"].estimate) == (1, {})


def test_a_repeated_check_counts_once_and_a_colleagues_is_not_overwritten(audit, client, client_as, url):
    form = check_next(client, url)
    assert "already" not in client.post(url, form, follow=True).text
    assert "olga has checked mention 1 already" in client_as(Member.Role.REVIEWER).post(url, form, follow=True).text
    assert Audit.objects.get().checked == 1


def test_two_reviewers_get_different_mentions_and_none_is_skipped(audit, client, client_as, url):
    colleague = client_as(Member.Role.REVIEWER)
    assert [one.get(url).context["draw"].number for one in (colleague, client, colleague)] == [1, 2, 1]
    for _ in HUMANS[1:]:
        check_next(client, url)
    assert "Other reviewers have the last" in client.get(url).text
    Draw.objects.update(claimed_until=now())
    assert client.get(url).context["draw"].number == 1


def test_an_earlier_check_stands_until_the_new_one_is_saved(audit, client, client_as, url):
    check_next(client, url)
    colleague, before = client_as(Member.Role.REVIEWER), Audit.objects.get().estimate
    colleague.post(url, {"undo": 1})
    seen = colleague.get(url, {"again": 1}).context["draw"].checked.isoformat()
    assert (Audit.objects.get().estimate, Draw.objects.get(number=1).user.username) == (before, "olga")
    colleague.post(url, {"number": 1, "replaces": seen, "not_a_person": "1"})
    assert (Audit.objects.get().checked, Draw.objects.get(number=1).user) == (1, colleague.user)
    assert "That check stands" in client.post(url, {"number": 1, "replaces": seen}, follow=True).text


def test_a_fault_leads_to_its_person_and_says_why_recall_is_whole(audit, sheet, client, client_as, url):
    draw, stray = audit.draws.filter(person__name="Victor Hall").first(), audit.persons.get(name="Tom Hill")
    client.post(url, {"number": draw.number, "other": stray.pk, "same": [*draw.person.members, *stray.members]})
    page = client_as(Member.Role.VIEWER).get(url)
    assert page.context["audit"].estimate["recall"]["value"] == 1
    assert "do not lower recall" in page.text
    assert reverse("person", args=[audit.project_id, *keys(sheet, "Victor Hall")]) in page.text


def test_similar_names_are_offered(sheet):
    audit = audited(sheet.upload(["Daniel Meyer", "Daniela Meyer", "Tom Hill"]))
    (similar,) = audit.draws.get(person__name="Daniel Meyer").similar
    assert audit.persons.get(pk=similar).name == "Daniela Meyer"


def test_a_search_keeps_who_was_picked_with_the_ticks(audit, client):
    victor, draw = audit.persons.get(name="Victor Hall"), audit.draws.get(person__name="Tom Hill")
    form = {"number": draw.number, "q": "ann", "other": victor.pk, "same": victor.members[0]}
    page = client.post(reverse("audit_others", args=[audit.project_id, audit.pk]), form)
    assert [side.person.name for side in page.context["others"]] == ["Ann Lee", "Victor Hall"]
    assert [f'name="same" value="{id}" checked' in page.text for id in victor.members] == [True, False]


def test_a_viewer_sees_the_result_and_no_form(audit, client, client_as, url):
    check_next(client, url)
    page = client_as(Member.Role.VIEWER).get(url).text
    assert "provisional" in page and "Save and go on" not in page and "Check again" not in page


def test_a_discarded_audit_is_cleared_away(audit, client, url):
    client.post(reverse("discard_audit", args=[audit.project_id, audit.pk]))
    assert client.get(url).status_code == 404
    jobs.recover()
    assert not any(model.objects.exists() for model in (Audit, Draw, FrozenPerson, FrozenMention))


def test_a_repeated_attempt_starts_afresh(audit):
    audit.draws.all().delete()
    Audit.objects.update(state="queued")
    assert carried_out(audit).draws.count() == FrozenMention.objects.count() == len(HUMANS)


def test_deleting_the_project_leaves_nothing(asked, storage):
    scored(answer_all(asked)), audited(asked)
    delete_project(asked.project)
    assert [model for model in apps.get_app_config("disambig").get_models() if model.objects.exists()] == []

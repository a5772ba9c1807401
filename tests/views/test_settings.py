from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from disambig.models import Invitation, Member, Project, Token

VIEWER, REVIEWER, OWNER = Member.Role
ACCOUNT = {"username": "ann", "password1": "violet ledger 41", "password2": "violet ledger 41"}


@pytest.fixture
def post(client, project):
    return lambda url, *ids, **data: client.post(reverse(url, args=[project.pk, *ids]), data, follow=True)


@pytest.fixture
def link(post):
    return post("invite", label="Ann", role=REVIEWER).context["new"]["link"]


def test_a_new_name_starts_no_run(post, project):
    post("settings", name="Diaries", method="default", namesakes="auto")
    project.refresh_from_db()
    assert project.name == "Diaries"
    assert not project.runs.exists()


def test_a_new_method_starts_a_run(post, project):
    post("settings", name="Letters", method="baseline", namesakes="auto")
    project.refresh_from_db()
    assert (project.method, project.runs.count()) == ("baseline", 1)


def test_a_stale_form_leaves_another_owners_change(page, project):
    page.goto(reverse("settings", args=[project.pk]))
    Project.objects.update(method="baseline")
    page.get_by_label("Name", exact=True).fill("Diaries")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert list(Project.objects.values_list("name", "method")) == [("Diaries", "baseline")]


def test_a_stale_role_is_refused(post, client_as, project):
    member = project.members.get(user=client_as(REVIEWER).user)
    assert "Another owner" in post("member", member.pk, role=VIEWER, was=VIEWER).text
    assert project.members.get(pk=member.pk).role == REVIEWER


def test_a_members_look_at_an_invitation_leaves_it_open(link, client):
    assert "still open" in client.post(link, follow=True).text
    assert Invitation.objects.exists()


def test_removing_and_revoking_ask_first(page, post, client_as, project):
    client_as(VIEWER)
    post("add_token", label="OpenRefine")
    page.goto(reverse("settings", args=[project.pk]))
    for action, things, left in (("Remove", project.members, 1), ("Revoke", project.tokens, 0)):
        page.get_by_role("link", name=action).click()
        expect(page.get_by_role("heading", name=action)).to_be_visible()
        assert things.count() == left + 1
        page.get_by_role("button", name=action).click()
        expect(page.get_by_role("heading", name="Settings")).to_be_visible()
        assert things.count() == left


def test_it_refuses_an_unknown_method(post):
    assert "method" in post("settings", name="Letters", method="magic", namesakes="auto").context["form"].errors


def test_an_invitation_makes_one_account_and_is_not_used_up_by_a_look(link, stranger, project):
    assert "Join Letters" in stranger.get(link).text
    stranger.post(link, ACCOUNT)
    assert project.members.get(user=get_user(stranger)).role == REVIEWER
    assert Client().post(link, ACCOUNT | {"username": "bob"}).status_code == 403
    assert not User.objects.filter(username="bob").exists()


def test_a_taken_name_leaves_the_invitation_open(link, stranger):
    assert "already exists" in stranger.post(link, ACCOUNT | {"username": "Olga"}).text
    assert Invitation.objects.exists()


@pytest.mark.parametrize(("before", "after"), [(None, REVIEWER), (VIEWER, REVIEWER), (OWNER, OWNER)])
def test_an_account_joins_and_never_loses_rank(link, client_as, project, before, after):
    guest = client_as(before)
    guest.post(link)
    assert project.members.get(user=guest.user).role == after


def test_an_invitation_ends_after_a_week(link, stranger):
    Invitation.objects.update(created=timezone.now() - timedelta(days=8))
    assert stranger.get(link).status_code == 403


def test_an_invitation_can_be_withdrawn(link, post, stranger):
    post("withdraw_invitation", Invitation.objects.get().pk)
    assert stranger.get(link).status_code == 403


def test_a_link_is_shown_once_and_a_repeated_request_makes_no_second(link, post):
    assert link not in post("invite", label="Ann", role=REVIEWER).text
    assert Invitation.objects.count() == 1


def test_a_role_is_changed_and_a_member_removed(post, client_as, project):
    member = project.members.get(user=client_as(VIEWER).user)
    post("member", member.pk, role=REVIEWER)
    assert project.members.get(pk=member.pk).role == REVIEWER
    post("member", member.pk, remove="")
    assert project.members.count() == 1


@pytest.mark.parametrize("change", [{"role": VIEWER}, {"remove": ""}])
def test_the_last_owner_stays(post, project, change):
    assert "needs an owner" in post("member", project.members.get().pk, **change).text
    assert project.members.get().role == OWNER


def test_a_former_owners_invitations_and_tokens_end(link, post, client_as, project, owner):
    post("add_token", label="OpenRefine")
    client_as(OWNER).post(reverse("member", args=[project.pk, project.members.get(user=owner).pk]), {"role": VIEWER})
    assert (Invitation.objects.count(), Token.objects.count()) == (0, 0)


def test_a_colleague_is_invited_in_the_browser_and_markup_stays_text(page, project):
    label = "<img src=x> {{ 7 }}"
    page.goto(reverse("settings", args=[project.pk]))
    page.get_by_label("Invite someone").fill(label)
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label(f"The link for {label}").input_value()
    page.context.clear_cookies()
    page.goto(link)
    for name, value in ACCOUNT.items():
        page.locator(f"[name={name}]").fill(value)
    page.get_by_role("button", name="Create an account and join").click()
    expect(page.get_by_text("You have joined Letters.")).to_be_visible()

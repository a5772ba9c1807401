from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from disambig import accounts
from disambig.errors import InputError
from disambig.models import SignInLink

PASSWORD = "violet ledger 41"
NEW = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def sign_in(name, password=PASSWORD, address="127.0.0.1"):
    return Client(REMOTE_ADDR=address).post(reverse("sign_in"), {"username": name, "password": password}).status_code


def choose_password(client, path):
    client.post(client.get(path).url, NEW)


def test_a_link_signs_the_first_account_in_once(owner, stranger):
    path = accounts.sign_in_path()
    stranger.get(path)
    assert get_user(stranger) == owner
    assert stranger.get(path).url == "/"
    assert Client().get(path).status_code == 403


def test_a_link_is_void_after_a_day_or_a_newer_link(stranger):
    first, second = accounts.sign_in_path(), accounts.sign_in_path()
    assert stranger.get(first).status_code == 403
    SignInLink.objects.update(created=timezone.now() - timedelta(hours=25))
    assert stranger.get(second).status_code == 403


def test_the_lone_user_sets_a_password_and_then_needs_it_to_change_it(client):
    assert sign_in("olga", "") == 200
    assert client.post(reverse("password"), NEW).status_code == 302
    assert sign_in("olga") == 302
    assert "old_password" in client.post(reverse("password"), NEW).context["form"].errors


def test_it_refuses_a_weak_password(client):
    assert "too short" in client.post(reverse("password"), dict.fromkeys(NEW, "violet")).text


def test_an_administrator_makes_an_account_whose_link_works_once(stranger):
    path = accounts.password_path("ann")
    choose_password(stranger, path)
    assert get_user(stranger).username == "ann"
    assert sign_in("ann") == 302
    assert Client().get(path).status_code == 403


def test_it_refuses_a_bad_account_name(db):
    with pytest.raises(InputError, match="valid username"):
        accounts.password_path("ann lee")


def test_five_wrong_passwords_lock_that_address_out_until_a_reset(stranger):
    User.objects.create_user("ann", password=PASSWORD)
    assert [sign_in("ann", "wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert sign_in("ann") == 429
    assert sign_in("ann", address="127.0.0.2") == 302
    choose_password(stranger, accounts.password_path("ann"))
    assert sign_in("ann") == 302


def test_letter_case_matters_neither_to_signing_in_nor_to_the_lockout(db):
    User.objects.create_user("Ann", password=PASSWORD)
    assert sign_in("aNN") == 302
    assert [sign_in(name, "wrong") for name in ("ann", "Ann", "ANN", "aNn", "anN")][-1] == 429


def test_a_try_during_a_lockout_does_not_restart_it(db):
    User.objects.create_user("ann", password=PASSWORD)
    for _ in range(5):
        sign_in("ann", "wrong")
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=14))
    assert sign_in("ann") == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=2))
    assert sign_in("ann") == 302


def test_a_disabled_account_is_signed_out_and_its_links_are_void(client, stranger):
    path = accounts.password_path("olga")
    accounts.disable("olga")
    assert not get_user(client).is_authenticated
    assert stranger.get(path).status_code == 403
    assert accounts.sign_in_path() is None


def test_htmx_is_told_of_a_lapsed_session_and_not_redirected(stranger):
    assert stranger.post(reverse("password"), headers={"HX-Request": "true"}).status_code == 401

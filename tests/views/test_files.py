from django.urls import reverse

from disambig.models import Member
from disambig.sheets import limits
from disambig.uploads import steps
from tests.uploading import file


def page(client, project):
    return client.get(reverse("files", args=[project.pk])).text


def test_it_says_what_to_do_without_tables(client, project):
    assert "Drop in a spreadsheet" in page(client, project)


def test_it_lists_each_table_once_with_its_last_change(uploader, client, project):
    uploader.take(name="may.csv")
    uploader.take(uploader.rows()[1:], name="june.csv")
    text = page(client, project).partition("Latest changes")[0]
    assert "june.csv" in text and "0 new, 0 changed, 1 gone" in text and "may.csv" not in text


def test_it_leads_back_to_a_preview_that_was_left(uploader, client, project):
    uploader.send()
    assert reverse("preview", args=[project.pk, uploader.upload.pk]) in page(client, project)


def test_only_owners_are_offered_changes(uploader, client_as, project):
    uploader.take()
    text = page(client_as(Member.Role.REVIEWER), project)
    assert "letters.csv" in text and "Drop" not in text and "Remove" not in text


def test_it_asks_for_a_file(uploader):
    assert "Choose a file first" in uploader.send(files=[]).text


def test_a_repeated_request_makes_one_upload(uploader, project):
    uploader.send(token="t")
    uploader.send(token="t")
    assert project.uploads.count() == 1


def test_a_file_past_the_limit_is_refused_and_never_kept(uploader, monkeypatch, storage):
    monkeypatch.setattr(steps, "MAX_BYTES", 10)
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    assert "larger than the limit" in uploader.send(file()).text
    assert storage() == []

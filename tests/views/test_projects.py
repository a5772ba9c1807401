import pytest
from django.urls import reverse

from disambig.models import Member, Project, Question, Upload
from tests.uploading import Uploader, file

pytestmark = pytest.mark.usefixtures("storage")


def test_it_lists_the_users_projects_and_no_others(client, sheet):
    sheet.upload(["John Smith", "Jane Smith", "J. Smith"])
    Project.objects.create(name="Somebody else's")
    response = client.get("/")
    assert [(one.project.name, one.rows, one.questions) for one in response.context["members"]] == [("Letters", 3, 1)]


def test_files_make_a_project_named_after_the_first(client, owner):
    response = client.post("/", {"files": [file(name="Tenants 1921.csv")]})
    member = Member.objects.get()
    assert (member.project.name, member.user, member.role) == ("Tenants 1921", owner, Member.Role.OWNER)
    assert response.url == reverse("preview", args=[member.project_id, Upload.objects.get().pk])


def test_a_name_alone_makes_an_empty_project(client):
    assert client.post("/", {"name": " Deeds "}).url == reverse("files", args=[Project.objects.get(name="Deeds").pk])


def test_it_asks_for_a_name_or_a_file(client):
    assert "Choose a file" in client.post("/", follow=True).text
    assert not Project.objects.exists()


def test_a_repeated_request_makes_one_project_and_one_upload(client):
    assert len({client.post("/", {"token": "t", "files": [file()]}).url for _ in range(2)}) == 1
    assert (Project.objects.count(), Upload.objects.count()) == (1, 1)


def test_other_files_from_the_same_page_are_not_taken_for_a_repeat(client):
    for name in ("a.csv", "b.csv"):
        client.post("/", {"token": "t", "files": [file(name=name)]})
    assert Project.objects.count() == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "a.csv: the file is empty"),
        ("a.xlsx", b"PK\x03\x04 and no more", "damaged"),
        ("a.csv", b'Name,Year\nAnn Lee,1\n"Bob Ray,2\nCy Young,3\n', "opens in line 3"),
    ],
)
def test_a_bad_file_names_its_cause_and_leaves_nothing(client, storage, name, content, cause):
    assert cause in client.post("/", {"files": [file(content, name)]}, follow=True).text
    assert (Project.objects.count(), Upload.objects.count(), storage()) == (0, 0, [])


def test_the_sample_has_person_columns_context_and_a_question_in_every_queue(client):
    client.post("/", {"sample": "1"})
    uploader = Uploader(client, Project.objects.get())
    uploader.add()
    (table,) = uploader.tables()
    assert [one.header for one in table.columns if one.role == "people"] == ["From", "To", "Also mentioned"]
    assert client.get("/").context["members"][0].questions > 0
    assert set(Question.objects.values_list("queue", flat=True)) == set(Question.Queue)


def test_discarding_the_only_file_leaves_no_project(client, storage):
    assert client.post(client.post("/", {"files": [file()]}).url, {"discard": ""}).url == "/"
    assert (Project.objects.count(), storage()) == (0, [])


def test_discarding_keeps_a_project_with_another_upload_or_table(client):
    preview = client.post("/", {"files": [file()]}).url
    uploader = Uploader(client, Project.objects.get())
    uploader.send()
    client.post(preview, {"discard": ""})
    uploader.add()
    uploader.send()
    uploader.post({"discard": ""})
    assert len(uploader.tables()) == 1


def test_too_many_files_are_refused_with_the_limit(client):
    response = client.post("/", {"files": [file(name=f"{at}.csv") for at in range(101)]})
    assert (response.status_code, "At most 100" in response.text, Project.objects.count()) == (400, True, 0)

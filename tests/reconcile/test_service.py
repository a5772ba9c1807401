import json

import pytest
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from disambig import store
from disambig.models import Member, Project, Token

NAMES = ["John Smith", "Jane Smith", "Smith, John", "María Gómez", "Arthur Sullivan", "Anna Bullock", "Tina Turner"]


class Service:
    def __init__(self, project):
        self.url = reverse("reconcile", args=[Token(project=project, maker=project.members.get(), label="x").issue()])
        self.client = Client(enforce_csrf_checks=True)

    def get(self, path="", **parameters):
        return self.client.get(self.url + path, parameters)

    def post(self, batch):
        return self.client.post(self.url, {"queries": batch if isinstance(batch, str) else json.dumps(batch)})

    def ask(self, text, **fields):
        results = self.post({"q0": {"query": text, **fields}}).json()["q0"]["result"]
        return [(result["name"], result["match"]) for result in results]

    def suggest(self, prefix, **parameters):
        return [result["name"] for result in self.get("/suggest", prefix=prefix, **parameters).json()["result"]]


@pytest.fixture
def service(sheet, project):
    sheet.upload(NAMES)
    return Service(project)


def test_the_manifest_leads_to_the_other_endpoints_and_to_the_persons_page(service, sheet, client):
    response = service.get()
    manifest, key = response.json(), sheet.person("Jane Smith").key
    assert manifest["versions"] == ["0.2"]
    assert response["Access-Control-Allow-Origin"] == "*"
    assert "Jane Smith" in service.client.get(manifest["preview"]["url"].replace("{{id}}", key)).text
    assert "Jane Smith" in service.client.get("".join(manifest["suggest"]["entity"].values()), {"prefix": "jan"}).text
    assert "Jane Smith" in client.get(manifest["view"]["url"].replace("{{id}}", key)).text
    assert service.url not in manifest["view"]["url"] + manifest["identifierSpace"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("John Smith", "John Smith"),
        ("SMITH, JOHN", "John Smith"),
        ("Maria Gomez", "María Gómez"),
        ("Dr. Arthur Sullivan", "Arthur Sullivan"),
        ("A. Sullivan", "Arthur Sullivan"),
        ("Sullivan Arthur", "Arthur Sullivan"),
    ],
)
def test_an_unambiguous_name_matches(service, text, name):
    assert service.ask(text)[0] == (name, True)


@pytest.mark.parametrize("text", ["J. Smith", "Smith"])
def test_an_ambiguous_name_lists_its_candidates_and_matches_none(service, text):
    assert sorted(service.ask(text)) == [("Jane Smith", False), ("John Smith", False)]


def test_a_limit_does_not_make_a_name_unambiguous(service):
    assert [match for _, match in service.ask("J. Smith", limit=1)] == [False]


@pytest.mark.parametrize("text", ["Sullivan", "Arthur", "Arthur Sulivan", "Art Sullivan"])
def test_a_name_that_may_be_someone_elses_is_no_match(service, text):
    assert service.ask(text)[0] == ("Arthur Sullivan", False)


@pytest.mark.parametrize("text", ["Peter Jones", "", "   ", "12", "\x00", "\ud800", "Smith " * 5000])
def test_anything_else_finds_nobody(service, text):
    assert service.ask(text) == []


@pytest.mark.parametrize(
    "text", ["Arthur Sullivan and Jane Smith", "Arthur Sullivan; Jane Smith", "A. Sullivan / Jane Smith"]
)
def test_a_cell_with_two_people_is_no_match(service, text):
    assert not any(match for _, match in service.ask(text))


@pytest.mark.parametrize(
    ("listed", "asked"),
    [
        ("Mrs. Thomas Hardy", "Mr. Thomas Hardy"),
        ("Mr. Thomas Hardy", "Mrs. Thomas Hardy"),
        ("Thomas Hardy", "Mrs. Thomas Hardy"),
        ("Mrs. Thomas Hardy", "Thomas Hardy"),
        ("Robert Brown", "Robert Brown & Sons"),
        ("Robert Brown", "Robert Brown Ltd"),
        ("Otto Brandt", "Otto Brandt & Söhne"),
        ("Robert Brown", "Robert Brown (Jr.)"),
        ("Robert Brown", "Robert Brown and Company"),
    ],
)
def test_a_wife_a_son_or_a_firm_is_no_match_for_the_man(sheet, project, listed, asked):
    sheet.upload([listed, "Jane Smith"])
    service = Service(project)
    assert not any(match for _, match in service.ask(asked))
    assert service.ask(listed)[0][1]


@pytest.mark.parametrize(
    "name", ["Friedrich II. von Preußen", "Queen Victoria", "Moritz, Kurfürst von Sachsen", "Louis XIV"]
)
def test_a_rulers_exact_name_matches(sheet, project, name):
    sheet.upload([name, "Jane Smith", "Friedrich Wilhelm I. von Preußen", "Louis XV"])
    key = sheet.export()[1][0].person_id
    (shown,) = (person.name for person in sheet.export()[0] if person.person_id == key)
    assert Service(project).ask(shown)[0] == Service(project).ask(name)[0] == (shown, True)


def test_namesakes_are_no_match(service, sheet):
    store.split(sheet.origin(), sheet.person("John Smith").key, spellings=["Smith, John"])
    assert service.ask("John Smith")[:2] == [("John Smith", False)] * 2


def test_a_merge_shows_at_once_for_the_old_name_and_the_old_id(service, sheet):
    kept, merged = sheet.person("Tina Turner").key, sheet.person("Anna Bullock").key
    assert service.ask(merged) == [("Anna Bullock", True)]
    store.merge(sheet.origin(), [kept, merged])
    assert service.ask(merged) == service.ask("Bullock, Anna") == [("Tina Turner", True)]
    assert "Tina Turner" in service.get("/preview", id=merged).text


def test_an_identifier_finds_its_person(service, sheet):
    store.edit(sheet.origin(), {sheet.person("Jane Smith").key: {"identifiers": ["staff:0071"]}})
    assert service.ask("staff:0071") == service.ask("Staff: 0071") == [("Jane Smith", True)]


def test_only_persons_are_served(service):
    assert service.ask("John Smith", type="Person") == service.ask("John Smith", type=["Place", "Person"]) != []
    assert service.ask("John Smith", type="Place") == []


def test_a_batch_may_come_by_get(service):
    batch = {"a": {"query": "Jane Smith"}, "b": {"properties": [{"pid": "p", "v": 1}]}}
    assert service.get(queries=json.dumps(batch)).json() == service.post(batch).json()


@pytest.mark.parametrize(
    "batch", ["{", "[]", "[" * 5000, {"q": 1}, {"q": {}}, {"q": {"query": 7}}, {"q": {"query": "x", "limit": 0}}]
)
def test_a_malformed_batch_is_refused(service, batch):
    assert service.post(batch).status_code == 400


def test_a_batch_over_the_stated_size_is_refused(service):
    size = service.get().json()["batchSize"]
    assert service.post({at: {"query": "x"} for at in range(size + 1)}).status_code == 413


def test_it_suggests_by_the_start_of_any_word_and_by_id(service, sheet):
    assert service.suggest("smi j") == ["John Smith", "Jane Smith"]
    assert service.suggest("smi", cursor=1) == ["Jane Smith"]
    assert service.suggest("gome") == service.suggest(sheet.person("María Gómez").key) == ["María Gómez"]
    assert service.suggest("mith") == service.suggest("") == []


def test_a_token_sees_only_its_own_project(service, sheet, owner):
    other = Project.objects.create(name="Other")
    Member.objects.create(project=other, user=owner, role=Member.Role.OWNER)
    empty = Service(other)
    assert empty.ask("John Smith") == empty.suggest("smith") == []
    assert empty.get("/preview", id=sheet.person("John Smith").key).status_code == 404


def test_a_token_from_the_settings_works_until_it_is_revoked(client, stranger, project):
    link = client.post(reverse("add_token", args=[project.pk]), {"label": "Refine"}, follow=True).context["new"]["link"]
    assert stranger.get(link).status_code == 200
    client.post(reverse("revoke_token", args=[project.pk, Token.objects.get().pk]))
    assert stranger.get(link).status_code == 401


def test_a_page_of_another_origin_can_query_it_and_frame_the_preview(page, live_server, service, sheet):
    name, key = "<b>Jane</b> Smith", sheet.person("Jane Smith").key
    store.edit(sheet.origin(), {key: {"name": name}})
    url = live_server.url + service.url
    page.goto(live_server.url.replace("localhost", "127.0.0.1") + "/static/app.css")  # a page with no policy
    assert page.evaluate("url => fetch(url).then(response => response.json())", url)["versions"] == ["0.2"]
    page.set_content(f'<iframe src="{url}/preview?id={key}"></iframe>')
    expect(page.frame_locator("iframe").get_by_role("heading")).to_have_text(name)
    page.errors[:] = [error for error in page.errors if "404" not in error]  # the stand-in page has no icon


def test_the_link_works_with_a_slash_at_its_end(service):
    assert service.get("/").json() == service.get().json()
    assert service.client.post(service.url + "/", {"queries": "{}"}).json() == {}


def test_suggestions_say_where_to_go_on(sheet, project):
    store.seed(
        sheet.origin(), {f"s{at}": {"name": f"Ann Lee{'abcde'[at % 5] * (at // 5 + 1)}"} for at in range(25)}, ""
    )
    service = Service(project)
    first = service.get("/suggest", prefix="ann").json()
    rest = service.get("/suggest", prefix="ann", cursor=first["cursor"]).json()
    assert len({one["id"] for one in first["result"] + rest["result"]}) == 25
    assert "cursor" not in rest


def test_an_id_that_a_client_does_not_escape_leads_to_its_own_person(page, service, sheet):
    names = {"A": "Ann Lee", "A#1": "Tom Berg", "#2": "Ida Quill", "A&B+C": "Bo Orr"}
    store.seed(sheet.origin(), {key: {"name": name} for key, name in names.items()}, "staff.csv")
    manifest = service.get().json()
    for key, name in names.items():
        for template in (manifest["preview"]["url"], manifest["view"]["url"]):
            page.goto(template.replace("http://testserver", "").replace("{{id}}", key), wait_until="commit")
            expect(page.get_by_role("heading", level=1)).to_have_text(name)
    page.errors[:] = [error for error in page.errors if "404" not in error and "favicon" not in error]

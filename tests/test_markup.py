"""Markup, template syntax and a formula, in every place where users' text gets in, on every screen in Chromium."""

import csv
import io
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from django.urls import resolve, reverse
from playwright.sync_api import expect

from disambig import store
from disambig.models import Column, Row, Token
from tests import asking, labelling
from tests.uploading import as_csv, file

HOSTILE = """="'><x-y x-y>{{"qzx"|upper}}"""  # short, so that no screen cuts it off
SCREENS = {
    *("projects", "overview", "files", "table", "preview", "persons", "person", "exports", "queue", "history"),
    *("undo", "evaluation", "disagreements", "audit", "settings", "delete_project", "password", "reconcile_preview"),
    *("rows", "listed"),
}
DOWNLOADS = ("download", "decisions_csv", "labels_zip")
TELLING = ("show", "queue", "question", "outcome")  # other parameters lead to the same screen whatever their value


@pytest.fixture
def hostile(asked, uploader, owner, project):
    owner.username = project.name = HOSTILE
    owner.save()
    project.save()
    names, centres = zip(*asking.ROWS, (HOSTILE, "9000"), strict=True)
    asked.upload(names, **{HOSTILE: [HOSTILE + centre for centre in centres]})
    project.tables.update(file=HOSTILE + ".csv", sheet=HOSTILE)
    Column.objects.filter(header="Names").update(header=HOSTILE + "Names")
    asked.run()
    by, column = asked.origin(), asked.mention("Sullivan").column
    store.add_mention(by, Row.objects.order_by("id").last().key, column.key, 0, len(HOSTILE))
    store.new_person(by, [asked.mention(HOSTILE).ref], HOSTILE)
    labelling.assign(asked, "Sullivan", "Logan Sullivan")
    store.defer(by, asked.questions("ambiguous").first().key, HOSTILE)
    store.seed(by, {HOSTILE: {"name": HOSTILE + " listed"}}, HOSTILE)
    more = {"other_names": [HOSTILE], "identifiers": [f"{HOSTILE}:{HOSTILE}"], "note": HOSTILE}
    keys = labelling.keys(asked, "Logan Sullivan", "Helen Ward", "Peter Marsh")
    store.edit(by, {key: more | {"name": f"{HOSTILE} {at}"} for at, key in enumerate(keys)})
    labelling.scored(asked, "default", "baseline")
    labelling.audited(asked)
    uploader.send(file(as_csv([[HOSTILE, "Ann Lee"]] * 3, [HOSTILE, "Owner"]), HOSTILE + ".csv"))
    uploader.send(file(as_csv([[HOSTILE] * 3], ["person_id", "name", "note"]), HOSTILE + ".csv"), content="people")
    return asked


def stays_text(page):
    """Whether the page shows the text. It must not have become an element, been evaluated or been escaped twice."""
    assert page.locator("x-y, [x-y]").count() == 0, page.url
    text = page.evaluate("document.documentElement.textContent")
    assert not [sign for sign in ("QZX", "&lt;", "&quot;", "&#x27;") if sign in text], page.url
    return HOSTILE in text


def screen_of(address):
    parts = urlsplit(address)
    query = sorted((name, value if name in TELLING else "") for name, value in parse_qsl(parts.query))
    return parts.path, str([one for one in query if one[0] != "since"])


def test_it_stays_text_on_every_screen_and_in_every_download(page, hostile, project, client):
    secret = Token(project=project, maker=project.members.get(), label=HOSTILE).issue()
    preview = f"{reverse('reconcile_preview', args=[secret])}?{urlencode({'id': HOSTILE})}"
    waiting, seen, showing = ["/", preview], set(), set()
    while waiting:
        address = waiting.pop(0)
        name = resolve(urlsplit(address).path).url_name
        if screen_of(address) in seen or (len(seen) > 40 and name in showing - {"queue", *DOWNLOADS, "preview"}):
            continue
        seen.add(screen_of(address))
        if name not in DOWNLOADS:
            assert page.goto(address).ok, address
            showing |= {name} if stays_text(page) else set()
            waiting += page.evaluate("[...document.links].filter(a => a.host == location.host).map(a => a.href)")
        elif ".csv" in address:
            rows = csv.reader(io.StringIO(client.get(address).getvalue().decode("utf-8-sig")))
            assert not [cell for row in rows for cell in row if cell.startswith("=")], address
            showing.add(name)
    assert showing >= SCREENS | {"download", "decisions_csv"}


def test_it_stays_text_in_searches_and_messages(page, hostile, project):
    page.goto(reverse("persons", args=[project.pk]))
    page.get_by_role("searchbox").fill(HOSTILE + " nobody")
    expect(page.get_by_role("heading", name=HOSTILE + " nobody")).to_be_visible()
    assert stays_text(page)
    page.goto(reverse("queue", args=[project.pk]) + "?queue=ambiguous")
    page.get_by_role("searchbox", name="Search for a person").fill(HOSTILE + " listed")
    expect(page.locator("#options li")).to_have_count(1)
    assert stays_text(page)
    page.locator("#options button").click()
    expect(page.locator("#last")).to_contain_text(HOSTILE)
    page.keyboard.press("u")
    expect(page.locator("#messages")).to_contain_text(HOSTILE)
    assert stays_text(page)

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from disambig.models import Audit, Draw, Scoring
from disambig.quality.checking import stored_check
from tests.labelling import answer_all, audited, carried_out, scored


def press(page, key):
    """Press a key, and wait for the next mention."""
    page.locator("#asked").evaluate("heading => heading.dataset.old = ''")
    page.keyboard.press(key)
    expect(page.locator("#asked:not([data-old])")).to_be_focused()
    expect(page.locator(".htmx-added, .htmx-settling, .htmx-request")).to_have_count(0)


def open_audit(page, sheet):
    """Its draw is cut down to two of the six mentions of "Peter Marsh"."""
    audit = audited(sheet)
    audit.draws.exclude(pk__in=[draw.pk for draw in audit.draws.filter(person__name="Peter Marsh")[:2]]).delete()
    Audit.objects.update(size=2)
    page.goto(reverse("audit", args=[sheet.project.pk, audit.pk]))
    expect(page.locator("#asked")).to_be_focused()


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    expect(page.locator(".other")).to_contain_text(text)
    expect(page.locator(".htmx-added, .htmx-request")).to_have_count(0)
    page.keyboard.press("Enter")


def test_an_audit_is_done_without_the_mouse(page, asked):
    open_audit(page, asked)
    press(page, "x")
    press(page, "u")
    page.keyboard.press("2")
    search(page, "Helen")
    for key in ("6", "Tab", "Space"):
        page.keyboard.press(key)
    press(page, "Enter")
    press(page, "x")
    expect(page.get_by_role("heading", name="The audit is complete")).to_be_visible()
    first, second = (stored_check(draw.found) for draw in Draw.objects.all())
    assert (first.own, first.others, second.is_person) == ((5, 5, 4), ((2, 2, 1),), False)


def test_scores_appear_when_the_worker_is_done_and_lead_to_the_disagreements(page, asked):
    page.goto(reverse("evaluation", args=[answer_all(asked).project.pk]))
    page.get_by_role("button", name="Score").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    carried_out(Scoring.objects.get())
    page.get_by_role("link", name="1 differs").first.click()
    expect(page.locator("mark")).to_have_text("Renate Muller")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(page, asked, scheme):
    def check():
        assert [(one["id"], one["nodes"][0]["html"]) for one in Axe().run(page).response["violations"]] == []

    page.emulate_media(color_scheme=scheme)
    open_audit(page, asked)
    search(page, "Helen")
    for key in "26":
        page.keyboard.press(key)
    check()
    press(page, "Enter")
    press(page, "x")
    check()
    scored(answer_all(asked), "default", "baseline")
    for name in ("evaluation", "disagreements"):
        page.goto(reverse(name, args=[asked.project.pk]))
        check()

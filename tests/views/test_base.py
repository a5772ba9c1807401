from django.urls import reverse
from playwright.sync_api import expect


def test_the_sign_in_page_loads_under_the_content_security_policy(page):
    response = page.goto("/sign-in/")
    assert "default-src 'self'" in response.headers["content-security-policy"]
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def post(page, path):
    page.evaluate("path => { htmx.ajax('POST', path, {source: 'main', swap: 'none'}).catch(() => {}) }", path)


def test_it_says_that_a_request_was_not_saved_until_one_is(page):
    page.goto("/sign-in/")
    page.context.set_offline(True)
    post(page, "/sign-in/")
    expect(page.get_by_role("alert")).to_contain_text("Not saved. The server did not answer.")
    page.context.set_offline(False)
    post(page, "/sign-in/")
    expect(page.locator("#failure")).to_be_hidden()
    page.errors.clear()


def test_it_gives_the_reason_for_a_refusal(page):
    page.goto("/sign-in/")
    post(page, "/nowhere/")
    expect(page.get_by_role("alert")).to_contain_text("Not saved. The page does not exist")
    page.errors.clear()


def test_the_second_half_of_a_double_click_does_not_answer_the_next_question(page, asked):
    page.goto(reverse("queue", args=[asked.project.pk]) + "?queue=ambiguous")
    page.get_by_role("button", name="Not a person").click()
    expect(page.locator("#last")).to_be_visible()  # the server is quicker than the finger
    page.get_by_role("button", name="Not a person").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.wait_for_timeout(500)
    assert len(asked.in_force()) == 1

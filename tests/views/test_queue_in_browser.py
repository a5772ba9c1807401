import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from disambig import store
from disambig.models import Decision


@pytest.fixture
def visit(page, asked):
    return lambda query="", name="queue": page.goto(f"{reverse(name, args=[asked.project.pk])}?{query}")


def answer(page, key):
    """Press a key, and wait for the next question."""
    page.locator("#asked").evaluate("heading => heading.dataset.old = ''")
    page.keyboard.press(key)
    expect(page.locator("#asked:not([data-old])")).to_be_focused()
    expect(page.locator(".htmx-added, .htmx-settling")).to_have_count(0)


def test_a_queue_is_cleared_without_the_mouse(page, visit, asked):
    visit("queue=ambiguous")
    answer(page, "x")
    answer(page, "u")
    page.keyboard.press("/")
    page.keyboard.type("logan")
    expect(page.locator(".options li")).to_have_count(1)
    page.keyboard.press("Enter")
    answer(page, "1")
    page.keyboard.press("n")
    page.keyboard.type("Mary Sullivan")
    answer(page, "Enter")
    page.keyboard.press("m")
    page.keyboard.type("ask Ann")
    answer(page, "Enter")
    expect(page.get_by_role("heading", name="This queue is clear")).to_be_visible()
    assert [asked.who("Sullivan", nth)[0] for nth in range(3)] == ["Logan Sullivan", "Mary Sullivan", None]
    assert asked.questions("ambiguous", "deferred").get().note == "ask Ann"
    page.keyboard.press("q")
    expect(page.locator("#asked")).to_have_text("Are these the same person?")
    answer(page, "d")
    assert Decision.objects.last().kind == "keep apart"


def test_keys_widen_an_answer_and_keep_it_as_a_rule(page, visit):
    visit("queue=ambiguous")
    page.keyboard.press("w")
    expect(page.locator(".preview:visible")).to_contain_text("This mention and 1 more")
    page.keyboard.press("r")
    answer(page, "1")
    assert Decision.objects.get().details["value"] == "4058"


def test_enter_on_a_scope_answers_nothing(page, visit):
    visit("queue=ambiguous")
    page.get_by_label("this mention", exact=True).press("Enter")
    answer(page, "k")
    assert Decision.objects.get().kind == "cannot be known"


def test_selected_text_becomes_a_mention_after_emoji_and_line_ends(page, visit):
    visit("queue=leftovers&name=77")
    select = "cell => getSelection().setBaseAndExtent(cell.firstChild, 9, cell.firstChild, 11)"
    page.locator(".the-cell .cell").evaluate(select)
    expect(page.locator("[data-selected]")).to_have_text("Selected “42”.")
    page.keyboard.press("a")
    expect(page.locator("#add [name=near]")).to_have_value("7")
    answer(page, "Enter")
    assert Decision.objects.get().anchors[0][3:5] == [7, 9]


def test_mentions_move_between_the_sides_of_a_split(page, visit, asked):
    visit("queue=namesakes")
    page.keyboard.press("2")
    page.get_by_label("Move row 13 to the other side").press("Enter")
    expect(page.locator("[data-count]")).to_have_text(["4", "2"])
    answer(page, "d")
    owners = [asked.mention("Peter Marsh", nth).group.person for nth in range(6)]
    assert [owner == owners[0] for owner in owners] == [True, True, True, True, False, False]


def test_a_filter_leaves_the_focus_in_its_field(page, visit):
    visit()
    page.keyboard.press("f")
    page.keyboard.type("wood")
    expect(page.locator("#asked")).to_have_text("Are these the same person?")
    expect(page.get_by_label("Filter by name")).to_be_focused()


def test_the_counts_follow_a_run_and_the_question_stays(page, visit, asked):
    visit("queue=duplicates")
    store.not_a_person(asked.origin(), [asked.mention("Victor Hall").ref])  # see `with_doubts`
    asked.run()
    expect(page.locator("#status")).to_contain_text("The answers settled 1 more question")
    answer(page, "s")
    assert asked.who("Ellen Wood")[0] == "Helen Ward"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(page, visit, asked, scheme):
    def check():
        found = Axe().run(page).response["violations"]
        assert [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")] == []

    page.emulate_media(color_scheme=scheme)
    for query in ("queue=duplicates", "queue=namesakes", "name=77", "name=renate", "name=nobody", "queue=ambiguous"):
        visit(query)
        check()
    answer(page, "k")
    for key in "we?":
        page.keyboard.press(key)
        check()
        page.keyboard.press("Escape")
    visit(name="history")
    check()
    page.locator(".log a").click()
    check()


def test_a_merge_keeps_the_name_that_was_chosen(page, asked):
    page.goto(reverse("queue", args=[asked.project.pk]) + "?queue=duplicates")
    expect(page.locator("#answer .primary")).to_have_count(0)  # at 40%, neither answer is the default
    page.keyboard.press("n")
    page.keyboard.press("s")
    expect(page.locator("#last")).to_be_visible()
    assert asked.who("Helen Ward")[0] == "Ellen Wood"


def test_a_question_about_persons_can_be_answered_with_not_a_person(page, asked):
    for queue, name in (("duplicates", "Ellen Wood"), ("namesakes", "Peter Marsh")):
        page.goto(reverse("queue", args=[asked.project.pk]) + f"?queue={queue}")
        page.keyboard.press("x")
        expect(page.locator("#last")).to_have_text(f"{name} is not a person")


def test_a_refused_dialog_comes_back_with_what_was_typed(page, asked):
    page.goto(reverse("queue", args=[asked.project.pk]) + "?queue=ambiguous")
    page.keyboard.press("e")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("The name as it stands").fill("Sulivan")
    dialog.get_by_label("First").fill("Arthur")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("does not hold “Sulivan”")
    expect(dialog.get_by_label("First")).to_have_value("Arthur")

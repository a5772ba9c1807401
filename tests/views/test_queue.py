import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.timezone import now

from disambig import store
from disambig.models import Claim, Decision, Member
from tests.asking import ROWS

HTMX = {"HX-Request": "true"}


class Screen:
    """The queue's page as one user has it."""

    def __init__(self, client, project, **query):
        self.client, self.url, self.query = client, reverse("queue", args=[project.pk]), query
        self.response = client.get(self.url, query)

    card = property(lambda self: self.response.context.get("card"))
    text = property(lambda self: self.response.text)
    counts = property(lambda self: {tab["name"]: tab["count"] for tab in self.response.context["tabs"]})

    def form(self):
        found = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', self.text.split("<dialog")[0])
        form = {}
        for name, value in found:
            form.setdefault(name, []).append(unescape(value))
        return form

    def send(self, choice=None, **fields):
        data = self.form() | fields | ({"choice": choice} if choice else {})
        query = {name: value for name, value in self.query.items() if name != "mention"}
        self.response = self.client.post(self.url, data, headers=HTMX, query_params=query)
        return self


@pytest.fixture
def screen(client, asked):
    return lambda queue="", client=client, **query: Screen(client, asked.project, queue=queue, **query)


def logan(asked):
    return asked.person("Logan Sullivan").key


def test_it_counts_each_queue(screen):
    assert screen().counts == {"": 8, "ambiguous": 3, "duplicates": 1, "namesakes": 1, "leftovers": 3, "deferred": 0}


def test_it_asks_first_what_gains_most(screen, asked):
    gains = [screen().card.question.gain, *(one.gain for one in screen().response.context["up_next"])]
    assert len(gains) == 8
    assert gains == sorted(gains, reverse=True)


@pytest.mark.parametrize(
    ("query", "count"),
    [({"name": "SULL"}, 3), ({"name": "wood"}, 1), ({"file": "letters.csv"}, 8), ({"column": "Centre"}, 0)],
)
def test_it_filters(screen, query, count):
    assert screen(**query).counts[""] == count


def test_it_says_what_to_do_without_a_file(client, project):
    assert "Add a file" in Screen(client, project).text


def test_an_answer_is_for_one_mention_and_brings_the_next(screen, asked):
    page = screen("ambiguous")
    first = page.card.question.key
    page.send(person=logan(asked))
    assert page.card.question.key != first
    assert page.counts["ambiguous"] == 2
    assert asked.who("Sullivan") == ("Logan Sullivan", "confirmed")


def test_a_decision_records_its_queue_and_what_was_shown(screen, asked):
    page = screen("ambiguous")
    odds = [[one.person.key, one.probability] for one in page.card.options]
    page.send("cannot be known")
    decision = Decision.objects.get()
    assert (decision.kind, decision.queue, decision.shown["candidates"]) == ("cannot be known", "ambiguous", odds)
    assert len(odds) == 2


def test_it_makes_a_new_person(screen, asked):
    screen("ambiguous").send("new person", name="Mary Sullivan")
    assert asked.who("Sullivan") == ("Mary Sullivan", "confirmed")


def test_a_wider_scope_is_one_decision_with_one_undo(screen, asked):
    page = screen("ambiguous")
    assert [(one.header, one.count, len(one.preview)) for one in page.card.offers] == [("Centre", 2, 1), ("", 3, 2)]
    page.send(person=logan(asked), scope="0")
    assert [asked.who("Sullivan", nth)[1] for nth in range(3)] == ["confirmed", "confirmed", "ambiguous"]
    assert page.send(undo=Decision.objects.get(batch=2).pk).counts["ambiguous"] == 3


def test_a_wider_scope_skips_what_is_answered(screen, asked):
    store.assign(asked.origin(), [asked.mention("Sullivan", 2).ref], asked.person("Arthur Sullivan").key)
    page = screen("ambiguous")
    assert page.card.offers[-1].count == 2
    page.send(person=logan(asked), scope=len(page.card.offers) - 1)
    assert asked.who("Sullivan", 2) == ("Arthur Sullivan", "confirmed")


def test_a_rule_answers_for_later_rows(screen, asked):
    screen("ambiguous").send(person=logan(asked), scope="0", rule="on")
    names, centres = zip(*ROWS, ("Sullivan", "4058"), strict=True)
    assert asked.upload(names, Centre=centres).who("Sullivan", 3) == ("Logan Sullivan", "linked")


def test_a_rule_needs_a_listed_person(screen):
    assert "A rule can only name" in screen("ambiguous").send("not a person", scope="0", rule="on").text
    assert not Decision.objects.exists()


def test_undo_brings_the_question_back(screen, asked):
    page = screen("duplicates")
    key = page.card.question.key
    assert page.send("same").card is None
    assert page.send(undo=page.response.context["last"].pk).card.question.key == key


def test_a_deferred_question_keeps_its_note_and_can_be_answered(screen):
    assert screen("duplicates").send("later", note="ask <b>Ann</b>").counts["deferred"] == 1
    page = screen("deferred")
    assert "ask &lt;b&gt;Ann&lt;/b&gt;" in page.text
    assert page.send("different").counts["deferred"] == 0


def test_deferring_again_moves_on(screen):
    screen("ambiguous").send("later").send("later")
    page = screen("deferred")
    assert page.card.question.key != page.send("later").card.question.key


def test_a_merge_keeps_the_more_mentioned_person(screen, asked):
    screen("duplicates").send("same")
    assert asked.who("Ellen Wood")[0] == "Helen Ward"


def test_a_further_match_can_be_chosen_instead(screen, asked):
    page = screen("duplicates")
    page.send(person=page.card.also[0].person.key)
    assert asked.who("Ellen Wood")[0] == "Peter Marsh"


def test_a_long_shot_that_was_passed_over_is_not_asked(screen, asked):
    page = screen("duplicates").send("different")
    asked.run()
    assert screen("duplicates").card is None
    assert page.send(undo=Decision.objects.get().pk).card.sides[0].person.name == "Helen Ward"


def test_persons_who_share_an_identifier_are_asked_about(screen, asked):
    keys = [asked.person(name).key for name in ("Arthur Sullivan", "Victor Hall")]
    store.edit(asked.origin(), {key: {"identifiers": ["GND:123"]} for key in keys})
    asked.run()
    page = screen("duplicates", name="victor")
    assert "both have the identifier GND:123" in page.text
    page.send("different")
    asked.run()
    assert screen("duplicates", name="victor").card is None


def test_it_accepts_a_split_as_proposed(screen, asked):
    screen("namesakes").send("different")
    assert Decision.objects.get().summary.endswith("with 2 of 6 mentions")


def test_it_accepts_a_split_with_mentions_moved(screen, asked):
    refs = [asked.mention("Peter Marsh", nth).ref for nth in range(6)]
    screen("namesakes").send("different", stays=[refs[3]], leaves=[refs[0], refs[5]])
    owners = [asked.mention("Peter Marsh", nth).group.person for nth in range(6)]
    assert [owner == owners[0] for owner in owners] == [True, False, False, False, True, True]


def test_it_refuses_a_split(screen, asked):
    assert screen("namesakes").send("same").counts["namesakes"] == 0
    assert Decision.objects.get().kind == "keep whole"


@pytest.mark.parametrize(("choice", "kind"), [("right", "add a mention"), ("not a person", "not a person")])
@pytest.mark.parametrize("name", ["77", "victor"])
def test_leftover_text_stays_answered(screen, asked, name, choice, kind):
    screen("leftovers", name=name).send(choice)
    asked.run()
    assert screen("leftovers", name=name).card is None
    assert Decision.objects.get().kind == ("assign" if (name, choice) == ("victor", "right") else kind)


def test_it_adds_the_text_nearest_to_the_selection(screen):
    screen("leftovers", name="77").send("add", text="42", near=7)
    assert Decision.objects.get().anchors[0][3:5] == [7, 9]


def test_added_text_may_span_a_line_end(screen):
    screen("leftovers", name="77").send("add", text="42 42")
    assert Decision.objects.get().anchors[0][3:5] == [3, 9]


def test_it_adds_only_text_that_is_in_the_cell(screen):
    page = screen("leftovers", name="77").send("add", text="Ann")
    assert "The cell does not hold" in page.text
    assert page.card.text == "77"


def test_it_renames_a_garbled_name(screen, asked):
    assert screen("leftovers", name="renate").send("rename", name="Renate Müller").card is None
    assert asked.who("Renate Muller")[0] == "Renate Müller"


def test_a_mention_that_nobody_asked_about_is_offered_the_bearers_of_its_surname(screen, asked):
    options = screen(mention=asked.mention("Logan Sullivan").ref).card.options
    assert sorted(one.person.name for one in options) == ["Arthur Sullivan", "Logan Sullivan"]


def test_any_mention_can_be_corrected(screen, asked):
    page = screen(mention=asked.mention("Helen Ward").ref)
    page.send("correct", text="Helen Ward", first="Ward", last="Helen")
    assert page.response["HX-Redirect"] == reverse("person", args=[asked.project.pk, asked.person("Helen Ward").key])
    assert asked.mention("Helen Ward").group.last == "Helen"


@pytest.mark.parametrize(
    ("queue", "choice"), [("ambiguous", "new person"), ("duplicates", "same"), ("namesakes", "different")]
)
def test_the_question_on_the_screen_survives_a_run(screen, asked, queue, choice):
    page = screen(queue)
    asked.run().run()
    page.send(choice)
    assert Decision.objects.get().queue == queue


def test_a_repeated_request_makes_one_decision(screen, client):
    page = screen("ambiguous")
    for _ in range(2):
        assert client.post(page.url, page.form() | {"choice": "not a person"}).status_code == 302
    assert Decision.objects.count() == 1


@pytest.mark.parametrize("fields", [{"shown": "{}"}, {"choice": "whatever"}])
def test_it_rejects_a_damaged_form(screen, fields):
    assert screen("ambiguous").send(**{"choice": "not a person"} | fields).response.status_code == 400


@pytest.mark.parametrize("fields", [{"choice": "same"}, {"choice": "not a person", "scope": "9"}])
def test_it_refuses_what_the_question_does_not_offer(screen, fields):
    assert "does not offer" in screen("ambiguous").send(**fields).text


def test_two_reviewers_get_different_questions(screen, client_as):
    assert screen().card.question.key != screen(client=client_as(Member.Role.REVIEWER)).card.question.key


def test_a_claim_runs_out(screen, client_as):
    other, _ = client_as(Member.Role.REVIEWER), screen("duplicates")
    assert "Other reviewers have the rest" in screen("duplicates", other).text
    Claim.objects.update(until=now())
    assert screen("duplicates", other).card


def test_the_second_to_answer_sees_the_first_answer(screen, asked, client_as):
    first = screen("ambiguous")
    second = screen("ambiguous", client_as(Member.Role.REVIEWER), question=first.card.question.key)
    first.send(person=logan(asked))
    assert "olga has decided this already: “Sullivan” is Logan Sullivan" in second.send("not a person").text
    assert Decision.objects.count() == 1


def test_a_viewer_reads_but_claims_and_answers_nothing(screen, client_as):
    page = screen("ambiguous", client_as(Member.Role.VIEWER))
    assert "Logan Sullivan" in page.text
    assert 'name="choice"' not in page.text
    assert page.send("not a person").response.status_code == 403
    assert not Claim.objects.exists()


def test_the_queries_do_not_grow_with_the_data(screen, asked):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            screen("ambiguous").send("cannot be known")
        return len(captured)

    few = queries()
    names, centres = zip(*ROWS, *[("Sullivan", str(number % 7)) for number in range(60)], strict=True)
    asked.upload(names, Centre=centres)
    assert queries() <= few

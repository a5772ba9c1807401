"""Every click that an expert can make on an index, for clicks.py to time and for a test to count the queries of."""

import html
import re
from collections import Counter
from contextlib import suppress
from urllib.parse import urlencode

from benchmarks.serving import answer_to
from disambig import store
from disambig.models import Column, Person, Question
from disambig.views.persons import SHOWN

FREQUENT = ("Rosalind Thackeray", "Thackeray, Rosalind")  # the spellings of the person with the most mentions


class Overtaken(Exception):
    """A run has changed what the page showed. The refusal is quick, and must not be measured as the click."""


class Expert:
    """`measured(name)` is a context manager around each click. Changes to persons are undone, so that rounds repeat."""

    def __init__(self, browser, project, rng, measured):
        self.browser, self.rng, self.measured = browser, rng, measured
        self.root, self.refused = f"/projects/{project.pk}/", Counter()
        self.project = project
        self.columns = dict(Column.objects.filter(table__project=project).values_list("header", "key"))

    def prepare(self):
        """Leave an audit and a scoring for a worker to carry out before the rounds begin."""
        self.gather()
        self.bring_in_a_list()
        page = self.browser.get(f"{self.root}questions/?queue=ambiguous")
        self.browser.post(*answer_to(page, self.rng))
        self.browser.post(f"{self.root}audits/", {"size": 100, "token": page.form()["token"]})
        self.browser.post(f"{self.root}evaluation/", {"method": "default"})

    def bring_in_a_list(self):
        """Every fifth person comes from a list of people."""
        persons = Person.objects.filter(generation=self.project.generation).listed().order_by("key")[::5]
        origin = store.Origin(self.project, self.project.members.first().user, seen=store.last_decision(self.project))
        store.seed(origin, {one.key: {"note": "staff"} for one in persons if one.name not in FREQUENT}, "staff.csv")

    def gather(self):
        """Merge the frequent person, whom the engine may have taken for several."""
        for _ in range(20):
            page = self.browser.get(f"{self.root}persons/?{urlencode({'q': FREQUENT[0]})}")
            if len(page.values("key")) < 2:
                return
            page = self.browser.post(page.path, page.form() | {"action": "merge", "key": page.values("key")})
            self.browser.post(page.path, page.form())

    def click_everything(self):
        self.look_around()
        for queue in Question.Queue.values:
            self.answer(queue)
        self.curate()
        self.split()
        self.read_the_table()
        self.check_the_list()
        self.evaluate()

    def look_around(self):
        self.get("projects", "/")
        self.get("overview", self.root)
        for name in ("files", "exports", "history", "settings"):
            self.get(name, f"{self.root}{name}/")
        for show in SHOWN:
            self.get(f"persons {show}".strip(), f"{self.root}persons/?show={show}")
        self.get("persons, last page by mentions", f"{self.root}persons/?order=-mentions&page=1000000")
        self.get("search", f"{self.root}persons/?q={self.letters()}", htmx=True)
        self.get("places and organisations", f"{self.root}set-aside/")
        self.get("search in a question", f"{self.root}questions/search/?q={self.letters()}", htmx=True)
        self.get("queue", f"{self.root}questions/")
        self.get("queue by name", f"{self.root}questions/?name={self.letters()}", htmx=True)

    def answer(self, queue):
        """Answer and undo, answer for the whole spelling and undo, and answer for good."""
        page = self.get(f"queue {queue}", f"{self.root}questions/?queue={queue}")
        for name, scope in (("answer", []), ("answer for a spelling", page.values("scope")[-1:])):
            if page.values("shown"):
                path, fields = answer_to(page, self.rng)
                page = self.post(name if scope else "answer", path, fields | {"scope": scope}, htmx=True)
                if not page.refused:
                    page = self.post("undo", path, {"undo": page.values("undo")}, htmx=True)
        if page.values("shown"):
            self.post("answer", *answer_to(page, self.rng), htmx=True)

    def review(self):
        page = self.get("queue, at an expert's pace", f"{self.root}questions/")
        if page.values("shown"):
            self.post("answer, at an expert's pace", *answer_to(page, self.rng), htmx=True)

    def curate(self):
        page = self.browser.get(f"{self.root}persons/?order=-mentions")
        frequent, *others = page.values("key")
        person = self.get("person", f"{self.root}persons/{self.rng.choice(others)}/")
        self.decide("edit", person, {"action": "edit", "name": "Edith Renamed"})
        person = self.browser.get(person.path)
        self.decide("confirm", person, {"action": "confirm"} | person.form("digest"))
        compared = self.get("compare to merge", f"{self.root}merge/?{urlencode({'key': [frequent, others[-1]]}, True)}")
        self.decide("merge", compared, {"keep": frequent})
        page = self.browser.get(f"{self.root}persons/?show=ready")
        if page.values("key"):
            self.decide("confirm a page", page, {"action": "confirm", "key": page.values("key")})
            page = self.browser.get(page.path)
            self.decide("confirm all", page, {"action": "confirm ready"} | page.form("digest"))

    def split(self):
        frequent = self.browser.get(f"{self.root}persons/?order=-mentions").values("key")[0]
        path = f"{self.root}persons/{frequent}/"
        page = self.get("frequent person", path)
        self.get("frequent person, last page", f"{path}?page=1000000")
        self.get("change a mention", f"{self.root}questions/?mention={page.values('ref')[0]}")
        self.decide("split ticked", page, {"action": "split chosen", "ref": page.values("ref")})
        for name, narrowing in (
            ("spelling", {"spelling": FREQUENT[1]}),
            ("value", {"by": self.columns["Status"], "value": "=done"}),
        ):
            page = self.get(f"frequent person by {name}", f"{path}?{urlencode(narrowing)}")
            self.decide(f"split by {name}", page, {"action": "split", "digest": page.values("digest")[0]})

    def read_the_table(self):
        path = f"{self.root}rows/"
        self.get("table, all columns", f"{path}?all&from={self.rng.randrange(200)}")
        self.get("table, search", f"{path}?q={self.letters()}", htmx=True)
        self.get("table, search for what is not there", f"{path}?q=qqq", htmx=True)
        self.get("table", path)
        page = self.get("table, cells that gave nobody", f"{path}?nobody")
        for row, column, text in re.findall(r'nobody"><button [^>]*id="add-(\d+)-(\d+)".*?cell">([^<]+)', page.text)[
            :1
        ]:
            self.decide("add a name", page, {"row": row, "column": column, "text": html.unescape(text)})

    def check_the_list(self):
        self.get("list of people", f"{self.root}listed/")
        page = self.get("list of people, proposals", f"{self.root}listed/?show=proposed")
        names, values = page.all(r'name="(for:[^"]*)"'), page.all(r'name="for:[^"]*" value="([^"]*)"')
        if names:
            self.decide("accept a proposal", page, {names[0]: values[0]})

    def evaluate(self):
        page = self.get("evaluation", f"{self.root}evaluation/")
        self.get("disagreements", f"{self.root}evaluation/disagreements/")
        audit = self.get("audit", page.all(r'href="([^"]*/audits/\d+/)"')[0])
        drawn = {"number": audit.values("number")}
        if drawn["number"]:
            self.post("search in an audit", f"{audit.path}others/", drawn | {"q": self.letters()}, htmx=True)
            self.post("check in an audit", audit.path, drawn | {"same": audit.values("same")}, htmx=True)

    def decide(self, name, page, fields):
        after = self.post(name, page.path, page.form() | fields)
        for undo in after.all(r'hx-post="([^"]*/history/\d+/)"'):
            self.get(f"decision: {name}", undo)
            self.post(f"undo {name}", undo, {}, htmx=True, on=after.path)

    def get(self, name, path, htmx=False):
        with self.measured(name):
            return self.browser.get(path, htmx)

    def post(self, name, path, fields, **options):
        with suppress(Overtaken), self.measured(name):
            page = self.browser.post(path, fields, **options)
            if page.refused:
                self.refused.update(page.refused)
                raise Overtaken
        return page

    def letters(self):
        return self.rng.choice("bdjkmps") + self.rng.choice("aeo")

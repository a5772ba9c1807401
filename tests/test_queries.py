from collections import defaultdict
from contextlib import contextmanager
from random import Random

from django.db import connection

from benchmarks.clicking import Expert
from benchmarks.clicks import write_sheet
from benchmarks.serving import Browser, upload
from disambig import store
from disambig.models import bulk
from disambig.uploads import steps
from tests.labelling import carried_out


class InProcess(Browser):
    def __init__(self, client):
        self.client = client

    def send(self, method, path, body, headers):
        response = self.client.generic(method, path, body, headers.pop("Content-Type", ""), headers=headers)
        return response.status_code, response.headers, response.getvalue()


def most_queries(browser, rows):
    """For each click, on a new project of that size."""
    most = defaultdict(int)

    @contextmanager
    def counted(name):
        queries = []
        with connection.execute_wrapper(lambda execute, sql, *rest: queries.append(sql) or execute(sql, *rest)):
            yield
        most[name] = max(most[name], len(queries))

    project = upload(browser, write_sheet(rows, "tracker", seed=1))
    assert store.run_now(project).state == "done"
    expert = Expert(browser, project, Random(1), counted)
    expert.prepare()
    for job in (project.audits.get(), project.scorings.get()):
        assert carried_out(job).state == "done"
    for _ in range(2):
        expert.click_everything()
    assert not expert.refused
    return most


def test_the_queries_of_a_click_do_not_grow_with_the_data(client, storage, monkeypatch):
    monkeypatch.setattr(steps, "_is_light", lambda _: True)
    monkeypatch.setattr(bulk, "CHUNK", 20)  # so that reading by the chunk would show
    small, large = (most_queries(InProcess(client), rows) for rows in (300, 2400))
    assert {"answer", "undo", "merge", "split by value", "confirm all", "frequent person"} <= small.keys()
    on_questions = {name for name in large if name.startswith(("queue", "answer")) or name == "undo"}
    assert max(large[name] for name in on_questions) <= 80  # their number goes by the kind of question that is next
    assert {name: count for name, count in large.items() if count > small[name] + 5 and name not in on_questions} == {}

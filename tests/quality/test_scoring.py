from datetime import timedelta

from django.utils.timezone import now

from disambig import jobs, quality, store
from disambig.engine import propose as engine
from disambig.engine.constraints import Constraints
from disambig.engine.names import Name
from disambig.jobs import ATTEMPTS, WORKER_DIED
from disambig.models import Disagreement, Row, Scoring
from disambig.quality.board import Board
from disambig.quality.scoring import METHODS
from tests.asking import LEFTOVER
from tests.labelling import answer_all, assign, carried_out, keys, scored


def tallies(scoring, bulk=False):
    """Agrees, asks and differs of the first method."""
    return {line.statement: line.tallies[0][1:] for line in Board(scoring).lines(bulk)}


def test_a_method_agrees_asks_or_differs_and_bulk_stands_apart(asked):
    scoring = scored(answer_all(asked).run())
    assert tallies(scoring) == {
        "": (1, 2, 1),
        "whom": (0, 1, 0),
        "same": (0, 1, 0),
        "different": (1, 0, 0),
        "not a person": (0, 0, 1),
    }
    assert tallies(scoring, bulk=True)[""] == (0, 2, 0)


def test_a_wrong_link_a_missed_merge_and_a_wrong_reading_differ(asked):
    assign(asked, "Helen Ward", "Victor Hall")
    store.merge(asked.origin(), keys(asked, "Arthur Sullivan", "Logan Sullivan"))
    store.correct(asked.origin(), asked.mention("Renate Muller").ref, Name("Muller", "", "Renate"))
    assert tallies(scored(asked)) == {"": (0, 0, 3), "whom": (0, 0, 1), "same": (0, 0, 1), "corrected": (0, 0, 1)}


def test_a_new_person_whom_the_method_leaves_with_a_candidate_differs(asked):
    origin = asked.origin(shown={"candidates": [[*keys(asked, "Helen Ward"), 1]]})
    store.new_person(origin, [asked.mention("Helen Ward", 1).ref])
    assert tallies(scored(asked))["new"] == (0, 0, 1)


def test_a_split_that_the_method_only_suspects_is_asked(asked):
    store.split(asked.origin(), *keys(asked, "Peter Marsh"), [asked.mention("Peter Marsh", 5).ref])
    assert tallies(scored(asked))["different"] == (0, 1, 0)


def test_a_question_whether_a_text_is_a_person_is_not_a_silent_difference(asked):
    store.not_a_person(asked.origin(), [asked.mention("Victor Hall").ref])
    row, column = Row.objects.get(number=16), asked.project.tables.get().columns.first()
    store.add_mention(asked.origin(), row.key, column.key, *LEFTOVER[3:], Name(last="Seventy"))
    assert tallies(scored(asked)) == {"": (0, 2, 0), "not a person": (0, 1, 0), "added": (0, 1, 0)}


def test_every_method_runs_with_its_settings_and_no_constraints(asked, monkeypatch):
    answer_all(asked).run()
    told, propose, before = [], engine.propose, asked.export()
    monkeypatch.setattr(engine, "propose", lambda *given: told.append(given[1:3]) or propose(*given))
    assert len(scored(asked, *METHODS).results) == len(METHODS)
    assert told == [(Constraints(), method.settings) for method in METHODS.values()]
    assert asked.export() == before


def test_a_run_waits_for_one_method_at_most(asked, monkeypatch):
    answer_all(asked).run()
    waiting, propose = [], engine.propose

    def answering_meanwhile(tables, constraints, *given):
        if constraints == Constraints():
            waiting.append(asked.project.runs.filter(state="queued").count())
            store.confirm(asked.origin(), keys(asked, ["Victor Hall", "Helen Ward"][len(waiting) - 1]))
        return propose(tables, constraints, *given)

    monkeypatch.setattr(engine, "propose", answering_meanwhile)
    assert len(scored(asked, *list(METHODS)[:2]).results) == 2
    assert waiting == [0, 0]


def test_a_result_stands_until_the_next_is_done(asked, monkeypatch):
    first = scored(answer_all(asked))
    with monkeypatch.context() as broken:
        broken.setattr(engine, "propose", lambda *given: 1 / 0)
        assert "fault of its own" in scored(asked).error
    assert first.disagreements.exists()
    last = scored(asked)
    assert list(Scoring.objects.all()) == [last]
    assert not Disagreement.objects.exclude(scoring=last).exists()


def test_without_labels_it_fails_with_the_reason(asked):
    assert "Answer some questions first" in scored(asked).error


def test_a_cancelled_scoring_stops_and_stores_nothing(asked, monkeypatch):
    answer_all(asked)
    propose = engine.propose
    monkeypatch.setattr(engine, "propose", lambda *given: quality.cancel_scoring(asked.project) or propose(*given))
    scoring = scored(asked)
    assert (scoring.state, scoring.results, scoring.disagreements.count()) == ("cancelled", [], 0)


def test_a_scoring_whose_worker_died_is_taken_up_but_not_for_ever(asked):
    scoring = quality.request_scoring(answer_all(asked).project, ["default"])
    dead = {"state": "running", "heartbeat": now() - timedelta(minutes=1)}
    Scoring.objects.update(**dead, attempts=1)
    jobs.recover()
    assert carried_out(scoring).state == "done"
    Scoring.objects.update(**dead, attempts=ATTEMPTS)
    jobs.recover()
    assert carried_out(scoring).error == WORKER_DIED

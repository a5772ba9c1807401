"""Any order of uploads, decisions, undos, runs and changes of method keeps what each decision promised."""

import os

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from disambig import store
from disambig.models import Project
from tests.promising import VERBS, Experts
from tests.sheet import Sheet

ROWS = [
    ("Arthur Sullivan", "north"),
    ("Logan Sullivan; Chloe Martin", "south"),
    ("Sullivan", "north"),
    ("Sullivan, Arthur / Chloe", "north"),
    ("A. Sullivan; Sullivan", "east"),
    ("Peter Novak; Helen Ward", "1701"),
    ("Peter Novak / Helen Ward", "1702"),
    ("Peter Novak; Chloe Ward", "1950"),
    ("Chloe Ward; P. Novak", "1951"),
    ("Petr Novak", "west"),
    ("Queen Agnes", "court"),
    ("Duchess Agnes; Queen Agnes", "court"),
    ("Agnes Wettin", "court"),
    ("Ward", "west"),
    ("the gardener", "west"),
    ("Helen Ward; the gardener", "west"),
]
TYPED_IN = "; Oscar Lind"  # it comes and goes with the edits
uploads = st.lists(st.sampled_from(range(len(ROWS))), min_size=6, unique=True)
edits = st.sets(st.sampled_from(range(len(ROWS))), max_size=4)
picks = st.integers(0, 30)
acts = st.tuples(st.sampled_from(VERBS), picks, picks)


class Machine(RuleBasedStateMachine):
    def __init__(self, users):
        super().__init__()
        self.sheet = Sheet(Project.objects.create(name="Letters"), users[0])
        self.experts = Experts(self.sheet.project, users)

    @initialize(rows=uploads)
    def start(self, rows):
        self.upload(rows, ())

    @rule(rows=uploads, edited=edits)
    def upload(self, rows, edited):
        cells = [ROWS[row][0] + TYPED_IN * (row in edited) for row in rows]
        self.sheet.upload(cells, [row + 1 for row in rows], Desk=[ROWS[row][1] for row in rows])
        self.check(after_a_run=True)

    @rule(act=acts, more=acts)
    def decide(self, act, more):
        self.experts.decide(*act)
        self.check()
        self.experts.decide(*more)

    @rule(act=acts)
    def decide_and_learn(self, act):
        """What the run amends in place is what a full run stores."""
        self.experts.decide(*act)
        self.experts.run()
        self.check(after_a_run=True)
        learnt = self.sheet.files()
        assert self.sheet.run().files() == learnt

    @rule(act=acts, learning=st.booleans())
    def decide_during_a_run(self, act, learning):
        self.experts.decide_during_a_run(learning, *act)

    @rule(act=acts)
    def decide_and_undo(self, act):
        before = self.sheet.files()
        if self.experts.decide(*act):
            self.experts.undo(-1)
        assert self.sheet.files() == before

    @rule(act=acts)
    def decide_run_and_undo(self, act):
        """The undo takes the direct effect back at once, and the next run takes back what was learnt."""
        files, before = self.sheet.run().files(), self.links()
        if self.experts.decide(*act):
            effect = [at for at, link in self.links().items() if before.get(at) != link]
            self.experts.run()
            self.experts.undo(-1)
            after = self.links()
            assert [after.get(at) for at in effect] == [before.get(at) for at in effect]
            assert self.sheet.run().files() == files

    @rule(pick=picks)
    def undo(self, pick):
        self.experts.undo(pick)

    @rule(other=st.sampled_from([{"method": "baseline"}, {"namesakes": "split"}]), act=st.none() | acts)
    def change_the_method_and_back(self, other, act):
        before = self.sheet.run().files()
        self.experts.run(**other)
        self.check(after_a_run=True)
        decided = act and self.experts.decide(*act)
        self.experts.run(method="default", namesakes="auto")
        self.check(after_a_run=True)
        assert decided or self.sheet.files() == before

    @invariant()
    def check(self, after_a_run=False):
        assert list(self.experts.violations(after_a_run)) == []

    def links(self):
        redirects = store.redirects(self.sheet.generation)
        return {
            at: (*seen[:5], redirects.get(seen.person, seen.person)) for at, seen in self.experts.mentions().items()
        }


def test_the_log_keeps_its_promises(owner, django_user_model):
    chosen = settings(
        max_examples=int(os.environ.get("EXAMPLES", 8)),
        stateful_step_count=20,
        derandomize="EXAMPLES" not in os.environ,
        phases=[Phase.generate],  # shrinking takes minutes, and the steps are printed anyway
        report_multiple_bugs=False,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    users = [owner, django_user_model.objects.create_user("rita")]
    run_state_machine_as_test(lambda: Machine(users), settings=chosen)

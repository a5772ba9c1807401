"""Any order of uploads, answers, merges, splits, undos and runs keeps the promises of the log."""

import os
from contextlib import suppress

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from disambig import decisions
from disambig.decisions.anchors import anchors_of
from disambig.decisions.overlay import rebuild
from disambig.engine.constraints import Settings
from disambig.engine.names import Name
from disambig.models import HIDDEN, Kind, Mention, Person, Project, Question
from disambig.runs.generations import Outdated, prepare, take_over
from tests.sheet import Sheet

CELLS = [
    "Arthur Sullivan",
    "Logan Sullivan; Chloe Martin",
    "Sullivan",
    "Sullivan, Arthur / Chloe",
    "Peter Novak",
    "A. Sullivan; Sullivan",
    "Peter Novak / Helen Ward",
    "Alice Sullivan",
    "Petr Novak",
    "Ward",
    "Chloe Ward; P. Novak",
]
uploads = st.lists(st.sampled_from(range(len(CELLS))), min_size=4, unique=True)
picks = st.integers(0, 30)
VERBS = ["assign", "new_person", "not_a_person", "cannot_be_known", "merge", "keep_apart", "confirm", "edit"]
acts = st.tuples(st.sampled_from([*VERBS, "split", "split_spelling", "correct"]), picks, picks)


class Experts(RuleBasedStateMachine):
    def __init__(self, user):
        super().__init__()
        self.sheet = Sheet(Project.objects.create(name="Letters"), user)

    @initialize(rows=uploads)
    def start(self, rows):
        self.upload(rows)

    @rule(rows=uploads)
    def upload(self, rows):
        self.sheet.upload([CELLS[row] for row in rows], [row + 1 for row in rows])

    @rule()
    def run(self):
        self.sheet.run()

    @rule(act=acts)
    def decide(self, act):
        with suppress(decisions.Refused):
            self.act(*act)

    @rule(act=acts)
    def decide_during_a_run(self, act):
        generation = prepare(self.sheet.project, Settings(), lambda stage: None)
        self.decide(act)
        with suppress(Outdated):
            take_over(generation, lambda settled: None)

    @rule(act=acts)
    def decide_and_undo(self, act):
        before = self.state()
        try:
            decision = self.act(*act)
        except decisions.Refused:
            pass
        else:
            decisions.undo(self.sheet.origin(), decision.pk)
        assert self.state() == before

    @rule(pick=picks)
    def undo(self, pick):
        if in_force := self.sheet.in_force():
            chosen = in_force[pick % len(in_force)]
            try:
                decisions.undo(self.sheet.origin(), chosen.pk)
            except decisions.Refused as refusal:
                for decision in [*refusal.decisions, chosen]:
                    decisions.undo(self.sheet.origin(), decision.pk)

    @rule()
    def rebuilding_gives_the_stored_index(self):
        stored = self.state()
        rebuild(self.sheet.generation)
        assert self.state() == stored

    @invariant()
    def decisions_on_persons_hold(self):
        generation = self.sheet.generation
        for decision in self.sheet.in_force():
            keys = [subject.key for subject in decision.subjects.all()]
            now = decisions.standing(generation, keys)
            distinct = {person.key for person in now.values()}
            assert len(now) == len(keys)
            assert decision.kind != Kind.MERGE or len(distinct) == 1
            assert decision.kind not in (Kind.KEEP_APART, Kind.SPLIT) or len(distinct) == 2
            assert decision.kind != Kind.CONFIRM or all(person.confirmed for person in now.values())

    @invariant()
    def each_mentions_last_answer_holds(self):
        mentions = {mention.ref: mention.group for mention in self.mentions()}
        last = {}
        for decision in self.sheet.in_force():
            if decision.kind == Kind.SPLIT:
                source = decision.subjects.last().key
                for ref, group in mentions.items():
                    if group.text in decision.details["spellings"] and ref in last and self.same(last[ref], source):
                        last[ref] = decision
            if decision.kind != Kind.CORRECT:
                last |= {anchor.ref: decision for anchor in anchors_of(decision.anchors)}
        rows = {ref.split("-")[0] for ref in mentions}
        for ref, decision in last.items():
            if ref.split("-")[0] not in rows:
                continue
            if subject := decision.subjects.first():
                assert mentions[ref].person == decisions.standing(self.sheet.generation, [subject.key])[subject.key]
                assert decision.kind == Kind.SPLIT or mentions[ref].status == "confirmed"
            else:
                assert mentions[ref].status == ("rejected" if decision.kind == Kind.NOT_A_PERSON else "unknowable")

    @invariant()
    def counts_are_true(self):
        persons, mentions = self.sheet.export()
        stored = dict(self.persons().values_list("key", "mentions"))
        assert stored == {one.person_id: sum(m.person_id == one.person_id for m in mentions) for one in persons}
        assert {mention.person_id for mention in mentions} <= {"", *stored}

    def act(self, verb, one, other):
        mentions = [mention for mention in self.mentions() if mention.group.status not in HIDDEN]
        keys = list(self.persons().order_by("key").values_list("key", flat=True))
        if not mentions or not keys:
            raise decisions.Refused("nothing is left")
        mention, first, second = mentions[one % len(mentions)], keys[one % len(keys)], keys[other % len(keys)]
        owner = mention.group.person.key if mention.group.person else first
        verb, *arguments = {
            "assign": ("assign", [mention.ref], second),
            "merge": ("merge", [first, second]),
            "keep_apart": ("keep_apart", first, second),
            "confirm": ("confirm", [first, second]),
            "edit": ("edit", {first: {"name": f"Ida Number{'x' * other}"}}),
            "split": ("split", owner, [mention.ref]),
            "split_spelling": ("split", owner, (), [mention.group.text]),
            "correct": ("correct", mention.ref, Name(mention.group.last, last=mention.group.first or "Else")),
        }.get(verb, (verb, [mention.ref]))
        return getattr(decisions, verb)(self.sheet.origin(seen=decisions.last_decision(self.sheet.project)), *arguments)

    def same(self, decision, key):
        subject = decision.subjects.first()
        now = decisions.standing(self.sheet.generation, [key, subject.key] if subject else [])
        return len(set(now.values())) == 1

    def mentions(self):
        stored = Mention.objects.of(self.sheet.generation.pk).exclude(group__status="absent")
        return stored.select_related("row", "column", "group__person").in_reading_order()

    def persons(self):
        return Person.objects.filter(generation=self.sheet.generation).listed()

    def state(self):
        questions = Question.objects.filter(generation=self.sheet.generation)
        return self.sheet.export(), dict(questions.values_list("key", "state"))


def test_the_log_keeps_its_promises(owner):
    examples = int(os.environ.get("EXAMPLES", 15))
    chosen = settings(
        max_examples=examples,
        stateful_step_count=25,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Experts(owner), settings=chosen)

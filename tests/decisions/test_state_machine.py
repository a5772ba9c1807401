"""Any order of uploads, answers, merges, splits, undos and runs keeps the promises of the log."""

import os
from contextlib import suppress

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from disambig import store
from disambig.decisions.anchors import anchors_of
from disambig.engine.constraints import Settings
from disambig.engine.names import Name
from disambig.models import HIDDEN, Kind, Mention, Person, Project, Question, Row
from disambig.store import Scope
from disambig.store.deciding.overlay import rebuild
from disambig.store.generations import Outdated, prepare, take_over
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
ADDED, TYPED_IN = "the gardener", "Oscar Lind"  # the second comes and goes with the edits
CELLS += [ADDED, f"Helen Ward; {ADDED}"]
uploads = st.lists(st.sampled_from(range(len(CELLS))), min_size=4, unique=True)
edited = st.sets(st.sampled_from(range(len(CELLS))), max_size=4)
picks = st.integers(0, 30)
VERBS = ["assign", "new_person", "not_a_person", "cannot_be_known", "merge", "keep_apart", "confirm", "edit"]
acts = st.tuples(st.sampled_from([*VERBS, "split", "split_spelling", "correct", "rule", "seed", "add"]), picks, picks)


class Experts(RuleBasedStateMachine):
    def __init__(self, user):
        super().__init__()
        self.sheet = Sheet(Project.objects.create(name="Letters"), user)
        self.ids = set()

    @initialize(rows=uploads)
    def start(self, rows):
        self.upload(rows, ())

    @rule(rows=uploads, edited=edited)
    def upload(self, rows, edited):
        """An edit leaves each name where it starts, so that its ref still names it."""
        cells = [CELLS[row] + f"; {TYPED_IN}" * (row in edited) for row in rows]
        self.sheet.upload(cells, [row + 1 for row in rows])

    @rule(methods=st.sampled_from([["default"], ["baseline", "default"]]))
    def run(self, methods):
        for method in methods:
            Project.objects.filter(pk=self.sheet.project.pk).update(method=method)
            self.sheet.run()
            self.decisions_on_persons_hold()

    @rule(act=acts)
    def decide_run_and_undo(self, act):
        """The run may learn from it, but keeps its direct effect, and undo takes that back."""
        before = self.links()
        try:
            decision = self.act(*act)
        except store.Refused:
            return
        effect = {ref: link for ref, link in self.links().items() if before.get(ref) != link}
        self.sheet.run()
        if decision.kind not in (Kind.ADD_MENTION, Kind.CORRECT):  # the engine links what an expert has read
            assert effect.items() <= self.links().items()
        store.undo(self.sheet.origin(), decision.pk)
        after = self.links()
        assert {ref: after.get(ref) for ref in effect} == {ref: before.get(ref) for ref in effect}

    @rule(act=acts)
    def decide(self, act):
        with suppress(store.Refused):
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
        except store.Refused:
            pass
        else:
            store.undo(self.sheet.origin(), decision.pk)
        assert self.state() == before

    @rule(pick=picks)
    def undo(self, pick):
        if in_force := self.sheet.in_force():
            chosen = in_force[pick % len(in_force)]
            try:
                store.undo(self.sheet.origin(), chosen.pk)
            except store.Refused as refusal:
                for decision in [*refusal.decisions, chosen]:
                    store.undo(self.sheet.origin(), decision.pk)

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
            now = store.standing(generation, keys)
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
            if decision.kind == Kind.RULE:  # it takes over what a split took by its spelling
                last = {
                    ref: one
                    for ref, one in last.items()
                    if one.kind != Kind.SPLIT
                    or one.anchors
                    or ref not in mentions
                    or mentions[ref].text != decision.details["spelling"]
                }
            if decision.kind not in (Kind.CORRECT, Kind.ADD_MENTION):
                last |= {anchor.ref: decision for anchor in anchors_of(decision.anchors) if anchor.text != TYPED_IN}
        rows = {ref.split("-")[0] for ref in mentions}
        for ref, decision in last.items():
            if ref.split("-")[0] not in rows:
                continue
            if subject := decision.subjects.first():
                assert mentions[ref].person == store.standing(self.sheet.generation, [subject.key])[subject.key]
                assert decision.kind == Kind.SPLIT or mentions[ref].status == "confirmed"
            else:
                assert mentions[ref].status == ("rejected" if decision.kind == Kind.NOT_A_PERSON else "unknowable")

    @invariant()
    def no_id_is_forgotten(self):
        known = set(Person.objects.filter(generation=self.sheet.generation).values_list("key", flat=True))
        assert self.ids <= known
        self.ids |= {person.key for person in self.persons() if not person.key.startswith("S")}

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
            raise store.Refused("nothing is left")
        mention, first, second = mentions[one % len(mentions)], keys[one % len(keys)], keys[other % len(keys)]
        owner = mention.group.person.key if mention.group.person else first
        row = Row.objects.filter(table__in=self.sheet.generation.tables, key=len(CELLS) - one % 2).first()
        start = row.cells[0].index(ADDED) if row else 0
        verb, *arguments = {
            "rule": ("keep_rule", Scope(mention.group.text), second),
            "seed": ("seed", {f"S{other % 3}": {"name": CELLS[(0, 4, 7)[other % 3]]}}, "staff.csv"),
            "add": ("add_mention", row.key if row else 0, mention.column.key, start, start + len(ADDED)),
            "assign": ("assign", [mention.ref], second),
            "merge": ("merge", [first, second]),
            "keep_apart": ("keep_apart", first, second),
            "confirm": ("confirm", [first, second]),
            "edit": ("edit", {first: {"name": f"Ida Number{'x' * other}"}}),
            "split": ("split", owner, [mention.ref]),
            "split_spelling": ("split", owner, (), [mention.group.text]),
            "correct": ("correct", mention.ref, Name(mention.group.last, last=mention.group.first or "Else")),
        }.get(verb, (verb, [mention.ref]))
        return getattr(store, verb)(self.sheet.origin(seen=store.last_decision(self.sheet.project)), *arguments)

    def same(self, decision, key):
        subject = decision.subjects.first()
        now = store.standing(self.sheet.generation, [key, subject.key] if subject else [])
        return len(set(now.values())) == 1

    def mentions(self):
        stored = Mention.objects.of(self.sheet.generation.pk).exclude(group__status="absent")
        return stored.select_related("row", "column", "group__person").in_reading_order()

    def persons(self):
        return Person.objects.filter(generation=self.sheet.generation).listed()

    def links(self):
        groups = {mention.ref: mention.group for mention in self.mentions()}
        return {ref: (group.status, group.person and group.person.key) for ref, group in groups.items()}

    def state(self):
        questions = Question.objects.filter(generation=self.sheet.generation)
        return self.sheet.export(), dict(questions.values_list("key", "state"))


def test_the_log_keeps_its_promises(owner):
    examples = int(os.environ.get("EXAMPLES", 10))
    chosen = settings(
        max_examples=examples,
        stateful_step_count=25,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Experts(owner), settings=chosen)

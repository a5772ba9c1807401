"""Experts who decide at random, and an account of what each decision's screen promised them.

The account is kept from the stored mentions alone, and knows nothing of how the log is resolved. A mention is named by
its row, its column and its start, so a correction here only shortens it, and an edit only appends to its cell.
"""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from disambig import store
from disambig.engine.constraints import Method, Namesakes, Settings
from disambig.engine.names import Name, whole
from disambig.engine.propose import propose
from disambig.engine.spans import spans_of
from disambig.models import Column, Mention, Person, Project, Question, Row, Table, ref
from disambig.store.generations import prepare, take_over
from disambig.store.tables import Source

VERBS = (
    *("assign", "assign_widely", "new_person", "not_a_person", "cannot_be_known", "rule", "add", "correct"),
    *("merge", "confirm", "keep_apart", "keep_whole", "split", "split_spelling", "rename", "seed", "remove", "defer"),
)


class Seen(NamedTuple):
    ref: str
    end: int
    text: str
    name: Name
    status: str
    person: str | None

    @property
    def whole(self):
        return whole(self.text, self.name)


@dataclass
class Promise:
    """Persons are named by the keys that they had when it was made."""

    links: dict = field(default_factory=dict)  # by mention: its person, and its status if that was promised
    merged: dict = field(default_factory=dict)
    apart: tuple = ()  # two sets of mentions
    names: dict = field(default_factory=dict)
    confirmed: tuple = ()
    readings: dict = field(default_factory=dict)  # by mention: its end, and its parts if those were promised
    rule: tuple = ()  # a spelling and a person
    deferred: str = ""


class Experts:
    def __init__(self, project, users):
        self.project, self.users, self.promises, self.ids, self._unconstrained = project, users, {}, set(), {}

    @property
    def generation(self):
        return self.project.generations.get(live=True)

    def mentions(self):
        stored = Mention.objects.of(self.generation.pk).exclude(group__status="absent").in_reading_order()
        own = ("row__key", "column__key", "start", "end", "group__status", "group__person__key", "group__text")
        return {
            (row, column, start): Seen(ref(row, column, start, text), end, text, Name(*name), status, person)
            for row, column, start, end, status, person, text, *name in stored.values_list(
                *own, *(f"group__{part}" for part in Name._fields)
            )
        }

    def run(self, **settings):
        if settings:
            Project.objects.filter(pk=self.project.pk).update(**settings)
            store.request_run(self.project)
        run = store.run_now(self.project)
        assert (run.state, run.error) == ("done", "")

    def decide_during_a_run(self, learning, *act):
        project = Project.objects.get(pk=self.project.pk)
        prepared = prepare(project, Settings(Method(project.method), Namesakes(project.namesakes)), ignore, learning)
        self.decide(*act)
        take_over(prepared, ignore)

    def undo(self, pick):
        """With all that rests on it."""
        if in_force := list(self.project.decisions.in_force()):
            chosen = in_force[pick % len(in_force)]
            for decision in [*store.resting_on(chosen), chosen]:
                store.undo(self._origin(pick), decision.pk)
                del self.promises[decision.pk]

    def decide(self, verb, one, other):
        """Return the decision, or None if it was refused."""
        everyone = self.mentions()
        shown = [at for at, seen in everyone.items() if seen.status != "rejected"]
        linked = [at for at in shown if everyone[at].person]
        if not linked:
            return None
        at = shown[one % len(shown)]
        pair = (everyone[linked[one % len(linked)]].person, self._second(everyone, linked, one, other))
        with suppress(store.Refused):
            decision, promise = getattr(self, f"_{verb}")(self._origin(other), everyone, at, *pair, other)
            self.promises[decision.pk] = promise
            return decision
        return None

    def _origin(self, pick):
        project = Project.objects.get(pk=self.project.pk)
        return store.Origin(project, self.users[pick % len(self.users)], seen=store.last_decision(project))

    def _second(self, everyone, linked, one, other):
        """Every other time, someone who shares a part of the first person's name."""
        first = everyone[linked[one % len(linked)]]
        alike = [at for at in linked if {*first.name[:3]} & {*everyone[at].name[:3]} - {""}]
        choice = [at for at in alike if everyone[at].person != first.person] if other % 2 else []
        return everyone[(choice or linked)[other % len(choice or linked)]].person

    def _assign(self, by, everyone, at, first, second, pick):
        return store.assign(by, [everyone[at].ref], second), Promise({at: (second, "confirmed")})

    def _assign_widely(self, by, everyone, at, first, second, pick):
        refs = store.wide_refs(self.generation, store.Scope.of(everyone[at]), everyone[at].ref)
        taken = [one for one, seen in everyone.items() if seen.ref in {*refs}]
        promised = self._links()
        assert all(one == at or everyone[one].person == everyone[at].person for one in taken if one in promised)
        return store.assign(by, refs, second), Promise(dict.fromkeys(taken, (second, "confirmed")))

    def _new_person(self, by, everyone, at, *_):
        decision = store.new_person(by, [everyone[at].ref])
        return decision, Promise({at: (decision.subjects.get().key, "confirmed")})

    def _not_a_person(self, by, everyone, at, *_):
        return store.not_a_person(by, [everyone[at].ref]), Promise({at: (None, "rejected")})

    def _cannot_be_known(self, by, everyone, at, *_):
        return store.cannot_be_known(by, [everyone[at].ref]), Promise({at: (None, "unknowable")})

    def _remove(self, by, everyone, at, first, *_):
        return store.remove(by, [first]), Promise(dict.fromkeys(of(everyone, first), (None, "rejected")))

    def _rule(self, by, everyone, at, first, second, pick):
        scope, links = store.Scope.of(everyone[at]), {at: (second, None)} if at in self._links() else {}
        return store.keep_rule(by, scope, second, [everyone[at].ref]), Promise(links, rule=(str(scope), second))

    def _add(self, by, everyone, at, first, second, pick):
        rows = Row.objects.filter(table__in=self.generation.tables).order_by("id")
        row, column = rows[pick % rows.count()], Column.objects.get(table__in=self.generation.tables, key=at[1])
        words = list(re.finditer(r"[^\W\d]{3,}", row.cells[column.position] if row.table_id == column.table_id else ""))
        if not words:
            raise store.Refused("there is nothing to add")
        start, end = words[pick % len(words)].span()
        decision = store.add_mention(by, row.key, column.key, start, end)
        return decision, Promise(readings={(row.key, column.key, start): (end, None)})

    def _correct(self, by, everyone, at, first, second, pick):
        seen = everyone[at]
        text = seen.text.rpartition(" ")[0].rstrip() if pick % 2 and " " in seen.text.strip() else seen.text
        name, end = Name(seen.name.last, last=seen.name.first or "Else"), at[2] + len(text)
        return store.correct(by, seen.ref, name, (at[2], end)), Promise(readings={at: (end, name)})

    def _merge(self, by, everyone, at, first, second, pick):
        links = vouching(everyone, first, second)
        name_of = (first, second)[pick % 3 // 2]
        names = {first: store.standing(self.generation, [name_of])[name_of].name}
        return store.merge(by, [first, second], name_of), Promise(links, {second: first}, names=names)

    def _confirm(self, by, everyone, at, first, second, pick):
        names = {key: one.name for key, one in store.standing(self.generation, [first, second]).items()}
        promise = Promise(vouching(everyone, first, second), names=names, confirmed=(first, second))
        return store.confirm(by, [first, second]), promise

    def _keep_whole(self, by, everyone, at, first, *_):
        return store.keep_whole(by, first), Promise(vouching(everyone, first))

    def _keep_apart(self, by, everyone, at, first, second, pick):
        full = {one: seen for one, seen in everyone.items() if seen.name.last and len(seen.name.first.strip(".")) > 1}
        return store.keep_apart(by, first, second), Promise(apart=(of(full, first), of(full, second)))

    def _split(self, by, everyone, at, first, second, pick):
        leaving = of(everyone, first)[:: pick % 3 + 2]
        return self._splitting(store.split(by, first, [everyone[one].ref for one in leaving]), everyone, first, leaving)

    def _split_spelling(self, by, everyone, at, first, second, pick):
        own = of(everyone, first)
        text = everyone[own[pick % len(own)]].text
        leaving = [one for one in own if everyone[one].text == text]
        return self._splitting(store.split(by, first, spellings=[text]), everyone, first, leaving)

    def _splitting(self, decision, everyone, source, leaving):
        new = decision.subjects.first().key
        return decision, Promise(vouching(everyone, source) | dict.fromkeys(leaving, (new, None)))

    def _rename(self, by, everyone, at, first, second, pick):
        name = f"Ida Number{'x' * (pick % 9)}"
        return store.edit(by, {first: {"name": name}}), Promise(names={first: name})

    def _seed(self, by, everyone, at, first, second, pick):
        key = f"S{store.last_decision(self.project)}"
        name = store.standing(self.generation, [first])[first].name
        return store.seed(by, {key: {"name": name}}, "staff.csv"), Promise(names={key: name})

    def _defer(self, by, everyone, at, first, second, pick):
        keys = sorted(Question.objects.filter(generation=self.generation, state="open").values_list("key", flat=True))
        key = keys[pick % len(keys)] if keys else ""
        return store.defer(by, key, "ask Ann"), Promise(deferred=key)

    def _links(self):
        """For each mention, what the last decision in force on it promised."""
        links = {}
        for promise in self.promises.values():
            for at, (person, status) in promise.links.items():
                links[at] = (person, status or links.get(at, (None, None))[1] if person else status)
        return links

    def violations(self, after_a_run=False):
        everyone, generation = self.mentions(), self.generation
        persons = {one.key: one for one in Person.objects.filter(generation=generation)}
        rows = set(Row.objects.filter(table__in=generation.tables).values_list("key", flat=True))
        merged = {old: new for promise in self.promises.values() for old, new in promise.merged.items()}

        def now(key):
            return now(merged[key]) if key in merged else key

        yield from self._on_mentions(everyone, rows, now, after_a_run)
        yield from self._on_persons(persons, now)
        yield from self._on_counts(everyone, persons)
        if after_a_run and Project.objects.get(pk=self.project.pk).method == "default":
            yield from self._lost(everyone)

    def _on_mentions(self, everyone, rows, now, after_a_run):
        links, promises = self._links(), self.promises.values()
        for at, (person, status) in links.items():
            seen = everyone.get(at)
            if seen is None and at[0] in rows and not self._was_edited(at):
                yield f"the mention {at} has gone"
            elif seen and (seen.person != now(person) or (status and person is None and seen.status != status)):
                yield f"{seen} should be {now(person) or status}"
            elif seen and status == "confirmed" and seen.status != status:
                yield f"{seen} should be confirmed"
        for at, (end, name) in {at: one for promise in promises for at, one in promise.readings.items()}.items():
            seen = everyone.get(at)
            if (
                at[0] in rows
                and not self._was_edited(at)
                and (not seen or (seen.end, seen.name) != (end, name or seen.name))
            ):
                yield f"{seen or at} should end at {end} and read {name}"
        rules = dict(promise.rule for promise in promises if promise.rule)
        for at, seen in everyone.items() if after_a_run else ():
            if seen.whole in rules and at not in links and seen.person != now(rules[seen.whole]):
                yield f"{seen} should follow its rule"
        for promise in (one for one in promises if one.apart):
            free = ([everyone[at] for at in side if at in everyone and at not in links] for side in promise.apart)
            one, other = ({seen.person for seen in side if seen.whole not in rules} - {None} for side in free)
            if one & other:
                yield f"mentions that were kept apart are together in {one & other}"

    def _on_persons(self, persons, now):
        names = {key: name for promise in self.promises.values() for key, name in promise.names.items()}
        for key, name in names.items():
            if key == now(key) and persons[key].name != name:
                yield f"{persons[key]} should be named {name}"
        for promise in self.promises.values():
            yield from (f"{key} is not confirmed" for key in promise.confirmed if self._unconfirmed(persons[now(key)]))
            yield from (
                f"{old} does not redirect" for old, new in promise.merged.items() if persons[old].successor != new
            )
        deferred = [promise.deferred for promise in self.promises.values()]
        for question in Question.objects.filter(generation=self.generation, key__in=deferred, state="open"):
            yield f"{question} is no longer deferred"
        yield from (f"the id {key} is forgotten" for key in self.ids - persons.keys())
        self.ids |= persons.keys()

    def _unconfirmed(self, person):
        return not person.confirmed and not self.project.decisions.in_force().filter(
            kind="not a person", subjects__key=person.key
        )

    def _on_counts(self, everyone, persons):
        sizes = defaultdict(int)
        for seen in everyone.values():
            sizes[seen.person] += 1
        yield from (f"{one} has {sizes[key]} mentions" for key, one in persons.items() if one.mentions != sizes[key])
        yield from (f"{one} was merged, but has mentions" for one in persons.values() if one.successor and one.mentions)

    def _was_edited(self, at):
        """Whether its text was deleted, or its cell edited under a method that may no longer find it."""
        column = Column.objects.filter(table__project=self.project, key=at[1]).last()
        versions = Row.objects.filter(table__project=self.project, key=at[0])
        if len(versions.get(table__in=self.generation.tables).cells[column.position]) <= at[2]:
            return True
        texts = {row.cells[column.position] for row in versions}
        return len(texts) > 1 and Project.objects.get(pk=self.project.pk).method != "default"

    def _lost(self, everyone):
        """Whatever the engine finds with no decisions is still there, if only as "not a person"."""
        tables = tuple(self.generation.tables)
        if tables not in self._unconstrained:
            source = Source.load(Table.objects.filter(id__in=tables).order_by("lineage"))
            found = propose(source.tables).mentions
            self._unconstrained[tables] = [source.places.anchor(span) for span in spans_of(found, slice(None))]
        spans = defaultdict(list)
        for (row, column, start), seen in everyone.items():
            spans[row, column].append((start, seen.end))
        for anchor in self._unconstrained[tables]:
            if not any(start < anchor.end and anchor.start < end for start, end in spans[anchor[:2]]):
                yield f"“{anchor.text}” has disappeared from “{anchor.cell[:80]}”"


def of(mentions, key):
    return [at for at, seen in mentions.items() if seen.person == key]


def vouching(mentions, *keys):
    return {at: (key, None) for key in keys for at in of(mentions, key)}


def ignore(_):
    pass

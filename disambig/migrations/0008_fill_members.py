"""The first release recorded no members, and kept each decision's effect by the ids of one generation's rows.

Both are filled in here from the live generation. It imports nothing of the app, so that it never changes.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any
from zlib import crc32

from django.db import migrations

PARTS = ("first", "middle", "last", "suffix", "title")
READINGS = ("add a mention", "correct")
VOUCHING = ("confirm", "merge", "keep whole", "split")
SAMPLES = {"assign": 5, "rule": 5, "seed": 5, "keep apart": 500, "edit": 500}
TRACES = 5


def checksum(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))


def spread(items: list[Any], count: int) -> list[Any]:
    return items if len(items) <= count else [items[(2 * at + 1) * len(items) // (2 * count)] for at in range(count)]


def whole(group: Any) -> Any:
    parts = [getattr(group, part) for part in PARTS[:4]]
    return " ".join(filter(None, parts)) if " ".join(group.text.split()) == group.last != "".join(parts) else group.text


class Upgrade:
    def __init__(self, apps: Any, generation: Any) -> None:
        self.model: Callable[[str], Any] = lambda name: apps.get_model("disambig", name).objects
        self.generation = generation
        self.persons, self.groups, self.mentions = (
            {one.pk: one for one in self.model(name).filter(generation=generation).order_by("id")}
            for name in ("Person", "Group", "Mention")
        )
        self.questions = dict(self.model("Question").filter(generation=generation).values_list("id", "key"))
        self.by_key = {one.key: one for one in self.persons.values()}
        self.columns: dict[int, Any] = {}
        self.firsts: dict[int, int] = {}
        for table in generation.tables:
            self.read_columns(self.model("Column").filter(table=table).order_by("position"))
        rows = self.model("Row").filter(table__in=generation.tables).values_list("id", "key", "cells")
        self.rows = {id: (key, cells) for id, key, cells in rows}
        self.in_group: dict[int, list[Any]] = defaultdict(list)
        self.of_person: dict[int, list[Any]] = defaultdict(list)  # its groups before any merge
        self.bearers: dict[str, set[int]] = defaultdict(set)
        self.by_place = {}
        for mention in self.mentions.values():
            self.in_group[mention.group_id].append(mention)
            self.by_place[self.rows[mention.row_id][0], self.columns[mention.column_id].key, mention.start] = mention
        self.decided: dict[
            int, tuple[Any, Any]
        ] = {}  # for a mention, the last decisions that moved it and that read it
        self.spelt: dict[int, list[Any]] = defaultdict(list)  # for a split, the mentions that left by their spelling
        self.grounds: dict[int, set[Any]] = defaultdict(set)

    def read_columns(self, columns: Any) -> None:
        names: list[dict[str, Any]] = []
        for column in columns:
            self.columns[column.pk] = column
            if column.role in PARTS:
                if not names or column.role in names[-1]:
                    names.append({})
                names[-1][column.role] = column
        self.firsts |= {one["last"].pk: one["first"].position for one in names if "first" in one and "last" in one}

    def run(self) -> None:
        log = self.model("Decision").filter(project=self.generation.project_id).order_by("id")
        in_force = {one.pk: one for one in log.filter(retraction=None, retracts=None)}
        self.index_groups()
        effects = self.model("Effect").filter(generation=self.generation).order_by("decision_id")
        for effect in effects:
            if decision := in_force.get(effect.decision_id):
                self.convert(effect, decision)
        self.generation.missing = {one.decision_id: one.missing for one in effects if one.missing}
        self.generation.save(update_fields=["missing"])
        self.mark_mentions(in_force)
        for decision in log:
            self.fill(decision, decision.pk in in_force)
        self.save()

    def standing(self, person: Any) -> Any:
        while person.successor:
            person = self.by_key[person.successor]
        return person

    def index_groups(self) -> None:
        """A group's proposed person is now the one that it had before any merge."""
        for group in self.groups.values():
            group.checksum, proposed = checksum(group.text), self.persons.get(group.proposed_person_id)
            if not proposed or self.standing(proposed).pk != group.person_id:
                group.proposed_person_id = group.person_id
            if self.in_group[group.pk]:
                self.of_person[group.proposed_person_id].append(group)
                self.bearers[whole(group)].add(group.person_id)

    def convert(self, effect: Any, decision: Any) -> None:
        old: dict[tuple[str, int], dict[str, Any]] = defaultdict(dict)
        before: dict[str, Any] = {"mentions": [], "persons": {}, "questions": []}
        for model, fields, rows in reversed(effect.before):
            for id, *values in rows:
                old[model, id] |= dict(zip(fields, values))
        for (model, id), values in old.items():
            if model == "Person":
                before["persons"][self.persons[id].key] = values
            elif model == "Question":
                before["questions"].append(
                    [self.questions[id], values["state"], values.get("note", ""), values["decision_id"]]
                )
                self.grounds[decision.pk].add(values["decision_id"])
            elif model == "Mention":
                before["mentions"].append(self.moved(self.mentions[id], values, decision))
            elif decision.kind == "split":
                self.spelt[decision.pk] += self.in_group[id]
                before["mentions"] += [self.moved(mention, values, decision) for mention in self.in_group[id]]
        effect.before = before
        effect.save(update_fields=["before"])

    def moved(self, mention: Any, old: dict[str, Any], decision: Any) -> list[Any]:
        """A mention with all that it was before a decision."""
        group, now = self.groups[old.get("group_id", mention.group_id)], self.groups[mention.group_id]
        moved_by, read_by = self.decided.get(mention.pk, (None, None))
        self.grounds[decision.pk] |= {moved_by, read_by}
        reads = decision.kind in READINGS
        self.decided[mention.pk] = (moved_by, decision.pk) if reads else (decision.pk, read_by)
        start, text = mention.start, now.text
        if reads:
            _, _, cell, start, end, *_ = decision.anchors[-1]
            text = cell[start:end]
        elif group.text != text:  # it has been corrected since, which is undone first
            start, text = (
                self.rows[mention.row_id][1][self.columns[mention.column_id].position].find(group.text),
                group.text,
            )
        old_start = old.get("start", start)
        person = self.persons.get(old.get("person_id", group.proposed_person_id))
        vouched_by = moved_by if group.status in ("confirmed", "unknowable", "rejected") else None
        link = (
            group.status,
            person and person.key,
            vouched_by,
            False,
            group.text,
            [getattr(group, one) for one in PARTS],
        )
        place = (self.rows[mention.row_id][0], self.columns[mention.column_id].key, start, text)
        return [*place, old_start, old_start + len(group.text), mention.confidence, moved_by, read_by, *link]

    def mark_mentions(self, in_force: dict[int, Any]) -> None:
        self.changed = [one for one in self.mentions.values() if one.decision_id or one.pk in self.decided]
        for mention in self.changed:
            mention.decision_id, mention.reading_id = self.decided.get(mention.pk, (None, None))
            if mention.decision_id:
                group = self.groups[mention.group_id]
                mention.confidence = float(group.person_id is not None)
                if in_force[mention.decision_id].kind != "rule":
                    group.decision_id = mention.decision_id

    def fill(self, decision: Any, in_force: bool) -> None:
        for at, subject in enumerate(decision.subjects.order_by("id")):
            person = self.by_key.get(subject.key)
            subject.proposed = person.proposed[:6] if person else subject.identity
            if person and in_force:
                own = {self.standing(person).pk}
                subject.spellings = [text for text in subject.spellings if self.bearers[text] <= own]
                subject.members = self.packed(self.members(decision, at, person))
            subject.save(update_fields=["proposed", "spellings", "members"])
        if decision.kind == "rule":
            headers = {column.key: column.header for column in self.columns.values()}
            decision.details["header"] = headers.get(decision.details["column"], "")
            decision.save(update_fields=["details"])
        decision.grounds.set(self.grounds[decision.pk] - {None, decision.pk})

    def members(self, decision: Any, at: int, person: Any) -> list[Any]:
        groups = [*self.of_person[person.pk], *self.strayed(decision, at)]
        if decision.kind == "split" and not at:
            return self.spelt[decision.pk]
        if decision.kind not in VOUCHING:
            full = [one for one in groups if one.last and len(one.first.strip(".")) > 1] or groups
            unmoved = [one for group in full for one in self.in_group[group.pk] if not one.decision_id]
            return spread(unmoved, SAMPLES.get(decision.kind, 0))
        members = []
        for group in groups:
            own = self.in_group[group.pk]
            earlier = {group.decision_id, *(id for one in own for id in (one.decision_id, one.reading_id))} - {None}
            if max(earlier, default=0) < decision.pk:
                self.grounds[decision.pk] |= earlier
                if not group.decision_id:
                    group.decision_id = decision.pk
                    members += own
        return members

    def strayed(self, decision: Any, at: int) -> list[Any]:
        """A run of the first release could part what a merge had joined. The merge's witness shows where it went."""
        witnesses = decision.details.get("witnesses", ()) if decision.kind == "merge" else ()
        if not witnesses or len(witnesses) != decision.subjects.count():
            return []
        row, column, cell, start, *_ = witnesses[at]
        mention: Any = self.by_place.get((row, column, start))
        unchanged = mention and self.rows[mention.row_id][1][self.columns[mention.column_id].position] == cell
        owner: Any = unchanged and self.persons.get(self.groups[mention.group_id].person_id)
        named = owner and self.model("Subject").filter(decision__project=decision.project_id, key=owner.key).exists()
        return [self.groups[mention.group_id]] if owner and not named else []

    def packed(self, mentions: list[Any]) -> list[Any]:
        numbers: dict[tuple[Any, ...], list[Any]] = defaultdict(list)
        for mention in mentions:
            group, column, (key, cells) = (
                self.groups[mention.group_id],
                self.columns[mention.column_id],
                self.rows[mention.row_id],
            )
            first = cells[self.firsts[column.pk]] if column.pk in self.firsts else None
            shared = (group.text, tuple(getattr(group, part) for part in PARTS), column.key)
            numbers[shared] += [
                key,
                mention.start,
                checksum(f"{first} {cells[column.position]}"),
                round(mention.confidence, 3),
            ]
        return [[*shared, rest] for shared, rest in numbers.items()]

    def save(self) -> None:
        for person in self.persons.values():
            own = [one for group in self.of_person[person.pk] for one in self.in_group[group.pk] if not one.decision_id]
            gone = [
                [text, [], column, [row, start, cell, 1.0]] for row, column, start, _, cell, text, _ in person.traces
            ]
            traces = self.packed(spread(own, TRACES)) + gone
            self.model("Person").filter(pk=person.pk).update(traces=traces, proposed=person.proposed[:6])
        for one in self.groups.values():
            fields = {"checksum": one.checksum, "decision": one.decision_id, "proposed_person": one.proposed_person_id}
            self.model("Group").filter(pk=one.pk).update(**fields)
        for one in self.changed:
            one.save(update_fields=["decision", "reading", "confidence"])


def fill(apps: Any, schema_editor: Any) -> None:
    effects = apps.get_model("disambig", "Effect").objects
    effects.filter(generation__live=False).delete()
    effects.exclude(decision__retraction=None).delete()
    for generation in apps.get_model("disambig", "Generation").objects.filter(live=True):
        Upgrade(apps, generation).run()


class Migration(migrations.Migration):
    dependencies = [("disambig", "0007_members")]

    operations = [migrations.RunPython(fill)]

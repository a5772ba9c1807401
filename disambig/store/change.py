"""Writes to a generation that remember what they overwrote, by keys, so that they can be put back after any run."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from disambig.decisions.anchors import checksum
from disambig.engine.names import Name
from disambig.models import Decision, Generation, Group, Mention, Person, Question, SetAside, Status, Subject, bulk
from disambig.models.index import DECIDED, GROUP_FIELDS, described, next_id
from disambig.models.queries import among
from disambig.store.cells import Cells, Found, StoredCell
from disambig.store.difference import rows_of
from disambig.store.lookups import by_key, spelling_counts, standing
from disambig.store.members import record_members

Rewrite = tuple[StoredCell, Found, Found]  # a mention before and after
_OWN = ("confidence", "decision_id", "reading_id")  # as in `Found`
_STATE = ("state", "note", "decision_id")


@dataclass
class Change:
    """What one decision does. Nothing is deleted: what an undone decision made stays, empty, until the next run."""

    generation: Generation
    decision_id: int | None
    cells: Cells
    before: dict[str, Any] = field(default_factory=lambda: {"mentions": [], "persons": {}, "questions": []})
    grounds: set[int | None] = field(default_factory=set)  # the decisions whose results it overwrote
    groups: set[int] = field(default_factory=set)  # to count again
    persons: set[int] = field(default_factory=set)  # to describe again

    def rewrite(self, mentions: Sequence[Rewrite]) -> None:
        """Put mentions into new groups. One without an id is stored first."""
        if not (mentions := [one for one in mentions if one[1] != one[2]]):
            return
        groups, stored = self._new_groups(after for _, _, after in mentions), [one for one in mentions if one[1].id]
        left = list(self._groups_of(one[1].id for one in stored))
        if vouchers := {old.vouched_by for _, old, _ in stored} - {None}:
            record_members(self.generation.project, among("decision", vouchers), left)
        self.groups.update(groups.values(), left)
        bulk.update(Mention, ("group_id", *_OWN), [(new.id, groups[new[6:]], *new[3:6]) for _, _, new in stored])
        bulk.update(Mention, ("start", "end"), [new[:3] for _, old, new in stored if old[:3] != new[:3]])
        added = [(cell, new) for cell, old, new in mentions if not old.id]
        rows = (
            (id, self.generation.pk, cell.row_id, cell.column_id, cell.year, "", groups[new[6:]], *new[1:6])
            for id, (cell, new) in enumerate(added, next_id(Mention, self.generation) if added else 0)
        )
        fields = ("id", "generation_id", "row_id", "column_id", "year", "reason", "group_id", "start", "end", *_OWN)
        bulk.insert(Mention, fields, rows)
        self.before["mentions"] += [[*cell.place, new.start, new.text, *old[1:]] for cell, old, new in mentions]
        self.grounds.update(id for _, old, _ in mentions for id in (old.moved_by, old.read_by))

    def vouch(self, keys: Mapping[int, str]) -> None:
        """For all mentions of the persons with these ids. The decision rests on the earlier ones about them."""
        groups, ids = Group.objects.filter(among("person", keys)), defaultdict(list)
        for id, person, decision in groups.filter(size__gt=0).values_list("id", "person", "decision"):
            ids[keys[person]].append(id)
            self.grounds.add(decision)
        fresh = groups.filter(decision=None)
        decided = Mention.objects.filter(DECIDED, group__in=fresh)
        self.grounds.update(*decided.values_list("decision", "reading").distinct())
        fresh.update(decision=self.decision_id)
        subjects = Subject.objects.filter(decision=self.decision_id).values_list("id", "key")
        bulk.update(Subject, ["groups"], [(id, ids[key]) for id, key in subjects if key in ids])

    def add_persons(self, identities: Mapping[str, Sequence[Any]]) -> None:
        """Store persons by key. They are unlisted until a decision gives them a reason to stay."""
        first = next_id(Person, self.generation)
        rows = [
            (id, self.generation.pk, key, *identity, identity, "", [], 0, "", "")
            for id, (key, identity) in enumerate(identities.items(), first)
        ]
        fields = ("proposed", "successor", "contexts", "mentions", "search", "sort")
        bulk.insert(Person, ("id", "generation_id", "key", *Person.IDENTITY, *fields), rows)
        self.persons.update(range(first, first + len(rows)))

    def set(self, persons: Iterable[tuple[Person, Mapping[str, Any]]]) -> None:
        """Set fields of persons. The groups follow any who are merged, or no longer merged."""
        rows = defaultdict(list)
        merged: list[Person] = []
        for person, fields in persons:
            if changed := {name: value for name, value in fields.items() if value != getattr(person, name)}:
                self.before["persons"][person.key] = {name: getattr(person, name) for name in changed}
                rows[tuple(changed)].append((person.pk, *changed.values()))
                self.persons.update([person.pk] if changed.keys() & {*Person.IDENTITY, "identifiers"} else [])
                merged += [person] if "successor" in changed else []
        owners = standing(self.generation, [one.successor for one in merged if one.successor]).values()
        for names, alike in rows.items():
            bulk.update(Person, names, alike)
        self.follow_merges([one.pk for one in (*merged, *owners)])

    def follow_merges(self, persons: Sequence[int]) -> None:
        """Give each group of these persons to whomever its first person now leads to."""
        if not persons:
            return
        groups = list(
            Group.objects.filter(among("person", persons)).values_list("id", "person", "proposed_person__key")
        )
        now = standing(self.generation, {key for _, _, key in groups})
        moved = [(id, now[key].pk) for id, person, key in groups if now[key].pk != person]
        bulk.update(Group, ("person_id",), moved)
        self.persons.update(persons, (person for _, person in moved))

    def mark(self, questions: QuerySet[Question], state: str = Question.State.DONE, note: str = "") -> None:
        """Close or defer those that still wait."""
        waiting = list(questions.exclude(state=Question.State.DONE).values_list("id", "key", *_STATE))
        bulk.update(Question, _STATE, [(one[0], state, note, self.decision_id) for one in waiting])
        self.before["questions"] += [one[1:] for one in waiting]
        self.grounds.update(one[-1] for one in waiting)

    def put_back(self, undone: int, before: Mapping[str, Any]) -> None:
        """As far as the mentions and questions are still there. The run that follows does the rest."""
        persons = by_key(self.generation, before["persons"])
        self.set((person, before["persons"][key]) for key, person in persons.items())
        ids = rows_of(Group, self.generation).filter(decision=undone).values_list("id", flat=True)
        vouched = Group.objects.filter(among("id", ids))
        mentions = list(self._earlier(undone, vouched, before["mentions"])) if before["mentions"] else []
        self._revive({old.origin for _, _, old in mentions if old.origin})
        self.rewrite(mentions)
        for marked in (vouched, SetAside.objects.filter(generation=self.generation, decision=undone)):
            marked.update(decision=None)
        states = {key: state for key, *state in reversed(before["questions"])}
        questions = Question.objects.filter(among("key", states), generation=self.generation).values_list("id", "key")
        bulk.update(Question, _STATE, [(id, *states[key]) for id, key in questions])

    def finish(self) -> None:
        """Bring the counts and search texts up to date."""
        sizes = Mention.objects.filter(group=OuterRef("pk")).values("group").annotate(size=Count("*")).values("size")
        if self.groups:
            groups = Group.objects.filter(among("id", self.groups))
            groups.update(size=Coalesce(Subquery(sizes), 0))
            self.persons.update(filter(None, groups.values_list("person", flat=True)))
        if self.persons:
            spellings = spelling_counts(among("person", self.persons))
            persons = Person.objects.filter(among("id", self.persons)).values_list(
                "id", "key", "identifiers", *Person.IDENTITY
            )
            rows = [
                (id, spellings[id].total(), *described(key, own, ids, spellings[id])) for id, key, ids, *own in persons
            ]
            bulk.update(Person, ("mentions", "search", "sort"), rows)

    def _earlier(self, undone: int, vouched: QuerySet[Group], mentions: Sequence[Sequence[Any]]) -> Iterable[Rewrite]:
        spans = [(row, column, start, start + len(text)) for row, column, start, text, *_ in mentions]
        moved = Mention.objects.filter(group__in=vouched, decision=undone)
        self.cells.of(moved)  # mostly that is all of them, so no whole cell has to be read
        self.cells.read_around(spans)
        olds = [Found._make((0, *one[4:-1], Name(*one[-1]))) for one in mentions]
        vouchers = Decision.objects.in_force().filter(among("id", {old.vouched_by or 0 for old in olds}))
        in_force = {id: id for id in vouchers.values_list("id", flat=True)}
        for span, (_, _, start, text, *_), old in zip(spans, mentions, olds, strict=True):
            cell = self.cells.around(span)
            if cell and cell.cell.text[old.start : old.end] == old.text:
                for now in (one for one in cell.mentions if (one.start, one.text) == (start, text)):
                    yield cell, now, old._replace(id=now.id, vouched_by=in_force.get(old.vouched_by or 0))

    def _revive(self, keys: Collection[str]) -> None:
        """Those whom the engine has merged away, perhaps because of the decision that is being undone."""
        merged = {key: one for key, one in by_key(self.generation, keys).items() if one.successor}
        log = Decision.objects.in_force().filter(project=self.generation.project_id)
        named = (
            set(log.filter(among("subjects__key", merged)).values_list("subjects__key", flat=True)) if merged else ()
        )
        self.set((one, {"successor": ""}) for key, one in merged.items() if key not in named)

    def _groups_of(self, mention_ids: Iterable[int]) -> Iterable[int]:
        return Mention.objects.filter(among("id", mention_ids)).values_list("group", flat=True).distinct()

    def _new_groups(self, mentions: Iterable[Found]) -> dict[tuple[Any, ...], int]:
        ids = {kind: id for id, kind in enumerate({one[6:]: 0 for one in mentions}, next_id(Group, self.generation))}
        origins = by_key(self.generation, {kind[1] for kind in ids if kind[1]})
        owners = origins | standing(self.generation, [key for key, one in origins.items() if one.successor])
        rows = []
        for (status, key, *held, text, name), id in ids.items():
            persons = (owners[key].pk, origins[key].pk) if key in origins else (None, None)
            status = Status.AMBIGUOUS if key and key not in origins else status
            rows.append((id, self.generation.pk, *persons, str(status), *held, text, *name, checksum(text), 0))
        bulk.insert(Group, ("id", "generation_id", *GROUP_FIELDS, "checksum", "size"), rows)
        return ids

"""An index as the rows of a generation, and how those differ from the rows that it has."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, cast

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from disambig.decisions.anchors import checksum, packed
from disambig.decisions.ids import Ids
from disambig.decisions.kinds import Defers
from disambig.engine.names import Span
from disambig.engine.numbering import distinct_pairs, first_of
from disambig.engine.spans import spans_of
from disambig.index import Curation, Hold, Index, Queue, Status
from disambig.index import Question as Asked
from disambig.models import Generation, Group, Mention, Person, Question, SetAside, bulk
from disambig.models.index import GROUP_FIELDS, Stored, described, id_range, next_id
from disambig.models.queries import among
from disambig.models.search import searchable
from disambig.store.tables import Source

Row = tuple[Any, ...]
CONTEXTS = 1024  # of one person
_CURATED = ("note", "confirmed", "new_from", "seeded")
_PERSON = ("key", *Person.IDENTITY, "identifiers", "born", "died", "proposed", "successor", "contexts", *_CURATED)
_MENTION = ("row_id", "column_id", "start", "end", "group_id", "decision_id", "reading_id", "year")
_QUESTION = ("key", "queue", "row_id", "column_id", "start", "end", "mention_id", "person_id", "other_id")
_UNCURATED = Curation()
_searchable = lru_cache(maxsize=200_000)(lambda text: searchable([text]))


@dataclass
class Difference:
    """What has to be written to one model. Each row is an id followed by the values of `fields`."""

    model: type[Stored]
    fields: Sequence[str]
    ids: list[int] = field(default_factory=list)  # of the wanted rows, in their order
    added: list[Row] = field(default_factory=list)
    changed: list[Row] = field(default_factory=list)
    gone: list[int] = field(default_factory=list)
    odds: int = 0  # how many of the last fields only hold odds, reasons and contexts, on which no other row depends
    retouched: list[Row] = field(default_factory=list)  # the rows in which only those have changed, with only those

    def __len__(self) -> int:
        return len(self.added) + len(self.changed) + len(self.gone)

    def retouch(self) -> None:
        """It needs no lock on the project."""
        for rows in bulk.chunks(self.retouched):
            with transaction.atomic():
                bulk.update(self.model, self.fields[-self.odds :], rows)
            bulk.let_others_write()

    def write(self, generation: Generation) -> None:
        bulk.insert(self.model, ("id", *self.fields, "generation_id"), ((*row, generation.pk) for row in self.added))
        bulk.update(self.model, self.fields, self.changed)
        if self.gone:
            self.model._default_manager.filter(among("id", self.gone)).delete()


@dataclass
class Rows:
    """The differences between an index and a generation, which may be empty or the live one."""

    generation: Generation
    source: Source
    index: Index
    ids: Ids
    deferred: Mapping[str, Defers]
    top_up: bool  # the ids' traces
    mention_ids: dict[
        Row, int
    ]  # the generation's mentions as the last run left them, if that is known; afterwards, as this one does

    def __post_init__(self) -> None:
        self.keys = [person.id for person in self.index.proposal.persons]
        self.contexts, self.context_of = self._contexts()
        self.persons, self.person_ids = self._persons()
        self.groups, group_ids = self._groups()
        self.mentions = self._mentions(group_ids)
        self.questions = self._questions()
        self.set_aside = self._set_aside()
        self.differences = (self.persons, self.groups, self.mentions, self.questions, self.set_aside)

    def _stored(self, model: type[Stored]) -> QuerySet[Any]:
        block = bulk.block(self.generation.pk)
        return model._default_manager.filter(id__gte=block.start, id__lt=block.stop)

    def _compared(self, found: Difference, rows: QuerySet[Any], key: int, wanted: Iterable[Row]) -> Difference:
        """The first `key` fields tell which of the stored `rows` a wanted one is."""
        stored: dict[Row, Row] = {}
        for row in rows.values_list("id", *found.fields):
            if stored.setdefault(row[1 : key + 1], row) is not row:
                found.gone.append(row[0])
        free, firm = next_id(found.model, self.generation, by_run=True), len(found.fields) - found.odds
        for row in wanted:
            if (old := stored.pop(row[:key], None)) is None:
                found.ids.append(id := free + len(found.added))
                found.added.append((id, *row))
                continue
            found.ids.append(old[0])
            if old[1 : firm + 1] != row[:firm]:
                found.changed.append((old[0], *row))
            elif found.odds and old[firm + 1 :] != row[firm:]:
                found.retouched.append((old[0], *row[firm:]))
        found.gone += [row[0] for row in stored.values()]
        return found

    def _persons(self) -> tuple[Difference, list[int | None]]:
        """Their ids are in the order of seniority, and the last stands for AMBIGUOUS."""
        order = self.ids.by_seniority(self.index)
        fields = (*_PERSON, "mentions", "search", "sort")
        found = self._compared(Difference(Person, fields), self._stored(Person), 1, map(self._person_row(), order))
        found.gone = []  # made by a click meanwhile
        traces = {key: one.traces for key, one in self.ids.earlier.items()} | self.ids.traces(self.index, self.top_up)
        found.fields = (*fields, "traces")
        found.added, found.changed = (
            [(*row, packed(traces.get(row[1], ()))) for row in rows] for rows in (found.added, found.changed)
        )
        ids: list[int | None] = [None] * (len(order) + 1)
        for at, id in zip(order, found.ids, strict=True):
            ids[at] = id
        return found, ids

    def _person_row(self) -> Callable[[int], Row]:
        index, spellings = self.index, self.index.spellings

        def row(at: int) -> Row:
            one = index.proposal.persons[at]
            curation, identity = index.curated.get(one.id, _UNCURATED), [one.display, *one.name[:4], [*one.other_names]]
            facts = ([*one.identifiers], one.born, one.died, list(curation.proposed or identity))
            state = (index.successors.get(one.id, ""), self.contexts.get(at, []), *curation[1:5], index.sizes[at])
            return one.id, *identity, *facts, *state, *described(one.id, identity, one.identifiers, spellings[at])

        return row

    def _contexts(self) -> tuple[dict[int, list[Any]], list[int | None]]:
        """A context's id tells whose it is, since a merge brings two persons' mentions together."""
        contexts, proposal = {}, self.index.proposal
        context_of: list[int | None] = [None] * len(proposal.mentions)
        for person, groups, *_ in proposal.splits:
            first = checksum(self.keys[person]) % 2**21 * CONTEXTS
            numbered = list(enumerate(groups[:CONTEXTS], first))
            contexts[person] = [{"id": id, "marks": list(group.marks)} for id, group in numbered]
            for id, group in numbered:
                for at in group.mentions:
                    context_of[at] = id
        return contexts, context_of

    def _groups(self) -> tuple[Difference, list[int]]:
        """And for each mention the id of its group. The groups that clicks have made give way to the run's own."""
        index, proposal, mentions = self.index, self.index.proposal, self.index.proposal.mentions
        holds = {hold: at for at, hold in enumerate([None, *set(index.holds.values())])}
        held = np.zeros(len(mentions), int)
        held[list(index.holds)] = list(map(holds.__getitem__, index.holds.values()))
        _, group_of = distinct_pairs(proposal.person + 1, mentions.spelling)
        first, group_of = distinct_pairs(group_of, 2 * held + index.doubtful)
        states, sizes, keys = list(map(self._state, holds)), Counter[Row](), []
        kinds = (
            proposal.person[first],
            held[first],
            index.doubtful[first],
            mentions.spelling[first],
            np.bincount(group_of),
        )
        for person, hold, doubtful, spelling, size in zip(*(one.tolist() for one in kinds), strict=True):
            owner, (origin, status, vouched_by), (text, name, *_) = (
                self.person_ids[person],
                states[hold],
                mentions.spellings[spelling],
            )
            status = status or ("linked" if owner else "ambiguous")
            keys.append(key := (owner, origin or owner, status, vouched_by, doubtful, text, *name))
            sizes[key] += size
        own = self._stored(Group).filter(id__lt=self._by_clicks)
        found = self._compared(
            Difference(Group, (*GROUP_FIELDS, "size")),
            own,
            len(GROUP_FIELDS),
            ((*key, size) for key, size in sizes.items()),
        )
        found.gone += self._stored(Group).filter(id__gte=self._by_clicks).values_list("id", flat=True)
        found.fields, text_at = (*found.fields, "checksum"), 1 + GROUP_FIELDS.index("text")
        found.added, found.changed = (
            [(*row, checksum(row[text_at])) for row in rows] for rows in (found.added, found.changed)
        )
        id_of = dict(zip(sizes, found.ids, strict=True))
        return found, np.array([id_of[key] for key in keys], np.int64)[group_of].tolist()

    def _state(self, hold: Hold | None) -> tuple[int | None, str, int | None]:
        """Of a held group: its person before any merge, its status, and the decision that vouches for it."""
        if not hold or not (hold.moved_by or hold.vouched_by):
            return None, "", None
        return self._id_of.get(hold.person), str(hold.status), hold.vouched_by

    @cached_property
    def _id_of(self) -> dict[str, int | None]:
        return dict(zip(self.keys, self.person_ids, strict=False))

    @property
    def _by_clicks(self) -> int:
        """The first of the ids that clicks take."""
        return id_range(self.generation, by_run=False).start

    def _mentions(self, group_ids: list[int]) -> Difference:
        """Those that are as the last run left them are not read. Any that a click has changed is in a click's group."""
        rows, last = self._mention_rows(group_ids), self.mention_ids
        stored, ids = self._stored(Mention), list(map(last.get, rows))
        if last:
            clicked = {
                *Mention.objects.filter(
                    group__gte=self._by_clicks, group__lt=bulk.block(self.generation.pk).stop
                ).values_list("id", flat=True)
            }
            ids = [None if id in clicked else id for id in ids]
            stored = Mention.objects.filter(among("id", {*last.values()}.difference(ids) | clicked))
        unsure = [at for at, id in enumerate(ids) if id is None]
        found = Difference(Mention, (*_MENTION, "context", "confidence", "reason"), odds=3)
        found = self._compared(found, stored, 4, (rows[at] for at in unsure))
        for at, id in zip(unsure, found.ids, strict=True):
            ids[at] = id
        found.ids = cast(list[int], ids)
        self.mention_ids = dict(zip(rows, found.ids, strict=True))
        return found

    def _mention_rows(self, group_ids: list[int]) -> list[Row]:
        index, proposal, mentions = self.index, self.index.proposal, self.index.proposal.mentions
        moved_by = {at: hold.moved_by for at, hold in index.holds.items() if hold.moved_by}
        row_ids, column_ids, years = self.source.stored_places(mentions)
        decisions = (map(by_mention.get, range(len(mentions))) for by_mention in (moved_by, index.read_by))
        own = (row_ids, column_ids, mentions.start.tolist(), mentions.end.tolist(), group_ids, *decisions, years)
        return list(zip(*own, self.context_of, proposal.confidence.tolist(), proposal.reasons, strict=True))

    def _questions(self) -> Difference:
        """Answered ones stay, so that an undo brings them back at once."""
        mentions = self.index.proposal.mentions
        self._first = first_of(self.index.proposal.person, len(self.keys) + 1).tolist()
        rows = {row[0]: row for row in (*map(self._question_row, self.index.questions), *self._unknowable())}
        fields = (*_QUESTION, "state", "note", "decision_id", "search", "gain", "data")
        found = self._compared(Difference(Question, fields, odds=2), self._stored(Question), 1, rows.values())
        answered = Question.objects.filter(among("id", found.gone), state=Question.State.DONE)
        kept = (
            answered.exclude(among("mention", self.mentions.gone)) if len(mentions) and self.mentions.gone else answered
        )
        found.gone = list({*found.gone} - {*kept.values_list("id", flat=True)})
        return found

    def _unknowable(self) -> Iterator[Row]:
        """Their questions are closed, but hold the candidates that the export lists."""
        proposal, which = self.index.proposal, np.flatnonzero(self.index.having(Status.UNKNOWABLE))
        for at, span in zip(which.tolist(), spans_of(proposal.mentions, which), strict=True):
            candidates, text = proposal.candidates.get(at, ()), self.source.places.anchor(span).text
            asked = Asked(Queue.AMBIGUOUS, text, 0, candidates=candidates, span=span, mention=at)
            yield self._question_row(asked, closed_by=self.index.holds[at].moved_by)

    def _question_row(self, asked: Asked, closed_by: int | None = None) -> Row:
        place: Row
        if asked.span:
            key, place = (
                f"{asked.queue}:{self.source.places.anchor(asked.span).ref}",
                self.source.stored_span(asked.span),
            )
        elif asked.column:
            column = self.source.loaded[asked.column[0]].columns[asked.column[1]]
            key, place = f"{asked.queue}:column-{column.key}", (None, column.pk, 0, 0)
        else:
            key, place = ":".join([asked.queue, *sorted(self.keys[at] for at in asked.persons)]), self._filed(asked)
        one, other, *_ = *(self.person_ids[at] for at in asked.persons), None, None
        mention = None if asked.mention is None else self.mentions.ids[asked.mention]
        deferral = self.deferred.get(key)
        state = (
            ("done", "", closed_by) if closed_by else ("deferred", *deferral[1:]) if deferral else ("open", "", None)
        )
        about = (key, str(asked.queue), *place, mention, one, other)
        return *about, *state, _searchable(asked.text), asked.gain, self._data(asked)

    def _filed(self, asked: Asked) -> Row:
        """A question about persons is filed under the column in which the less mentioned of them first stands."""
        mentions, sizes = self.index.proposal.mentions, self.index.sizes
        at = min(((sizes[one], self._first[one]) for one in asked.persons if sizes[one]), default=(0, None))[1]
        return (
            None,
            None if at is None else self.source.loaded[mentions.table[at]].columns[mentions.column[at]].pk,
            0,
            0,
        )

    def _data(self, asked: Asked) -> dict[str, Any]:
        candidates = [[self.keys[at], round(float(odds), 3), list(reasons)] for at, odds, reasons in asked.candidates]
        if asked.queue == Queue.AMBIGUOUS:
            return {"text": asked.text, "candidates": candidates}
        data = {"text": asked.text, "probability": asked.probability, "reasons": list(asked.reasons)}
        if asked.queue == Queue.LEFTOVERS:
            return data | {"kind": asked.kind, "like": list(map(self._keyed, asked.like))}
        return data | {"also": candidates} | ({"kind": asked.kind} if asked.kind else {})

    def _keyed(self, span: Span) -> list[int]:
        keys = self.source.places.keys[span.table]
        return [keys.rows[span.row], keys.columns[span.column], span.start, span.end]

    def _set_aside(self) -> Difference:
        rows = (
            (text, kind, len(spans), _searchable(text), [list(self.source.stored_span(span)) for span in spans], None)
            for text, kind, spans in self.index.proposal.mentions.set_aside
        )
        found = Difference(SetAside, ("text", "kind", "size", "search", "spans", "decision_id"))
        return self._compared(found, self._stored(SetAside), 2, rows)

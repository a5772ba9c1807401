"""An index as the rows of a generation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from disambig.decisions.anchors import Numbers, checksum, packed
from disambig.decisions.ids import Ids
from disambig.decisions.kinds import Defers
from disambig.engine.names import Mentions, Span
from disambig.engine.numbering import distinct_pairs, first_of, numbered
from disambig.engine.spans import NOWHERE, Positions, matching, span_of, spans_of
from disambig.index import Curation, Hold, Index, Queue, Status
from disambig.index import Question as Asked
from disambig.models import Generation, Group, Mention, Person, Question, SetAside
from disambig.models.index import GROUP_FIELDS, described, id_range
from disambig.models.queries import among
from disambig.models.search import searchable
from disambig.store.difference import Difference, Row, rows_of
from disambig.store.tables import Source

CONTEXTS = 1024  # of one person
# Within a stretch of so many, mentions are stored person by person. A click on a person then touches few of the
# database's pages, and so does a run's writing of the index by row.
STRETCH = 20_000
_CURATED = ("note", "confirmed", "new_from", "seeded")
_PERSON = ("key", *Person.IDENTITY, "identifiers", "born", "died", "proposed", "successor", "contexts", *_CURATED)
_MENTION = ("row_id", "column_id", "start", "end", "group_id", "decision_id", "reading_id", "year")
_QUESTION = ("key", "queue", "row_id", "column_id", "start", "end", "mention_id", "person_id", "other_id")
_UNCURATED = Curation()
_searchable = lru_cache(maxsize=200_000)(lambda text: searchable([text]))


class Written(NamedTuple):
    """The rows of a generation's mentions, field by field, as a run leaves them."""

    mentions: Mentions
    columns: list[NDArray[Any]]
    ids: Numbers

    def unchanged(self, mentions: Mentions, columns: list[NDArray[Any]], clicked: Numbers) -> Positions:
        """For each of another run's mentions its position here, or NOWHERE if it is new, differs or was `clicked`."""
        at = np.arange(len(mentions))
        if mentions.start is not self.mentions.start:
            at = matching(self.mentions, np.column_stack([getattr(mentions, one) for one in Span._fields]), True)
        same = np.logical_and.reduce([old[at] == new for old, new in zip(self.columns, columns, strict=True)])
        return np.where(same & ~np.isin(self.ids, clicked, assume_unique=True)[at], at, NOWHERE)


@dataclass
class Rows:
    """The differences between an index and a generation, which may be empty or the live one."""

    generation: Generation
    source: Source
    index: Index
    ids: Ids
    deferred: Mapping[str, Defers]
    top_up: bool  # the ids' traces
    last_written: Written | None  # to this generation, if that is known

    def __post_init__(self) -> None:
        self.keys = [person.id for person in self.index.proposal.persons]
        self.contexts, self.context_of = self._contexts()
        self.persons, self.person_ids = self._persons()
        self.groups, group_ids = self._groups()
        self.mentions, self.written = self._mentions(group_ids)
        self.questions = self._questions()
        self.set_aside = self._set_aside()
        self.differences = (self.persons, self.groups, self.mentions, self.questions, self.set_aside)

    def _persons(self) -> tuple[Difference, list[int | None]]:
        """Their ids are in the order of seniority, and the last stands for AMBIGUOUS."""
        order = self.ids.by_seniority(self.index)
        fields = (*_PERSON, "mentions", "search", "sort")
        rows, fresh = list(map(self._person_row, order)), self.ids.traces(self.index, self.top_up)
        found = Difference(Person, fields).compare(self.generation, 1, rows)
        found.gone = []  # made by a click meanwhile
        written = {row[0] for row in (*found.added, *found.changed)}
        found.changed += [
            (id, *row) for id, row in zip(found.ids, rows, strict=True) if row[0] in fresh and id not in written
        ]
        traces = {key: one.traces for key, one in self.ids.earlier.items()} | fresh
        found.extend("traces", lambda row: packed(traces.get(row[1], ())))
        ids: list[int | None] = [None] * (len(order) + 1)
        for at, id in zip(order, found.ids, strict=True):
            ids[at] = id
        return found, ids

    def _person_row(self, at: int) -> Row:
        index, one = self.index, self.index.proposal.persons[at]
        curation, identity = index.curated.get(one.id, _UNCURATED), [one.display, *one.name[:4], [*one.other_names]]
        facts = ([*one.identifiers], one.born, one.died, list(curation.proposed or identity))
        state = (index.successors.get(one.id, ""), self.contexts.get(at, []), *curation[1:5], index.sizes[at])
        return one.id, *identity, *facts, *state, *described(one.id, identity, one.identifiers, index.spellings[at])

    def _contexts(self) -> tuple[dict[int, list[Any]], NDArray[Any]]:
        """A context's id tells whose it is, since a merge brings two persons' mentions together."""
        contexts, proposal = {}, self.index.proposal
        context_of = np.full(len(proposal.mentions), None)
        for person, groups, *_ in proposal.splits:
            first = checksum(self.keys[person]) % 2**21 * CONTEXTS
            numbered = list(enumerate(groups[:CONTEXTS], first))
            contexts[person] = [{"id": id, "marks": list(group.marks)} for id, group in numbered]
            for id, group in numbered:
                context_of[list(group.mentions)] = id
        return contexts, context_of

    def _groups(self) -> tuple[Difference, Numbers]:
        """And for each mention the id of its group. The groups that clicks have made give way to the run's own."""
        keys, kind_of = self._group_keys()
        keys, group_of_kind = numbered(keys)
        sizes = np.bincount(group := group_of_kind[kind_of]).tolist()
        stored, wanted = rows_of(Group, self.generation), ((*key, size) for key, size in zip(keys, sizes, strict=True))
        found = Difference(Group, (*GROUP_FIELDS, "size"))
        found.compare(self.generation, len(GROUP_FIELDS), wanted, stored.filter(id__lt=self._by_clicks.start))
        found.gone += stored.filter(id__gte=self._by_clicks.start).values_list("id", flat=True)
        found.extend("checksum", lambda row: checksum(row[1 + GROUP_FIELDS.index("text")]))
        return found, np.array(found.ids, np.int64)[group]

    def _group_keys(self) -> tuple[list[Row], NDArray[np.integer]]:
        """The values of GROUP_FIELDS for each kind of mention, and each mention's kind."""
        index, person, mentions = self.index, self.index.proposal.person, self.index.proposal.mentions
        states, state_of = numbered(map(self._state, [*index.holding.holds, None]))
        held, keys = state_of[index.holding.of_mention], []
        first, kind_of = distinct_pairs(distinct_pairs(person + 1, mentions.spelling)[1], 2 * held + index.doubtful)
        kinds = (one[first].tolist() for one in (person, held, index.doubtful, mentions.spelling))
        for at, hold, doubtful, spelling in zip(*kinds, strict=True):
            origin, status, vouched_by = states[hold]
            owner, written = self.person_ids[at], mentions.spellings[spelling]
            status = status or ("linked" if owner else "ambiguous")
            keys.append((owner, origin or owner, status, vouched_by, doubtful, written.text, *written.name))
        return keys, kind_of

    def _state(self, hold: Hold | None) -> tuple[int | None, str, int | None]:
        """Of a held group: its person before any merge, its status, and the decision that vouches for it."""
        if not hold or not (hold.moved_by or hold.vouched_by):
            return None, "", None
        return self._id_of.get(hold.person), str(hold.status), hold.vouched_by

    @cached_property
    def _id_of(self) -> dict[str, int | None]:
        return dict(zip(self.keys, self.person_ids, strict=False))

    @property
    def _by_clicks(self) -> range:
        return id_range(self.generation, by_run=False)

    def _mentions(self, group_ids: Numbers) -> tuple[Difference, Written]:
        """Those that are as the last run left them are not read. Any that a click has changed is in a click's group."""
        mentions, columns = self.index.proposal.mentions, self._mention_columns(group_ids)
        ids, stored = np.full(len(mentions), NOWHERE), None
        if (last := self.last_written) and len(last.ids):
            moved = Mention.objects.filter(group__gte=self._by_clicks.start, group__lt=self._by_clicks.stop)
            clicked = np.array(moved.values_list("id", flat=True), np.int64)
            at = last.unchanged(mentions, columns, clicked)
            ids, others = np.append(last.ids, NOWHERE)[at], np.delete(last.ids, at[at != NOWHERE])
            stored = Mention.objects.filter(among("id", {*others.tolist(), *clicked.tolist()}))
        found = Difference(Mention, (*_MENTION, "context", "confidence", "reason"), odds=3)
        fresh = np.flatnonzero(ids == NOWHERE)
        fresh = fresh[np.lexsort((self.index.proposal.person[fresh], fresh // STRETCH))]
        found.compare(self.generation, 4, zip(*(column[fresh].tolist() for column in columns), strict=True), stored)
        ids[fresh] = found.ids
        return found, Written(mentions, columns, ids)

    def _mention_columns(self, group_ids: Numbers) -> list[NDArray[Any]]:
        index, proposal, mentions = self.index, self.index.proposal, self.index.proposal.mentions
        moved_by = np.array([*(hold.moved_by for hold in index.holding.holds), None], object)[index.holding.of_mention]
        read_by = np.full(len(mentions), None)
        read_by[list(index.read_by)] = list(index.read_by.values())
        row_ids, column_ids, years = self.source.stored_places(mentions)
        own = (row_ids, column_ids, mentions.start, mentions.end, group_ids, moved_by, read_by, years)
        return [*own, self.context_of, proposal.confidence, np.fromiter(proposal.reasons, object, len(mentions))]

    def _questions(self) -> Difference:
        """Answered ones stay, so that an undo brings them back at once."""
        rows = {row[0]: row for row in (*map(self._question_row, self.index.questions), *self._unknowable())}
        found = Difference(Question, (*_QUESTION, "state", "note", "decision_id", "search", "gain", "data"), odds=2)
        found.compare(self.generation, 1, rows.values())
        answered = Question.objects.filter(among("id", found.gone), state=Question.State.DONE)
        gone = set(self.mentions.gone)
        kept = {id for id, mention in answered.values_list("id", "mention") if mention not in gone}
        found.gone = [id for id in found.gone if id not in kept]
        return found

    def _unknowable(self) -> Iterator[Row]:
        """Their questions are closed, but hold the candidates that the export lists."""
        proposal, which = self.index.proposal, np.flatnonzero(self.index.having(Status.UNKNOWABLE))
        holding = self.index.holding
        for at, span in zip(which.tolist(), spans_of(proposal.mentions, which), strict=True):
            candidates, text = proposal.candidates.get(at, ()), self.source.places.anchor(span).text
            asked = Asked(Queue.AMBIGUOUS, text, 0, candidates=candidates, span=span, mention=at)
            yield self._question_row(asked, closed_by=holding.holds[holding.of_mention[at]].moved_by)

    def _question_row(self, asked: Asked, closed_by: int | None = None) -> Row:
        key, place = self._key_and_place(asked)
        one, other, *_ = *(self.person_ids[at] for at in asked.persons), None, None
        mention = None if asked.mention is None else self.written.ids.item(asked.mention)
        state: Row = (Question.State.DONE.value, "", closed_by) if closed_by else (Question.State.OPEN.value, "", None)
        if not closed_by and (deferral := self.deferred.get(key)):
            state = (Question.State.DEFERRED.value, deferral.note, deferral.by)
        about = (key, str(asked.queue), *place, mention, one, other)
        return *about, *state, _searchable(asked.text), asked.gain, self._data(asked)

    def _key_and_place(self, asked: Asked) -> tuple[str, Row]:
        """A question about persons is filed under the column in which the less mentioned of them first stands."""
        if asked.span:
            return f"{asked.queue}:{self.source.places.anchor(asked.span).ref}", self.source.stored_span(asked.span)
        if asked.column:
            column = self.source.loaded[asked.column[0]].columns[asked.column[1]]
            return f"{asked.queue}:column-{column.key}", (None, column.pk, 0, 0)
        key, sizes = ":".join([asked.queue, *sorted(self.keys[at] for at in asked.persons)]), self.index.sizes
        if not (mentioned := [(sizes[at], self._first_mentions[at]) for at in asked.persons if sizes[at]]):
            return key, (None, None, 0, 0)
        _, column_id, *_ = self.source.stored_span(span_of(self.index.proposal.mentions, min(mentioned)[1]))
        return key, (None, column_id, 0, 0)

    @cached_property
    def _first_mentions(self) -> list[int]:
        return list(first_of(self.index.proposal.person, len(self.keys) + 1).tolist())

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
        return found.compare(self.generation, 2, rows)

"""What `decisions.apply` does to a whole proposal, done for one decision to the stored index."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from django.db.models import Q

from disambig.decisions.anchors import Anchor, Member
from disambig.decisions.kinds import (
    Covers,
    Defers,
    Entry,
    Identifies,
    Joins,
    Knows,
    Parts,
    Reads,
    Sets,
)
from disambig.decisions.resolve import Decided, Known, overlaid
from disambig.engine.names import Name
from disambig.index import Hold
from disambig.models import Effect, Person, Question, SetAside, Status
from disambig.models.queries import among
from disambig.store.cells import Cells, Found, StoredCell
from disambig.store.change import Change, Rewrite
from disambig.store.lookups import by_key, family, in_scope, kept_apart, standing

Queue = Question.Queue
STORED = (*Person.IDENTITY, "identifiers", "note", "born", "died", "confirmed", "new_from", "seeded")


def enforce(change: Change, entry: Entry, at_hand: Mapping[str, Person] | None = None) -> None:
    """`at_hand` are the persons as the decision's checks have just read them.

    Without it the decision was made on another index, during a run. It may then be enforced twice, to no harm.
    """
    if entry.retracts:
        for before in Effect.objects.filter(decision=entry.retracts).values_list("before", flat=True):
            change.put_back(entry.retracts, before)
        change.finish()
        return
    said = entry.statements
    subjects = {one.subject.key: one.subject for one in said if isinstance(one, Knows)}
    persons = _persons(change, {key: one.proposed for key, one in subjects.items()}, at_hand or {})
    decided = Decided()
    for key, subject in subjects.items():
        stored = {name: getattr(persons[key], name) for name in STORED}
        as_seen = dict(zip(Person.IDENTITY, subject.identity, strict=True))
        decided.persons[key] = Known(subject.proposed, stored | as_seen)
    for statement in said:
        decided.take(statement)
    _on_mentions(change, decided, persons, as_shown=at_hand is not None)
    change.set(
        (persons[key], {name: known.fields[name] for name in STORED} | {"successor": known.successor})
        for key, known in decided.persons.items()
    )
    change.finish()
    _close_on_persons(change, said, persons)


def _persons(change: Change, wanted: Mapping[str, Sequence[str]], at_hand: Mapping[str, Person]) -> dict[str, Person]:
    persons = {key: at_hand[key] for key in wanted if key in at_hand}
    if unread := wanted.keys() - persons.keys():
        persons |= by_key(change.generation, unread)
    if absent := {key: identity for key, identity in wanted.items() if key not in persons}:
        change.add_persons(absent)
        persons |= by_key(change.generation, absent)
    return persons


def _on_mentions(change: Change, decided: Decided, persons: Mapping[str, Person], as_shown: bool) -> None:
    """On the index that the expert saw, members are with their person already, and whole groups are vouched for."""
    readings = decided.readings
    holds = [one for one in decided.holds if one.hold.moved_by or not as_shown]
    change.cells.read_around([one.anchor.span for one in readings] + [a.span for one in holds for a in one.anchors])
    rewritten = [found for one in readings for found in _read(change.cells, one)]
    rewritten += [found for one in holds for found in _held(change.cells, one.anchors, one.hold)]
    _rewrite(change, rewritten)
    if as_shown and (keys := [one.hold.person for one in decided.holds if one.hold.only_vouches]):
        own = {persons[key].pk: key for key in keys}
        change.vouch(own)
        change.mark(Question.objects.filter(among("person", own), queue=Queue.LEFTOVERS))
    for rule in decided.rules:
        if not rule.among:  # such a rule is for later uploads: the decision holds the present mentions
            _rewrite(change, list(_covered(change, rule)))


def _located(cells: Cells, anchor: Anchor | Member, put_in: bool) -> Iterator[tuple[StoredCell, Found, bool]]:
    """The anchor's mention, and whether it is the one wanted: any others that overlap it have to make way."""
    if not (cell := cells.around(anchor.span)):
        return
    if found := cell.find(anchor):
        yield cell, found, True
    elif put_in and (spot := anchor.spot(cell.cell)) and not spot.edited:
        yield from ((cell, other, False) for other in cell.overlapping(*spot[:2]))
        yield cell, Found(0, *spot[:2], text=anchor.text, name=Name(*anchor.name)), True


def _read(cells: Cells, reads: Reads) -> Iterator[Rewrite]:
    anchor, corrected = reads.anchor, reads.replaces and list(_located(cells, reads.replaces, put_in=False))
    for cell, old, wanted in corrected or _located(cells, anchor, put_in=True):
        if not wanted:
            yield cell, old, _absent(old)
        elif spot := anchor.spot(cell.cell):
            status = Status.AMBIGUOUS if old.status == Status.ABSENT else old.status
            new = old._replace(start=spot.start, end=spot.end, text=anchor.text, name=Name(*anchor.name))
            yield cell, old, new._replace(status=status, read_by=reads.by, doubtful=False)


def _held(cells: Cells, anchors: Iterable[Anchor | Member], hold: Hold) -> Iterator[Rewrite]:
    for anchor in anchors:
        for cell, old, wanted in _located(cells, anchor, put_in=bool(hold.vouched_by)):
            yield cell, old, _given(old, hold) if wanted else _absent(old)


def _covered(change: Change, rule: Covers) -> Iterator[Rewrite]:
    mentions = in_scope(change.generation, rule.scope)
    return ((cell, old, _given(old, rule.hold)) for cell, old in Cells(change.generation).of(mentions))


def _given(found: Found, hold: Hold) -> Found:
    now = overlaid(Hold(found.status, found.origin or "", found.moved_by, found.vouched_by), hold)
    confidence = float(bool(now.person)) if hold.moved_by else found.confidence
    held = (now.moved_by, found.read_by, now.status, now.person or None, now.vouched_by)
    return Found(found.id, found.start, found.end, confidence, *held, found.doubtful, found.text, found.name)


def _absent(found: Found) -> Found:
    return found._replace(status=Status.ABSENT, origin=None)


def _rewrite(change: Change, mentions: Sequence[Rewrite]) -> None:
    """And close the questions that this answers. To say how a name reads is not to say who it is."""
    if not mentions:
        return
    change.rewrite(mentions)
    in_cell: dict[tuple[int, ...], list[Found]] = defaultdict(list)
    for cell, _, new in mentions:
        in_cell[cell.row_id, cell.column_id] += [new] if new.moved_by or new.read_by else []
    # Without the generation in the query, the database cannot prefer its index to that of the rows.
    asked = Question.objects.filter(among("row", {row for row, _ in in_cell}))
    answered = [
        id
        for id, generation, queue, *cell, start, end in asked.values_list(
            "id", "generation", "queue", "row", "column", "start", "end"
        )
        for new in (in_cell.get(tuple(cell), ()) if generation == change.generation.pk else ())
        if start < new.end and new.start < end and (queue == Queue.LEFTOVERS or new.status != Status.AMBIGUOUS)
    ]
    if answered:
        change.mark(Question.objects.filter(among("id", answered)))
    for text, count in Counter(new.text for _, old, new in mentions if not old.id).items():
        set_aside = SetAside.objects.filter(generation=change.generation, text=text, size__lte=count)
        set_aside.listed().update(decision=change.decision_id)


def _close_on_persons(change: Change, said: Sequence[object], persons: Mapping[str, Person]) -> None:
    whole: list[str] = []
    renamed: list[str] = []
    compared: list[str] = []
    asked = Question.objects.filter(generation=change.generation)
    for statement in said:
        match statement:
            case Joins(keys):
                whole += keys
                compared += keys[:1] if keys[1:] else []
            case Parts(key):
                compared.append(key)
            case Sets(key, fields):
                whole += [key] if "whole" in fields else []
                renamed += [key] if fields.get("name", persons[key].name) != persons[key].name else []
            case Defers(question, note):
                change.mark(asked.filter(key=question), Question.State.DEFERRED, note)
            case Identifies(column):
                change.mark(asked.filter(queue=Queue.NAMESAKES, person=None, column__key=column))
    for keys, which in ((whole, Q(queue=Queue.NAMESAKES)), (renamed, Q(data__kind="garbled"))):
        if keys:
            change.mark(Question.objects.filter(among("person", (persons[key].pk for key in keys)), which))
    for key in compared:
        _close_duplicates(change, key)
    if change.persons and not compared:  # a merge or a split leaves nobody without mentions
        _close_on_unlisted(change)


def _close_duplicates(change: Change, key: str) -> None:
    """Close the questions on a person that the log now answers, or that repeat a better one."""
    own = family(change.generation, [key])
    questions = Question.objects.filter(Q(person__in=own.values()) | Q(other__in=own.values()), queue=Queue.DUPLICATES)
    unanswered = questions.exclude(state=Question.State.DONE).order_by("-gain", "id")
    waiting = list(unanswered.values_list("id", "person__key", "other__key"))
    if not waiting:
        return
    now = standing(change.generation, {key for _, *keys in waiting for key in keys})
    settled, needless = {frozenset([key])} | {pair for pair, _ in kept_apart(change.generation, own)}, []
    for id, *keys in waiting:
        pair = frozenset(now[one].key for one in keys)
        needless += [id] if pair in settled else []
        settled.add(pair)
    change.mark(Question.objects.filter(id__in=needless))


def _close_on_unlisted(change: Change) -> None:
    emptied = Person.objects.filter(
        among("id", change.persons), successor="", mentions=0, confirmed=False, seeded=False
    )
    if ids := list(emptied.values_list("id", flat=True)):
        about = Question.objects.filter(among("person", ids) | among("other", ids))
        change.mark(about.filter(queue__in=[Queue.DUPLICATES, Queue.NAMESAKES]))

"""What decisions about mentions do to a generation."""

from collections import defaultdict
from collections.abc import Iterator

from disambig.decisions.anchors import Anchor, anchors_of
from disambig.engine.names import Name
from disambig.models import Decision, Kind, Mention, Question, Status
from disambig.models.queries import among
from disambig.store.deciding.cells import Cell, Found, read_cells, resolve
from disambig.store.deciding.change import Change
from disambig.store.deciding.scopes import Scope
from disambig.store.lookups import standing

Located = list[tuple[Cell, Found]]


def assign(change: Change, decision: Decision) -> None:
    (person,) = change.subjects.values()
    _answer(change, located(change, decision), Status.CONFIRMED, person.pk)


def reject(change: Change, decision: Decision) -> None:
    _answer(change, located(change, decision), Status.REJECTED)


def leave_unknown(change: Change, decision: Decision) -> None:
    _answer(change, located(change, decision), Status.UNKNOWABLE)


def follow_rule(change: Change, decision: Decision) -> None:
    """It takes over from the engine and from earlier rules, but leaves what an expert has picked for a split."""
    (person,) = standing(change.generation, change.subjects).values()
    in_scope = Scope(**decision.details).mentions(change.generation)
    mentions = resolve(
        change.generation, in_scope.exclude(group__person=person).exclude(decision__kind=Kind.SPLIT).refs()
    )
    _answer(change, [(cell, found) for _, cell, found in mentions], Status.LINKED, person.pk)


def add(change: Change, decision: Decision) -> None:
    for cell, found in located(change, decision):
        if found.status == Status.ABSENT:
            change.move([found._replace(status=Status.AMBIGUOUS)])
        else:
            _reread(change, found._replace(status=Status.ABSENT, person=None), found)
        close_questions(change, [(cell, found)], Question.Queue.LEFTOVERS)


def correct(change: Change, decision: Decision) -> None:
    before, after = anchors_of(decision.anchors)
    cell = read_cells(change.generation, [before[:2]]).get(before[:2])
    found = cell and (cell.find(after) or cell.find(before))
    if not cell or not found:
        change.missing += 1
        return
    _reread(change, _read_as(found, before, cell), _read_as(found, after, cell))
    close_questions(change, [(cell, found)], Question.Queue.LEFTOVERS)


def located(change: Change, decision: Decision) -> Located:
    """The decision's mentions. One that the engine no longer finds is put back, as long as its text is there."""
    anchors = anchors_of(decision.anchors)
    cells = change.cells or (read_cells(change.generation, (anchor[:2] for anchor in anchors)) if anchors else {})
    mentions = []
    for anchor in anchors:
        cell = cells.get(anchor[:2])
        if cell and (found := cell.find(anchor)):
            mentions.append((cell, found))
        elif cell and (room := cell.room_for(anchor)):
            mentions.append((cell, change.add(cell, room)))
        else:
            change.missing += 1
    return mentions


def close_questions(change: Change, mentions: Located, *queues: str) -> None:
    if mentions and (ids := list(_questions_on(change, mentions))):
        change.close(Question.objects.filter(among("id", ids), queue__in=queues))


def _questions_on(change: Change, mentions: Located) -> Iterator[int]:
    in_cell = defaultdict(list)
    for cell, found in mentions:
        in_cell[cell.row_id, cell.column_id].append(found)
    # Without the generation in the query, the database cannot prefer its index to that of the rows.
    stored = Question.objects.filter(among("row", {row for row, _ in in_cell}))
    for id, generation, row, column, start, end in stored.values_list(
        "id", "generation", "row", "column", "start", "end"
    ):
        there = in_cell.get((row, column), []) if generation == change.generation.pk else []
        if any(start < found.end and found.start < end for found in there):
            yield id


def _answer(change: Change, mentions: Located, status: Status, person: int | None = None) -> None:
    change.move([found.given(status, person) for _, found in mentions])
    close_questions(change, mentions, Question.Queue.AMBIGUOUS, Question.Queue.LEFTOVERS)


def _read_as(found: Found, anchor: Anchor, cell: Cell) -> Found:
    start = min(anchor.starts_in(cell.text), key=lambda start: abs(start - found.start), default=None)
    if start is None:
        return found
    return found._replace(start=start, end=start + len(anchor.text), text=anchor.text, name=Name(*anchor.name))


def _reread(change: Change, before: Found, after: Found) -> None:
    """A run takes an expert's reading into its proposal. Going through `before` leaves undo a way back all the same."""
    unrecorded = Change(change.generation, before.decision, groups=change.groups)
    for writer, found in ((unrecorded, before), (change, after)):
        writer.move([found])
        writer.write(Mention, ("start", "end"), [(found.id, found.start, found.end)])

"""What an expert can say about mentions. Each takes an `Origin` first, and returns the `Decision` or is `Refused`.

Rows and columns are given by their keys.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cache

from django.db.models import Q

from disambig.decisions.anchors import Anchor, Scope, TextSpan
from disambig.decisions.kinds import Subject
from disambig.engine.mentions import read_name
from disambig.engine.names import Name, whole
from disambig.models import Column, Decision, Generation, Kind, Question, Row, SetAside, Status
from disambig.models.queries import among
from disambig.store import checks
from disambig.store.cells import CHANGED, Cells, Found
from disambig.store.errors import Refused, overtaken
from disambig.store.log import Desk, Draft, recorded
from disambig.store.lookups import in_scope, standing
from disambig.store.subjects import founded, sampled
from disambig.table import Role


@recorded
def assign(desk: Desk, refs: Iterable[str], key: str) -> Draft:
    anchors, person = _anchors(desk, refs), checks.person(desk, key)
    subjects = sampled(desk.generation, [person])
    return Draft(Kind.ASSIGN, f"{_quoted(anchors)} is {person}", anchors, subjects, batch=len(anchors))


@recorded
def new_person(desk: Desk, refs: Iterable[str], name: str = "") -> Draft:
    """The new person is the decision's first subject, named as its fullest mention is unless `name` is given."""
    return _new_person(desk, _anchors(desk, refs), name)


@recorded
def make_person(desk: Desk, text: str) -> Draft:
    """Make a new person of what was read as a place or an organisation, wherever it stands."""
    entries = SetAside.objects.filter(generation=desk.generation, text=text).listed()
    if not (spans := [span for entry in entries for span in entry.spans]):
        raise Refused("That text is no longer on the list.")
    rows = dict(Row.objects.filter(among("id", {span[0] for span in spans})).values_list("id", "key"))
    columns = dict(Column.objects.filter(id__in={span[1] for span in spans}).values_list("id", "key"))
    found = _read(desk, [(rows[row], columns[column], start, end) for row, column, start, end in spans])
    if not (anchors := [anchor for anchor, mention in found if not mention]):
        raise Refused("That text has been answered for already.")
    return _new_person(desk, anchors, "")


@recorded
def not_a_person(desk: Desk, refs: Iterable[str]) -> Draft:
    return _not_a_person(_anchors(desk, refs))


@recorded
def dismiss(desk: Desk, span: TextSpan, like: Iterable[TextSpan] = ()) -> Draft:
    """Say of some text, and of any `like` it that nobody has answered for, that it is no person."""
    return _not_a_person(_with_like(desk, span, like))


@recorded
def cannot_be_known(desk: Desk, refs: Iterable[str]) -> Draft:
    anchors = _anchors(desk, refs)
    return Draft(Kind.UNKNOWABLE, f"Who {_quoted(anchors)} is cannot be known", anchors, batch=len(anchors))


@recorded
def keep_rule(desk: Desk, scope: Scope, key: str, refs: Iterable[str] = ()) -> Draft:
    """Link every unanswered mention in the scope, now and in later uploads. Undoing it revokes it.

    The mentions of `refs` follow it even if they have been answered for.
    """
    person, refs = checks.person(desk, key), list(refs)
    column = Column.objects.filter(table__in=desk.generation.tables, key=scope.column or 0).first()
    scope = replace(scope, header=column.header if column else "")
    desk.refuse_unseen(Q(kind=Kind.RULE, details__spelling=scope.spelling))
    rules = desk.generation.project.decisions.in_force().filter(kind=Kind.RULE, details__spelling=scope.spelling)
    if same := [rule for rule in rules if replace(Scope(**rule.details), column=scope.column) == scope]:
        raise Refused("There is a rule for these mentions already. Revoke it first.", same)
    anchors = [anchor for anchor, found in checks.mentions(desk, refs) if found.vouched_by] if refs else []
    summary = f"Rule: “{scope}”{f' where {column} is “{scope.value}”' if column else ''} is {person}"
    return Draft(Kind.RULE, summary, anchors, sampled(desk.generation, [person]), asdict(scope))


@recorded
def add_mention(desk: Desk, row: int, column: int, start: int, end: int, name: Name | None = None) -> Draft:
    """The mention is ambiguous until the next run, or an answer, links it."""
    return _added(desk, (row, column, start, end), name)


@recorded
def add_text(desk: Desk, row: int, column: int, text: str, near: int = 0, name: Name | None = None) -> Draft:
    """As `add_mention`, where the text stands in the cell: the place closest to `near`, if there are several."""
    return _added(desk, desk.cells.by_text(row, column, text, near), name)


@recorded
def admit(desk: Desk, span: TextSpan, like: Iterable[TextSpan] = ()) -> Draft:
    """Say of some text, and of any `like` it that nobody has answered for, that it is a person, whoever that may be."""
    anchors = _with_like(desk, span, like)
    return Draft(Kind.ADD_MENTION, f"{_quoted(anchors)} is a mention", anchors, batch=len(anchors))


@recorded
def correct(desk: Desk, ref: str, name: Name | None = None, span: tuple[int, int] | None = None) -> Draft:
    """Give a mention other parts or another span. The anchors are the reading before and after."""
    ((before, found),) = checks.mentions(desk, [ref])
    after = _free_span(desk, (before.row, before.column, *(span or (before.start, before.end))), own=found.id)
    if min(before.end, after.end) <= max(before.start, after.start):
        raise Refused("The corrected text must overlap the mention. To mark other text, add a mention.")
    name, owners = name or read_name(after.text), standing(desk.generation, [found.origin or ""]).values()
    parts = ", ".join(f"{part} “{text}”" for part, text in name._asdict().items() if text)
    subjects = [Subject(one.key, one.identity, one.proposed) for one in owners]
    return Draft(Kind.CORRECT, f"“{before.text}” reads as {parts}", [before, after._replace(name=name)], subjects)


@recorded
def identify(desk: Desk, column_key: int, identifies: bool) -> Draft:
    """Say whether the values of a column stand for people, or only number the rows."""
    if not (column := Column.objects.filter(table__in=desk.generation.tables, key=column_key).first()):
        raise Refused(CHANGED)
    summary = f"“{column}” {'identifies' if identifies else 'does not identify'} people"
    return Draft(Kind.IDENTIFY, summary, details={"column": column_key, "identifies": identifies})


@recorded
def defer(desk: Desk, question_key: str, note: str = "") -> Draft:
    question = Question.objects.filter(generation=desk.generation, key=question_key).first()
    if question is None:
        raise Refused("That question has been settled meanwhile.")
    if question.state == Question.State.DONE and question.decision:
        raise overtaken([question.decision])
    if question.note:
        desk.refuse_unseen(Q(id=question.decision_id))
    summary = f"Later: “{question.data['text']}”" + (f", with the note “{note[:200]}”" if note else "")
    return Draft(Kind.DEFER, summary, details={"question": question_key, "note": note})


def wide_refs(generation: Generation, scope: Scope, ref: str) -> list[str]:
    """The mentions that a wide answer about one mention is for: that one first."""
    ((_, found),) = Cells(generation).by_ref([ref])
    return list(dict.fromkeys([ref, *in_scope(generation, scope, beside=found.origin or "").refs()]))


def _anchors(desk: Desk, refs: Iterable[str]) -> list[Anchor]:
    return [anchor for anchor, _ in checks.mentions(desk, refs)]


def _new_person(desk: Desk, anchors: Sequence[Anchor], name: str) -> Draft:
    person = founded(desk.generation, [(anchor.text, Name(*anchor.name)) for anchor in anchors], name)
    summary = f"{_quoted(anchors)} is a new person, {person.identity[0]}"
    return Draft(Kind.NEW_PERSON, summary, anchors, [person], batch=len(anchors))


def _not_a_person(anchors: Sequence[Anchor]) -> Draft:
    return Draft(Kind.NOT_A_PERSON, f"{_quoted(anchors)} is not a person", anchors, batch=len(anchors))


def _added(desk: Desk, span: TextSpan, name: Name | None) -> Draft:
    anchor = _free_span(desk, span)
    if Column.objects.filter(table__in=desk.generation.tables, key=anchor.column, role=Role.IGNORED).exists():
        raise Refused("That column is ignored. Give it another role first.")
    return Draft(
        Kind.ADD_MENTION, f"“{anchor.text}” is a mention", [anchor._replace(name=name or read_name(anchor.text))]
    )


def _read(desk: Desk, spans: Iterable[TextSpan]) -> Iterator[tuple[Anchor, Found | None]]:
    """Each span as the mention that overlaps it, or else as its text reads."""
    name_of = cache(read_name)
    for cell, anchor in desk.cells.by_span(spans):
        found = next(iter(cell.overlapping(anchor.start, anchor.end)), None)
        yield (
            (cell.anchor(found.start, found.end, found.name) if found else anchor._replace(name=name_of(anchor.text))),
            found,
        )


def _with_like(desk: Desk, span: TextSpan, like: Iterable[TextSpan]) -> list[Anchor]:
    (anchor, own), *others = _read(desk, [span, *like])
    checks.undisputed(desk, [own] if own else [])
    return [anchor, *(one for one, found in others if not found or not (found.vouched_by or found.read_by))]


def _free_span(desk: Desk, span: TextSpan, own: int | None = None) -> Anchor:
    ((cell, anchor),) = desk.cells.by_span([span])
    for other in cell.overlapping(anchor.start, anchor.end):
        if other.id != own:
            checks.undisputed(desk, [other])
            if other.status == Status.REJECTED:
                raise overtaken(Decision.objects.filter(id=other.moved_by or 0))
            raise Refused(f"That text overlaps the mention “{other.text}”. Correct that one instead.")
    return anchor


def _quoted(anchors: Sequence[Anchor]) -> str:
    first, *others = dict.fromkeys(whole(anchor.text, Name(*anchor.name)) for anchor in anchors)
    if others:
        return f"“{first}” (with {len(anchors) - 1:,} more)"
    return f"“{first}”" + (f" ({len(anchors):,} mentions)" if len(anchors) > 1 else "")

"""What an expert can say about mentions. Each takes an `Origin` first, and returns the `Decision` or is `Refused`."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from disambig.decisions.anchors import Anchor
from disambig.engine.mentions import read_name
from disambig.engine.names import Name
from disambig.models import Column, Decision, Kind, Person, Question, Status
from disambig.store.deciding import checks
from disambig.store.deciding.cells import anchor_at, overlap
from disambig.store.deciding.errors import Refused
from disambig.store.deciding.founding import founded
from disambig.store.deciding.log import Desk, Draft, named, recorded
from disambig.store.deciding.scopes import Scope


@recorded
def assign(desk: Desk, refs: Iterable[str], key: str) -> Draft:
    anchors, person = _anchors(desk, refs), checks.person(desk, key)
    return Draft(Kind.ASSIGN, f"{_quoted(anchors)} is {person}", anchors, named([person]), batch=len(anchors))


@recorded
def new_person(desk: Desk, refs: Iterable[str], name: str = "") -> Draft:
    """The new person is the decision's first subject, named as its fullest mention is unless `name` is given."""
    anchors = _anchors(desk, refs)
    person = founded(desk, [(anchor.text, Name(*anchor.name)) for anchor in anchors], name)
    summary = f"{_quoted(anchors)} is a new person, {person.identity[0]}"
    return Draft(Kind.NEW_PERSON, summary, anchors, [person], batch=len(anchors))


@recorded
def not_a_person(desk: Desk, refs: Iterable[str]) -> Draft:
    anchors = _anchors(desk, refs)
    return Draft(Kind.NOT_A_PERSON, f"{_quoted(anchors)} is not a person", anchors, batch=len(anchors))


@recorded
def cannot_be_known(desk: Desk, refs: Iterable[str]) -> Draft:
    anchors = _anchors(desk, refs)
    return Draft(Kind.UNKNOWABLE, f"Who {_quoted(anchors)} is cannot be known", anchors, batch=len(anchors))


@recorded
def keep_rule(desk: Desk, scope: Scope, key: str) -> Draft:
    """Link every unanswered mention in the scope, now and in later uploads. Undoing it revokes it."""
    person = checks.person(desk, key)
    column = Column.objects.filter(table__in=desk.generation.tables, key=scope.column or 0).first()
    where = f" where {column} is “{scope.value}”" if column else ""
    return Draft(Kind.RULE, f"Rule: “{scope}”{where} is {person}", (), named([person]), asdict(scope))


@recorded
def add_mention(desk: Desk, row: int, column: int, start: int, end: int, name: Name | None = None) -> Draft:
    """`row` and `column` are keys. The mention is ambiguous until the next run, or an answer, links it."""
    anchor = _free_span(desk, row, column, start, end)
    return Draft(
        Kind.ADD_MENTION, f"“{anchor.text}” is a mention", [anchor._replace(name=name or read_name(anchor.text))]
    )


@recorded
def dismiss(desk: Desk, row: int, column: int, start: int, end: int) -> Draft:
    """Say of text that gave no mention that it is indeed no person."""
    anchor = _free_span(desk, row, column, start, end)
    return Draft(Kind.NOT_A_PERSON, f"“{anchor.text}” is not a person", [anchor])


@recorded
def correct(desk: Desk, ref: str, name: Name | None = None, span: tuple[int, int] | None = None) -> Draft:
    """Give a mention other parts or another span. The anchors are the reading before and after."""
    ((before, found),) = checks.mentions(desk, [ref])
    after = _free_span(desk, before.row, before.column, *(span or (before.start, before.end)), own=found.id)
    if overlap(before, after) <= 0:
        raise Refused("The corrected text must overlap the mention. To mark other text, add a mention.")
    name, owner = name or read_name(after.text), Person.objects.filter(pk=found.person or 0)
    parts = ", ".join(f"{part} “{text}”" for part, text in name._asdict().items() if text)
    return Draft(Kind.CORRECT, f"“{before.text}” reads as {parts}", [before, after._replace(name=name)], named(owner))


@recorded
def defer(desk: Desk, question_key: str, note: str = "") -> Draft:
    question = Question.objects.filter(generation=desk.generation, key=question_key).first()
    if question is None:
        raise Refused("That question has been settled meanwhile.")
    if question.state == Question.State.DONE and question.decision:
        raise checks.overtaken([question.decision])
    return Draft(Kind.DEFER, f"Later: “{question.data['text']}”", details={"question": question_key, "note": note})


def _anchors(desk: Desk, refs: Iterable[str]) -> list[Anchor]:
    return [anchor for anchor, _ in checks.mentions(desk, refs)]


def _free_span(desk: Desk, row: int, column: int, start: int, end: int, own: int | None = None) -> Anchor:
    anchor, cell = anchor_at(desk.generation, row, column, start, end)
    for other in cell.mentions:
        if other.id != own and overlap(other, anchor) > 0:
            if other.status == Status.REJECTED:
                raise checks.overtaken(Decision.objects.filter(id=other.decision or 0))
            raise Refused(f"That text overlaps the mention “{other.text}”. Correct that one instead.")
    return anchor


def _quoted(anchors: Sequence[Anchor]) -> str:
    return f"“{anchors[0].text}”" + (f" ({len(anchors):,} mentions)" if len(anchors) > 1 else "")

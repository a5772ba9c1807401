"""From a choice on a card to the one decision that it makes."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from disambig import store
from disambig.engine.names import Name
from disambig.models import Decision, Generation, Question
from disambig.store import Origin, Refused, Scope
from disambig.store.deciding.cells import CHANGED, read_cells

NOT_OFFERED = "This question does not offer that answer."


class Choice(StrEnum):
    PERSON = "person"
    NEW_PERSON = "new person"
    NOT_A_PERSON = "not a person"
    UNKNOWABLE = "cannot be known"
    RIGHT = "right"  # as it was found
    ADD = "add"
    CORRECT = "correct"
    RENAME = "rename"
    SAME = "same"
    DIFFERENT = "different"
    LATER = "later"


@dataclass(frozen=True)
class Answer:
    choice: Choice
    person: str = ""  # key
    scope: int | None = None  # which of the card's offers; none is the one mention
    rule: bool = False
    name: str = ""  # for a new or renamed person
    note: str = ""
    text: str = ""  # to add as a mention, or to correct the mention to
    column: int | None = None  # the key of the column that holds the text, if not the question's own
    near: int | None = None  # where the text was selected, in characters
    parts: Name | None = None
    refs: Collection[str] = ()  # the mentions that a split gives to a new person


def answer(origin: Origin, given: Answer) -> Decision:
    """`origin.shown` is the card's. The question itself need not have outlasted the latest run."""
    shown = origin.shown
    origin = replace(origin, queue=shown["queue"])
    if given.choice == Choice.LATER:
        return store.defer(origin, shown["question"], given.note)
    if shown["queue"] in (Question.Queue.DUPLICATES, Question.Queue.NAMESAKES):
        return _on_persons(origin, given, shown["persons"])
    if given.choice == Choice.ADD:
        return store.add_mention(origin, *_located(origin, given), given.parts)
    return _on_mention(origin, given, shown) if shown["ref"] else _on_text(origin, given, shown)


def _on_persons(origin: Origin, given: Answer, keys: list[str]) -> Decision:
    match given.choice, keys:
        case Choice.SAME, [_, _]:
            return store.merge(origin, keys)
        case Choice.PERSON, [_, _]:
            for offer in origin.shown["also"]:
                if offer["key"] == given.person:
                    chosen = replace(origin, shown={**origin.shown, "chosen": given.person})
                    return store.merge(chosen, offer["persons"])
        case Choice.DIFFERENT, [one, other]:
            return store.keep_apart(origin, one, other)
        case Choice.SAME, [one]:
            return store.keep_whole(origin, one)
        case Choice.DIFFERENT, [one]:
            if not set(origin.shown["leaving"]) <= set(given.refs):
                origin = replace(origin, shown={**origin.shown, "stayed": True})
            return store.split(origin, one, given.refs, name=given.name)
    raise Refused(NOT_OFFERED)


def _on_text(origin: Origin, given: Answer, shown: Mapping[str, Any]) -> Decision:
    place = _located(origin, Answer(given.choice, text=shown["text"]))
    match given.choice:
        case Choice.RIGHT:
            return store.add_mention(origin, *place)
        case Choice.NOT_A_PERSON:
            return store.dismiss(origin, *place)
    raise Refused(NOT_OFFERED)


def _on_mention(origin: Origin, given: Answer, shown: Mapping[str, Any]) -> Decision:
    scope = _scope(given, shown)
    if given.choice == Choice.RIGHT and shown["persons"]:
        given = replace(given, choice=Choice.PERSON, person=shown["persons"][0])
    match given.choice:
        case Choice.RIGHT:
            return store.correct(origin, shown["ref"], Name(*shown["parts"]))
        case Choice.CORRECT:
            return store.correct(origin, shown["ref"], given.parts, _located(origin, given)[2:])
        case Choice.RENAME if shown["persons"]:
            return store.edit(origin, {shown["persons"][0]: {"name": given.name}})
        case Choice.PERSON if scope and given.rule:
            return store.keep_rule(origin, scope, given.person)
        case _ if scope and given.rule:
            raise Refused("A rule can only name a person who is in the index. Choose one, or answer without a rule.")
    refs = [shown["ref"], *(scope.mentions(_generation(origin)).refs() if scope else ())]
    match given.choice:
        case Choice.PERSON:
            return store.assign(origin, refs, given.person)
        case Choice.NEW_PERSON:
            return store.new_person(origin, refs, given.name)
        case Choice.NOT_A_PERSON:
            return store.not_a_person(origin, refs)
        case Choice.UNKNOWABLE:
            return store.cannot_be_known(origin, refs)
    raise Refused(NOT_OFFERED)


def _scope(given: Answer, shown: Mapping[str, Any]) -> Scope | None:
    if given.scope is None:
        return None
    if given.scope >= len(shown["scopes"]):
        raise Refused(NOT_OFFERED)
    return Scope(**shown["scopes"][given.scope])


def _located(origin: Origin, given: Answer) -> tuple[int, int, int, int]:
    """The row, column, start and end of the answer's text. A form's field holds no line ends, so any space fits."""
    row, column, start, _ = origin.shown["span"]
    column, near = given.column or column, start if given.near is None else given.near
    if not (cell := read_cells(_generation(origin), [(row, column)]).get((row, column))):
        raise Refused(CHANGED)
    if not given.text.strip():
        raise Refused("Select or type the text of the name first.")
    pattern = r"\s+".join(map(re.escape, given.text.split()))
    spans = [found.span(1) for found in re.finditer(f"(?=({pattern}))", cell.text)]
    if not spans:
        raise Refused(f"The cell does not hold “{given.text}”. Select the name in it, or type it as it stands there.")
    return row, column, *min(spans, key=lambda span: abs(span[0] - near))


def _generation(origin: Origin) -> Generation:
    if origin.project.generation is None:
        raise Refused(CHANGED)
    return origin.project.generation

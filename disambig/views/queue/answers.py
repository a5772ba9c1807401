"""From a choice on a card, as its form sends it, to the one decision that it makes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from django.core import signing
from django.http import QueryDict

from disambig import store
from disambig.decisions.anchors import TextSpan
from disambig.engine.names import Name
from disambig.models import Decision, Generation, Project, Question
from disambig.store import Origin, Refused, Scope
from disambig.store.cells import CHANGED, Cells
from disambig.views.deciding import number
from disambig.views.queue.offers import digest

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
    keep: str = ""  # the key of the person whose name a merge keeps


def seal(project: Project, shown: Mapping[str, Any]) -> str:
    """What a card showed travels with its form, signed, so that the log can trust it."""
    return signing.dumps(shown, salt=f"shown {project.pk}")


def unseal(project: Project, sealed: str) -> dict[str, Any]:
    return dict(signing.loads(sealed, salt=f"shown {project.pk}"))


def read_answer(form: QueryDict) -> Answer:
    """Raises `ValueError` if it holds no choice."""
    parts = Name(*(form.get(part, "").strip() for part in Name._fields))
    return Answer(
        Choice.PERSON
        if "person" in form
        else Choice.NOT_A_PERSON
        if "nobody" in form
        else Choice(form.get("choice", "")),
        person=form.get("person", form.get("nobody", "")),
        scope=number(form.get("scope")),
        rule="rule" in form,
        name=form.get("name", ""),
        note=form.get("note", "").strip(),
        text=form.get("text", ""),
        column=number(form.get("column")),
        near=number(form.get("near")),
        parts=parts if any(parts) else None,
        refs=_leaving(form),
        keep=form.get("keep", ""),
    )


def _leaving(form: QueryDict) -> list[str]:
    """The contexts on the new person's side, with the single mentions on whichever side each was left."""
    staying = set(form.getlist("stays"))
    refs = [*" ".join(form.getlist("context-leaves")).split(), *form.getlist("leaves")]
    return [ref for ref in dict.fromkeys(refs) if ref not in staying]


def answer(origin: Origin, given: Answer) -> Decision:
    """`origin.shown` is the card's. The question itself need not have outlasted the latest run."""
    shown = origin.shown
    origin = replace(origin, queue=shown["queue"])
    if given.choice == Choice.LATER:
        return store.defer(origin, shown["question"], given.note)
    if "column" in shown and given.choice in (Choice.SAME, Choice.DIFFERENT):
        return store.identify(origin, shown["column"], given.choice == Choice.DIFFERENT)
    if shown["queue"] in (Question.Queue.DUPLICATES, Question.Queue.NAMESAKES):
        return _on_persons(origin, given, shown.get("persons", []))
    row, column, start, _ = shown["span"]
    near = start if given.near is None else given.near
    if given.choice == Choice.ADD:
        return store.add_text(origin, row, given.column or column, given.text, near, given.parts)
    if given.choice == Choice.CORRECT and shown["ref"]:
        span = Cells(_generation(origin)).by_text(row, column, given.text, near)[2:]
        return store.correct(origin, shown["ref"], given.parts, span)
    if given.scope is not None and given.scope >= len(shown["scopes"]):
        raise Refused(NOT_OFFERED)
    scope = None if given.scope is None else shown["scopes"][given.scope]
    if not shown["ref"] or (given.scope is not None and not scope):
        return _on_text(origin, given, shown)
    return _on_mention(origin, given, shown, scope and Scope(**scope))


def _on_persons(origin: Origin, given: Answer, keys: list[str]) -> Decision:
    match given.choice, keys:
        case Choice.SAME, [_, _]:
            return store.merge(origin, keys, given.keep)
        case Choice.PERSON, [_, _]:
            for offer in origin.shown["also"]:
                if offer["key"] == given.person:
                    chosen = replace(origin, shown={**origin.shown, "chosen": given.person})
                    return store.merge(chosen, offer["persons"])
        case Choice.DIFFERENT, [one, other]:
            return store.keep_apart(origin, one, other)
        case Choice.SAME, [one]:
            return store.keep_whole(origin, one, origin.shown.get("refs", ()))
        case Choice.NOT_A_PERSON, _ if given.person in keys or len(keys) == 1:
            return store.remove(origin, [given.person if keys[1:] else keys[0]])
        case Choice.DIFFERENT, [one]:
            if not set(origin.shown["leaving"]) <= set(given.refs):
                origin = replace(origin, shown={**origin.shown, "stayed": True})
            return store.split(origin, one, given.refs, name=given.name)
    raise Refused(NOT_OFFERED)


def _on_text(origin: Origin, given: Answer, shown: Mapping[str, Any]) -> Decision:
    """Whether it is a person at all, perhaps with all the finds like it."""
    row, column, start, _ = shown["span"]
    span = Cells(_generation(origin)).by_text(row, column, shown["text"], start)
    like = [] if given.scope is None else _like(origin, shown)
    match given.choice:
        case Choice.RIGHT:
            return store.admit(origin, span, like)
        case Choice.NOT_A_PERSON:
            return store.dismiss(origin, span, like)
    raise Refused(NOT_OFFERED)


def _like(origin: Origin, shown: Mapping[str, Any]) -> list[TextSpan]:
    question = Question.objects.filter(generation=_generation(origin), key=shown["question"]).first()
    if not question or digest(question) != shown["like"]:
        raise Refused("A run has changed the finds like this one. Look again first.")
    return [tuple(span) for span in question.data["like"]]


def _on_mention(origin: Origin, given: Answer, shown: Mapping[str, Any], scope: Scope | None) -> Decision:
    if given.choice == Choice.RENAME and shown["persons"]:
        return store.edit(origin, {shown["persons"][0]: {"name": given.name}})
    refs = store.wide_refs(_generation(origin), scope, shown["ref"]) if scope else [shown["ref"]]
    if (
        given.choice == Choice.RIGHT
        and shown["persons"]
        and (given.rule or _all_belong(origin, refs, *shown["persons"]))
    ):
        given = replace(given, choice=Choice.PERSON, person=shown["persons"][0])
    match given.choice:
        case Choice.PERSON if scope and given.rule:
            return store.keep_rule(origin, scope, given.person, refs)
        case _ if scope and given.rule:
            raise Refused("A rule can only name a person who is in the index. Choose one, or answer without a rule.")
        case Choice.RIGHT:
            own, *like = [(*cell.place, *found[1:3]) for cell, found in Cells(_generation(origin)).by_ref(refs)]
            return store.admit(origin, own, like)
        case Choice.PERSON:
            return store.assign(origin, refs, given.person)
        case Choice.NEW_PERSON:
            return store.new_person(origin, refs, given.name)
        case Choice.NOT_A_PERSON:
            return store.not_a_person(origin, refs)
        case Choice.UNKNOWABLE:
            return store.cannot_be_known(origin, refs)
    raise Refused(NOT_OFFERED)


def _all_belong(origin: Origin, refs: list[str], key: str) -> bool:
    """To say that some mentions are a person must not make one person of several."""
    return all(found.origin == key for _, found in Cells(_generation(origin)).by_ref(refs[1:]))


def _generation(origin: Origin) -> Generation:
    if origin.project.generation is None:
        raise Refused(CHANGED)
    return origin.project.generation

"""From the decisions in force to what the engine is told."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from disambig.decisions.anchors import Anchor, anchors_of
from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.lexicon import fold
from disambig.engine.mentions import read_name
from disambig.engine.names import Name, Span
from disambig.models import Decision, Generation, Kind, Person, Status, Subject
from disambig.store.deciding.overlay import known_to
from disambig.store.previous import Earlier, Previous
from disambig.store.returning import links_again, traced_again
from disambig.store.tables import Source

SAMPLE = 10
WHOLE = (Kind.CONFIRM, Kind.MERGE, Kind.KEEP_WHOLE)


@dataclass(frozen=True)
class Lessons:
    constraints: Constraints
    named: frozenset[str]  # the keys that decisions name, merged ones too
    withdrawn: frozenset[str]  # those of seeded lists that have been undone: another list may mean others by them
    held: list[Earlier]  # mentions that no expert answered for, but that show who a known person is
    traced: dict[Span, str]  # such mentions that were away and are back, each with its person's key


def lessons(generation: Generation, previous: Previous, source: Source) -> Lessons:
    def spans(mentions: Iterable[Earlier]) -> tuple[Span, ...]:
        """Not those in edited cells: the engine goes by overlap, and the text may be part of another name now."""
        placed = ((source.span(previous.anchor(one)), previous.source.cell(one.span)) for one in mentions)
        return tuple(span for span, cell in placed if span and source.cell(span) == cell)

    decisions = known_to(generation)
    named, spellings, whole = _vouched(decisions, previous)
    traced = traced_again(named, previous, source)
    returned = links_again(traced, decisions, previous, source)
    by_link: dict[tuple[str, str | None], list[Earlier]] = defaultdict(list)
    for mention in previous.mentions:
        by_link[mention.link].append(mention)
    present = (one for key, one in previous.persons.items() if (one.mentions or key in named) and not one.successor)
    bearers = Counter(map(_short_name, present))
    persons, held = [], []
    for key in sorted(spellings):
        person = previous.persons[key]
        has_namesake = bearers[_short_name(person)] > 1
        # A spelling that came after the expert looked, perhaps from another method, is not theirs to be held to.
        seen = [one for one in by_link[Status.LINKED, key] if has_namesake or one.whole in spellings[key]]
        linked = _telling(person, seen, has_namesake)
        held += linked
        persons.append(
            KnownPerson(
                key,
                Name(person.first, person.middle, person.last, person.suffix),
                tuple(map(read_name, person.other_names)),
                tuple(person.identifiers),
                frozenset(spellings[key]),
                (*spans(by_link[Status.CONFIRMED, key]), *returned[Status.CONFIRMED, key]),
                (*spans(linked), *returned[Status.LINKED, key]),
                key in whole,
                has_namesake,
            )
        )
    readings = {span: Name(*anchor.name) for anchor in _readings(decisions) if (span := source.span(anchor))}
    not_persons, unknowable = (
        (*spans(by_link[status, None]), *returned[status, None]) for status in (Status.REJECTED, Status.UNKNOWABLE)
    )
    constraints = Constraints(tuple(persons), not_persons, readings, unknowable)
    return Lessons(constraints, named, _withdrawn(generation) - named, held, traced)


def _withdrawn(generation: Generation) -> frozenset[str]:
    undone = generation.project.decisions.filter(kind=Kind.SEED, retraction__id__lte=generation.through)
    return frozenset(key for details in undone.values_list("details", flat=True) for key in details["founded"])


def _vouched(decisions: Sequence[Decision], previous: Previous) -> tuple[frozenset[str], dict[str, set[str]], set[str]]:
    """The keys that decisions name; the spellings of each person that they stand for; those who are to stay whole."""
    subjects = defaultdict(list)
    stored = Subject.objects.filter(decision__project__in={decision.project_id for decision in decisions})
    for decision_id, key, texts in stored.values_list("decision", "key", "spellings"):
        subjects[decision_id].append((key, texts))
    named: set[str] = set()
    spellings: dict[str, set[str]] = defaultdict(set)
    whole = set()
    for decision in decisions:
        for at, (key, texts) in enumerate(subjects[decision.pk] if decision.kind != Kind.CORRECT else []):
            named.add(key)
            key = previous.standing(key)
            spellings[key].update(texts)
            if decision.kind == Kind.SPLIT and at:
                spellings[key] -= {*subjects[decision.pk][0][1]} - {*texts}  # those that left it altogether
            if decision.kind in WHOLE:
                whole.add(key)
    return frozenset(named), spellings, whole


def _telling(person: Person, mentions: list[Earlier], has_namesake: bool) -> list[Earlier]:
    """Full names only, so that the engine stays free to doubt a short form; and all of them only beside a namesake.

    One of each titled name that a decision has brought comes too: the text of Queen Agnes is that of Duchess Agnes.
    """
    full = [one for one in mentions if _is_full(one.name)]
    sample = (full or mentions) if has_namesake else (full if _is_full(person) else full or mentions)[:SAMPLE]
    titled = {one.name: one for one in reversed(mentions) if one.name.title and one.link != one.proposed}
    return list(dict.fromkeys([*sample, *titled.values()]))


def _is_full(name: Name | Person) -> bool:
    return bool(name.last) and len(name.first.strip(".")) > 1


def _short_name(person: Person) -> tuple[str, str]:
    return fold(person.first), fold(person.last)


def _readings(decisions: Sequence[Decision]) -> list[Anchor]:
    readings: dict[str, Anchor] = {}
    for decision in decisions:
        if decision.kind in (Kind.ADD_MENTION, Kind.CORRECT):
            *replaced, reading = anchors_of(decision.anchors)
            for anchor in replaced:
                readings.pop(anchor.ref, None)
            readings[reading.ref] = reading
    return list(readings.values())

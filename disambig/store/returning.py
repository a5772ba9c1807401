"""What is known of mentions whose rows were away and are back. The index before does not hold them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from disambig.decisions.anchors import anchors_of
from disambig.engine.names import Span
from disambig.models import Decision, Kind, Status
from disambig.store.previous import Link, Previous
from disambig.store.tables import Source

ANSWERS: dict[str, Status] = {
    Kind.ASSIGN: Status.CONFIRMED,
    Kind.NEW_PERSON: Status.CONFIRMED,
    Kind.NOT_A_PERSON: Status.REJECTED,
    Kind.UNKNOWABLE: Status.UNKNOWABLE,
    Kind.SPLIT: Status.LINKED,
}


def traced_again(keys: Collection[str], previous: Previous, source: Source) -> dict[Span, str]:
    """Those that these persons have traces of, each with its person's key."""
    return {
        span: key
        for key, traces in previous.traces.items()
        if key in keys
        for trace in traces
        if (span := trace.span(source)) and not trace.span(previous.source)
    }


def links_again(
    traced: Mapping[Span, str], decisions: Iterable[Decision], previous: Previous, source: Source
) -> dict[tuple[str, str | None], list[Span]]:
    """The traced ones and those that the log answers for, by their `Link`."""
    links = {span: Link(Status.LINKED, previous.standing(key)) for span, key in traced.items()}
    if [one.id for one in source.loaded] != [one.id for one in previous.source.loaded]:
        for decision in (one for one in decisions if one.kind in ANSWERS):
            away = (anchor for anchor in anchors_of(decision.anchors) if not previous.source.span(anchor))
            if back := [span for anchor in away if (span := source.span(anchor)) and source.cell(span) == anchor.cell]:
                subject = decision.subjects.first()
                link = Link(ANSWERS[decision.kind], previous.standing(subject.key) if subject else None)
                links |= dict.fromkeys(back, link)
    spans: dict[tuple[str, str | None], list[Span]] = defaultdict(list)
    for span, link in links.items():
        spans[link].append(span)
    return spans

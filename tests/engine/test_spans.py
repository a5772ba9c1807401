import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from disambig.engine.names import Mentions, Name, Span, Spelling
from disambig.engine.spans import NOWHERE, matching, spans_of, with_spans

cells = st.tuples(st.integers(0, 1), st.integers(0, 2), st.integers(0, 1))
spans = st.builds(
    lambda cell, start, size: Span(*cell, start, start + size), cells, st.integers(0, 9), st.integers(1, 5)
)


def shared(one, other):
    return max(0, min(one.end, other.end) - max(one.start, other.start)) if one[:3] == other[:3] else 0


def apart(some):
    kept = []
    for span in some:
        kept += [] if any(shared(span, other) for other in kept) else [span]
    return sorted(kept)


def mentions_at(some):
    arrays = np.array([(*span, at) for at, span in enumerate(some)], np.int32).reshape(-1, 6).T
    return Mentions(*arrays, [Spelling(str(span), Name()) for span in some])


@settings(derandomize=True, database=None, max_examples=60)
@given(st.lists(spans).map(apart), st.lists(spans))
def test_a_span_matches_the_mention_that_it_overlaps_most(found, wanted):
    mentions = mentions_at(found)
    for span, at, exact in zip(wanted, matching(mentions, wanted), matching(mentions, wanted, True), strict=True):
        most = max((shared(span, one) for one in found), default=0)
        assert shared(span, found[at]) == most if most else at == NOWHERE
        assert exact == (found.index(span) if span in found else NOWHERE)


@settings(derandomize=True, database=None, max_examples=60)
@given(st.lists(spans).map(apart), st.lists(spans).map(apart))
def test_spans_take_the_place_of_the_mentions_that_they_overlap(found, wanted):
    mentions, _ = with_spans(mentions_at(found), {span: Spelling(str(span), Name()) for span in wanted})
    expected = apart([*wanted, *found])
    assert spans_of(mentions, np.arange(len(mentions))) == expected
    assert [mentions.spellings[at].text for at in mentions.spelling] == list(map(str, expected))

"""The steps that work on arrays, fed with spellings directly."""

from itertools import product

import numpy as np
import pytest

from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.linking import Kept, link
from disambig.engine.linking.arrays import Forms
from disambig.engine.linking.block import BlockingIndex
from disambig.engine.linking.normalise import normalise
from disambig.engine.linking.variants import edits
from disambig.engine.names import Mentions, Name, Span, Spelling


def spelt(text, **more):
    *given, last = text.split()
    return Spelling(text, Name(" ".join(given[:1]), " ".join(given[1:]), last), **more)


def mentions_of(*rows):
    """A row is a text, or a tuple with a text for each column."""
    cells = [
        (r, c, text) for r, row in enumerate(rows) for c, text in enumerate((row,) if isinstance(row, str) else row)
    ]
    texts = list(dict.fromkeys(text for *_, text in cells))
    arrays = np.array([(0, r, c, 0, len(text), texts.index(text)) for r, c, text in cells], np.int32).reshape(-1, 6)
    return Mentions(*arrays.T, list(map(spelt, texts)))


def pairs_among(spellings):
    entries = normalise(spellings).entries
    forms = Forms(entries, np.ones(len(entries), int))
    return len(BlockingIndex(forms, np.arange(len(entries))).pairs(forms)[0])


WORDS = ["".join(parts) for parts in product("bdfgklmnprst", "aeiou", "lmnrs", ["ia", "on"])]


@pytest.mark.parametrize(
    "name",
    [
        lambda n: spelt(f"{WORDS[n % 40]} {WORDS[n // 40]} Whitaker"),
        lambda n: spelt("John Smith", address=f"js{n}@example.org"),
    ],
    ids=["one surname", "one name"],
)
def test_blocks_are_bounded(name):
    few, many = (pairs_among([name(n) for n in range(count)]) for count in (2_000, 8_000))
    assert many < 6 * few


def test_no_mentions_give_only_the_known_persons():
    proposal = link([], mentions_of(), Constraints((KnownPerson("a", Name("Ann", "", "Lee")),)))
    assert [person.id for person in proposal.persons] == ["a"]


def test_a_name_of_thousands_of_words_is_linked_like_any_other():
    assert len(link([], mentions_of("Ann " + "-".join(["Lee"] * 20_000), "Bob Ray"), Constraints()).persons) == 2


def test_a_monogram_fits_a_listed_person():
    listed = KnownPerson("a", Name("Roland", "K.", "Gaffney"), listed=True)
    assert link([], mentions_of("RKG", "RKG"), Constraints((listed,))).person.tolist() == [0, 0]


def test_a_listed_person_draws_initials_among_many_strangers():
    listed = [KnownPerson(word, Name("Nathorn", "", f"Chai{word}"), listed=True) for word in WORDS[::60]]
    cited = [f"N. {one.name.last}" for one in listed] + [f"{word[0]}. Van{word}" for word in WORDS]
    assert link([], mentions_of(*cited), Constraints(tuple(listed))).person[:10].tolist() == list(range(10))


def test_initials_go_to_the_full_name_in_their_row_where_a_column_spells_them_out():
    rows = [("Y. Wang", "Yan Wang"), ("Y. Wang", "Yue Wang"), ("A. Lee", "Ann Lee")]
    proposal = link([], mentions_of(*rows), Constraints())
    short, full = proposal.person.reshape(-1, 2).T.tolist()
    assert short == full
    assert proposal.reasons[0] == "the full name stands in the same row"


def test_a_fitting_name_in_the_row_decides_nothing_where_the_columns_name_different_people():
    rows = [("Y. Wang", "Yan Wang"), ("B. Ray", "Yue Wang"), ("C. Fox", "Ann Lee")]
    assert 0 in link([], mentions_of(*rows), Constraints()).candidates


def test_what_is_kept_serves_the_next_answer_and_changes_no_result():
    mentions, kept = mentions_of("Ann Lee", "Amy Lee", "A. Lee", "A. Lee"), Kept()
    link([], mentions, Constraints(), kept)
    compared = kept.names(mentions).compared([])
    answered = Constraints((KnownPerson("a", Name("Ann", "", "Lee"), mentions=(Span(0, 2, 0, 0, 6),)),))
    again, afresh = link([], mentions, answered, kept), link([], mentions, answered)
    assert kept.names(mentions).compared([]) is compared
    assert (again.persons, again.person.tolist(), again.candidates) == (
        afresh.persons,
        afresh.person.tolist(),
        afresh.candidates,
    )
    assert len(link([], mentions_of("Bob Ray"), Constraints(), kept).persons) == 1


@pytest.mark.parametrize(
    ("a", "b", "found"),
    [
        ("deepak", "dipak", ("ee/i",)),
        ("sutton", "suttone", ("/e$",)),
        ("hermanus", "hermannus", ("double",)),
        ("michael", "micheal", ("swap",)),
        ("carel", "karl", ("^c/k", "/e")),
    ],
)
def test_edits_are_the_same_in_either_direction(a, b, found):
    assert edits(a, b) == edits(b, a) == found

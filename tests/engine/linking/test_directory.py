import pytest

from disambig.engine.constraints import KnownPerson
from disambig.engine.linking import Directory
from disambig.engine.mentions import read_name

NAMES = ["John Smith", "Jane Smith", "Annika Köstler", "William Garside", "Daniela Okafor", "Ann Lee", "Ann Lee"]
DIRECTORY = Directory([KnownPerson(str(at), read_name(name)) for at, name in enumerate(NAMES)])


@pytest.mark.parametrize(
    ("text", "persons", "sure"),
    [
        ("Smith, John", {0}, True),
        ("Annika Koestler", {2}, True),
        ("Bill Garside", {3}, True),
        ("William Garsdie", {3}, True),
        ("J. Smith", {0, 1}, False),
        ("Daniel Okafor", {4}, False),
        ("Ann Lee", {5, 6}, False),
        ("Harriet Voss", set(), False),
        ("", set(), False),
    ],
)
def test_it_finds_the_candidates_and_says_whether_one_is_sure(text, persons, sure):
    found = DIRECTORY.look_up(read_name(text))
    assert ({candidate.person for candidate in found.candidates}, found.sure) == (persons, sure)
    assert sum(candidate.probability for candidate in found.candidates) < 1


@pytest.mark.parametrize("asked", ["Mr. Thomas Hardy", "Thomas Hardy"])
def test_a_wife_is_no_match_for_her_husband(asked):
    assert not Directory([KnownPerson("w", read_name("Mrs. Thomas Hardy"))]).look_up(read_name(asked)).sure


def test_a_ruler_is_found_by_the_exact_name():
    rulers = [
        "Friedrich II. von Preußen",
        "Friedrich Wilhelm II. von Preußen",
        "Queen Victoria",
        "Louis XIV",
        "Louis XV",
    ]
    directory = Directory([KnownPerson(name, read_name(name)) for name in rulers])
    found = directory.look_up_all(list(map(read_name, rulers)))
    assert [(each.candidates[0].person, each.sure) for each in found] == [(at, True) for at in range(len(rulers))]


def test_a_batch_gives_what_single_look_ups_give():
    names = list(map(read_name, ["J. Smith", "Bill Garside", "Annika Kostler", "Lee", "Harriet Voss"]))
    assert DIRECTORY.look_up_all(names) == list(map(DIRECTORY.look_up, names))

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

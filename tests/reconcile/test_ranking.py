from disambig.engine.names import Name
from disambig.reconcile.client import Record
from disambig.reconcile.ranking import Sought, ranked

ANN = Name("Ann", "", "Lee")


def order(person, *records):
    found = ranked(person, [Record(str(at), name, "", "", born, died) for at, (name, born, died) in enumerate(records)])
    return [(int(record.identifier), *(fit.reason for fit in fits)) for record, fits in found]


def test_a_mistyped_year_does_not_make_an_ancestor_fit():
    assert order(Sought(ANN, {1654: 1, 1954: 40}), ("Ann Lee", 1630, 1700), ("Lee, Ann", 1920, None)) == [
        (1, "the same name", "alive at the time"),
        (0, "the same name", "lived earlier"),
    ]


def test_known_life_dates_count_for_more_than_the_form_of_the_name():
    assert order(
        Sought(ANN, {}, born=1880), ("Ann Lee", 1900, 1950), ("Ann Lee", None, None), ("Ann B. Lee", 1881, None)
    ) == [
        (2, "a name that fits", "the same life dates"),
        (1, "the same name"),
        (0, "the same name", "other life dates"),
    ]

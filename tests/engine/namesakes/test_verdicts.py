import numpy as np

from disambig.engine.namesakes.verdicts import Partition, verdicts


def several(*kinds, breadth=3, nearness=0.0):
    """The verdict on the first name. Each kind is a number of rare names and the sizes of each one's groups."""
    names = [sizes for count, sizes in kinds for _ in range(count)]
    name = np.repeat(np.arange(len(names)), list(map(len, names)))
    groups = Partition(name, np.concatenate(names), np.diff(name, prepend=-1) > 0)
    expected, wanted = np.full(len(names), 0.001), np.arange(len(names)) == 0
    return verdicts(groups, np.full(len(name), nearness), expected, breadth, wanted)[0][0]


STAFF = (160, [30, 1, 1, 1]), (2500, [4, 1])


def test_a_few_namesakes_do_not_pass_for_the_files_habit():
    assert several((9, [30, 20]), *STAFF) > 0.9


def test_a_second_circle_is_a_habit_where_many_names_have_one():
    assert several((60, [30, 20]), *STAFF) < 0.5


def test_a_second_circle_is_a_habit_where_strays_come_in_all_sizes():
    assert several((9, [30, 20]), (100, [30, 3, 2, 1]), (2500, [4, 2])) < 0.8


def test_a_group_that_nearly_joined_is_likelier_the_same_person():
    authors = (1, [30, 20]), (20, [8, 1]), (500, [4])
    assert 5 * several(*authors, breadth=12, nearness=0.8) < several(*authors, breadth=12)

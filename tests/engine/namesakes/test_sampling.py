import numpy as np
import pytest

from benchmarks import office
from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.namesakes.sampling import lots, lowest
from disambig.engine.proposal import AMBIGUOUS
from disambig.engine.propose import Kept, propose
from disambig.engine.spans import spans_of
from scripts.fit.namesake_sets import dataset


def test_lots_are_spread_evenly_and_differ_with_each_key():
    own = lots(np.arange(10_000), 1)
    assert np.histogram(own, 10, (0, 1))[0].tolist() == pytest.approx([1000] * 10, abs=100)
    assert abs(np.corrcoef(own, lots(np.arange(10_000), 2))[0, 1]) < 0.05


def test_a_sample_keeps_its_members_when_other_things_go():
    things = np.arange(1000)
    drawn = things[lowest(lots(things), 50)]
    fewer = np.union1d(drawn, things[::3])
    assert fewer[lowest(lots(fewer), 50)].tolist() == drawn.tolist()
    assert len(lowest(lots(things[:7]), 50)) == 7


def test_naming_one_person_relinks_nobody_else(tmp_path):
    office.write(tmp_path, 4000, 1000, seed=3)
    tables, kept = [dataset(tmp_path)[0]], Kept()
    before = propose(tables, kept=kept)
    for at in range(100, 1000, 200):
        own = np.flatnonzero(before.person == at)
        known = KnownPerson("known", before.persons[at].name, members=spans_of(before.mentions, own[:1]))
        after = propose(tables, Constraints((known,)), kept=kept)
        others = before.person != at
        assert ((after.person == AMBIGUOUS) == (before.person == AMBIGUOUS))[others].all()
        assert np.abs(after.confidence - before.confidence)[others].max() < 0.01

import numpy as np
from scipy import sparse

from disambig.engine.constraints import Method, Settings
from disambig.engine.propose import propose
from disambig.engine.published.stages import content_words, features, single_link, two_stages
from disambig.table import Column, Role, Table


def rows(*sets):
    return sparse.csr_array(np.array([[float(n in features) for n in range(400)] for features in sets]))


def groups(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))


def test_features_are_content_words_in_both_languages():
    assert set(content_words("She quickly wrote 3 of the long books")) == {"quickly", "wrote", "long", "books"}
    assert set(content_words("他在北京的大学研究化学")) == {"北京", "大学", "研究", "化学"}


def test_features_are_boolean_and_leave_out_the_name():
    assert features(["Ann Lee sails, sails", "Ann Lee", "rows and sails"], "Ann Lee").toarray().tolist() == [
        [1, 0],
        [0, 0],
        [1, 1],
    ]


def test_single_link_chains_rows_at_a_cosine_of_a_fifth():
    # Neighbours share 1 of 5 and 5 features, but the last pair only 1 of 5 and 6.
    assert groups(single_link(rows(range(5), range(4, 9), range(8, 13), range(12, 18), ()))) == [[0, 1, 2], [3], [4]]


def test_single_link_chains_across_blocks():
    assert len(set(single_link(rows(*({n, n + 1} for n in range(399)))))) == 1


def test_art1_adds_only_a_short_row_that_lies_within_a_long_one():
    long_and_short = rows(range(100), range(3))  # their cosine is 0.17
    assert groups(single_link(long_and_short)) == [[0], [1]]
    assert groups(two_stages(long_and_short)) == [[0, 1]]


def test_the_paper_method_splits_a_name_by_its_rows():
    notes = Column("note", ["violin concert", "football match", "violin lesson"])
    table = Table("a.csv", "", (Column("who", ["Susan Kowalczyk"] * 3, Role.PEOPLE), notes), [2, 3, 4])
    proposal = propose([table], settings=Settings(Method.PAPER))
    assert proposal.person.tolist() == [0, 1, 0]
    assert len({person.id for person in proposal.persons}) == 2

from disambig import store
from disambig.engine.names import Name
from disambig.quality.reading import gold
from disambig.store import Scope
from tests.labelling import assign, keys, labels_of


def said(sheet):
    return [
        (label.statement, label.bulk, label.mention.anchor.text, *(one.anchor.text for one in label.others))
        for label in labels_of(sheet)
    ]


def test_an_answer_comes_with_a_witness_of_its_person(asked):
    assign(asked, "Sullivan", "Logan Sullivan")
    (key,) = keys(asked, "Logan Sullivan")
    assert said(asked) == said(asked.run()) == [("whom", False, "Sullivan", "Logan Sullivan")]
    truth = {anchor.text: value for anchor, value in gold(labels_of(asked)).items()}
    assert truth == {"Sullivan": (key, False), "Logan Sullivan": (key, True)}


def test_deferrals_confirmations_and_undone_answers_are_no_labels(asked):
    store.defer(asked.origin(), asked.questions("ambiguous")[0].key)
    store.confirm(asked.origin(), keys(asked, "Helen Ward"))
    store.undo(asked.origin(), assign(asked, "Sullivan", "Logan Sullivan", 2).pk)
    assert said(asked) == []


def test_the_last_answer_for_a_mention_counts(asked):
    assign(asked, "Sullivan", "Logan Sullivan", 0, 1)
    assign(asked, "Sullivan", "Arthur Sullivan", 0)
    assert said(asked) == [("whom", True, "Sullivan", "Logan Sullivan"), ("whom", False, "Sullivan", "Arthur Sullivan")]


def test_bulk_answers_and_rules_are_marked_and_never_gold(asked):
    assign(asked, "Sullivan", "Arthur Sullivan", 0, 1)
    store.keep_rule(asked.origin(), Scope("Sullivan"), *keys(asked, "Logan Sullivan"))
    store.merge(asked.origin(), keys(asked, "Helen Ward", "Ellen Wood", "Victor Hall"))
    assert [label.bulk for label in labels_of(asked)] == [True] * 4
    assert gold(labels_of(asked)) == {}


def test_a_new_person_differs_from_the_candidates_that_were_shown(asked):
    shown = {"candidates": [[key, 0.4] for key in keys(asked, "Arthur Sullivan", "Logan Sullivan")]}
    store.new_person(asked.origin(shown=shown), [asked.mention("Sullivan").ref], "Mary Sullivan")
    assert said(asked) == [("new", False, "Sullivan", "Arthur Sullivan", "Logan Sullivan")]


def test_merges_and_partings_name_a_witness_for_each_side(asked):
    store.merge(asked.origin(), keys(asked, "Helen Ward", "Ellen Wood"))
    store.keep_apart(asked.origin(), *keys(asked, "Arthur Sullivan", "Logan Sullivan"))
    store.keep_whole(asked.origin(), *keys(asked, "Peter Marsh"))
    assert said(asked.run()) == [
        ("same", False, "Helen Ward", "Ellen Wood"),
        ("different", False, "Arthur Sullivan", "Logan Sullivan"),
        ("same", False, *["Peter Marsh"] * 3),
    ]


def test_a_split_is_one_single_answer_and_its_mentions_are_bulk(asked):
    moved = [asked.mention("Peter Marsh", nth).ref for nth in (3, 4, 5)]
    store.split(asked.origin(), *keys(asked, "Peter Marsh"), moved)
    assert sorted(label[:2] for label in said(asked)) == [("different", False), *[("whom", True)] * 3]
    assert len({key for key, _ in gold(labels_of(asked)).values()}) == 2


def test_a_merge_that_a_split_has_reversed_gives_no_label(asked):
    store.merge(asked.origin(), keys(asked, "Helen Ward", "Ellen Wood"))
    store.split(asked.origin(), *keys(asked, "Helen Ward"), spellings=["Ellen Wood"])
    assert said(asked) == [("different", False, "Ellen Wood", "Helen Ward")]


def test_answers_that_name_no_person_are_labels_but_not_gold(asked):
    store.not_a_person(asked.origin(), [asked.mention("Victor Hall").ref])
    store.cannot_be_known(asked.origin(), [asked.mention("Sullivan").ref])
    store.correct(asked.origin(), asked.mention("Renate Muller").ref, Name("Muller", "", "Renate"))
    store.add_mention(
        asked.origin(),
        *asked.questions("leftovers")
        .filter(mention=None)
        .values_list("row__key", "column__key", "start", "end")
        .get(row__isnull=False),
    )
    assert [label[0] for label in said(asked)] == ["not a person", "cannot be known", "corrected", "added"]
    assert gold(labels_of(asked)) == {}


def test_a_label_goes_with_its_row(asked):
    assign(asked, "Sullivan", "Logan Sullivan")
    assert said(asked.upload(["Logan Sullivan", "Sullivan"])) == []


def test_the_only_mention_of_a_seeded_person_differs_from_the_other_candidates(asked):
    store.seed(asked.origin(), {"s1": {"name": "Mary Sullivan"}}, "staff.csv")
    origin = asked.origin(shown={"candidates": [["s1", 0.4], [*keys(asked, "Arthur Sullivan"), 0.4]]})
    store.assign(origin, [asked.mention("Sullivan").ref], "s1")
    assert said(asked) == [("new", False, "Sullivan", "Arthur Sullivan")]

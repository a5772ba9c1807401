from disambig.decisions.kinds import Entry, Kind, Subject
from disambig.decisions.resolve import resolve
from disambig.questions import trust as trusting

PAIR = [Subject(key, *[["Ann Lee", "Ann", "", "Lee", "", []]] * 2) for key in "ab"]


def trust(log):
    return trusting.trust(resolve(log).answers)


def answers(kind, count, probability=0.3, reasons=("one slip",)):
    details = {"question": "q", "note": ""}
    return [Entry(1, kind, (), PAIR, details, "duplicates", {"probability": probability, "reasons": reasons})] * count


def test_without_answers_the_engines_odds_stand():
    assert trust(answers(Kind.DEFER, 5)).probability("duplicates", 0.3) == 0.3


def test_answers_that_bear_the_odds_out_change_nothing():
    learnt = trust(answers(Kind.MERGE, 5, 0.5) + answers(Kind.KEEP_APART, 5, 0.5))
    assert learnt.probability("duplicates", 0.5, ["one slip"]) == 0.5


def test_each_sort_of_reason_earns_its_own_trust():
    learnt = trust(answers(Kind.MERGE, 8, reasons=["Bob for Robert"]) + answers(Kind.KEEP_APART, 8))
    assert learnt.probability("duplicates", 0.3, ["Liz for Elizabeth"]) > 0.7
    assert learnt.probability("duplicates", 0.3, ["one slip"]) < 0.2
    assert learnt.probability("namesakes", 0.3) == 0.3


def test_a_split_along_another_group_records_that_the_proposed_one_stayed():
    shown = {"probability": 0.3, "persons": ["P1"], "contexts": [[9, []], [4, ["with Ann Lee"]]]}
    learnt = trust([Entry(1, Kind.SPLIT, (), PAIR, {"spellings": []}, "namesakes", shown | {"stayed": True})])
    assert learnt.stayed == {("P1", "with Ann Lee")}

from disambig.engine.baseline import Switches, baseline, find_names
from disambig.engine.constraints import Constraints, KnownPerson, Method, Settings
from disambig.engine.finders import Find, entity_finder
from disambig.engine.names import Name, Span
from disambig.engine.proposal import AMBIGUOUS
from disambig.engine.propose import propose
from disambig.table import Column, Role, Table


def tables(*cells):
    return [Table("a.csv", "", (Column("who", cells, Role.PEOPLE),), range(2, 2 + len(cells)))]


def names(*texts, **switches):
    return [name[:3] for name in find_names(texts, Switches(**switches))]


def links(proposal):
    texts = [proposal.mentions.spellings[at].text for at in proposal.mentions.spelling]
    return [
        (t, None if p == AMBIGUOUS else proposal.persons[p].display)
        for t, p in zip(texts, proposal.person, strict=True)
    ]


def test_tokens_are_read_as_last_middle_and_first_name():
    found = names("Kowalczyk; Susan Kowalczyk; Susan Mary Kowalczyk", gazetteer=False)
    assert found == [("", "", "Kowalczyk"), ("Kowalczyk", "", "Susan"), ("Kowalczyk", "Mary", "Susan")]


def test_the_gazetteer_swaps_the_order():
    assert names("Susan Kowalczyk / Kowalczyk Susan") == [("Susan", "", "Kowalczyk")] * 2


def test_names_that_are_not_a_capital_and_lower_case_are_dropped():
    assert names("Kowalczyk HR-X; S Kowalczyk; susan; SUSAN") == []


def test_the_filter_drops_unlikely_finds():
    assert len(names("Zxqol; Susan")) == 2
    assert names("Zxqol; Susan", probability_filter=True) == [("Susan", "", "")]


def test_the_finder_remembers_earlier_finds_unless_its_memory_is_cleared():
    assert names("Susan Window", "Window Susan")[1] == ("Susan", "", "Window")
    assert names("Susan Window", "Window Susan", clear_memory=True)[1] == ("Susan", "", "")


def test_a_model_finds_persons_and_what_it_remembers_as_one():
    entities = [{"entity_group": "PER", "start": 0, "end": 7, "score": 0.8}]
    find = entity_finder(lambda text: [*entities, {"entity_group": "LOC", "start": 11, "end": 16, "score": 0.6}])
    assert list(find("Ann Lee in Paris", set())) == [Find(("Ann", "Lee"), 0.8)]
    assert len(list(find("Ann Lee in Paris", {"Paris"}))) == 2


def test_one_person_gives_a_relation_and_several_an_ambiguity():
    proposal = baseline(tables("Susan Kowalczyk; Peter Kowalczyk", "Kowalczyk HR-X", "Kowalczyk Susan"))
    susan, peter = "Susan Kowalczyk", "Peter Kowalczyk"
    assert links(proposal) == [(susan, susan), (peter, peter), ("Kowalczyk", None), ("Kowalczyk Susan", susan)]
    assert [candidate[:2] for candidate in proposal.candidates[2]] == [(0, 0.5), (1, 0.5)]


def test_an_experts_answers_override_it():
    known = KnownPerson("k", Name("Peter", "", "Kowalczyk"), mentions=(Span(0, 2, 0, 0, 2),))
    answers = Constraints((known,), (Span(0, 0, 0, 0, 5),), {Span(0, 1, 0, 0, 7): Name("Ann", "", "Lee")})
    proposal = baseline(tables("Susan", "ann lee", "PK", "Peter Kowalczyk"), answers)
    assert links(proposal) == [("ann lee", "Ann Lee"), ("PK", "Peter Kowalczyk"), ("Peter Kowalczyk",) * 2]
    assert proposal.persons[proposal.person[2]].id == "k"


def test_propose_runs_it_by_the_settings_and_gives_ids():
    settings = Settings(Method.BASELINE)
    assert [bool(person.id) for person in propose(tables("Susan Kowalczyk"), settings=settings).persons] == [True]
    assert propose(tables("", "n/a"), settings=settings).persons == []

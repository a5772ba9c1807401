import pytest

from disambig.engine.constraints import KnownPerson
from disambig.engine.names import Name, Span

ARTHUR = Name("Arthur", "", "Sullivan")
SULLIVANS = ("Arthur Sullivan", "Logan Sullivan", "Nora Sullivan") * 3 + ("Sullivan",) * 12
FIRST_SHORT = 9


def rows(*numbers):
    return tuple(Span(0, row, 0, 0, 99) for row in numbers)


def test_a_known_person_stays_without_a_mention(linked):
    result = linked("Harriet Voss", persons=(KnownPerson("a", ARTHUR),))
    assert [person.id for person in result.proposal.persons] == ["a", ""]


def test_a_seeded_person_draws_its_variants_however_frequent(linked):
    texts = "Sullivan, Arthur", "Arthur S. Sullivan", *["A. Sullivan"] * 60
    assert set(linked(*texts, persons=(KnownPerson("a", ARTHUR),)).ids) == {"a"}


def test_a_listed_person_without_a_mention_is_not_likelier_than_one_in_the_file(linked):
    listed = KnownPerson("s", Name("Sara", "", "Baker"), listed=True)
    assert list(linked("S. Baker", "Susan Baker", persons=(listed,)).candidates(0)) == ["Susan Baker", "Sara Baker"]


def test_a_seeded_address_decides(linked):
    known = KnownPerson("a", ARTHUR, identifiers=("email:composer@example.org",))
    assert linked("Artie <composer@example.org>", persons=(known,)).ids == ["a"]


def test_merged_spellings_stay_merged_and_draw_their_short_forms(linked):
    known = KnownPerson("a", Name("Clara", "", "Schumann"), spellings=frozenset({"Clara Schumann", "Clara Wieck"}))
    assert linked("Clara Schumann", "Clara Wieck", "C. Wieck", persons=(known,)).ids == ["a"] * 3


def test_a_merged_ruler_stays_merged(linked):
    known = KnownPerson("a", Name("Agnes"), spellings=frozenset({"Agnes"}), members=rows(0, 1))
    assert linked("Kf.in Agnes", "Hz.in Agnes", "Agnes Pflug", persons=(known,)).ids[:2] == ["a", "a"]


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        (Name("Ferdinand"), ("Kg. Ferdinand", "Ehz. Ferdinand")),
        (Name("Johann", "", "Strauss"), ("Johann Strauss (1804-1849)", "Johann Strauss (1825-1899)")),
    ],
)
def test_confirming_a_person_does_not_draw_a_namesake_of_another_title_or_time(linked, name, texts):
    known = KnownPerson("a", name, spellings=frozenset({" ".join(filter(None, name))}), members=rows(0), whole=True)
    assert linked(*texts, persons=(known,)).ids == ["a", ""]


def test_a_known_person_does_not_bridge_two_second_surnames(linked):
    known = KnownPerson("a", Name("Ana", "", "García"))
    assert linked("García López, Ana", "García Ruiz, Ana", persons=(known,)).groups == [0, 1]


def test_a_person_known_by_a_middle_name_still_meets_the_full_name(linked):
    known = KnownPerson("a", Name("Harriet", "", "Maybury"))
    result = linked("Lucia Harriet Maybury", persons=(known,))
    assert result.ids == ["a"] or result.duplicates


def test_a_name_that_an_expert_gave_to_one_of_two_does_not_draw_the_other(linked):
    spellings = frozenset({"John A. Pendry", "John Pendry"})
    known = KnownPerson("a", Name("John", "A.", "Pendry"), spellings=spellings, mentions=rows(2))
    assert linked("John A. Pendry", "John B. Pendry", "John Pendry", persons=(known,)).ids == ["a", "", "a"]


def test_a_bare_name_that_an_expert_gave_to_the_elder_does_not_draw_the_younger(linked):
    texts = "Hz. Johann Friedrich", "Johann Friedrich d. Ä.", *["Hz. Johann Friedrich d. M."] * 3
    name, spellings = Name("Johann", "Friedrich", suffix="d. Ä."), frozenset({"Johann Friedrich"})
    known = KnownPerson("a", name, spellings=spellings, mentions=rows(0), members=rows(1))
    result = linked(*texts, persons=(known,))
    assert (result.ids, result.duplicates) == (["a", "a", "", "", ""], [])


def test_two_known_persons_are_never_joined(linked):
    known = KnownPerson("a", Name("William", "", "Garside")), KnownPerson("b", Name("Bill", "", "Garside"))
    assert linked("William Garside", "Bill Garside", persons=known).ids == ["a", "b"]


def test_known_namesakes_keep_their_mentions_and_share_the_rest(linked):
    known = KnownPerson("a", ARTHUR, mentions=rows(0)), KnownPerson("b", ARTHUR, members=rows(1))
    result = linked(*["Arthur Sullivan"] * 3, persons=known)
    assert result.ids == ["a", "b", None]
    assert {candidate.person for candidate in result.proposal.candidates[2]} == {0, 1}


def test_one_answer_reranks_the_mentions_like_it(linked):
    known = KnownPerson("n", Name("Nora", "", "Sullivan"), mentions=rows(FIRST_SHORT))
    result = linked(*SULLIVANS, persons=(known,))
    assert result.ids[FIRST_SHORT : FIRST_SHORT + 2] == ["n", None]
    assert next(iter(result.candidates(FIRST_SHORT + 1))) == "Nora Sullivan"


def test_one_answer_settles_nothing_even_for_the_likeliest(linked):
    known = KnownPerson("a", ARTHUR, mentions=rows(0))
    assert linked("Sullivan", "Sullivan", "Nora Sullivan", *["Arthur Sullivan"] * 60, persons=(known,)).ids[1] is None


def test_many_equal_answers_settle_the_mentions_like_them(linked):
    known = KnownPerson("a", ARTHUR, mentions=rows(*range(FIRST_SHORT, FIRST_SHORT + 7)))
    result = linked(*SULLIVANS, persons=(known,))
    assert set(result.ids[FIRST_SHORT:]) == {"a"}
    assert "an expert chose" in result.proposal.reasons[-1]


def test_answers_that_differ_settle_nothing(linked):
    arthur = KnownPerson("a", ARTHUR, mentions=rows(*range(FIRST_SHORT, FIRST_SHORT + 7)))
    nora = KnownPerson("n", Name("Nora", "", "Sullivan"), mentions=rows(FIRST_SHORT + 7))
    assert linked(*SULLIVANS, persons=(arthur, nora)).ids[-1] is None


def test_a_new_person_made_of_one_short_form_does_not_take_the_others(linked):
    known = KnownPerson("s", Name(last="Sullivan"), spellings=frozenset({"Sullivan"}), mentions=rows(FIRST_SHORT))
    result = linked(*SULLIVANS, persons=(known,))
    assert len(result.candidates(FIRST_SHORT + 1)) == 4


def test_a_confirmed_short_spelling_still_fits_others(linked):
    known = KnownPerson("a", ARTHUR, spellings=frozenset({"Arthur Sullivan", "Sullivan"}), whole=True)
    assert linked(*SULLIVANS, persons=(known,)).ids[-1] is None


def test_one_full_name_given_to_someone_else_does_not_take_the_others(linked):
    known = KnownPerson("a", ARTHUR, mentions=rows(0))
    result = linked(*["Harriet Voss"] * 9, "Arthur Sullivan", persons=(known,))
    assert result.ids == ["a", *[""] * 8, "a"]


def test_an_unknowable_mention_stays_ambiguous_and_founds_nobody(linked):
    result = linked("Arthur Sullivan", "Arthur Sullivan", "Harriet Voss", unknowable=rows(1, 2))
    assert result.groups == [0, None, None]
    assert result.names == ["Arthur Sullivan"]


def test_an_answer_about_one_lone_given_name_does_not_weaken_the_links_of_others(linked):
    full = ("Arthur Sullivan", "Harriet Voss", "Colin Maybury", "Nora Pendry", "Edwin Tarrant") * 3
    texts = *full, "Arthur", "Harriet", "Colin", "Nora"
    before = linked(*texts).proposal
    after = linked(*texts, persons=(KnownPerson("a", ARTHUR, mentions=rows(len(full))),)).proposal
    assert after.confidence[-1] >= before.confidence[-1]

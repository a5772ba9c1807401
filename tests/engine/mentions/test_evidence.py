"""What the rest of the file, and the decisions, tell of a cell."""

from random import Random

from disambig.engine.constraints import Constraints, KnownPerson
from disambig.engine.mentions import find_mentions
from disambig.engine.names import DOUBTFUL, Name, SetAside, Span
from disambig.evaluation.generator import Catalogue, Recipe, generate
from disambig.table import Column, Role, Table
from tests.reading import names, spellings, sure, table_of

INVENTED = ["Zorvan Quilet", "Brenik Talovar", "Miskel Drovany", "Pellam Ostrik", "Kavrin Seldurn"]


def turned(name, between=" "):
    return between.join(reversed(name.split()))


def test_a_comma_elsewhere_orders_a_name():
    assert names("Zorvan, Quilet", "Quilet Zorvan") == ["Quilet//Zorvan"]
    assert names("Quilet, Zorvan", "Quilet Zorvan") == ["Zorvan//Quilet"]


def test_an_initial_elsewhere_orders_a_name():
    assert names("Q. Zorvan", "Quilet Zorvan") == ["Quilet//Zorvan"]
    assert names("Z. Quilet", "Quilet Zorvan") == ["Zorvan//Quilet"]


def test_an_initial_orders_a_name_whose_words_are_surnames_of_others_too():
    others = ["Zorvan, B.", "Quilet, K.", "Quilet Zorvan", "Zorvan Quilet"]
    assert names("Zorvan, Q.", *others) == ["Quilet//Zorvan"]
    assert names("Quilet, Z.", *others) == ["Zorvan//Quilet"]


def test_both_orders_of_a_name_get_one_reading():
    cells = ("Quilet Zorvan", "Zorvan Quilet", "Zorvan Quilet")
    assert names(*cells, row=0) == names(*cells, row=1) == ["Zorvan//Quilet"]


def test_two_people_whose_names_mirror_each_other_stay_two():
    cells = ("Martin, Thomas", "Thomas, Martin")
    assert names(*cells, row=0) + names(*cells, row=1) == ["Thomas//Martin", "Martin//Thomas"]


def test_a_column_keeps_to_its_order():
    column = ["Smith John", "Jones Mary", "Brown Susan", "Wilson Peter", "Garcia Laura", "Quilet Zorvan"]
    assert names(*column) == ["Zorvan//Quilet"]


def test_a_column_outweighs_the_word_lists():
    column = ["Judi Dench", "Kate Winslet", "Gary Cooper", "Jean Arthur", "James Ellison", "Tom Hanks", "Emma Stone"]
    assert names(*column, "Idris Elba") == ["Idris//Elba"]


def test_a_frame_keeps_to_its_order():
    known = [text for name in INVENTED[1:] for text in (name, turned(name, ", "), f"ask {turned(name)}")]
    assert names(*known, "ask Quilet Zorvan") == ["Zorvan//Quilet"]
    assert names(*known, "Zorvan Quilet") == ["Zorvan//Quilet"]


def test_a_name_of_the_file_is_found_in_small_letters():
    note = "Handed the keys to zorvan quilet on Monday"
    assert names(note) == []
    assert names("Quilet, Zorvan", note) == ["zorvan//quilet"]


def test_a_word_before_many_full_names_is_no_name():
    assert names(*INVENTED, *(f"Vorarbeiter {name}" for name in INVENTED)) == ["Kavrin//Seldurn"]


def test_a_double_surname_is_learnt_from_its_comma_form():
    assert names("Vaughan Williams, Ralph", "R. Vaughan Williams") == ["R.//Vaughan Williams"]


def test_capitals_that_fit_nobody_are_a_code():
    assert names("Sullivan JK") == ["J/K/Sullivan"]
    assert names("Arthur Sullivan", "HR-X-C\nSullivan Arthur", "Sullivan JK") == ["//Sullivan"]


def test_a_hyphen_joins_two_names_where_they_are_written_apart_elsewhere():
    assert names("Mary-Beth Cole") == ["Mary-Beth//Cole"]
    assert names("Mary B. Cole", "Mary-Beth Cole") == ["Mary/Beth/Cole"]


def test_where_people_go_by_given_names_they_share_no_surname():
    assert names("Chloe", "Ann", "Ann & Tom Berg") == ["Ann//", "Tom//Berg"]


def test_in_a_column_of_full_names_ordinary_words_are_one_too():
    assert sure("Annual Report", "Board Meeting", "Muddy Water") == []
    assert sure(*INVENTED, "Ann Lee", "Muddy Water") == ["Muddy Water"]


def test_a_lone_word_of_one_of_the_files_names_is_surely_a_name():
    assert spellings(*INVENTED, "Quilet")[0].certainty > 0.9


def test_in_a_column_with_many_firms_partners_are_a_firm():
    assert names("Acme Ltd", "Borex Inc", "Lee Foundation", "Ann Lee", "Baker & Wilson") == []


def test_a_name_in_brackets_after_several_people_is_a_person_of_its_own():
    assert names("Ann Lee (Eva Roth)", "Tom Berg (Eva Roth)") == ["Tom//Berg", "Eva//Roth"]


def test_a_frequent_name_stands_out_of_a_run_of_capitals():
    prose = "The meeting was opened by Ann Lee and then the rest of us went on to read the notes of week {}."
    run = "It was all in the list that we had of them at the time: Texas Ann Lee Ann Lee Stock photos"
    assert [one.text for one in spellings(*map(prose.format, range(6)), run)] == ["Ann Lee", "Ann Lee"]


def test_initials_alone_are_a_doubtful_mention_where_the_file_has_their_name():
    assert names("Roland K. Gaffney", "RKG") == ["R/K/G"]
    assert spellings("Roland K. Gaffney", "RKG")[0].certainty < DOUBTFUL
    assert names("Roland K. Gaffney", "RBG") == []
    assert names("RKG", persons=(KnownPerson("p1", Name("Roland", "K.", "Gaffney")),)) == ["R/K/G"]


def test_a_title_or_a_generation_in_brackets_belongs_to_the_name():
    assert names("John Tarrow (Sr.)") == ["John//Tarrow/Sr."]
    assert names("John Tarrow (the younger)") == ["John//Tarrow/the younger"]
    assert [one.name.title for one in spellings("Seager, H A (Mrs)")] == ["Mrs"]


def test_a_word_that_the_file_writes_in_small_letters_is_less_likely_a_name():
    sentence = "Kvorten lemmar bra sudel om halvik tesk, dolmer Prastik ulv senna mord."
    small = [f"Ulv senna prastik om {word} tesk lemmar bra sudel." for word in ("dolmer", "halvik", "mord", "tesk")]
    named = [f"Ulv senna Peter Prastik om {word} tesk lemmar bra." for word in ("dolmer", "halvik", "mord", "tesk")]
    assert [["Prastik" in one.text for one in spellings(*file, sentence)].count(True) for file in (small, named)] == [
        0,
        1,
    ]


def test_an_answer_about_one_mention_removes_no_other():
    cells = ("Zorvan Quilet", "Zorvan Quilet", "Quilet")
    refused = {"not_persons": (Span(0, 0, 0, 0, 13),)}
    assert [len(names(*cells, row=row, **refused)) for row in range(3)] == [0, 1, 1]


def test_a_corrected_reading_holds_and_orders_like_names():
    cells = ("Quilet Zorvan", "ask Quilet Zorvan", "Quilet Brenik")
    readings = {Span(0, 0, 0, 0, 13): Name("Zorvan", "", "Quilet")}
    found = [names(*cells, row=row, readings=readings) for row in range(3)]
    assert found == [["Zorvan//Quilet"], ["Zorvan//Quilet"], ["Brenik//Quilet"]]


def test_an_added_mention_takes_its_place_in_reading_order():
    readings = {Span(0, 0, 0, 0, 8): Name(last="the cook")}
    assert [one.text for one in spellings("the cook; Ann Lee", readings=readings)] == ["the cook", "Ann Lee"]


def test_a_mention_that_an_expert_answered_for_is_never_lost():
    person = KnownPerson("p1", Name("Ann", "", "Lee"), mentions=(Span(0, 0, 0, 0, 8),))
    assert [one.text for one in spellings("Helpdesk", persons=(person,))] == ["Helpdesk"]


def test_known_persons_join_the_gazetteer():
    person = KnownPerson("p1", Name("Zorvan", "", "Quilet"))
    assert names("Quilet Zorvan", persons=(person,)) == ["Zorvan//Quilet"]


def test_places_and_organisations_are_set_aside_with_all_their_spans():
    cells = ["Ann Lee of Grimley, widow", "Tom Berg of Grimley", "Allis-Chalmers Co"]
    assert find_mentions([table_of(*cells)], Constraints()).set_aside == (
        SetAside("Grimley", "place", (Span(0, 0, 0, 11, 18), Span(0, 1, 0, 12, 19))),
        SetAside("Allis-Chalmers Co", "organisation", (Span(0, 2, 0, 0, 17),)),
    )


def test_a_name_spread_over_columns_stands_under_the_last_name():
    columns = (
        Column("a", ["Dr. Robert (Bob)", "Chloe", "n/a"], Role.FIRST),
        Column("b", ["K.", "", ""], Role.MIDDLE),
        Column("c", [" van Dyke ", "", "unknown"], Role.LAST),
        Column("d", ["Jr.", "", ""], Role.SUFFIX),
    )
    mentions = find_mentions([Table("staff.csv", "", columns, [2, 3, 4])], Constraints())
    robert, chloe = (mentions.spellings[at] for at in mentions.spelling)
    assert (mentions.column.tolist(), mentions.start[0], mentions.end[0]) == ([2, 0], 1, 9)
    assert (robert.name, robert.other_names[0].first) == (Name("Robert", "K.", "van Dyke", "Jr.", "Dr."), "Bob")
    assert chloe.name == Name("Chloe")


def test_a_particle_and_a_second_surname_in_columns_of_their_own_join_the_surname():
    columns = (
        Column("Nombre", ["Lucía", "Joost"], Role.FIRST),
        Column("Tussenvoegsel", ["", "van der"], Role.MIDDLE),
        Column("Primer apellido", ["García", "Meulen"], Role.LAST),
        Column("Segundo apellido", ["López", ""], Role.LAST),
    )
    mentions = find_mentions([Table("staff.csv", "", columns, [2, 3])], Constraints())
    assert [one.name for one in mentions.spellings] == [
        Name("Lucía", "", "García López"),
        Name("Joost", "", "van der Meulen"),
    ]


def test_a_name_is_found_at_its_place_whatever_was_cut_around_it():
    cells = ["(Ann Lee) / cc Tom Berg & ask Roth, Eva (deputy)", "", "x\0y;  Ian Cole (a/b) - Ann Lee ext. 12"]
    found = find_mentions([table_of(*cells)], Constraints())
    written = [cells[row][start:end] for row, start, end in zip(found.row, found.start, found.end, strict=True)]
    assert written == ["Ann Lee", "Tom Berg", "Roth, Eva", "Ian Cole", "Ann Lee"]


def test_the_order_of_the_rows_changes_no_reading():
    cells = list(generate(Recipe(seed=2, texts=400, first_names=Catalogue.INVENTED)).texts)

    def readings():
        mentions = find_mentions([table_of(*cells)], Constraints())
        found = zip(mentions.row, mentions.start, mentions.spelling, strict=True)
        return {(cells[row], start, mentions.spellings[at]) for row, start, at in found}

    before = readings()
    Random(1).shuffle(cells)
    assert readings() == before


def test_a_relative_is_another_person_but_a_widows_parish_is_not():
    assert names("Joan Hill, widow of Thomas Hill") == ["Joan//Hill", "Thomas//Hill"]
    assert names("Mary Bridge, relict of George Bridge") == ["Mary//Bridge", "George//Bridge"]
    assert sure("Ann Lee, widow of Market Drayton") == ["Ann Lee"]


def test_the_verb_that_opens_a_description_is_no_part_of_its_name():
    assert names("Mentions Gladstone and the vicar") == ["//Gladstone"]
    assert names("Concerns John Ruskin") == ["John//Ruskin"]
    assert names("Mentions London and the vicar") == []


def test_a_chinese_name_keeps_its_order_in_a_column_of_the_other():
    column = ["Judi Dench", "Kate Winslet", "Gary Cooper", "Mary Ann Evans", "Tom Hanks", "Emma Stone"]
    assert names(*column, "Goh Bey Hing") == ["Bey/Hing/Goh"]
    assert names(*column, "Wei Ming Tan") == ["Wei/Ming/Tan"]


def test_a_ruler_has_given_names_only():
    assert names("Judi Dench", "Kate Winslet", "Emperor Franz Joseph") == ["Franz/Joseph/"]
    assert names("Bishop John Thomas") == ["John//Thomas"]
    assert names("Judi Dench", "King Vidor", "Kate Winslet", "King George VI") == ["George///VI"]


def test_a_lone_word_in_a_sentence_is_a_surname_unless_it_is_known_as_a_given_name():
    assert names("We saw Pissarro and Signac there.")[0] == "//Pissarro"
    assert names("I dined with Theo last night.") == ["Theo//"]


def test_a_lone_surname_is_not_shared():
    assert "Huxley//Tyndall" not in names("Discusses Huxley and Tyndall")


def test_two_capitals_among_codes_are_no_initials():
    codes = [f"Thompson {code}" for code in ("AZ-O", "EI-B", "WE-G-L", "MB-Y", "TG-C-I", "HG-H", "XS-U-T")]
    assert names("Thompson, William", "Thompson, W.", *codes, "Thompson YU") == ["//Thompson"]


def test_a_comma_parts_two_names_in_a_column_of_lists():
    lists = [", ".join(Random(seed).sample(INVENTED, 3)) for seed in range(12)]
    assert names(*lists, "Florbela Barreto, Raquel Amaro") == ["Florbela//Barreto", "Raquel//Amaro"]

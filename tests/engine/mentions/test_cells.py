"""What a cell holds, each read as a sheet of its own."""

import pytest

from disambig.engine.mentions import read_name
from disambig.engine.names import Name
from tests.reading import names, spellings, sure


def cases(table):
    rows = (line.split("=>") for line in table.strip().splitlines())
    return pytest.mark.parametrize(
        ("cell", "expected"),
        [(cell.strip(), [name.strip() for name in found.split(" + ") if name.strip()]) for cell, found in rows],
    )


@cases("""
    Ann Lee; Tom Berg | Eva Roth / Ian Cole  => Ann//Lee + Tom//Berg + Eva//Roth + Ian//Cole
    Ann Lee, Tom Berg, and Eva Roth          => Ann//Lee + Tom//Berg + Eva//Roth
    Ann Lee - Tom Berg + Eva Roth            => Ann//Lee + Tom//Berg + Eva//Roth
    Lee, Ann, Berg, Tom                      => Ann//Lee + Tom//Berg
    Lee, A., Berg, T. and Roth, E., et al.   => A.//Lee + T.//Berg + E.//Roth
    Tanabe K, Orwin LA, Marcus R             => K//Tanabe + L/A/Orwin + R//Marcus
    Li X, Wu Y, He J                         => X//Li + Y//Wu + J//He
    Baker PC, Lee AG                         => P/C/Baker + A/G/Lee
    Ann Lee¹, Tom Berg²   Eva Roth           => Ann//Lee + Tom//Berg + Eva//Roth
    Sarah, James, Emily, Oliver              => Sarah// + James// + Emily// + Oliver//
    Lind O, Abiodun AO, Marr JM              => O//Lind + A/O/Abiodun + J/M/Marr
    Harding DR, Pike JR                      => D/R/Harding + J/R/Pike
    P.H. Raven, T. & B. Engel                => P./H./Raven + T.//Engel + B.//Engel
    Abara et al. 2004                        => //Abara
    Smith, Jones, Brown                      => //Smith + //Jones + //Brown
    ask A. Sullivan / cc chloe               => A.//Sullivan + chloe//
""")
def test_it_divides_a_list(cell, expected):
    assert names(cell) == expected


@cases("""
    leg. P.J. & A.M. Thornbury => P./J./Thornbury + A./M./Thornbury
    John and Mary Smith        => John//Smith + Mary//Smith
    Anna und Peter Müller      => Anna//Müller + Peter//Müller
    Smith, John and Mary       => John//Smith + Mary//Smith
    Tom, Sue and Ben Ellery    => Tom//Ellery + Sue//Ellery + Ben//Ellery
    Hans u. Grete Vogel        => Hans//Vogel + Grete//Vogel
    Bob or Carol Dunn          => Bob//Dunn + Carol//Dunn
    Gordon & Maeve Dunn        => Gordon//Dunn + Maeve//Dunn
    Mary Ann and Robert Teague => Mary/Ann/Teague + Robert//Teague
    Henry James and Ann Teague => Henry//James + Ann//Teague
    SZABO WALTER J & IRENE M   => WALTER/J/SZABO + IRENE/M/SZABO
    Mr. and Mrs. John Smith    => //Smith + John//Smith
""")
def test_it_gives_a_shared_surname_to_both(cell, expected):
    assert names(cell) == expected


@cases("""
    SMITH John                 => John//SMITH
    Smith John                 => John//Smith
    NAKAMURA DENNIS K          => DENNIS/K/NAKAMURA
    TEMPLE ROBERT L            => ROBERT/L/TEMPLE
    Kim Min-jun                => Min-jun//Kim
    Di Wang                    => Di//Wang
    smith, john                => john//smith
    SmithJohn                  => John//Smith
    john_smith                 => john//smith
    Sartre J-P                 => J-P//Sartre
    Smith, S.A.                => S./A./Smith
    Иванов Иван Иванович       => Иван/Иванович/Иванов
    Петрова А.С.               => А./С./Петрова
    Nguyễn Thị Minh Khai       => Khai/Thị Minh/Nguyễn
""")
def test_it_orders_the_parts(cell, expected):
    assert names(cell) == expected


@cases("""
    Joost van der Meulen                    => Joost//van der Meulen
    Meulen, Joost van der                   => Joost//van der Meulen
    Meulen, van der, J.                     => J.//van der Meulen
    Ambrosio, Ugo D'                        => Ugo//D'Ambrosio
    Henk v/d Broek                          => Henk//v/d Broek
    De Luca                                 => //De Luca
    Luis Enrique Martín Bravo               => Luis/Enrique/Martín Bravo
    DE LA FONTAINE Jean                     => Jean//DE LA FONTAINE
    Ana Isabel Morales Cabrera              => Ana/Isabel/Morales Cabrera
    José Ortega y Gasset                    => José//Ortega y Gasset
    María del Carmen Ruiz Soto              => María/del Carmen/Ruiz Soto
    Hendrik in 't Veld                      => Hendrik//in 't Veld
    Tariq El Amrani                         => Tariq//El Amrani
    Rigo, Maria del Mar                     => Maria/del Mar/Rigo
    Karl-Heinz Müller-Lüdenscheidt          => Karl-Heinz//Müller-Lüdenscheidt
    Ó Briain, Seán                          => Seán//Ó Briain
    Fiona McGregor                          => Fiona//McGregor
    Anna von Sachsen-Weimar und Eisenach    => Anna//von Sachsen-Weimar und Eisenach
""")
def test_it_keeps_a_surname_whole(cell, expected):
    assert names(cell) == expected


@cases("""
    Prof. Dr.-Ing. habil. Ute Kranz, MBA => Ute//Kranz
    Rev. Dr. Martin Luther King, Jr.     => Martin/Luther/King/Jr.
    PRESCOTT SR, WALTER J                => WALTER/J/PRESCOTT/SR
    Dipl.-Psych. Ulrike Sauter           => Ulrike//Sauter
    Sir Edmund Pryce KCMG                => Edmund//Pryce
    Ann Lee, Ed.D.                       => Ann//Lee
    John Smith, M.D.                     => John//Smith
    Smith, Dr. John                      => John//Smith
    Otto Graf von Bismarck               => Otto//von Bismarck
    Mary Stuart, Queen of Scots          => Mary//Stuart
    Kf. Moritz                           => Moritz//
    Hz. Johann Friedrich d. Ä.           => Johann/Friedrich//d. Ä.
    Henry VIII                           => Henry///VIII
    Don Murray                           => Don//Murray
    Bin Zhao                             => Bin//Zhao
    Al Jolson                            => Al//Jolson
""")
def test_it_tells_titles_and_generations_from_the_name(cell, expected):
    assert names(cell) == expected


@cases("""
    王小明、欧阳修    => 小明//王 + 修//欧阳
    张三 李四         => 三//张 + 四//李
    山田太郎・佐藤花子 => 太郎//山田 + 花子//佐藤
    田中さん          => //田中
    김민준, 남궁민수   => 민준//김 + 민수//남궁
    王安石女          => 安石//王/女
    王安石叔祖        => 安石//王/叔祖
    曾鞏妹            => 鞏//曾/妹
    林真理子          => 真理子//林
    菅原文太          => 文太//菅原
    宮崎駿            => 駿//宮崎
    张伟和王芳        => 伟//张 + 芳//王
    会议由王建国主持   => 建国//王
    北京大学          =>
""")
def test_it_divides_east_asian_names(cell, expected):
    assert names(cell) == expected


@cases("""
    Ann Bishop; Theresa May; Bishop, Tom => Ann//Bishop + Theresa//May + Tom//Bishop
    Please ask Susan Baker if the bill from May was paid, and tell Dr. Okoro. => Susan//Baker + //Okoro
    Letter from Charles Darwin to J. D. Hooker concerning orchids => Charles//Darwin + J./D./Hooker
    Ann Lee's notes => Ann//Lee
    Ann Lee (for Mary Jones) => Ann//Lee + Mary//Jones
""")
def test_it_finds_names_among_other_words(cell, expected):
    assert names(cell) == expected


@pytest.mark.parametrize(
    "cell",
    [
        *("n/a", "unknown", "Helpdesk", "Human Resources", "Board of Directors", "New York", "info@example.org"),
        *("Smith & Sons", "Müller GmbH & Co. KG", "Grace Baptist Church", "St. Mary's Hospital", "Ann Lee Foundation"),
        *("Des Moines, Iowa", "Paris, France", "Sales", "Martin Luther King Jr. Library", "ООО Ромашка"),
        *("City of Dayton", "Stadtwerke Ulm", "https://example.org/john.smith", "builder[bot] <ci7@example.org>"),
    ],
)
def test_it_finds_nobody_in(cell):
    assert names(cell) == []


@pytest.mark.parametrize("rest", [", Acme Ltd", ", Director of Sales", " (Leeds)", " (Acme Widgets)", " ext. 4417"])
def test_what_follows_a_name_is_neither_a_person_nor_another_name(rest):
    (spelling,) = spellings("Ann Lee" + rest)
    assert (spelling.text, spelling.other_names) == ("Ann Lee", ())


@pytest.mark.parametrize(
    ("cell", "other"),
    [
        ("Norma Jeane Baker (Marilyn Monroe)", Name("Marilyn", "", "Monroe")),
        ('Robert "Bob" Smith', Name("Bob", "", "Smith")),
        ("William (Bill) Gates", Name("Bill", "", "Gates")),
        ("Eliot, T. S. (Thomas Stearns)", Name("Thomas", "Stearns", "Eliot")),
        ("Jane Smith née Doe", Name("Jane", "", "Doe")),
        ("Jane Smith, formerly Jane Doe", Name("Jane", "", "Doe")),
        ("John Smith alias Jones of Leek, yeoman", Name("John", "", "Jones")),
        ("Helen Marsh a/k/a Nell Pike", Name("Nell", "", "Pike")),
        ("Ernst Schultze (Schulze)", Name("Ernst", "", "Schulze")),
    ],
)
def test_it_keeps_other_names(cell, other):
    (spelling,) = spellings(cell)
    assert spelling.other_names == (other,)


@pytest.mark.parametrize(
    ("cell", "text", "last", "address"),
    [
        ('["Lee, Ann" <al@example.org>]', "Lee, Ann", "Lee", "al@example.org"),
        ("ann.lee@example.org", "ann.lee@example.org", "lee", "ann.lee@example.org"),
        ("AnnLee99 <x7@example.org>", "AnnLee99", "Lee", "x7@example.org"),
        ("al@example.org (Ann Lee)", "Ann Lee", "Lee", "al@example.org"),
        ("Ann Lee [mailto:al@example.org]", "Ann Lee", "Lee", "al@example.org"),
        ("thanks @ann_lee", "@ann_lee", "lee", "@ann_lee"),
    ],
)
def test_it_keeps_an_address(cell, text, last, address):
    (spelling,) = spellings(cell)
    assert (spelling.text, spelling.name.last, spelling.address) == (text, last, address)


@pytest.mark.parametrize(
    ("cell", "dates"),
    [("Lee, Ann, 1850-1920", "1850-1920"), ("Ann Lee (b. 1950)", "b. 1950"), ("Lee, Ann, d. ca. 1279", "d. ca. 1279")],
)
def test_it_keeps_life_dates(cell, dates):
    (spelling,) = spellings(cell)
    assert (spelling.name, spelling.life_dates) == (Name("Ann", "", "Lee"), dates)


@pytest.mark.parametrize("cell", ["Ann Lee?", "? Ann Lee", "Ann Lee (?)", "prob. Ann Lee"])
def test_a_mark_of_doubt_lowers_the_certainty(cell):
    (doubted,), (plain,) = spellings(cell), spellings("Ann Lee")
    assert doubted.text == "Ann Lee"
    assert doubted.certainty < plain.certainty == 1


@pytest.mark.parametrize("cell", ["JosÃ© GarcÃ\xada", "Fran\ufffdois Truffaut", "Henri Charriл╛re", "Fran?ois Roux"])
def test_a_garbled_name_stays_whole(cell):
    (spelling,) = spellings(cell)
    assert (spelling.text, spelling.garbled) == (cell, True)


@pytest.mark.parametrize("cell", ["Åsa Öberg", "JOÃO SIMÕES", "Šárka Žáková", "Iñaki Núñez", "Mª José Ruiz"])
def test_accents_are_not_garbling(cell):
    assert [(one.text, one.garbled) for one in spellings(cell)] == [(cell, False)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Dr. Ann van Dyke Jr.", Name("Ann", "", "van Dyke", "Jr.", "Dr.")),
        ("Lee, Ann B.", Name("Ann", "B.", "Lee")),
        ("Ann Lee (1850-1920)", Name("Ann", "", "Lee")),
        ("Sitting Bull", Name("Sitting", "", "Bull")),
        ("Ann School", Name("Ann", "", "School")),
        ("Chloe", Name("Chloe")),
        ("王小明", Name("小明", "", "王")),
        ("", Name()),
    ],
)
def test_read_name_takes_its_text_for_one_name(text, name):
    assert read_name(text) == name


def test_in_prose_a_name_that_nothing_vouches_for_is_not_sure():
    cell = "It was a gift from Susan Baker, who had been at the head of Hewlitt Packard for a year"
    assert sure(cell) == ["Susan Baker"]


@cases("""
    Humfrey Bradbury of Burton upon Trent, glover => Humfrey//Bradbury
    Elizabeth Gandy of Grimley                    => Elizabeth//Gandy
    Anne Cole, wife of Richard Cole of Leek       => Anne//Cole + Richard//Cole
    Sunita Patil w/o Ramesh Patil                 => Sunita//Patil + Ramesh//Patil
    Edison, Mina Miller (Mrs Thomas A.)           => Mina/Miller/Edison
    Unknown Davidson                              => //Davidson
""")
def test_it_reads_places_trades_and_relations_around_a_name(cell, expected):
    assert names(cell) == expected


@cases("""
    Ibn Ghānim, ʻIzz al-Dīn ʻAbd al-Salām, d. 1279 => ʻIzz/al-Dīn ʻAbd al-Salām/Ibn Ghānim
    V . S . ACHUTHANANDAN                          => V/S/ACHUTHANANDAN
    ADV. ASHISH SHELAR                             => ASHISH//SHELAR
    Goh Bey Hing                                   => Bey/Hing/Goh
    Pedro Alves Sobrinho                           => Pedro//Alves/Sobrinho
    Archduchess Maria Anna                         => Maria/Anna/
    [Francis?] Langton                             => Francis//Langton
    Duke Ellington                                 => Duke//Ellington
    Sefa Öztürk I                                  => Sefa//Öztürk/I
""")
def test_it_reads_the_conventions_of_many_countries(cell, expected):
    assert names(cell) == expected


@pytest.mark.parametrize("cell", ["Reeves (Paul S.) and Son", "Allis-Chalmers Co", "New York Times"])
def test_a_firm_is_nobody(cell):
    assert names(cell) == []


def test_a_wrapped_line_does_not_cut_a_name():
    assert names("Jayakody, Malini and Ramanathan,\n   Sarala") == ["Malini//Jayakody", "Sarala//Ramanathan"]


@pytest.mark.parametrize("identifier", ["57193456789", "0000-0002-1825-0097"])
def test_it_keeps_an_identifier(identifier):
    (spelling,) = spellings(f"Brandt, Karin ({identifier})")
    assert (spelling.text, spelling.identifier) == ("Brandt, Karin", identifier)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("I have had a letter from Gauguin, who says that he will come to Arles in October.", ["Gauguin"]),
        ("Hallituksen esitys menee eduskuntaan ensi viikolla Helsingissä, sanoi Matti Vanhanen.", ["Matti Vanhanen"]),
        ("Enligt Karin Lindqvist ska fabriken i Göteborg stängas redan i höst.", ["Karin Lindqvist"]),
    ],
)
def test_it_finds_names_in_sentences_of_any_language(cell, expected):
    assert [one.text for one in spellings(cell)] == expected


def test_a_name_in_prose_does_not_take_in_the_words_beside_it():
    cells = ["List od Jana Kowalskiego do Anny Nowak z Krakowa, w sprawie domu i ogrodu."]
    cells += ["Kirje Matti Virtaselta, joka kertoo talon myynnistä ja matkasta."]
    assert [spellings(*cells, row=row)[-1].text for row in (0, 1)] == ["Anny Nowak", "Matti Virtaselta"]


def test_a_title_may_have_a_qualifier():
    assert names("He will be the guest of Congressman-elect Frank Guinta at the dinner.") == ["Frank//Guinta"]


def test_tags_are_no_part_of_a_name():
    assert names("<b>Müller, Jürgen; Lee, Ann</b>&nbsp;") == ["Jürgen//Müller", "Ann//Lee"]


def test_an_overlong_word_is_no_name():
    assert names("Ann Lee" + "-Lee" * 2000) == []

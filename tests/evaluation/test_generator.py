import json
import re
from collections import Counter
from dataclasses import replace

import pytest

from disambig.engine.lexicon import is_given_name, is_surname
from disambig.errors import InputError
from disambig.evaluation.folders import read_rows, read_truth
from disambig.evaluation.four_files import write_challenge
from disambig.evaluation.generator import Catalogue, Groups, Recipe, generate
from disambig.evaluation.scores import score
from disambig.evaluation.texts import Case
from disambig.exports.records import MentionRecord, PersonRecord
from personindex_site.commands import main

SMALL = Recipe(persons=24, texts=60)
ANN = Recipe(0, 1, 400, 0, 0, Groups(0, 0), Groups(0, 0), ["Ann"], ["Lee"])


def test_the_same_seed_gives_the_same_texts_and_another_gives_others():
    assert generate(SMALL).texts == generate(SMALL).texts != generate(replace(SMALL, seed=1)).texts


def test_only_the_groups_share_names():
    names = generate(Recipe(same_last=Groups(2, 5), same_first=Groups(4, 3))).truth.full_names.values()
    uses = Counter(part for name in names for part in name if part)
    assert Counter(uses[name.last] for name in names) == {5: 10, 1: 90}
    assert Counter(uses[name.first] for name in names) == {3: 12, 1: 88}
    assert [uses[name.middle] for name in names if name.middle] == [1] * 5


def test_a_person_is_written_in_all_ten_patterns():
    department = "[A-Z]{2}(-[A-Z]){0,4}"
    patterns = ["Lee", "Ann", "Ann Lee", "Lee Ann", "Lee, Ann", r"Lee, A\.", f"Lee {department}"]
    patterns += [f"{department}\nLee Ann", r"Lee, Ann <lee@[a-z]{5}\.[a-z]{2}>", r"[\w ]+ \w* Lee Ann"]
    used = {next(p for p in patterns if re.fullmatch(p, text)) for text in generate(ANN).texts}
    assert used == set(patterns)


def test_a_middle_name_has_its_own_patterns_and_is_written_in_full_first():
    challenge = generate(replace(ANN, middle_names=1, first_names=["Ann", "Mae"]))
    first, middle = challenge.truth.full_names["0"][:2]
    f, m = first[0], middle[0]
    full = {f"{first}{joint}{middle} Lee" for joint in " -_"}
    short = {f"{first} {m}. Lee", f"{f}. {m}. Lee", f"Lee, {f}. {m}."}
    assert challenge.texts[0] in full
    assert set(challenge.texts) == full | short | {text.replace(".", "") for text in short}


def test_a_text_holds_from_one_to_the_most_persons():
    assert set(Counter(label.row for label in generate(Recipe()).truth.labels).values()) == {1, 2, 3, 4}


@pytest.mark.parametrize(("case", "text"), [("lower", "ann lee"), ("upper", "ANN LEE"), ("camel", "AnnLee")])
def test_it_changes_the_letter_case(case, text):
    texts = generate(replace(ANN, case=Case(case))).texts
    assert text in texts
    assert "Ann Lee" not in texts


def test_invented_names_are_in_no_word_list():
    names = generate(replace(SMALL, first_names=Catalogue.INVENTED, last_names=Catalogue.INVENTED)).truth.full_names
    assert not any(is_given_name(name.first) or is_surname(name.last) for name in names.values())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"persons": 17}, "takes 18 persons"),
        ({"texts": 0}, "at least one"),
        ({"middle_names": 25}, "too many"),
        ({"max_per_text": -1}, "negative"),
        ({"last_names": ["Lee", "LEE"]}, "too few last names"),
    ],
)
def test_it_refuses_what_cannot_be_made(change, cause):
    with pytest.raises(InputError, match=cause):
        generate(replace(SMALL, **change))


@pytest.mark.parametrize(("catalogue", "case"), list(zip([*Catalogue, *Catalogue], Case, strict=True)))
def test_the_four_files_give_back_every_label(tmp_path, catalogue, case):
    challenge = generate(replace(SMALL, first_names=catalogue, last_names=catalogue, case=case))
    write_challenge(challenge, tmp_path)
    assert read_truth(tmp_path) == challenge.truth


@pytest.mark.parametrize("texts", [25, 200])
def test_a_set_scores_one_against_its_own_files(tmp_path, texts):
    challenge = generate(replace(SMALL, persons=40, texts=texts, seed=3))
    write_challenge(challenge, tmp_path)
    doubts = {(r["cell"], r["correct person"]): r["persons"].split(",") for r in read_rows(tmp_path / "ambiguity.csv")}
    mentions = []
    for label in challenge.truth.labels:
        candidates = doubts.get((str(label.row - 2), label.person), [])
        link = ("", "ambiguous", 0.5, candidates) if candidates else (label.person, "linked", 1.0, ())
        mentions.append(MentionRecord("", "", label.row, "data", 0, 0, label.text, "", *label.name[:4], *link))
    persons = [PersonRecord(id, "", *name[:4], "", 0, ()) for id, name in challenge.truth.full_names.items()]
    scores = score(read_truth(tmp_path), mentions, persons)
    assert [scores[key] for key in ("f_P", "f_R", "f_A", "mention_f", "b3_f")] == pytest.approx([1] * 5)


def test_the_command_takes_catalogues_and_groups(tmp_path):
    (tmp_path / "last.txt").write_text("Lee\n\nvan Dam\nØre\n", encoding="utf-8")
    options = ["--persons", "4", "--ambiguity", "0", "--last-name-groups", "1", "--last-name-group-size", "2"]
    assert main(["generate", "--out", str(tmp_path), "--last-names", str(tmp_path / "last.txt"), *options]) == 0
    assert {row["lastname"] for row in read_rows(tmp_path / "person-index.csv")} == {"Lee", "van Dam", "Øre"}
    assert json.loads((tmp_path / "settings.json").read_text())["lastnameAmbiguityGroupSize"] == 2


def test_the_command_fits_its_default_ambiguity_to_few_persons(tmp_path):
    assert main(["generate", "--out", str(tmp_path), "--persons", "1"]) == 0


def test_the_command_refuses_a_catalogue_with_a_formula(tmp_path, capsys):
    (tmp_path / "first.txt").write_text("=1+1\n")
    assert main(["generate", "--out", str(tmp_path), "--first-names", str(tmp_path / "first.txt")]) == 2
    assert "begins with a letter" in capsys.readouterr().err

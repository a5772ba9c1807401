import pytest

from disambig.evaluation.folders import read_rows
from personindex_site.commands import main

DOCUMENTS = """text,who
黄海教授研究有机化学和催化剂。,chemist
球员黄海在足球比赛中进球。,player
黄海教授发表催化剂和有机化学论文。,chemist
黄海海域发生地震。,discarded
黄海波主演电视剧。,actor
今天下雨。,
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "in.csv").write_text(DOCUMENTS, encoding="utf-8")

    def run(*options):
        out = tmp_path / "out.csv"
        status = main(
            ["cluster", str(tmp_path / "in.csv"), "--name", "黄海", "--column", "text", "--out", str(out), *options]
        )
        return status or [tuple(row.values()) for row in read_rows(out)]

    return run


@pytest.mark.parametrize("method", ["paper", "single-link"])
def test_it_groups_each_full_name_apart_and_discards_what_is_no_person(run, capsys, method):
    assert run("--method", method, "--truth", "who") == [
        ("2", "黄海", "1"),
        ("3", "黄海", "2"),
        ("4", "黄海", "1"),
        ("5", "黄海", "discarded"),
        ("6", "黄海波", "3"),
        ("7", "", "discarded"),
    ]
    assert "overall: b3_p 1.000, b3_r 1.000" in capsys.readouterr().out


def test_corrections_override_the_recogniser(run, tmp_path):
    (tmp_path / "fix.csv").write_text("row,name\n3,discarded\n5,黄海\n6,黄海\n", encoding="utf-8")
    found = run("--method", "paper", "--corrections", str(tmp_path / "fix.csv"))
    assert [row[1:] for row in found[1:5]] == [("黄海", cluster) for cluster in ("discarded", "1", "2", "3")]


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--column", "body"], "no column 'body'"), (["--name", "李四"], "no cell"), (["--name", " . "], "no letters")],
)
def test_it_names_the_cause_of_bad_input(run, capsys, options, cause):
    assert run(*options) == 2
    assert cause in capsys.readouterr().err


def test_it_does_not_overwrite_its_input(run, tmp_path):
    assert run("--out", str(tmp_path / "in.csv")) == 2
    assert (tmp_path / "in.csv").read_text(encoding="utf-8") == DOCUMENTS


def test_the_default_method_tells_namesakes_apart_by_their_company(tmp_path):
    chemist = [f"J Smith; Ann Kowalczyk; Peter Novak,Catalysis of polymer {n}" for n in ("films", "gels", "foams")]
    linguist = [f"Maria Rossi; J Smith; Omar Haddad,Syntax in Basque {n}" for n in ("verse", "prose", "speech")]
    (tmp_path / "in.csv").write_text("\n".join(["Authors,Title", *chemist, *linguist]))
    out = tmp_path / "out.csv"
    assert (
        main(["cluster", str(tmp_path / "in.csv"), "--name", "J Smith", "--column", "Authors", "--out", str(out)]) == 0
    )
    assert [row["cluster"] for row in read_rows(out)] == list("111222")


def test_the_command_takes_a_header_in_any_case(tmp_path):
    (tmp_path / "a.csv").write_text("Text\nJohn Smith baked bread\n")
    assert main(["cluster", str(tmp_path / "a.csv"), "--name=John Smith", "--column=text", f"--out={tmp_path}/o"]) == 0

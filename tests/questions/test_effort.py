import json
import subprocess
import sys
from pathlib import Path

from disambig.evaluation.folders import evaluate

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def run(script, *arguments):
    return subprocess.run([sys.executable, BENCHMARKS / script, *arguments], check=True, capture_output=True).stdout


def test_answering_every_question_leaves_nothing_ambiguous_and_does_no_harm(tmp_path):
    run("office.py", tmp_path, "--rows", "150", "--persons", "80")
    result = json.loads(run("effort.py", tmp_path, "--answers", "40", "--out", tmp_path / "out"))
    assert 0 < result["answers"] < 40
    scores = evaluate(tmp_path, tmp_path / "out")
    assert scores["flagged"] == 0
    assert round(scores["b3_f"], 4) == result["after"] >= result["before"]

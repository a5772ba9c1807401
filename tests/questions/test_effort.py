import json
import subprocess
import sys
from pathlib import Path

from disambig.evaluation.folders import evaluate

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def run(script, *arguments):
    return subprocess.run([sys.executable, BENCHMARKS / script, *arguments], check=True, capture_output=True).stdout


def test_answering_every_question_truly_improves_the_export(tmp_path):
    run("office.py", tmp_path, "--rows", "150", "--persons", "80")
    result = json.loads(run("effort.py", tmp_path, "--answers", "40", "--out", tmp_path / "out"))
    assert 0 < result["answers"] < 40
    assert round(evaluate(tmp_path, tmp_path / "out")["b3_f"], 4) == result["after"] > result["before"]

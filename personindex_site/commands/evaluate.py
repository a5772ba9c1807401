import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from disambig.evaluation.folders import evaluate
from disambig.evaluation.scores import MEANINGS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "truth", type=Path, metavar="TRUTH_DIR", help="what `generate` wrote, or labels with a gold.csv"
    )
    parser.add_argument("result", type=Path, metavar="RESULT_DIR", help="what `index` wrote")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: Namespace) -> None:
    scores = evaluate(arguments.truth, arguments.result)
    if arguments.json:
        print(json.dumps({key: round(value, 4) for key, value in scores.items()}))
    else:
        for key, value in scores.items():
            print(f"{key:<15}{value:.3f}  {MEANINGS[key]}")

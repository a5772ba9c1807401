"""Time `personindex index` beside the peers, as whole processes in one run, on generated sheets of every shape.

    python benchmarks/speed.py [SHAPE[:ROWS] ...] [--peers probablepeople nameparser] [--repeats 3] [--seed 1]

Prints one JSON object a shape: for each program, the median wall and CPU seconds and the peak memory, and how ours grew
from a tenth of the rows. The peers are told which columns hold people; `personindex` finds them itself. Needs the extra
`bench`, and Linux or macOS.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROWS_PER_PERSON = 20  # in the office tracker
ROWS = {
    **dict.fromkeys(["office", "donors", "voters"], 100_000),
    **dict.fromkeys(["bibliography", "survey", "family"], 20_000),
    "minutes": 2_000,
    "hub": 200_000,
    "collaboration": 300,
}
RSS_PER_MEGABYTE = 1024**2 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def measure(*arguments: object) -> Cost:
    command = [sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=HERE.parent, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / RSS_PER_MEGABYTE)


def generate(shape: str, rows: int, seed: int, folder: Path) -> tuple[object, ...]:
    """Write the sheet, and give the command that indexes it."""
    if shape == "office":
        persons = max(40, rows // ROWS_PER_PERSON)
        measure(HERE / "office.py", folder, "--rows", rows, "--persons", persons, "--seed", seed)
    else:
        measure(HERE / "shapes.py", shape, folder, "--rows", rows, "--seed", seed)
    return "-m", "personindex_site", "index", folder / "sheet.csv", "--out", folder / "ours"


def compare(shape: str, rows: int, peers: list[str], repeats: int, seed: int, folder: Path) -> dict[str, object]:
    programs = {
        "personindex": generate(shape, rows, seed, folder),
        "a tenth": generate(shape, rows // 10, seed, folder / "tenth"),
    }
    programs |= {peer: (HERE / "peers.py", peer, folder, folder / peer) for peer in peers}
    # The programs take turns, so that a busy spell of the machine hits them alike.
    rounds = [{name: measure(*command) for name, command in programs.items()} for _ in range(repeats)]
    costs = {name: typical([costs[name] for costs in rounds]) for name in programs}
    ours, tenth = costs["personindex"], costs.pop("a tenth")
    result = {"shape": shape, "rows": rows, "seed": seed} | {name: cost._asdict() for name, cost in costs.items()}
    result["growth"] = {"time": round(ours.wall_s / tenth.wall_s, 1), "memory": round(ours.peak_mb / tenth.peak_mb, 1)}
    if peers:
        result["share_of_fastest_peer"] = round(ours.wall_s / min(costs[peer].wall_s for peer in peers), 2)
    return result


def typical(costs: list[Cost]) -> Cost:
    wall, cpu, peak = zip(*costs, strict=True)
    return Cost(round(median(wall), 2), round(median(cpu), 2), round(max(peak)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sheets", nargs="*", metavar="SHAPE[:ROWS]", default=list(ROWS))
    parser.add_argument("--peers", nargs="*", default=["probablepeople", "nameparser"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for package in ("disambig", "personindex_site"):  # as an installation does, and as pip has done for the peers
        compileall.compile_dir(HERE.parent / package, quiet=1)
    for shape, _, rows in (sheet.partition(":") for sheet in arguments.sheets):
        with tempfile.TemporaryDirectory() as folder:
            options = arguments.peers, arguments.repeats, arguments.seed, Path(folder)
            result = compare(shape, int(rows or ROWS[shape]), *options)
        print(json.dumps(result), flush=True)

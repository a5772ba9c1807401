"""Plot what benchmarks/effort.py wrote.

    python benchmarks/effort_curves.py DIR OUT.svg

Each folder NAME in DIR gives a panel, and the folders NAME-random* beside it give that panel's grey lines.
"""

import argparse
import csv
from pathlib import Path

import matplotlib.pyplot as plt


def curve(folder):
    with (folder / "curve.csv").open(encoding="utf-8", newline="") as file:
        return zip(*((int(row["answers"]), float(row["b3_f"])) for row in csv.DictReader(file)), strict=True)


def plot(results, out):
    plt.rcParams |= {"svg.hashsalt": "effort", "svg.fonttype": "none", "font.size": 9}
    folders = sorted(path.parent for path in results.glob("*/curve.csv") if "-random" not in path.parent.name)
    figure, panels = plt.subplots(-(-len(folders) // 2), 2, figsize=(8, 5.5), layout="constrained", squeeze=False)
    for folder, panel in zip(folders, panels.flat, strict=False):
        panel.plot(*curve(folder), color="#24599c", label="by expected gain", zorder=3)
        for at, other in enumerate(sorted(results.glob(f"{folder.name}-random*"))):
            panel.plot(*curve(other), color="#8c8f94", linewidth=1, label=None if at else "in random order")
        panel.set(title=folder.name, xlabel="answers", ylabel="B-cubed F")
        panel.spines[["top", "right"]].set_visible(False)
        panel.legend(frameon=False, loc="lower right")
    for unused in panels.flat[len(folders) :]:
        unused.remove()
    figure.savefig(out, metadata={"Date": None})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    plot(arguments.results, arguments.out)

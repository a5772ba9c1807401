"""Refit the engine's weights: python -m scripts.fit DATA_DIR [PART...]"""

import argparse
from importlib import import_module
from pathlib import Path

PARTS = ("mentions", "linking", "namesakes")
"""In the order of the engine's stages, because each is fitted on what those before it give."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.fit", description="Refit the engine's weights.")
    parser.add_argument("data", type=Path, help="the folder of labelled datasets")
    parser.add_argument("parts", nargs="*", metavar="part", help=f"of {', '.join(PARTS)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in PARTS:
        if part in arguments.parts or not arguments.parts:
            import_module(f"scripts.fit.{part}").fit(arguments.data)


if __name__ == "__main__":
    main()

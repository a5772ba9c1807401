import shlex
from argparse import ArgumentParser, Namespace
from math import isqrt
from pathlib import Path

from disambig.evaluation.four_files import write_challenge
from disambig.evaluation.generator import Catalogue, Groups, Recipe, generate, read_catalogue
from disambig.evaluation.texts import Case

SHARED = ("last", "first")


def add_arguments(parser: ArgumentParser) -> None:
    def number(option: str, default: int | None, meaning: str) -> None:
        shown = "" if default is None else f" (default: {default})"
        parser.add_argument(option, type=int, default=default, metavar="N", help=meaning + shown)

    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    number("--seed", Recipe.seed, "the same seed gives the same files")
    number("--persons", Recipe.persons, "persons in the index")
    number("--texts", Recipe.texts, "texts about them")
    number("--max-per-text", Recipe.max_per_text, "the most persons in one text")
    number("--middle-names", None, "persons with a middle name (default: one in 20)")
    number("--ambiguity", None, "N groups of N share a last name, and N of N a first (default: up to 3, as fits)")
    for part in SHARED:
        number(f"--{part}-name-groups", None, f"groups who share a {part} name, in place of --ambiguity")
        number(f"--{part}-name-group-size", None, "persons in each of those groups, in place of --ambiguity")
    parser.add_argument("--names", choices=[*map(str, Catalogue)], default="english", help="the built-in catalogue")
    for part in SHARED:
        parser.add_argument(f"--{part}-names", type=Path, metavar="FILE", help=f"your own {part} names, one a line")
    parser.add_argument("--case", choices=[*map(str, Case)], default="proper", help="the letter case of mentions")


def run(arguments: Namespace) -> None:
    challenge = generate(_recipe(arguments))
    write_challenge(challenge, arguments.out)
    out, sheet, result = (shlex.quote(str(arguments.out / name)) for name in ("", challenge.table.file, "result"))
    print(
        f"Wrote {len(challenge.texts)} texts with {len(challenge.truth.labels)} mentions to {out}. To score a method:"
    )
    print(f"  personindex index {sheet} --column data --out {result}")
    print(f"  personindex evaluate {out} {result}")


def _recipe(given: Namespace) -> Recipe:
    ambiguity = _or(given.ambiguity, min(Groups.size, isqrt(max(given.persons, 0) // 2)))
    return Recipe(
        seed=given.seed,
        persons=given.persons,
        texts=given.texts,
        max_per_text=given.max_per_text,
        middle_names=_or(given.middle_names, given.persons // 20),
        same_last=Groups(_or(given.last_name_groups, ambiguity), _or(given.last_name_group_size, ambiguity)),
        same_first=Groups(_or(given.first_name_groups, ambiguity), _or(given.first_name_group_size, ambiguity)),
        first_names=read_catalogue(given.first_names) if given.first_names else Catalogue(given.names),
        last_names=read_catalogue(given.last_names) if given.last_names else Catalogue(given.names),
        case=Case(given.case),
    )


def _or(number: int | None, default: int) -> int:
    return default if number is None else number

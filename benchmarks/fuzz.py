"""Look for crashes in reading cells and files, then check that a long cell takes time in proportion.

python benchmarks/fuzz.py --seconds 60 [--seed N] [--length 1000000]
"""

import argparse
import csv
import gc
import io
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

import xlsxwriter

from disambig.engine.constraints import Constraints
from disambig.engine.mentions import find_mentions
from disambig.errors import InputError
from disambig.sheets import read_file
from tests.fuzzing import check_cells, odd_cell
from tests.reading import table_of

# Each is repeated to fill one cell.
PATTERNS = (
    *("Ann Lee, ", "Ann Lee; ", "Ann ", "A. ", "van ", "Dr. ", "Ann & ", "a", "aB", "a-", "a.", "a@", "a@b ", "1", " "),
    *("(", "a (", "Ann (Bo) ", 'a "', "a [", "Ann <a@b.c> ", "- ", "王", "王 ", "é\u0301", "?", "the of and ", "a1"),
)


def fuzz_cells(random: Random) -> None:
    check_cells([odd_cell(random) for _ in range(random.choice((1, 5, 200)))])


def fuzz_file(random: Random) -> None:
    """A damaged file gives tables or an InputError, and nothing else."""
    rows = [[odd_cell(random) for _ in range(random.choice((3, 3, 3, 1)))] for _ in range(random.randrange(12))]
    name, data = ("odd.xlsx", workbook(rows)) if random.random() < 0.1 else ("odd.csv", text_file(rows, random))
    for _ in range(random.choice((0, 1, 5))):
        at = random.randrange(len(data) + 1)
        data = data[:at] + random.randbytes(random.randrange(4)) + data[at + random.choice((0, 1, 50)) :]
    try:
        tables = read_file(data, name).tables
    except InputError:
        return
    assert all(len(column.cells) == len(table.row_numbers) for table in tables for column in table.columns)


def text_file(rows: list[list[str]], random: Random) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=random.choice(",;\t|")).writerows(rows)
    return text.getvalue().encode(random.choice(("utf-8", "utf-8-sig", "utf-16", "cp1252", "gbk")), "replace")


def workbook(rows: list[list[str]]) -> bytes:
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    return data.getvalue()


def failures(fuzz: Callable[[Random], None], first_seed: int, seconds: float) -> int:
    deadline, failed = time.monotonic() + seconds, 0
    for seed in count(first_seed):
        if time.monotonic() > deadline or failed >= 10:
            break
        try:
            fuzz(Random(seed))
        except Exception as error:
            failed += 1
            print(f"{fuzz.__name__}, seed {seed}: {error!r}")
    print(f"{fuzz.__name__}: {seed - first_seed} rounds, {failed} failed")
    return failed


def seconds_for(cell: str) -> float:
    gc.collect()
    gc.disable()  # as the command does; its pauses come at random
    start = time.process_time()
    find_mentions([table_of(cell)], Constraints())
    gc.enable()
    return time.process_time() - start


def slow_patterns(length: int) -> int:
    """Four times the length may take eight times as long; a quadratic step would take sixteen."""
    slow, longest = 0, (0.0, "")
    for pattern in PATTERNS:
        short, long = (seconds_for(pattern * (size // len(pattern))) for size in (length // 4, length))
        longest = max(longest, (long, pattern))
        if long > 8 * short + 0.2:
            slow += 1
            print(f"{pattern!r}: {short:.2f} s, and {long:.2f} s at four times the length")
    print(
        f"cells of {length:,} characters: {slow} not linear; the slowest, {longest[1]!r}, took {longest[0]:.1f} CPU s"
    )
    return slow


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--length", type=int, default=100_000)
    arguments = parser.parse_args()
    failed = sum(failures(fuzz, arguments.seed, arguments.seconds / 2) for fuzz in (fuzz_cells, fuzz_file))
    sys.exit(bool(failed + slow_patterns(arguments.length)))

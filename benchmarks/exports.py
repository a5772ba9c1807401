"""How long does each export take to write?

    python benchmarks/exports.py SHEET

Indexes the sheet once, and prints each file's CPU time and size. Files that share work each pay for it.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from disambig.exports import EXTRAS
from disambig.exports.files import files
from disambig.indexing import index_files
from personindex_site.collector import without_cycle_collection


def main(sheet):
    index = index_files(sheet)
    rows = sum(len(table.row_numbers) for table in index.tables)
    print(f"{rows:,} rows, {len(index.mentions):,} mentions, {len(index.persons):,} persons")
    for name in files(index, EXTRAS):
        start = time.process_time()
        size = sum(map(len, files(replace(index), EXTRAS)[name]()))
        print(f"{name:28} {time.process_time() - start:6.2f} s {size / 1e6:7.1f} MB")


if __name__ == "__main__":
    with without_cycle_collection():
        main(sys.argv[1])

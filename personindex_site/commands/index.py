"""`personindex index`: the person index of some files, with no server and no database."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from disambig.engine.constraints import Method, Namesakes, Settings
from disambig.errors import InputError
from disambig.exports import EXTRAS
from disambig.forking import meanwhile
from disambig.sheets import SEPARATORS, Reading, ReadOptions, read_files
from personindex_site.collector import keep_until_exit, without_cycle_collection

SEPARATOR_BY_NAME = {name: separator for separator, name in SEPARATORS.items()} | {"\\t": "\t"}
CLEAR_LINE = "\r" + " " * 60 + "\r"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="CSV, TSV, a plain list, xlsx, xls, xlsb, ods, or a zip of such",
    )
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for persons.csv and mentions.csv")
    add("--column", action="append", default=[], metavar="HEADER", help="a person column (default: found by content)")
    add("--reference", metavar="HEADER", help="the column by which rows are cited (default: found by content)")
    add("--people", type=Path, metavar="FILE", help="an existing list of people, whose ids are kept")
    add("--people-id", metavar="HEADER", help='the column of ids in that list, or "none" (default: found by content)')
    add("--encoding", metavar="NAME", help="of text files, such as utf-8 or cp1252 (default: detected)")
    add("--separator", metavar="CHAR", help='of text files: one character, "tab" or "none" (default: detected)')
    add("--header-row", type=int, metavar="N", help="the header's row, or 0 if there is none (default: detected)")
    add(
        "--method",
        choices=[method.value for method in Method],
        default=Method.DEFAULT,
        help="how names are found and linked",
    )
    add(
        "--namesakes",
        choices=[way.value for way in Namesakes],
        default=Namesakes.AUTO,
        help="whether one full name may be several persons",
    )
    add(
        "--export",
        action="append",
        default=[],
        choices=EXTRAS,
        help="also write your own tables with persons (csv, xlsx), a workbook of counts, or a register to print",
    )
    add = parser.add_argument_group("for the methods baseline and paper").add_argument
    add("--no-gazetteer", action="store_true", help="never swap a name's order by the list of first names")
    add("--probability-filter", action="store_true", help="drop finds under probability 0.5")
    add("--clear-memory", action="store_true", help="forget the earlier finds at each text")
    add("--ner", metavar="MODEL", help="find names with a Hugging Face model, such as dslim/bert-base-NER")


def run(arguments: argparse.Namespace) -> None:
    separator = SEPARATOR_BY_NAME.get(arguments.separator, arguments.separator)
    named = tuple(filter(None, [*arguments.column, arguments.reference]))
    options = ReadOptions(arguments.encoding, separator, {}, arguments.header_row, named)
    settings = _settings(arguments)
    if arguments.out.is_file():
        raise InputError(f"--out must be a folder, but {arguments.out} is a file.")
    with _progress_line() as progress, without_cycle_collection():
        progress("Reading")
        with meanwhile(lambda: read_files(arguments.files, options)) as read:
            _load_engine()
            readings = read()
        lines = _index(readings, arguments, settings, progress)
    for line in lines:
        print(_printable(line))


def _load_engine() -> None:
    """Its libraries, word lists and weights take about as long to load as a large file takes to read."""
    from disambig.indexing import index_texts

    index_texts(["Ann Lee", "A. Lee"])


def _index(
    readings: list[Reading], arguments: argparse.Namespace, settings: Settings, progress: Callable[[str], None]
) -> list[str]:
    """Write the index, and give the lines that tell of it."""
    from disambig.indexing.index import build_index
    from disambig.indexing.people import about_ids, read_people_file
    from disambig.indexing.summary import no_people, summary

    tables = [table for reading in readings for table in reading.tables]
    people = read_people_file(arguments.people, arguments.people_id)
    index = build_index(tables, arguments.column, people, settings, progress, arguments.reference)
    if not len(index.proposal.mentions):
        raise InputError(no_people(index))
    progress("Writing")
    written = index.write(arguments.out, arguments.export, keep=filter(None, [*arguments.files, arguments.people]))
    keep_until_exit(index)
    lines = [*summary(readings, index, arguments.export), f"Wrote {', '.join(written)} to {arguments.out}"]
    if people:
        listed = f"{arguments.people.name}: {len(people):,} listed; {about_ids(people)}"
        return [f"{listed}. If that is wrong, set --people-id.", *lines]
    return lines


def _settings(given: argparse.Namespace) -> Settings:
    settings = Settings(Method(given.method), Namesakes(given.namesakes))
    if not (given.no_gazetteer or given.probability_filter or given.clear_memory or given.ner):
        return settings
    if settings.method == Method.DEFAULT:
        raise InputError("the baseline's switches and --ner need --method baseline or --method paper.")

    from disambig.engine.baseline import Switches
    from disambig.engine.finders import capitalised_runs, ner_finder

    finder = ner_finder(given.ner) if given.ner else capitalised_runs
    switches = Switches(not given.no_gazetteer, given.probability_filter, given.clear_memory, finder)
    return replace(settings, switches=switches)


@contextmanager
def _progress_line() -> Iterator[Callable[[str], None]]:
    def show(stage: str) -> None:
        if sys.stderr.isatty():
            print(CLEAR_LINE + (stage and f"{stage}..."), end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")


def _printable(line: str) -> str:
    """A cell may hold characters that would steer the terminal, or that it cannot show."""
    encoding = sys.stdout.encoding or "utf-8"
    return "".join(c if c.isprintable() else " " for c in line).encode(encoding, "replace").decode(encoding)

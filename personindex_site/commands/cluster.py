from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from disambig.engine.constraints import Namesakes
from disambig.engine.published.cluster import DISCARDED, Assignment, Clustering, cluster
from disambig.errors import InputError
from disambig.evaluation.measures import by_name
from disambig.exports.csv_files import unescape, write_csv
from disambig.sheets import ReadOptions, read_path
from disambig.sheets.layout import header_key
from disambig.table import Role, Table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="one document a row; its other columns are context")
    parser.add_argument("--name", required=True, help="the name to look for")
    parser.add_argument("--column", required=True, metavar="HEADER", help="the column that holds the name")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the CSV file to write")
    parser.add_argument("--method", choices=[*map(str, Clustering)], default="default")
    parser.add_argument(
        "--namesakes",
        choices=["auto", "split"],
        default="split",
        help="auto: the default method splits only where the rows make it nearly sure, as index does",
    )
    parser.add_argument("--encoding", metavar="NAME", help="of a text file, where it is not found rightly")
    parser.add_argument(
        "--corrections",
        type=Path,
        metavar="FILE",
        help=f"the columns row and name, which override the recogniser; the name {DISCARDED} means no person",
    )
    parser.add_argument("--truth", metavar="HEADER", help="a column of true persons: print the measures against it")


def run(arguments: Namespace) -> None:
    query = " ".join(arguments.name.split())
    if not any(map(str.isalpha, query)):
        raise InputError("--name has no letters")
    if arguments.out.exists() and any(
        map(arguments.out.samefile, filter(None, (arguments.file, arguments.corrections)))
    ):
        raise InputError(f"--out would overwrite the input {arguments.out}")
    table = _table(arguments.file, arguments.column, arguments.encoding)
    truth = _position(table, arguments.truth) if arguments.truth else None
    columns = (replace(column, role=Role.IGNORED) if at == truth else column for at, column in enumerate(table.columns))
    table = replace(table, columns=tuple(columns))
    corrections = _corrections(arguments.corrections, table) if arguments.corrections else {}
    method, namesakes = Clustering(arguments.method), Namesakes(arguments.namesakes)
    found = cluster(table, _position(table, arguments.column), query, method, corrections, namesakes)
    holders = [assignment for assignment in found if assignment.name]
    if not holders:
        raise InputError(f"{table.file}: no cell of {arguments.column!r} holds {query!r}")
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    arguments.out.write_bytes(b"".join(write_csv(Assignment._fields, found)))
    clusters = [assignment.cluster for assignment in holders]
    print(f"{len(holders)} of {len(found)} rows hold the name.", end=" ")
    print(f"Persons: {len(set(clusters) - {DISCARDED})}. Rows in which it is no person: {clusters.count(DISCARDED)}.")
    if truth is not None:
        _print_measures(holders, dict(zip(table.row_numbers, table.columns[truth].cells, strict=True)))


def _table(path: Path, header: str, encoding: str | None = None) -> Table:
    """The first sheet that has this column."""
    reading = read_path(path, ReadOptions(encoding=encoding, known_headers=(header,)))
    return max(reading.tables, key=lambda table: header_key(header) in _keys(table))


def _keys(table: Table) -> list[str]:
    return [header_key(column.header) for column in table.columns]


def _position(table: Table, header: str) -> int:
    headers = [column.header for column in table.columns]
    if header_key(header) not in _keys(table):
        raise InputError(f"{table.file} has no column {header!r}; its columns are {', '.join(headers)}")
    return headers.index(header) if header in headers else _keys(table).index(header_key(header))


def _corrections(path: Path, documents: Table) -> dict[int, str]:
    table = _table(path, "row")
    rows, names = (table.columns[_position(table, header)].cells for header in ("row", "name"))
    numbers = {str(number): number for number in documents.row_numbers}
    if unknown := [row for row in rows if row.strip() not in numbers]:
        raise InputError(f"{path}: {unknown[0]!r} is not a row of {documents.file}")
    corrected = {numbers[row.strip()]: unescape(name).strip() for row, name in zip(rows, names, strict=True)}
    return {row: "" if name == DISCARDED else name for row, name in corrected.items()}


def _print_measures(found: Sequence[Assignment], true: dict[int, str]) -> None:
    labelled = [assignment for assignment in found if true[assignment.row].strip()]
    scores = by_name([a.name for a in labelled], [true[a.row] for a in labelled], [a.cluster for a in labelled])
    for name, measures in scores.items():
        print(f"{name}:", ", ".join(f"{key} {value:.3f}" for key, value in measures.items()))

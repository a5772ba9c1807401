"""The workbook of counts: how many distinct rows mention each person, by column and by year."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from disambig.engine.dates import row_years
from disambig.exports.annotated import person_columns
from disambig.exports.csv_files import BETWEEN_VALUES
from disambig.exports.filling import Records
from disambig.exports.records import PersonRecord
from disambig.exports.xlsx import Cell, Sheet, write_xlsx

# These stand before the counts, under the headers of persons.csv, so that the workbook is also a list of people.
ABOUT = (
    *("person_id", "name", "first", "middle", "last", "suffix"),
    *("status", "spellings", "other_names", "identifiers", "note", "born", "died"),
)
NO_YEAR = 0


def counts_xlsx(source: Records) -> bytes:
    """Persons from a list of people come first. A row counts once, however often it names a person."""
    persons = sorted(source.persons, key=lambda person: person.person_id not in source.listed)
    ids = [person.person_id for person in persons]
    by_column, by_year = _count(source)
    rows = sum(by_year.values(), Counter[str]())
    about = [_field(persons, field) for field in ABOUT]
    totals: list[Cell] = ["rows", *(rows[id] for id in ids)]
    columns: list[list[Cell]] = [[header, *(counts[id] for id in ids)] for header, counts in by_column.items()]
    years: list[list[Cell]] = [
        [str(year or "no year"), *map(by_year[year].get, ids)]
        for year in sorted(by_year, key=lambda year: (year == NO_YEAR, year))
    ]
    listed: list[list[Cell]] = [["listed", *("yes" if id in source.listed else "no" for id in ids)]]
    extra = listed if source.listed else []
    return write_xlsx(
        [
            Sheet("Persons", [*about, totals, *columns, *extra], frozen=2),
            Sheet("By year", [*about[:2], totals, *years, *extra], frozen=2),
        ]
    )


def _count(source: Records) -> tuple[dict[str, Counter[str]], dict[int, Counter[str]]]:
    """Each person's rows, by header and by year. Columns of one header count together, also across tables."""
    by_column: dict[str, Counter[str]] = {}
    by_year: dict[int, Counter[str]] = defaultdict(Counter)
    for at, table in enumerate(source.tables):
        headers, years = [column.header for column in table.columns], row_years(table)
        found = {(link.person_id, link.row, link.column) for link in source.links(at) if link.person_id}
        for column in sorted({*person_columns(table), *(column for *_, column in found)}):
            by_column.setdefault(headers[column], Counter())
        for id, _, header in {(id, row, headers[column]) for id, row, column in found}:
            by_column[header][id] += 1
        for id, row in {(id, row) for id, row, _ in found}:
            by_year[years[row]][id] += 1
    return by_column, by_year


def _field(persons: Sequence[PersonRecord], field: str) -> list[Cell]:
    values = (getattr(person, field) for person in persons)
    return [field, *(BETWEEN_VALUES.join(value) if isinstance(value, tuple) else value for value in values)]

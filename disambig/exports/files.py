"""The files of an index, by name, and writing them to a folder."""

import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial
from pathlib import Path

from disambig.errors import InputError
from disambig.exports import EXTRAS, csv_files
from disambig.exports.annotated import annotate, file_names
from disambig.exports.counts import counts_xlsx
from disambig.exports.filling import Records
from disambig.exports.xlsx import tables_xlsx
from disambig.forking import meanwhile
from disambig.table import Table

WORKBOOK = "tables-with-persons.xlsx"
MENTIONS = "mentions.csv"  # the longest file, which shares little work with the others

Writer = Callable[[], Iterable[bytes]]


def files(source: Records, extras: Collection[str] = ()) -> dict[str, Writer]:
    """The three CSV files, and those of some `EXTRAS`. No file is made until its writer is called."""
    if unknown := set(extras) - set(EXTRAS):
        raise InputError(f'there is no export "{min(unknown)}". Choose from {", ".join(EXTRAS)}.')
    persons = cache(lambda: {person.person_id: person for person in source.persons})

    @cache
    def annotated(at: int) -> Table:
        return annotate(source.tables[at], source.links(at), persons())

    writers: dict[str, Writer] = {
        "persons.csv": lambda: csv_files.persons_csv(source.persons),
        MENTIONS: lambda: csv_files.mentions_csv(source.mention_columns),
        "questions.csv": lambda: csv_files.questions_csv(source.questions),
    }
    if "csv" in extras:
        for at, name in enumerate(file_names(source.tables)):
            writers[name] = partial(lambda at: csv_files.table_csv(annotated(at)), at)
    if "xlsx" in extras:
        writers[WORKBOOK] = lambda: [tables_xlsx(map(annotated, range(len(source.tables))))]
    if "counts" in extras:
        writers["persons.xlsx"] = lambda: [counts_xlsx(source)]
    if "register" in extras:
        from disambig.exports.printing import register_docx, register_html
        from disambig.exports.register import register

        paragraphs = cache(partial(register, source))
        writers["register.html"] = lambda: [register_html(paragraphs())]
        writers["register.docx"] = lambda: [register_docx(paragraphs())]
    return writers


def write_folder(folder: Path, files: Mapping[str, Writer], keep: Iterable[Path] = ()) -> None:
    """Earlier files of these names are replaced only once all the new ones are complete, and never one in `keep`."""
    targets = [folder / name for name in files if (folder / name).exists()]
    for kept in keep:
        if any(map(kept.samefile, targets)):
            raise InputError(f"{kept} is an input and would be overwritten. Choose another folder for the output.")
    try:
        for target in targets:
            target.open("ab").close()  # fails now if Excel holds it open
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as draft:
            with meanwhile(lambda: _write(Path(draft), files, files.keys() & {MENTIONS})) as wait:
                _write(Path(draft), files, files.keys() - {MENTIONS})
                wait()
            for name in files:
                Path(draft, name).replace(folder / name)
    except OSError as error:
        raise InputError(f"cannot write to {error.filename or folder}: {error.strerror or error}.") from None


def _write(folder: Path, files: Mapping[str, Writer], names: Iterable[str]) -> None:
    for name in names:
        with (folder / name).open("wb") as file:
            file.writelines(files[name]())

import io
import zipfile
from pathlib import Path

import pytest

from disambig.errors import InputError
from disambig.sheets import likely_encodings, limits, read_file

DWC = "http://rs.tdwg.org/dwc/terms/"


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def tables(files):
    found = read_file(zipped(files), "a.zip").tables
    return {table.sheet: {column.header: list(column.cells) for column in table.columns} for table in found}


def described(kind, file, attributes=""):
    return f"""<{kind} rowType="{DWC}Occurrence" fieldsTerminatedBy="\\t" fieldsEnclosedBy="" {attributes}>
        <files><location>{file}</location></files><id index="0"/><field index="1" term="{DWC}recordedBy"/></{kind}>"""


def meta(*elements):
    return f'<archive xmlns="http://rs.tdwg.org/dwc/text/">{"".join(elements)}</archive>'


def test_every_table_in_a_zip_is_read():
    found = tables(
        {
            "letters/1901.csv": "Name;Ort\nJürgen Groß;Köln\n".encode("cp1252"),
            "finds.xls": (Path(__file__).parent / "samples" / "untidy.xls").read_bytes(),
            "README.txt": "Compiled by Ann Lee",
            "__MACOSX/letters/._1901.csv": b"\0\5\26\7",
            "scan.jpg": b"\xff\xd8",
        }
    )
    assert list(found) == ["finds.xls: Finds", "finds.xls: Old", "letters/1901.csv"]
    assert found["letters/1901.csv"]["Name"] == ["Jürgen Groß"]


def test_a_zip_offers_the_encodings_of_its_text():
    data = zipped({"a.csv": "Name\nAnn Lee", "b.csv": "Name\nJürgen Groß".encode("cp1252")})
    assert read_file(data, "a.zip").encoding == "cp1252"
    assert likely_encodings(data)[0] == ("cp1252", ["Jürgen Groß"])


@pytest.mark.parametrize("header", ["", "nr\tleg\n"])
def test_a_darwin_core_archive_is_read_as_its_descriptor_says(header):
    core = described("core", "data.txt", f'encoding="ISO-8859-1" ignoreHeaderLines="{len(header.splitlines())}"')
    rows = (header + '1\t"Bob Ray\n2\tZoé Ott"\n').encode("latin-1")
    files = {"meta.xml": meta(core, described("extension", "verbatim.txt")), "data.txt": rows, "verbatim.txt": rows}
    assert tables(files) == {"data.txt": {"id": ["1", "2"], "recordedBy": ['"Bob Ray', 'Zoé Ott"']}}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"scan.jpg": "x"}, "holds no table"),
        ({"meta.xml": "<archive"}, "meta.xml is damaged"),
        ({"meta.xml": meta(described("core", "data.txt"))}, "lacks data.txt"),
        ({"b.csv": 'Name,Year\n"Ann,1\nBob,2'}, r"a\.zip: b\.csv: a quote"),
        ({f"{number}.csv": "Ann Lee" for number in range(201)}, "limit of 200 files"),
    ],
)
def test_a_refusal_names_its_cause(files, cause):
    with pytest.raises(InputError, match=cause):
        tables(files)


@pytest.mark.parametrize(("limit", "size", "cause"), [("MAX_BYTES", 1000, "unpacks"), ("MAX_ROWS", 150, "150 rows")])
def test_the_limits_hold_for_all_the_tables_together(monkeypatch, limit, size, cause):
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(InputError, match=cause):
        tables(dict.fromkeys(["a.csv", "b.csv"], "Ann Lee\n" * 100))


def test_a_zip_that_is_cut_off_is_called_a_damaged_zip():
    with pytest.raises(InputError, match="the zip is damaged"):
        read_file(zipped({"a.csv": "Ann Lee"})[:40], "a.zip")

"""Files through the upload pages, as a browser without script would send them."""

import csv
import io
from uuid import uuid4

import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from disambig import store
from disambig.models import Upload
from disambig.store.tables import load_table
from disambig.uploads.preview import sheets_of

HEADER = ["Ticket", "Subject", "Owner"]
ROWS = [
    ["T-1", "rent", "John Smith"],
    ["T-2", "repairs", "Jane Smith"],
    ["T-3", "boiler", "J. Smith"],
    ["T-4", "keys", "Mary Jones"],
    ["T-5", "garden", "Peter Brown"],
    ["T-6", "windows", "J. Smith"],
]


def as_csv(rows=ROWS, header=HEADER):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue()


def file(content=None, name="letters.csv"):
    content = as_csv() if content is None else content
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return file(data.getvalue(), "book.xlsx")


class Uploader:
    def __init__(self, client, project):
        self.client, self.project = client, project

    def send(self, *files, **fields):
        form = {"files": files or [file()], "token": uuid4().hex, **fields}
        return self.client.post(reverse("files", args=[self.project.pk]), form, follow=True)

    @property
    def upload(self):
        return Upload.objects.filter(project=self.project).last()

    @property
    def sheet(self):
        return next(sheets_of(self.upload.preview))

    def post(self, fields):
        return self.client.post(reverse("preview", args=[self.project.pk, self.upload.pk]), fields, follow=True)

    def add(self, fields=()):
        """Add the last upload, and carry out the run that follows."""
        response = self.post({"add": "", **dict(fields)})
        if self.project.runs.filter(state="queued").exists():
            assert store.run_now(self.project).error == ""
        return response

    def take(self, rows=ROWS, header=HEADER, name="letters.csv", way="replace", **choices):
        self.send(file(as_csv(rows, header), name))
        return self.add({"way:0-": way} | {f"{kind}:0-": value for kind, value in choices.items()})

    def tables(self):
        return [load_table(table).table for table in self.project.tables.filter(live=True)]

    def rows(self):
        (table,) = self.tables()
        return [list(row) for row in zip(*(column.cells for column in table.columns), strict=True)]

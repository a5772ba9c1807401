"""What can be downloaded, with the counts of what each file leaves out, and the downloads themselves."""

from collections.abc import Callable, Iterable

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from disambig import store
from disambig import table as plain
from disambig.exports import csv_files
from disambig.exports.annotated import file_names
from disambig.exports.xlsx import excel_warning, tables_xlsx
from disambig.models import Generation, Member, Project, Table
from disambig.store import downloads
from disambig.store.downloads import waiting
from disambig.store.records import mention_records, person_records
from disambig.views.access import Request, project_view
from disambig.views.overview import counts

WORKBOOK = "tables-with-persons.xlsx"
TYPES = {"csv": "text/csv; charset=utf-8", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


@require_safe
@project_view(Member.Role.VIEWER)
def exports(request: Request, project: Project) -> HttpResponse:
    if not (generation := project.generation):
        return render(request, "index/none_yet.html", {"title": "Exports"})
    sizes = counts(generation)
    context = {
        "counts": sizes,
        "warning": excel_warning(sizes.mentions),
        "tables": [(name, table, excel_warning(table.size)) for name, table in _tables(generation).items()],
        "workbook": WORKBOOK,
        "questions": waiting(generation).count(),
    }
    return render(request, "index/exports.html", context)


@require_safe
@project_view(Member.Role.VIEWER)
def download(request: Request, project: Project, name: str) -> StreamingHttpResponse:
    if not (generation := project.generation):
        raise Http404
    confirmed, tables = "confirmed" in request.GET, _tables(generation)
    files: dict[str, Callable[[], Iterable[bytes]]] = {
        "persons.csv": lambda: csv_files.persons_csv(person_records(generation, confirmed)),
        "mentions.csv": lambda: csv_files.mentions_csv(mention_records(generation, confirmed)),
        "questions.csv": lambda: csv_files.questions_csv(downloads.question_records(generation)),
        "redirects.csv": lambda: csv_files.redirects_csv(downloads.redirect_records(generation)),
        WORKBOOK: lambda: [tables_xlsx(downloads.annotated(generation, table) for table in tables.values())],
    } | dict.fromkeys(tables, lambda: csv_files.table_csv(downloads.annotated(generation, tables[name])))
    if name not in files:
        raise Http404
    store.hold(generation)
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return StreamingHttpResponse(files[name](), content_type=TYPES[name.rpartition(".")[2]], headers=headers)


def _tables(generation: Generation) -> dict[str, Table]:
    """By the name of the file that each is exported as."""
    tables = list(Table.objects.filter(id__in=generation.tables))
    return dict(zip(file_names(plain.Table(one.file, one.sheet, (), ()) for one in tables), tables, strict=True))

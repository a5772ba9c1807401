"""What can be downloaded, with the counts of what each file leaves out, and the downloads themselves."""

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from disambig import jobs, store
from disambig import table as plain
from disambig.exports import EXTRAS, csv_files
from disambig.exports.annotated import file_names
from disambig.exports.files import WORKBOOK, files
from disambig.exports.xlsx import excel_warning
from disambig.models import Generation, Member, Project, Table
from disambig.views.access import Request, project_view
from disambig.views.overview import counts

OF_CONFIRMED = {  # the files that can be had for the confirmed persons alone
    "persons.csv": "Ids, names and identifiers",
    "mentions.csv": "Which cell means whom",
    "persons.xlsx": "Counts by column and by year",
    "register.docx": "A register for a book, for Word",
    "register.html": "The register as a page to print",
}
TYPES = {
    "csv": "text/csv; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


@require_safe
@project_view(Member.Role.VIEWER)
def exports(request: Request, project: Project) -> HttpResponse:
    if not (generation := project.generation):
        return render(request, "index/none_yet.html", {"title": "Exports"})
    sizes = counts(generation)
    context = {
        "counts": sizes,
        "updating": project.runs.filter(state__in=jobs.UNDER_WAY).exists(),
        "warning": excel_warning(sizes.mentions),
        "tables": [(name, table, excel_warning(table.size)) for name, table in _tables(generation).items()],
        "files": OF_CONFIRMED,
        "workbook": WORKBOOK,
        "questions": store.waiting(generation).count(),
    }
    return render(request, "index/exports.html", context)


@require_safe
@project_view(Member.Role.VIEWER)
def download(request: Request, project: Project, name: str) -> StreamingHttpResponse:
    if not (generation := project.generation):
        raise Http404
    store.hold(generation)
    source = store.read_records(generation, confirmed_only="confirmed" in request.GET and name in OF_CONFIRMED)
    writers = files(source, EXTRAS)
    writers["redirects.csv"] = lambda: csv_files.redirects_csv(source.redirects)
    if name not in writers:
        raise Http404
    stem, _, ending = name.rpartition(".")
    saved_as = f"{stem}-confirmed.{ending}" if source.confirmed_only else name
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=saved_as)}
    return StreamingHttpResponse(writers[name](), content_type=TYPES[ending], headers=headers)


def _tables(generation: Generation) -> dict[str, Table]:
    """By the name of the file that each is exported as."""
    tables = list(Table.objects.filter(id__in=generation.tables).order_by("lineage"))
    return dict(zip(file_names(plain.Table(one.file, one.sheet, (), ()) for one in tables), tables, strict=True))

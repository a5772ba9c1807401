"""One table: its columns' roles, and its versions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from disambig.errors import InputError
from disambig.models import Member, Project, Row, Table, bulk
from disambig.table import Role
from disambig.uploads import tables
from disambig.uploads.choices import ROLES
from disambig.uploads.preview import examples
from disambig.views.access import Request, project_view, require_role

ROWS_FOR_EXAMPLES = 200


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.VIEWER)
def table(request: Request, project: Project, table_id: int) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.OWNER)
    stored = get_object_or_404(project.tables, pk=table_id, pending=None)
    if request.method == "POST":
        return _act(request, stored)
    rows = Row.objects.filter(id__in=bulk.block(stored.pk)[:ROWS_FOR_EXAMPLES]).order_by("id")
    cells = list(zip(*rows.values_list("cells", flat=True), strict=True))
    columns = [
        {"id": one.pk, "header": one.header, "chosen": one.role, "examples": examples(cells[one.position])}
        for one in stored.columns.all()
    ]
    versions = project.tables.filter(lineage=stored.lineage, pending=None).reverse()
    context = {"table": stored, "columns": columns, "versions": versions, "roles": ROLES}
    return render(request, "intake/table.html", context)


def _act(request: Request, stored: Table) -> HttpResponse:
    if "use" in request.POST:
        tables.use(stored)
        messages.success(request, f"The index now follows this version of {stored}.")
    elif "remove" in request.POST:
        tables.remove(stored)
        messages.success(request, f"{stored} is left out of the index. Its decisions apply again if you restore it.")
    else:
        chosen = {column.pk: request.POST.get(f"role:{column.pk}") for column in stored.columns.all()}
        try:
            tables.set_roles(stored, {id: Role(role) for id, role in chosen.items() if role in ROLES})
        except InputError as error:
            messages.error(request, str(error))
            return redirect("table", stored.project_id, stored.pk)
        messages.success(request, f"The roles in {stored} are saved.")
    return redirect("files", stored.project_id)

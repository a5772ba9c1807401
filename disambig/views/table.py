"""One table: its columns' roles, and its versions."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from disambig.errors import InputError
from disambig.models import Member, Project, Row, Table, bulk
from disambig.store.tables import as_columns
from disambig.table import Column
from disambig.uploads import changes, roles
from disambig.uploads.choices import Choices
from disambig.views.access import Request, project_view, require_role

ROWS_READ = 200
LAST_COLUMN = "No column would hold people, so this table would give the index nobody. Nothing was saved yet."


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Member.Role.VIEWER)
def table(request: Request, project: Project, table_id: int) -> HttpResponse:
    if request.method == "POST":
        require_role(request, Member.Role.OWNER)
    stored = get_object_or_404(project.tables, pk=table_id, pending=None)
    if "use" in request.POST:
        changes.use(stored)
        return _done(request, stored, f"The index now follows this version of {stored}.")
    if "remove" in request.POST:
        changes.remove(stored)
        return _done(
            request, stored, f"{stored} is left out of the index. Its decisions apply again if you restore it."
        )
    return _roles(request, stored)


def _roles(request: Request, stored: Table) -> HttpResponse:
    """The form of the roles. A change in it only shows what they come to; its button saves them."""
    first_rows = _first_rows(stored)
    described = roles.describe(first_rows, [str(id) for id in stored.columns.values_list("id", flat=True)])
    choices, warning = Choices.from_form(request.POST.dict()), ""
    if request.htmx:
        return render(
            request, "uploads/columns.html#outcome", {"roles": roles.form(described, choices), "stored": True}
        )
    if request.method == "POST":
        try:
            columns = roles.checked(described, choices)
        except InputError:
            messages.error(request, "Nothing was saved.")
        else:
            if roles.has_people(columns) or not roles.has_people(first_rows) or "sure" in request.POST:
                changes.set_roles(stored, columns)
                return _done(request, stored, f"The roles in {stored} are saved.")
            warning = LAST_COLUMN
    context = {
        "table": stored,
        "roles": roles.form(described, choices),
        "warning": warning,
        "versions": stored.project.tables.filter(lineage=stored.lineage, pending=None).reverse(),
    }
    return render(request, "uploads/table.html", context)


def _first_rows(stored: Table) -> tuple[Column, ...]:
    rows = Row.objects.filter(id__in=bulk.block(stored.pk)[:ROWS_READ]).order_by("id")
    cells = list(rows.values_list("cells", flat=True))
    return as_columns(list(stored.columns.all()), cells)


def _done(request: Request, stored: Table, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("files", stored.project_id)

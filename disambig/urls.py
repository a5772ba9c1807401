from django.contrib.auth.views import LogoutView
from django.urls import path

from disambig.views import (
    accounts,
    audit,
    authorities,
    delete_project,
    disagreements,
    evaluation,
    exports,
    files,
    history,
    invitation,
    label_files,
    listed,
    merge,
    overview,
    person,
    persons,
    preview,
    projects,
    reconcile,
    rows,
    run,
    set_aside,
    settings,
    table,
    undo,
)
from disambig.views.queue import desk, status

PROJECT = "projects/<int:project_id>/"

urlpatterns = [
    # Accounts
    path("sign-in/", accounts.sign_in, name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("enter/<str:secret>/", accounts.enter, name="enter"),
    path("password/", accounts.password, name="password"),
    path("password/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="reset_password"),
    path("invitations/<str:secret>/", invitation.invitation, name="invitation"),
    # Projects and files
    path("", projects.projects, name="projects"),
    path(PROJECT + "files/", files.files, name="files"),
    path(PROJECT + "uploads/<int:upload_id>/", preview.preview, name="preview"),
    path(PROJECT + "tables/<int:table_id>/", table.table, name="table"),
    path(PROJECT + "run/", run.run, name="run"),
    path(PROJECT + "delete/", delete_project.delete_project, name="delete_project"),
    # The index
    path(PROJECT, overview.overview, name="overview"),
    path(PROJECT + "persons/", persons.persons, name="persons"),
    path(PROJECT + "persons/<path:key>/", person.person, name="person"),
    path(PROJECT + "listed/", listed.listed, name="listed"),
    path(PROJECT + "set-aside/", set_aside.set_aside, name="set_aside"),
    path(PROJECT + "merge/", merge.merge, name="merge"),
    path(PROJECT + "rows/", rows.rows, name="rows"),
    path(PROJECT + "rows/<int:table_id>/", rows.rows, name="rows"),
    path(PROJECT + "exports/", exports.exports, name="exports"),
    path(PROJECT + "exports/<str:name>", exports.download, name="download"),
    # Questions and history
    path(PROJECT + "questions/", desk.queue, name="queue"),
    path(PROJECT + "questions/status/", status.status, name="queue_status"),
    path(PROJECT + "questions/search/", desk.search, name="queue_search"),
    path(PROJECT + "history/", history.history, name="history"),
    path(PROJECT + "history/<int:decision_id>/", undo.undo, name="undo"),
    # Labels and evaluation
    path(PROJECT + "evaluation/", evaluation.evaluation, name="evaluation"),
    path(PROJECT + "evaluation/progress/", evaluation.progress, name="evaluation_progress"),
    path(PROJECT + "evaluation/disagreements/", disagreements.disagreements, name="disagreements"),
    path(PROJECT + "audits/", audit.start, name="start_audit"),
    path(PROJECT + "audits/<int:audit_id>/", audit.audit, name="audit"),
    path(PROJECT + "audits/<int:audit_id>/others/", audit.others, name="audit_others"),
    path(PROJECT + "audits/<int:audit_id>/discard/", audit.discard, name="discard_audit"),
    path(PROJECT + "decisions.csv", label_files.decisions, name="decisions_csv"),
    path(PROJECT + "labels.zip", label_files.labels, name="labels_zip"),
    # Authorities
    path(PROJECT + "authorities/", authorities.authorities, name="authorities"),
    path(PROJECT + "authorities/progress/", authorities.progress, name="lookup_progress"),
    path(PROJECT + "authorities/services/<str:name>/", authorities.act, name="authority"),
    path(PROJECT + "authorities/services/<str:name>/switch/", authorities.switch, name="switch_authority"),
    path(PROJECT + "authorities/persons/<path:key>/", authorities.look_up, name="look_up"),
    # Settings
    path(PROJECT + "settings/", settings.settings, name="settings"),
    path(PROJECT + "members/<int:member_id>/", settings.member, name="member"),
    path(PROJECT + "invitations/", settings.invite, name="invite"),
    path(PROJECT + "invitations/<int:invitation_id>/", settings.withdraw_invitation, name="withdraw_invitation"),
    path(PROJECT + "tokens/", settings.add_token, name="add_token"),
    path(PROJECT + "tokens/<int:token_id>/", settings.revoke_token, name="revoke_token"),
    # Reconciliation
    path("reconcile/<str:secret>/", reconcile.reconcile, name="reconcile"),
    path("reconcile/<str:secret>", reconcile.reconcile, name="reconcile"),
    path("reconcile/<str:secret>/suggest", reconcile.suggest, name="reconcile_suggest"),
    path("reconcile/<str:secret>/preview", reconcile.preview, name="reconcile_preview"),
]

"""What "runs/progress.html" shows, so that any page of a project can include it."""

from django import template

from disambig.uploads.changes import progress_of

register = template.Library()
register.filter(progress_of)

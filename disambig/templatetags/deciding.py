"""`{% deciding %}`: the hidden fields of a form that makes a decision."""

from uuid import uuid4

from django import template
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString

from disambig.store import last_decision

register = template.Library()
FIELDS = (
    '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
    '<input type="hidden" name="token" value="{}"><input type="hidden" name="seen" value="{}">'
)


@register.simple_tag(takes_context=True)
def deciding(context: Context) -> SafeString:
    """A view may pass `seen`, read before what it shows. Otherwise it is looked up, once for the page."""
    page = context.dicts[0]
    if "seen" not in context:
        page["seen"] = last_decision(context["project"])
    return format_html(FIELDS, context.get("csrf_token", ""), uuid4().hex, context["seen"])

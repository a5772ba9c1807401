"""For a form that makes a decision: its hidden fields, and which of its answers looks like the default."""

from uuid import uuid4

from django import template
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from disambig.store import last_decision

register = template.Library()
VERY_LIKELY = 0.9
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


@register.simple_tag
def default_if(probability: float | None) -> str:
    """A highlighted button gets pressed unread, so only a very likely answer has one."""
    return mark_safe(' class="primary"') if probability and probability >= VERY_LIKELY else ""


@register.simple_tag
def default_unless(probability: float | None) -> str:
    return default_if(1 - probability) if isinstance(probability, int | float) else ""

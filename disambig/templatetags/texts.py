"""Filters that every template has."""

from django import template
from django.template.defaultfilters import stringfilter, truncatechars

register = template.Library()


@register.filter
@stringfilter
def shortened(text: str, most: int) -> str:
    """As `truncatechars`, which looks at every character even of a short text. A page has hundreds of those."""
    return text if len(text) <= most else str(truncatechars(text, most))

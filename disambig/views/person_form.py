from typing import Any

from django import forms
from django.http import QueryDict

from disambig.indexing.people import identifier
from disambig.models import Person


class Lines(forms.CharField):
    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, super().clean(value).splitlines()))))


class PersonForm(forms.Form):
    name = forms.CharField(max_length=500)
    first = forms.CharField(max_length=200, required=False)
    middle = forms.CharField(max_length=200, required=False)
    last = forms.CharField(max_length=200, required=False)
    suffix = forms.CharField(max_length=200, required=False)
    other_names = Lines(max_length=5000, required=False, help_text="One on each line.")
    identifiers = Lines(
        max_length=5000,
        required=False,
        help_text="One on each line, such as orcid:0000-0002-1825-0097, gnd:118540238, wikidata:Q5879 or staff:4417.",
    )
    note = forms.CharField(max_length=10_000, required=False, widget=forms.Textarea({"rows": 3}))

    def __init__(self, person: Person, data: QueryDict | None) -> None:
        super().__init__(data, initial={field: getattr(person, field) for field in self.base_fields})

    def clean_identifiers(self) -> list[str]:
        typed = self.cleaned_data["identifiers"]
        return [identifier(_scheme_of_link(text), text) for text in typed]

    def changes(self) -> dict[str, Any]:
        return {**self.cleaned_data, "note": self.cleaned_data["note"].replace("\r\n", "\n")}


def _scheme_of_link(text: str) -> str | None:
    return next(
        (scheme for scheme in ("orcid", "gnd", "wikidata", "viaf") if text.startswith("http") and scheme in text), None
    )

from typing import Any

from django import forms
from django.http import QueryDict

from disambig.engine.identifiers import fault, normalised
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
        """A faulty one that the person has already does not hold up other changes."""
        typed, had = normalised(self.cleaned_data["identifiers"]), normalised(self.initial["identifiers"])
        if faults := [fault(one) for one in typed if one not in had and fault(one)]:
            raise forms.ValidationError(faults)
        return list(typed)

    def changes(self) -> dict[str, Any]:
        return {**self.cleaned_data, "note": self.cleaned_data["note"].replace("\r\n", "\n")}

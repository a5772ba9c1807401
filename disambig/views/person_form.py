"""The form that edits a person. It sends what it showed along, so that only what was typed is changed."""

from collections.abc import Mapping
from typing import Any

from django import forms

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
    born = forms.IntegerField(label="Year of birth", min_value=-9999, max_value=9999, required=False)
    died = forms.IntegerField(label="Year of death", min_value=-9999, max_value=9999, required=False)
    other_names = Lines(max_length=5000, required=False, help_text="One on each line.")
    identifiers = Lines(
        max_length=5000,
        required=False,
        help_text="One on each line: an ORCID, a link to Wikidata or the GND, or your own, such as staff:4417.",
    )
    note = forms.CharField(max_length=10_000, required=False, widget=forms.Textarea({"rows": 3}))

    def __init__(self, person: Person, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, initial={field: getattr(person, field) for field in self.base_fields})
        self.person = person
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean_identifiers(self) -> list[str]:
        """A faulty one that the person has already does not hold up other changes."""
        typed, had = normalised(self.cleaned_data["identifiers"]), normalised(self.initial["identifiers"])
        if faults := [fault(one) for one in typed if one not in had and fault(one)]:
            raise forms.ValidationError(faults)
        return list(typed)

    def clean_note(self) -> str:
        return str(self.cleaned_data["note"]).replace("\r\n", "\n")

    def clean_died(self) -> int | None:
        born, died = self.cleaned_data.get("born"), self.cleaned_data["died"]
        if born and died and died < born and {"born", "died"} & {*self.changed_data}:
            raise forms.ValidationError("It is before the year of birth.")
        return died or None

    def changes(self) -> dict[str, Any]:
        return {field: self.cleaned_data[field] for field in self.changed_data}

    def again(self, reason: str) -> "PersonForm":
        """What was typed, laid over the person as they are now. A field that someone else changed too says so."""
        now = {field.name: "" if field.value() is None else str(field.value()) for field in PersonForm(self.person)}
        typed = {name: self.data.get(name, "") for name in self.changed_data}
        form = PersonForm(
            self.person, {self.add_initial_prefix(name): text for name, text in now.items()} | now | typed
        )
        if reason:
            form.add_error(None, reason)
        for name in typed:
            if now[name].split() != self.data.get(self.add_initial_prefix(name), now[name]).split():
                form.add_error(name, f"It now reads “{now[name]}”. Saving again replaces that.")
        return form

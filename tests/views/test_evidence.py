"""What is shown of a row and of a person, on a specimen sheet."""

import re
from random import Random

import pytest
from django.urls import reverse

from disambig.table import Column, Role
from disambig.views import summaries
from disambig.views.evidence import Layouts

TRIPS = [("Helen Ward; Ida Lang", "Kerry", 1950), ("Peter Novak", "Tyrol", 1980), ("Helen Ward", "Kerry", 1955)] * 20


@pytest.fixture
def specimens(sheet):
    rng, (names, counties, years) = Random(1), zip(*TRIPS, strict=True)
    cells = {
        "institution": ["DAV"] * len(TRIPS),
        "latitude": [f"52.{len(name)}" for name in names],
        "day": [str(len(name)) for name in names],
        **{f"shelf {at}": [rng.choice(["left", "right"]) for _ in names] for at in range(6)},
        "genus": ["Ulva" if "Ward" in name else "Fucus" for name in names],
        "county": counties,
    }
    return sheet.upload_columns(
        (
            *(Column(header, texts) for header, texts in cells.items()),
            Column("catalogNumber", [f"A-{at}" for at in range(len(TRIPS))], Role.REFERENCE),
            Column("Date of birth", ["1920-01-01"] * len(TRIPS), Role.DATE),
            Column("eventDate", [f"{year}-07-09" for year in years], Role.DATE),
            Column("recordedBy", names, Role.PEOPLE),
        )
    )


def first_row(client, sheet):
    text = client.get(reverse("person", args=[sheet.project.pk, sheet.person("Peter Novak").key])).text
    return re.search(r"where-from.*?rest-of-row.*?</td>", text, re.S)[0]


def test_a_row_is_shown_by_reference_date_place_and_what_goes_with_its_people(client, specimens):
    row = first_row(client, specimens)
    assert re.findall(r"<bdi>([^<]+)", row)[:3] == ["A-1", "Tyrol", "Fucus"]
    assert '"date">1980-07-09' in row
    assert "<bdi>DAV" not in row


def test_a_pinned_column_comes_first(client, specimens):
    client.post(reverse("rows", args=[specimens.project.pk]), {"pins": "", "pin": ["institution", "no such"]})
    assert re.findall(r"<bdi>([^<]+)", first_row(client, specimens))[:3] == ["A-1", "DAV", "Tyrol"]


def test_a_reference_sums_a_person_up_only_if_rows_share_it(specimens):
    assert "catalogNumber" not in [
        one.header for one in Layouts(specimens.project)[specimens.generation.tables[0]].traits
    ]
    names, _, years = zip(*TRIPS, strict=True)
    folders = Column("Folder", [f"Box {year}" for year in years], Role.REFERENCE)
    peter = specimens.upload_columns((folders, Column("From", names, Role.PEOPLE))).person("Peter Novak")
    (summary,) = summaries.of_persons(specimens.generation, Layouts(specimens.project), [peter])
    assert summary.traits(1) == {"Folder": [("Box 1980", False)]}


def test_a_person_is_summed_up_by_years_roles_places_and_company(specimens):
    helen, ida = specimens.person("Helen Ward"), specimens.person("Ida Lang")
    ours, theirs = summaries.of_persons(specimens.generation, Layouts(specimens.project), [helen, ida])
    assert (ours.years, ours.roles, theirs.years) == ("1950–1955", [("recordedBy", 40)], "1950")
    traits = ours.traits(1, summaries.shared_traits([ours, theirs]))
    assert (traits["county"], traits["with"]) == ([("Kerry", True)], [("Ida Lang", False)])


def test_the_list_gives_the_years(client, specimens):
    rows = client.get(reverse("persons", args=[specimens.project.pk])).context["rows"]
    assert [row.summary.years for row in rows] == ["1950", "1980", "1950–1955"]


def test_years_are_drawn_on_one_axis():
    early, late = summaries.strips([summaries.Summary({1900: 4}), summaries.Summary({1999: 1})], marked=1950)
    assert (early.first, early.last) == (late.first, late.last) == (1900, 1999)
    assert early.bars.startswith("M1.0 ")
    assert late.bars.startswith("M991.0 ")
    assert early.marker == 505

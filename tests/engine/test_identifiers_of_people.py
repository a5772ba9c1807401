import pytest
from hypothesis import given
from hypothesis import strategies as st

from disambig.engine.identifiers import SCHEMES, clash, fault, label, normalise, recognise, uri

ORCID = "orcid:0000-0002-1825-0097"


@pytest.mark.parametrize(
    ("typed", "scheme", "expected"),
    [
        ("0000-0002-1825-0097", None, ORCID),
        ("id:0000-0002-1825-0097", None, ORCID),  # as version 0.1 stored a bare one
        ("ORCID: 0000-0002-1825-0097", None, ORCID),
        ("ORCID iD https://orcid.org/0000-0002-1825-0097", None, ORCID),
        ("orcid.org/0000-0002-1825-0097/", "gnd", ORCID),
        ("218250097", "orcid", ORCID),
        ("0000-0002-1694-233x", None, "orcid:0000-0002-1694-233X"),
        ("0000 0001 2099 9104", None, "isni:0000000120999104"),
        ("https://www.wikidata.org/wiki/Q5879#P227", None, "wikidata:Q5879"),
        ("Q5879", None, "wikidata:Q5879"),
        ("Q5879", "staff", "staff:Q5879"),
        ("(DE-588)118540238", None, "gnd:118540238"),
        ("http://d-nb.info/gnd/118540238/about", None, "gnd:118540238"),
        ("https://viaf.org/en/viaf/24602065", None, "viaf:24602065"),
        ("n 79003362", "lcnaf", "lccn:n79003362"),
        ("Staff: 0071", None, "staff:0071"),
        ("0071", None, "id:0071"),
        ("ann@example.org", None, "email:ann@example.org"),
        ("https://example.org/people/7", "viaf", "https://example.org/people/7"),
        ("n/a", "orcid", ""),
    ],
)
def test_it_has_one_form_however_it_is_typed(typed, scheme, expected):
    assert normalise(typed, scheme) == expected
    assert normalise(expected) == expected


@given(st.lists(st.sampled_from([*SCHEMES, "id", ":", " ", "http", "//", "Q1", "0", "x", "a@b.c", "٣"])).map("".join))
def test_normalising_twice_changes_nothing(text):
    assert normalise(normalise(text)) == normalise(text)
    assert not (fault(text) and uri(text))


@pytest.mark.parametrize("name", SCHEMES)
def test_each_schemes_address_leads_back_to_the_identifier(name):
    identifier = normalise(SCHEMES[name].example, name)
    assert recognise(uri(identifier)) == identifier


@pytest.mark.parametrize("text", ["orcid:banana", "0000-0002-1825-0098", "gnd:118540239", "wikidata:5879"])
def test_a_faulty_one_is_named_and_has_no_link(text):
    assert "is no" in fault(text)
    assert uri(text) == recognise(text) == ""


def test_only_a_web_address_is_linked():
    assert [uri(text) for text in ("javascript:alert(1)", "staff:17", "https://example.org/7")] == [
        "",
        "",
        "https://example.org/7",
    ]
    assert label(ORCID) == "ORCID 0000-0002-1825-0097"


def test_two_people_clash_only_on_different_values_of_one_scheme():
    assert clash(["id:0000-0002-1825-0097"], ["orcid:0000-0002-1694-233X"]) == "ORCID"
    assert clash(["ORCID: 0000-0002-1825-0097"], [ORCID, "gnd:118540238"]) == ""
    assert clash(["staff:1"], ["Staff:2"]) == "staff"
    assert clash(["email:a@example.org"], ["email:b@example.org"]) == ""

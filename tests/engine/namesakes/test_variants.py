from dataclasses import replace

from disambig.engine.constraints import Constraints, Settings
from disambig.engine.linking import link
from disambig.engine.mentions import find_mentions
from disambig.engine.namesakes import use_context
from disambig.engine.proposal import Duplicate
from tests.teams import Result, table, team_rows, tracker


def weighed(variant, team, rows=1, ask=False):
    """Names alone make it likely that the variant, in the first rows, is Maud Halloran, in the next."""
    tables = [table([*team_rows(team, variant, rows), *team_rows(1, "Maud Halloran"), *tracker()])]
    by_name = Result(link(tables, find_mentions(tables, Constraints()), Constraints()))
    pair = Duplicate(*(int(by_name.proposal.person[by_name.at(row)]) for row in (0, rows)), 0.75, ask=ask)
    return Result(use_context(tables, replace(by_name.proposal, duplicates=[pair]), Constraints(), Settings()))


def test_a_rare_variant_in_the_same_company_is_joined():
    result = weighed("Maud Holloway", team=1)
    assert result.person(0).display == "Maud Halloran"
    assert not result.proposal.duplicates


def test_what_may_be_a_relative_in_the_same_company_stays_a_question():
    (pair,) = weighed("Maud Holloway", team=1, ask=True).proposal.duplicates
    assert pair.probability == 0.75
    assert "other row" in pair.reasons[-1]


def test_a_variant_in_other_company_is_a_less_likely_question():
    (pair,) = weighed("Maud Holloway", team=2).proposal.duplicates
    assert pair.probability < 0.5

"""An entry's offers in the light of sameness, of frequency, and of what experts have said."""

from collections.abc import Sequence

from disambig.engine.linking import differences as d
from disambig.engine.linking.entries import Entry
from disambig.engine.linking.forms import UNMARKED, Shape
from disambig.engine.linking.groups import Group
from disambig.engine.linking.offers import CERTAIN_ODDS, Offer, Offers, candidates

ANSWER_ODDS = 1.5  # that a spelling means someone whom it does not fit, after one answer that says so
HINT = 20.0
SWAMPED_ODDS = 0.9  # just too low for a link
VOUCHED = ("an expert has given this spelling to this person",)


def weighed(entry: Entry, offers: Offers, groups: Sequence[Group]) -> Offers:
    for person in entry.hinted:
        if (offer := offers.get(person)) and not offer.differences & d.DOUBTFUL:
            offers[person] = offer._replace(odds=min(offer.odds * HINT, d.ceiling(offer.differences)))
    same = [person for person, offer in offers.items() if not offer.differences]
    if same or entry.vouched:
        offers = _with_claims(entry, offers, same, groups)
    else:
        offers = _unless_too_frequent(entry, offers, groups)
    for person, count in entry.answers.items() if entry.answers else ():
        if person not in offers or offers[person].differences & d.DOUBTFUL:
            offers[person] = Offer(ANSWER_ODDS * count**2, 0, VOUCHED)
    return offers


def _with_claims(entry: Entry, offers: Offers, same: list[int], groups: Sequence[Group]) -> Offers:
    """Whoever has this very name or spelling takes it, unless it is a short form that fits others as well."""
    claims = {
        person: Offer(CERTAIN_ODDS * (groups[person].mentions + 1), 0, () if person in same else VOUCHED)
        for person in (*same, *entry.vouched)
    }
    particular = entry.address or (entry.shape is Shape.GIVEN and entry.forms[0].marks != UNMARKED)
    if particular and len(entry.vouched) == 1 and not entry.answers:
        return {person: claims[person] for person in entry.vouched}
    others = _unless_too_frequent(entry, {p: offer for p, offer in offers.items() if p not in claims}, groups)
    if (same and entry.shape is Shape.FULL) or not candidates(others, entry.shape):
        return claims
    fair = sum(offer.odds for offer in others.values()) / len(others)
    literal = {p: offer for p, offer in offers.items() if p in claims and offer.differences and offer.is_literal}
    return others | {person: claim._replace(odds=fair) for person, claim in claims.items()} | literal


def _unless_too_frequent(entry: Entry, offers: Offers, groups: Sequence[Group]) -> Offers:
    """A short form far more frequent than those it fits is someone else's: a bibliography's J Smith."""
    theirs = sum([groups[person].mentions for person in offers])
    full = entry.shape is Shape.FULL
    expected = 2 + 1.5 * theirs if full else 8 + 4 * theirs
    # A list of persons says nothing about how often they are mentioned.
    if entry.mentions <= expected or all(groups[person].known and not groups[person].mentions for person in offers):
        return offers
    scale = 1 if full else (expected / entry.mentions) ** 3
    if len(candidates(offers, entry.shape)) > 1:
        scale = min(scale, SWAMPED_ODDS / sum(offer.odds for offer in offers.values()))
    return {person: offer._replace(odds=offer.odds * scale) for person, offer in offers.items()}

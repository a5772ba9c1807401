"""Enforcing the decisions on a proposal, whichever method made it and whatever that made of the constraints."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from disambig.decisions.anchors import is_spelt
from disambig.decisions.kinds import Covers
from disambig.decisions.placing import EDITED, PER_MILLE, SPAN, Held, Placed
from disambig.decisions.renumbering import with_mentions, with_persons
from disambig.decisions.resolve import NAME, Decided, Known
from disambig.engine import identifiers
from disambig.engine.names import DOUBTFUL, Floats, Mentions, Name, Span, Spelling
from disambig.engine.numbering import first_of, paired
from disambig.engine.proposal import AMBIGUOUS, Person, Proposal
from disambig.engine.spans import NOWHERE, Spans, matching, with_spans
from disambig.index import Curation, Holding, Index, Mask
from disambig.questions.asking import ask
from disambig.questions.trust import trust


def apply(proposal: Proposal, placed: Placed, carry_ids: Callable[[Index], Index] = lambda index: index) -> Index:
    """The whole index. `carry_ids` may give its persons the ids that they had before."""
    decided = placed.decided
    proposal, holding, confidence = _with_decided_mentions(proposal, placed)
    proposal = proposed = _with_known_persons(proposal, decided, holding)
    proposal = _linked(proposal, decided, holding, confidence)
    for rules in ([one for one in decided.rules if one.among], [one for one in decided.rules if not one.among]):
        if rules:
            covered = _covered(proposal, placed, holding, rules)
            proposal = _linked(proposal, decided, covered, np.ones_like(confidence))
            of_mention = np.where(covered.held, len(holding.holds) + covered.of_mention, holding.of_mention)
            holding = Holding([*holding.holds, *covered.holds], of_mention)
    proposal = _without_emptied(proposal, proposed, len(decided.persons)) if holding.holds else proposal
    read = zip(matching(proposal.mentions, placed.readings).tolist(), placed.readings.values(), strict=True)
    index = Index(
        placed.places.tables,
        replace(_tidied(proposal), confidence=proposal.confidence.round(3)),
        _doubtful(proposal),
        holding,
        read_by={at: reading.by for at, reading in read},
        curated={key: _curation(known) for key, known in decided.persons.items()},
        successors={key: known.successor for key, known in decided.persons.items() if known.successor},
    )
    index = carry_ids(replace(index, unlisted=_unlisted(index)))
    return replace(index, questions=ask(index, decided.apart, trust(decided.answers)))


def _with_decided_mentions(proposal: Proposal, placed: Placed) -> tuple[Proposal, Holding, Floats]:
    """What an expert read or vouched for is a mention, with just that span. And the held mentions' confidence."""
    held, spans = placed.held, placed.held.found[:, SPAN]
    exact = matching(proposal.mentions, spans, exactly=True)
    if wanted := _lacking(proposal.mentions, held, exact == NOWHERE) | _as_read(proposal.mentions, placed):
        proposal = with_mentions(proposal, *with_spans(proposal.mentions, wanted))
        exact = matching(proposal.mentions, spans, exactly=True)
    mentions, unmatched = proposal.mentions, np.flatnonzero(exact == NOWHERE)
    span_at = np.full(len(mentions) + 1, NOWHERE)  # the last takes the spans that stand on no mention
    span_at[matching(mentions, spans[unmatched])] = unmatched
    span_at[exact] = np.arange(len(exact))
    span_at = span_at[:-1]
    for at in np.flatnonzero(np.append(held.found[:, EDITED], False)[span_at]).tolist():
        if not is_spelt(held.anchor(span_at[at]), mentions.spellings[mentions.spelling[at]]):
            span_at[at] = NOWHERE
    holding = Holding(held.holds, np.append(held.hold, NOWHERE)[span_at])
    return proposal, holding, np.append(held.found[:, PER_MILLE], 0)[span_at] / 1000


def _lacking(mentions: Mentions, held: Held, unmatched: Mask) -> dict[Span, Spelling]:
    which = np.flatnonzero(unmatched & (held.found[:, EDITED] == 0)).tolist()
    anchors = {at: held.anchor(at) for at in which if held.holds[held.hold[at]].vouched_by}
    dropped = dict(mentions.unlikely) if anchors else {}
    return {
        span: dropped.get(span) or Spelling(anchor.text, Name(*anchor.name))
        for span, anchor in zip(Spans(held.found[list(anchors), SPAN]), anchors.values(), strict=True)
    }


def _as_read(mentions: Mentions, placed: Placed) -> dict[Span, Spelling]:
    """The readings that the engine has not taken over."""
    wanted: dict[Span, Spelling] = {}
    found = zip(*(matching(mentions, placed.readings, exactly).tolist() for exactly in (False, True)), strict=True)
    for (span, (anchor, *_)), (at, exact) in zip(placed.readings.items(), found, strict=True):
        proposed = Spelling("", Name()) if at == NOWHERE else mentions.spellings[mentions.spelling[at]]
        read = proposed._replace(text=anchor.text, name=Name(*anchor.name), certainty=1.0, garbled=False)
        wanted |= {} if exact != NOWHERE and read == proposed else {span: read}
    return wanted


def _with_known_persons(proposal: Proposal, decided: Decided, holding: Holding) -> Proposal:
    """Each known person once, as the experts have it, in place of the proposed persons who are that person."""
    if not decided.persons:
        return proposal
    keys = {at: one.id for at, one in enumerate(proposal.persons) if one.id in decided.persons}
    keys = {at: key for at, key in keys.items() if not decided.persons[key].successor}
    keys = _recognised(proposal, decided, holding, keys) | keys
    proposed = defaultdict(list)
    for at, key in keys.items():
        proposed[key].append(proposal.persons[at])
    persons = [_person(key, known, proposed[key]) for key, known in decided.persons.items()]
    position = {key: at for at, key in enumerate(decided.persons)}
    target = []
    for at, person in enumerate(proposal.persons):
        target.append(position[keys[at]] if at in keys else len(persons))
        persons += [] if at in keys else [person]
    return with_persons(proposal, persons, target)


def _recognised(proposal: Proposal, decided: Decided, holding: Holding, known: Collection[int]) -> dict[int, str]:
    """The proposed persons who have most of a known person's members, or consist mostly of them or their spellings."""
    members = holding.where(lambda hold: not hold.moved_by)
    pairs, counts = np.unique(paired(proposal.person[members] + 1, holding.of_mention[members]), return_counts=True)
    totals, shared = Counter[str](), Counter[tuple[int, str]]()
    for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
        totals[key := decided.standing(holding.holds[pair & 0xFFFFFFFF].person)] += count
        shared[(pair >> 32) - 1, key] += count
    strangers = {at for at, _ in shared if at != AMBIGUOUS and at not in known}
    written, own = defaultdict[int, Counter[str]](Counter), np.isin(proposal.person, list(strangers))
    for person, spelling in zip(proposal.person[own].tolist(), proposal.mentions.spelling[own].tolist(), strict=True):
        written[person][proposal.mentions.spellings[spelling].whole] += 1

    def is_recognised(person: int, key: str, count: int) -> bool:
        spelt = sum(size for text, size in written[person].items() if text in decided.persons[key].spellings)
        return 2 * count >= totals[key] or 2 * max(count, spelt) >= written[person].total()

    ranked = reversed(shared.most_common())
    return {at: key for (at, key), count in ranked if at in strangers and is_recognised(at, key, count)}


def _person(key: str, known: Known, proposed: Sequence[Person]) -> Person:
    """The cells may add identifiers, and the life dates that no expert has set."""
    fields = known.fields
    dropped = set(map(identifiers.key, known.dropped))
    found = (text for person in proposed for text in person.identifiers if identifiers.key(text) not in dropped)
    born, died = (
        fields.get(date, next(filter(None, (getattr(person, date) for person in proposed)), None))
        for date in ("born", "died")
    )
    name, own = Name(*(fields[part] for part in NAME[1:])), list(fields.get("identifiers", ()))
    own += [text for text in identifiers.normalised(found) if identifiers.key(text) not in map(identifiers.key, own)]
    return Person(name, fields["name"], tuple(fields["other_names"]), key, tuple(own), born, died)


def _linked(proposal: Proposal, decided: Decided, holding: Holding, confidence: Floats) -> Proposal:
    """The known persons stand first in the proposal, in their order."""
    own = {key: at for at, key in enumerate(decided.persons)}
    position = {key: own[decided.standing(key)] for key in own} | {"": AMBIGUOUS}
    person = np.array([*(position[hold.person] for hold in holding.holds), AMBIGUOUS], np.int32)[holding.of_mention]
    return replace(
        proposal,
        person=np.where(holding.held, person, proposal.person),
        confidence=np.where(holding.held, confidence, proposal.confidence),
    )


def _without_emptied(proposal: Proposal, proposed: Proposal, known: int) -> Proposal:
    """A proposed person whose mentions the decisions have all given to others is whoever has the first of them."""
    count = len(proposal.persons)
    first = first_of(proposed.person, count + 1)[:count]  # AMBIGUOUS is the last
    emptied = (first < len(proposal.mentions)) & (
        first_of(proposal.person, count + 1)[:count] == len(proposal.mentions)
    )
    emptied[:known] = False
    if not emptied.any():
        return proposal
    target = np.append(np.cumsum(~emptied) - 1, AMBIGUOUS)
    target[:count][emptied] = target[proposal.person[first[emptied]]]
    return with_persons(proposal, list(compress(proposal.persons, ~emptied)), target[:count].tolist())


def _covered(proposal: Proposal, placed: Placed, holding: Holding, rules: Sequence[Covers]) -> Holding:
    """What the rules hold. A later rule takes over."""
    mentions, texts = proposal.mentions, {rule.scope.spelling for rule in rules}
    spelt = np.array([one.text in texts for one in mentions.spellings], bool)[mentions.spelling]
    by_text, rule_of = defaultdict(list), np.full(len(mentions), NOWHERE)
    for at in np.flatnonzero(spelt & ~holding.where(lambda hold: hold.vouched_by)).tolist():
        by_text[mentions.spellings[mentions.spelling[at]].text].append(at)
    for number, rule in enumerate(rules):
        rule_of[list(filter(_in_scope(rule, proposal, placed), by_text[rule.scope.spelling]))] = number
    return Holding([rule.hold for rule in rules], rule_of)


def _in_scope(rule: Covers, proposal: Proposal, placed: Placed) -> Callable[[int], bool]:
    scope, mentions, places = rule.scope, proposal.mentions, placed.places
    if rule.among:
        source = placed.decided.standing(rule.among)
        return lambda at: proposal.person[at] != AMBIGUOUS and proposal.persons[proposal.person[at]].id == source
    headers = ([column.header for column in table.columns] for table in places.tables)
    columns = [scope.column_among(keys.columns, own) for keys, own in zip(places.keys, headers, strict=True)]

    def covers(at: int) -> bool:
        table, column = places.tables[mentions.table[at]], columns[mentions.table[at]]
        there = scope.column is None or (
            column is not None and table.columns[column].cells[mentions.row[at]] == scope.value
        )
        return there and scope.covers(mentions.spellings[mentions.spelling[at]])

    return covers


def _tidied(proposal: Proposal) -> Proposal:
    """Without the leftover text that has become a mention."""
    mentions = proposal.mentions

    def free(spans: Sequence[Span]) -> list[bool]:
        return list((matching(mentions, spans) == NOWHERE).tolist())

    leftovers = tuple(compress(mentions.leftovers, free(mentions.leftovers)))
    unlikely = tuple(compress(mentions.unlikely, free([span for span, _ in mentions.unlikely])))
    unmet = iter(free([span for one in mentions.set_aside for span in one.spans]))
    set_aside = [one._replace(spans=tuple(span for span in one.spans if next(unmet))) for one in mentions.set_aside]
    kept = replace(mentions, leftovers=leftovers, unlikely=unlikely, set_aside=tuple(s for s in set_aside if s.spans))
    return replace(proposal, mentions=kept)


def _doubtful(proposal: Proposal) -> Mask:
    """A full name is not doubted if the same person is beyond doubt elsewhere."""
    spellings, spelling = proposal.mentions.spellings, proposal.mentions.spelling
    unsure = np.array([one.certainty < DOUBTFUL for one in spellings], bool)[spelling]
    doubted = np.flatnonzero(unsure)
    full = np.array([bool(spellings[at].name.first and spellings[at].name.last) for at in spelling[doubted]], bool)
    sure_persons = proposal.person[~unsure & (proposal.person != AMBIGUOUS)]
    unsure[doubted[full & np.isin(proposal.person[doubted], sure_persons)]] = False
    return unsure


def _curation(known: Known) -> Curation:
    return Curation(known.proposed, **{one: known.fields[one] for one in Curation._fields if one in known.fields})


def _unlisted(index: Index) -> set[int]:
    """Of the known persons, those who were merged away, and those with no mention whom nobody confirmed or listed."""
    return {
        at
        for at, (key, one) in enumerate(index.curated.items())
        if key in index.successors or not (index.sizes[at] or one.confirmed or one.seeded)
    }

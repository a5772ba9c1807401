"""Enforcing the decisions on a proposal, whichever method made it and whatever that made of the constraints."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from disambig.decisions.anchors import Member, is_spelt
from disambig.decisions.kinds import Covers
from disambig.decisions.placing import Held, Placed
from disambig.decisions.renumbering import with_mentions, with_persons
from disambig.decisions.resolve import NAME, Decided, Known, overlaid
from disambig.engine import identifiers
from disambig.engine.names import DOUBTFUL, Mentions, Name, Span, Spelling
from disambig.engine.numbering import first_of
from disambig.engine.proposal import AMBIGUOUS, Person, Proposal
from disambig.engine.spans import NOWHERE, matching, with_spans
from disambig.index import Curation, Index, Mask
from disambig.questions.asking import ask
from disambig.questions.trust import trust


def apply(proposal: Proposal, placed: Placed, carry_ids: Callable[[Index], Index] = lambda index: index) -> Index:
    """The whole index. `carry_ids` may give its persons the ids that they had before."""
    decided = placed.decided
    proposal = _with_decided_mentions(proposal, placed)
    held = _held(proposal.mentions, placed)
    proposal = proposed = _with_known_persons(proposal, decided, held)
    proposal = _linked(proposal, decided, held)
    for rules in ([one for one in decided.rules if one.among], [one for one in decided.rules if not one.among]):
        covered = dict(_covered(proposal, placed, held, rules))
        proposal, held = _linked(proposal, decided, covered), held | covered
    proposal = _without_emptied(proposal, proposed, len(decided.persons)) if held else proposal
    read = zip(matching(proposal.mentions, placed.readings).tolist(), placed.readings.values(), strict=True)
    index = Index(
        placed.places.tables,
        replace(_tidied(proposal), confidence=proposal.confidence.round(3)),
        _doubtful(proposal),
        holds={at: one.hold for at, one in held.items()},
        read_by={at: reading.by for at, reading in read},
        curated={key: _curation(known) for key, known in decided.persons.items()},
        successors={key: known.successor for key, known in decided.persons.items() if known.successor},
    )
    index = carry_ids(replace(index, unlisted=_unlisted(index)))
    return replace(index, questions=ask(index, decided.apart, trust(decided.answers)))


def _with_decided_mentions(proposal: Proposal, placed: Placed) -> Proposal:
    """What an expert read or vouched for is a mention, with just that span."""
    mentions = proposal.mentions
    firm = {span: one for span, one in placed.holds.items() if one.hold.vouched_by and not one.edited}
    absent = (span for span, at in zip(firm, matching(mentions, firm, True).tolist(), strict=True) if at == NOWHERE)
    dropped = dict(mentions.unlikely) if firm else {}
    wanted = {
        span: dropped.get(span) or Spelling(firm[span].anchor.text, Name(*firm[span].anchor.name)) for span in absent
    }
    for span, at in zip(placed.readings, matching(mentions, placed.readings).tolist(), strict=True):
        anchor = placed.readings[span].anchor
        found = Spelling("", Name()) if at == NOWHERE else mentions.spellings[mentions.spelling[at]]
        wanted[span] = found._replace(text=anchor.text, name=Name(*anchor.name), certainty=1.0, garbled=False)
    return with_mentions(proposal, *with_spans(mentions, wanted)) if wanted else proposal


def _held(mentions: Mentions, placed: Placed) -> dict[int, Held]:
    held: dict[int, Held] = {}
    for one, at in zip(placed.holds.values(), matching(mentions, placed.holds).tolist(), strict=True):
        if at == NOWHERE or (one.edited and not is_spelt(one.anchor, mentions.spellings[mentions.spelling[at]])):
            continue
        if at not in held or overlaid(held[at].hold, one.hold) is not held[at].hold:
            held[at] = one
    return held


def _with_known_persons(proposal: Proposal, decided: Decided, held: Mapping[int, Held]) -> Proposal:
    """Each known person once, as the experts have it, in place of the proposed persons who are that person."""
    if not decided.persons:
        return proposal
    keys = {at: one.id for at, one in enumerate(proposal.persons) if one.id in decided.persons}
    keys = {at: key for at, key in keys.items() if not decided.persons[key].successor}
    keys = _recognised(proposal, decided, held) | keys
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


def _recognised(proposal: Proposal, decided: Decided, held: Mapping[int, Held]) -> dict[int, str]:
    """The proposed persons who have most of a known person's members, or consist mostly of them."""
    members = {at: one.hold.person for at, one in held.items() if not one.hold.moved_by}
    standing = {key: decided.standing(key) for key in decided.persons}
    keys = [standing[key] for key in members.values()]
    totals, shared = Counter(keys), Counter(zip(proposal.person[list(members)].tolist(), keys, strict=True))
    sizes = np.bincount(proposal.person + 1)[1:]
    return {
        person: key
        for (person, key), count in reversed(shared.most_common())
        if person != AMBIGUOUS and 2 * count >= min(totals[key], sizes[person])
    }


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


def _linked(proposal: Proposal, decided: Decided, held: Mapping[int, Held]) -> Proposal:
    """The known persons stand first in the proposal, in their order."""
    if not held:
        return proposal
    own = {key: at for at, key in enumerate(decided.persons)}
    position = {key: own[decided.standing(key)] for key in own} | {"": AMBIGUOUS}
    person, confidence, which = proposal.person.copy(), proposal.confidence.copy(), list(held)
    person[which] = [position[one.hold.person] for one in held.values()]
    confidence[which] = list(map(_confidence, held.values()))
    return replace(proposal, person=person, confidence=confidence)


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


def _confidence(held: Held) -> float:
    if held.hold.moved_by or not isinstance(held.anchor, Member):
        return float(bool(held.hold.person))
    return held.anchor.confidence


def _covered(
    proposal: Proposal, placed: Placed, held: Mapping[int, Held], rules: Sequence[Covers]
) -> Iterator[tuple[int, Held]]:
    """A later rule comes later, and so takes over."""
    mentions, texts = proposal.mentions, {rule.scope.spelling for rule in rules}
    spelt = [at for at, spelling in enumerate(mentions.spellings) if spelling.text in texts] if rules else []
    by_text = defaultdict(list)
    for at in np.flatnonzero(np.isin(mentions.spelling, spelt)).tolist():
        if at not in held or not held[at].hold.vouched_by:
            by_text[mentions.spellings[mentions.spelling[at]].text].append(at)
    for rule in rules:
        covers, taken = _in_scope(rule, proposal, placed), Held(rule.hold, Member("", Name(), 0, 0, 0, 0), False)
        yield from ((at, taken) for at in filter(covers, by_text[rule.scope.spelling]))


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
        return there and mentions.spellings[mentions.spelling[at]].whole == str(scope)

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

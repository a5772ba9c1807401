"""Every measure of a result against a truth, the three of the Person Index Challenge among them."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence

from disambig.engine.names import Name
from disambig.evaluation.comparison import Comparison, compare
from disambig.evaluation.measures import Score, b_cubed, counted, majorities, mean, purity, share
from disambig.evaluation.truth import Label, Truth, fitting, letters, name_key, words
from disambig.exports.records import MentionRecord, PersonRecord

MEANINGS = {
    "mention_f": "mentions found, F",
    "surname": "true mentions found with the right last name",
    "b3_p": "B-cubed precision",
    "b3_r": "B-cubed recall",
    "b3_f": "B-cubed F",
    "purity": "purity",
    "inverse_purity": "inverse purity",
    "purity_f": "F of the two purities",
    "silent_wrong": "mentions not marked ambiguous that are no person, or sit with another",
    "flagged": "mentions marked ambiguous",
} | {
    f"{letter}_{part}": f"{subject}, {measure}"
    for part, subject in (("P", "persons"), ("R", "relations of texts to persons"), ("A", "ambiguities"))
    for letter, measure in (("p", "precision"), ("r", "recall"), ("f", "F"))
}


def score(
    truth: Truth,
    mentions: Iterable[MentionRecord],
    persons: Sequence[PersonRecord] = (),
    rows: Container[int] | None = None,
) -> dict[str, float]:
    """Those of MEANINGS that this truth can tell. With `rows`, only mentions in the rows of those numbers count."""
    comparison = compare(truth, mentions, rows)
    scores = {"mention_f": counted(len(comparison.pairs), len(comparison.mentions), len(comparison.labels)).f}
    if truth.has_parse:
        scores["surname"] = _surname(comparison)
    if truth.has_identity:
        scores |= _identity(comparison)
    if truth.persons:
        scores |= challenge_scores(truth, comparison, persons)
    return scores


def _surname(comparison: Comparison) -> float:
    pairs = ((comparison.labels[i].last, comparison.mentions[j].last) for i, j in comparison.pairs)
    right = sum(letters(true) == letters(found) for true, found in pairs if true)
    return share(right, sum(bool(label.last) for label in comparison.labels))


def _identity(comparison: Comparison) -> dict[str, float]:
    """B-cubed is end to end: a missed or spurious mention scores zero. The purities are of the matched mentions."""
    true, found = comparison.paired
    owner = majorities(found, true)
    sure = [mention.status != "ambiguous" for mention in comparison.mentions]
    right = sum(sure[j] and owner[comparison.found[j]][0] == comparison.true[i] for i, j in comparison.pairs)
    return {
        **b_cubed(comparison.true, comparison.found, comparison.pairs).named("b3_p", "b3_r", "b3_f"),
        **purity(true, found).named("purity", "inverse_purity", "purity_f"),
        "silent_wrong": share(sum(sure) - right, sum(sure)),
        "flagged": share(sure.count(False), len(sure)),
    }


Fits = Mapping[Name, list[str]]
Ambiguities = set[tuple[Hashable, str | None, str]]  # where, the true person, and else the id of the one found


def challenge_scores(truth: Truth, comparison: Comparison, persons: Sequence[PersonRecord]) -> dict[str, float]:
    """f_A is left out where nothing is ambiguous."""
    same = _identical(truth, persons)
    fits = fitting((label.name for label in comparison.labels), truth.full_names or truth.persons)
    if truth.full_names:
        labels, mentions = comparison.labels, comparison.mentions
        true_places: list[Hashable] = [(label.row, words(label.text)) for label in labels]
        found_places: list[Hashable] = [(mention.row, words(mention.text)) for mention in mentions]
    else:
        labels, mentions, true_places, found_places = _still_open(comparison, fits, same)
    wanted: Ambiguities = {
        (place, person, "")
        for place, label in zip(true_places, labels, strict=True)
        if len(fits[label.name]) > 1
        for person in fits[label.name]
    }
    offered: Ambiguities = {
        (place, same.get(person), "" if person in same else person)
        for place, mention in zip(found_places, mentions, strict=True)
        if mention.status == "ambiguous"
        for person in mention.candidates
    }
    unwritten = sum(person not in truth.persons for person in same.values())  # neither required nor an error
    scores = counted(len(same) - unwritten, len(persons) - unwritten, len(truth.persons)).named("p_P", "r_P", "f_P")
    scores |= _relations(truth, labels, mentions, fits, same).named("p_R", "r_R", "f_R")
    if wanted:
        scores |= counted(len(wanted & offered), len(offered), len(wanted)).named("p_A", "r_A", "f_A")
    return scores


def _identical(truth: Truth, persons: Sequence[PersonRecord]) -> dict[str, str]:
    """The true person for each found one whose names are all identical, one to one."""
    by_name = {name_key(name): person for names in (truth.persons, truth.full_names) for person, name in names.items()}
    found_for: dict[str, str] = {}
    for person in persons:
        if (match := by_name.get(name_key(Name(person.first, person.middle, person.last)))) is not None:
            found_for.setdefault(match, person.person_id)
    return {found: true for true, found in found_for.items()}


def _still_open(
    comparison: Comparison, fits: Fits, same: Mapping[str, str]
) -> tuple[list[Label], list[MentionRecord], list[Hashable], list[Hashable]]:
    """Leave out the ambiguous mentions that were settled rightly, which is neither required nor an error.

    The rest come with places, which are equal for a label and the mention found for it.
    """
    labels, mentions = dict(enumerate(comparison.labels)), dict(enumerate(comparison.mentions))
    for i, j in comparison.pairs:
        if len(fits[labels[i].name]) > 1 and same.get(mentions[j].person_id) == labels[i].person:
            del labels[i], mentions[j]
    mention_of = dict(comparison.pairs)
    return [*labels.values()], [*mentions.values()], [mention_of.get(i, ("missed", i)) for i in labels], [*mentions]


def _relations(
    truth: Truth, labels: Sequence[Label], mentions: Sequence[MentionRecord], fits: Fits, same: Mapping[str, str]
) -> Score:
    """Which texts a person is in, averaged over the persons who were found."""
    true, found = defaultdict(set), defaultdict(set)
    for label in labels:
        if len(fits[label.name]) == 1:
            true[label.person].add(label.row)
    for mention in mentions:
        if mention.status != "ambiguous":
            found[mention.person_id].add(mention.row)
    rows = [(found[person], true[match]) for person, match in same.items()]
    if truth.full_names:  # these may list someone who is never written, or never unambiguously
        rows = [(ours, theirs) for ours, theirs in rows if ours or theirs]
    return mean([counted(len(ours & theirs), len(ours), len(theirs)) for ours, theirs in rows])

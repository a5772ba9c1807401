"""Every measure of a result against a truth."""

from collections.abc import Container, Iterable, Sequence

from disambig.evaluation.challenge import challenge_scores
from disambig.evaluation.comparison import Comparison, compare
from disambig.evaluation.measures import b_cubed, counted, majorities, purity, share
from disambig.evaluation.truth import Truth, letters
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

"""What generations, titles and life dates add to the match of two names."""

from disambig.engine.linking import differences as d
from disambig.engine.linking.forms import Form, Shape
from disambig.engine.linking.likeness import Match
from disambig.engine.linking.nicknames import sex_of

MARK_RARITY = 8.0
DATE_RARITY = 40.0


def with_marks(a: Form, b: Form, match: Match) -> Match | None:
    ours, theirs = a.marks, b.marks
    if ours.contradict(theirs):
        return None
    differences, evidence = match
    if ours.generation and theirs.generation:
        evidence *= MARK_RARITY
    if ours.ranks & theirs.ranks:
        evidence *= MARK_RARITY
    if (ours.born and theirs.born) or (ours.died and theirs.died):
        return differences, evidence * DATE_RARITY
    return _as_ruler(a, b, differences) | _generation(a, b, differences) | _titles(a, b), evidence


def _generation(a: Form, b: Form, differences: int) -> int:
    if a.marks.generation == b.marks.generation:
        return 0
    if a.shape is Shape.GIVEN and a.marks.generation:
        return d.TITLE_ALONE
    if differences & d.SHORTENED and a.shape >= Shape.INITIALS and not a.marks.generation:
        return 0
    if a.marks.ranks or b.marks.ranks or a.shape is Shape.GIVEN:
        return d.GENERATION
    return d.SENIOR if "sr" in (a.marks.generation, b.marks.generation) else d.JUNIOR


def _titles(a: Form, b: Form) -> int:
    if is_wife(a) != is_wife(b) and a.shape is Shape.FULL:
        return d.TITLE_ALONE
    by_title_only = a.shape >= Shape.INITIALS and a.marks.sex and not b.marks.sex
    if by_title_only and b.given and sex_of(b.given[0]) not in ("", a.marks.sex):  # Mrs. Hollis is not John Hollis
        return d.TITLE_ALONE
    if a.marks.ranks & b.marks.ranks or not a.marks.ranks:
        return 0
    if b.marks.ranks:
        return d.TITLE if a.shape is Shape.FULL else d.TITLE_ALONE
    return 0 if a.shape is Shape.FULL else d.NO_TITLE


def is_wife(form: Form) -> bool:
    """Mrs John Smith."""
    married = form.marks.sex == "f" and not form.marks.own_name
    return married and bool(form.given) and sex_of(form.given[0]) == "m"


def _as_ruler(a: Form, b: Form, differences: int) -> int:
    """Rulers go by their given names, and by all of them: Friedrich II is not Friedrich Wilhelm II."""
    numbered = a.marks.generation and b.marks.generation
    if not (a.marks.ranks or a.marks.generation) or (a.last and not (numbered and a.particles)):
        return differences
    if differences & d.GIVEN_ONLY:
        if numbered or b.marks.ranks:
            differences ^= d.GIVEN_ONLY | d.RULER
        elif not b.particles:
            differences |= d.NO_TITLE | d.TITLE_ALONE
    return differences | (d.SIMILAR if a.given and b.given and differences & (d.MIDDLE | d.CALL_NAME) else 0)

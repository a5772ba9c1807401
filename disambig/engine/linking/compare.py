"""Whether two forms can be one person's, how they differ, and what their agreement is worth."""

from collections.abc import Callable, Iterator
from functools import cache

from disambig.engine.linking import differences as d
from disambig.engine.linking.census import Census
from disambig.engine.linking.forms import UNMARKED, Form, Shape, Words
from disambig.engine.linking.likeness import Match, given_match, surname_match
from disambig.engine.linking.marks import with_marks
from disambig.engine.linking.nicknames import are_short_for_one_name, sex_of
from disambig.engine.linking.words import is_initial, sound

FURTHER_WORD = 0.6  # names come in customary pairs, so a second one that agrees counts for less than the first
MISREAD = d.DOUBTFUL | d.FIRST_SURNAME  # another reading may do better
WORD_DROPPED = d.GIVEN_ONLY | d.SECOND_SURNAME | d.FIRST_SURNAME | d.CALL_NAME
OTHER_BEARER = d.CALL_NAME | d.NICKNAME | d.SLIP | d.ALIKE  # the census has counted the two names as two people


class Comparer:
    def __init__(self, census: Census) -> None:
        self._census = census
        self._given = cache(self._given_names)

    def match(self, a: Form, b: Form) -> Match | None:
        """`a` is the one to be placed, and is usually the shorter."""
        found = self._as_read(a, b)
        if found is None or found[0] & MISREAD:
            found = _likelier(found, self._reread(a, b))
        if found is None or (a.marks is UNMARKED and b.marks is UNMARKED):
            return found
        return with_marks(a, b, found)

    def clash(self, a: Form, b: Form) -> bool:
        """Whether they are two people's, though a third form may fit both."""
        if a.marks is not b.marks and a.marks.contradict(b.marks):
            return True
        if a.last != b.last:
            last = a.last and b.last and self._surnames(a, b, compared=1)
            if not last or last[0] & d.OTHER_SURNAME:
                return bool(last)
        if a.given == b.given or not (a.given and b.given):
            return False
        if (given := self._given(a.given, b.given)) is None:
            rivals = a.given[0][0] == b.given[0][0] and not are_short_for_one_name(a.given[0], b.given[0])
            return rivals or bool(a.given[1:] and b.given[1:])
        both_names = self._census.given.is_listed(a.given[0]) and self._census.given.is_listed(b.given[0])
        return bool(given[0] & (d.CONFLICT | d.ENDING | (d.SIMILAR if both_names else 0)))

    def _as_read(self, a: Form, b: Form) -> Match | None:
        if not (a.given and b.given):
            last = self._surnames(a, b, compared=1) if a.last and b.last else None
            return last and (last[0] | (d.SURNAME_ONLY if a.given or b.given else 0), last[1])
        if (given := self._given(a.given, b.given)) is None:
            return None
        differences, evidence = given
        if a.last and b.last:
            if (last := self._surnames(a, b, compared=2 if differences & OTHER_BEARER else 1)) is None:
                return None
            differences, evidence = differences | last[0], evidence * last[1]
        elif a.last or b.last:
            differences |= d.GIVEN_ONLY
        # Whoever writes a lone word or one initial leaves the middle name out as a matter of course.
        if differences & d.SHORTENED and len(a.given) == 1 and a.shape >= Shape.INITIALS:
            differences &= ~d.MIDDLE
        return differences, evidence

    def _reread(self, a: Form, b: Form) -> Match | None:
        """The line between given names and surname is often a guess: try it elsewhere."""
        if len(a.given) + len(a.last) == 1:
            found = self._as_read(Form(a.shape, a.last, a.given), b)
            rarity = self._census.given.rarity(a.given[0]) if a.given else self._census.last.rarity(a.last[0])
            return found and (found[0] | d.OTHER_PART, min(found[1], rarity))
        if len(a.given) == len(a.last) == len(b.given) == len(b.last) == 1:
            found = self._as_read(Form(a.shape, a.last, a.given), b) if a.last[0][0] == b.given[0][0] else None
            return (found[0] | d.ORDER, found[1]) if found and not found[0] & d.DOUBTFUL else None
        best = None
        pairs = [(other, b, cost) for other, cost in _readings(a)] + [(a, other, d.OTHER_PART) for other in _shifts(b)]
        for x, y, cost in pairs:
            accounted = (y.given or not x.given) and (y.last or not x.last)
            if accounted and (found := self._as_read(x, y)) and not found[0] & (d.DOUBTFUL | d.SLIP):
                # Muhammad Ali is not Muhammad Ali Jinnah, though Duke Johann Friedrich may be one of Saxony.
                cut = found[0] & WORD_DROPPED and a.last and a.marks is UNMARKED and x.given
                best = _likelier(best, (found[0] | cost | (d.CUT_SHORT if cut else 0), found[1]))
        return best

    def _given_names(self, a: Words, b: Words) -> Match | None:
        tally = self._census.given
        if len(a) == len(b) == 1:
            return given_match(a[0], b[0], tally)
        if a != b and "".join(a) == "".join(b):
            return 0, min(tally.rarity(a[0]), tally.rarity(b[0]))
        short, long = sorted((a, b), key=len)
        matches = _align(short, long, lambda x, y: given_match(x, y, tally))
        if not matches:
            return None
        places = list(matches)
        differences, evidence = _combined(list(matches.values()))
        if differences & d.INITIAL and not matches[places[0]][0] & d.INITIAL:
            differences = differences & ~d.INITIAL | d.MIDDLE
        if len(matches) < len(short):
            same_start = given_match(a[0], b[0], tally) or len(matches) > 1
            return (differences | d.CONFLICT, evidence) if same_start else None
        if places != sorted(places):
            other_sex = (sex_of(a[0]) == "f") != (sex_of(b[0]) == "f") and len(a) == len(b)  # María José, José María
            return differences | (d.CONFLICT if other_sex or any(map(is_initial, a + b)) else d.ORDER), evidence
        if places[1:] and places[0] == 0 < places[1] - 1 and is_initial(short[1]):  # George W. and George H. W.
            return differences | d.CONFLICT, evidence
        if len(short) < len(long):
            differences |= d.CALL_NAME if places[0] else d.MIDDLE
        return differences, evidence

    def _surnames(self, a: Form, b: Form, compared: int) -> Match | None:
        tally = self._census.last
        particle = 0 if a.particles == b.particles or _abbreviated(a.particles, b.particles) else d.PARTICLE
        if len(a.last) == len(b.last) == 1 and not particle:
            return surname_match(a.last[0], b.last[0], tally, compared)
        if a.last != b.last and not set(fused(a)).isdisjoint(fused(b)):
            return 0, min(tally.rarity(a.last[0]), tally.rarity(b.last[0]))
        if len(a.last) != len(b.last) and sound("".join(a.last)) == sound("".join(b.last)):  # Mac Gregor, McGregor
            return d.SPELLING, min(tally.rarity(a.last[0]), tally.rarity(b.last[0]))
        short, long = sorted((a.last, b.last), key=len)
        matches = _align(short, long, lambda x, y: surname_match(x, y, tally, compared))
        if not matches:
            return None
        differences, evidence = _combined(list(matches.values()))
        if len(matches) < len(short):
            return differences | d.OTHER_SURNAME, evidence
        if list(matches) != sorted(matches):
            return differences | d.OTHER_SURNAME, evidence
        if len(short) < len(long):
            return differences | (d.SECOND_SURNAME if 0 in matches else d.FIRST_SURNAME), evidence
        return differences | particle, evidence


def _abbreviated(a: Words, b: Words) -> bool:
    """The particles v. and von, or vd and van der."""
    short, long = sorted((a, b), key=lambda particles: len("".join(particles)))
    return "".join(short) == "".join(word[0] for word in long)


def fused(form: Form) -> list[str]:
    """The surname as one word, with more and more of its particles: berg, denberg, vandenberg."""
    return ["".join(form.particles[at:] + form.last) for at in range(len(form.particles), -1, -1)]


def _readings(form: Form) -> Iterator[tuple[Form, int]]:
    shape, given, last, particles, _ = form
    yield from ((shifted, d.OTHER_PART) for shifted in _shifts(form))
    if given and last and not particles:
        yield Form(shape, last, given), d.ORDER
        if not is_initial(given[0]):
            yield Form(shape, given + last, ()), d.OTHER_PART
            yield Form(shape, (), given + last), d.OTHER_PART
    if len(given) > 1 and last:
        yield Form(shape, given[1:] + last, given[:1]), d.ORDER
        yield Form(shape, last + given[:-1], given[-1:]), d.ORDER


def _shifts(form: Form) -> Iterator[Form]:
    shape, given, last, particles, _ = form
    if len(given) > 1 and not is_initial(given[-1]):
        yield Form(shape, given[:-1], given[-1:] + last)
    if len(last) > 1 and not particles:
        yield Form(shape, given + last[:1], last[1:])


def _align(short: Words, long: Words, match: Callable[[str, str], Match | None]) -> dict[int, Match]:
    """Each word's best match, by its place in `long`. A mere likeness counts only between words in the same place."""
    found: dict[int, Match] = {}
    for at, word in enumerate(short):
        after = max(found, default=-1)
        offers = [
            (place < after, bool(offer[0] & ~d.INITIAL), place, offer)
            for place, other in enumerate(long)
            if place not in found and (offer := match(word, other)) and (place == at or not offer[0] & d.ALIKE)
        ]
        if offers:
            *_, place, offer = min(offers)
            found[place] = offer
    return found


def _combined(matches: list[Match]) -> Match:
    differences, evidence = matches[0]
    for more, rarity in matches[1:]:
        differences |= more
        evidence *= rarity**FURTHER_WORD
    return differences, evidence


def _likelier(a: Match | None, b: Match | None) -> Match | None:
    return b if a is None or (b and d.usual_rate(b[0]) > d.usual_rate(a[0])) else a

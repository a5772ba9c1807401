"""How well a kind of word fits each thing that the grammar's states take."""

from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import KNOWN, NEVER, Case, Kind

Scores = dict[str, float]


def scores_of(kind: Kind, dotted: bool, mixed: bool, habits: Habits) -> Scores:
    """`dotted`: a dot follows the word. `mixed`: the text around it has both capitals and small letters."""
    if "code" in kind.tags or (
        habits.codes
        and len(kind.initials) == 2
        and "capitals" in kind.tags
        and kind.name < KNOWN
        and "generation" not in kind.tags
    ):
        return {"code": 0} | ({"comma_initial": 2} if kind.initials else {})
    telling = mixed and not habits.any_case
    scores = _other(kind, dotted, mixed) | _around_name(kind, dotted, telling)
    if dotted and "short_given" in kind.tags:
        return scores | _initials(kind, dotted, mixed, habits)
    if kind.name > NEVER or (habits.sure and not kind.initials and not kind.tags & {"number", "sign"}):
        scores |= _name_word(kind, telling, habits)
    if kind.initials or (dotted and "abbreviation" in kind.tags):
        scores |= _initials(kind, dotted, mixed, habits)
    if habits.sure:
        return {key: score - 8 * (key in ("word", "capitalised", "cue")) for key, score in scores.items()}
    return scores | _organisation(kind, telling, habits)


def _other(kind: Kind, dotted: bool, mixed: bool) -> Scores:
    tags = kind.tags
    if kind.initials and dotted and kind.case is Case.UPPER:
        return {"word": -3}
    plain = kind.case is Case.LOWER or tags & {"note", "function", "nobody", "cue", "capitals", "doubt", "title"}
    scores: Scores = {"word" if plain else "capitalised": 0}
    if "locative" in tags and "cue" not in tags:
        return {"locative": 0}
    if "cue" in tags:
        scores["cue"] = 0
    if "conjunction" in tags and (not kind.initials or (kind.case is Case.LOWER and mixed)):
        scores["conjunction"] = 0.5
    return scores


def _name_word(kind: Kind, telling: bool, habits: Habits) -> Scores:
    tags = kind.tags
    name: float = max(kind.name, 0) if habits.sure else kind.name
    if kind.case is Case.LOWER and not habits.sure:
        name -= 4 if telling else 0 if habits.any_case else 1
    if "particle" in tags:
        name = min(name, 3)
    if "capitals" in tags and telling:
        name -= 2
    shouted = 2 if kind.case is Case.UPPER and telling and "capitals" not in tags else 0
    # Two leans weigh against each other, but one alone should not undo a name.
    given = name + 0.75 * min(kind.lean, 0) - shouted
    surname = name - 0.75 * max(kind.lean, 0) + shouted / 2
    if kind.name < 0 and not habits.sure:
        given -= 1
        # Any word can be a surname, and a capital in running text says that this one may be.
        surname += 1.5 * (kind.case is not Case.LOWER and not habits.prose)
    patronymic = 4 * ("patronymic" in tags)
    lone = (
        name
        - (3 if habits.prose and kind.name < KNOWN else 0)
        - 4 * bool(tags & {"place", "capitals"} and kind.name < KNOWN)
    )
    scores: Scores = {
        "given": given,
        "surname": surname,
        "second_surname": max(surname, name - 1) if "paired" in tags else surname,
        "noble_surname": max(surname, min(name, 2), -1 if kind.case and kind.name > -5 else NEVER),
        "middle": max(given, surname - 1) + patronymic,
        "given_middle": given + 1.5 * patronymic - (kind.name < 4),
        "lone_given" if kind.lean > 0 else "lone_surname": lone,
    }
    if "vietnamese" in tags:
        scores["vietnamese_surname"] = surname
    if kind.case is not Case.LOWER:
        scores["syllable"] = name
    if "paired" in tags:
        scores["paired_surname"] = surname
    return scores


def _initials(kind: Kind, dotted: bool, mixed: bool, habits: Habits) -> Scores:
    score = 3.0 if dotted or not kind.initials else 2.0
    if kind.case is Case.LOWER and kind.initials:
        score -= 3 if mixed and not habits.any_case else 1 if not dotted and kind.tags else 0
    if "capitals" in kind.tags:
        if habits.codes:
            return {"comma_initial": score}
        score -= (
            len(kind.initials)
            - 2
            + (0 if mixed else 1.5)
            + (4 if kind.tags & {"note", "function", "generation", "legal_form"} else 0)
        )
        return {"initial": score - 1.5, "trailing_initial": score + 0.5 * mixed, "comma_initial": score + 0.5}
    if habits.prose and not dotted and "function" in kind.tags | ({"function"} if "numeral" in kind.tags else set()):
        score -= 3
    return {"initial": score, "trailing_initial": score, "comma_initial": score} | (
        {"last_initial": score} if len(kind.initials) == 1 else {}
    )


def _around_name(kind: Kind, dotted: bool, telling: bool) -> Scores:
    """Titles, particles and suffixes."""
    tags, scores = kind.tags, Scores()
    letter = len(kind.initials) == 1
    as_title = 5.0 if dotted else 1.0 if kind.name == KNOWN else 4.0
    if kind.case is Case.LOWER and telling and not dotted:
        as_title -= 2
    if ("capitals" in tags and telling) or (kind.initials and "capitals" not in tags):
        as_title = 0
    for heading in ("title", "rank"):
        if heading in tags:
            scores |= {heading: as_title, "any_title": as_title - 1, "inner_title": as_title}
    if "particle" in tags and ((kind.case is Case.LOWER and telling) or not kind.initials or "capitals" in tags):
        scores["particle"] = scores["link"] = scores["peerage_of"] = 3.5 if kind.case is Case.LOWER else 3
    if "irish" in tags and not dotted:
        scores["particle"] = 1
    if kind.case is Case.LOWER or not telling:
        if "inner_particle" in tags:
            scores["inner_particle"] = 1
        if "of" in tags:
            scores["of_place"] = scores["peerage_of"] = 1
        if "joiner" in tags and not dotted and (kind.case is Case.LOWER or not letter):
            scores["joiner"] = scores["link"] = 2
    if "generation" in tags:
        scores["suffix"] = 5
    if "epithet" in tags:
        scores["numeral"] = 5
    if "numeral" in tags:
        scores["numeral"] = (1 + dotted) if letter else 4
        scores["suffix"] = -1 if letter else 3.9
    if "degree" in tags and (kind.case is not Case.LOWER or not telling):
        scores["degree"] = 1 if kind.name >= 2 and kind.case is Case.TITLE else 3.2
    return scores


def _organisation(kind: Kind, telling: bool, habits: Habits) -> Scores:
    prose = habits.prose
    tags, scores = kind.tags, Scores()
    small = kind.case is Case.LOWER and telling
    if not (tags & {"function", "cue", "sign"} and (small or kind.name < 2)) or kind.initials:
        # Nearly as good here as in a name, so that the organisation's own word decides.
        scores["firm_word"] = -4 if small else min(max(kind.name, 3 if kind.initials else 0.5), 3 if prose else 6)
    if "organisation" in tags:
        scores["organisation"] = 0.5 if small else -2.5 if kind.name >= 2 else -1.5 if kind.name >= 0 else 5 - 2 * prose
    elif habits.firms and tags == {"ordinary"} and kind.name < 0 and not small:
        scores["organisation"] = 1  # a trade that the vocabulary lacks
    if habits.firms and "for" in tags:
        scores["for"] = 0
    if habits.firms and kind.name >= 0 and not kind.initials:
        scores["partner"] = kind.name - max(kind.lean, 0)
    if "creed" in tags:
        scores["creed"] = 0
    if prose and kind.name == KNOWN and "firm_word" in scores:
        scores["firm_word"] = 0.5
    if "legal_form" in tags:
        doubtful = kind.name >= 2 or len(kind.initials) == 2 or "rank" in tags
        scores["legal_form"] = 1.5 if doubtful else 8
    if "place_prefix" in tags and kind.case is Case.TITLE and kind.name < KNOWN:
        scores["place_prefix"] = 2 if kind.name < 4 else -1
    if "street" in tags and not small:
        scores["street"] = 1 if kind.name >= 0 else 4
    if "of_organisation" in tags or "sign" in tags or ("particle" in tags and "function" in tags):
        scores["of"] = 0
    return scores

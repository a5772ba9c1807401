"""How well a kind of word fits each thing that the grammar's states take."""

from disambig.engine.mentions.habits import Habits
from disambig.engine.mentions.kinds import KNOWN, NEVER, Case, Kind

Scores = dict[str, float]

_PLAIN = frozenset({"note", "function", "nobody", "cue", "capitals", "doubt", "title"})  # whatever their case


def scores_of(kind: Kind, dotted: bool, mixed: bool, habits: Habits) -> Scores:
    """`dotted`: a dot follows the word. `mixed`: the text around it has both capitals and small letters."""
    tags = kind.tags
    if "given_too" in tags and kind.case is Case.TITLE:
        kind = kind._replace(name=max(kind.name, 4), lean=max(kind.lean, 2))
    if "code" in tags or (habits.codes and _may_be_code(kind)):
        return {"code": 0} | ({"comma_initial": 2} if kind.initials else {})
    telling = mixed and not habits.any_case
    scores = _other(kind, dotted, mixed, habits) | _title(kind, dotted, telling) | _affix(kind, dotted, telling)
    shortened = dotted and "short_given" in tags
    if not shortened and (kind.name > NEVER or (habits.sure and not kind.initials and not tags & {"number", "sign"})):
        scores |= _name_word(kind, telling, habits)
    if kind.initials or shortened or (dotted and "abbreviation" in tags):
        scores |= _initials(kind, dotted, mixed, habits)
    if habits.sure:
        return {key: score - 8 * (key in ("word", "capitalised", "cue", "locative")) for key, score in scores.items()}
    return scores | _organisation(kind, telling, habits) | (_firm(kind, telling) if habits.firms else {})


def _may_be_code(kind: Kind) -> bool:
    return len(kind.initials) == 2 and "capitals" in kind.tags and "generation" not in kind.tags and kind.name < KNOWN


def _other(kind: Kind, dotted: bool, mixed: bool, habits: Habits) -> Scores:
    tags = kind.tags
    if kind.initials and dotted and kind.case is Case.UPPER:
        return {"word": -1 if habits.prose else -3}
    if "locative" in tags and "cue" not in tags:
        return {"locative": 0}
    scores: Scores = (
        {"word": 0} if kind.case is Case.LOWER or tags & _PLAIN else {"capitalised": -_stands_out(kind, habits)}
    )
    if "cue" in tags:
        scores["cue"] = 0
    if "others" in tags:
        scores["others"] = 0
    if "conjunction" in tags and (len(kind.initials) != 1 or (kind.case is Case.LOWER and mixed)):
        scores["conjunction"] = 0.5
    return scores


def _stands_out(kind: Kind, habits: Habits) -> bool:
    """A likely name that is left unexplained beside other words speaks for a full name."""
    return kind.name >= 2 and kind.case is not Case.LOWER and not habits.prose


def _name_word(kind: Kind, telling: bool, habits: Habits) -> Scores:
    tags = kind.tags
    name = _as_name(kind, telling, habits)
    shouted = 2 if kind.case is Case.UPPER and telling and "capitals" not in tags else 0
    # Two leans weigh against each other, but one alone should not undo a name.
    given = name + 0.75 * min(kind.lean, 0) - shouted
    surname = name - 0.75 * max(kind.lean, 0) + shouted / 2
    if name < 0 and kind.case is not Case.LOWER and not habits.prose:
        surname += 1.5  # any word can be a surname
    patronymic = 4 * ("patronymic" in tags)
    frequent = 4 * (habits.prose and "frequent" in tags)  # it begins or ends its name, whatever stands beside it
    unproven = kind.name < KNOWN and 3 * habits.prose + 4 * bool(tags & {"place", "capitals"})
    lone = name - unproven - _stands_out(kind, habits) / 2
    scores: Scores = {
        "given": given + frequent * (kind.lean > 0),
        "surname": surname + frequent * (kind.lean <= 0),
        "second_surname": max(surname, name - 1) + 2 if "paired" in tags else surname,
        "noble_surname": max(surname, min(name, 2), -1 if kind.case and kind.name > NEVER else NEVER),
        "middle": max(given, surname - 1) + patronymic - frequent,
        "given_middle": given + 1.5 * patronymic - (kind.name < 4) - frequent,
    }
    if kind.lean > 0:
        scores["lone_given"] = lone
    else:  # "Sales" alone is a department
        scores["lone_surname"] = lone - 4 * ("note" in tags and kind.name < KNOWN)
    scores["eastern_surname" if "eastern" in tags else "lone_noble"] = lone - 0.25 * max(kind.lean, 0)
    scores |= {"vietnamese_surname": surname - 4 * ("particle" in tags)} if "vietnamese" in tags else {}
    scores |= {"first_surname": name} if kind.lean < 6 else {}
    scores |= {"maria": given} if "maria" in tags else {}
    scores |= {"syllable": name + 5 * ("vietnamese_middle" in tags)} if kind.case is not Case.LOWER else {}
    return scores | ({"paired_surname": surname} if "paired" in tags else {})


def _as_name(kind: Kind, telling: bool, habits: Habits) -> float:
    name: float = min(kind.name, 3) if "particle" in kind.tags else kind.name
    if habits.sure:
        name = max(name, 0)
    elif kind.case is Case.LOWER:
        name -= 4 if telling else 0 if habits.any_case else 1
    elif habits.only_names and kind.tags <= {"ordinary"}:
        name = max(name, 1.5)
    elif habits.prose and kind.tags & {"function", "note", "ordinary"} and "frequent" not in kind.tags:
        name = min(name, 3 if "ordinary" in kind.tags else 1)  # headings and sentences begin with capitals too
    return name - (2 + 3 * max(habits.initials_last, 0)) * ("capitals" in kind.tags and telling)


def _initials(kind: Kind, dotted: bool, mixed: bool, habits: Habits) -> Scores:
    score = 3.0 if dotted or not kind.initials else 2.0
    if kind.case is Case.LOWER and kind.initials:
        score -= 3 if mixed and not habits.any_case else 1 if not dotted and kind.tags else 0
    if "capitals" in kind.tags:
        if habits.codes:
            return {"comma_initial": score}
        score -= (len(kind.initials) - 2) / 2 + 1.5 * (not mixed) + 2 * habits.prose
        # Where everything is in capitals, they do not make initials of a word.
        score -= 4 * bool("note" in kind.tags or ("listed" in kind.tags and not mixed))
        return {"initial": score - 1.5, "trailing_initial": score + 0.5 * mixed, "comma_initial": score + 0.5}
    if habits.prose and not dotted and kind.tags & {"function", "numeral"}:
        score -= 4
    scores = dict.fromkeys(("initial", "trailing_initial", "comma_initial"), score)
    return scores | ({"last_initial": score} if len(kind.initials) == 1 else {})


def _title(kind: Kind, dotted: bool, telling: bool) -> Scores:
    score = 5.0 if dotted else 1.0 if _is_rather_a_name(kind) else 4.0
    if kind.case is Case.LOWER and telling and not dotted:
        score -= 2
    if kind.initials and (telling or "capitals" not in kind.tags):
        score = 0
    if dotted and "subject" in kind.tags:
        return {"unlisted_title": 5}
    if (
        dotted
        and not kind.tags - {"abbreviation"}
        and not kind.initials
        and (kind.tags or (kind.case is Case.LOWER and telling))
    ):
        return {"unlisted_title": 3}
    scores = {heading: score for heading in ("title", "rank") if heading in kind.tags}
    return scores | {"any_title": score - 1, "inner_title": score} if scores else {}


def _is_rather_a_name(kind: Kind) -> bool:
    """ "Don" and "Al" are given names more often than not, and "King" is a surname where the file says so."""
    if "rank" in kind.tags:
        return kind.name == KNOWN and (kind.lean <= -4 or kind.lean >= 6)
    return kind.name == KNOWN or (kind.name >= 2 and kind.lean > 0 and kind.case is not Case.LOWER)


def _affix(kind: Kind, dotted: bool, telling: bool) -> Scores:
    """Particles and suffixes."""
    tags, scores = kind.tags, Scores()
    letter, small = len(kind.initials) == 1, kind.case is Case.LOWER
    if "particle" in tags and ((small and telling) or not kind.initials or "capitals" in tags):
        scores |= dict.fromkeys(("particle", "link", "peerage_of"), 3.5 if small else 3)
        scores["lone_particle"] = 3.5 if small else 3 - 3 * (kind.lean > 0)
        scores["trailing_particle"] = 3.5 if small else 3 - 2 * telling
        scores |= {} if small else {"capital_particle": 3}
    if "elided" in tags:
        scores |= {"particle": 3.5, "trailing_particle": 3.5}
    if "irish" in tags and not dotted:
        scores["particle"] = 1
    if small or not telling:
        scores |= {"inner_particle": 1} if "inner_particle" in tags else {}
        scores |= {"of_place": 1, "peerage_of": 1} if "of" in tags else {}
        scores |= {"joiner": 2, "link": 2} if "joiner" in tags and not dotted and (small or not letter) else {}
    scores |= {"suffix": 2 if "note" in tags or (telling and "capitals" in tags) else 5} if "generation" in tags else {}
    scores |= {"numeral": 5} if "epithet" in tags else {}
    scores |= {"numeral": (1 + dotted) if letter else 4, "suffix": -1 if letter else 3.9} if "numeral" in tags else {}
    if ("degree" in tags and not (small and telling)) or (
        "abbreviation" in tags and telling and kind.case is Case.UPPER
    ):
        scores["degree"] = 1 if kind.name >= 2 and kind.case is Case.TITLE else 3.2
    return scores


def _organisation(kind: Kind, telling: bool, habits: Habits) -> Scores:
    tags, scores = kind.tags, Scores()
    small = kind.case is Case.LOWER and telling
    if (kind.initials and "capitals" not in tags) or not (
        tags & {"function", "cue", "sign"} and (small or kind.name < 2)
    ):
        # As good here as in a name, so that the organisation's own word decides.
        score = max(kind.name, 3 if kind.initials and "listed" not in tags else 5 if "generation" in tags else 0.5)
        scores["firm_word"] = (
            -4 if small else score if not habits.prose else 0.5 if "frequent" in tags else min(score, 4)
        )
        scores["firm_name"] = scores["firm_word"] - 3 * (len(kind.initials) == 1) - 2 * (min(kind.lean, kind.name) >= 2)
    if "organisation" in tags:
        scores["organisation"] = (
            0.5 if small else -2.5 if kind.name >= 2 else -1.5 if kind.name >= 0 else 5 - 2 * habits.prose
        )
    if "legal_form" in tags:
        doubtful = kind.name >= 2 or len(kind.initials) == 2 or "rank" in tags
        scores["legal_form"] = (
            8 if not doubtful else 1.5 if habits.firms or not kind.initials else -0.5 if "capitals" in tags else -2
        )
    if "place_prefix" in tags and kind.case is Case.TITLE and (kind.name < KNOWN or habits.prose):
        scores["place_prefix"] = 2 if kind.name < 4 or habits.prose else -1
    scores |= {"seat": 0} if "seat" in tags else {}
    scores |= {"creed": 0} if "creed" in tags else {}
    scores |= {"street": -1.5 if kind.name >= 0 else 4} if "street" in tags and not small else {}
    return scores | ({"of": 0} if tags & {"of_organisation", "sign"} or {"particle", "function"} <= tags else {})


def _firm(kind: Kind, telling: bool) -> Scores:
    """What makes a firm only in a column that has many: "Baker & Lee", "Baker Scaffolding", "Baker for Mayor"."""
    if "for" in kind.tags:
        return {"for": 0}
    if kind.name >= 0 and not kind.initials:
        return {"partner": kind.name - 1.5 * max(kind.lean, 0) - 1}
    return {"trade": 1} if kind.tags == {"ordinary"} and not (kind.case is Case.LOWER and telling) else {}

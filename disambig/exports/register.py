"""A register of persons for the back of a book, as paragraphs that `printing` sets as a page or a Word file."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count, groupby
from statistics import median
from typing import Literal, NamedTuple

from anyascii import anyascii

from disambig.engine import identifiers
from disambig.engine.lexicon import fold
from disambig.engine.lexicon.affixes import particles
from disambig.engine.mentions import read_names
from disambig.engine.names import Name
from disambig.exports.annotated import table_name
from disambig.exports.filling import Records
from disambig.exports.records import PersonRecord, row_references

TITLE = "Register of persons"
LONG_REFERENCE = 40  # characters; where most are longer, they are cited by a short key
OWN_KEY = re.compile(r"\[([^\[\]]{1,20})\]\s*(.+)")  # "[D0814] Document File Series, 1908"
ARTICLE = re.compile(r"^[a-z]{1,3}[-'’](?=\w)")  # al-Ghazali, d'Alembert
OWN_ALPHABETS = ("GREEK", "CYRILLIC", "ARMENIAN", "HEBREW", "ARABIC", "GEORGIAN")


class Run(NamedTuple):
    text: str
    style: Literal["", "name", "italic"] = ""
    link: str = ""


class Paragraph(NamedTuple):
    style: Literal["title", "preface", "heading", "entry", "detail", "source"]
    runs: Sequence[Run]


class Heading(NamedTuple):
    """A name as an index has it. Headings sort by surname, then by given names, word by word."""

    order: tuple[str, ...]
    text: str


class Entry(NamedTuple):
    heading: Heading
    paragraphs: list[Paragraph]
    see: Heading | None = None


class Citations(NamedTuple):
    """The rows that name one person in one role."""

    references: set[str]
    rows: dict[str, set[int]]  # those without a reference, by their table's name


def register(source: Records) -> list[Paragraph]:
    """Everyone whom a row mentions. A role is the header of a person column."""
    cited, roles = _citations(source)
    keys = _short_keys({one for roles in cited.values() for found in roles.values() for one in found.references})
    persons = [person for person in source.persons if person.person_id in cited]
    texts = [text for person in persons for text in person.other_names]
    others = dict(zip(texts, map(heading_of, texts, read_names(texts)), strict=True))
    entries, used = [], set[str]()
    for person, heading, dates in _headed(persons):
        theirs = {role: cited[person.person_id][role] for role in roles if role in cited[person.person_id]}
        used.update(*(found.references for found in theirs.values()))
        references = {role if len(roles) > 1 else "": _cite(found, keys) for role, found in theirs.items()}
        entries += [_entry(person, heading, dates, references), *_see_references(person, heading, dates, others)]
    paragraphs = [Paragraph("title", [Run(TITLE)]), Paragraph("preface", [Run(_preface(source, persons, keys))])]
    for letter, under in groupby(_in_order(entries), lambda entry: entry.heading.order[0]):
        paragraphs.append(Paragraph("heading", [Run(letter.upper() or "Symbols and numbers")]))
        paragraphs += (paragraph for entry in under for paragraph in entry.paragraphs)
    return [*paragraphs, *_list_of_sources({one: keys[one] for one in keys.keys() & used})]


def heading_of(text: str, name: Name) -> Heading:
    """A particle in lower case goes behind (Humboldt, Alexander von); one with a capital stays (Van Buren, Martin)."""
    words = name.last.split()
    if not words or " " not in text.replace(",", " "):
        surname = name.last if words and text.startswith(name.last) else text
        return _heading(surname, text.removeprefix(surname), text)
    cut = next((at for at, word in enumerate(words) if not (word.islower() and fold(word) in particles())), 0)
    given = " ".join(filter(None, (name.first, name.middle)))
    before, found, _ = text.partition(f"{given} {name.last}".strip())
    rest = " ".join([*(before.split() if found else ()), *given.split(), *words[:cut]])  # keeps the Mrs of Mrs Hardy
    surname = " ".join(words[cut:])
    return _heading(surname, f"{given} {name.suffix}", ", ".join(filter(None, (surname, rest, name.suffix))))


def life_dates(birth: int | None, death: int | None) -> str:
    born, died = (year and (str(year) if year > 0 else f"{-year} BC") for year in (birth, death))
    return f"{born}–{died}" if born and died else f"b.\u00a0{born}" if born else f"d.\u00a0{died}" if died else ""


def shortened(references: Iterable[str]) -> str:
    """In natural order, and with runs as ranges: "MS 9–12, MS 20"."""
    runs: list[list[str]] = []
    for reference in sorted(references, key=_natural):
        if runs and _next_after(runs[-1][-1]) == reference:
            runs[-1].append(reference)
        else:
            runs.append([reference])
    texts = [f"{run[0]}–{_numbered(run[-1])[1]}" if len(run) > 1 else run[0] for run in runs]
    return ("; " if any("," in text for text in texts) else ", ").join(texts)


def _citations(source: Records) -> tuple[dict[str, dict[str, Citations]], list[str]]:
    """By person id and role; and the roles, in the order of their columns."""
    cited: dict[str, dict[str, Citations]] = defaultdict(lambda: defaultdict(lambda: Citations(set(), {})))
    roles: list[str] = []
    for at, table in enumerate(source.tables):
        name = table_name(table) if len(source.tables) > 1 else ""
        references, columns = [" ".join(cell.split()) for cell in row_references(table)], set()
        for row, column, id, _ in source.links(at):
            columns.add(column)
            found = cited[id][table.columns[column].header]
            if references[row]:
                found.references.add(references[row])
            else:
                found.rows.setdefault(name, set()).add(table.row_numbers[row])
        roles += (table.columns[column].header for column in sorted(columns))
    return cited, list(dict.fromkeys(roles))


def _short_keys(references: set[str]) -> dict[str, str]:
    """For long references, the key that each begins with in brackets, or else a number."""
    if not references or median(map(len, references)) <= LONG_REFERENCE or not any(" " in one for one in references):
        return {}
    keys = {one: found[1] for one in references if (found := OWN_KEY.fullmatch(one))}
    taken = set(keys.values())
    numbers = (number for number in map(str, count(1)) if number not in taken)
    return keys | dict(zip(sorted(references - keys.keys(), key=_natural), numbers, strict=False))


def _list_of_sources(keys: Mapping[str, str]) -> Iterator[Paragraph]:
    if keys:
        yield Paragraph("heading", [Run("Sources")])
    for reference in sorted(keys, key=lambda one: (_natural(keys[one]), one)):
        text = reference.removeprefix(f"[{keys[reference]}]").strip()
        yield Paragraph("source", [Run(keys[reference], "name"), Run(f" {text}")])


def _cite(found: Citations, keys: Mapping[str, str]) -> str:
    parts = [shortened({keys.get(one, one) for one in found.references})]
    for table, rows in found.rows.items():
        parts.append(f"{table} {'rows' if len(rows) > 1 else 'row'}\u00a0{shortened(map(str, rows))}".lstrip())
    return "; ".join(filter(None, parts))


def _headed(persons: Sequence[PersonRecord]) -> Iterator[tuple[PersonRecord, Heading, str]]:
    """Each with a heading and what follows it. Namesakes whom no dates tell apart are numbered."""
    headed = [(heading_of(one.name, Name(one.first, one.middle, one.last, one.suffix)), _dates(one)) for one in persons]
    bearers, seen = Counter(headed), Counter[tuple[Heading, str]]()
    for person, (heading, dates) in zip(persons, headed, strict=True):
        seen[heading, dates] += 1
        yield person, heading, f" [{seen[heading, dates]}]" * (bearers[heading, dates] > 1) + dates


def _dates(person: PersonRecord) -> str:
    if lived := life_dates(person.born, person.died):
        return f" ({lived})"
    years = dict.fromkeys(str(year) for year in (person.first_year, person.last_year) if year)
    return f" (fl.\u00a0{'–'.join(years)})" if years else ""


def _entry(person: PersonRecord, heading: Heading, dates: str, references: Mapping[str, str]) -> Entry:
    first = [Run(heading.text, "name"), Run(dates)]
    if person.other_names:
        first += [Run(", "), Run("also", "italic"), Run(f" {'; '.join(person.other_names)}")]
    if note := " ".join(person.note.split()):
        first.append(Run(f", {note}"))
    details = []
    if linked := [Run(identifiers.label(one), link=uri) for one in person.identifiers if (uri := identifiers.uri(one))]:
        details.append([run for one in linked for run in (Run(" · "), one)][1:])
    for role, text in references.items():
        if role or details:
            details.append([Run(f"{role}: ", "italic"), Run(text)] if role else [Run(text)])
        else:
            first.append(Run(f": {text}"))
    return Entry(heading, [Paragraph("entry", first), *(Paragraph("detail", runs) for runs in details)])


def _see_references(
    person: PersonRecord, heading: Heading, dates: str, others: Mapping[str, Heading]
) -> Iterator[Entry]:
    target = heading.text + ("" if dates.startswith(" (fl.") else dates)
    for other in dict.fromkeys(others[text] for text in person.other_names):
        if other.order != heading.order:
            runs = [Run(f"{other.text} "), Run("see", "italic"), Run(f" {target}")]
            yield Entry(other, [Paragraph("entry", runs)], heading)


def _in_order(entries: list[Entry]) -> Iterator[Entry]:
    """Without a "see" that would stand right beside its target, under the same surname."""
    entries.sort(key=lambda entry: entry.heading)
    for at, entry in enumerate(entries):
        beside = [one.heading for one in entries[max(0, at - 1) : at + 2]]
        if not (entry.see and entry.see in beside and entry.see.order[1] == entry.heading.order[1]):
            yield entry


def _preface(source: Records, persons: Sequence[PersonRecord], keys: Mapping[str, str]) -> str:
    files = ", ".join(dict.fromkeys(filter(None, (table.file for table in source.tables))))
    dated = any(person.first_year for person in persons)
    sentences = {
        f"{len(persons):,} {'person' if len(persons) == 1 else 'persons'}{f' in {files}' if files else ''}.": True,
        "Where no life dates are known, fl. gives the years of the first and the last mention.": dated,
        "The references are listed in full under Sources, at the end.": keys,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _heading(surname: str, given: str, text: str) -> Heading:
    words = _for_sorting(ARTICLE.sub("", surname) if not surname.islower() else surname)
    letter = words[:1] if words[:1].isalpha() else ""
    characters = "".join(one for one in surname if unicodedata.east_asian_width(one) == "W")  # many sound alike
    return Heading((letter, words, characters, _for_sorting(given)), text)


def _for_sorting(text: str) -> str:
    """Without case, accents or punctuation. A hyphen parts words; an apostrophe does not."""
    return " ".join("".join(map(_letter, unicodedata.normalize("NFC", text))).split())


@cache
def _letter(character: str) -> str:
    """Alphabets with an order of their own keep their letters; other scripts go by their romanisation."""
    if character.isspace() or unicodedata.category(character) == "Pd" or character == ".":
        return " "
    if not character.isalnum():
        return ""
    if unicodedata.name(character, "").startswith(OWN_ALPHABETS):
        return (character if character in "Йй" else unicodedata.normalize("NFD", character)[0]).casefold()
    return "".join(filter(str.isalnum, anyascii(character).lower()))


def _natural(text: str) -> tuple[list[str], str]:
    """Numbers by their value: "MS 9" before "MS 10"."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"([0-9]+)", text.casefold())], text


def _numbered(reference: str) -> tuple[str, str]:
    stem = reference.rstrip("0123456789")
    return stem, reference[len(stem) :]


def _next_after(reference: str) -> str:
    stem, number = _numbered(reference)
    return f"{stem}{int(number) + 1:0{len(number)}}" if 0 < len(number) < 20 else ""

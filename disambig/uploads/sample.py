"""A sample to try: the catalogue of an invented family's letters, typed by several hands over the years.

Each circle of correspondents has its own series and places, so that the row often tells who a short form is.
Two persons share a name, a few share a surname and an initial, and some names have slips. A few later
letters bring a grandson of the same name and some odd notes, so that every queue has something to ask.
"""

import csv
import io
from datetime import date, timedelta
from random import Random

FILE, ROWS = "Halloran letters.csv", 320
HEADERS = ("Reference", "Date", "Series", "Place", "From", "To", "Also mentioned")
CIRCLES = {
    ("Family", ("Cork", "Kinsale")): "Edith Halloran, Robert Halloran, Margaret Halloran, Thomas Sullivan, "
    "Catherine Doyle, William Ashworth, Nora Quinlan",
    ("Shipping", ("Liverpool", "Bremen")): "Richard Halloran, John Whitaker, Friedrich Brandt, Samuel Okafor, "
    "Pieter van der Meer, James Pemberton, Ingrid Lindqvist",
    ("Botany", ("Kew", "Geneva")): "Eleanor Halloran, Jane Whitaker, Hélène Marchand, Arthur Sullivan, "
    "Priya Raman, Joseph Lindley, Clara Hoffmann, Mary Fletcher",
    ("Theatre", ("Dublin", "London")): "Alice Sullivan, George Fairbanks, Beatrice Conway, Oscar Delacroix, "
    "Elizabeth Thornton, Daniel Moreno, Lucy Pemberton",
    ("Estate", ("Galway", "Limerick")): "Patrick O'Connell, Henry Blackwood, Daniela Moreno, Michael Brennan, "
    "Frances Kavanagh, Charles Whitfield, Mary Fletcher",
}
FULL = {"{first} {last}": 50, "{last}, {first}": 22, "{capitals} {first}": 3}
SHORT = {"{initial}. {last}": 12, "{last}, {initial}.": 4, "{last}": 4, "{first}": 3}
AROUND = {"{}": 80, "{} (copy)": 4, "[{}]": 4, "{} (enclosed)": 4, "{}?": 2}
BETWEEN = ("; ", "; ", "; ", " / ", " / ")
ODD = {
    "Margaret Halloran": ("Peggy Halloran", "Mrs Margaret Halloran"),
    "William Ashworth": ("Wm. Ashworth", "Bill Ashworth", "Rev. William Ashworth"),
    "Catherine Doyle": ("Katherine Doyle", "Kate Doyle"),
    "Friedrich Brandt": ("Friedrich Brand", "Capt. Friedrich Brandt"),
    "Hélène Marchand": ("Helene Marchand", "Mme Hélène Marchand"),
    "Arthur Sullivan": ("Dr Arthur Sullivan", "Arthur Sulivan"),
    "Clara Hoffmann": ("Clara Hofmann", "Klara Hoffmann"),
    "Elizabeth Thornton": ("Elisabeth Thornton", "Lizzie Thornton", "Elizabeth Thorton"),
    "Charles Whitfield": ("Charles Whitfeild", "Sir Charles Whitfield"),
    "Frances Kavanagh": ("Francis Kavanagh", "Frances Cavanagh"),
}
LATER = (
    ("1958-01-10", "Regiment", "Aldershot", "Maeve Costello", "John Whitaker", "photograph marked Dunmore"),
    ("1958-02-11", "Regiment", "Aldershot", "John Whitaker", "Maeve Costello", ""),
    ("1959-03-12", "Regiment", "Aldershot", "Costello, Maeve", "John Whitaker", "thanks for the Bramley cuttings"),
    ("1959-04-13", "Regiment", "Aldershot", "Whitaker, John", "Maeve Costello", "Ren\ufffde Dubois"),
    ("1960-05-14", "Regiment", "Aldershot", "Maeve Costello", "John Whitaker", ""),
    ("1960-06-15", "Regiment", "Aldershot", "John Whitaker", "Maeve Costello", "the late Mr Costello"),
)


def sample_csv() -> bytes:
    """The same each time."""
    random, text = Random(1), io.StringIO()
    days = sorted(date(1896, 1, 1) + timedelta(random.randrange(9000)) for _ in range(ROWS))
    letters = [*((day, *_letter(random)) for day in days), *LATER]
    csv.writer(text).writerows([HEADERS, *((f"HAL/{at:04}", *letter) for at, letter in enumerate(letters, 1))])
    return text.getvalue().encode()


def _letter(random: Random) -> tuple[str, ...]:
    (series, places), names = random.choice(list(CIRCLES.items()))
    sender, recipient, *others = (_written(random, name) for name in random.sample(names.split(", "), 5))
    if random.random() < 0.06:  # a loose sheet, with nothing around the name to go by
        return "", "", _written(random, random.choice(names.split(", ")), SHORT), "", ""
    noted = (_pick(random, AROUND).format(name) for name in others[: random.choice((0, 1, 1, 2, 3))])
    return series, random.choice(places), sender, recipient, random.choice(BETWEEN).join(noted)


def _written(random: Random, name: str, forms: dict[str, int] = FULL | SHORT) -> str:
    if name in ODD and random.random() < 0.2:
        return random.choice(ODD[name])
    first, _, last = name.partition(" ")
    return _pick(random, forms).format(first=first, last=last, initial=first[0], capitals=last.upper())


def _pick(random: Random, weights: dict[str, int]) -> str:
    return random.choices(list(weights), list(weights.values()))[0]

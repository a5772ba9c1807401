"""Random edits of a tracker between two uploads, by someone who knows which row is which."""

from itertools import count
from typing import NamedTuple

NAMES = ["John Smith", "Jane Smith", "J. Smith", "J. Smith", "Mary Jones", "Peter Brown", "Paul Brown", "P. Brown"]
SHAPES = {
    "with a key": ["Ticket", "Subject", "Status", "Owner"],
    "with running numbers": ["No", "Subject", "Status", "Owner"],
    "without a key": ["Subject", "Status", "Owner"],
    "with many twins": ["Status", "Owner"],
    "a plain list": ["Owner"],
}


class Line(NamedTuple):
    id: int
    cells: dict


class Tracker:
    def __init__(self, random, shape, size):
        self.random, self.header, self.ids, self.bin = random, list(SHAPES[shape]), count(1), []
        self.lines = [self._fresh() for _ in range(size)]

    def rows(self):
        numbered = (line.cells | {"No": str(at)} for at, line in enumerate(self.lines, 1))
        return [tuple(cells[column] for column in self.header) for cells in numbered]

    def change(self):
        edits = [self.shuffle, self.insert, self.duplicate, self.edit, self.extend, self.delete, self.restore]
        for edit in self.random.choices(edits, k=self.random.randint(1, 5)):
            edit()

    def shuffle(self):
        self.random.shuffle(self.lines)

    def insert(self, line=None):
        self.lines.insert(self.random.randint(0, len(self.lines)), line or self._fresh())

    def duplicate(self):
        self.insert(Line(next(self.ids), self.random.choice(self.lines).cells))

    def edit(self):
        column = self.random.choice(["Subject", "Status"])
        self._set(column, lambda _: self._fresh().cells[column])

    def extend(self):
        self._set("Owner", lambda cell: f"Ann Lee; {cell}")

    def delete(self):
        self.bin.append(self.lines.pop(self.random.randrange(len(self.lines))))

    def restore(self):
        if self.bin:
            self.insert(self.bin.pop())

    def _set(self, column, rewrite):
        at = self.random.randrange(len(self.lines))
        id, cells = self.lines[at]
        self.lines[at] = Line(id, cells | {column: rewrite(cells[column])})

    def _fresh(self):
        id, choice = next(self.ids), self.random.choice
        subject = "".join(self.random.choices("bcdfgkxz", k=9))
        return Line(
            id, {"Ticket": f"T-{id}", "Subject": subject, "Status": choice(["open", "done"]), "Owner": choice(NAMES)}
        )

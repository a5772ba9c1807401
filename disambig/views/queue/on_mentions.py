"""The card of a question about a span of a cell: an ambiguous mention, a doubtful one, or leftover text."""

from dataclasses import asdict, dataclass
from typing import Any

from disambig.models import Column, Generation, Mention, Person, Question
from disambig.store.lookups import with_rows
from disambig.views.queue.offers import Offer, offers
from disambig.views.queue.options import DIGITS, Option, likeliest


@dataclass(frozen=True)
class MentionCard:
    question: Question
    mention: Mention | None  # leftover text has none
    columns: list[Column]  # of its table
    options: list[Option]
    offers: list[Offer]

    @property
    def kind(self) -> str:
        """One of whom, unread, doubtful and garbled."""
        kind: str = self.question.data.get("kind", "whom")
        return "doubtful" if kind == "garbled" and not self.person else kind

    @property
    def place(self) -> Any:
        """Whichever has the row, the column and the span as they are now."""
        return self.mention or self.question

    @property
    def cell(self) -> str:
        return str(self.place.row.cells[self.place.column.position])

    @property
    def text(self) -> str:
        return str(self.mention.group.text if self.mention else self.question.data["text"])

    @property
    def person(self) -> Person | None:
        return self.mention.group.person if self.mention else None

    @property
    def further(self) -> int:
        """How many candidates only a search reaches."""
        return max(0, len(self.question.data.get("candidates", ())) - DIGITS)

    @property
    def shown(self) -> dict[str, Any]:
        return {
            "question": self.question.key,
            "queue": self.question.queue,
            "span": [self.place.row.key, self.place.column.key, self.place.start, self.place.end],
            "text": self.text,
            "ref": self.mention.ref if self.mention else "",
            "parts": list(self.mention.group.name) if self.mention else [],
            "persons": [self.person.key] if self.person else [],
            "candidates": [[one.person.key, one.probability] for one in self.options],
            "probability": self.question.data.get("probability"),  # that a doubtful find is no person
            "scopes": [asdict(one.scope) for one in self.offers],
        }


def mention_card(generation: Generation, question: Question) -> MentionCard:
    assert question.row
    columns = list(Column.objects.filter(table=question.row.table_id))
    if question.mention_id is None:
        return MentionCard(question, None, columns, [], [])
    (mention,) = with_rows([question.mention_id]).values()
    options = likeliest(generation, question.data.get("candidates", ()))
    return MentionCard(question, mention, columns, options, offers(generation, mention, columns))

"""All that a question shows and offers. A card's `shown` is enough to answer it, even after another run."""

from dataclasses import asdict, dataclass
from typing import Any

from disambig.models import Generation, Mention, Person, Question
from disambig.store import Refused, with_rows
from disambig.store.cells import Cells
from disambig.views.queue.offers import Offer, digest, offers
from disambig.views.queue.on_persons import ColumnCard, PairCard, SplitCard, column_card, pair_card, split_card
from disambig.views.queue.options import DIGITS, Option, likeliest, search

UNASKED = "mention"  # in place of a queue


@dataclass(frozen=True)
class MentionCard:
    """About a span of a cell: an ambiguous mention, a doubtful one, or leftover text."""

    question: Question
    mention: Mention | None  # leftover text has none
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
    def name(self) -> str:
        """The text, or all of a name that is spread over columns."""
        return self.mention.group.whole if self.mention else self.text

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
            "scopes": [one.scope and asdict(one.scope) for one in self.offers],
            "like": digest(self.question),
        }


Card = MentionCard | PairCard | SplitCard | ColumnCard


def card_for(generation: Generation, question: Question) -> Card:
    question = Question.objects.select_related("row", "column__table", "person", "other").get(pk=question.pk)
    if question.queue == Question.Queue.DUPLICATES:
        return pair_card(generation, question)
    if question.queue == Question.Queue.NAMESAKES:
        return split_card(generation, question) if question.person else column_card(generation, question)
    return _mention_card(generation, question)


def card_on_mention(generation: Generation, ref: str) -> MentionCard | None:
    """For a mention that an expert wants to change, though nobody asked."""
    try:
        ((cell, found),) = Cells(generation).by_ref([ref])
    except Refused:
        return None
    asked = Question.objects.filter(mention=found.id, queue=Question.Queue.AMBIGUOUS).first()
    question = Question(queue=UNASKED, mention_id=found.id, row_id=cell.row_id, column_id=cell.column_id)
    question.data = asked.data if asked else {"text": found.text}
    return _mention_card(generation, question)


def _mention_card(generation: Generation, question: Question) -> MentionCard:
    mention = with_rows([question.mention_id])[question.mention_id] if question.mention_id else None
    options = likeliest(generation, question.data.get("candidates", ()))
    if mention and not options and question.queue == UNASKED:
        options = search(generation, mention.group.last or mention.group.first)
    return MentionCard(question, mention, options, offers(generation, question, mention))

"""All that a question shows and offers. A card's `shown` is enough to answer it, even after another run."""

from disambig.models import Generation, Question
from disambig.store import Refused
from disambig.store.deciding.cells import resolve
from disambig.views.queue.on_mentions import MentionCard, mention_card
from disambig.views.queue.on_persons import PairCard, SplitCard, pair_card, split_card

Card = MentionCard | PairCard | SplitCard
UNASKED = "mention"  # in place of a queue


def card_for(generation: Generation, question: Question) -> Card:
    question = Question.objects.select_related("row", "column__table", "person", "other").get(pk=question.pk)
    if question.queue == Question.Queue.DUPLICATES:
        return pair_card(generation, question)
    if question.queue == Question.Queue.NAMESAKES:
        return split_card(generation, question)
    return mention_card(generation, question)


def card_on_mention(generation: Generation, ref: str) -> MentionCard | None:
    """For a mention that an expert wants to change, though nobody asked."""
    try:
        ((anchor, cell, found),) = resolve(generation, [ref])
    except Refused:
        return None
    asked = Question.objects.filter(mention=found.id, queue=Question.Queue.AMBIGUOUS).first()
    question = Question(queue=UNASKED, mention_id=found.id, row_id=cell.row_id, column_id=cell.column_id)
    question.data = asked.data if asked else {"text": anchor.text}
    return mention_card(generation, question)

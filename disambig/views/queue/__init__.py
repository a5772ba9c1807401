"""What to ask next, what a question shows and offers, and the decision that an answer makes."""

from disambig.views.queue.answers import Answer, Choice, answer
from disambig.views.queue.cards import Card, card_for, card_on_mention
from disambig.views.queue.claims import hand_out
from disambig.views.queue.selection import DEFERRED, Selection

__all__ = ["DEFERRED", "Answer", "Card", "Choice", "Selection", "answer", "card_for", "card_on_mention", "hand_out"]

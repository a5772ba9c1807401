"""What to ask next, what a question shows and offers, and the decision that an answer makes."""

from disambig.questions.answers import Answer, Choice, answer
from disambig.questions.cards import Card, card_for, card_on_mention
from disambig.questions.claims import hand_out
from disambig.questions.selection import DEFERRED, Selection

__all__ = ["DEFERRED", "Answer", "Card", "Choice", "Selection", "answer", "card_for", "card_on_mention", "hand_out"]

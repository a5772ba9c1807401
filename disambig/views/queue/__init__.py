"""The Questions tab: which question is next, what its card shows and offers, and the decision that an answer makes."""

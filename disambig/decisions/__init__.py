"""What experts have decided, and what that makes of a proposal. Nothing here needs a database.

decided = resolve(log)
placed = place(decided, places)
index = apply(tables, propose(tables, placed.constraints), placed)
"""

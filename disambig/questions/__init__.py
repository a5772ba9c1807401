"""What to ask the expert, and in which order. Nothing here needs a database."""

"""The tags that the templates load."""

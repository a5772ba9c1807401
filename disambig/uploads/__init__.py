"""The way in through the browser: uploads, their preview, new versions of a table, and lists of people."""

from disambig.uploads.uploads import add, choose, discard, open_uploads, receive

__all__ = ["add", "choose", "discard", "open_uploads", "receive"]

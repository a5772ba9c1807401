"""Logs that say what failed and where, and hold no cell text and no token.

Those could hide in a message's arguments, a request's path or an exception's text, so all three are left out.
"""

import logging
import traceback
from typing import Any

from django.db import OperationalError


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {_message(record)}"
        return "\n".join([line, *_trace(record.exc_info[1] if record.exc_info else None)])


def _message(record: logging.LogRecord) -> str:
    if hasattr(record, "status_code"):
        match = getattr(getattr(record, "request", None), "resolver_match", None)
        return f"{record.status_code} at {f'/{match.route}' if match else 'an unknown address'}"
    if not isinstance(record.msg, str):
        return type(record.msg).__name__
    if record.args and isinstance(record.args, tuple):
        return record.msg % tuple(map(_number, record.args))
    return record.msg


def _number(argument: Any) -> float | str:
    return argument if isinstance(argument, int | float) else "…"


def _trace(error: BaseException | None) -> list[str]:
    if error is None:
        return []
    frames = "".join(traceback.format_tb(error.__traceback__)).splitlines()
    return [*_trace(error.__cause__), *frames, describe(error)]


def describe(error: BaseException) -> str:
    """An exception's kind, with its text only where that comes from the system and not from the data."""
    if isinstance(error, OSError) and error.strerror:
        return f"{type(error).__name__}: {error.strerror}"
    if isinstance(error, OperationalError):
        return f"{type(error).__name__}: {error}".splitlines()[0]
    return type(error).__name__

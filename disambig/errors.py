"""The errors that users are told the cause of."""

import errno


class InputError(Exception):
    """Bad input. The message names the cause in one line, in words meant for the user."""


def is_disk_full(error: BaseException | None) -> bool:
    """Whether an error of the system or of either database says so."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error and error.__cause__
    return getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL" or getattr(cause, "sqlstate", "") == "53100"

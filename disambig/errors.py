class InputError(Exception):
    """Bad input. The message names the cause in one line, in words meant for the user."""

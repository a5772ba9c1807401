"""A cell's value as the user sees it. No digit is rounded away, and dates are written year first."""

import re
from collections.abc import Iterable
from datetime import datetime, time, timedelta

from python_calamine import CellError

BUILT_IN_FORMATS = {2: "0.00", 4: "#,##0.00", 9: "0%", 10: "0.00%"}
DIGIT_PATTERN = re.compile(r'(?:0|[- ()/]|\\.|"[^"]*")*0(?:[- ()/]|\\.|"[^"]*")*')  # 0000, 000-00, "T-"0000
PATTERN_PIECE = re.compile(r'\\(.)|"([^"]*)"|(.)')
DECIMALS = re.compile(r"(?:#,##)?0(?:\.(0+))? ?(%)?")


def heeded_formats(codes: dict[int, str], styles: Iterable[int]) -> dict[int, str]:
    """The number formats that matter, by style. `styles` gives each style's key in `codes`."""
    codes = BUILT_IN_FORMATS | codes
    return {style: codes[key] for style, key in enumerate(styles) if changes_number(codes.get(key, ""))}


def changes_number(code: str) -> bool:
    """Whether `shown` heeds this number format."""
    return (
        code not in ("0", "#,##0")
        and len(code) < 100
        and bool(DIGIT_PATTERN.fullmatch(code) or DECIMALS.fullmatch(code))
    )


def shown(value: object, code: str = "") -> str:
    match value:
        case str():
            return value.replace("\0", "")
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, code)
        case datetime():
            return f"{value.date()} {shown(value.time())}".removesuffix(" 00:00")
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(abs(round(value.total_seconds())), 60)
            return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case CellError():
            return value.value
    return str(value)


def _number(value: float, code: str) -> str:
    if code and (decimals := DECIMALS.fullmatch(code)):
        plain = _number(value * 100 if decimals[2] else value, "")
        whole, _, fraction = plain.partition(".")
        padded = f"{whole}.{fraction.ljust(len(decimals[1]), '0')}" if decimals[1] and "e" not in plain else plain
        return padded + (decimals[2] or "")
    plain = str(int(value)) if abs(value) < 1e18 and value == int(value) else f"{value:.15g}"
    return _in_pattern(plain, code) if code and plain.isdigit() else plain


def _in_pattern(digits: str, code: str) -> str:
    pieces = PATTERN_PIECE.findall(code)
    places = sum(sign == "0" for *_, sign in pieces)
    digits = digits.zfill(places)
    first = len(digits) - places + 1  # the first place takes the digits that are over
    fillings = iter([digits[:first], *digits[first:]])
    return "".join(next(fillings) if sign == "0" else escaped + quoted + sign for escaped, quoted, sign in pieces)

"""A cell's value as the user sees it. No digit is rounded away, and dates are written year first."""

import re
from collections.abc import Iterable
from datetime import datetime, time, timedelta
from itertools import takewhile

from python_calamine import CellError

BUILT_IN_FORMATS = {2: "0.00", 4: "#,##0.00", 9: "0%", 10: "0.00%"}
DIGIT_PATTERN = re.compile(r'(?:0|[- ()/]|\\.|"[^"]*")*0(?:[- ()/]|\\.|"[^"]*")*')  # 0000, 000-00, "T-"0000
PATTERN_PIECE = re.compile(r'\\(.)|"([^"]*)"|(.)')
FORMAT_PIECE = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|.')
DECORATION = re.compile(r"[_*].|\[(\$-[\w-]+|[A-Za-z]{3,} ?\d*)\]")
DECIMALS = re.compile(r"0(?:\.(0+))? ?(%)?")


def heeded_formats(codes: dict[int, str], styles: Iterable[int]) -> dict[int, str]:
    """The number formats that matter, by style. `styles` gives each style's key in `codes`."""
    plain = {key: _heeded(code) for key, code in (BUILT_IN_FORMATS | codes).items()}
    return {style: plain[key] for style, key in enumerate(styles) if plain.get(key)}


def _heeded(code: str) -> str:
    """The format for positive numbers without its language, colour and padding, or nothing if `shown` ignores it."""
    pieces = takewhile(";".__ne__, FORMAT_PIECE.findall(code[:100]))
    code = "".join(piece for piece in pieces if not DECORATION.fullmatch(piece)).removeprefix("#,##").lstrip("#")
    return code if code != "0" and (DIGIT_PATTERN.fullmatch(code) or DECIMALS.fullmatch(code)) else ""


def format_like(text: str, value: float) -> str:
    """The format that shows the value as this text, which ods stores beside it in the language of its author."""
    digits, percent = re.sub(r"[^0-9]", "", text), "%" * text.endswith("%")
    if not digits or len(text) > 50:
        return ""
    size = abs(value) * (100 if percent else 1)
    # "1.234" may be a little over one, or over a thousand.
    if (end := re.search(r"[.,](\d+)\s?%?$", text)) and abs(int(digits) - size * 10 ** len(end[1])) < 1:
        return f"0.{'0' * len(end[1])}{percent}"
    if percent or int(digits) != size:
        return "0%" * bool(percent)
    is_pattern = digits[0] == "0" != digits or re.search(r"\d[-/)]|[^\W\d]-?\d", text)
    return _heeded("".join("0" if sign.isdigit() else "\\" + sign for sign in text.lstrip("-"))) if is_pattern else ""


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
    digits = plain.removeprefix("-")
    return "-" * (value < 0) + _in_pattern(digits, code) if code and digits.isdigit() else plain


def _in_pattern(digits: str, code: str) -> str:
    pieces = PATTERN_PIECE.findall(code)
    places = sum(sign == "0" for *_, sign in pieces)
    digits = digits.zfill(places)
    first = len(digits) - places + 1  # the first place takes the digits that are over
    fillings = iter([digits[:first], *digits[first:]])
    return "".join(next(fillings) if sign == "0" else escaped + quoted + sign for escaped, quoted, sign in pieces)

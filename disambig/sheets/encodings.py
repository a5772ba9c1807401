"""The encoding of a text file."""

import codecs
import io
import re
from itertools import filterfalse, islice

from disambig.errors import InputError

UNICODE = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"
ALPHABETS = "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 mac_roman iso8859-2 koi8-r"
EAST_ASIAN = "gb18030 big5 cp932 cp949 euc-jp"
PRIOR = {"cp1252": 2.5, "mac-roman": 1.5}  # more files are Western European than anything else
SAMPLE_LINES = 5000
PLAIN_WORDS = 3  # enough to show that the letters around the accents are Latin
WORD = re.compile(rb"[@-\xff]+")  # these bytes also serve as the second half of an East Asian sign


def detect(data: bytes) -> list[str]:
    """The encodings that the text may be in, the likeliest first. `benchmarks/decoding.py` measures this call."""
    if b"\0" not in data and (data.isascii() or _is_mostly_utf_8(data)):
        return ["utf-8"]

    import chardet

    sample = data if b"\0" in data else _accented_words(data)  # UTF-16 is full of zeros, and has no such words
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample),
        prefer_superset=True,
        include_encodings=f"ascii {UNICODE} {ALPHABETS} {EAST_ASIAN}".split(),
    )
    odds = [(codec(guess["encoding"]), guess["confidence"]) for guess in guesses if guess["encoding"]]
    if not odds:
        raise InputError("this is neither text nor a workbook (xlsx, xls, xlsb or ods), or it is damaged.")
    return [encoding for encoding, _ in sorted(odds, key=lambda pair: -pair[1] * PRIOR.get(pair[0], 1))]


def on_error(encoding: str) -> str:
    """The error handler to decode with. A stray byte in UTF-8 was most likely pasted in from a Western file."""
    return "cp1252" if encoding == "utf-8" else "replace"


def codec(encoding: str) -> str:
    """Python's name for an encoding."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"{encoding!r} is not a known encoding. Try utf-8, cp1252 or utf-16.") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def readings(data: bytes, most: int, shown: int) -> list[tuple[str, list[str]]]:
    """The likeliest encodings that read the text differently, each with a few accented cells. None for Unicode."""
    encodings = detect(data)
    if encodings[0].startswith("utf"):
        return []
    lines = b"\n".join(_accented_lines(data))[:100_000]
    texts: dict[str, str] = {}
    for encoding in encodings:
        texts.setdefault(lines.decode(encoding, "replace"), encoding)
    return [(encoding, _accented_cells(text)[:shown]) for text, encoding in islice(texts.items(), most)]


def around_accent(cell: str) -> str:
    at = next(at for at, character in enumerate(cell) if not character.isascii())
    return cell[max(0, at - 20) : at + 20].strip()


def _is_mostly_utf_8(data: bytes) -> bool:
    """Other encodings seldom give a valid sequence by chance, but chardet rules UTF-8 out for one stray byte."""
    sample = b"".join(_accented_lines(data))
    text = sample.decode(errors="ignore")
    accents, stray_bytes = len(text) - len(text.encode("ascii", "ignore")), len(sample) - len(text.encode())
    return accents >= 2 * stray_bytes


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cp1252", _as_cp1252)


def _accented_lines(data: bytes) -> list[bytes]:
    return list(islice(filterfalse(bytes.isascii, io.BytesIO(data)), SAMPLE_LINES))


def _accented_words(data: bytes) -> bytes:
    """Each word that tells encodings apart, once. In a whole list they drown in plain words and repeats."""
    words = dict.fromkeys(word for line in _accented_lines(data) for word in WORD.findall(line))
    return b"\n".join([*filterfalse(bytes.isascii, words), *islice(filter(bytes.isascii, words), PLAIN_WORDS)])


def _accented_cells(text: str) -> list[str]:
    """Short ones first, which are likelier to be names."""
    cells = dict.fromkeys(filterfalse(str.isascii, re.split(r'[\r\n\t;|"]|,(?! )', text)))
    return list(dict.fromkeys(map(around_accent, sorted(cells, key=lambda cell: len(cell) > 40))))

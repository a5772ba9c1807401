"""E-mail addresses and handles: the only trace of someone, or written beside a name."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from disambig.engine.lexicon import fold, headings, is_given_name, is_ordinary_word
from disambig.engine.mentions.asides import is_beside
from disambig.engine.mentions.found import Form, Found
from disambig.engine.mentions.tokens import camel_words
from disambig.engine.names import Name

_ADDRESS = re.compile(r"(?<![\w.+%-])(?:\w[\w.+%'-]{0,63}@[\w-]+(?:\.[\w-]+)*|@[^\W\d][\w.-]{0,40}\w)")
_OWNER = re.compile(r" \(([^()@]{3,60})\)")  # "al@example.org (Ann Lee)"
_HANDLE = re.compile(r"[a-z][a-z._-]{3,30}\d{1,4}")
_BOT = re.compile(r"\bbot\W{0,5}$", re.IGNORECASE)
_NOBODY = frozenset({"nobody", "note", "organisation", "legal_form", "function", "cue"})


@dataclass(frozen=True)
class AddressReader:
    find: Callable[[str], list[Found]]  # the names of a text without addresses
    read_name: Callable[[str], Name]

    def read(self, text: str) -> list[Found]:
        found: list[Found] = []
        at = 0
        for match in _ADDRESS.finditer(text):
            before = text[at : match.start()].removesuffix("mailto:")
            bracketed = before.rstrip().endswith(("<", "("))
            names = self._display_name(before) if bracketed else self.find(before)
            found += (name.moved(at) for name in names)
            at = match.end()
            if (
                names
                and is_beside(names[-1], before, len(before))
                and (bracketed or "," not in before[names[-1].end :])
            ):
                found[-1] = found[-1]._replace(address=match[0])
            elif (after := _OWNER.match(text, at)) and (owner := self._full_name(after[1])):
                found.append(owner._replace(address=match[0]).moved(after.start(1)))
                at = after.end()
            elif not _BOT.search(before):
                found += (name._replace(address=match[0]).moved(match.start()) for name in self._handle(match[0]))
        return found + [name.moved(at) for name in self.find(text[at:])]

    def bare_handle(self, text: str) -> list[Found]:
        """Only digits tell "jsmith42" from a word."""
        if not _HANDLE.fullmatch(text) or is_ordinary_word(text):
            return []
        return [name._replace(address=text) for name in self._handle(text)]

    def _full_name(self, text: str) -> Found | None:
        names = self.find(text)
        return names[0] if len(names) == 1 and is_given_name(names[0].name.first) and names[0].name.last else None

    def _display_name(self, text: str) -> list[Found]:
        """Whatever stands before "<address>" names its owner, however little it looks like a name."""
        shown = text.rstrip(" \"'([<>,:?").lstrip(" ,>)\"'[{<")
        found = [name for name in self.find(shown) if name.form is not Form.LEFTOVER]
        words = shown.split()
        whole = found and found[-1].form is not Form.LONE and (len(words) > 1 or shown.isalpha())
        if len(words) == 1 and not whole and "," not in shown:
            found = self._handle(shown)
        elif 1 < len(words) < 5 and "(" not in shown and not any(map(_names_nobody, words)):
            cut_short = len(found) == 1 and found[0].end < len(shown) - 1 and not found[0].name.suffix
            if cut_short or not whole:
                found = [Found(0, len(shown), self.read_name(shown), Form.FIXED)]
        return [name.moved(text.find(shown)) for name in found]

    def _handle(self, handle: str) -> list[Found]:
        """The name that a handle or an address spells, unless it is a desk's or a machine's."""
        local = handle.lstrip("@").partition("@")[0].partition("+")[0][:100]
        words = re.findall(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", local)
        if len(words) == 1:
            words = [word for part in words[0].split("-") for word in camel_words(part)]
        if all(map(_names_nobody, words)) or _names_nobody(local) or _BOT.search(local):
            return []
        return [Found(0, len(handle), self.read_name(" ".join(words)), Form.FIXED)]


def _names_nobody(word: str) -> bool:
    return bool(headings().get(fold(word), frozenset()) & _NOBODY) and not is_given_name(word)

"""Name finders for the baseline, in place of the paper's OpenNLP model, which needs Java.

Like that model, a finder is given a memory: the tokens of its earlier finds.
"""

import re
from collections.abc import Callable, Iterator, Set
from functools import cache
from importlib import import_module
from itertools import dropwhile
from statistics import fmean
from typing import Any, NamedTuple

from disambig.engine.lexicon import given_name_share, is_given_name, is_ordinary_word, is_surname, surname_share
from disambig.errors import InputError

TOKEN = re.compile(r"\w+(?:['’-]\w+)*")
NER_MODEL = "dslim/bert-base-NER"
KNOWN, UNKNOWN = 0.9, 0.4  # the built-in finder's probability for a token


class Find(NamedTuple):
    tokens: tuple[str, ...]
    probability: float


Finder = Callable[[str, Set[str]], Iterator[Find]]


def is_first_name(word: str) -> bool:
    """The gazetteer. Many surnames are someone's given name too, so a word must be more common as that."""
    return given_name_share(word) > surname_share(word)


def runs(text: str, wanted: Callable[[str], bool]) -> Iterator[list[re.Match[str]]]:
    """Wanted tokens with nothing but spaces between them."""
    run: list[re.Match[str]] = []
    for token in TOKEN.finditer(text):
        if wanted(token[0]):
            if run and text[run[-1].end() : token.start()].strip(" "):
                yield run
                run = []
            run.append(token)
    if run:
        yield run


def capitalised_runs(text: str, memory: Set[str]) -> Iterator[Find]:
    """An ordinary word does not open a name, unless it is a given name or is remembered."""

    def is_prose(token: str) -> bool:
        return token not in memory and is_ordinary_word(token) and not is_given_name(token)

    def probability(token: str) -> float:
        return KNOWN if token in memory or is_given_name(token) or is_surname(token) else UNKNOWN

    for run in runs(text, lambda token: token[0].isupper()):
        if tokens := tuple(dropwhile(is_prose, (token[0] for token in run))):
            yield Find(tokens, fmean(map(probability, tokens)))


def ner_finder(model: str = NER_MODEL) -> Finder:
    """A pretrained model, by its name on the Hugging Face hub or its folder."""
    try:
        import_module("torch")
        transformers = import_module("transformers")
    except ImportError as error:
        raise InputError("the NER finder needs the extra [ner]: pip install '.[ner]'") from error
    try:
        entities = transformers.pipeline("ner", model=model, aggregation_strategy="first", stride=32)
    except (OSError, ValueError) as error:
        raise InputError(f"the NER model {model} cannot be loaded: {error}") from error
    return entity_finder(cache(entities))


def entity_finder(entities: Callable[[str], list[dict[str, Any]]]) -> Finder:
    """Persons, and other entities whose tokens are all remembered as a person's."""

    def find(text: str, memory: Set[str]) -> Iterator[Find]:
        for entity in entities(text):
            tokens = tuple(TOKEN.findall(text[entity["start"] : entity["end"]]))
            if tokens and (entity["entity_group"] in ("PER", "PERSON") or memory >= set(tokens)):
                yield Find(tokens, float(entity["score"]))

    return find

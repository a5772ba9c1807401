"""The two-stage ART strategy for telling namesakes apart (SIGHAN 2010), as published.

A document's Boolean features are its nouns, verbs, adjectives and adverbs. ART1 sorts the documents of a name into
categories, and single link merges those.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from disambig.engine.baseline import NO_CONSTRAINTS, Switches, baseline
from disambig.engine.constraints import Constraints
from disambig.engine.names import Ints
from disambig.engine.namesakes.art1 import art1
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.table import Role, Table

HAN = "㐀-䶿一-鿿"
HAN_RUN = re.compile(f"[{HAN}]+")
OTHER_WORD = re.compile(rf"[^\W\d_{HAN}]{{2,}}")
CONTENT_TAGS = ("n", "v", "a", "d")
# English needs no tagger: the four wanted classes are its open ones, and the closed ones can be listed.
STOP_WORDS = frozenset(
    """
    an the this that these those each every either neither some any no all both few many much more most other another
    such me my mine we us our ours you your yours he him his she her hers it its they them their theirs myself
    ourselves yourself himself herself itself themselves who whom whose which what when where why how anyone anything
    someone something everyone everything nobody nothing about above across after against along among around as at
    before behind below beside between beyond by despite down during except for from in inside into near of off on onto
    out outside over per since through throughout to toward towards under until up upon via with within without and or
    but nor so yet if because although though unless while whereas whether than am is are was were be been being have
    has had having do does did can could may might must shall should will would ll re ve not also very too just only
    then there here one two three four five six seven eight nine ten hundred thousand million
    是 有 没有 无 不 也 都 就 还 又 很 更 最 已 已经 将 曾 会 能 要 可 可以 应 到 去 来 说 让 使 为 进行 才 只 再 便 却
    """.split()  # noqa: SIM905 (a list would take a line a word)
)
VIGILANCE = 0.75
COSINE = 0.2
BLOCK = 256  # rows compared with all the others at a time, which bounds the memory


def tagged(text: str) -> list[tuple[str, str]]:
    """Chinese words with their parts of speech. The dictionary is loaded only where Chinese occurs."""
    words: list[tuple[str, str]] = import_module("rjieba").tag(text)
    return words


def content_words(text: str) -> Iterator[str]:
    chinese = (word for run in HAN_RUN.findall(text) for word, tag in tagged(run) if tag.startswith(CONTENT_TAGS))
    return (word for word in (*OTHER_WORD.findall(text.casefold()), *chinese) if word not in STOP_WORDS)


def document(table: Table, row: int) -> str:
    return "\n".join(column.cells[row] for column in table.columns if column.role is not Role.IGNORED)


def features(documents: Iterable[str], name: str) -> sparse.csr_array:
    """A row for each document. The name is left out, since they all hold it."""
    own = set(content_words(name))
    numbers: dict[str, int] = {}
    columns, ends = [], [0]
    for text in documents:
        words = dict.fromkeys(content_words(text.replace(name, " ") if HAN_RUN.fullmatch(name) else text))
        columns += [numbers.setdefault(word, len(numbers)) for word in words if word not in own]
        ends.append(len(columns))
    return sparse.csr_array((np.ones(len(columns)), columns, ends), shape=(len(ends) - 1, len(numbers)))


def two_stages(rows: sparse.csr_array, vigilance: float = VIGILANCE, cosine: float = COSINE) -> Ints:
    return single_link(rows, cosine, art1(rows, vigilance))


def single_link(rows: sparse.csr_array, cosine: float = COSINE, clusters: Ints | None = None) -> Ints:
    """Merge two clusters whenever a row of one is this close to a row of the other. Rows start alone by default."""
    count = rows.shape[0]
    labels = np.arange(count, dtype=np.int32) if clusters is None else clusters
    sizes = np.diff(rows.indptr).astype(np.float64)
    for start in range(0, count, BLOCK):
        shared = (rows[start : start + BLOCK] @ rows.T).tocoo()
        one, other = shared.row + start, shared.col
        near = shared.data >= cosine * np.sqrt(sizes[one] * sizes[other]) - 1e-9
        edges = sparse.coo_array((shared.data[near], (labels[one[near]], labels[other[near]])), shape=(count, count))
        labels = connected_components(edges, directed=False)[1][labels]
    return labels


def paper(
    tables: Sequence[Table], constraints: Constraints = NO_CONSTRAINTS, switches: Switches | None = None
) -> Proposal:
    """`--method paper`: the baseline, followed by the two stages on each person's rows.

    The largest cluster stays the person whom ambiguous mentions name. Whom an expert has decided on is not split.
    """
    proposal = baseline(tables, constraints, switches)
    places = list(zip(proposal.mentions.table.tolist(), proposal.mentions.row.tolist(), strict=True))
    members = defaultdict(list)
    for mention, owner in enumerate(proposal.person.tolist()):
        if owner != AMBIGUOUS and not proposal.persons[owner].id:
            members[owner].append(mention)
    persons, person = list(proposal.persons), proposal.person.copy()
    for owner, mentions in members.items():
        rows = list(dict.fromkeys(places[mention] for mention in mentions))
        if len(rows) > 1:
            documents = (document(tables[table], row) for table, row in rows)
            clusters = two_stages(features(documents, persons[owner].display)).tolist()
            largest, *others = (cluster for cluster, _ in Counter(clusters).most_common())
            position = {largest: owner} | {cluster: len(persons) + n for n, cluster in enumerate(others)}
            persons += [persons[owner]] * len(others)
            cluster_of = dict(zip(rows, clusters, strict=True))
            person[mentions] = [position[cluster_of[places[mention]]] for mention in mentions]
    return replace(proposal, persons=persons, person=person)

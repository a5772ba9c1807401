"""A proposal into the rows of a new generation."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, repeat

import numpy as np

from disambig.engine.names import Name
from disambig.engine.proposal import AMBIGUOUS, Proposal
from disambig.models import Generation, Group, Mention, Person, Question, Row, Status, bulk
from disambig.models.search import searchable, sortable
from disambig.store.carry import Carried
from disambig.store.deciding.change import GROUP_FIELDS, PERSON_FIELDS
from disambig.store.deciding.overlay import known_to
from disambig.store.questions import Asked, questions
from disambig.store.tables import Source
from disambig.store.trust import trust

MENTION_FIELDS = ("id", "generation_id", "row_id", "column_id", "start", "end", "group_id", "proposed_group_id")
Groups = list[tuple[int, str, Name, int]]  # person, spelling, its parts, size


def store(generation: Generation, source: Source, carried: Carried) -> None:
    """The ids of persons and mentions are their positions in the proposal, within the generation's block."""
    ids, proposal = bulk.block(generation.pk), carried.proposal
    groups, group_of = _groups(proposal)
    bulk.insert(Person, (*PERSON_FIELDS, "traces"), _person_rows(generation, carried, groups))
    bulk.insert(Group, GROUP_FIELDS, _group_rows(generation, groups))
    bulk.insert(
        Mention,
        (*MENTION_FIELDS, "confidence", "reason", "context"),
        _mention_rows(generation, source, proposal, [ids.start + at for at in group_of]),
    )
    asked = {question.key: question for question in questions(source, proposal, ids, trust(known_to(generation)))}
    rows = ((id, generation.pk, *question) for id, question in zip(ids, asked.values(), strict=False))
    bulk.insert(Question, ("id", "generation_id", *Asked._fields), rows)
    bulk.analyse(Row, Person, Group, Mention, Question)


def _groups(proposal: Proposal) -> tuple[Groups, list[int]]:
    """The groups, each person's next to each other, and the group of each mention."""
    readings: dict[tuple[str, Name], int] = {}
    reading = np.array(
        [readings.setdefault((one.text, one.name), len(readings)) for one in proposal.mentions.spellings], int
    )
    codes = proposal.person.astype(np.int64) * len(readings) + reading[proposal.mentions.spelling]
    distinct, group_of, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    listed = list(readings)
    pairs = (divmod(code, len(listed)) for code in distinct.tolist())
    return [
        (person, *listed[at], size) for (person, at), size in zip(pairs, sizes.tolist(), strict=True)
    ], group_of.tolist()


def _group_rows(generation: Generation, groups: Groups) -> Iterator[bulk.Values]:
    ids = bulk.block(generation.pk)
    for id, (person, text, name, size) in zip(ids, groups, strict=False):
        owner, status = (None, Status.AMBIGUOUS) if person == AMBIGUOUS else (ids[person], Status.LINKED)
        yield id, generation.pk, owner, owner, status.value, size, text, *name


def _person_rows(generation: Generation, carried: Carried, groups: Groups) -> Iterator[bulk.Values]:
    proposal, successors, traces = carried
    sizes: dict[int, int] = defaultdict(int)
    spellings: dict[int, list[str]] = defaultdict(list)
    contexts: dict[int, list[object]] = defaultdict(list)
    for at, text, _, size in groups:
        sizes[at] += size
        spellings[at].append(text)
    numbers = count()
    for split in proposal.splits:
        contexts[split.person] += [{"id": next(numbers), "marks": group.marks} for group in split.groups]
    for at, (id, person) in enumerate(zip(bulk.block(generation.pk), proposal.persons, strict=False)):
        proposed = (person.display, *person.name[:4], person.other_names, successors.get(person.id, ""))
        search = searchable([person.id, person.display, *person.other_names, *spellings[at]])
        yield (
            id,
            generation.pk,
            person.id,
            *proposed,
            proposed,
            contexts[at],
            sizes[at],
            search,
            sortable(*person.name[:3]),
            traces.get(person.id, []),
        )


def _mention_rows(
    generation: Generation, source: Source, proposal: Proposal, groups: list[int]
) -> Iterator[bulk.Values]:
    mentions, loaded = proposal.mentions, source.loaded
    tables = mentions.table.tolist()
    context: list[int | None] = [None] * len(mentions)
    for number, group in enumerate(group for split in proposal.splits for group in split.groups):
        for at in group.mentions:
            context[at] = number
    column_ids = [[column.pk for column in one.columns] for one in loaded]
    return zip(
        bulk.block(generation.pk),
        repeat(generation.pk),
        (loaded[table].row_ids[row] for table, row in zip(tables, mentions.row.tolist(), strict=True)),
        (column_ids[table][column] for table, column in zip(tables, mentions.column.tolist(), strict=True)),
        mentions.start.tolist(),
        mentions.end.tolist(),
        groups,
        groups,
        proposal.confidence.tolist(),
        proposal.reasons,
        context,
        strict=False,
    )

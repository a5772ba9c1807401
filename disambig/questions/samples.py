"""The few mentions that stand for many on a screen."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from disambig.models import Mention

T = TypeVar("T")


def spread(items: Sequence[T], count: int) -> list[T]:
    """Evenly from the whole range, since neighbouring rows tend to be alike."""
    if len(items) <= count:
        return list(items)
    return [items[(2 * at + 1) * len(items) // (2 * count)] for at in range(count)]


def with_rows(ids: Iterable[int]) -> dict[int, Mention]:
    """Mentions by id, with all that a screen shows of them."""
    mentions = Mention.objects.select_related("row", "column__table", "group__person")
    return mentions.defer("group__person__proposed", "group__person__contexts").in_bulk(list(ids))

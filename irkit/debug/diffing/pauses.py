"""Long loops as work that pauses every few milliseconds."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from irkit.support.errands import Work

T = TypeVar("T")

_ITEMS_AT_ONCE = 1000


def feeding(take: Callable[[list[T]], object], items: Iterable[T]) -> Work[None]:
    """Hands the items over some at a time, as to `list.extend` or `dict.update`."""
    rest = iter(items)
    while some := list(islice(rest, _ITEMS_AT_ONCE)):
        take(some)
        yield


def gathering(items: Iterable[T]) -> Work[list[T]]:
    gathered: list[T] = []
    yield from feeding(gathered.extend, items)
    return gathered

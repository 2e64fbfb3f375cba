"""Long work that can be done in turns while nobody waits, and finished at once if somebody does."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from typing import Generic, TypeVar, cast

T = TypeVar("T")
Work = Generator[None, None, T]
"""It yields wherever it may be paused."""


class Errand(Generic[T]):
    def __init__(self, start: Callable[[], Work[T]]) -> None:
        """Unfinished work starts again if it raised."""
        self._start = start
        self._under_way: Work[T] | None = None
        self._results: list[T] = []

    @property
    def is_done(self) -> bool:
        return bool(self._results)

    def turns(self) -> Iterator[None]:
        """It may be left at any point, and the next one goes on from there."""
        while not self._results:
            work, self._under_way = self._under_way or self._start(), None
            try:
                next(work)
                self._under_way = work
            except StopIteration as end:
                self._results.append(end.value)
            yield

    def result(self) -> T:
        for _ in self.turns():
            pass
        return self._results[0]


def finish(work: Work[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as end:
        return cast("T", end.value)

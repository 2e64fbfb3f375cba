"""The values of one site in a run so long that they are not all kept."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from irkit.debug.hunt.watch.contents import to_python
from irkit.debug.hunt.watch.streams import Streams

if TYPE_CHECKING:
    from irkit.debug.hunt.watch.program import Program
    from irkit.debug.hunt.watch.sites import Site


class History(Sequence[Any]):
    """It holds a page of them, and runs the program again for another."""

    def __init__(self, program: Program, site: Site) -> None:
        self._program, self._site = program, site
        self._read(0)

    def _read(self, start: int) -> None:
        self._page: list[Any] = []
        self._program.run(streams := Streams([self._site], start))
        stream = streams.of[self._site]
        self._start, self._page, self._count = start, stream.values, stream.count

    @property
    def is_whole(self) -> bool:
        return len(self._page) == self._count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        if isinstance(place := range(self._count)[index], range):
            return [self[each] for each in place]
        if place < self._start:  # the reader is going backwards
            self._read(max(place - len(self._page) + 1, 0))
        if not 0 <= place - self._start < len(self._page):
            self._read(place)
        return to_python(self._page[place - self._start], self._site.value.type)

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, list | History) and len(other) == len(self)
        return is_alike and all(a == b for a, b in zip(self, other, strict=True))  # type: ignore[call-overload]

    def __repr__(self) -> str:
        return f"<{self._count:,} values>"

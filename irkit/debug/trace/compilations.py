"""The several runs of a compiler that one log, or one split input, holds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.debug.trace.protocol import Trace


class Compilations(Sequence["Trace"]):
    """Each is read when it is first asked for."""

    def __init__(self, titles: list[str], read: Callable[[int], Trace]) -> None:
        self.titles, self._read = titles, read
        self._traces: dict[int, Trace] = {}

    def __len__(self) -> int:
        return len(self.titles)

    @overload
    def __getitem__(self, key: int) -> Trace: ...
    @overload
    def __getitem__(self, key: slice) -> list[Trace]: ...
    def __getitem__(self, key: Any) -> Any:
        chosen = range(len(self))[key]
        if isinstance(chosen, range):
            return [self[number] for number in chosen]
        if chosen not in self._traces:
            trace = self._traces[chosen] = self._read(chosen)
            trace.compilations, trace.compilation, trace.title = self, chosen, self.titles[chosen]
        return self._traces[chosen]

    def __repr__(self) -> str:
        return "\n".join([f"{number}  {title}" for number, title in enumerate(self.titles)])

"""The worker's memory, seen as the interpreter's.

Arguments are laid out here as for any run, and the worker maps them at the same addresses. Any
other address is one of the worker's own, and its bytes are fetched when they are wanted.
"""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING

from irkit.interpret.allocation import OFFSET_BITS, Allocation
from irkit.interpret.errors import UndefinedBehavior
from irkit.interpret.memory import Memory

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_FIRST = 1 << 10
"""Allocations are numbered from here, where a process has nothing of its own."""
FRAME = _FIRST << OFFSET_BITS
_PAGE = 4096


class SharedMemory(Memory):
    def __init__(self, budget: int, frame_size: int) -> None:
        super().__init__(budget)
        self.count = _FIRST - 1
        self.frame = bytearray(frame_size)
        self.adopt(self.frame, "global")
        self.fetch: Callable[[int, int], bytes] | None = None
        self._written: list[tuple[int, bytearray]] = []

    def arguments(self) -> list[tuple[int, bytes, bool]]:
        """The address and the bytes of each allocation, and whether it is constant."""
        return [(n << OFFSET_BITS, bytes(x.data), x.is_constant) for n, x in self.live.items()]

    @contextmanager
    def handed_over(self) -> Iterator[None]:
        """While the program runs, only the frame is up to date here."""
        arguments = {n: self.live.pop(n) for n in list(self.live) if n != _FIRST}
        try:
            yield
        finally:
            self.live.update(arguments)

    def take_back(self) -> None:
        """Copy what the program changed in its arguments."""
        assert self.fetch is not None
        for address, old, is_constant in self.arguments()[1:]:
            if is_constant or (new := self.fetch(address, len(old))) == old:
                continue
            if self.find(address, 0, "writes")[0].watcher is None:
                self.write(address, new)
                continue
            for at in [i for i in range(len(old)) if old[i] != new[i]]:  # a copy of an array
                self.write(address + at, new[at : at + 1])

    def put_frame(self, data: bytes) -> None:
        self.live[_FIRST].put(0, data, None)

    def writes(self) -> list[tuple[int, bytearray]]:
        """Those made here to the worker's memory since the last call."""
        written, self._written = self._written, []
        return [(FRAME, self.frame), *written]

    def find(self, address: int, size: int, verb: str) -> tuple[Allocation, int]:
        if self.fetch is None or self.is_live(address):
            return super().find(address, size, verb)
        if not 0 <= size <= self.budget or not 0 < address < 1 << 63:
            raise UndefinedBehavior(f"{verb} {size} bytes at the invalid address {address:#x}")
        data = bytearray(self.fetch(address, size))
        if verb == "writes":
            self._written.append((address, data))
        return Allocation(data, "heap"), 0

    def string(self, address: int) -> str:
        text = b""
        while b"\0" not in text:
            end = address + len(text)
            text += self.read(end, _PAGE - end % _PAGE) or b""
        return text.partition(b"\0")[0].decode(errors="replace")

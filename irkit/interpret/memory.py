"""One checked address space for memrefs and pointers.

The high bits of an address number its allocation and the low bits are the offset in it. Numbers
are never reused, so a stray or stale address cannot land in something else.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit.interpret.accessors import make_accessors
from irkit.interpret.allocation import OFFSET, OFFSET_BITS, STORED, UNWRITTEN, Allocation
from irkit.interpret.errors import BudgetExceeded, UndefinedBehavior, UsesPoison

if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from irkit import ir
    from irkit.interpret.accessors import Load, Store
    from irkit.interpret.allocation import Kind

_LARGEST = OFFSET // 2
"""Offsets past this are taken to lie before the next allocation."""
_BOOKKEEPING = 200
"""The bytes that an allocation costs beyond its data."""
_AS_STORED = bytes.maketrans(UNWRITTEN, STORED)


class Memory:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.used = 0
        self.stack: list[int] = []
        """The addresses of the live stack allocations, oldest first."""
        self.twins: dict[int, list[int]] = {}
        """The addresses that stand for one element of the caller's, under each of them."""
        self.read_unwritten: dict[ir.Op, None] = {}
        """The ops whose memory was read before it was written, the last such read last."""
        self._marks: dict[ir.Op, int] = {}
        self.live: dict[int, Allocation] = {}
        self.count = 0
        self._accessors: dict[ir.Type, tuple[Load, Store]] = {}

    def clear(self) -> None:
        """In place, since generated code holds on to the stack."""
        self.used = self.count = 0
        self.stack.clear()
        self.live.clear()
        self.twins.clear()
        self.read_unwritten.clear()

    def mark_for(self, site: ir.Op) -> int:
        """What marks the elements of a tensor that come from an op unwritten. Ops may share one."""
        return self._marks.setdefault(site, 2 + len(self._marks) % 254)

    def note_marks(self, marks: Collection[int]) -> None:
        """Elements with these marks have been read."""
        for site, mark in self._marks.items():
            if mark in marks:
                self._note_read(site)

    def _note_read(self, site: ir.Op) -> None:
        self.read_unwritten.pop(site, None)
        self.read_unwritten[site] = None

    def require(self, size: int) -> None:
        if self.used + size > self.budget or size > _LARGEST:
            limit = min(self.budget, _LARGEST)
            raise BudgetExceeded(f"needs more than the memory budget of {limit:,} bytes")

    def reserve(self, size: int) -> None:
        self.require(size)
        self.used += size

    def allocate(self, size: int, kind: Kind, site: ir.Op | None = None) -> int:
        """The address of `size` bytes. Those of an op are poison until written; others are zero."""
        if size < 0:
            raise UndefinedBehavior(f"allocates {size} bytes")
        self.reserve(size + _BOOKKEEPING)
        address = self.adopt(bytearray(size), kind)
        if site is not None:
            allocation = self.live[self.count]
            allocation.site, allocation.poison = site, bytearray(UNWRITTEN) * size
        return address

    def adopt(self, data: bytearray | memoryview, kind: Kind) -> int:
        self.count += 1
        self.live[self.count] = Allocation(data, kind)
        address = self.count << OFFSET_BITS
        if kind == "stack":
            self.stack.append(address)
        return address

    def protect(self, address: int) -> None:
        allocation = self.live[address >> OFFSET_BITS]
        allocation.is_constant, allocation.is_plain = True, False
        allocation.close_views()

    def watch(self, address: int, watcher: Callable[[int, int], None]) -> None:
        """It is told the address and size of each write to the allocation, just after it."""
        allocation = self.live[address >> OFFSET_BITS]
        allocation.watcher, allocation.is_plain = watcher, False
        allocation.close_views()

    def is_live(self, address: int) -> bool:
        return address >> OFFSET_BITS in self.live

    def may_hold_poison(self, address: int) -> bool:
        return self.live[address >> OFFSET_BITS].poison is not None

    def size_at(self, address: int) -> int:
        """The bytes from here to the end of the allocation."""
        allocation, offset = self.find(address, 0, "uses")
        return len(allocation.data) - offset

    def free(self, address: int, kind: Kind = "heap") -> None:
        allocation, offset = self.find(address, 0, "frees")
        if allocation.kind not in (kind, "argument"):
            raise UndefinedBehavior(f"frees {allocation.kind} memory")
        if offset:
            raise UndefinedBehavior(f"frees an address {offset} bytes into its allocation")
        if allocation.kind == kind:
            self.used -= len(allocation.data) + _BOOKKEEPING
        allocation.close_views()
        del self.live[address >> OFFSET_BITS]

    def unwind(self, height: int) -> None:
        """Free the stack allocations past the first `height`."""
        while len(self.stack) > height:
            self.free(self.stack.pop(), "stack")

    def find(self, address: int, size: int, verb: str) -> tuple[Allocation, int]:
        number = address + _LARGEST >> OFFSET_BITS
        offset = address - (number << OFFSET_BITS)
        if (allocation := self.live.get(number)) is None:
            if 0 < number <= self.count:
                raise UndefinedBehavior(f"{verb} memory that has been freed")
            what = f"the invalid address {address:#x}" if address else "a null pointer"
            raise UndefinedBehavior(f"{verb} {what}")
        if offset < 0 or size < 0 or offset + size > len(allocation.data):
            raise UndefinedBehavior(
                f"{verb} out of bounds: {size} bytes at offset {offset} "
                f"of an allocation of {len(allocation.data)}"
            )
        return allocation, offset

    def _poison(self, allocation: Allocation, start: int, size: int) -> bytearray | None:
        """Which of these bytes hold poison, if any does."""
        if allocation.poison is None or allocation.poison.count(0, start, start + size) == size:
            return None
        marks = allocation.poison[start : start + size]
        if allocation.site is not None and UNWRITTEN in marks:
            self._note_read(allocation.site)
        return marks.translate(_AS_STORED)

    def require_bytes(self, address: int, size: int, verb: str) -> None:
        self.find(address, size, verb)

    def read(self, address: int, size: int) -> bytes | None:
        """None if any of the bytes is poison."""
        data, poison = self.read_marked(address, size)
        return None if poison else data

    def read_marked(self, address: int, size: int) -> tuple[bytes, bytearray | None]:
        allocation, start = self.find(address, size, "reads")
        return bytes(allocation.data[start : start + size]), self._poison(allocation, start, size)

    def write(self, address: int, data: bytes, poison: bytes | bytearray | None = None) -> None:
        allocation, start = self.find(address, len(data), "writes")
        if allocation.is_constant:
            raise UndefinedBehavior("writes to constant memory")
        allocation.put(start, data, poison)
        if allocation.watcher is not None:
            allocation.watcher(address, len(data))

    def copy(self, target: int, source: int, size: int) -> None:
        if size:
            self.write(target, *self.read_marked(source, size))

    def mirror(self, twin: int, address: int, size: int) -> None:
        """Bring a twin up to date, unwatched."""
        if self.is_live(twin):
            allocation, start = self.find(twin, size, "writes")
            if isinstance(allocation.data, bytearray) or not allocation.is_constant:
                allocation.put(start, *self.read_marked(address, size))

    def string(self, address: int) -> str:
        """The C string at an address."""
        allocation, start = self.find(address, 1, "reads")
        text, terminator, _ = bytes(allocation.data[start:]).partition(b"\0")
        if not terminator:
            raise UndefinedBehavior("reads out of bounds: the string has no end")
        if self._poison(allocation, start, len(text) + 1):
            raise UsesPoison("reads a string that holds poison")
        return text.decode(errors="replace")

    def accessors(self, type: ir.Type) -> tuple[Load, Store]:
        """The functions that load and store a value of a type."""
        if type not in self._accessors:
            self._accessors[type] = make_accessors(self, type)
        return self._accessors[type]

    def load(self, address: int, type: ir.Type) -> Any:
        return self.accessors(type)[0](address)

    def store(self, address: int, type: ir.Type, value: Any) -> None:
        self.accessors(type)[1](address, value)

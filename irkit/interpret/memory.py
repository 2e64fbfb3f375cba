"""One checked address space for memrefs and pointers.

The high bits of an address number its allocation and the low bits are the offset in it. Numbers
are never reused, so a stray or stale address cannot land in something else.
"""

from __future__ import annotations

import struct
from itertools import repeat
from typing import TYPE_CHECKING, Any, Literal

from irkit import ir
from irkit.interpret.errors import BudgetExceeded, UndefinedBehavior, UsesPoison
from irkit.interpret.layouts import MemRef, layout_of, reinterpret, row_length
from irkit.interpret.numbers import from_bits, to_bits, width_of

if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    Load = Callable[[int], Any]
    Store = Callable[[int, Any], None]

Kind = Literal["heap", "stack", "global", "argument"]

_OFFSET_BITS = 34
_OFFSET = (1 << _OFFSET_BITS) - 1
_LARGEST = _OFFSET // 2
"""Offsets past this are taken to lie before the next allocation."""
_BOOKKEEPING = 200
"""The bytes that an allocation costs beyond its data."""
_STORED, UNWRITTEN = b"\1", b"\2"
"""The two ways in which a byte can be poison."""
_AS_STORED = bytes.maketrans(UNWRITTEN, _STORED)
_CODES: dict[ir.Type, str] = {
    ir.i8: "<b",
    ir.i16: "<h",
    ir.i32: "<i",
    ir.i64: "<q",
    ir.index: "<q",
    ir.f16: "<e",
    ir.f32: "<f",
    ir.f64: "<d",
}


class Allocation:
    __slots__ = ("data", "is_constant", "is_plain", "kind", "poison", "site", "watcher")

    def __init__(self, data: bytearray | memoryview, kind: Kind) -> None:
        self.data = data
        self.kind = kind
        self.poison: bytearray | None = None
        """For each byte, zero unless it holds poison."""
        self.site: ir.Op | None = None
        self.is_constant = False
        self.watcher: Callable[[int, int], None] | None = None
        self.is_plain = True
        """Neither constant nor watched."""

    def put(self, start: int, data: bytes, poison: bytes | bytearray | None) -> None:
        self.data[start : start + len(data)] = data
        if poison and self.poison is None:
            self.poison = bytearray(len(self.data))
        if self.poison is not None:
            self.poison[start : start + len(data)] = poison or bytes(len(data))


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
        self._live: dict[int, Allocation] = {}
        self._count = 0
        self._accessors: dict[ir.Type, tuple[Load, Store]] = {}

    def clear(self) -> None:
        """In place, since generated code holds on to the stack."""
        self.used = self._count = 0
        self.stack.clear()
        self._live.clear()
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
            allocation = self._live[self._count]
            allocation.site, allocation.poison = site, bytearray(UNWRITTEN) * size
        return address

    def adopt(self, data: bytearray | memoryview, kind: Kind) -> int:
        self._count += 1
        self._live[self._count] = Allocation(data, kind)
        address = self._count << _OFFSET_BITS
        if kind == "stack":
            self.stack.append(address)
        return address

    def protect(self, address: int) -> None:
        allocation = self._live[address >> _OFFSET_BITS]
        allocation.is_constant, allocation.is_plain = True, False

    def watch(self, address: int, watcher: Callable[[int, int], None]) -> None:
        """It is told the address and size of each write to the allocation, just after it."""
        allocation = self._live[address >> _OFFSET_BITS]
        allocation.watcher, allocation.is_plain = watcher, False

    def is_live(self, address: int) -> bool:
        return address >> _OFFSET_BITS in self._live

    def may_hold_poison(self, address: int) -> bool:
        return self._live[address >> _OFFSET_BITS].poison is not None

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
        del self._live[address >> _OFFSET_BITS]

    def unwind(self, height: int) -> None:
        """Free the stack allocations past the first `height`."""
        while len(self.stack) > height:
            self.free(self.stack.pop(), "stack")

    def find(self, address: int, size: int, verb: str) -> tuple[Allocation, int]:
        number = address + _LARGEST >> _OFFSET_BITS
        offset = address - (number << _OFFSET_BITS)
        if (allocation := self._live.get(number)) is None:
            if 0 < number <= self._count:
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
            self._accessors[type] = self._make_accessors(type)
        return self._accessors[type]

    def load(self, address: int, type: ir.Type) -> Any:
        return self.accessors(type)[0](address)

    def store(self, address: int, type: ir.Type, value: Any) -> None:
        self.accessors(type)[1](address, value)

    def _make_accessors(self, type: ir.Type) -> tuple[Load, Store]:
        layout = layout_of(type)
        if isinstance(type, ir.VectorType):
            return self._vector_accessors(type)
        if isinstance(type, ir.MemRefType):
            return self._descriptor_accessors(type.rank)
        if layout.members is not None:
            return self._sequence_accessors(layout.placed_members(), tuple)
        size = (width_of(type) + 7) // 8

        def load(address: int) -> Any:
            data = self.read(address, size)
            return None if data is None else from_bits(int.from_bytes(data, "little"), type)

        def store(address: int, value: Any) -> None:
            if value is None:
                self.write(address, bytes(size), _STORED * size)
            else:
                self.write(address, to_bits(value, type).to_bytes(size, "little"))

        return self._shortcut(_CODES[type], load, store) if type in _CODES else (load, store)

    def _shortcut(self, code: str, load: Load, store: Store) -> tuple[Load, Store]:
        """Quick accessors for the common case. Faults, poison and NaNs take the general ones."""
        live, packing = self._live, struct.Struct(code)
        unpack_from, pack_into = packing.unpack_from, packing.pack_into
        marks = struct.Struct({1: "B", 2: "H", 4: "I", 8: "Q"}[packing.size])
        read_marks, write_marks = marks.unpack_from, marks.pack_into

        def quick_load(address: int) -> Any:
            try:
                allocation = live[address >> _OFFSET_BITS]
                (value,) = unpack_from(allocation.data, address & _OFFSET)
            except (KeyError, struct.error):
                return load(address)
            poison = allocation.poison
            if value != value or (poison is not None and read_marks(poison, address & _OFFSET)[0]):
                return load(address)
            return value

        def quick_store(address: int, value: Any) -> None:
            try:
                allocation = live[address >> _OFFSET_BITS]
                if value is not None and value == value and allocation.is_plain:
                    pack_into(allocation.data, address & _OFFSET, value)
                    if allocation.poison is not None:
                        write_marks(allocation.poison, address & _OFFSET, 0)
                    return None
            except (KeyError, struct.error):
                pass
            return store(address, value)

        return quick_load, quick_store

    def _sequence_accessors(
        self, members: list[tuple[int, ir.Type]], collect: Callable[[list[Any]], Any]
    ) -> tuple[Load, Store]:
        parts = [(offset, *self.accessors(type)) for offset, type in members]

        def load(address: int) -> Any:
            return collect([load_part(address + offset) for offset, load_part, _ in parts])

        def store(address: int, values: Any) -> None:
            values = repeat(None) if values is None else values  # poison as a whole
            for (offset, _, store_part), value in zip(parts, values, strict=False):
                store_part(address + offset, value)

        return load, store

    def _vector_accessors(self, type: ir.VectorType) -> tuple[Load, Store]:
        element, length, pitch = type.element, row_length(type), layout_of(type).alignment
        rows, width = range(type.size // length), width_of(element)
        if width % 8 == 0:
            offsets = [row * pitch + i * width // 8 for row in rows for i in range(length)]
            return self._sequence_accessors([(offset, element) for offset in offsets], list)
        # Other elements are packed bit by bit, so each row is moved as one integer.
        word = ir.IntegerType(length * width)
        load, store = self._sequence_accessors([(row * pitch, word) for row in rows], list)
        return (
            lambda address: reinterpret(load(address), word, element),
            lambda address, lanes: store(address, reinterpret(lanes, element, word)),
        )

    def _descriptor_accessors(self, rank: int) -> tuple[Load, Store]:
        words: list[tuple[int, ir.Type]] = [(8 * i, ir.i64) for i in range(3 + 2 * rank)]
        load, store_words = self._sequence_accessors(words, MemRef.of_fields)

        def store(address: int, memref: MemRef | None) -> None:
            fields = (
                (*memref[:3], *memref.sizes, *memref.strides) if memref else [None] * len(words)
            )
            store_words(address, fields)

        return load, store

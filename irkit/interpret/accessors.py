"""The functions that load and store a value of each type."""

from __future__ import annotations

import struct
from itertools import repeat
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.allocation import OFFSET, OFFSET_BITS, STORED, WORDS
from irkit.interpret.layouts import MemRef, layout_of, reinterpret, row_length
from irkit.interpret.numbers import from_bits, to_bits, width_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.interpret.memory import Memory

    Load = Callable[[int], Any]
    Store = Callable[[int, Any], None]

FORMATS: dict[ir.Type, str] = {
    ir.i8: "b",
    ir.i16: "h",
    ir.i32: "i",
    ir.i64: "q",
    ir.index: "q",
    ir.f16: "e",
    ir.f32: "f",
    ir.f64: "d",
}
"""How `struct` spells the types that it knows."""


def make_accessors(memory: Memory, type: ir.Type) -> tuple[Load, Store]:
    layout = layout_of(type)
    if isinstance(type, ir.VectorType):
        return _vector_accessors(memory, type)
    if isinstance(type, ir.MemRefType):
        return _descriptor_accessors(memory, type.rank)
    if layout.members is not None:
        return _sequence_accessors(memory, layout.placed_members(), tuple)
    size = (width_of(type) + 7) // 8

    def load(address: int) -> Any:
        data = memory.read(address, size)
        return None if data is None else from_bits(int.from_bytes(data, "little"), type)

    def store(address: int, value: Any) -> None:
        if value is None:
            memory.write(address, bytes(size), STORED * size)
        else:
            memory.write(address, to_bits(value, type).to_bytes(size, "little"))

    return _shortcut(memory, "<" + FORMATS[type], load, store) if type in FORMATS else (load, store)


def _shortcut(memory: Memory, code: str, load: Load, store: Store) -> tuple[Load, Store]:
    """Quick accessors for the common case. Faults, poison and NaNs take the general ones."""
    live, packing = memory.live, struct.Struct(code)
    unpack_from, pack_into = packing.unpack_from, packing.pack_into
    marks = struct.Struct(WORDS[packing.size])
    read_marks, write_marks = marks.unpack_from, marks.pack_into

    def quick_load(address: int) -> Any:
        try:
            allocation = live[address >> OFFSET_BITS]
            (value,) = unpack_from(allocation.data, address & OFFSET)
        except (KeyError, struct.error):
            return load(address)
        poison = allocation.poison
        if value != value or (poison is not None and read_marks(poison, address & OFFSET)[0]):
            return load(address)
        return value

    def quick_store(address: int, value: Any) -> None:
        try:
            allocation = live[address >> OFFSET_BITS]
            if value is not None and value == value and allocation.is_plain:
                pack_into(allocation.data, address & OFFSET, value)
                if allocation.poison is not None:
                    write_marks(allocation.poison, address & OFFSET, 0)
                return None
        except (KeyError, struct.error):
            pass
        return store(address, value)

    return quick_load, quick_store


def _sequence_accessors(
    memory: Memory, members: list[tuple[int, ir.Type]], collect: Callable[[list[Any]], Any]
) -> tuple[Load, Store]:
    parts = [(offset, *memory.accessors(type)) for offset, type in members]

    def load(address: int) -> Any:
        return collect([load_part(address + offset) for offset, load_part, _ in parts])

    def store(address: int, values: Any) -> None:
        values = repeat(None) if values is None else values  # poison as a whole
        for (offset, _, store_part), value in zip(parts, values, strict=False):
            store_part(address + offset, value)

    return load, store


def _vector_accessors(memory: Memory, type: ir.VectorType) -> tuple[Load, Store]:
    element, length, pitch = type.element, row_length(type), layout_of(type).alignment
    rows, width = range(type.size // length), width_of(element)
    if width % 8 == 0:
        offsets = [row * pitch + i * width // 8 for row in rows for i in range(length)]
        return _sequence_accessors(memory, [(offset, element) for offset in offsets], list)
    # Other elements are packed bit by bit, so each row is moved as one integer.
    word = ir.IntegerType(length * width)
    load, store = _sequence_accessors(memory, [(row * pitch, word) for row in rows], list)
    return (
        lambda address: reinterpret(load(address), word, element),
        lambda address, lanes: store(address, reinterpret(lanes, element, word)),
    )


def _descriptor_accessors(memory: Memory, rank: int) -> tuple[Load, Store]:
    words: list[tuple[int, ir.Type]] = [(8 * i, ir.i64) for i in range(3 + 2 * rank)]
    load, store_words = _sequence_accessors(memory, words, MemRef.of_fields)

    def store(address: int, memref: MemRef | None) -> None:
        fields = (*memref[:3], *memref.sizes, *memref.strides) if memref else [None] * len(words)
        store_words(address, fields)

    return load, store

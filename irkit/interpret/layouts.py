"""Where values lie in memory, as on x86-64, and the values that are made of others.

A vector is a flat row-major `list`, an aggregate a `tuple`, a pointer an `int`, a memref a
`MemRef`, and a tensor a `tensors.Tensor`. None of them is changed once made.
"""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.interpret.errors import Unsupported
from irkit.interpret.numbers import from_bits, to_bits, width_of
from irkit.ir import registry
from irkit.ir.elements import NUMBER_TYPES
from irkit.ir.strides import strides_and_offset
from irkit.ir.tables import Table

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

Lanes = list[Any]


class MemRef(NamedTuple):
    """The fields of a descriptor in LLVM. The offset and the strides count elements."""

    allocated: int
    aligned: int
    offset: int
    sizes: tuple[int, ...]
    strides: tuple[int, ...]

    @classmethod
    def of_fields(cls, fields: Sequence[Any]) -> MemRef | None:
        """From the scalars of a descriptor, in their order. None if any is poison."""
        if None in fields:
            return None
        allocated, aligned, offset, *rest = fields
        rank = len(rest) // 2
        return cls(allocated, aligned, offset, tuple(rest[:rank]), tuple(rest[rank:]))

    def address(self, indices: Iterable[int], element_size: int) -> int:
        return self.aligned + (self.offset + dot(indices, self.strides)) * element_size

    def addresses(self, element_size: int) -> Iterator[int]:
        """Of every element, in row-major order."""
        return (self.address(point, element_size) for point in points(self.sizes))


def dot(a: Iterable[int], b: Iterable[int]) -> int:
    return sum([x * y for x, y in zip(a, b, strict=False)])


def points(shape: Sequence[int]) -> Iterable[tuple[int, ...]]:
    return product(*map(range, shape)) if all(shape) else ()


def dense_strides(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple([math.prod(shape[i + 1 :]) for i in range(len(shape))])


def placement(type: ir.BaseMemRefType, sizes: Sequence[int]) -> tuple[tuple[int, ...], int]:
    """Strides and an offset for a new memref. Those that the type leaves open are kept small."""
    if not isinstance(type, ir.MemRefType) or type.layout is None:
        return dense_strides(sizes), 0
    if (found := strides_and_offset(type)) is None:
        raise Unsupported(f"needs strides, which the layout of '{type}' does not have")
    strides, offset = list(found[0]), 0 if found[1] == ir.DYNAMIC else found[1]
    if offset < 0 or any(ir.DYNAMIC != stride < 0 for stride in strides):
        raise Unsupported(f"cannot make room for '{type}', whose layout runs backwards")
    for i in reversed(range(len(strides))):
        if strides[i] == ir.DYNAMIC:
            strides[i] = max(1, extent(sizes, [max(stride, 0) for stride in strides], 0))
    return tuple(strides), offset


def extent(sizes: Sequence[int], strides: Sequence[int], offset: int) -> int:
    """How many elements an allocation needs, to hold such a memref."""
    return offset + 1 + dot([size - 1 for size in sizes], strides) if all(sizes) else 0


class Layout(NamedTuple):
    size: int
    """In bytes, with the padding that an array of them would have."""
    alignment: int
    members: Sequence[tuple[int, ir.Type]] | None = None
    """For an aggregate, the offset and type of each member."""
    repeat: int = 1
    """How many times the members follow one another: an array has one, repeated."""

    @classmethod
    def of_array(cls, element: ir.Type, count: int) -> Layout:
        size, alignment = layout_of(element)[:2]
        return cls(size * count, alignment, [(0, element)], count)

    @classmethod
    def of_struct(cls, types: Iterable[ir.Type], packed: bool = False) -> Layout:
        members, end, strictest = [], 0, 1
        for type in types:
            size, alignment = layout_of(type)[:2]
            if not packed:
                end, strictest = end + -end % alignment, max(strictest, alignment)
            members.append((end, type))
            end += size
        return cls(end + -end % strictest, strictest, members)

    def placed_members(self) -> list[tuple[int, ir.Type]]:
        pitch = self.size // max(self.repeat, 1)
        members = self.members or ()
        return [(i * pitch + at, type) for i in range(self.repeat) for at, type in members]


POINTER = Layout(8, 8)

layouts: Table[str, Callable[[Any], Layout]] = registry.semantics_table()
"""For a dialect's types, by name: `layouts["llvm.ptr"] = lambda type: POINTER`."""


def _bytes_for(bits: int) -> int:
    return 1 << (max(bits - 1, 0) >> 3).bit_length()


@lru_cache(maxsize=4096)
def layout_of(type: ir.Type) -> Layout:
    if isinstance(type, NUMBER_TYPES):
        size = _bytes_for(type.width) if type.width <= 128 else -(-type.width // 128) * 16
        return Layout(size, min(size, 16))
    if isinstance(type, ir.VectorType):
        row = _bytes_for(row_length(type) * width_of(type.element))
        return Layout(row * (type.size // row_length(type)), row)
    if isinstance(type, ir.MemRefType):
        return Layout(8 * (3 + 2 * type.rank), 8)
    if isinstance(type, ir.ComplexType):
        return Layout.of_struct([type.element] * 2)
    if isinstance(type, ir.FunctionType):
        return POINTER
    if layouts.find(type.mnemonic) is None:
        raise Unsupported(f"needs to know how '{type}' is laid out")
    return layouts[type.mnemonic](type)


def row_length(type: ir.VectorType) -> int:
    return type.shape[-1] if type.shape else 1


def member_types(type: ir.Type) -> list[ir.Type] | None:
    """None unless the type is an aggregate."""
    if not _is_aggregate(type):
        return None
    return [member for _, member in layout_of(type).placed_members()]


def _is_aggregate(type: ir.Type) -> bool:
    has_layout = layouts.find(type.mnemonic) is not None or isinstance(type, ir.ComplexType)
    return has_layout and layout_of(type).members is not None


def is_pointer(type: ir.Type) -> bool:
    return not _is_aggregate(type) and type.mnemonic in layouts and layout_of(type) is POINTER


def has_lanes(type: ir.Type) -> bool:
    return isinstance(type, ir.VectorType | ir.BaseTensorType)


@lru_cache(maxsize=4096)
def word_count(type: ir.Type) -> int:
    """About how many machine words a value takes, which is what making one is charged."""
    if isinstance(type, ir.VectorType):
        return type.size * word_count(type.element)
    if _is_aggregate(type):
        layout = layout_of(type)
        return layout.repeat * sum([word_count(member) for _, member in layout.members or ()])
    return (width_of(type) + 63) // 64


def filled(type: ir.Type, poison: bool) -> Any:
    """A value that is poison throughout, or else zero."""
    if isinstance(type, ir.VectorType):
        return [filled(type.element, poison)] * type.size
    if isinstance(type, ir.TensorType) and type.is_static:
        from irkit.interpret.tensors import Tensor

        return Tensor.full(filled(type.element, poison), type.element, type.shape)
    if has_lanes(type):
        raise Unsupported(f"cannot make a '{type}' without knowing its shape")
    if (members := member_types(type)) is not None:
        return tuple([filled(member, poison) for member in members])
    return None if poison else from_bits(0, type)


def reinterpret(lanes: Sequence[Any], source: ir.Type, target: ir.Type) -> Lanes:
    """The same bits as elements of another type, the first in the lowest bits."""
    old, new = width_of(source), width_of(target)
    group = math.lcm(old, new)
    found = []
    for start in range(0, len(lanes), group // old):
        bits = poison = 0
        for position, lane in enumerate(lanes[start : start + group // old]):
            if lane is None:
                poison |= (1 << old) - 1 << position * old
            else:
                bits |= to_bits(lane, source) << position * old
        for shift in range(0, group, new):
            piece = (bits >> shift) % (1 << new)
            found.append(None if (poison >> shift) % (1 << new) else from_bits(piece, target))
    return found

"""Constant vectors and tensors: dense, sparse, and kept in a resource."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, Any, Self

from irkit.ir.attributes import FloatAttr, IntegerAttr, is_bit, spell_number
from irkit.ir.diagnostics import Invalid
from irkit.ir.interned import Type, TypedAttribute
from irkit.ir.packed import MOST_UNPACKED, Packed, word_code
from irkit.ir.shaped import RankedType
from irkit.ir.strings import bare_or_quoted, quote
from irkit.ir.types import ComplexType, FloatType, IndexType, IntegerType

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

HEX_THRESHOLD = 100
"""Constants with more elements than this are printed as a hex string."""

UNTYPED = "\x06"
"""Follows the marker of a constant whose type the printer is to leave out."""

NUMBER_TYPES = (IntegerType, IndexType, FloatType)
_MOST_EXPANDED = 1 << 16


class ElementsAttr(TypedAttribute):
    type: RankedType

    @property
    def is_splat(self) -> bool:
        return False

    def is_spelled_late(self) -> bool:
        return not self.is_splat  # printer options may elide it

    @property
    def untyped_asm(self) -> str:
        """`asm` without the `: type`, for syntax that gives the type elsewhere."""
        return self.asm.removesuffix(f" : {self.type.asm}") if self.is_splat else self.asm + UNTYPED


class DenseElementsAttr(ElementsAttr, weak=True):
    """`dense<[1, 2]> : tensor<2xi32>`. A splat holds one element, however large its shape.

    `data` holds integers as `IntegerAttr.value` does, floats as bits, complex numbers as pairs
    of those, and strings for any other element type. `of` builds one from plain numbers.
    Many numbers are kept as bytes, in a `Packed` sequence, and a few in a tuple.
    """

    data: Sequence[Any]

    @classmethod
    def of(cls, type: RankedType, values: Iterable[Any]) -> DenseElementsAttr:
        element = type.element
        if isinstance(element, FloatType):
            return cls(type, tuple([element.format.encode(value) for value in values]))
        if isinstance(element, IntegerType | IndexType):
            return cls(type, tuple([element.wrap(int(value)) for value in values]))
        raise Invalid(f"expected integer or float elements, but got '{element}'")

    @classmethod
    def splat(cls, type: RankedType, value: IntegerAttr | FloatAttr) -> DenseElementsAttr:
        return cls(type, (value.bits if isinstance(value, FloatAttr) else value.value,))

    @classmethod
    def _intern(cls, given: tuple[Any, ...], named: dict[str, Any]) -> Self:
        is_large = len(given) == 2 and len(given[1]) > MOST_UNPACKED
        # What is given stays alive as a key, so it must not be the bulky form.
        return super()._intern(cls.normalize(*given) if is_large else given, named)

    @classmethod
    def normalize(cls, *values: Any) -> tuple[Any, ...]:
        type, data = values
        if len(data) not in (1, type.size):
            raise Invalid(f"expected {type.size} elements for '{type}', but got {len(data)}")
        if len(data) > MOST_UNPACKED and word_code(type.element):
            data = Packed.of(data, type.element)
            return type, data[:1] if data.is_uniform else data
        data = tuple(data)
        uniform = len(data) > 1 and data[0] == data[-1] and data.count(data[0]) == len(data)
        return type, data[:1] if uniform else data

    @property
    def is_splat(self) -> bool:
        return len(self.data) == 1

    def expanded(self) -> tuple[Any, ...]:
        """`data` with a splat written out, for a constant that serves as a list."""
        if self.is_splat and self.type.size > _MOST_EXPANDED:
            raise Invalid(f"has a list of more than {_MOST_EXPANDED:,} numbers: {self}")
        return tuple(self.data) * self.type.size if self.is_splat else tuple(self.data)

    def item(self, position: int = 0) -> IntegerAttr | FloatAttr:
        """The element at a row-major position."""
        raw, element = self.data[0 if self.is_splat else position], self.type.element
        if isinstance(element, FloatType):
            return FloatAttr(element, raw)
        assert isinstance(element, IntegerType | IndexType)
        return IntegerAttr(element, raw)

    def spell_elements(self, hex_threshold: int | None = HEX_THRESHOLD) -> str:
        element = self.type.element
        if self.is_splat:
            return _spell_element(self.data[0], element)
        numeric = isinstance(element, (*NUMBER_TYPES, ComplexType))
        if numeric and hex_threshold is not None and len(self.data) > hex_threshold:
            return f'"0x{pack(self.data, element).hex().upper()}"'
        rows = [_spell_element(raw, element) for raw in self.data]
        for size in reversed(self.type.shape if rows else ()):
            rows = [f"[{', '.join(rows[i : i + size])}]" for i in range(0, len(rows), size)]
        return "".join(rows)

    def spell(self, hex_threshold: int | None = HEX_THRESHOLD) -> str:
        return f"dense<{self.spell_elements(hex_threshold)}> : {self.type.asm}"


def _spell_element(raw: Any, element: Type) -> str:
    if isinstance(element, ComplexType):
        return f"({spell_number(raw[0], element.element)},{spell_number(raw[1], element.element)})"
    return quote(raw) if isinstance(raw, str) else spell_number(raw, element)


def _is_whole_words(element: Type) -> bool:
    number = element.element if isinstance(element, ComplexType) else element
    return isinstance(number, NUMBER_TYPES) and number.width in (8, 16, 32, 64)


def _struct_code(element: Type) -> str | None:
    return word_code(element) if _is_whole_words(element) else None


def pack(data: Sequence[Any], element: Type) -> bytes:
    """Elements as MLIR lays them out: little-endian, whole bytes each, but `i1` as bits."""
    if isinstance(data, Packed) and _is_whole_words(element):
        return data.raw
    if is_bit(element):
        bits = "".join(["1" if raw else "0" for raw in reversed(data)])
        return int(bits or "0", 2).to_bytes((len(data) + 7) // 8, "little")
    if isinstance(element, ComplexType):
        data, element = [part for pair in data for part in pair], element.element
    assert isinstance(element, NUMBER_TYPES)
    if code := _struct_code(element):
        return struct.pack(f"<{len(data)}{code}", *data)
    mask, size = (1 << element.width) - 1, (element.width + 7) // 8
    return b"".join([(raw & mask).to_bytes(size, "little") for raw in data])


def unpack(raw: bytes, element: Type, count: int) -> Sequence[Any] | None:
    """The inverse of `pack`, or None unless the bytes hold `count` elements or one."""
    if isinstance(element, IntegerType) and is_bit(element):
        one = element.wrap(1)
        if raw in (b"\x00", b"\xff"):
            return (one if raw[0] else 0,)
        if len(raw) != (count + 7) // 8:
            return None
        return tuple([one * (raw[i >> 3] >> (i & 7) & 1) for i in range(count)])
    parts, whole = 1, element
    if isinstance(element, ComplexType):
        parts, element = 2, element.element
    assert isinstance(element, NUMBER_TYPES)
    size = (element.width + 7) // 8
    if not size or len(raw) not in (size * parts, size * parts * count):
        return None
    if len(raw) > MOST_UNPACKED * size * parts and _is_whole_words(element):
        return Packed(raw, whole)
    if code := _struct_code(element):
        data = struct.unpack(f"<{len(raw) // size}{code}", raw)
    else:
        words = (int.from_bytes(raw[i : i + size], "little") for i in range(0, len(raw), size))
        mask = (1 << element.width) - 1
        data = tuple(
            [w & mask if isinstance(element, FloatType) else element.wrap(w) for w in words]
        )
    return data if parts == 1 else tuple(zip(data[::2], data[1::2], strict=True))


class SparseElementsAttr(ElementsAttr, weak=True):
    indices: DenseElementsAttr
    values: DenseElementsAttr

    def points(self) -> Sequence[Sequence[int]]:
        """The index of each value. If all are the same, only the first, which is what counts."""
        flat, rank, count = self.indices.data, self.type.rank, self.values.type.size
        if self.indices.is_splat:
            return [tuple(flat) * rank][:count]
        return [flat[number * rank : (number + 1) * rank] for number in range(count)]

    def entries(self) -> dict[int, int]:
        """For each row-major position that has a value, where in `values.data` that is."""
        found: dict[int, int] = {}
        for number, point in enumerate(self.points()):
            position = 0
            for at, size in zip(point, self.type.shape, strict=True):
                position = position * size + at
            found.setdefault(position, number % len(self.values.data))  # the first one counts
        return found

    def verify(self) -> None:
        shape, indices, values = self.type.shape, self.indices.type.shape, self.values.type.shape
        if len(values) != 1:
            raise Invalid("expected 1-d tensor for sparse element values")
        if indices != (values[0], len(shape)) and not (len(shape) == 1 and indices == values):
            found = [", ".join(map(str, sizes)) for sizes in (shape, indices, values)]
            raise Invalid(
                "expected shape ([{}]); inferred shape of indices literal ([{}]); "
                "inferred shape of values literal ([{}])".format(*found)
            )
        for number, point in enumerate(self.points()):
            if any(not 0 <= at < size for at, size in zip(point, shape, strict=True)):
                unsigned = ", ".join([str(at % (1 << 64)) for at in point])
                raise Invalid(
                    f"sparse index #{number} is not contained within the value shape, "
                    f"with index=[{unsigned}], and type='{self.type}'"
                )

    def spell(self, hex_threshold: int | None = HEX_THRESHOLD) -> str:
        body = f"{self.indices.spell_elements(None)}, {self.values.spell_elements(hex_threshold)}"
        return f"sparse<{body if self.indices.type.size else ''}> : {self.type.asm}"


class Resource:
    """A blob that a file declares after its ops, between `{-#` and `#-}`."""

    def __init__(self, key: str, blob: bytes | None = None) -> None:
        self.key = key
        self.blob = blob
        """Four bytes of alignment, then the data."""


class ResourceElementsAttr(ElementsAttr, weak=True):
    resource: Resource

    def spell(self, key: str | None = None) -> str:
        return f"dense_resource<{bare_or_quoted(key or self.resource.key)}> : {self.type.asm}"

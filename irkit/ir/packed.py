"""The elements of a large dense constant, kept as bytes."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from typing import Any

from irkit.ir.interned import Type
from irkit.ir.types import ComplexType, FloatType, IndexType, IntegerType

MOST_UNPACKED = 64
"""So few elements stay a tuple, which is quicker to make."""
_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}
_BATCH = 4096


def word_code(element: Type) -> str | None:
    """The `struct` code of the narrowest word that holds an element, or a part of a complex one."""
    number = element.element if isinstance(element, ComplexType) else element
    if not isinstance(number, IntegerType | IndexType | FloatType) or number.width > 64:
        return None
    code = _CODES[max(8, 1 << (number.width - 1).bit_length())]
    is_unsigned = isinstance(number, FloatType) or getattr(number, "signedness", "") == "u"
    return code.upper() if is_unsigned else code


class Packed(Sequence[Any]):
    """Reads like the tuple of its elements, and equals it. A slice is a tuple."""

    __slots__ = ("_parts", "_words", "element", "raw")

    def __init__(self, raw: bytes, element: Type) -> None:
        self.raw = raw
        """A word of `word_code(element)` for each number."""
        self.element = element
        code: Any = word_code(element)
        self._words = memoryview(raw).cast(code)
        self._parts = 2 if isinstance(element, ComplexType) else 1

    @classmethod
    def of(cls, items: Sequence[Any], element: Type) -> Packed:
        if isinstance(items, Packed) and items.element is element:
            return items
        if isinstance(element, ComplexType):
            items = [part for pair in items for part in pair]
        return cls(struct.pack(f"<{len(items)}{word_code(element)}", *items), element)

    @property
    def is_uniform(self) -> bool:
        return self[0] == self[-1] and self.raw.endswith(self._words[: -self._parts])

    def __len__(self) -> int:
        return len(self._words) // self._parts

    def __getitem__(self, at: Any) -> Any:
        words = self._words
        if self._parts == 1:
            return tuple(words[at].tolist()) if isinstance(at, slice) else words[at]
        parts = words[::2][at], words[1::2][at]
        return tuple(zip(*parts, strict=True)) if isinstance(at, slice) else parts

    def __iter__(self) -> Iterator[Any]:
        for start in range(0, len(self), _BATCH):
            yield from self[start : start + _BATCH]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Packed):
            return self.element is other.element and self.raw == other.raw
        return isinstance(other, tuple) and len(other) == len(self) and self[:] == other

    def __hash__(self) -> int:
        return hash(self.raw)

    def __reduce__(self) -> tuple[Any, ...]:
        return Packed, (self.raw, self.element)

    def __repr__(self) -> str:
        return f"<{len(self)} packed elements of {self.element}>"

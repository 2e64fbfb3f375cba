"""Small questions about buffers that folds and patterns share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irkit import ir
from irkit.dialects import memref
from irkit.dialects.arith.sizes import Size, known
from irkit.dialects.memref.types import ranked, strided_layout
from irkit.ir.strides import strides_and_offset


def before_cast(value: ir.Value) -> ir.Value:
    """The ranked buffer that a value is a cast of, or else the value itself."""
    cast = value.op
    is_cast = type(cast) is memref.Cast and isinstance(cast.source.type, ir.MemRefType)
    return cast.operands[0] if cast and is_cast else value


def _numbers(type: ir.Type) -> tuple[int, ...] | None:
    if not isinstance(type, ir.MemRefType) or (layout := strides_and_offset(type)) is None:
        return None
    return (*type.shape, *layout[0], layout[1])


def is_fully_static(type: ir.Type) -> bool:
    """Whether a type gives every size and stride, and the offset."""
    return (numbers := _numbers(type)) is not None and ir.DYNAMIC not in numbers


def before_forgetting(value: ir.Value) -> ir.Value | None:
    """The source of a cast that only forgets sizes, strides or the offset, and asserts none."""
    if (source := before_cast(value)) is value:
        return None
    before, after = _numbers(source.type), _numbers(value.type)
    if before is None or after is None:
        return None
    return source if all(b in (a, ir.DYNAMIC) for a, b in zip(before, after, strict=True)) else None


def cast_to(source: ir.Value, type: ir.Type) -> ir.Value:
    """The cast is in no block: it is for a pattern to return."""
    return memref.Cast(source, result_types=[type]).result


def refined(sizes: Iterable[Size], static: Iterable[int]) -> list[Size]:
    """Sizes with the numbers that a type gives for them, and with those of constants."""
    pairs = zip(sizes, static, strict=True)
    return [known(size) if number == ir.DYNAMIC else number for size, number in pairs]


def refined_metadata(buffer: ir.Value, metadata: Sequence[Size]) -> list[Size]:
    """A buffer's offset, sizes and strides, in that order, with the numbers in its type."""
    type = ranked(buffer)
    layout = strided_layout(type)
    return refined(metadata, (layout.offset, *type.shape, *layout.strides))

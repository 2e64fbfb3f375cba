"""Small questions about buffers that folds and patterns share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from irkit import ir
from irkit.define import integer_of
from irkit.dialects import memref
from irkit.dialects.arith import Constant
from irkit.dialects.memref.types import ranked, strided_layout
from irkit.ir.strides import strides_and_offset
from irkit.rewrite import Rewriter

Size = ir.Value | int
"""A size, stride or offset: a number where it is known."""


def before_cast(value: ir.Value) -> ir.Value:
    """The ranked buffer that a value is a cast of, or else the value itself."""
    cast = value.op
    is_cast = type(cast) is memref.Cast and isinstance(cast.source.type, ir.MemRefType)
    return cast.operands[0] if cast and is_cast else value


def _numbers(type: ir.Type) -> tuple[int, ...] | None:
    if not isinstance(type, ir.MemRefType) or (layout := strides_and_offset(type)) is None:
        return None
    return (*type.shape, *layout[0], layout[1])


def before_forgetting(value: ir.Value) -> ir.Value | None:
    """The source of a cast that only forgets sizes, strides or the offset, and asserts none."""
    if (source := before_cast(value)) is value:
        return None
    before, after = _numbers(source.type), _numbers(value.type)
    if before is None or after is None:
        return None
    return source if all(b in (a, ir.DYNAMIC) for a, b in zip(before, after, strict=True)) else None


def cast_to(source: ir.Value, type: ir.Type) -> ir.Op:
    return memref.Cast(source, result_types=[type])


def known(size: Size) -> Size:
    """The number, if the size is a constant."""
    number = size if isinstance(size, int) else integer_of(size)
    return size if number is None or number == ir.DYNAMIC else number


def known_unless_negative(sizes: Iterable[Size]) -> list[Size]:
    """No type can spell a negative size, so such a constant stays an operand."""
    return [n if isinstance(n := known(size), int) and n >= 0 else size for size in sizes]


def refined(sizes: Iterable[Size], static: Iterable[int]) -> list[Size]:
    """Sizes with the numbers that a type gives for them, and with those of constants."""
    pairs = zip(sizes, static, strict=True)
    return [known(size) if number == ir.DYNAMIC else number for size, number in pairs]


def refined_metadata(buffer: ir.Value, metadata: Sequence[Size]) -> list[Size]:
    """A buffer's offset, sizes and strides, in that order, with the numbers in its type."""
    type = ranked(buffer)
    layout = strided_layout(type)
    return refined(metadata, (layout.offset, *type.shape, *layout.strides))


def as_value(size: Size, rewriter: Rewriter) -> ir.Value:
    return rewriter.emit(Constant.of(ir.index, size)) if isinstance(size, int) else size

"""Building the copies of buffers, and the casts that spare one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, memref, scf
from irkit.dialects.arith.sizes import as_value
from irkit.ir.strides import layout_map, strides_and_offset
from irkit.rewrite import Decline, Rewriter, explain

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def dynamic_sizes(buffer: ir.Value, shape: tuple[int, ...], rewriter: Rewriter) -> list[ir.Value]:
    """The buffer's size along each `?` of `shape`."""
    return [
        rewriter.emit(memref.Dim(buffer, as_value(dimension, rewriter)))
        for dimension, size in enumerate(shape)
        if size == ir.DYNAMIC
    ]


def is_safe_cast(source: ir.Type, target: ir.Type) -> bool:
    """Whether `memref.cast` takes the types, and asserts no stride or offset."""
    if not memref.Cast.can_cast([source], [target]):
        return False
    if not (isinstance(source, ir.MemRefType) and isinstance(target, ir.MemRefType)):
        return True
    if source.layout is target.layout:
        return True
    given, wanted = strides_and_offset(source), strides_and_offset(target)
    assert given is not None and wanted is not None
    if target.layout is None:  # whose strides follow from the sizes, even where they show as `?`
        return given == wanted and ir.DYNAMIC not in given[0]
    pairs = zip((*given[0], given[1]), (*wanted[0], wanted[1]), strict=True)
    return all(b in (a, ir.DYNAMIC) for a, b in pairs)


def emit_loop(
    rewriter: Rewriter,
    bounds: tuple[ir.Value, ir.Value, ir.Value],
    inits: Sequence[ir.Value],
    body: Callable[..., Sequence[ir.Value]],
) -> Sequence[ir.Value]:
    """An `scf.for`. `body` gets the counter and what is carried, and gives the next."""
    block = ir.Block([ir.index, *ir.types_of(inits)])
    loop = rewriter.insert(scf.For(*bounds, inits, ir.Region(block)))
    with rewriter.at(block):
        rewriter.insert(scf.Yield(body(*block.arguments)))
    return loop.outputs


def _allocate_unranked(source: ir.Value, type: ir.BaseMemRefType, rewriter: Rewriter) -> ir.Value:
    zero, one = as_value(0, rewriter), as_value(1, rewriter)
    rank = rewriter.emit(memref.Rank(source))
    shape = rewriter.emit(
        memref.Alloca([rank], result_types=[ir.MemRefType((ir.DYNAMIC,), ir.index)])
    )

    def measure(dimension: ir.Value, total: ir.Value) -> list[ir.Value]:
        size = rewriter.emit(memref.Dim(source, dimension))
        rewriter.insert(memref.Store(size, shape, [dimension]))
        return [rewriter.emit(arith.MulI(total, size))]

    total = emit_loop(rewriter, (zero, rank, one), [one], measure)
    flat = ir.MemRefType((ir.DYNAMIC,), type.element, None, type.memory_space)
    storage = rewriter.emit(memref.Alloc(total, result_types=[flat]))
    return rewriter.emit(memref.Reshape(storage, shape, result_types=[type]))


def allocate_like(
    buffer: ir.Value, type: ir.BaseMemRefType, rewriter: Rewriter, alignment: int | None = None
) -> ir.Value:
    """A new buffer of this type, with the sizes of another."""
    if not isinstance(type, ir.MemRefType):
        return _allocate_unranked(buffer, type, rewriter)
    made = type.replace(layout=None)
    if not is_safe_cast(made, type) and layout_map(made := type).symbols:
        raise Decline(f"a new buffer cannot have the layout of '{type}'")
    sizes = dynamic_sizes(buffer, type.shape, rewriter)
    new = rewriter.emit(memref.Alloc(sizes, (), alignment, result_types=[made]))
    return new if made is type else rewriter.emit(memref.Cast(new, result_types=[type]))


def fit(
    buffer: ir.Value, type: ir.BaseMemRefType, rewriter: Rewriter, alignment: int | None = None
) -> ir.Value:
    """The buffer's contents as another type of memref: by a cast if that is sure to hold."""
    if buffer.type is type:
        return buffer
    if is_safe_cast(buffer.type, type):
        return rewriter.emit(memref.Cast(buffer, result_types=[type]))
    copy = allocate_like(buffer, type, rewriter, alignment)
    explain(
        f"No cast is sure to turn `{buffer.type}` into `{type}`, so the buffer is copied.",
        copy=rewriter.insert(memref.Copy(buffer, copy)),
    )
    return copy

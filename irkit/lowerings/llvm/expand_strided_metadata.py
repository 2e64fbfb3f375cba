"""Turns views into arithmetic on offsets, sizes and strides, and one `reinterpret_cast`."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from irkit import ir
from irkit.dialects import affine, arith, memref
from irkit.dialects.affine.applied import AppliedMap
from irkit.dialects.affine.compose import compose, roles_at
from irkit.dialects.affine.expand import Expander
from irkit.dialects.affine.validity import Role
from irkit.dialects.arith.sizes import Size, as_value
from irkit.dialects.memref.matching import refined_metadata
from irkit.dialects.memref.types import ranked, strided_layout
from irkit.ir.strides import has_identity_layout, strides_and_offset
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, apply_greedily, define_pass
from irkit.text import merge_indices

patterns = PatternSet()

View = memref.SubView | memref.ExpandShape | memref.CollapseShape


class Metadata(NamedTuple):
    base: ir.Value
    offset: Size
    sizes: Sequence[Size]
    strides: Sequence[Size]

    @classmethod
    def of(cls, buffer: ir.Value, rewriter: Rewriter) -> Metadata:
        """Numbers where the type has them, and otherwise what the buffer holds at run time."""
        base, *results = rewriter.insert(memref.ExtractStridedMetadata(buffer)).results
        (offset, *rest), rank = refined_metadata(buffer, results), ranked(buffer).rank
        return cls(base, offset, rest[:rank], rest[rank:])

    def values(self, rewriter: Rewriter) -> list[ir.Value]:
        numbers = self.offset, *self.sizes, *self.strides
        return [self.base, *[as_value(number, rewriter) for number in numbers]]


def _may_vary(value: ir.Value, user: ir.Op) -> bool:
    """Whether it varies with an affine loop, or may once it is expanded. No symbol can."""
    if isinstance(parts := value.op, memref.ExtractStridedMetadata) and (maker := parts.source.op):
        return any(isinstance(outer, affine.For | affine.Parallel) for outer in maker.ancestors())
    return roles_at(user).of(value) is Role.DIMENSION


class Formula:
    """Builds one `affine.apply`, or arithmetic where no map would be valid.

    Calling it gives the expression that stands for a size.
    """

    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        self.inputs: list[ir.Value] = []

    def __call__(self, size: Size) -> ir.AffineExpr:
        if isinstance(size, int):
            return ir.AffineConstant(size)
        self.inputs.append(size)
        return ir.AffineSymbol(len(self.inputs) - 1)

    def emit(self, expr: ir.AffineExpr) -> Size:
        root = self.rewriter.root
        applied = compose(AppliedMap(ir.AffineMap(0, len(self.inputs), (expr,)), self.inputs), root)
        if applied.constant is not None:
            return applied.constant
        if isinstance(result := applied.map.results[0], ir.AffineDim | ir.AffineSymbol):
            return applied.value_of(result)
        if any(_may_vary(symbol, root) for symbol in applied.symbols):
            return Expander(self.rewriter).expr(result, applied)
        return self.rewriter.emit(affine.Apply(applied.map, applied.inputs))


def _product(factors: Sequence[Size], rewriter: Rewriter) -> Size:
    term = Formula(rewriter)
    return term.emit(prod(map(term, factors), start=term(1)))


def _slice(op: memref.SubView, source: Metadata, rewriter: Rewriter) -> Metadata:
    pairs = zip(op.mixed_strides, source.strides, strict=True)
    strides, term = [_product(pair, rewriter) for pair in pairs], Formula(rewriter)
    offset = term(source.offset)
    for index, stride in zip(op.mixed_offsets, source.strides, strict=True):
        offset += term(index) * term(stride)
    sizes, kept = op.mixed_sizes, sorted({*range(len(strides))} - op.dropped)
    return Metadata(
        source.base, term.emit(offset), [sizes[d] for d in kept], [strides[d] for d in kept]
    )


def _static_product(shape: Sequence[int]) -> int:
    return prod([size for size in shape if size != ir.DYNAMIC])


def _split(
    size: Size, stride: Size, shape: Sequence[int], rewriter: Rewriter
) -> tuple[list[Size], list[Size]]:
    """The sizes and strides of the parts of one dimension. At most one part is dynamic."""
    sizes: list[Size] = [*shape]
    strides, known = [], _static_product(shape)
    if ir.DYNAMIC in shape:
        term = Formula(rewriter)
        sizes[shape.index(ir.DYNAMIC)] = term.emit(term(size) // known)
    for dim in range(len(shape)):
        term, inner = Formula(rewriter), shape[dim + 1 :]
        count = term(_static_product(inner))
        if ir.DYNAMIC in inner:
            count = term(size) * count // known
        strides.append(term.emit(count * term(stride)))
    return sizes, strides


def _expand(op: memref.ExpandShape, source: Metadata, rewriter: Rewriter) -> Metadata:
    shape, given = ranked(op.result).shape, op.mixed_sizes
    sizes: list[Size] = [*shape]
    strides: list[Size] = [1] * len(shape)
    for group, size, stride in zip(op.reassociation, source.sizes, source.strides, strict=True):
        span = slice(group[0], group[-1] + 1) if group else slice(0)
        if shape[span].count(ir.DYNAMIC) < 2 and 0 not in shape[span]:
            sizes[span], strides[span] = _split(size, stride, shape[span], rewriter)
        else:  # no division can recover these sizes
            sizes[span] = given[span]
            for dim in group:
                strides[dim] = _product([*given[dim + 1 : span.stop], stride], rewriter)
    return source._replace(sizes=sizes, strides=strides)


def _merged_stride(
    sizes: Sequence[Size], strides: Sequence[Size], is_packed: bool, rewriter: Rewriter
) -> Size:
    """That of the innermost dimension whose size is not 1, since such a one may have any stride."""
    *outer, inner = [dim for dim, size in enumerate(sizes) if size != 1]
    size = sizes[inner]
    if is_packed or not outer or isinstance(size, int):
        return strides[inner]
    choices = _merged_stride(sizes[:inner], strides, is_packed, rewriter), strides[inner]
    if choices[0] == choices[1]:
        return choices[0]
    is_one = rewriter.emit(arith.CmpI("eq", size, as_value(1, rewriter)))
    return rewriter.emit(arith.Select(is_one, *[as_value(n, rewriter) for n in choices]))


def _collapse(op: memref.CollapseShape, source: Metadata, rewriter: Rewriter) -> Metadata:
    is_packed, promised = has_identity_layout(ranked(op.source)), strided_layout(ranked(op.result))
    sizes: list[Size] = []
    strides: list[Size] = []
    for group, stride in zip(op.reassociation, promised.strides, strict=True):
        parts, steps = [source.sizes[d] for d in group], [source.strides[d] for d in group]
        sizes.append(_product(parts, rewriter))
        if stride != ir.DYNAMIC:
            strides.append(stride)
        elif all(part == 1 for part in parts):
            strides.append(next((s for s in steps if not isinstance(s, int)), 1))
        else:
            strides.append(_merged_stride(parts, steps, is_packed, rewriter))
    return source._replace(sizes=sizes, strides=strides)


def _metadata_of_view(op: View, rewriter: Rewriter) -> Metadata:
    source = Metadata.of(op.source, rewriter)
    if isinstance(op, memref.SubView):
        return _slice(op, source, rewriter)
    if isinstance(op, memref.ExpandShape):
        return _expand(op, source, rewriter)
    return _collapse(op, source, rewriter)


def _is_strided(buffer: ir.Value) -> bool:
    return isinstance(buffer.type, ir.MemRefType) and strides_and_offset(buffer.type) is not None


@patterns.add
def view_as_reinterpret_cast(op: View, rewriter: Rewriter) -> Rewrite:
    """view(m) -> reinterpret_cast(base of m, the view's offset, sizes and strides)"""
    base, offset, sizes, strides = _metadata_of_view(op, rewriter)
    return memref.ReinterpretCast.of(base, [offset], sizes, strides, op.result.type)


@patterns.add
def metadata_of_view(op: memref.ExtractStridedMetadata, rewriter: Rewriter) -> Rewrite:
    """metadata(view(m)) -> arithmetic on metadata(m)"""
    view = op.source.op
    return _metadata_of_view(view, rewriter).values(rewriter) if isinstance(view, View) else None


@patterns.add
def metadata_of_new_buffer(op: memref.ExtractStridedMetadata, rewriter: Rewriter) -> Rewrite:
    """metadata(alloc(sizes)) -> the buffer, 0, sizes, row-major strides; likewise for a global"""
    base, maker, type = op.source, op.source.op, ranked(op.source)
    if not isinstance(maker, memref.Allocation | memref.GetGlobal):
        return None
    if not has_identity_layout(type):
        return Declined("the layout is not the identity")
    sizes = merge_indices(maker.operands, type.shape)
    strides = [_product(sizes[dim + 1 :], rewriter) for dim in reversed(range(type.rank))]
    if op.base_buffer.is_used and type is not op.base_buffer.type:
        base = rewriter.emit(memref.ReinterpretCast.of(base, [0], [], [], op.base_buffer.type))
    return Metadata(base, 0, sizes, strides[::-1]).values(rewriter)


@patterns.add
def metadata_of_reinterpreted(op: memref.ExtractStridedMetadata, rewriter: Rewriter) -> Rewrite:
    """metadata(reinterpret_cast(m, numbers)) -> base of m, numbers"""
    cast = op.source.op
    if not isinstance(cast, memref.ReinterpretCast) or not _is_strided(cast.source):
        return None
    base, (offset,) = Metadata.of(cast.source, rewriter).base, cast.mixed_offsets
    return Metadata(base, offset, cast.mixed_sizes, cast.mixed_strides).values(rewriter)


@patterns.add
def metadata_of_alias(op: memref.ExtractStridedMetadata, rewriter: Rewriter) -> Rewrite:
    """metadata(assume_alignment(m)) -> metadata(m), and likewise through memory_space_cast"""
    alias = op.source.op
    if not isinstance(alias, memref.AssumeAlignment | memref.MemorySpaceCast):
        return None
    base, *numbers = rewriter.insert(memref.ExtractStridedMetadata(alias.operands[0])).results
    if op.base_buffer.is_used and base.type is not op.base_buffer.type:
        base = rewriter.emit(memref.MemorySpaceCast(base, result_types=[op.base_buffer.type]))
    return [base, *numbers]


@patterns.add
def metadata_of_base(op: memref.ExtractStridedMetadata, rewriter: Rewriter) -> Rewrite:
    """metadata(base of m) -> base of m, 0"""
    if isinstance(op.source.op, memref.ExtractStridedMetadata):
        return Metadata(op.source, 0, [], []).values(rewriter)
    return None


@patterns.add
def pointer_of_view(op: memref.ExtractAlignedPointerAsIndex, rewriter: Rewriter) -> None:
    """aligned_pointer(subview(m)) -> aligned_pointer(m), and likewise for reinterpret_cast"""
    if isinstance(view := op.source.op, memref.Slice):
        op.source = view.source


@define_pass("expand-strided-metadata")
def expand_strided_metadata(op: ir.Op) -> None:
    """Spell out how subviews and reshapes compute their offset, sizes and strides."""
    apply_greedily(op, patterns, top_down=False)

"""The patterns of `canonicalize`. One about a user of an op has that op as its root."""

from __future__ import annotations

from irkit import ir
from irkit.define import effects_of, integer_of
from irkit.dialects import arith, memref, tensor
from irkit.dialects.arith.sizes import known_unless_negative
from irkit.dialects.bufferization import AllocTensor, Clone, Dealloc, ToBuffer, ToTensor
from irkit.dialects.bufferization.copying import fit, is_safe_cast
from irkit.rewrite import Declined, Rewrite, Rewriter, simplify
from irkit.text import merge_indices, split_indices

# The border


@simplify.add
def size_across_border(op: ToTensor | ToBuffer, rewriter: Rewriter) -> None:
    """dim(to_tensor(m)) -> dim(m), and dim(to_buffer(t)) -> dim(t)"""
    other = memref.Dim if isinstance(op, ToTensor) else tensor.Dim
    for user in op.result.users:
        if isinstance(user, memref.Dim | tensor.Dim):
            rewriter.go_to(user)
            rewriter.replace(user, other(op.operands[0], user.index))


@simplify.add
def load_from_tensor(op: ToBuffer, rewriter: Rewriter) -> Rewrite:
    """load(to_buffer(t)) -> extract(t)"""
    loads = [user for user in op.result.users if isinstance(user, memref.Load)]
    if loads and not op.read_only and len(loads) < len(op.result.users):
        return Declined("another user may write the buffer")
    for load in loads:
        rewriter.go_to(load)
        rewriter.replace(load, tensor.Extract(op.tensor, load.indices))
    return None


@simplify.add
def cast_buffer_instead(op: ToBuffer, rewriter: Rewriter) -> Rewrite:
    """to_buffer(cast(t)) -> cast(to_buffer(t))"""
    cast, type = op.tensor.op, op.result.type
    if not isinstance(cast, tensor.Cast) or not isinstance(
        source := cast.source.type, ir.TensorType
    ):
        return None
    layout = type.layout if isinstance(type, ir.MemRefType) else None
    inner = ir.MemRefType(source.shape, source.element, layout, type.memory_space)
    buffer = rewriter.emit(ToBuffer(cast.source, op.read_only, result_types=[inner]))
    return memref.Cast(buffer, result_types=[type])


@simplify.add
def skip_tensor(op: ToBuffer, rewriter: Rewriter) -> Rewrite:
    """to_buffer(to_tensor(m)) -> cast(m), or a copy if the layouts may differ"""
    inner = op.tensor.op
    return fit(inner.buffer, op.result.type, rewriter) if isinstance(inner, ToTensor) else None


# New tensors


@simplify.add
def inline_constant_tensor_sizes(op: AllocTensor, rewriter: Rewriter) -> Rewrite:
    """alloc_tensor(constant 4) : tensor<?> -> cast(alloc_tensor() : tensor<4>)"""
    if not op.sizes:
        return None
    type = op.result.type
    sizes, shape = split_indices(known_unless_negative(merge_indices(op.sizes, type.shape)))
    if shape == type.shape:
        return None
    known = [type.replace(shape=shape)]
    new = AllocTensor(sizes, None, op.size_hint, op.memory_space, result_types=known)
    return tensor.Cast.of(new.result, type)


@simplify.add
def size_of_allocation(op: AllocTensor, rewriter: Rewriter) -> None:
    """dim(alloc_tensor(n)) -> n, and dim(alloc_tensor() copy(t)) -> dim(t)"""
    for user in op.result.users:
        if not isinstance(user, tensor.Dim):
            continue
        if op.copy is not None:
            user.source = op.copy
            continue
        sizes, dimension = merge_indices(op.sizes, op.result.type.shape), integer_of(user.index)
        if dimension in range(len(sizes)) and isinstance(size := sizes[dimension or 0], ir.Value):
            user.replace_with([size])


# Ownership


def _frees(buffer: ir.Value) -> list[ir.Op]:
    return [user for user in buffer.users if isinstance(user, memref.Dealloc)]


@simplify.add
def share_instead_of_cloning(op: Clone, rewriter: Rewriter) -> Rewrite:
    """clone(m) -> m, without the free of either that follows in its block"""
    if not is_safe_cast(op.source.type, op.result.type):
        return None
    origin = op.source
    while isinstance(origin.op, memref.Cast | memref.Slice | memref.Regrouping | memref.View):
        origin = origin.op.source
    own, others = _frees(op.result), _frees(origin)
    if len(own) > 1 or len(others) > 1 or (own and others and own[0].block is others[0].block):
        return None
    following = op.next
    while following is not None and not effects_of(following) & ir.FREE:
        following = following.next
    if following is None or following not in own + others:
        return None
    following.erase()
    return fit(op.source, op.result.type, rewriter)


def _free_only(op: Dealloc, freed: list[tuple[ir.Value, ir.Value]]) -> None:
    op.memrefs, op.conditions = [buffer for buffer, _ in freed], [when for _, when in freed]


@simplify.add
def free_once(op: Dealloc, rewriter: Rewriter) -> None:
    """dealloc (m, m) if (a, b) -> dealloc (m) if (a | b)"""
    merged: dict[ir.Value, ir.Value] = {}
    for buffer, when in zip(op.memrefs, op.conditions, strict=True):
        if (earlier := merged.setdefault(buffer, when)) is not when:
            merged[buffer] = rewriter.emit(arith.OrI(earlier, when))
    if len(merged) < len(op.memrefs):
        _free_only(op, list(merged.items()))


@simplify.add
def retain_once(op: Dealloc, rewriter: Rewriter) -> Rewrite:
    """retain (m, m) -> retain (m)"""
    places = {buffer: i for i, buffer in enumerate(dict.fromkeys(op.retained))}
    if len(places) == len(op.retained):
        return None
    new = rewriter.insert(Dealloc(op.memrefs, op.conditions, list(places)))
    return [new.owned[places[buffer]] for buffer in op.retained]


@simplify.add
def free_nothing(op: Dealloc, rewriter: Rewriter) -> Rewrite:
    """dealloc () retain (m) -> false"""
    return None if op.memrefs else [arith.Constant(ir.false).result for _ in op.owned]


@simplify.add
def never_free(op: Dealloc, rewriter: Rewriter) -> None:
    """dealloc (m, n) if (false, c) -> dealloc (n) if (c)"""
    kept = [
        pair for pair in zip(op.memrefs, op.conditions, strict=True) if integer_of(pair[1]) != 0
    ]
    if len(kept) < len(op.memrefs):
        _free_only(op, kept)


@simplify.add
def free_allocation_itself(op: Dealloc, rewriter: Rewriter) -> None:
    """dealloc (base(alloc)) -> dealloc (alloc)"""

    def allocation(buffer: ir.Value) -> ir.Value:
        maker = buffer.op
        is_base = isinstance(maker, memref.ExtractStridedMetadata)
        is_new = maker and is_base and isinstance(maker.operands[0].op, memref.Alloc | Clone)
        return maker.operands[0] if maker and is_new else buffer

    op.set_operands([*map(allocation, op.memrefs), *op.conditions, *op.retained])


@simplify.add
def free_unused_allocation(op: Dealloc, rewriter: Rewriter) -> None:
    """A buffer that is only allocated and freed is erased."""
    pairs = list(zip(op.memrefs, op.conditions, strict=True))
    idle = {m: m.op for m in op.memrefs if isinstance(m.op, memref.Alloc) and m.has_one_use}
    if idle:
        _free_only(op, [pair for pair in pairs if pair[0] not in idle])
        for allocation in idle.values():
            allocation.erase()

"""`convert-bufferization-to-memref`: clones and conditional frees as plain memref ops."""

from __future__ import annotations

from functools import reduce

from irkit import ir
from irkit.dialects import arith, bufferization, func, memref, scf
from irkit.dialects.arith.sizes import as_value
from irkit.dialects.bufferization.copying import allocate_like, emit_loop
from irkit.ir.symbols import nearest_symbol_table
from irkit.lowerings.buffers.names import SymbolNames
from irkit.rewrite import (
    ConversionRewriter,
    Decline,
    Declined,
    PatternSet,
    Rewrite,
    Rewriter,
    Target,
    convert,
    define_pass,
)

patterns = PatternSet()

_HELPER = "dealloc_helper"
_ADDRESSES, _FLAGS = (ir.MemRefType((ir.DYNAMIC,), element) for element in (ir.index, ir.i1))
_SIGNATURE = ir.FunctionType((_ADDRESSES, _ADDRESSES, _FLAGS, _FLAGS, _FLAGS), ())


def _only_if(rewriter: Rewriter, condition: ir.Value, *ops: ir.Op) -> None:
    body = ir.Region(ir.Block(ops=[*ops, scf.Yield()]))
    rewriter.insert(scf.If(condition, body, result_types=[]))


@patterns.add
def clone_to_copy(op: bufferization.Clone, rewriter: Rewriter) -> Rewrite:
    """clone(m) -> alloc, copy"""
    twin = allocate_like(op.source, op.result.type, rewriter)
    rewriter.insert(memref.Copy(op.source, twin))
    return twin


def _address(buffer: ir.Value, rewriter: Rewriter) -> ir.Value:
    return rewriter.emit(memref.ExtractAlignedPointerAsIndex(buffer))


@patterns.add
def free_one(op: bufferization.Dealloc, rewriter: Rewriter) -> Rewrite:
    """dealloc (m) if (c) retain (r) -> if (c and m is not r) dealloc(m)"""
    emit = rewriter.emit
    if len(op.memrefs) > 1:
        return Declined("it frees several buffers")
    if not op.memrefs:
        return [emit(arith.Constant(ir.false))] * len(op.owned)
    (buffer,), (when,) = op.memrefs, op.conditions
    if not op.retained:
        _only_if(rewriter, when, memref.Dealloc(buffer))
        return ()
    address = _address(buffer, rewriter)
    differs = [emit(arith.CmpI("ne", address, _address(kept, rewriter))) for kept in op.retained]
    is_freed = reduce(lambda a, b: emit(arith.AndI(a, b)), [*differs, when])
    _only_if(rewriter, is_freed, memref.Dealloc(buffer))
    true = emit(arith.Constant(ir.true))
    return [emit(arith.AndI(emit(arith.XOrI(other, true)), when)) for other in differs]


def _define_helper(rewriter: Rewriter, name: str) -> func.Func:
    """Given addresses to free and to keep, it says which to free and which kept ones are owned."""
    emit, block = rewriter.emit, ir.Block(_SIGNATURE.inputs)
    candidates, retained, conditions, freed, owned = block.arguments
    rewriter.go_to(block)
    zero, one = as_value(0, rewriter), as_value(1, rewriter)
    true, false = emit(arith.Constant(ir.true)), emit(arith.Constant(ir.false))
    count, kept_count = emit(memref.Dim(candidates, zero)), emit(memref.Dim(retained, zero))

    def disown(kept: ir.Value) -> list[ir.Value]:
        rewriter.insert(memref.Store(false, owned, [kept]))
        return []

    def decide(number: ir.Value) -> list[ir.Value]:
        address, when = (emit(memref.Load(list, [number])) for list in (candidates, conditions))

        def differs(other: ir.Value, so_far: ir.Value) -> list[ir.Value]:
            return [emit(arith.AndI(so_far, emit(arith.CmpI("ne", other, address))))]

        def is_not_kept(kept: ir.Value, so_far: ir.Value) -> list[ir.Value]:
            other = emit(memref.Load(retained, [kept]))
            is_kept = emit(arith.CmpI("eq", other, address))
            now = arith.OrI((before := memref.Load(owned, [kept])).result, when)
            _only_if(rewriter, is_kept, before, now, memref.Store(now.result, owned, [kept]))
            return differs(other, so_far)

        def is_not_freed(earlier: ir.Value, so_far: ir.Value) -> list[ir.Value]:
            # An earlier entry for the same allocation has freed it only if its condition held.
            other = emit(memref.Load(candidates, [earlier]))
            is_skipped = emit(arith.XOrI(emit(memref.Load(conditions, [earlier])), true))
            is_other = emit(arith.OrI(emit(arith.CmpI("ne", other, address)), is_skipped))
            return [emit(arith.AndI(so_far, is_other))]

        is_free = emit_loop(rewriter, (zero, kept_count, one), [true], is_not_kept)
        is_free = emit_loop(rewriter, (zero, number, one), is_free, is_not_freed)
        rewriter.insert(memref.Store(emit(arith.AndI(is_free[0], when)), freed, [number]))
        return []

    emit_loop(rewriter, (zero, kept_count, one), [], disown)
    emit_loop(rewriter, (zero, count, one), [], decide)
    rewriter.insert(func.Return())
    return func.Func(name, _SIGNATURE, ir.Region(block), "private")


@patterns.add
def free_several(op: bufferization.Dealloc, rewriter: Rewriter) -> Rewrite:
    """dealloc (m, n) -> a call that compares their addresses, and a conditional dealloc of each"""
    assert isinstance(rewriter, _Rewriter)
    emit, helper = rewriter.emit, rewriter.helper_for(op)

    def array(length: int, element: ir.Type) -> ir.Value:
        return emit(memref.Alloc(result_types=[ir.MemRefType((length,), element)]))

    def opened(*arrays: ir.Value) -> list[ir.Value]:
        types = [buffer.type.replace(shape=(ir.DYNAMIC,)) for buffer in arrays]
        return [emit(memref.Cast(x, result_types=[t])) for x, t in zip(arrays, types, strict=True)]

    count, kept = len(op.memrefs), len(op.retained)
    lists = [array(count, ir.index), array(count, ir.i1), array(kept, ir.index)]
    for target, values in zip(lists, (op.memrefs, op.conditions, op.retained), strict=True):
        for position, value in enumerate(values):
            entry = value if value.type is ir.i1 else _address(value, rewriter)
            rewriter.insert(memref.Store(entry, target, [as_value(position, rewriter)]))
    candidates, conditions, retained = opened(*lists)
    freed, owned = array(count, ir.i1), array(kept, ir.i1)
    arguments = [candidates, retained, conditions, *opened(freed, owned)]
    rewriter.insert(func.Call(helper, arguments, result_types=[]))
    for position, buffer in enumerate(op.memrefs):
        is_freed = emit(memref.Load(freed, [as_value(position, rewriter)]))
        _only_if(rewriter, is_freed, memref.Dealloc(buffer))
    results = [emit(memref.Load(owned, [as_value(i, rewriter)])) for i in range(kept)]
    for scratch in lists[0], lists[2], lists[1], freed, owned:
        rewriter.insert(memref.Dealloc(scratch))
    return results


class _Rewriter(ConversionRewriter):
    def __init__(self, root: ir.Op) -> None:
        super().__init__(root, None)
        self._helpers: dict[ir.Op, str] = {}

    def helper_for(self, op: ir.Op) -> str:
        if (table := nearest_symbol_table(op)) is None:
            raise Decline("there is no module to hold the function that it would call")
        if table not in self._helpers:
            name = self._helpers[table] = SymbolNames(table).fresh(_HELPER)
            table.regions[0].entry.insert(_define_helper(Rewriter(op), name))
        return self._helpers[table]


@define_pass("convert-bufferization-to-memref")
def convert_bufferization_to_memref(module: ir.Op) -> None:
    """Turn `bufferization.clone` and `bufferization.dealloc` into memref and scf ops."""
    target = Target(legal=["arith", "func", "memref", "scf"], illegal="bufferization")
    convert(module, patterns, target, rewriter=_Rewriter(module))

"""Calls, returns, and the addresses of functions."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import func, llvm
from irkit.lowerings.llvm.from_func.convention import Convention
from irkit.lowerings.llvm.from_func.functions import lower_signature
from irkit.lowerings.llvm.rewriter import LLVMRewriter
from irkit.rewrite import PatternSet, Rewrite

patterns = PatternSet()


@patterns.add
def lower_call(op: func.Call | func.CallIndirect, rewriter: LLVMRewriter) -> Rewrite:
    """call f(x, memref) -> llvm.call f(x, the memref's fields), and its results unpacked"""
    name = op.callee if isinstance(op, func.Call) else None
    callee = None if name is None else rewriter.symbol(name)
    convention = Convention(rewriter, callee)
    inputs, outputs = ir.types_of(op.operands), ir.types_of(op.results)
    counts = [len(convention.argument_types(value.type)) for value in op.arguments]
    attributes = {
        **op.extra_attributes,
        **convention.parameter_attributes(op, counts, len(outputs)),
    }
    signature = callee.function_type if isinstance(callee, llvm.Func) else None
    if isinstance(callee, func.Func):
        signature = lower_signature(callee, convention)
    result = convention.result_type(outputs)
    if isinstance(callee, func.Func):
        rewriter.entailed.append(callee)
    groups = map(convention.spread, inputs, rewriter.operands)
    call = llvm.Call(
        name,
        [argument for group in groups for argument in group],
        var_callee_type=signature if signature and signature.is_variadic else None,
        no_inline=isinstance(op, func.Call) and op.no_inline,
        result_types=[result] if outputs else [],
    )
    returned = rewriter.insert(call.with_attributes(attributes)).results
    values = rewriter.members(returned[0]) if len(outputs) > 1 else returned
    return list(map(convention.receive, outputs, values))


@patterns.add
def lower_return(op: func.Return, rewriter: LLVMRewriter) -> Rewrite:
    """return x -> llvm.return x; return x, y -> llvm.return {x, y}"""
    convention, types = Convention(rewriter, op.parent), ir.types_of(op.operands)
    result = convention.result_type(types)
    values = list(map(convention.give_back, types, rewriter.operands))
    if len(values) > 1:
        packed = rewriter.poison(result)
        for position, value in enumerate(values):
            packed = rewriter.with_member(packed, (position,), value)
        values = [packed]
    return llvm.Return.create(values, (), op.attributes)


@patterns.add
def lower_function_constant(op: func.Constant, rewriter: LLVMRewriter) -> Rewrite:
    """func.constant @f -> llvm.mlir.addressof @f"""
    if isinstance(function := rewriter.symbol(op.value), func.Func):
        lower_signature(function, Convention(rewriter, function))  # declines if it has to stay
        rewriter.entailed.append(function)
    return llvm.AddressOf(op.value, result_types=[llvm.ptr]).with_attributes(op.extra_attributes)

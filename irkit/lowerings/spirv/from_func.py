"""Functions of at most one result become `spirv.func`s, with their returns and calls."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import func, spirv
from irkit.lowerings.spirv.rewriter import SpirvRewriter, is_in_function, lower_to_spirv
from irkit.lowerings.spirv.types import Options
from irkit.rewrite import Declined, PatternSet, Rewrite, define_pass

patterns = PatternSet()

_ONE_RESULT = Declined("a SPIR-V function has at most one result")


@patterns.add
def lower_function(op: func.Func, rewriter: SpirvRewriter) -> Rewrite:
    """func.func @f -> spirv.func @f

    Its returns and the calls to it change in the same step, so that the module stays valid.
    """
    if len(op.function_type.results) > 1:
        return _ONE_RESULT
    if op.parent is None or not op.parent.is_symbol_table:
        return Declined("it is not directly inside a module")
    inputs = tuple(map(rewriter.type, op.function_type.inputs))
    results = tuple(map(rewriter.type, op.function_type.results))
    references = rewriter.references.get(op, [])
    if any(isinstance(user, func.Constant) for user in references):
        return Declined("its address is taken")
    if not all(map(is_in_function, references)):
        return Declined("it is called from outside any function")
    if not op.body.is_empty:
        rewriter.convert_arguments(op.body.entry)
    rewriter.lowered_calls.update(references)
    rewriter.entailed += references
    rewriter.entailed += [block.last for block in op.body if isinstance(block.last, func.Return)]
    attributes = {
        **op.attributes,
        "function_type": ir.FunctionType(inputs, results),
        "function_control": spirv.enums.FunctionControl(frozenset()),
    }
    return spirv.Func.create((), (), attributes, [op.body.take()])


@patterns.add
def lower_return(op: func.Return, rewriter: SpirvRewriter) -> Rewrite:
    """return x -> spirv.ReturnValue x, and return -> spirv.Return"""
    if len(op.operands) > 1:
        return _ONE_RESULT
    values = rewriter.operands if isinstance(op.parent, spirv.Func) else rewriter.checked()
    return (spirv.ReturnValue if values else spirv.Return).create(values, ())


@patterns.add
def lower_call(op: func.Call, rewriter: SpirvRewriter) -> Rewrite:
    """call @f(x) -> spirv.FunctionCall @f(x)"""
    if op not in rewriter.lowered_calls:
        return Declined("its callee is not a spirv.func")
    arguments = [rewriter.extended(value, signed=True) for value in op.operands]
    return spirv.FunctionCall.create(arguments, rewriter.result_types, op.attributes)


@define_pass("convert-func-to-spirv", toward="spirv")
def convert_func_to_spirv(
    op: ir.Op,
    *,
    emulate_lt_32_bit_scalar_types: bool = True,
    emulate_unsupported_float_types: bool = True,
    use_64bit_index: bool = False,
) -> None:
    """Turn functions, returns and calls into `spirv` ops."""
    emulation = emulate_lt_32_bit_scalar_types, emulate_unsupported_float_types
    lower_to_spirv(op, patterns, Options(*emulation, use_64bit_index))

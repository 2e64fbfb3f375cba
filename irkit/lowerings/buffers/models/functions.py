"""Functions. A signature changes in one step with its returns and with all calls to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import bufferization, func, memref
from irkit.lowerings.buffers.analysis.summaries import argument_attribute, returns_of
from irkit.lowerings.buffers.buffer_types import any_layout, contiguous
from irkit.lowerings.buffers.interface import Accesses, is_tensor
from irkit.lowerings.buffers.options import IDENTITY, INFERRED
from irkit.lowerings.buffers.tables import accesses, layouts, lowerings

if TYPE_CHECKING:
    from irkit.lowerings.buffers.analysis.flow import Flow
    from irkit.lowerings.buffers.buffer_types import BufferTypes
    from irkit.lowerings.buffers.options import Options
    from irkit.lowerings.buffers.rewriter import BufferRewriter

_SPENT = "bufferization.buffer_layout", "bufferization.writable"


def _is_writable(op: func.Func, position: int) -> bool:
    given = argument_attribute(op, position, "writable")
    if given not in (None, ir.true, ir.false):
        message = "'bufferization.writable' is expected to be a boolean attribute"
        raise ir.Error(ir.Diagnostic.at(op, message))
    return given is not ir.false


@accesses.add
def function(op: func.Func, flow: Flow) -> Accesses:
    fixed = [x for i, x in enumerate(op.body.arguments) if is_tensor(x) and not _is_writable(op, i)]
    return Accesses(read_only=fixed, regions="once")


@accesses.add
def call(op: func.Call, flow: Flow) -> Accesses:
    return flow.summaries.of_call(op)


@accesses.add
def returned(op: func.Return, flow: Flow) -> Accesses:
    return Accesses()


def _boundary_type(type: ir.Type, options: Options) -> ir.Type:
    if not isinstance(type, ir.BaseTensorType):
        return type
    return contiguous(type) if options.boundary_layout == IDENTITY else any_layout(type)


def _parameter_type(op: func.Func, position: int, options: Options) -> ir.Type:
    given = op.signature.inputs[position]
    type, layout = _boundary_type(given, options), argument_attribute(op, position, "buffer_layout")
    if layout is None or type is given:
        return type
    try:
        if isinstance(layout, ir.AffineMap | ir.StridedLayout) and isinstance(type, ir.MemRefType):
            return type.replace(layout=layout)
    except ir.Invalid:
        pass
    message = f"'bufferization.buffer_layout' of argument #{position} is no layout for '{given}'"
    raise ir.Error(ir.Diagnostic.at(op, message))


@layouts.add
def parameter_layout(op: func.Func, value: ir.Value, types: BufferTypes) -> ir.Type:
    return _parameter_type(op, value.index, types.flow.options)


@layouts.add
def result_layout(op: func.Call, value: ir.Value, types: BufferTypes) -> ir.Type:
    return _boundary_type(value.type, types.flow.options)


def _before_cast(value: ir.Value) -> ir.Value:
    return value.op.source if isinstance(value.op, memref.Cast) else value


def _return_buffers(op: func.Func, rewriter: BufferRewriter) -> list[ir.Type]:
    program, ends = rewriter.program, returns_of(op)
    results = [_boundary_type(type, program.options) for type in op.signature.results]
    changed = {i: type for i, type in enumerate(results) if type is not op.signature.results[i]}
    for end in ends:
        rewriter.pass_buffers(end, changed)
    if program.options.boundary_layout == INFERRED and op not in program.summaries.recursive:
        for position in changed:
            precise = [_before_cast(end.operands[position]) for end in ends]
            if len(set(ir.types_of(precise))) == 1:
                results[position] = precise[0].type
                for end, value in zip(ends, precise, strict=True):
                    end.set_operand(position, value)
    return results


def _call_with_buffers(
    call: func.Call, signature: ir.FunctionType, rewriter: BufferRewriter
) -> None:
    operands = list(call.operands)
    with rewriter.at(call):
        for position, type in enumerate(signature.inputs):
            # The caller may be untouched so far, and then it is not known what buffer it has.
            if isinstance((value := operands[position]).op, bufferization.ToTensor):
                operands[position] = rewriter.fit(rewriter.buffer(value), type)
            elif is_tensor(value):
                border = bufferization.ToBuffer(value, result_types=[type])
                border.locate_at(call)
                operands[position] = rewriter.emit(border)
    call.set_operands(operands)
    for result, type in zip(call.results, signature.results, strict=True):
        if is_tensor(result):
            rewriter.retype(result, type)


@lowerings.add
def bufferize_signature(op: func.Func, rewriter: BufferRewriter) -> None:
    """The function takes and returns buffers, and its calls pass them."""
    options = rewriter.program.options
    inputs = [_parameter_type(op, i, options) for i in range(len(op.signature.inputs))]
    for argument, type in zip(op.body.arguments, inputs, strict=False):
        if is_tensor(argument):
            rewriter.retype(argument, type)
    rewriter.tidy()
    signature = ir.FunctionType(tuple(inputs), tuple(_return_buffers(op, rewriter)))
    if signature is not op.signature:
        op.function_type = signature
        for caller in rewriter.program.calls.get(op, ()):
            _call_with_buffers(caller, signature, rewriter)
    if op.arg_attrs:
        kept = [{k: v for k, v in x.mapping.items() if k not in _SPENT} for x in op.arg_attrs]
        op.arg_attrs = [ir.DictionaryAttr.of(each) for each in kept] if any(kept) else None

"""Loops, conditionals and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import DestinationStyle
from irkit.dialects import bufferization, cf, func, scf, stablehlo, tensor
from irkit.dialects.linalg.building import cast_to
from irkit.dialects.linalg.maps import shape_of
from irkit.dialects.stablehlo.targets import HINTS
from irkit.lowerings.linalg.rewriter import any_shape
from irkit.rewrite import Declined, Rewrite, Rewriter, step

if TYPE_CHECKING:
    from irkit.lowerings.linalg.rewriter import LinalgRewriter


def _yielding(region: ir.Region, rewriter: LinalgRewriter, types: list[ir.Type]) -> ir.Region:
    """The region, taken from its op, with `scf.yield` at its end."""
    rewriter.convert_arguments(region.entry)
    end = region.entry.terminator
    with rewriter.at(end):
        values = map(rewriter.converted, end.operands)
        rewriter.replace(
            end, scf.Yield([cast_to(*x, rewriter) for x in zip(values, types, strict=True)])
        )
    return region.take()


@any_shape.add
def lower_while(op: stablehlo.While, rewriter: LinalgRewriter) -> Rewrite:
    """stablehlo.while -> scf.while"""
    inits, types, (test, body) = rewriter.operands, list(rewriter.result_types), op.regions
    if any(
        list(map(rewriter.type, ir.types_of(x))) != types
        for x in (inits, test.arguments, body.arguments)
    ):
        return Declined("the types of what it carries differ between its operands and its regions")
    rewriter.convert_arguments(test.entry)
    end = test.entry.terminator
    with rewriter.at(end):
        rewriter.replace(
            end, scf.Condition(rewriter.element(end.operands[0]).value, test.arguments)
        )
    return scf.While(inits, test.take(), _yielding(body, rewriter, types), result_types=types)


@any_shape.add
def lower_if(op: stablehlo.If, rewriter: LinalgRewriter) -> Rewrite:
    """stablehlo.if -> scf.if"""
    condition, types = rewriter.element(op.operands[0]), list(rewriter.result_types)
    branches = [_yielding(region, rewriter, types) for region in op.regions]
    return scf.If(condition.value, *branches, result_types=types)


@any_shape.add
def lower_case(op: stablehlo.Case, rewriter: LinalgRewriter) -> Rewrite:
    """stablehlo.case -> scf.index_switch, whose default is the last branch"""
    selector, types = rewriter.element(op.operands[0]).to(ir.index), list(rewriter.result_types)
    *cases, last = [_yielding(region, rewriter, types) for region in op.regions]
    return scf.IndexSwitch(selector.value, range(len(cases)), last, cases, result_types=types)


@any_shape.add
def lower_barrier(op: stablehlo.OptimizationBarrier, rewriter: LinalgRewriter) -> Rewrite:
    """optimization_barrier(a) -> a"""
    return rewriter.operands


@any_shape.add
def lower_composite(op: stablehlo.Composite, rewriter: LinalgRewriter) -> Rewrite:
    """composite(a) -> call @decomposition(a)"""
    callee = {"callee": op.attributes["decomposition"]}
    return func.Call.create(op.operands, ir.types_of(op.results), callee)


@any_shape.add
def lower_custom_call(op: stablehlo.CustomCall, rewriter: LinalgRewriter) -> Rewrite:
    """custom_call @shape_assertion(ok) -> cf.assert ok, and a hint such as @Sharding(a) -> a"""
    if op.call_target_name in HINTS and ir.types_of(op.operands) == ir.types_of(op.results):
        return rewriter.operands
    if op.call_target_name != "shape_assertion" or op.results or not op.operands:
        return Declined(f"'{op.call_target_name}' is code from outside the program")
    if op.operands[0].type is not ir.TensorType((), ir.i1):
        return Declined("its first operand is not one boolean")
    message = op.attributes.get("error_message")
    text = message.value if isinstance(message, ir.StringAttr) else "a shape is not as promised"
    return cf.Assert(rewriter.element(op.operands[0]).value, text)


@step
def keep_buffers(loop: scf.While) -> None:
    """Each trip leaves its results where it found its arguments, as bufferization requires."""
    block = loop.after.entry
    end, rewriter = block.terminator, Rewriter(block.terminator)
    moved = {
        i: value
        for i, value in enumerate(end.operands)
        if value is not block.arguments[i] and ir.DYNAMIC not in shape_of(value)
    }
    for i, value in moved.items():
        # It may be another argument, which is about to be overwritten.
        if not isinstance(value.op, DestinationStyle | tensor.InsertSlice | tensor.FromElements):
            moved[i] = rewriter.emit(
                bufferization.AllocTensor(copy=value, result_types=[value.type])
            )
    for i, value in moved.items():
        end.set_operand(i, stored_in(rewriter, value, block.arguments[i]))


def stored_in(rewriter: Rewriter, value: ir.Value, dest: ir.Value) -> ir.Value:
    op = bufferization.MaterializeInDestination(value, dest, result_types=[dest.type])
    return rewriter.emit(op)

"""Loops, branches, tuples and tokens. A tuple is Python's, and a token is an empty one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.families import element
from irkit.dialects.stablehlo.semantics.running import integer_in
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import Layout, layouts
from irkit.interpret.semantics import emits, emits_family, forward, function_named, leave
from irkit.interpret.tensors.convolving import zeros
from irkit.interpret.tensors.values import Tensor

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine

layouts["stablehlo.token"] = lambda type: Layout.of_struct([])
emits(hlo.Return)(leave)
emits(hlo.OptimizationBarrier)(forward)


def _holds(machine: Machine, condition: Tensor) -> bool:
    return bool(condition.defined(machine, "its condition"))


@emits(hlo.While)
def while_(op: hlo.While, code: Compiler) -> None:
    going = code.temporary()
    code.assign(op.cond.arguments, op.inputs)
    with code.block("while True"):
        code.region(op.cond, [going])
        code.add(f"if not {code.call(_holds, code.machine, going)}: break")
        code.assign(op.body.arguments, op.cond.arguments)
        code.region(op.body, op.cond.arguments)
    code.assign(op.outputs, op.cond.arguments)


@emits(hlo.If)
def if_(op: hlo.If, code: Compiler) -> None:
    code.if_else(code.call(_holds, code.machine, op.pred), op.true_branch, op.false_branch)


def _branch_at(machine: Machine, index: Tensor, count: int) -> int:
    number = integer_in(machine, index, "its index")
    return number if 0 <= number < count else count - 1


@emits(hlo.Case)
def case(op: hlo.Case, code: Compiler) -> None:
    chosen, count = code.temporary(), len(op.branches)
    code.add(f"{chosen} = {code.call(_branch_at, code.machine, op.index, count)}")
    for number in code.choose(chosen, 0, count):
        code.region(op.branches[number], op.outputs)


@emits(hlo.Composite)
def composite(op: hlo.Composite, code: Compiler) -> None:
    machine, function = code.machine, function_named(op, op.decomposition, code)
    code.add(f"{code.bind('machine', machine)}.caller = {code.bind('call', op)}")
    code.give(f"{machine.function_name(function, len(op.outputs))}({code.join(op.inputs)})")


@emits(hlo.Tuple)
def tuple_(op: hlo.Tuple, code: Compiler) -> None:
    code.give(f"({code.join(op.inputs)}{',' * bool(op.inputs)})")


@emits(hlo.GetTupleElement)
def get_tuple_element(op: hlo.GetTupleElement, code: Compiler) -> None:
    code.give(f"{code[op.input]}[{op.index}]")


@emits(hlo.CreateToken, hlo.AfterAll)
def token(op: ir.Op, code: Compiler) -> None:
    code.give("()")


@emits(hlo.ReplicaId, hlo.PartitionId)
def device_id(op: Any, code: Compiler) -> None:
    code.give_constant(zeros(element(op.result)))


@emits_family(hlo.Communicating)
def communicate(op: ir.Op, code: Compiler) -> None:
    raise Unsupported("talks to other devices or to the host, and irkit runs one device alone")


@emits(hlo.UniformQuantize, hlo.UniformDequantize)
def quantize(op: ir.Op, code: Compiler) -> None:
    raise Unsupported("cannot compute on quantized elements")

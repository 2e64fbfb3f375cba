"""Constants, variables and control flow."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import tosa
from irkit.dialects.tosa.semantics.numbers import number_in
from irkit.interpret.constants import give_value
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.semantics import computes, emits, leave
from irkit.interpret.tensors.exchange import constant_tensor
from irkit.interpret.tensors.values import fitting

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.interpret.compiler import Compiler, Operand
    from irkit.interpret.machine import Machine
    from irkit.interpret.tensors import Tensor

emits(tosa.Yield)(leave)


@emits(tosa.Const)
def const(op: tosa.Const, code: Compiler) -> None:
    give_value(code, op.values)


def _variable(machine: Machine, op: tosa.VariableRead | tosa.VariableWrite) -> tosa.Variable:
    if not isinstance(found := machine.symbols.lookup(op, op.variable), tosa.Variable):
        raise Unsupported(f"refers to @{op.variable}, which is not a variable that irkit knows")
    return found


@computes(tosa.VariableWrite)
def write(machine: Machine, op: tosa.VariableWrite, input1: Tensor) -> None:
    variable = _variable(machine, op)
    machine.globals[variable] = fitting(input1, variable.tensor_type)


@computes(tosa.VariableRead)
def read(machine: Machine, op: tosa.VariableRead) -> Tensor:
    if (variable := _variable(machine, op)) not in machine.globals:
        if not isinstance(variable.initial_value, ir.ElementsAttr):
            raise UndefinedBehavior(f"reads @{op.variable} before it has a value")
        machine.globals[variable] = constant_tensor(machine, variable.initial_value)
    value: Tensor = machine.globals[variable]
    return value


def _test(code: Compiler, condition: Operand) -> str:
    bound = [code.bind("machine", code.machine), code[condition], "'a condition'"]
    return f"{code.bind('number_in', number_in)}({', '.join(bound)})"


def _pass(code: Compiler, targets: Sequence[ir.Value], sources: Sequence[ir.Value]) -> None:
    """The types on the two sides need only be compatible."""
    pairs = zip(targets, sources, strict=True)
    code.assign(targets, [code.call(fitting, value, target.type) for target, value in pairs])


@emits(tosa.If)
def cond_if(op: tosa.If, code: Compiler) -> None:
    headers = f"if {_test(code, op.condition)}", "else"
    for header, graph in zip(headers, op.regions, strict=True):
        with code.block(header):
            _pass(code, graph.arguments, op.input_list)
            code.region(graph, op.results)
    _pass(code, op.results, op.results)


@emits(tosa.While)
def while_loop(op: tosa.While, code: Compiler) -> None:
    going, carried = code.temporary(), op.results
    code.assign(carried, op.input_list)
    with code.block("while True"):
        _pass(code, op.cond_graph.arguments, carried)
        code.region(op.cond_graph, [going])
        code.add(f"if not {_test(code, going)}: break")
        _pass(code, op.body_graph.arguments, carried)
        code.region(op.body_graph, carried)
    _pass(code, carried, carried)

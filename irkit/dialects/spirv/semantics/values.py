"""Constants, composites, and arithmetic that is not lane by lane. `Undef` is poison."""

from __future__ import annotations

from functools import reduce
from itertools import cycle
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.dialects import spirv
from irkit.dialects.arith import semantics as arith
from irkit.interpret.casts import regroup
from irkit.interpret.constants import value_of
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.lanes import shuffle
from irkit.interpret.layouts import Lanes, filled, member_types, reinterpret
from irkit.interpret.scalars import Unsigned, kernel
from irkit.interpret.semantics import computes, emits, leave

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine


def _lanes(value: Any) -> Lanes:
    return value if isinstance(value, list) else [value]


def _constant_value(constant: ir.Attribute, type: ir.Type) -> Any:
    if isinstance(constant, ir.ArrayAttr):
        return tuple(map(_constant_value, constant.items, member_types(type) or ()))
    return regroup(cycle(_lanes(value_of(constant))), type)


@emits(spirv.Constant, spirv.ConstantCompositeReplicate)
def constant(op: spirv.Constant, code: Compiler) -> None:
    code.give_constant(_constant_value(op.value, op.result.type))


@emits(spirv.Undef)
def undefined(op: spirv.Undef, code: Compiler) -> None:
    code.give_constant(filled(op.result.type, poison=True))


def specialized(name: ir.SymbolRefAttr | str, user: ir.Op, machine: Machine) -> Any:
    """The default value of a specialization constant."""
    op = machine.symbols.lookup(user, name)
    if isinstance(op, spirv.SpecConstant):
        return value_of(op.default_value)
    if isinstance(op, spirv.GlobalOp):
        if op.instruction != "OpConstantNull":
            raise Unsupported(f"refers to an {op.instruction}, which irkit cannot run")
        return filled(op.value_type, poison=False)
    if not isinstance(op, spirv.SpecConstantComposite):
        raise Unsupported("refers to a constant whose value cannot be read")
    return construct([specialized(part, op, machine) for part in op.constituents], op.type)


@emits(spirv.ReferenceOf)
def reference(op: spirv.ReferenceOf, code: Compiler) -> None:
    code.give_constant(specialized(op.spec_const, op, code.machine))


@emits(spirv.SpecConstantOperation)
def specialized_operation(op: spirv.SpecConstantOperation, code: Compiler) -> None:
    code.region(op.body, op.results)


emits(spirv.Yield)(leave)


@computes(spirv.CompositeConstruct)
def construct(constituents: Sequence[Any | None], result_type: ir.Type) -> Any:
    if isinstance(result_type, ir.VectorType):
        return [lane for part in constituents for lane in _lanes(part)]
    return tuple(constituents)


@emits(spirv.CompositeExtract)
def extract(op: spirv.CompositeExtract, code: Compiler) -> None:
    code.give(code[op.composite] + "".join(map("[{}]".format, op.indices)))


@computes(spirv.CompositeInsert)
def insert(value: Any | None, composite: Any, indices: Sequence[int]) -> Any:
    parts, (at, *deeper) = list(composite), indices
    parts[at] = insert(value, parts[at], deeper) if deeper else value
    return type(composite)(parts)


def _lane(vector: Lanes, index: int) -> int:
    if not 0 <= index < len(vector):
        raise UndefinedBehavior(f"uses lane {index} of a vector of {len(vector)}")
    return index


@computes(spirv.VectorExtractDynamic)
def extract_lane(vector: Lanes, index: int) -> Any:
    return vector[_lane(vector, index)]


@computes(spirv.VectorInsertDynamic)
def insert_lane(vector: Lanes, component: Any | None, index: int) -> Any:
    return insert(component, vector, [_lane(vector, index)])


@computes(spirv.VectorShuffle)
def shuffle_lanes(vector1: Lanes, vector2: Lanes, components: Sequence[int]) -> Lanes:
    return shuffle(vector1 + vector2, components)


@computes(spirv.Bitcast)
def bitcast(value: Any | None, value_type: ir.Type, result_type: ir.Type) -> Any:
    lanes = reinterpret(_lanes(value), ir.element_type(value_type), ir.element_type(result_type))
    return lanes if isinstance(result_type, ir.VectorType) else lanes[0]


@computes(spirv.AnyOf, spirv.AllOf)
def quantify(op: ir.Op, value: Lanes) -> Any:
    return reduce(arith.combiner("or" if isinstance(op, spirv.AnyOf) else "and", ir.i1), value)


@computes(spirv.Dot)
def dot(vector1: Lanes, vector2: Lanes, result_type: ir.Type) -> Any:
    products = map(arith.combiner("mul", result_type), vector1, vector2)
    return reduce(arith.combiner("add", result_type), products)


@computes(spirv.VectorTimesScalar)
def scale(vector: Lanes, scalar: float | None, scalar_type: ir.Type) -> Lanes:
    return [arith.combiner("mul", scalar_type)(lane, scalar) for lane in vector]


def _subtract_with_borrow(a: Unsigned, b: Unsigned) -> tuple[int, int]:
    return a - b, int(a < b)


_EXTENDED: dict[type[ir.Op], Callable[..., Any]] = {
    spirv.IAddCarry: arith.addui_extended,
    spirv.ISubBorrow: _subtract_with_borrow,
    spirv.SMulExtended: arith.mulsi_extended,
    spirv.UMulExtended: arith.mului_extended,
}


@computes(*_EXTENDED)
def extended(op: ir.Op, lhs: Any | None, rhs: Any | None, lhs_type: ir.Type) -> Any:
    pair = (ir.element_type(lhs_type),) * 2
    compute = kernel(_EXTENDED[type(op)], pair, pair)
    if not isinstance(lhs, list):
        return compute(lhs, rhs)
    return tuple(map(list, zip(*map(compute, lhs, _lanes(rhs)), strict=True)))

"""What each op computes. See `irkit.dialects.stablehlo.semantics`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import chlo
from irkit.dialects import stablehlo as hlo
from irkit.dialects.chlo import special
from irkit.dialects.chlo.broadcasting import BROADCASTING, broadcast_shape, placement
from irkit.dialects.stablehlo.families import element
from irkit.dialects.stablehlo.semantics import calls, shapes
from irkit.dialects.stablehlo.semantics.casts import on_numbers, total_order
from irkit.dialects.stablehlo.semantics.pointwise import ByType, compute_for, define, define_by_type
from irkit.dialects.stablehlo.semantics.running import (
    Compute,
    emit_call,
    integers_in,
    is_unsigned,
    makers,
    meaning_of,
    poisoned,
    runs,
)
from irkit.dialects.stablehlo.semantics.sorting import stable_order, taken
from irkit.interpret.constants import value_of
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.semantics import emits
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.numbers import Array, from_bits, to_bits
from irkit.interpret.tensors.values import Tensor, require_room

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine

_FUNCTIONS: dict[type[ir.Op], ByType] = {
    chlo.Acos: ByType("math.acos", np.arccos),
    chlo.Acosh: ByType("math.acosh", np.arccosh),
    chlo.Asin: ByType("math.asin", np.arcsin),
    chlo.Asinh: ByType("math.asinh", np.arcsinh),
    chlo.Atan: ByType("math.atan", np.arctan),
    chlo.Atanh: ByType("math.atanh", np.arctanh),
    chlo.Cosh: ByType("math.cosh", np.cosh),
    chlo.Sinh: ByType("math.sinh", np.sinh),
    chlo.Tan: ByType("math.tan", np.tan),
    chlo.Erf: ByType("math.erf"),
    chlo.Erfc: ByType("math.erfc"),
    chlo.Conj: ByType(np.conj, np.conj),
    chlo.Square: ByType(np.square, np.square, np.square),
    chlo.IsInf: ByType(np.isinf),
    chlo.IsNegInf: ByType(np.isneginf),
    chlo.IsPosInf: ByType(np.isposinf),
    chlo.BesselI1e: ByType(special.bessel_i1e),
    chlo.Digamma: ByType(special.digamma),
    chlo.ErfInv: ByType(special.erf_inv),
    chlo.Lgamma: ByType(special.lgamma),
    chlo.Polygamma: ByType(special.polygamma),
    chlo.Zeta: ByType(special.zeta),
}
define_by_type(_FUNCTIONS)
emits(chlo.Constant)(shapes.constant)


def _next_after(op: Any) -> Compute:
    if not isinstance(type := element(op.result), ir.FloatType):
        raise Unsupported(f"has no meaning on elements of type '{type}'")

    def step(x: Array, y: Array) -> Array:
        bits = to_bits(np.abs(x), type)
        size = from_bits(np.where((x == 0) | ((x < y) == (x > 0)), bits + 1, bits - 1), type)
        moved = np.copysign(size, np.where(x == 0, y, x))
        return np.where(np.isnan(x) | np.isnan(y), np.nan, np.where(x == y, y, moved))

    return on_numbers(step, type)


def _mulhi(op: Any) -> Compute:
    type = element(op.result)
    function = meaning_of("arith.mului_extended" if is_unsigned(type) else "arith.mulsi_extended")
    kernel = ArrayKernel.of_function(function, (type, type), (type, type))
    return lambda machine, operands: kernel(machine, operands)[1:]


def _constant_like(op: chlo.ConstantLike) -> Compute:
    value = op.value
    if isinstance(value.type, ir.ComplexType):
        number: Any = value_of(value.real), value_of(value.imaginary)  # type: ignore[attr-defined]
    else:
        number = value_of(value)
    return lambda machine, operands: [Tensor.full(number, value.type, operands[0].shape)]


define(chlo.NextAfter, _next_after)
define(chlo.MulHi, _mulhi)
define(chlo.ConstantLike, _constant_like)


def _broadcasting(cls: type[ir.Op], plain: type[ir.Op]) -> None:
    def make(op: Any) -> Compute:
        compute = makers[plain.name](op)
        given = op.broadcast_dimensions if isinstance(op, chlo.Broadcasting) else None

        def broadcast(machine: Machine, operands: Sequence[Tensor]) -> Sequence[Tensor]:
            shape = broadcast_shape([x.shape for x in operands], given)
            require_room(machine, shape, element(op.result))
            axes = [placement(len(x.shape), len(shape), given) if x.shape else () for x in operands]
            return compute(machine, [*map(shapes.broadcast_in_dim, operands, axes, [shape] * 3)])

        return broadcast

    define(cls, make)


for _plain, _cls in BROADCASTING.items():
    _broadcasting(_cls, _plain)
_broadcasting(chlo.BroadcastCompare, hlo.Compare)
_broadcasting(chlo.BroadcastSelect, hlo.Select)


def _greatest(machine: Machine, input: Tensor, count: int) -> list[Tensor]:
    if not input.shape or not 0 <= count <= input.shape[-1]:
        raise UndefinedBehavior(f"cannot take {count} elements from shape {list(input.shape)}")
    machine.charge_array(input.size, 4)
    order = stable_order(total_order(input), is_descending=True)[..., :count]
    is_unknown = input.poison is not None and input.poison.any(-1, keepdims=True)
    found = taken(input, order), Tensor(order.astype(np.int32), ir.i32)
    return [poisoned(tensor, is_unknown) for tensor in found]


@runs(chlo.TopK)
def top_k(machine: Machine, op: chlo.TopK, input: Tensor) -> list[Tensor]:
    return _greatest(machine, input, op.k)


def _exported_top_k(op: hlo.CustomCall, code: Compiler) -> None:
    """The count is an operand, or else the size of the results."""
    type = op.outputs[0].type if len(op.outputs) == 2 else None
    if not (isinstance(type, ir.TensorType) and type.shape and 1 <= len(op.inputs) <= 2):
        raise Unsupported("does not have the operands and results of a top_k")

    def run(machine: Machine, _: ir.Op, input: Tensor, k: Tensor | None = None) -> list[Tensor]:
        return _greatest(machine, input, int(integers_in(machine, k, "k")) if k else type.shape[-1])

    emit_call(op, code, run)


def _exported(cls: type[ir.Op]) -> None:
    def emit(op: hlo.CustomCall, code: Compiler) -> None:
        if len(op.inputs) != 1 or ir.types_of(op.inputs) != ir.types_of(op.outputs):
            raise Unsupported(f"does not have the operand and result of '{cls.name}'")
        compute = compute_for(_FUNCTIONS[cls], [type := element(op.inputs[0])], type)
        emit_call(op, code, lambda machine, _, input: compute(machine, [input])[0])

    calls.built_in[cls.name.replace("chlo", "mhlo")] = emit


for _name in "mhlo.topk", "stablehlo.dynamic_top_k":
    calls.built_in[_name] = _exported_top_k
for _function in (
    chlo.Acos,
    chlo.Acosh,
    chlo.Asin,
    chlo.Asinh,
    chlo.Atanh,
    chlo.Cosh,
    chlo.Sinh,
    chlo.Erf,
    chlo.Tan,
):
    _exported(_function)

"""The elementwise ops. They compute what `arith` and `math` do wherever those have the same op."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from irkit import ir
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.families import element
from irkit.dialects.stablehlo.semantics.casts import (
    convert,
    on_numbers,
    reduce_precision,
    reinterpreted,
    total_order,
)
from irkit.dialects.stablehlo.semantics.running import (
    Compute,
    emit_plan,
    is_unsigned,
    makers,
    meaning_of,
    numbers_in,
)
from irkit.interpret.errors import UndefinedBehavior, Unsupported
from irkit.interpret.scalars import kernel, scalar
from irkit.interpret.semantics import emits
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.numbers import Array, converted, dtype_for, unsigned
from irkit.interpret.tensors.values import Tensor, any_poison

if TYPE_CHECKING:
    from irkit.interpret.machine import Machine

_COUNTERS = {ir.TensorType((), ir.i32), ir.TensorType((), ir.i64)}
_COUNTER_STEPS = 8

Meaning = str | Callable[..., Any] | None
"""The name of an op that computes the same, or a function of arrays."""


class ByType(NamedTuple):
    float: Meaning = None
    complex: Meaning = None
    signed: Meaning = None
    unsigned: Meaning = None
    """As for signed integers if not given."""
    boolean: Meaning = None


def compute_for(meanings: ByType, inputs: Sequence[ir.Type], target: ir.Type) -> Compute:
    type = inputs[0]
    if isinstance(type, ir.FloatType | ir.ComplexType):
        meaning = meanings.float if isinstance(type, ir.FloatType) else meanings.complex
    else:
        meaning = (
            (type is ir.i1 and meanings.boolean)
            or (is_unsigned(type) and meanings.unsigned)
            or meanings.signed
        )
    if not meaning:
        raise Unsupported(f"has no meaning on elements of type '{type}'")
    if isinstance(meaning, str):
        return ArrayKernel.of_function(meaning_of(meaning), tuple(inputs), (target,))
    if isinstance(type, ir.IntegerType | ir.IndexType):
        return on_numbers(meaning, target)
    return on_numbers(
        lambda *x: meaning(*[y.astype(f"{y.dtype.kind}{8 << (y.dtype.kind == 'c')}") for y in x]),
        target,
    )


def _counts(op: ir.Op) -> bool:
    """Whether it is the kind of sum that steps a loop, which NumPy would be slow for."""
    types = {value.type for value in (*op.operands, *op.results)}
    return isinstance(op, hlo.Add | hlo.Subtract) and types <= _COUNTERS


def _on_counters(op: ir.Op) -> Compute:
    type = element(op.results[0])
    name = "arith.addi" if isinstance(op, hlo.Add) else "arith.subi"
    one, dtype = kernel(meaning_of(name), (type, type), (type,)), dtype_for(type)

    def compute(machine: Machine, operands: Sequence[Tensor]) -> list[Tensor]:
        machine.charge(_COUNTER_STEPS)
        found = one(operands[0].item(machine, ()), operands[1].item(machine, ()))
        return [Tensor.blank(type, ()) if found is None else Tensor(np.array(found, dtype), type)]

    return compute


def define(cls: type[ir.Op], make: Callable[[Any], Compute]) -> None:
    """Say what a pointwise op computes, by itself and in a region."""

    @emits(cls)
    def emit(op: ir.Op, code: Any) -> None:
        if any(isinstance(element(x), ir.OpaqueType) for x in (*op.operands, *op.results)):
            raise Unsupported("cannot compute on quantized elements")
        compute = _on_counters(op) if _counts(op) else make(op)
        emit_plan(op, code, lambda machine, _: lambda *operands: compute(machine, operands))

    makers[cls.name] = make


def _by_type(meanings: ByType, op: Any) -> Compute:
    return compute_for(meanings, [*map(element, op.operands)], element(op.result))


def define_by_type(table: dict[type[ir.Op], ByType]) -> None:
    for cls, meanings in table.items():
        BY_TYPE[cls] = meanings
        define(cls, partial(_by_type, meanings))
        if isinstance(meanings.float, str):  # by this, blame knows how it may round
            scalar(cls)(meaning_of(meanings.float))


def join(real: Any, imaginary: Any) -> Array:
    """Adding `1j * imaginary` would spoil infinities and the signs of zeros."""
    found = np.empty(np.broadcast_shapes(np.shape(real), np.shape(imaginary)), np.complex128)
    found.real, found.imag = real, imaginary
    return found


def _sign(x: Array) -> Array:
    if x.dtype.kind != "c":
        return np.where(x == 0, x, np.sign(x))
    larger = np.maximum(abs(x.real), abs(x.imag))
    scaled = join(x.real / larger, x.imag / larger)
    return np.where(x == 0, x, scaled / abs(scaled))


def _log1p(z: Array) -> Array:
    x, y = z.real, z.imag
    near_zero = join(np.log1p(x * (2 + x) + y * y) / 2, np.arctan2(y, 1 + x))
    return np.where(abs(z) < 0.5, near_zero, np.log(join(1 + x, y)))


def _atan2(y: Array, x: Array) -> Any:
    """Only the ratio counts, so an exact scale keeps the squares in range."""
    _, exponent = np.frexp(np.abs([y.real, y.imag, x.real, x.imag]).max(0))
    y, x = (join(np.ldexp(z.real, -exponent), np.ldexp(z.imag, -exponent)) for z in (y, x))
    turn = np.log(join(x.real - y.imag, x.imag + y.real) / np.sqrt(x * x + y * y))
    return join(turn.imag, -turn.real)


def _logistic(x: Array) -> Any:
    return 1 / (1 + np.exp(-x))


def _divide(a: Array, b: Array) -> Array:
    return np.where(b == 0, ~np.zeros_like(a), (a - np.fmod(a, b)) // b)


def _power(a: Array, b: Array) -> Array:
    return np.where(b >= 0, a ** np.maximum(b, 0), np.where(abs(a) == 1, a ** (b & 1), 0))


def _lexically(is_first: Callable[[Array, Array], Any]) -> Callable[[Array, Array], Array]:
    return lambda z, w: np.where(is_first(z, w), z, w)


def _same(x: Array) -> Array:
    return x


BY_TYPE: dict[type[ir.Op], ByType] = {}
define_by_type(
    {
        hlo.Abs: ByType("math.absf", np.abs, "math.absi", _same),
        hlo.Real: ByType(_same, np.real, _same),
        hlo.Imag: ByType(np.zeros_like, np.imag, np.zeros_like),
        hlo.Complex: ByType(join),
        hlo.Negate: ByType("arith.negf", np.negative, np.negative),
        hlo.Sign: ByType(_sign, _sign, np.sign),
        hlo.Ceil: ByType("math.ceil"),
        hlo.Floor: ByType("math.floor"),
        hlo.RoundNearestAfz: ByType("math.round"),
        hlo.RoundNearestEven: ByType("math.roundeven"),
        hlo.IsFinite: ByType("math.isfinite"),
        hlo.CountLeadingZeros: ByType(signed="math.ctlz"),
        hlo.Popcnt: ByType(signed="math.ctpop"),
        hlo.Not: ByType(signed=np.invert),
        hlo.Cbrt: ByType("math.cbrt", lambda z: z ** (1 / 3)),
        hlo.Cosine: ByType("math.cos", np.cos),
        hlo.Exponential: ByType("math.exp", np.exp),
        hlo.ExponentialMinusOne: ByType("math.expm1", np.expm1),
        hlo.Log: ByType("math.log", np.log),
        hlo.LogPlusOne: ByType("math.log1p", _log1p),
        hlo.Logistic: ByType(_logistic, _logistic),
        hlo.Rsqrt: ByType("math.rsqrt", lambda z: 1 / np.sqrt(z)),
        hlo.Sine: ByType("math.sin", np.sin),
        hlo.Sqrt: ByType("math.sqrt", np.sqrt),
        hlo.Tan: ByType("math.tan", np.tan),
        hlo.Tanh: ByType("math.tanh", np.tanh),
        hlo.Add: ByType("arith.addf", np.add, "arith.addi", boolean="arith.ori"),
        hlo.Subtract: ByType("arith.subf", np.subtract, "arith.subi"),
        hlo.Multiply: ByType("arith.mulf", np.multiply, "arith.muli", boolean="arith.andi"),
        hlo.Divide: ByType("arith.divf", np.divide, _divide),
        hlo.Remainder: ByType("arith.remf", None, lambda a, b: np.where(b == 0, a, np.fmod(a, b))),
        hlo.Power: ByType("math.powf", np.power, _power),
        hlo.Maximum: ByType(
            "arith.maximumf", _lexically(operator.ge), "arith.maxsi", "arith.maxui"
        ),
        hlo.Minimum: ByType(
            "arith.minimumf", _lexically(operator.le), "arith.minsi", "arith.minui"
        ),
        hlo.Atan2: ByType("math.atan2", _atan2),
        hlo.And: ByType(signed="arith.andi"),
        hlo.Or: ByType(signed="arith.ori"),
        hlo.Xor: ByType(signed="arith.xori"),
    }
)


def _checking_divisor(make: Callable[[Any], Compute]) -> Callable[[Any], Compute]:
    """An implementation may trap on these, so to a strict run they are not mere poison."""

    def checking(op: Any) -> Compute:
        compute, type = make(op), element(op.result)
        if not isinstance(type, ir.IntegerType):
            return compute

        def checked(machine: Machine, operands: Sequence[Tensor]) -> Sequence[Tensor]:
            if machine.is_strict:
                a, b = operands[0].data, operands[1].defined(machine, "its divisor")
                if (b == 0).any():
                    raise UndefinedBehavior("divides by zero, which each implementation defines")
                if not is_unsigned(type) and ((a == -1 << type.width - 1) & (b == -1)).any():
                    raise UndefinedBehavior("overflows, which each implementation defines")
            return compute(machine, operands)

        return checked

    return checking


def _shift(cls: type[ir.Op], shift: Callable[[Array, Array, ir.Type], Any]) -> None:
    """NumPy too shifts every bit out if the amount is the width or more."""

    def make(op: Any) -> Compute:
        if not isinstance(type := element(op.result), ir.IntegerType):
            raise Unsupported(f"has no meaning on elements of type '{type}'")

        def shifted(a: Array, by: Array) -> Any:
            amount = np.minimum(unsigned(by, type), type.width).astype(np.uint8)
            return shift(converted(a, type), amount.view(np.int8), type)

        return on_numbers(shifted, type)

    define(cls, make)


_ORDERS = {name: getattr(operator, name.lower()) for name in hlo.DirectionAttr.cases}


def is_total(op: Any) -> bool:
    return bool(op.compare_type == "TOTALORDER")


def compare(op: Any) -> Compute:
    order = _ORDERS[op.comparison_direction]

    def compute(machine: Machine, operands: Sequence[Tensor]) -> list[Tensor]:
        a, b = operands
        if a.shape or b.shape or not is_integer:
            with np.errstate(all="ignore"):
                truth = np.asarray(-np.asarray(order(key(a), key(b))).view(np.int8))
        else:  # the test of a loop, which NumPy would be slow for
            truth = np.array(-order(key(a).item(), key(b).item()), np.int8)
        machine.charge_array(truth.size)
        return [Tensor(truth, ir.i1, any_poison([a.poison, b.poison]))]

    is_integer = isinstance(element(op.operands[0]), ir.IntegerType)
    key = total_order if is_total(op) else numbers_in
    return compute


def select(op: Any) -> Compute:
    type = element(op.result)
    return ArrayKernel.of_function(meaning_of("arith.select"), (ir.i1, type, type), (type,))


def _clamp(op: hlo.Clamp) -> Compute:
    type = element(op.result)
    above, below = (compute_for(BY_TYPE[c], [type] * 2, type) for c in (hlo.Maximum, hlo.Minimum))
    return lambda machine, x: below(machine, [above(machine, [x[1], x[0]])[0], x[2]])


def _converting(function: Callable[[Machine, Tensor, ir.Type], Tensor]) -> Callable[..., Compute]:
    def make(op: Any) -> Compute:
        target = element(op.result)
        return lambda machine, operands: [function(machine, operands[0], target)]

    return make


for _cls in hlo.Divide, hlo.Remainder:
    define(_cls, _checking_divisor(makers[_cls.name]))
_shift(hlo.ShiftLeft, lambda a, by, type: a << by)
_shift(hlo.ShiftRightArithmetic, lambda a, by, type: a >> by)
_shift(hlo.ShiftRightLogical, lambda a, by, type: unsigned(a, type) >> by.view(np.uint8))
define(hlo.Compare, compare)
define(hlo.Select, select)
define(hlo.Clamp, _clamp)
define(hlo.ReducePrecision, reduce_precision)
define(hlo.Convert, _converting(convert))
makers[hlo.BitcastConvert.name] = _converting(reinterpreted)

"""Elementwise ops. Most are an op of `arith` or `math`, with broadcasting."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from irkit import ir
from irkit.dialects import tosa
from irkit.dialects.tosa.semantics.numbers import (
    apply,
    common_shape,
    constant,
    convert,
    extremum,
    integers,
    is_float,
    is_unsigned,
    limits,
    number_in,
    outside,
    poison_where,
    require,
    result_element,
    tensor_of,
    zero_point,
)
from irkit.interpret.errors import Unsupported
from irkit.interpret.numbers import width_of
from irkit.interpret.semantics import computes
from irkit.interpret.tensors import Tensor, arranging

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.interpret.machine import Machine

_SAME_AS = {  # on floats, on signed integers, and on unsigned ones if that differs
    "abs": "math.absf math.absi",
    "add": "arith.addf arith.addi",
    "sub": "arith.subf arith.subi",
    "intdiv": "- arith.divsi",
    "clz": "- math.ctlz",
    "logical_left_shift": "- arith.shli",
    "logical_right_shift": "- arith.shrui",
    "pow": "math.powf -",
    "select": "arith.select arith.select",
    "equal": "arith.cmpf:oeq arith.cmpi:eq",
    "greater": "arith.cmpf:ogt arith.cmpi:sgt arith.cmpi:ugt",
    "greater_equal": "arith.cmpf:oge arith.cmpi:sge arith.cmpi:uge",
    **{f"{on}_{x}": f"- arith.{x}i" for on in ("bitwise", "logical") for x in ("and", "or", "xor")},
    **{x: f"math.{x} -" for x in ("ceil", "floor", "exp", "log", "rsqrt", "sin", "cos")},
    **{x: f"math.{x} -" for x in ("erf", "tanh")},
}

_UNPREDICTABLE: dict[tuple[str, str], Callable[..., Any]] = {  # from the result and the operands
    ("add", "signed"): lambda r, a, b: (r ^ a) & (r ^ b) < 0,
    ("sub", "signed"): lambda r, a, b: (a ^ b) & (r ^ a) < 0,
    ("abs", "signed"): lambda r, a: r < 0,
    ("pow", "float"): lambda r, x, y: (
        ~(np.isfinite(x) & np.isfinite(y)) | (x < 0) | ((x == 0) & (y <= 0))
    ),
}


@computes(*[f"tosa.{name}" for name in _SAME_AS])
def like_arith(machine: Machine, op: ir.Op, operands: Sequence[Tensor]) -> Tensor:
    name, element = op.name.removeprefix("tosa."), operands[-1].element
    kind = "float" if is_float(element) else "unsigned" if is_unsigned(element) else "signed"
    choices = _SAME_AS[name].split()
    same, _, predicate = choices[{"float": 0, "signed": 1, "unsigned": -1}[kind]].partition(":")
    if same == "-":
        raise Unsupported(f"is not specified for '{element}'")
    common_shape(machine, operands, element)
    result = apply(machine, same, *operands, to=result_element(op), predicate=predicate)
    if test := _UNPREDICTABLE.get((name, kind)):
        return poison_where(machine, op, test(*[x.data for x in (result, *operands)]), result)
    return result


@computes(tosa.BitwiseNot, tosa.LogicalNot)
def invert(machine: Machine, input1: Tensor) -> Tensor:
    machine.charge_array(input1.size)
    return tensor_of(~integers(input1), input1.element, input1)


def _floats(tensor: Tensor) -> Tensor:
    if not is_float(tensor.element):
        raise Unsupported(f"is not specified for '{tensor.element}'")
    return tensor


@computes(tosa.Reciprocal)
def reciprocal(machine: Machine, input1: Tensor) -> Tensor:
    return apply(machine, "arith.divf", constant(1, input1), _floats(input1))


@computes(tosa.Sigmoid)
def sigmoid(machine: Machine, input: Tensor) -> Tensor:
    power = apply(machine, "math.exp", apply(machine, "arith.negf", _floats(input)))
    return reciprocal(machine, apply(machine, "arith.addf", power, constant(1, input)))


@computes(
    tosa.Maximum, tosa.Minimum, which=lambda op: "max" if isinstance(op, tosa.Maximum) else "min"
)
def choose(machine: Machine, which: str, input1: Tensor, input2: Tensor, nan_mode: str) -> Tensor:
    common_shape(machine, [input1, input2], input1.element)
    return apply(machine, extremum(which, input1.element, nan_mode), input1, input2)


@computes(tosa.Clamp)
def clamp(machine: Machine, op: tosa.Clamp, input: Tensor, nan_mode: str) -> Tensor:
    raised = choose(machine, "max", input, constant(op.min_val.value, input), nan_mode)
    return choose(machine, "min", raised, constant(op.max_val.value, input), nan_mode)


@computes(tosa.ArithmeticRightShift)
def shift_right(machine: Machine, input1: Tensor, input2: Tensor, round: bool) -> Tensor:
    common_shape(machine, [input1, input2], ir.i64)
    values, by = integers(input1), integers(input2)
    shifted = apply(machine, "arith.shrsi", input1, input2)
    if not round:
        return shifted
    last_out = (by > 0) & (values >> np.clip(by - 1, 0, 63) & 1)
    return tensor_of(shifted.data + last_out, input1.element, shifted)


@computes(tosa.Mul)
def multiply(machine: Machine, op: ir.Op, input1: Tensor, input2: Tensor, shift: Tensor) -> Tensor:
    common_shape(machine, [input1, input2], element := result_element(op))
    if not (by := number_in(machine, shift, "a shift")):
        sides = [convert(machine, side, element) for side in (input1, input2)]
        return apply(machine, "arith.mulf" if is_float(element) else "arith.muli", *sides)
    require(input1.element is ir.i32 and 0 < by < 64, f"shifts '{input1.element}' by {by}")
    product = integers(input1) * integers(input2)
    machine.charge_array(product.size)
    rounded = ((product >> by - 1) + 1) >> 1
    result = tensor_of(rounded, element, input1, input2)
    return poison_where(machine, op, outside(rounded, limits(element)), result)


@computes(tosa.Negate)
def negate(
    machine: Machine, op: ir.Op, input1: Tensor, input1_zp: Tensor, output_zp: Tensor
) -> Tensor:
    offset, element = (
        zero_point(machine, input1_zp) + zero_point(machine, output_zp),
        input1.element,
    )
    if is_float(element):
        return apply(machine, "arith.negf", input1)
    machine.charge_array(input1.size)
    values, (least, most) = integers(input1), limits(element)
    result = tensor_of(np.clip(offset - values, least, most), element, input1)
    # Narrow integers are negated in 32 bits, which they cannot overflow.
    return poison_where(machine, op, least <= -(1 << 31) and values == least, result)


@computes(tosa.Table)
def look_up(machine: Machine, op: ir.Op, input1: Tensor, table: Tensor) -> Tensor:
    values, width = integers(input1), width_of(input1.element)
    if (length := {8: 256, 16: 513}.get(width)) is None:
        raise Unsupported(f"is not specified for '{input1.element}'")
    require(table.shape == (length,), f"has a table of shape {list(table.shape)}, not [{length}]")
    place = values - limits(input1.element)[0]
    if width == 8:
        found = arranging.gather(machine, table, [place])
        return tensor_of(found.data, result_element(op), input1, found)
    base, next = (arranging.gather(machine, table, [(place >> 7) + i]) for i in (0, 1))
    slope = integers(next) - integers(base)
    mixed = (integers(base) << 7) + slope * (place & 127)
    result = tensor_of(mixed, result_element(op), input1, base, next)
    return poison_where(machine, op, outside(slope, limits(ir.i16)), result)


@computes(tosa.Cast)
def cast(machine: Machine, op: ir.Op, input: Tensor) -> Tensor:
    if (element := result_element(op)) is ir.i1:
        machine.charge_array(input.size)
        return tensor_of(input.data != 0, element, input)
    if is_float(element) or not is_float(input.element):
        return convert(machine, input, element)
    machine.charge_array(input.size)
    least, most = limits(element)
    with np.errstate(invalid="ignore"):
        whole = np.rint(input.data, dtype=np.float64)
        fitted = np.where(whole >= most, most, np.maximum(whole, least).astype(np.int64))
    return poison_where(machine, op, whole != whole, tensor_of(fitted, element, input))

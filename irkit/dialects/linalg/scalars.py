"""Builds the bodies of named ops: the op for each scalar function depends on the element type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith
from irkit.ir import registry
from irkit.ir.op import unknown_op_class

if TYPE_CHECKING:
    from collections.abc import Iterable

_ON_FLOATS = {"abs": "math.absf", "negf": "arith.negf"}
"""The unary functions that are not called what their op in `math` is."""

_BINARY = {  # on floats, integers, booleans and complex numbers
    "add": ("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", None, "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", None, "complex.div"),
    "div_unsigned": (None, "arith.divui", None, None),
    "max_signed": ("arith.maximumf", "arith.maxsi", "arith.maxsi", None),
    "min_signed": ("arith.minimumf", "arith.minsi", "arith.minsi", None),
    "max_unsigned": (None, "arith.maxui", None, None),
    "min_unsigned": (None, "arith.minui", None, None),
    "powf": ("math.powf", None, None, None),
}


def _refusal(function: str, type: ir.Type) -> str:
    if function.endswith("_unsigned"):
        return f"unsigned {function.removesuffix('_unsigned')} not on uint"
    return f"{function} with {'bools' if type is ir.i1 else type}"


class Scalars:
    """Appends ops to a new block, which takes arguments of the given types."""

    def __init__(self, types: Iterable[ir.Type]) -> None:
        self.block = ir.Block(types)

    def emit(self, name: str, type: ir.Type, *operands: ir.Value) -> ir.Value:
        cls = registry.find_op(name) or unknown_op_class(name)
        return self.add(cls.create(operands, [type]))

    def add(self, op: ir.Op) -> ir.Value:
        return self.block.insert(op).results[0]

    def constant(self, type: ir.Type, number: float) -> ir.Value:
        return self.add(arith.Constant.of(type, number))

    def apply(self, function: str, *operands: ir.Value) -> ir.Value:
        """One of the functions that `#linalg.elementwise_kind` names."""
        if function == "select":
            return self.emit("arith.select", operands[1].type, *operands)
        if function in _BINARY:
            return self._binary(function, *operands)
        (x,) = operands
        if not isinstance(x.type, ir.FloatType):
            raise ir.Invalid("unsupported non numeric type")
        if function == "reciprocal":
            return self._binary("div", self.constant(x.type, 1), x)
        if function == "square":
            return self._binary("mul", x, x)
        return self.emit(_ON_FLOATS.get(function, f"math.{function}"), x.type, x)

    def _binary(self, function: str, x: ir.Value, y: ir.Value) -> ir.Value:
        on_floats, on_integers, on_booleans, on_complex = _BINARY[function]
        match x.type, y.type:
            case ir.FloatType(), ir.FloatType():
                name = on_floats
            case ir.IntegerType(), ir.IntegerType():
                name = on_booleans if x.type is y.type is ir.i1 else on_integers
            case ir.ComplexType(), ir.ComplexType():
                name = on_complex
            case _:
                raise ir.Invalid(
                    "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, "
                    f"or allInteger, got '{x.type}' and '{y.type}'"
                )
        if name is None:
            raise ir.Invalid(f"unsupported operation: {_refusal(function, x.type)}")
        return self.emit(name, x.type, x, y)

    def cast(self, x: ir.Value, to: ir.Type, is_unsigned: bool = False) -> ir.Value:
        """`x` as another type. Where no cast exists it is `x`, which the verifier then rejects."""
        sign, source = "ui" if is_unsigned else "si", x.type
        if source is to:
            return x
        if isinstance(to, ir.ComplexType):
            return self._cast_to_complex(x, to, is_unsigned)
        if isinstance(to, ir.IntegerType):
            if isinstance(source, ir.FloatType):
                return self.emit(f"arith.fpto{sign}", to, x)
            if source is ir.index:
                return self.emit("arith.index_cast", to, x)
            if isinstance(source, ir.IntegerType) and source.width != to.width:
                name = f"arith.ext{sign}" if source.width < to.width else "arith.trunci"
                return self.emit(name, to, x)
        if isinstance(to, ir.FloatType):
            if isinstance(source, ir.IntegerType):
                return self.emit(f"arith.{sign}tofp", to, x)
            if isinstance(source, ir.FloatType) and source.width != to.width:
                return self.emit("arith.extf" if source.width < to.width else "arith.truncf", to, x)
        return x

    def _cast_to_complex(self, x: ir.Value, to: ir.ComplexType, is_unsigned: bool) -> ir.Value:
        if not isinstance(to.element, ir.FloatType):
            return x
        if isinstance(x.type, ir.ComplexType):
            parts = [self.emit(f"complex.{part}", x.type.element, x) for part in ("re", "im")]
            parts = [self.cast(part, to.element) for part in parts]
        elif isinstance(x.type, ir.FloatType | ir.IntegerType):
            parts = [self.cast(x, to.element, is_unsigned), self.constant(to.element, 0)]
        else:
            return x
        return self.emit("complex.create", to, *parts)

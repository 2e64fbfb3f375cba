"""One element of a tensor, with operators that emit the op which suits its type.

`arith` knows only signless integers, so a `Scalar` remembers the type that StableHLO gave it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import arith, complex
from irkit.ir import registry

if TYPE_CHECKING:
    from collections.abc import Callable

    from irkit.rewrite import Rewriter

_OPS = {  # on floats, signed and unsigned integers, booleans, and complex numbers
    "add": ("arith.addf", "arith.addi", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", "arith.subi", None, "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", "arith.divui", None, "complex.div"),
    "rem": ("arith.remf", "arith.remsi", "arith.remui", None, None),
    "max": ("arith.maximumf", "arith.maxsi", "arith.maxui", "arith.ori", None),
    "min": ("arith.minimumf", "arith.minsi", "arith.minui", "arith.andi", None),
    "pow": ("math.powf", None, None, None, "complex.pow"),
    "neg": ("arith.negf", None, None, None, "complex.neg"),
    "abs": ("math.absf", "math.absi", None, None, "complex.abs"),
    **{name: (f"arith.{name}",) * 4 for name in ("andi", "ori", "xori", "shli", "shrui", "shrsi")},
}
"""Any other function has the name of its op in `math` or in `complex`."""


def signless(type: ir.Type) -> ir.Type:
    return ir.IntegerType(type.width) if isinstance(type, ir.IntegerType) else type


def width_of(type: ir.Type) -> int:
    if isinstance(type, ir.ComplexType):
        return 2 * width_of(type.element)
    return type.width if isinstance(type, ir.IntegerType | ir.FloatType) else 64


def widened(type: ir.Type) -> ir.Type:
    """The type in which a formula of several steps is computed."""
    return ir.f32 if isinstance(type, ir.FloatType) and type.width < 32 else type


def constant(rewriter: Rewriter, type: ir.Type, number: float) -> Scalar:
    if isinstance(type, ir.ComplexType):
        return constant(rewriter, type.element, number).with_imaginary(0)
    return Scalar(rewriter, rewriter.emit(arith.Constant.of(signless(type), number)), type)


def _operator(function: str) -> Callable[[Scalar, Scalar | float], Scalar]:
    return lambda self, other: self.apply(function, other)


def _reflected(function: str) -> Callable[[Scalar, float], Scalar]:
    return lambda self, other: self.like(other).apply(function, self)


def _comparison(direction: str) -> Callable[[Scalar, Scalar | float], Scalar]:
    return lambda self, other: self.compare(direction, other)


class Scalar:
    def __init__(self, rewriter: Rewriter, value: ir.Value, type: ir.Type | None = None) -> None:
        self.rewriter, self.value, self.type = rewriter, value, type or value.type
        self.is_float = isinstance(self.type, ir.FloatType)
        self.is_complex = isinstance(self.type, ir.ComplexType)
        self.is_integer = not (self.is_float or self.is_complex)
        self.is_unsigned = self.type is ir.i1 or (
            isinstance(self.type, ir.IntegerType) and self.type.signedness == "u"
        )

    __add__, __sub__, __mul__, __truediv__ = map(_operator, ("add", "sub", "mul", "div"))
    __radd__, __rsub__, __rmul__, __rtruediv__ = map(_reflected, ("add", "sub", "mul", "div"))
    __and__, __or__, __xor__, __mod__ = map(_operator, ("andi", "ori", "xori", "rem"))
    __lshift__, __rshift__, max, min = map(_operator, ("shli", "shrui", "max", "min"))
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("lt", "le", "gt", "ge"))
    equals, differs = map(_comparison, ("eq", "ne"))

    def __neg__(self) -> Scalar:
        return 0 - self if self.is_integer else self.apply("neg")

    def __abs__(self) -> Scalar:
        return self if self.is_unsigned else self.apply("abs", type=self.part_type)

    def __invert__(self) -> Scalar:
        return self ^ -1

    def __bool__(self) -> bool:
        raise TypeError("a Scalar is not known until the program runs: use `choose`")

    @property
    def width(self) -> int:
        return width_of(self.type)

    @property
    def part_type(self) -> ir.Type:
        return self.type.element if isinstance(self.type, ir.ComplexType) else self.type

    def like(self, other: Scalar | float) -> Scalar:
        """A number as a constant of this type."""
        return other if isinstance(other, Scalar) else constant(self.rewriter, self.type, other)

    def read_as(self, type: ir.Type) -> Scalar:
        """The same value, with another signedness."""
        return Scalar(self.rewriter, self.value, type)

    def emit(self, cls: type[ir.Op], result: ir.Type, *others: Scalar | float) -> Scalar:
        operands = [self.like(x).value for x in (self, *others)]
        value = self.rewriter.emit(cls.create(operands, [signless(result)]))
        return Scalar(self.rewriter, value, result)

    def apply(self, function: str, *others: Scalar | float, type: ir.Type | None = None) -> Scalar:
        """A function as `arith`, `math` or `complex` has it, with their undefined cases."""
        name: str | None = f"{'complex' if self.is_complex else 'math'}.{function}"
        if function in _OPS:
            column = 1 + self.is_unsigned + (self.type is ir.i1)
            name = _OPS[function][0 if self.is_float else 4 if self.is_complex else column]
        cls = registry.find_op(name) if name else None
        assert cls is not None, f"there is no {function} of {self.type}"
        return self.emit(cls, type or self.type, *others)

    def compare(self, direction: str, other: Scalar | float) -> Scalar:
        """NaN differs from everything. Complex numbers are ordered by real part first."""
        other = self.like(other)
        if self.is_complex and direction in ("eq", "ne"):
            return self.emit(complex.Equal if direction == "eq" else complex.NotEqual, ir.i1, other)
        if self.is_complex:
            left, right = self.real, other.real
            by_imaginary = self.imaginary.compare(direction, other.imaginary)
            return left.equals(right).choose(by_imaginary, left.compare(direction, right))
        op: ir.Op
        if self.is_float:
            predicate = "une" if direction == "ne" else f"o{direction}"
            op = arith.CmpF(predicate, self.value, other.value)
        else:
            sign = "" if direction in ("eq", "ne") else "u" if self.is_unsigned else "s"
            op = arith.CmpI(sign + direction, self.value, other.value)
        return Scalar(self.rewriter, self.rewriter.emit(op))

    def choose(self, yes: Scalar | float, no: Scalar | float) -> Scalar:
        """Poison in the side that is not chosen does no harm."""
        model = yes if isinstance(yes, Scalar) else no
        assert isinstance(model, Scalar)
        return self.emit(arith.Select, model.type, model.like(yes), model.like(no))

    @property
    def real(self) -> Scalar:
        return self.emit(complex.Re, self.part_type) if self.is_complex else self

    @property
    def imaginary(self) -> Scalar:
        return self.emit(complex.Im, self.part_type) if self.is_complex else self.like(0)

    def with_imaginary(self, part: Scalar | float) -> Scalar:
        return self.emit(complex.Create, ir.ComplexType(self.type), part)

    def bitcast(self, type: ir.Type) -> Scalar:
        is_same = signless(type) is self.value.type
        return self.read_as(type) if is_same else self.emit(arith.Bitcast, type)

    @property
    def bits(self) -> Scalar:
        return self.bitcast(ir.IntegerType(self.width))

    def clamped_index(self, low: int, high: int) -> Scalar:
        """An integer of any width as an index from `low`, which is not positive, to `high`."""
        wide = self.to(ir.IntegerType(max(self.width, 64), "u" if self.is_unsigned else ""))
        return (wide if self.is_unsigned else wide.max(low)).min(high).to(ir.index)

    def to(self, type: ir.Type) -> Scalar:
        """The conversion of `stablehlo.convert`."""
        if type is self.type:
            return self
        if isinstance(type, ir.ComplexType):
            imaginary = self.imaginary.to(type.element) if self.is_complex else 0
            return self.real.to(type.element).with_imaginary(imaginary)
        if self.is_complex:
            return self.real.to(type)
        if type is ir.i1:
            return self.differs(0)
        if self.type is ir.index:
            return self.emit(arith.IndexCast, ir.i64).to(type)
        if type is ir.index:
            return self.emit(arith.IndexCastUI if self.is_unsigned else arith.IndexCast, type)
        if isinstance(type, ir.FloatType):
            return self._to_float(type)
        assert isinstance(type, ir.IntegerType)
        if self.is_float:
            return self.to(widened(self.type))._saturate(type)
        if self.width == type.width:
            return self.read_as(type)
        extend = arith.ExtUI if self.is_unsigned else arith.ExtSI
        return self.emit(extend if self.width < type.width else arith.TruncI, type)

    def _to_float(self, type: ir.FloatType) -> Scalar:
        if self.is_integer:
            return self.emit(arith.UIToFP if self.is_unsigned else arith.SIToFP, type)
        if self.width == type.width:
            return self.to(ir.f32).to(type)
        return self.emit(arith.ExtF if self.width < type.width else arith.TruncF, type)

    def _saturate(self, type: ir.IntegerType) -> Scalar:
        """`arith` gives poison for what does not fit. This gives the nearest end, and 0 for NaN."""
        is_unsigned = type.signedness == "u"
        low = 0 if is_unsigned else -(1 << type.width - 1)
        end = low + (1 << type.width)
        result = self.emit(arith.FPToUI if is_unsigned else arith.FPToSI, type)
        result = (self >= end).choose(end - 1, (self <= low).choose(low, result))
        return self.differs(self).choose(0, result)

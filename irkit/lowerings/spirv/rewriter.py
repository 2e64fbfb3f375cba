"""The rewriter that all lowerings to SPIR-V share, and the function that runs them."""

from __future__ import annotations

from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import Function
from irkit.dialects import builtin, func, spirv
from irkit.dialects.spirv.availability import Environment, declared_target
from irkit.ir.symbols import symbol_name
from irkit.lowerings.spirv.types import Options, SpirvTypes
from irkit.rewrite import ConversionRewriter, Decline, PatternSet, Target, convert

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence


def width_of(type: ir.Type) -> int:
    """The bits in a number, or in each lane of a vector."""
    return spirv.bit_width(ir.element_type(type))


def with_element(type: ir.Type, element: ir.Type) -> ir.Type:
    return type.replace(element=element) if isinstance(type, ir.VectorType) else element


def is_in_function(op: ir.Op) -> bool:
    return any(isinstance(outer, Function) for outer in op.ancestors())


class SpirvRewriter(ConversionRewriter):
    """Has a method for each short sequence of `spirv` ops that many patterns emit.

    The spare bits of an integer that is held in a wider one repeat its sign in a constant and
    in a function's argument, and elsewhere may be anything. An op that they would mislead reads
    its operands with `extended`.
    """

    types: SpirvTypes

    def __init__(self, root: ir.Op, options: Options) -> None:
        self.environment = Environment(declared_target(root))
        super().__init__(root, SpirvTypes(self.environment, options))
        self._top = root
        self.lowered_calls: set[ir.Op] = set()
        """The calls whose callee has become a `spirv.func`."""
        self._names: dict[tuple[ir.Op, str], Iterator[str]] = {}

    @cached_property
    def references(self) -> dict[ir.Op | None, list[ir.Op]]:
        """The ops of `func` that name each function, as it was before any was lowered."""
        symbols, found = ir.SymbolTables(), dict[ir.Op | None, list[ir.Op]]()
        for op in self._top.walk():
            if isinstance(op, func.Call | func.Constant):
                name = op.callee if isinstance(op, func.Call) else op.value
                found.setdefault(symbols.lookup(op, name), []).append(op)
        return found

    def unused_name(self, module: ir.Op, stem: str) -> str:
        """`stem` and the first number with which it is new to the module."""
        if (module, stem) not in self._names:
            taken = set(map(symbol_name, module.children()))
            names = (f"{stem}{number}" for number in count())
            self._names[module, stem] = (name for name in names if name not in taken)
        return next(self._names[module, stem])

    def usable(self, type: ir.Type) -> ir.Type:
        """The converted type. The pattern declines unless the target can compute with it."""
        converted = self.type(type)
        if need := self.environment.lacks(converted):
            raise Decline(f"'{converted}' needs {' or '.join(need)}, which the target lacks")
        return converted

    def checked(self) -> Sequence[ir.Value]:
        """The converted operands of a root whose types are all usable."""
        for value in (*self.root.operands, *self.root.results):
            self.usable(value.type)
        return self.operands

    def numbers(self) -> Sequence[ir.Value]:
        """Like `checked`, for a root that must compute with scalars or vectors."""
        for value in (*self.root.operands, *self.root.results):
            element = ir.element_type(self.usable(value.type))
            is_bits = isinstance(ir.element_type(value.type), ir.FloatType) != isinstance(
                element, ir.FloatType
            )
            if is_bits or element is ir.bf16 or not spirv.is_scalar(element):
                raise Decline(f"SPIR-V has no arithmetic on '{value.type}'")
        return self.operands

    def require_function(self) -> None:
        if not is_in_function(self.root):
            raise Decline("it is not inside a function")

    def library(self, shader: str | None, kernel: str | None) -> type[ir.Op]:
        """An extended instruction, by its name in GLSL and in OpenCL."""
        if shader and "Shader" in self.environment:
            return spirv.GL[shader]
        if kernel and "Kernel" in self.environment:
            return spirv.CL[kernel]
        raise Decline("the target's instruction set has nothing for it")

    def make(self, kind: type[ir.Op], *operands: ir.Value, to: ir.Type | None = None) -> ir.Value:
        """Emit an op whose result is like its last operand, unless it compares or `to` is given."""
        type = to or operands[-1].type
        if issubclass(kind, spirv.Comparison | spirv.Predicate):
            type = with_element(type, ir.i1)
        elif issubclass(kind, spirv.Shift):
            type = operands[0].type
        return self.emit(kind.create(operands, (type,)))

    def folded(self, kind: type[ir.Op], *operands: ir.Value) -> ir.Value:
        """Like `make`, for a result like the first operand, but folding if it can."""
        return self.emit_folded(kind.create(operands, (operands[0].type,)))

    def filled(self, number: float, type: ir.Type) -> ir.Value:
        """A constant number, or a vector with that number in each lane."""
        value: ir.Attribute
        if isinstance(type, ir.VectorType):
            value = ir.DenseElementsAttr.of(type, [number])
        elif isinstance(type, ir.FloatType):
            value = ir.FloatAttr.of(type, number)
        else:
            assert isinstance(type, ir.IntegerType)
            value = ir.IntegerAttr(type, int(number))
        return self.emit(spirv.Constant(value))

    def part(self, composite: ir.Value, position: int) -> ir.Value:
        """A member or a lane. A scalar stands for a vector of one lane."""
        if spirv.is_scalar(composite.type):
            return composite
        return self.emit(spirv.CompositeExtract(composite, [position]))

    def gathered(self, lanes: Sequence[ir.Value]) -> ir.Value:
        if len(lanes) == 1:
            return lanes[0]
        type = ir.VectorType((len(lanes),), lanes[0].type)
        return self.make(spirv.CompositeConstruct, *lanes, to=type)

    def from_bool(self, condition: ir.Value, type: ir.Type, signed: bool = False) -> ir.Value:
        if signed:
            true, false = self.filled(-1, type), self.filled(0, type)
        else:
            false, true = self.filled(0, type), self.filled(1, type)
        return self.make(spirv.Select, condition, true, false)

    def low_bits(self, value: ir.Value, width: int) -> ir.Value:
        return self.make(spirv.BitwiseAnd, value, self.filled((1 << width) - 1, value.type))

    def sign_extended(self, value: ir.Value, width: int) -> ir.Value:
        spare = self.filled(width_of(value.type) - width, value.type)
        raised = self.folded(spirv.ShiftLeftLogical, value, spare)
        return self.folded(spirv.ShiftRightArithmetic, raised, spare)

    def extended(self, original: ir.Value, signed: bool) -> ir.Value:
        """A value with its converted type, whose spare bits repeat its sign or else are zero."""
        value = self.converted(original)
        if not self.is_widened(original.type) or (signed and self._repeats_sign(original)):
            return value
        return (self.sign_extended if signed else self.low_bits)(value, width_of(original.type))

    def is_widened(self, type: ir.Type) -> bool:
        """Whether integers of this type are held in wider ones."""
        element = type.element if isinstance(type, ir.VectorType) else type
        return isinstance(element, ir.IntegerType) and self.type(element) is not element

    def _repeats_sign(self, value: ir.Value) -> bool:
        if isinstance(value, ir.BlockArgument):
            return value.block.is_entry and isinstance(value.block.parent, Function)
        return self.constant_of(value) is not None


def lower_to_spirv(
    root: ir.Op, patterns: PatternSet, options: Options | None = None, illegal: Iterable[str] = ()
) -> None:
    """Convert what the patterns can. Of the rest, all but the `illegal` is folded or left."""
    target = Target(legal=["spirv", builtin.UnrealizedConversionCast], illegal=illegal)
    convert(root, patterns, target, rewriter=SpirvRewriter(root, options or Options()))

"""Works out the constant that ops compute, for the places where LLVM allows no instructions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from irkit import ir
from irkit.dialects import llvm
from irkit.formats.llvm_ir.constants import Aggregate, Constant, bits_of, members_of
from irkit.formats.llvm_ir.errors import located, misplaced
from irkit.formats.llvm_ir.instructions import address_parts, opcode
from irkit.formats.llvm_ir.writer import Writer
from irkit.interpret.errors import RunError
from irkit.interpret.numbers import from_bits, to_bits
from irkit.interpret.scalars import kernel_of, scalars

_POISON = llvm.PoisonAttr()

_LONGEST_EXPRESSION = 1 << 16
"""An expression repeats each operand in full, so a few ops could double it again and again."""


def _inserted(
    container: Constant, type: ir.Type, position: Sequence[int], value: Constant, builder: ir.Op
) -> Constant:
    if not position:
        return value
    if not (isinstance(container, Aggregate) and container.builder is builder):
        container = Aggregate(list(members_of(container, type)), builder)
    index, inner = position[0], _member_type(type, position[0])
    container.members[index] = _inserted(
        container.members[index], inner, position[1:], value, builder
    )
    return container


def _member_type(type: ir.Type, index: int) -> ir.Type:
    return type.element if isinstance(type, ir.VectorType) else llvm.slot_type(type, [index])


def _compute(op: ir.Op, operands: Sequence[Constant]) -> Constant | None:
    """What the interpreter gives for one lane. None unless the operands are numbers."""
    numbers, type = [], ir.element_type(op.results[0].type)
    for constant, operand in zip(operands, op.operands, strict=True):
        source = ir.element_type(operand.type)
        if constant is _POISON:
            return _POISON
        if (bits := bits_of(constant, source)) is None:
            return None
        numbers.append(from_bits(bits, source))
    if not isinstance(type, ir.IntegerType | ir.FloatType):
        return None
    try:
        result = kernel_of(op, trust_flags=True)(*numbers)
    except RunError as error:
        raise ir.Invalid(error.diagnostics[0].message) from None
    if result is None:
        return _POISON
    bits = to_bits(result, type)
    return (
        ir.FloatAttr(type, bits) if isinstance(type, ir.FloatType) else ir.IntegerAttr(type, bits)
    )


class _Evaluator:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.known: dict[ir.Value, Constant] = {}
        self.members = cache(members_of)

    def run(self, ops: Iterable[ir.Op]) -> dict[ir.Value, Constant]:
        for op in ops:
            try:
                constant = self.writer.constant(op)
                if constant is None and op.dialect == "llvm" and op.results:
                    constant = self.rearranged(op) or self.computed(op) or self.expression(op)
                if constant is None:
                    raise misplaced(op, "a constant")
                if (
                    isinstance(constant, str)
                    and op.operands
                    and len(constant) > _LONGEST_EXPRESSION
                ):
                    raise ir.Invalid("ends an expression that is too long to write out")
            except ir.Invalid as fault:
                raise located(fault, op) from None
            self.known[op.results[0]] = constant
        return self.known

    def typed(self, value: ir.Value) -> str:
        return self.writer.constants.typed(self.known[value], value.type)

    def insert(self, op: ir.Op, position: Sequence[int]) -> Constant:
        """A run of insertions shares one list, or filling an array would be quadratic."""
        container, value = op.operands[:2]
        old, builder = self.known[container], op
        is_continued = container.has_one_use and type(container.op) is type(op)
        if is_continued and position and isinstance(old, Aggregate):
            builder = old.builder or op
        return _inserted(old, container.type, position, self.known[value], builder)

    def extract(self, container: ir.Value, position: Sequence[int]) -> Constant:
        constant, type = self.known[container], container.type
        for index in position:
            constant, type = self.members(constant, type)[index], _member_type(type, index)
        return constant

    def rearranged(self, op: ir.Op) -> Constant | None:
        known = self.known
        match op:
            case llvm.InsertValue():
                return self.insert(op, op.position)
            case llvm.ExtractValue():
                return self.extract(op.container, op.position)
            case llvm.InsertElement() | llvm.ExtractElement():
                if (lane := bits_of(known[op.position], op.position.type)) is None:
                    return None
                lane %= 1 << llvm.bit_width(op.position.type)
                if lane >= op.vector.type.size:
                    return _POISON
                if isinstance(op, llvm.InsertElement):
                    return self.insert(op, [lane])
                return self.extract(op.vector, [lane])
            case llvm.ShuffleVector():
                lanes = [lane for v in op.operands for lane in members_of(known[v], v.type)]
                return Aggregate([lanes[i] if 0 <= i < len(lanes) else _POISON for i in op.mask])
            case llvm.Select() if (
                bit := bits_of(known[op.condition], op.condition.type)
            ) is not None:
                return known[op.true_value if bit else op.false_value]
            case llvm.Conversion() if op.value.type is op.result.type:
                return known[op.value]
        return None

    def computed(self, op: ir.Op) -> Constant | None:
        if scalars.find(op.name) is None:
            return None
        shapes = {getattr(value.type, "shape", None) for value in (*op.operands, *op.results)}
        if shapes == {None}:
            return _compute(op, [self.known[value] for value in op.operands])
        if len(shapes) > 1:
            return None
        columns = [members_of(self.known[value], value.type) for value in op.operands]
        lanes = [_compute(op, row) for row in zip(*columns, strict=True)]
        return None if None in lanes else Aggregate([lane for lane in lanes if lane is not None])

    def expression(self, op: ir.Op) -> str | None:
        """The few that LLVM leaves to the linker."""
        types = self.writer.types
        match op:
            case llvm.GetElementPtr():
                return "{} ({})".format(*address_parts(op, self.writer, self.typed))
            case llvm.Add() | llvm.Sub() | llvm.XOr():
                return f"{opcode(op)} ({self.typed(op.lhs)}, {self.typed(op.rhs)})"
            case (
                llvm.Trunc()
                | llvm.PtrToInt()
                | llvm.IntToPtr()
                | llvm.Bitcast()
                | llvm.AddrSpaceCast()
            ):
                name = op.name.removeprefix("llvm.")  # an expression takes no flags
                return f"{name} ({self.typed(op.value)} to {types[op.result.type]})"
        return None


def initial_value(initializer: ir.Region, writer: Writer) -> str:
    """What the region of a global or an alias returns, with its type."""
    if not initializer.has_one_block:
        raise ir.Invalid("needs an initializer of one block")
    *ops, end = initializer.entry.ops
    if not isinstance(end, llvm.Return) or initializer.arguments:
        raise ir.Invalid("needs an initializer that takes nothing and ends in 'llvm.return'")
    evaluator = _Evaluator(writer)
    evaluator.run(ops)
    return evaluator.typed(end.operands[0])


def constant_behind(value: ir.Value, writer: Writer) -> Constant:
    """The constant that a value in a function is built up to."""
    ordered: dict[ir.Op, None] = {}
    entered, stack = set[ir.Op](), [value]
    while stack:
        op = stack[-1].op
        if op is None:
            raise ir.Invalid("needs a constant, but got what depends on a block argument")
        waiting = [operand for operand in op.operands if operand.op not in ordered]
        if not waiting:
            ordered[op] = None
            stack.pop()
        elif op in entered:
            raise ir.Invalid("needs a constant, but got what depends on itself")
        entered.add(op)
        stack += waiting
    return _Evaluator(writer).run(ordered)[value]

"""Building vectors, arrays and structs, and taking them apart."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import (
    Derived,
    Holds,
    InferType,
    Invalid,
    Pure,
    SameType,
    Value,
    attribute,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.dialects.spirv.attributes import Int32Array
from irkit.dialects.spirv.constraints import AnyValue, Composite, Integer, Scalar, Vector
from irkit.dialects.spirv.instruction import Instruction, UsableInSpecConstant, length_of
from irkit.dialects.spirv.structs import StructType, is_composite, part_count, part_type
from irkit.dialects.spirv.types import ArrayType, CooperativeMatrixType
from irkit.text import Parser, Printer


def same_element(*names: str) -> Holds:
    """The rule that the named fields have one element type."""
    return Holds(
        f"all of {{{', '.join(names)}}} have same element type",
        lambda op: len({ir.element_type(getattr(op, name).type) for name in names}) == 1,
    )


def _wrong_count(expected: int, provided: int) -> Invalid:
    return Invalid(
        f"has incorrect number of operands: expected {expected}, but provided {provided}"
    )


class CompositeConstruct(Pure, Instruction, name="spirv.CompositeConstruct"):
    """A composite of its parts. Shorter vectors may be parts of a vector."""

    constituents: Sequence[Value] = variadic(AnyValue)
    result: Value = returns(Composite)
    syntax = "$constituents attr-dict `:` `(` type($constituents) `)` `->` type($result)"
    example = "%r = OP %x, %y : (f32, f32) -> vector<2xf32>"

    @signature_only
    def verify(self) -> None:
        whole, given = self.result.type, ir.types_of(self.constituents)
        if isinstance(whole, CooperativeMatrixType):
            if len(given) != 1:
                raise _wrong_count(1, len(given))
        elif len(given) != part_count(whole):
            self._verify_concatenation(whole, given)
            return
        for position, type in enumerate(given):
            if type is not (expected := part_type(whole, position)):
                raise Invalid(
                    f"operand type mismatch: expected operand type '{expected}', "
                    f"but provided '{type}'"
                )

    @staticmethod
    def _verify_concatenation(whole: ir.Type, given: Sequence[ir.Type]) -> None:
        if not isinstance(whole, ir.VectorType):
            raise Invalid(
                "expected to return a vector or cooperative matrix when the number of "
                "constituents is less than what the result needs"
            )
        for type in given:
            if not isinstance(type, ir.VectorType | ir.IntegerType | ir.FloatType):
                raise Invalid(
                    "operand type mismatch: expected operand to have a scalar or vector type, "
                    f"but provided '{type}'"
                )
            if ir.element_type(type) is not whole.element:
                raise Invalid(
                    f"operand element type mismatch: expected to be '{whole.element}', "
                    f"but provided '{ir.element_type(type)}'"
                )
        if (total := sum(map(length_of, given))) != whole.size:
            raise _wrong_count(whole.size, total)


def type_at(type: ir.Type, indices: Sequence[int]) -> ir.Type:
    """The type of the part of a composite that a path leads to."""
    if not indices:
        raise Invalid("expected at least one index for spirv.CompositeExtract", bare=True)
    for index in indices:
        if not is_composite(type):
            message = f"cannot extract from non-composite type '{type}' with index {index}"
            raise Invalid(message, bare=True)
        if (count := part_count(type)) is not None and not 0 <= index < count:
            raise Invalid(f"index {index} out of bounds for '{type}'", bare=True)
        type = part_type(type, index)
    return type


class CompositeExtract(
    Pure, UsableInSpecConstant, InferType, Instruction, name="spirv.CompositeExtract"
):
    """The part of a composite at a constant path."""

    composite: Value = operand(Composite)
    indices: Sequence[int] = attribute(Int32Array)
    result: Value = returns(AnyValue, key="component")
    example = "%r = OP %v[1 : i32] : vector<4xf32>"

    def infer_types(self) -> Sequence[ir.Type]:
        return [type_at(self.composite.type, self.indices)]

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        use, start, path = parser.operand(), parser.pos, parser.attribute()
        composite = parser.resolve(use, parser.colon_type())
        if not isinstance(path, ir.ArrayAttr):
            raise parser.op_error("expected a 32-bit integer array attribute for 'indices'", start)
        indices = []
        for item in path.items:
            if not isinstance(item, ir.IntegerAttr):
                message = f"expected an 32-bit integer for index, but found '{item}'"
                raise parser.op_error(message, start)
            indices.append(item.value)
        try:
            type = type_at(composite.type, indices)
        except Invalid as fault:
            raise parser.op_error(fault.message, start) from None
        return cls.create([composite], [type], parser.attr_dict_with_keyword({"indices": path}))

    def format(self, printer: Printer) -> str:
        return (
            f" {printer.value(self.composite)}{self.attributes['indices'].asm} : "
            f"{self.composite.type.asm}{printer.attr_dict(self, ['indices'], keyword=True)}"
        )

    @signature_only
    def verify(self) -> None:
        if (expected := self.infer_types()[0]) is not self.result.type:
            raise Invalid(
                f"invalid result type: expected '{expected}' but provided '{self.result.type}'"
            )


class CompositeInsert(Pure, UsableInSpecConstant, Instruction, name="spirv.CompositeInsert"):
    """A copy of a composite with the part at a constant path replaced."""

    value: Value = operand(AnyValue, key="object")
    composite: Value = operand(Composite)
    indices: Sequence[int] = attribute(Int32Array)
    result: Value = returns(Composite)
    syntax = "$value `,` $composite `` $indices `:` type($value) `into` type($composite)"
    rules = (Derived("result", "composite", lambda type: type),)
    example = "%r = OP %x, %v[1 : i32] : f32 into vector<4xf32>"

    @signature_only
    def verify(self) -> None:
        whole = self.composite.type
        if (expected := type_at(whole, self.indices)) is not self.value.type:
            raise Invalid(
                f"object operand type should be '{expected}', but found '{self.value.type}'"
            )
        if whole is not self.result.type:
            raise Invalid(
                "result type should be the same as the composite type, "
                f"but found '{whole}' vs '{self.result.type}'"
            )


class CopyLogical(Pure, Instruction, name="spirv.CopyLogical"):
    """An aggregate as a type that differs only in names and layout. MLIR 22 lacks it."""

    value: Value = operand(Composite, key="operand")
    result: Value = returns(Composite)
    syntax = "$value attr-dict `:` type($value) `to` type($result)"
    example = """%q = spirv.Undef : !spirv.array<2 x f32, stride=4>
        %r = OP %q : !spirv.array<2 x f32, stride=4> to !spirv.array<2 x f32>"""

    @signature_only
    def verify(self) -> None:
        if _without_layout(self.value.type) is not _without_layout(self.result.type):
            raise Invalid("requires operand and result types that differ only in layout")


def _without_layout(type: ir.Type) -> ir.Type:
    if isinstance(type, StructType):
        return StructType.of(*[_without_layout(member.type) for member in type.body])
    if isinstance(type, ArrayType):
        return ArrayType(type.size, _without_layout(type.element))
    return type


def _element_of_vector(name: str) -> Derived:
    return Derived(
        name, "vector", ir.element_type, f"type of '{name}' matches element type of 'vector'"
    )


class VectorExtractDynamic(Pure, Instruction, name="spirv.VectorExtractDynamic"):
    """The component of a vector at a computed position."""

    vector: Value = operand(Vector)
    index: Value = operand(Integer)
    result: Value = returns(Scalar)
    syntax = "$vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"
    rules = (_element_of_vector("result"),)
    example = "%r = OP %v[%a] : vector<4xf32>, i32"


class VectorInsertDynamic(Pure, Instruction, name="spirv.VectorInsertDynamic"):
    """A copy of a vector with the component at a computed position replaced."""

    vector: Value = operand(Vector)
    component: Value = operand(Scalar)
    index: Value = operand(Integer)
    result: Value = returns(Vector)
    syntax = "$component `,` $vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"
    rules = (_element_of_vector("component"), SameType("vector", "result"))
    example = "%r = OP %x, %v[%a] : vector<4xf32>, i32"


class VectorShuffle(Pure, Instruction, name="spirv.VectorShuffle"):
    """Picks components out of two vectors laid end to end. -1 leaves one undefined."""

    vector1: Value = operand(Vector)
    vector2: Value = operand(Vector)
    components: Sequence[int] = attribute(Int32Array)
    result: Value = returns(Vector)
    syntax = """attr-dict $components $vector1 `,` $vector2
        `:` type($vector1) `,` type($vector2) `->` type($result)"""
    rules = (same_element("vector1", "vector2", "result"),)
    example = "%r = OP [0 : i32, 7 : i32] %v, %w : vector<4xf32>, vector<4xf32> -> vector<2xf32>"

    @signature_only
    def verify(self) -> None:
        if (size := self.result.type.size) != len(self.components):
            raise Invalid(
                f"result type element count ({size}) mismatch with the number of component "
                f"selectors ({len(self.components)})"
            )
        total = self.vector1.type.size + self.vector2.type.size
        for component in self.components:
            if not -1 <= component < total:
                raise Invalid(
                    f"component selector {component % (1 << 32)} out of range: "
                    f"expected to be in [0, {total}) or 0xffffffff"
                )

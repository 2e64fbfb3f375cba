"""Variables, in a module and in a function."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import Invalid, Op, Pure, Symbol, Value, attribute, kinds, optional, returns
from irkit.dialects.spirv import enums
from irkit.dialects.spirv.attributes import Linkage, LinkageAttributes
from irkit.dialects.spirv.constants import Constant
from irkit.dialects.spirv.constraints import Pointer
from irkit.dialects.spirv.general import GlobalOp
from irkit.dialects.spirv.instruction import InFunction, InModule, Instruction
from irkit.dialects.spirv.specialization import ReferenceOf, SpecConstant, SpecConstantComposite
from irkit.dialects.spirv.types import ArrayType, PointerType
from irkit.ir.attributes import spell_symbol
from irkit.text import Parser, Printer


def _parse_decorations(parser: Parser, attributes: dict[str, ir.Attribute]) -> PointerType:
    """`bind(0, 1)` or `built_in("Name")`, the other attributes, and the type."""
    if parser.accept("bind"):
        for opener, key in ("(", "descriptor_set"), (",", "binding"):
            parser.expect(opener)
            attributes[key] = parser.attribute(ir.i32)
        parser.expect(")")
    elif parser.accept("built_in"):
        parser.expect("(")
        attributes["built_in"] = kinds.String.parse(parser)
        parser.expect(")")
    parser.attr_dict(attributes)
    parser.expect(":")
    start, type = parser.pos, parser.type()
    if not isinstance(type, PointerType):
        raise parser.op_error("expected spirv.ptr type", start)
    return type


def _format_decorations(printer: Printer, op: Op, type: ir.Type, *spelled: str) -> str:
    text, group, binding = "", op.attributes.get("descriptor_set"), op.attributes.get("binding")
    if isinstance(group, ir.IntegerAttr) and isinstance(binding, ir.IntegerAttr):
        text = f" bind({group.value}, {binding.value})"
        spelled += ("descriptor_set", "binding")
    elif isinstance(built_in := op.attributes.get("built_in"), ir.StringAttr):
        text = f" built_in({built_in.asm})"
        spelled += ("built_in",)
    return f"{text}{printer.attr_dict(op, spelled)} : {type.asm}"


def buffer_pointer_in(type: ir.Type) -> bool:
    """Whether it is a physical buffer pointer or an array of them, whose aliasing must be said."""
    type = type.element if isinstance(type, ArrayType) else type
    return isinstance(type, PointerType) and type.storage_class == "PhysicalStorageBuffer"


class GlobalVariable(InModule, Symbol, name="spirv.GlobalVariable"):
    """Memory outside any function: a bound buffer, a built-in input, or a workgroup's own.

    spirv.GlobalVariable @data bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
    """

    type: PointerType = attribute(kinds.AnyTypeAttribute)
    sym_name: str = attribute(kinds.SymbolName)
    initializer: str | None = attribute(kinds.FlatSymbolRef, default=None)
    location_index: int | None = attribute(kinds.Int32, key="location", default=None)
    binding: int | None = attribute(kinds.Int32, default=None)
    descriptor_set: int | None = attribute(kinds.Int32, default=None)
    built_in: str | None = attribute(kinds.String, default=None)
    linkage_attributes: LinkageAttributes | None = attribute(Linkage, default=None)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = {"sym_name": kinds.SymbolName.parse(parser)}
        if parser.accept("initializer"):
            parser.expect("(")
            attributes["initializer"] = kinds.FlatSymbolRef.parse(parser)
            parser.expect(")")
        attributes["type"] = _parse_decorations(parser, attributes)
        return cls.create((), (), attributes)

    def format(self, printer: Printer) -> str:
        text = " " + spell_symbol(self.sym_name)
        if self.initializer is not None:
            text += f" initializer({spell_symbol(self.initializer)})"
        spelled = "sym_name", "initializer", "type"
        return text + _format_decorations(printer, self, self.type, *spelled)

    def verify(self) -> None:
        if not Pointer.accepts(self.type):
            raise Invalid("result must be of a !spv.ptr type")
        if self.type.storage_class in ("Generic", "Function"):
            raise Invalid(f"storage class cannot be '{self.type.storage_class}'")

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        if self.initializer is not None:
            found = symbols.lookup(self, self.initializer)
            if not isinstance(found, SpecConstant | SpecConstantComposite | GlobalOp):
                raise Invalid(
                    "initializer must be result of a spirv.SpecConstant or "
                    "spirv.SpecConstantCompositeOp op"
                )


class AddressOf(Pure, InFunction, name="spirv.mlir.addressof"):
    """The pointer to a global variable.

    spirv.GlobalVariable @count : !spirv.ptr<i32, Workgroup>
    spirv.func @main() "None" {
      %r = spirv.mlir.addressof @count : !spirv.ptr<i32, Workgroup>
      spirv.Return
    }
    """

    variable: str = attribute(kinds.FlatSymbolRef)
    result: Value[PointerType] = returns(Pointer, key="pointer")
    syntax = "$variable attr-dict `:` type($result)"

    def result_names(self) -> Sequence[str]:
        return [f"{self.variable}_addr"]

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        variable = symbols.lookup(self, self.variable)
        if not isinstance(variable, GlobalVariable):
            raise Invalid("expected spirv.GlobalVariable symbol")
        if variable.type is not self.result.type:
            raise Invalid("result type mismatch with the referenced global variable's type")


class Variable(Instruction, name="spirv.Variable"):
    """Memory that lasts for one call of a function."""

    storage_class: str = attribute(enums.StorageClass.kind())
    initializer: Value | None = optional(default=None)
    result: Value[PointerType] = returns(Pointer, key="pointer")
    example = "%r = OP : !spirv.ptr<f32, Function>"

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        uses, attributes = [], dict[str, ir.Attribute]()
        if parser.accept("init"):
            parser.expect("(")
            uses.append(parser.operand())
            parser.expect(")")
        type = _parse_decorations(parser, attributes)
        attributes["storage_class"] = enums.StorageClass(type.storage_class)
        return cls.create(parser.resolve_all(uses, type.pointee), [type], attributes)

    def format(self, printer: Printer) -> str:
        text = f" init({printer.values(self.operands)})" if self.operands else ""
        return text + _format_decorations(printer, self, self.result.type, "storage_class")

    def verify(self) -> None:
        if self.storage_class != "Function":
            raise Invalid(
                "can only be used to model function-level variables. "
                "Use spirv.GlobalVariable for module-level variables."
            )
        if self.result.type.storage_class != self.storage_class:
            raise Invalid("storage class must match result pointer's storage class")
        initializer = self.initializer
        if initializer and not isinstance(initializer.op, Constant | ReferenceOf | AddressOf):
            raise Invalid("initializer must be the result of a constant or spirv.GlobalVariable op")
        for key in "descriptor_set", "binding", "built_in":
            if key in self.attributes:
                raise Invalid(
                    f"cannot have '{key}' attribute (only allowed in spirv.GlobalVariable)"
                )
        if buffer_pointer_in(self.result.type.pointee):
            given = {"aliased_pointer", "restrict_pointer"}.intersection(self.attributes)
            need = "be decorated either 'AliasedPointer' or 'RestrictPointer'"
            if len(given) != 1:
                need = "have exactly one aliasing decoration" if given else need
                raise Invalid(f" with physical buffer pointer must {need}")

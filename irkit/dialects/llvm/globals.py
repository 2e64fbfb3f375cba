"""Global variables, aliases and indirect functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import ir
from irkit.define import ImplicitTerminator, Invalid, attribute, effects_of, kinds, region
from irkit.dialects.llvm import metadata, types
from irkit.dialects.llvm.attributes import AddressSpace, Linkage, UnnamedAddress
from irkit.dialects.llvm.constants import string_type
from irkit.dialects.llvm.constraints import Compatible
from irkit.dialects.llvm.functions import Func
from irkit.dialects.llvm.linkage import (
    GlobalValue,
    InComdat,
    check_at_module_level,
    format_comdat,
    optional_case,
    parse_comdat,
    parse_linkage,
    words,
)
from irkit.dialects.llvm.metadata import names
from irkit.ir.attributes import spell_entries, spell_symbol
from irkit.text import Directive, Parser, Printer

_DEFINITIONS = ("external", "internal", "private", "weak", "weak_odr", "linkonce", "linkonce_odr")
_SPELLED = names(
    """sym_name global_type alias_type constant value linkage unnamed_addr thread_local_
    visibility_ comdat"""
)


class _Initialized(ImplicitTerminator, GlobalValue):
    """A global value that a region without effects computes."""

    is_thread_local: bool = attribute(kinds.Unit, key="thread_local_", default=False, kw_only=True)
    terminator = "llvm.return"

    @staticmethod
    def _parse_keywords(parser: Parser) -> dict[str, ir.Attribute]:
        attributes = parse_linkage(parser)
        is_thread_local = parser.accept("thread_local")
        attributes["unnamed_addr"] = optional_case(parser, UnnamedAddress, "")
        if is_thread_local or parser.accept("thread_local"):
            attributes["thread_local_"] = ir.unit
        return attributes

    def _format_keywords(self) -> str:
        return words(
            self.linkage,
            self.linker_visibility,
            "thread_local" * self.is_thread_local,
            self.unnamed_addr,
        )

    def _format_attributes(self) -> str:
        """Unlike `Printer.attr_dict`, it shows default values."""
        entries = [entry for entry in self.attributes.items() if entry[0] not in _SPELLED]
        return f" {{{spell_entries(entries)}}}" if entries else ""

    def _check_type(self, type: ir.Type, noun: str) -> None:
        unsized = types.VoidType | types.TokenType | types.MetadataType | types.LabelType
        if isinstance(type, unsized) or not Compatible.accepts(type):
            raise Invalid(f"expects type to be a valid element type for an LLVM {noun}")

    def _returned_type(self) -> ir.Type:
        returned = self.regions[0].entry.terminator.operands
        if not returned:
            raise Invalid("initializer region cannot return void")
        type: ir.Type = returned[0].type
        return type

    def _check_no_effects(self, what: str) -> None:
        for op in self.children():
            if effects_of(op):
                raise Invalid(f"ops with side effects {what}", at=op, bare=True)


def _is_zero(value: ir.Attribute) -> bool:
    if isinstance(value, ir.IntegerAttr | ir.FloatAttr):
        return value.value == 0
    if isinstance(value, ir.DenseElementsAttr):
        return all(_is_zero(value.item(i)) for i in range(1 if value.is_splat else value.type.size))
    return isinstance(value, ir.ArrayAttr) and all(map(_is_zero, value.items))


class Global(InComdat, _Initialized, name="llvm.mlir.global"):
    """A variable or constant that starts as `value`, or as what its region returns.

    llvm.mlir.global internal constant @answer(42 : i32) : i32
    """

    global_type: ir.Type = attribute(kinds.AnyTypeAttribute)
    value: ir.Attribute | None = attribute(default=None)
    initializer: ir.Region = region(default=None)
    constant: bool = attribute(kinds.Unit, default=False, kw_only=True)
    externally_initialized: bool = attribute(kinds.Unit, default=False, kw_only=True)
    alignment: int | None = attribute(kinds.Int64, default=None, kw_only=True)
    addr_space: int = attribute(AddressSpace, default=0, kw_only=True)
    section: str | None = attribute(kinds.String, default=None, kw_only=True)
    dbg_exprs: Sequence[ir.Attribute] | None = attribute(
        kinds.ArrayOf(
            metadata.kind("di_global_variable_expression"), "an array of variable expressions"
        ),
        default=None,
        kw_only=True,
    )
    target_specific_attrs: Sequence[ir.Attribute] | None = attribute(
        kinds.Array, default=None, kw_only=True
    )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = cls._parse_keywords(parser)
        if parser.accept("constant"):
            attributes["constant"] = ir.unit
        attributes["sym_name"] = ir.StringAttr(parser.symbol_name())
        parser.expect("(")
        if not parser.accept(")"):
            attributes["value"] = parser.attribute()
            parser.expect(")")
        parse_comdat(parser, attributes)
        value, initializer = parser.attr_dict(attributes).get("value"), ir.Region()
        if parser.accept(":"):
            attributes["global_type"], *others = parser.types()
            if others:
                raise parser.op_error("expected zero or one type", parser.op_offset)
            initializer = parser.region() if parser.peek("{") else initializer
        elif isinstance(value, ir.StringAttr):
            attributes["global_type"] = string_type(value.value)
        else:
            raise parser.op_error("type can only be omitted for string globals", parser.op_offset)
        return cls.create((), (), attributes, [initializer])

    def format(self, printer: Printer) -> str:
        value = "" if self.value is None else self.value.asm
        text = (
            f"{self._format_keywords()}{' constant' * self.constant} {spell_symbol(self.sym_name)}"
            f"({value}){format_comdat(self.comdat)}{self._format_attributes()}"
        )
        if isinstance(self.value, ir.StringAttr):
            return text
        body = "" if self.initializer.is_empty else " " + printer.region(self.initializer, False)
        return f"{text} : {self.global_type.asm}{body}"

    def verify(self) -> None:
        type, value = self.global_type, self.value
        self._check_type(type, "global")
        check_at_module_level(self)
        if isinstance(value, ir.StringAttr) and type is not string_type(value.value):
            raise Invalid(
                "requires an i8 array type of the length equal to that of the string attribute"
            )
        if isinstance(type, types.TargetType):
            if not type.name.startswith("spirv."):
                raise Invalid("this target extension type cannot be used in a global")
            if value is not None:
                raise Invalid(
                    "global with target extension type can only be initialized with "
                    "zero-initializer"
                )
        if self.linkage == "common" and value is not None and not _is_zero(value):
            raise Invalid("expected zero value for 'common' linkage")
        if self.linkage == "appending" and not isinstance(type, types.ArrayType):
            raise Invalid("expected array type for 'appending' linkage")
        if self.alignment is not None and (self.alignment % (1 << 64)).bit_count() != 1:
            raise Invalid("alignment attribute is not a power of 2", bare=True)

    def verify_regions(self) -> None:
        if self.initializer.is_empty:
            return
        if (type := self._returned_type()) is not self.global_type:
            raise Invalid(
                f"initializer region type '{type}' does not match global type '{self.global_type}'"
            )
        self._check_no_effects("not allowed in global initializers")
        if self.value is not None:
            raise Invalid("cannot have both initializer value and region")


class Alias(_Initialized, name="llvm.mlir.alias"):
    """Another name for the address that its region returns.

    llvm.mlir.alias external @nowhere : i32 {
      %0 = llvm.mlir.zero : !llvm.ptr
      llvm.return %0 : !llvm.ptr
    }
    """

    alias_type: ir.Type = attribute(kinds.AnyTypeAttribute)
    initializer: ir.Region = region("one")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = cls._parse_keywords(parser)
        attributes["sym_name"] = ir.StringAttr(parser.symbol_name())
        parser.attr_dict(attributes)
        attributes["alias_type"] = parser.colon_type()
        return cls.create((), (), attributes, [parser.region()])

    def format(self, printer: Printer) -> str:
        return (
            f"{self._format_keywords()} {spell_symbol(self.sym_name)}{self._format_attributes()}"
            f" : {self.alias_type.asm} {printer.region(self.initializer, False)}"
        )

    def verify(self) -> None:
        self._check_type(self.alias_type, "global alias")
        if self.linkage not in (*_DEFINITIONS, "available_externally"):
            raise Invalid(
                f"'{self.linkage}' linkage not supported in aliases, available options: private, "
                "internal, linkonce, weak, linkonce_odr, weak_odr, external or available_externally"
            )

    def verify_regions(self) -> None:
        returned = self.initializer.entry.terminator.operands
        if not returned or not isinstance(returned[0].type, types.PointerType):
            raise Invalid("initializer region must always return a pointer")
        self._check_no_effects("are not allowed in alias initializers")


class OptionalLinkage(Directive):
    @staticmethod
    def parse(parser: Parser) -> ir.Attribute:
        return optional_case(parser, Linkage, "external")

    @staticmethod
    def format(printer: Printer, linkage: str) -> str:
        return linkage


class IFunc(GlobalValue, name="llvm.mlir.ifunc"):
    """A function whose address the loader gets by calling `resolver`.

    llvm.mlir.ifunc external @best : !llvm.func<void ()>, !llvm.ptr @choose
    llvm.func @choose() -> !llvm.ptr { llvm.unreachable }
    """

    i_func_type: ir.Type = attribute(kinds.AnyTypeAttribute)
    resolver: str = attribute(kinds.FlatSymbolRef)
    resolver_type: ir.Type = attribute(kinds.AnyTypeAttribute)
    address_space: int = attribute(AddressSpace, default=0, kw_only=True)
    unnamed_addr: str | None = attribute(UnnamedAddress, default="", kw_only=True)
    syntax = """custom<OptionalLinkage>($linkage) ($linker_visibility^)? ($unnamed_addr^)? $sym_name
        `:` $i_func_type `,` $resolver_type $resolver attr-dict"""

    def verify(self) -> None:
        if self.linkage not in _DEFINITIONS:
            raise Invalid(
                f"'{self.linkage}' linkage not supported in ifuncs, available options: private, "
                "internal, linkonce, weak, linkonce_odr, weak_odr, or external linkage"
            )

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        resolver = symbols.lookup(self, self.resolver)
        if isinstance(resolver, Alias):
            return
        if not isinstance(resolver, Func):
            raise Invalid("must have a function resolver")
        if resolver.body.is_empty or resolver.linkage == "available_externally":
            raise Invalid("resolver must be a definition")
        if not isinstance(resolver.function_type.result, types.PointerType):
            raise Invalid("resolver must return a pointer")
        if self.resolver_type is not types.PointerType(self.address_space):
            raise Invalid("resolver has incorrect type")

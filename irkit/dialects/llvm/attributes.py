"""The dialect's attributes and enumerations, and the groups of fields that ops share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from irkit import ir
from irkit.define import (
    Enum,
    EnumAttr,
    Flags,
    IntEnum,
    Invalid,
    Op,
    Promises,
    attribute,
    kinds,
    runs_first,
    signature_only,
)
from irkit.dialects.llvm import metadata, types
from irkit.dialects.llvm.metadata import names
from irkit.ir.attributes import spell_symbol
from irkit.ir.op import NO_ATTRIBUTES
from irkit.text import Parser


class FastMathAttr(Promises, name="llvm.fastmath"):
    cases = ("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc")
    everything = "fast"


class OverflowAttr(Promises, name="llvm.overflow"):
    cases = ("nsw", "nuw")


class LinkageAttr(EnumAttr, name="llvm.linkage"):
    cases = names(
        """external available_externally linkonce linkonce_odr weak weak_odr appending internal
    private extern_weak common"""
    )


class CallingConventionAttr(EnumAttr, name="llvm.cconv"):
    cases = names(
        """ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc
    cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc x86_stdcallcc x86_fastcallcc
    arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc x86_thiscallcc ptx_kernelcc
    ptx_devicecc spir_funccc spir_kernelcc intel_ocl_bicc x86_64_sysvcc win64cc
    x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc avr_builtincc amdgpu_vscc
    amdgpu_gscc amdgpu_cscc amdgpu_kernelcc x86_regcallcc amdgpu_hscc msp430_builtincc
    amdgpu_lscc amdgpu_escc aarch64_vectorcallcc aarch64_sve_vectorcallcc
    wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc"""
    )


class TailCallAttr(EnumAttr, name="llvm.tailcallkind"):
    cases = ("none", "notail", "musttail", "tail")


class ZeroAttr(ir.Attribute, name="llvm.zero"):
    """All bits clear, of any type."""


class UndefAttr(ir.Attribute, name="llvm.undef"):
    """Any bits, of any type."""


class PoisonAttr(ir.Attribute, name="llvm.poison"):
    """Poison, of any type."""


def _parse_named(parser: Parser, readers: Mapping[str, Any]) -> list[Any]:
    """`<key = value, ...>` with each key once, in any order."""
    values = {}
    parser.expect("<")
    for position in range(len(readers)):
        if position:
            parser.expect(",")
        if (key := parser.keyword()) not in readers or key in values:
            raise Invalid(f"duplicate or unknown struct parameter name: {key}")
        parser.expect("=")
        values[key] = readers[key]()
    parser.expect(">")
    return [values[key] for key in readers]


class BlockTagAttr(ir.Attribute, name="llvm.blocktag"):
    id: int

    def spell_body(self) -> str:
        return f"<id = {self.id}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        return cls(*_parse_named(parser, {"id": parser.integer}))


BlockTagKind = kinds.Stripped(BlockTagAttr, "")


class BlockAddressAttr(ir.Attribute, name="llvm.blockaddress"):
    function: str
    tag: BlockTagAttr

    def spell_body(self) -> str:
        return f"<function = {spell_symbol(self.function)}, tag = {self.tag.spell_body()}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        readers = {"function": parser.symbol_name, "tag": lambda: BlockTagKind.parse(parser)}
        return cls(*_parse_named(parser, readers))


class VScaleRangeAttr(ir.Attribute, name="llvm.vscale_range"):
    least: ir.IntegerAttr
    most: ir.IntegerAttr

    def spell_body(self) -> str:
        return f"<minRange = {self.least.asm}, maxRange = {self.most.asm}>"

    @classmethod
    def parse_body(cls, parser: Parser) -> ir.Attribute:
        bounds = _parse_named(parser, {"minRange": parser.attribute, "maxRange": parser.attribute})
        if not all(isinstance(bound, ir.IntegerAttr) for bound in bounds):
            raise Invalid("invalid kind of attribute specified")
        return cls(*bounds)


class _Bits(kinds.Kind):
    """Flags that are stored as the bits of an i32, and show as a frozenset."""

    def __init__(self, summary: str, bits: Mapping[str, int]) -> None:
        super().__init__(summary, ir.IntegerAttr)
        self.bits = bits

    def wrap(self, value: Iterable[str]) -> ir.Attribute:
        number = 0
        for flag in [value] if isinstance(value, str) else value:
            if flag not in self.bits:
                raise Invalid(
                    f"expected one of [{', '.join(self.bits)}] for {self.summary}, got: {flag}"
                )
            number |= self.bits[flag]
        return ir.IntegerAttr(ir.i32, number)

    def unwrap(self, attribute: ir.IntegerAttr) -> frozenset[str]:
        return frozenset(
            f for f, bits in self.bits.items() if bits and attribute.value & bits == bits
        )

    def check(self, op: Op, key: str) -> None:
        held = op.attributes.get(key)
        if isinstance(held, ir.IntegerAttr) and not 0 <= held.value < 2 * max(self.bits.values()):
            raise Invalid(f"property '{key}' failed to satisfy constraint: {self.summary}")


class _OverflowBits(_Bits):
    def stores(self, attribute: ir.Attribute) -> bool:
        return isinstance(attribute, ir.IntegerAttr | OverflowAttr)

    def starts(self, parser: Parser) -> bool:
        return parser.peek_keyword() == "overflow"

    def parse(self, parser: Parser) -> ir.Attribute:
        parser.expect("overflow")
        return self.wrap(parser.bracketed("<", parser.keyword, ">"))

    def format(self, attribute: ir.IntegerAttr) -> str:
        return "overflow" + OverflowAttr(self.unwrap(attribute)).spell_body()


class _NoWrapBits(_Bits):
    def starts(self, parser: Parser) -> bool:
        return parser.peek_keyword() in self.bits

    def parse(self, parser: Parser) -> ir.Attribute:
        flags = [parser.keyword()]
        while parser.accept("|"):
            flags.append(parser.keyword())
        return self.wrap(flags)

    def format(self, attribute: ir.IntegerAttr) -> str:
        flags = self.unwrap(attribute)
        implied = ("inbounds_flag", "nusw") if "inbounds" in flags else ()
        return "|".join(flag for flag in self.bits if flag in flags and flag not in implied)


Overflow = _OverflowBits("LLVM integer overflow flags", {"none": 0, "nsw": 1, "nuw": 2})
NoWrap = _NoWrapBits(
    "::mlir::LLVM::GEPNoWrapFlags",
    {"none": 0, "inbounds": 3, "inbounds_flag": 1, "nusw": 2, "nuw": 4},
)
Linkage = Enum(LinkageAttr, "LLVM Linkage specification", bare=True)
CallingConvention = Enum(CallingConventionAttr, "LLVM Calling Convention specification", bare=True)
TailCall = Enum(TailCallAttr, "LLVM Calling Convention specification")
Visibility = IntEnum({"": 0, "hidden": 1, "protected": 2}, "LLVM GlobalValue Visibility")
UnnamedAddress = IntEnum(
    {"": 0, "local_unnamed_addr": 1, "unnamed_addr": 2}, "LLVM GlobalValue UnnamedAddr"
)
Ordering = IntEnum(
    {
        "not_atomic": 0,
        "unordered": 1,
        "monotonic": 2,
        "acquire": 4,
        "release": 5,
        "acq_rel": 6,
        "seq_cst": 7,
    },
    "Atomic ordering for LLVM's memory model",
)
Signature = kinds.AnyTypeAttribute.requiring(
    "type attribute of LLVM function type", lambda type: isinstance(type, types.FunctionType)
)
Bit = kinds.Integer(ir.i1)
AddressSpace = kinds.Int32.where("whose value is non-negative", lambda space: space >= 0)
Dereferenceable = metadata.kind("dereferenceable", "LLVM dereferenceable attribute")


class FastMath(Op):
    fastmath: Iterable[str] = attribute(
        Flags(FastMathAttr, "LLVM fastmath flags"), key="fastmathFlags", default=(), kw_only=True
    )


class MayOverflow(Op):
    """With `nsw` or `nuw`, signed or unsigned wrapping gives poison."""

    overflow: Iterable[str] = attribute(Overflow, key="overflowFlags", default=(), kw_only=True)

    @classmethod
    def create(
        cls,
        operands: Iterable[ir.Value] = (),
        result_types: Iterable[ir.Type] = (),
        attributes: Mapping[str, ir.Attribute] = NO_ATTRIBUTES,
        *rest: Any,
        **named: Any,
    ) -> Self:
        """The generic form may also give the flags as `#llvm.overflow<...>`, or as any integer."""
        given = attributes.get("overflowFlags")
        if isinstance(given, OverflowAttr):
            attributes = {**attributes, "overflowFlags": Overflow.wrap(given.flags)}
        elif isinstance(given, ir.IntegerAttr) and given.type is not ir.i32:
            attributes = {**attributes, "overflowFlags": ir.IntegerAttr(ir.i32, given.unsigned)}
        return super().create(operands, result_types, attributes, *rest, **named)

    @runs_first
    @signature_only
    def verify(self) -> None:
        Overflow.check(self, "overflowFlags")


class ParameterAttributes(Op):
    arg_attrs: Sequence[ir.DictionaryAttr] | None = attribute(
        kinds.DictionaryArray, default=None, kw_only=True
    )
    res_attrs: Sequence[ir.DictionaryAttr] | None = attribute(
        kinds.DictionaryArray, default=None, kw_only=True
    )


_Groups = kinds.ArrayOf(metadata.kind("access_group"), "LLVM dialect access group metadata array")
_Scopes = kinds.ArrayOf(metadata.kind("alias_scope"), "LLVM dialect alias scope array")
_Tags = kinds.ArrayOf(metadata.kind("tbaa_tag"), "LLVM dialect TBAA tag metadata array")


class AliasMetadata(Op):
    """Tells LLVM which other accesses this one cannot overlap."""

    access_groups: Sequence[ir.Attribute] | None = attribute(_Groups, default=None, kw_only=True)
    alias_scopes: Sequence[ir.Attribute] | None = attribute(_Scopes, default=None, kw_only=True)
    noalias_scopes: Sequence[ir.Attribute] | None = attribute(_Scopes, default=None, kw_only=True)
    tbaa: Sequence[ir.Attribute] | None = attribute(_Tags, default=None, kw_only=True)

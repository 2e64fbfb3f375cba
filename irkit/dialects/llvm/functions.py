"""Functions, and the ops that leave them or catch exceptions in them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from irkit import ir
from irkit.define import (
    AffineScope,
    Function,
    Invalid,
    Op,
    Pure,
    ReturnLike,
    Terminator,
    Value,
    attribute,
    kinds,
    operand,
    optional,
    region,
    returns,
    variadic,
)
from irkit.define.traits import TiedToFrame
from irkit.dialects.llvm import metadata, parameters, types
from irkit.dialects.llvm.attributes import (
    BlockTagAttr,
    BlockTagKind,
    CallingConvention,
    Linkage,
    ParameterAttributes,
    Signature,
    UnnamedAddress,
    VScaleRangeAttr,
)
from irkit.dialects.llvm.constraints import Compatible
from irkit.dialects.llvm.linkage import (
    GlobalValue,
    InComdat,
    format_comdat,
    optional_case,
    parse_comdat,
    parse_linkage,
    words,
)
from irkit.dialects.llvm.metadata import names
from irkit.ir.attributes import spell_symbol
from irkit.text import Parser, Printer
from irkit.text.syntax.functions import FunctionHeader, format_header, parse_header

_CALL_ONLY = "llvm.byval", "llvm.inalloca", "noduplicate", "noinline", "returns_twice", "strictfp"
_HINTS = {
    kinds.Unit: """convergent arm_streaming arm_locally_streaming arm_streaming_compatible
        arm_new_za arm_in_za arm_out_za arm_inout_za arm_preserves_za inline_hint no_unwind
        will_return""",
    kinds.String: """garbageCollector section target_cpu tune_cpu reciprocal_estimates
        prefer_vector_width denormal_fp_math denormal_fp_math_f32 fp_contract
        instrument_function_entry instrument_function_exit""",
    kinds.Bool: "no_infs_fp_math no_nans_fp_math no_signed_zeros_fp_math",
    kinds.Int64: "function_entry_count alignment",
    kinds.Int32: "intel_reqd_sub_group_size",
    kinds.Dense32: "work_group_size_hint reqd_work_group_size",
    kinds.Array: "passthrough",
    metadata.kind("memory_effects"): "memory_effects",
    metadata.kind("framePointerKind"): "frame_pointer",
    metadata.kind("target_features"): "target_features",
    metadata.kind("vec_type_hint"): "vec_type_hint",
    metadata.kind("uwtableKind"): "uwtable_kind",
}
_hint_fields = {
    key: attribute(kind, default=None, kw_only=True)
    for kind, keys in _HINTS.items()
    for key in keys.split()
}
if TYPE_CHECKING:

    class _Hinted(Op): ...

else:
    _Hinted = type(Op)("_Hinted", (Op,), _hint_fields)  # these only pass through to LLVM


def _function_type(parser: Parser, header: FunctionHeader, at: int) -> types.FunctionType:
    fault = "failed to construct function type: expected"
    if len(header.results) > 1:
        raise parser.op_error(f"{fault} zero or one function result", at)
    for noun, given in ("arguments", header.inputs), ("results", header.results):
        if not all(map(types.is_compatible, given)):
            raise parser.op_error(f"{fault} LLVM type for function {noun}", at)
    result = header.results[0] if header.results else types.void
    return types.FunctionType(result, header.inputs, header.is_variadic)


class Func(
    AffineScope, Function, ParameterAttributes, InComdat, _Hinted, GlobalValue, name="llvm.func"
):
    """A function, or without a body the declaration of one.

    llvm.func @first(%x: i32, ...) -> i32 { llvm.return %x : i32 }
    """

    function_type: types.FunctionType = attribute(Signature)
    body: ir.Region = region(default=None)
    linkage: str = attribute(Linkage, default="external", kw_only=True)
    convention: str = attribute(CallingConvention, key="CConv", default="ccc", kw_only=True)
    sym_visibility: str | None = attribute(kinds.String, default=None, kw_only=True)
    personality: str | None = attribute(kinds.FlatSymbolRef, default=None, kw_only=True)
    vscale_range: VScaleRangeAttr | None = attribute(
        kinds.Stripped(VScaleRangeAttr, ""), default=None, kw_only=True
    )
    no_inline: bool = attribute(kinds.Unit, default=False, kw_only=True)
    always_inline: bool = attribute(kinds.Unit, default=False, kw_only=True)
    optimize_none: bool = attribute(kinds.Unit, default=False, kw_only=True)
    jump = "llvm.br"

    def needs_own_frame(self) -> bool:
        spelled = "".join(str(self.attributes.get(key, "")) for key in ("arg_attrs", "passthrough"))
        return self.function_type.is_variadic or any(word in spelled for word in _CALL_ONLY)

    @property
    def signature(self) -> ir.FunctionType:
        return ir.FunctionType(self.function_type.inputs, self.function_type.results)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = parse_linkage(parser)
        attributes["unnamed_addr"] = optional_case(parser, UnnamedAddress, "")
        attributes["CConv"] = optional_case(parser, CallingConvention, "ccc")
        start = parser.pos
        attributes["sym_name"] = ir.StringAttr(parser.symbol_name())
        header = parse_header(parser, attributes, allow_variadic=True)
        attributes["function_type"] = _function_type(parser, header, start)
        if parser.accept("vscale_range"):
            bounds = parser.bracketed("(", lambda: ir.IntegerAttr(ir.i32, parser.integer()), ")")
            if len(bounds) != 2:
                raise parser.op_error("expected a minimum and a maximum in 'vscale_range'", start)
            attributes["vscale_range"] = VScaleRangeAttr(*bounds)
        parse_comdat(parser, attributes)
        parser.attr_dict_with_keyword(attributes)
        body = parser.region(header.arguments) if parser.peek("{") else ir.Region()
        return cls.create((), (), attributes, [body])

    def format(self, printer: Printer) -> str:
        keywords = words(
            self.linkage * (self.linkage != "external"),
            self.linker_visibility,
            self.unnamed_addr,
            self.convention * (self.convention != "ccc"),
        )
        header = format_header(
            printer, self, self.signature, self.body.arguments, self.function_type.is_variadic
        )
        if bounds := self.vscale_range:
            header += f" vscale_range({bounds.least.value}, {bounds.most.value})"
        attributes = printer.attr_dict(self, _SPELLED, keyword=True)
        body = "" if self.body.is_empty else " " + printer.region(self.body, entry_arguments=False)
        return (
            f"{keywords} "
            f"{spell_symbol(self.sym_name)}{header}{format_comdat(self.comdat)}{attributes}{body}"
        )

    def verify(self) -> None:
        for given, type in zip(self.arg_attrs or (), self.function_type.inputs, strict=False):
            parameters.check_argument(given, type)
        for given in self.res_attrs or ():
            parameters.check_result(given, self.function_type.result)
        if self.linkage == "common":
            raise Invalid("functions cannot have 'common' linkage")
        if self.body.is_empty:
            if self.linkage not in ("external", "extern_weak"):
                raise Invalid("external functions must have 'external' or 'extern_weak' linkage")
            return
        if self.no_inline and self.always_inline:
            raise Invalid("no_inline and always_inline attributes are incompatible", bare=True)
        if self.optimize_none and not self.no_inline:
            raise Invalid("with optimize_none must also be no_inline")
        self._verify_exceptions_and_tags()

    def _verify_exceptions_and_tags(self) -> None:
        exception: ir.Type | None = None
        tags: set[ir.Attribute | None] = set()
        kinds = {BlockTag, LandingPad, Resume}
        for op in [op for op in self.walk() if type(op) in kinds]:
            if isinstance(op, BlockTag):
                if (tag := op.attributes.get("tag")) in tags and isinstance(tag, BlockTagAttr):
                    raise Invalid(
                        f"duplicate block tag '{tag.id}' in the same function: ", at=op, bare=True
                    )
                tags.add(tag)
            else:
                noun, values = (
                    ("input", op.operands) if op.is_terminator else ("result", op.results)
                )
                if values and (exception := exception or values[0].type) is not values[0].type:
                    raise Invalid(
                        f"'{op.name}' should have a consistent {noun} type inside a function",
                        bare=True,
                    )

    def verify_regions(self) -> None:
        for i, argument in enumerate(self.body.arguments):
            if not types.is_compatible(argument.type):
                raise Invalid(f"entry block argument #{i} is not of LLVM type")
        if not types.is_compatible(self.function_type):
            raise Invalid("expected LLVM types for the function's arguments and result")


_SPELLED = names(
    """sym_name function_type arg_attrs res_attrs linkage CConv visibility_ comdat
    unnamed_addr vscale_range"""
)


class Return(Pure, ReturnLike, name="llvm.return"):
    """Leaves a function, or gives the value that a global starts with."""

    value: Value | None = optional(Compatible, key="arg", default=None)
    syntax = "attr-dict ($value^ `:` type($value))?"

    def verify(self) -> None:
        if (function := self.enclosing(Func)) is None:
            return
        expected, notes = (
            function.function_type.result,
            [("when returning from function", function)],
        )
        if expected is types.void:
            if self.value is not None:
                raise Invalid("expected no operands", notes=notes)
        elif self.value is None:
            raise Invalid("expected 1 operand", notes=notes)
        elif self.value.type is not expected:
            raise Invalid("mismatching result types", culprit=self.value, notes=notes)


class Unreachable(Terminator, name="llvm.unreachable"):
    """Promises that control never gets here."""

    syntax = "attr-dict"


class Resume(TiedToFrame, Terminator, name="llvm.resume"):
    """Goes on unwinding with the exception that a landing pad caught."""

    value: Value = operand(Compatible)
    syntax = "$value attr-dict `:` type($value)"


class LandingPad(TiedToFrame, name="llvm.landingpad"):
    """Receives an exception. A clause is a filter if it is an array, and else a type to catch.

    %exception = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
    """

    clauses: Sequence[Value] = variadic(Compatible, default=())
    cleanup: bool = attribute(kinds.Unit, default=False)
    result: Value = returns(Compatible, key="res")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes = {"cleanup": ir.unit} if parser.accept("cleanup") else {}
        clauses = []
        while parser.accept("("):
            if not parser.accept("filter"):
                parser.expect("catch")
            clauses.append(parser.resolve(parser.operand(), parser.colon_type()))
            parser.expect(")")
        extra = parser.attr_dict()
        return cls.create(clauses, [parser.colon_type()], extra | attributes)

    def format(self, printer: Printer) -> str:
        clauses = [
            f"({'filter' if isinstance(clause.type, types.ArrayType) else 'catch'} "
            f"{printer.value(clause)} : {clause.type.asm}) "
            for clause in self.clauses
        ]
        extra = printer.attr_dict(self, ["cleanup"])
        return f"{' cleanup' * self.cleanup} {''.join(clauses)}{extra}: {self.result.type.asm}"

    def verify(self) -> None:
        function = self.enclosing(Func)
        if function is not None and function.personality is None:
            raise Invalid("llvm.landingpad needs to be in a function with a personality", bare=True)
        if not self.cleanup and not self.clauses:
            raise Invalid(
                "landingpad instruction expects at least one clause or cleanup attribute", bare=True
            )
        for i, clause in enumerate(self.clauses):
            source = clause.op
            if isinstance(clause.type, types.ArrayType):
                continue
            if source is not None and source.name == "llvm.bitcast":
                if not any(v.op and v.op.name == "llvm.mlir.addressof" for v in source.operands):
                    note = (
                        "global addresses expected as operand to bitcast used in clauses for "
                        "landingpad"
                    )
                    raise Invalid("constant clauses expected", bare=True, notes=[(note, source)])
            elif source is None or source.name not in ("llvm.mlir.zero", "llvm.mlir.addressof"):
                raise Invalid(
                    f"clause #{i} is not a known constant - null, addressof, bitcast",
                    culprit=clause,
                    bare=True,
                )


class BlockTag(TiedToFrame, name="llvm.blocktag"):
    """Marks its block, so that `llvm.blockaddress` can refer to it.

    llvm.blocktag <id = 0>
    """

    tag: BlockTagAttr = attribute(BlockTagKind)
    syntax = "$tag attr-dict"

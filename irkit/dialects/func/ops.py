from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from irkit import define, ir
from irkit.define import (
    AffineScope,
    AnyFunction,
    ConstantLike,
    Derived,
    Function,
    HasParent,
    Invalid,
    Pure,
    ReturnLike,
    Value,
    attribute,
    kinds,
    operand,
    region,
    returns,
    variadic,
    variadic_returns,
)
from irkit.define.inference import quote_types
from irkit.define.symbols import VISIBILITIES
from irkit.ir.attributes import spell_symbol
from irkit.text import Parser, Printer
from irkit.text.read.suggestions import did_you_mean
from irkit.text.syntax import functions


class _ParameterAttributes(ir.Op):
    arg_attrs: Sequence[ir.DictionaryAttr] | None = attribute(
        kinds.DictionaryArray, default=None, kw_only=True
    )
    res_attrs: Sequence[ir.DictionaryAttr] | None = attribute(
        kinds.DictionaryArray, default=None, kw_only=True
    )


class Func(AffineScope, Function, _ParameterAttributes, name="func.func"):
    """A function. One without a body is a declaration, and cannot be public.

    func.func @identity(%x: i32) -> i32 { return %x : i32 }
    """

    sym_name: str = attribute(kinds.SymbolName)
    function_type: ir.FunctionType = attribute(kinds.FunctionSignature)
    body: ir.Region = region(default=None)
    sym_visibility: str | None = attribute(kinds.String, default=None)
    no_inline: bool = attribute(kinds.Unit, default=False)
    default_dialect = "func"
    jump = "cf.br"

    @property
    def signature(self) -> ir.FunctionType:
        return self.function_type

    @property
    def is_declaration(self) -> bool:
        return self.body.is_empty

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        attributes: dict[str, ir.Attribute] = {}
        if parser.peek_keyword() in VISIBILITIES:
            attributes["sym_visibility"] = ir.StringAttr(parser.keyword())
        attributes["sym_name"] = ir.StringAttr(parser.symbol_name())
        header = functions.parse_header(parser, attributes)
        attributes["function_type"] = ir.FunctionType(header.inputs, header.results)
        start, extra = parser.pos, parser.attr_dict_with_keyword()
        for key in "sym_visibility", "sym_name", "function_type":
            if key in extra:
                raise parser.op_error(
                    f"'{key}' is an inferred attribute and should not be specified in the "
                    "explicit attribute dictionary",
                    start,
                )
        return cls.create((), (), attributes | extra, [functions.parse_body(parser, header)])

    def format(self, printer: Printer) -> str:
        visibility = f" {self.sym_visibility}" if self.sym_visibility else ""
        header = functions.format_header(printer, self, self.function_type, self.body.arguments)
        spelled = "sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"
        attributes = printer.attr_dict(self, spelled, keyword=True)
        body = "" if self.body.is_empty else " " + printer.region(self.body, entry_arguments=False)
        return f"{visibility} {spell_symbol(self.sym_name)}{header}{attributes}{body}"


class Return(Pure, HasParent, ReturnLike, name="func.return"):
    """Leaves the function with these results.

    return %x : i32
    """

    values: Sequence[Value] = variadic(key="operands", default=())
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("func.func",)

    def verify(self) -> None:
        function = self.parent
        assert isinstance(function, Func)
        expected = function.function_type.results
        if ir.types_of(self._operands) == expected:
            return
        if len(self.values) != len(expected):
            raise Invalid(
                f"has {len(self.values)} operands, but enclosing function "
                f"(@{function.sym_name}) returns {len(expected)}"
            )
        for i, (value, type) in enumerate(zip(self.values, expected, strict=True)):
            if value.type is not type:
                raise Invalid(
                    f"type of return operand {i} ('{value.type}') doesn't match function result "
                    f"type ('{type}') in function @{function.sym_name}",
                    culprit=value,
                    bare=True,
                )


class Call(define.Call, _ParameterAttributes, name="func.call"):
    """Calls a function by name.

    %r = call @identity(%a) : (i32) -> i32
    """

    callee: str = attribute(kinds.FlatSymbolRef)
    arguments: Sequence[Value] = variadic(key="operands", default=())
    no_inline: bool = attribute(kinds.Unit, default=False)
    outputs: Sequence[Value] = variadic_returns()
    syntax = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, $outputs)"

    @property
    def target(self) -> str:
        return self.callee

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.arguments

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        function = symbols.lookup(self, self.callee)
        if not isinstance(function, Func):
            advice = None if function else did_you_mean(self.callee, symbols.names_near(self))
            raise Invalid(f"'{self.callee}' does not reference a valid function", advice=advice)
        inputs, results = function.function_type.inputs, function.function_type.results
        if len(inputs) != len(self.arguments):
            raise Invalid("incorrect number of operands for callee")
        for i, (value, type) in enumerate(zip(self.arguments, inputs, strict=True)):
            if value.type is not type:
                raise Invalid(
                    f"operand type mismatch: expected operand type '{type}', "
                    f"but provided '{value.type}' for operand number {i}",
                    culprit=value,
                )
        if len(results) != len(self.outputs):
            raise Invalid("incorrect number of results for callee")
        for i, (value, type) in enumerate(zip(self.outputs, results, strict=True)):
            if value.type is not type:
                notes = [
                    (f"      op result types: {quote_types(ir.types_of(self.outputs))}", None),
                    (f"function result types: {quote_types(results)}", None),
                ]
                raise Invalid(f"result type mismatch at index {i}", culprit=value.type, notes=notes)


class CallIndirect(define.Call, _ParameterAttributes, name="func.call_indirect"):
    """Calls the function that a value holds.

    %r = call_indirect %f(%a) : (i32) -> i32
    """

    callee: Value[ir.FunctionType] = operand(AnyFunction)
    arguments: Sequence[Value] = variadic(key="callee_operands", default=())
    outputs: Sequence[Value] = variadic_returns(key="results")
    syntax = "$callee `(` $arguments `)` attr-dict `:` type($callee)"
    rules = (
        Derived(
            "arguments", "callee", lambda f: f.inputs, "callee input types match argument types"
        ),
        Derived("outputs", "callee", lambda f: f.results, "callee result types match result types"),
    )

    @property
    def target(self) -> Value:
        return self.callee

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.arguments


class Constant(ConstantLike, name="func.constant"):
    """A function as a value.

    %callee = func.constant @identity : (i32) -> i32
    """

    value: str = attribute(kinds.FlatSymbolRef)
    result: Value = returns()
    syntax = "attr-dict $value `:` type($result)"

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        if isinstance(value, ir.SymbolRefAttr) and isinstance(type, ir.FunctionType):
            return cls(value.root, result_types=[type])
        return None

    def result_names(self) -> Sequence[str]:
        return ("f",)

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        function = symbols.lookup(self, self.value)
        if not isinstance(function, Func):
            raise Invalid(f"reference to undefined function '{self.value}'")
        if function.function_type is not self.result.type:
            raise Invalid("reference to function with mismatched type")

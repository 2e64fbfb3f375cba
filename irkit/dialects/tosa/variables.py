"""Tensors that keep their value from one call to the next."""

from __future__ import annotations

from typing import Self

from irkit import ir
from irkit.define import Invalid, Symbol, Value, attribute, kinds, operand, returns
from irkit.define.versions import Evolving
from irkit.dialects.tosa.attributes import Indices
from irkit.dialects.tosa.checks import same_types
from irkit.dialects.tosa.types import Tensor
from irkit.ir.attributes import spell_symbol
from irkit.ir.shaped import compatible_sizes
from irkit.text import Parser, Printer


class Variable(Symbol, Evolving, name="tosa.variable"):
    """Declares a variable, which may have a first value.

    tosa.variable @count = dense<0> : tensor<1xi32>
    """

    sym_name: str = attribute(kinds.SymbolName)
    var_shape: ir.DenseElementsAttr = attribute(Indices)
    element: ir.Type = attribute(kinds.AnyTypeAttribute, key="type")
    initial_value: ir.Attribute | None = attribute(default=None)

    @property
    def tensor_type(self) -> ir.TensorType:
        sizes = [ir.DYNAMIC if size < 0 else size for size in self.var_shape.expanded()]
        return ir.TensorType(tuple(sizes), self.element)

    def verify(self) -> None:
        """The custom syntax has one type for both."""
        value, type = self.initial_value, self.tensor_type
        if isinstance(value, ir.ElementsAttr) and not (
            compatible_sizes(value.type.shape, type.shape) and value.type.element is type.element
        ):
            raise Invalid(f"has a first value of type '{value.type}', not '{type}'")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        entries = parser.attr_dict({"sym_name": ir.StringAttr(parser.symbol_name())})
        if parser.accept("="):
            start, value = parser.pos, parser.attribute()
            if not isinstance(value, ir.TypedAttribute):
                raise parser.op_error("expected Typed attr", start)
            entries["initial_value"], type = value, value.type
        else:
            start, type = parser.pos, parser.colon_type()
        if not isinstance(type, ir.RankedType):
            wanted = "ranked" if isinstance(type, ir.ShapedType) else "shaped"
            raise parser.op_error(f"expected {wanted} type", start)
        sizes = [max(size, -1) for size in type.shape]
        entries["var_shape"] = ir.DenseElementsAttr.of(ir.TensorType((type.rank,), ir.index), sizes)
        return cls.create(attributes={**entries, "type": type.element})

    def format(self, printer: Printer) -> str:
        value = self.initial_value
        tail = f": {self.tensor_type.asm}" if value is None else f"= {value.asm}"
        others = printer.attr_dict(self, self.declaration.attribute_keys)
        return f" {spell_symbol(self.sym_name)}{others} {tail}"


class _Access(Evolving):
    variable: str = attribute(kinds.SymbolName, key="name")

    def find_variable(self, symbols: ir.SymbolTables) -> Variable:
        if not isinstance(found := symbols.lookup(self, self.variable), Variable):
            raise Invalid(f"'{self.variable}' has not been declared by 'tosa.variable'")
        return found

    def verify_symbols(self, symbols: ir.SymbolTables) -> None:
        declared = symbols.lookup(self, self.variable)
        if declared is None or declared.is_registered:
            [field] = self.declaration.operands + self.declaration.results
            [value] = (*self.operands, *self.results)
            type = self.find_variable(symbols).tensor_type
            same_types(f"'{field.name}'", value.type, "the input tensor", type)


class VariableRead(_Access, name="tosa.variable_read"):
    """What was last written to a variable.

    tosa.variable @count = dense<0> : tensor<1xi32>
    %r = tosa.variable_read @count : tensor<1xi32>
    """

    output1: Value = returns(Tensor)
    syntax = "$variable attr-dict `:` type($output1)"


class VariableWrite(_Access, name="tosa.variable_write"):
    """Gives a variable a new value.

    tosa.variable @count : tensor<1xi32>
    %one = arith.constant dense<1> : tensor<1xi32>
    tosa.variable_write @count, %one : tensor<1xi32>
    """

    input1: Value = operand(Tensor)
    syntax = "$variable attr-dict `,` $input1 `:` type($input1)"

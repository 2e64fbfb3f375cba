"""Expressions other than references and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.define import attribute, effects_of, kinds, operand, region, variadic
from irkit.dialects.substrait import types
from irkit.dialects.substrait.attributes import type_of_constant
from irkit.dialects.substrait.base import (
    UNREPEATABLE,
    Expression,
    Yielding,
    check_yields_one,
    is_boolean,
)
from irkit.dialects.substrait.syntax import Keyword, signature, typed
from irkit.text.syntax.language import Directive

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer

_TYPED = " attr-dict `:` " + typed("result")


class SubstraitConstant(Directive):
    """A value, then `as` and a type if that is not the value's own."""

    @staticmethod
    def parse(parser: Parser) -> tuple[ir.Attribute, ir.Type]:
        value = parser.attribute()
        own = type_of_constant(value) or types.unknown
        return value, types.parse_short(parser) if parser.accept("as") else own

    @staticmethod
    def format(printer: Printer, value: ir.Attribute, type: ir.Type) -> str:
        is_own = type is type_of_constant(value)
        return value.asm if is_own else f"{value.asm} as {types.spell_short(type)}"


class Literal(Expression, name="substrait.literal"):
    """A constant. One that is a struct, a list or a map is a `nested constant`.

    %d = substrait.literal #substrait.decimal<"0.05", P = 3, S = 2> as decimal<3, 2>?
    """

    value: ir.Attribute = attribute()
    syntax = "custom<SubstraitConstant>($value, type($result)) attr-dict"

    def verify(self) -> None:
        if (own := type_of_constant(self.value)) is None:
            raise ir.Invalid(f"unsuited attribute for literal value: {self.value}", bare=True)
        declared = types.bare(self.result.type)
        is_narrowed = own is types.si32 and declared in (types.si8, types.si16)
        if types.bare(own) is not declared and not is_narrowed:
            raise ir.Invalid(f"has a value of type '{own}', but a result of '{self.result.type}'")

    def faults(self) -> Iterator[ir.Invalid]:
        type = self.result.type
        type = type.inner if isinstance(type, types.NullableType) else type
        # A variation may be unsigned, and the message has 32 bits for any narrower integer.
        if isinstance(self.value, ir.IntegerAttr) and isinstance(type, ir.IntegerType):
            if type.wrap(self.value.value) != self.value.value:
                yield ir.Invalid(f"has a value that does not fit in '{type}'")


class Cast(Expression, name="substrait.cast"):
    """Converts a value, and says what to do if that fails.

    %r = substrait.cast %x or return_null : f32 to si32?
    """

    input: ir.Value = operand()
    failure_behavior: str = attribute(Keyword("return_null throw_exception"))
    syntax = f"$input `or` $failure_behavior attr-dict `:` {typed('input')} `to` {typed('result')}"

    def faults(self) -> Iterator[ir.Invalid]:
        type = self.result.type
        if type is types.unknown:
            yield ir.Invalid("has no valid type to cast to")
        elif self.failure_behavior == "return_null" and not types.is_nullable(type):
            yield ir.Invalid(
                "result type must be nullable (T?) when 'failure_behavior' is 'return_null', "
                f"but got '{type}'"
            )


class Combination(Expression):
    inputs: Sequence[ir.Value] = variadic()
    syntax = "($inputs^)?" + signature("inputs")


class Choice(Combination):
    @property
    def arms(self) -> Sequence[ir.Value]:
        return self.inputs

    @property
    def cases(self) -> list[tuple[ir.Value, ir.Value]]:
        """Each test, and the value that it chooses."""
        return list(zip(self.arms[::2], self.arms[1::2], strict=False))

    @property
    def otherwise(self) -> ir.Value | None:
        return self.arms[-1] if len(self.arms) % 2 else None

    def chosen_type(self) -> ir.Type:
        values = [value for _, value in self.cases] + [*filter(None, [self.otherwise])]
        return types.nullable(types.common_type(ir.types_of(values)), self.otherwise is None)

    def verify(self) -> None:
        if not types.are_alike([self.chosen_type()], [self.result.type]):
            raise ir.Invalid(f"chooses among '{self.chosen_type()}', not '{self.result.type}'")


class IfThen(Choice, name="substrait.if_then"):
    """SQL's `CASE WHEN`: conditions and values in turn, then perhaps the value for all else.

    %no = substrait.literal 0 : si1
    %r = substrait.if_then %no, %x, %y : (si1, f32, f32) -> f32
    """

    def faults(self) -> Iterator[ir.Invalid]:
        for condition, _ in self.cases:
            if not is_boolean(condition.type):
                yield ir.Invalid(f"has a condition of type '{condition.type}'", culprit=condition)


class Switch(Choice, name="substrait.switch"):
    """SQL's `CASE x WHEN`: the value to match, literals and values in turn, and perhaps a default.

    %k = substrait.literal 1.0 : f32
    %r = substrait.switch %x, %k, %y : (f32, f32, f32) -> f32?
    """

    @property
    def arms(self) -> Sequence[ir.Value]:
        return self.inputs[1:]

    def verify(self) -> None:
        if not self.inputs:
            raise ir.Invalid("has no value to match")


class Predicate(Expression):
    def verify(self) -> None:
        if not is_boolean(self.result.type):
            raise ir.Invalid(f"must give 'si1', not '{self.result.type}'")


class Membership(Combination, Predicate):
    def verify(self) -> None:
        if not self.inputs:
            raise ir.Invalid("has no value to look for")


class InList(Membership, name="substrait.in_list"):
    """Whether the first operand equals any of the others.

    %r = substrait.in_list %x, %y : (f32, f32) -> si1
    """


class InRows(Membership, name="substrait.in_rows"):
    """An `in_list` of several values at once. Each operand is a `nested struct`.

    %s = substrait.nested struct %x : (f32) -> struct<f32>
    %r = substrait.in_rows %s, %s : (struct<f32>, struct<f32>) -> si1
    """


class Nested(Combination, name="substrait.nested"):
    """Builds a struct, a list, or a map from keys and values in turn. `constant` takes literals.

    %l = substrait.nested list %x, %y : (f32, f32) -> list<f32>
    """

    kind: str = attribute(Keyword("struct list map"))
    constant: bool = attribute(kinds.Unit, default=False)
    syntax = "(`constant` $constant^)? $kind ($inputs^)?" + signature("inputs")

    @staticmethod
    def type_of(kind: str, parts: Sequence[ir.Type]) -> ir.Type:
        if kind == "map":
            return types.MapType(types.common_type(parts[::2]), types.common_type(parts[1::2]))
        is_list = kind == "list"
        return types.ListType(types.common_type(parts)) if is_list else types.StructType((*parts,))

    def verify(self) -> None:
        if self.kind == "unspecified" or (self.kind == "map" and len(self.inputs) % 2):
            raise ir.Invalid("must be a struct, a list, or a map with a value for each key")
        built = self.type_of(self.kind, ir.types_of(self.inputs))
        if not types.are_alike([built], [self.result.type]):
            raise ir.Invalid(f"builds '{built}', not '{self.result.type}'")


class Parameter(Expression, name="substrait.parameter"):
    """A value that is bound when the plan runs.

    %r = substrait.parameter 0 : date
    """

    reference: int = attribute(kinds.Int64)
    syntax = "$reference" + _TYPED


class ContextVariable(Expression, name="substrait.context_variable"):
    """The date, time or time zone at which the plan runs.

    %now = substrait.context_variable current_date : date
    """

    kind: str = attribute(Keyword("current_timestamp current_timezone current_date"))
    syntax = "$kind" + _TYPED


class Lambda(Expression, Yielding, name="substrait.lambda"):
    """A function. Its region takes the parameters as one struct.

    %id = substrait.lambda : func<struct<f32>, f32> {
    ^bb0(%parameters: !substrait.struct<f32>):
      %first = field_reference %parameters[0] : !substrait.struct<f32>
      yield %first : f32
    }
    """

    body: ir.Region = region("one")
    syntax = _TYPED + " $body"

    def verify_regions(self) -> None:
        found = *ir.types_of(self.body.arguments), check_yields_one(self.body, "body").type
        type = self.result.type
        if not isinstance(type, types.FuncType) or found != (type.parameters, type.result):
            raise ir.Invalid(f"has a region that does not match its type, '{type}'")


class LambdaReference(Expression, name="substrait.lambda_reference"):
    """One of the plan's `named_lambdas`, by its anchor.

    %g = substrait.lambda_reference 1 : unknown
    """

    reference: int = attribute(kinds.Int64)
    syntax = "$reference" + _TYPED
    effects = UNREPEATABLE


class Invoke(Combination, name="substrait.invoke"):
    """Calls the lambda that is its first operand with the others.

    %g = substrait.lambda_reference 1 : unknown
    %r = substrait.invoke %g, %x : (unknown, f32) -> unknown
    """

    def own_effects(self) -> int:
        callee = self.inputs[0].op if self.inputs else None
        return effects_of(callee) if isinstance(callee, Lambda) else UNREPEATABLE

    def verify(self) -> None:
        if not self.inputs:
            raise ir.Invalid("has no lambda to call")


class Opaque(Expression, name="substrait.opaque"):
    """Stands for an expression that is missing, malformed or newer than irkit, and carries it.

    %e = substrait.opaque {nonconforming} : unknown
    """

    syntax = _TYPED
    effects = UNREPEATABLE

    def faults(self) -> Iterator[ir.Invalid]:
        yield ir.Invalid(
            "stands for an expression that is missing, malformed or of an unknown kind"
        )

"""Generates an op's `format` from its syntax string, with MLIR's rules for spaces."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define.accessors import direct_access
from irkit.define.codegen import Code
from irkit.define.traits import ImplicitTerminator
from irkit.text.syntax import language as syntax

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.define.fields import Field


def _with_literals_joined(parts: list[str]) -> list[str]:
    """Python joins adjacent string literals when it compiles them."""
    runs = groupby(parts, lambda part: part[0] in "'\"" and ".join(" not in part)
    return [p for is_literal, run in runs for p in ([" ".join(run)] if is_literal else run)]


class _Generator:
    def __init__(self, cls: type[ir.Op]) -> None:
        self.cls = cls
        self.code = Code()
        self.elements = syntax.read_syntax(cls)
        self.defaults = self.code.bind("defaults", cls.declaration.default_attributes)
        self.wants_space = True
        self.after_punctuation = False

    def generate(self) -> Callable[..., Any]:
        with self.code.block("def format(op, printer)"):
            self.code.add("names, attributes = printer.names, op._attributes")
            self.code.add(f"return {self.sequence(self.elements)}")
        return self.code.build("format")

    def sequence(self, elements: Sequence[syntax.Element]) -> str:
        """An expression for the text of the elements."""
        parts = [part for element in elements for part in self.element(element) if part != "''"]
        parts = _with_literals_joined(parts)
        if len(parts) < 3:
            return " + ".join(parts) or "''"
        return f"''.join(({', '.join(parts)}))"

    def element(self, element: syntax.Element) -> list[str]:
        match element:
            case syntax.Literal(text):
                return [repr(self.space_before(text) + text)]
            case syntax.Whitespace(text):
                if text != "\n":
                    self.wants_space, self.after_punctuation = False, not text
                return [repr(text)]
            case syntax.AttrDict(has_keyword):
                self.after_punctuation = False
                return [self.attr_dict(has_keyword)]
            case syntax.Group(then, otherwise, anchor):
                test = self.is_present(anchor)
                if any(anchor is other for other in otherwise):
                    test = f"not {test}"
                return [f"({self.sequence(then)} if {test} else {self.sequence(otherwise)})"]
            case syntax.AnyOrder(clauses):
                return [self.clause(clause) for clause in clauses]
            case syntax.Variable(field) if field.kind.storage is ir.UnitAttr:
                return []
        space = " " if self.wants_space or not self.after_punctuation else ""
        self.wants_space, self.after_punctuation = True, False
        return [repr(space), self.part(element)]

    def attr_dict(self, has_keyword: bool) -> str:
        variables = [
            e.field for e in syntax.leaves(self.elements) if isinstance(e, syntax.Variable)
        ]
        keys = frozenset(field.key for field in variables if field.role == "attribute")
        spelled = self.code.bind("spelled", keys.union(self.cls.declaration.size_keys))
        call = f"printer.attr_dict(op, {spelled}, {has_keyword})"
        is_spelled = f"attributes is {self.defaults} or {spelled}.issuperset(attributes)"
        return f"('' if {is_spelled} else {call})"

    def read(self, field: Field) -> str:
        fields = self.cls.declaration.with_role(field.role)
        is_positional = field.role != "attribute"
        return (is_positional and direct_access(fields, fields.index(field))) or f"op.{field.name}"

    def space_before(self, text: str) -> str:
        clinging = ">)}]," if self.after_punctuation else "<>(){}[],"
        space = " " if self.wants_space and (len(text) > 1 or text not in clinging) else ""
        self.wants_space = text not in ("<", "(", "{", "[")
        self.after_punctuation = not (text[0].isalpha() or text[0] == "_")
        return space

    def clause(self, clause: Sequence[syntax.Element]) -> str:
        self.wants_space, self.after_punctuation = True, False
        test = " or ".join(map(self.is_present, syntax.leaves(clause)))
        return f"({self.sequence(clause)} if {test} else '')"

    def is_present(self, element: Any) -> str:
        if isinstance(element, syntax.Custom):
            return f"({' or '.join(map(self.is_present, syntax.leaves([element])))})"
        field: Field = element.fields[0] if isinstance(element, syntax.TypeOf) else element.field
        if field.role == "attribute":
            default = self.code.bind(
                f"{field.name}_default", self.cls.declaration.default_values.get(field.key)
            )
            differs = f"attributes.get({field.key!r}, {default}) is not {default}"
            return f"(attributes is not {self.defaults} and {differs})"
        is_region = field.role == "region" and field.arity == "one"
        return f"(not {self.read(field)}.is_empty)" if is_region else self.read(field)

    def values(self, fields: Sequence[Field]) -> str:
        if len(fields) != 1:
            return f"op._{fields[0].role}s" if fields else "()"
        spread = {"one": "({0},)", "optional": "filter(None, ({0},))"}
        return spread.get(fields[0].arity, "{0}").format(self.read(fields[0]))

    def part(self, element: syntax.Element) -> str:
        match element:
            case syntax.Variable(field, qualified):
                return self.variable(field, qualified)
            case syntax.TypeOf([field]) if field.arity == "one":
                return f"{self.read(field)}._type.asm"
            case syntax.TypeOf(fields):
                return f"printer.types({self.values(fields)})"
            case syntax.Signature(inputs, results):
                operands = self.values(inputs.fields)
                return f"printer.signature({operands}, {self.values(results.fields)})"
        assert isinstance(element, syntax.Custom)
        directive = self.code.bind(element.directive.__name__, element.directive)
        return f"{directive}.format(printer, {', '.join(map(self.argument, element.arguments))})"

    def variable(self, field: Field, qualified: bool) -> str:
        if field.role == "attribute":
            default = self.code.bind(
                f"{field.name}_default", self.cls.declaration.default_values.get(field.key)
            )
            held = f"attributes.get({field.key!r}, {default})"
            kind = self.code.bind(f"{field.name}_kind", field.kind)
            return f"{held}.asm" if qualified else f"{kind}.format({held})"
        if field.role == "region":
            implicit = issubclass(self.cls, ImplicitTerminator)
            text = f"printer.region(region, implicit_terminator={implicit})"
            return f"', '.join([{text} for region in {self.values([field])}])"
        if field.arity == "one":
            return f"names[{self.read(field)}]"
        if field.arity == "groups":
            return f"', '.join([f'({{printer.values(group)}})' for group in op.{field.name}])"
        return f"printer.values({self.values([field])})"

    def argument(self, argument: Any) -> str:
        if isinstance(argument, str):
            return repr(argument)
        if isinstance(argument, syntax.Reference):
            return self.argument(argument.target)
        if isinstance(argument, syntax.Variable):
            return f"op.{argument.field.name}"
        field, types_of = argument.fields[0], self.code.bind("types_of", ir.types_of)
        return {
            "one": "op.{0}._type",
            "optional": "op.{0} and op.{0}._type",
            "variadic": "{1}(op.{0})",
            "groups": "tuple(map({1}, op.{0}))",
        }[field.arity].format(field.name, types_of)


def generate(cls: type[ir.Op]) -> Callable[..., Any]:
    return _Generator(cls).generate()

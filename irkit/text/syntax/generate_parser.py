"""Generates an op's `parse` from its syntax string.

In the generated code `v_x` holds what was read for the field `x`, and `t_x` its type or types.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define import constructor
from irkit.define.accessors import field_attribute
from irkit.define.codegen import Code
from irkit.define.inference import InferType
from irkit.define.traits import ImplicitTerminator, SingleBlock
from irkit.text.read.types import starts_type
from irkit.text.syntax import language as syntax

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.define.fields import Field
    from irkit.text.read.parser import Parser

_OPENERS = {"operand": "%", "region": "{", "successor": "^"}


def _add_attribute(parser: Parser, attributes: dict[str, Any], key: str, value: Any) -> None:
    if key in attributes:
        message = f"attribute '{key}' occurs more than once in the attribute list"
        raise parser.op_error(message, parser.op_offset)
    if value is not None:
        attributes[key] = value


def _share_out(parser: Parser, types: Sequence[ir.Type], counts: Sequence[int | None]) -> list[Any]:
    """Divide a list of types among fields. A count of None is a field with a single type."""
    total = sum(1 if count is None else max(count, 0) for count in counts)
    if len(types) < total or (len(types) > total and -1 not in counts):
        raise parser.op_error(f"expected {total} types, but got {len(types)}", parser.op_offset)
    remaining, shares = list(types), list[Any]()
    for count in counts:
        size = 1 if count is None else len(types) - total if count < 0 else count
        shares.append(remaining[0] if count is None else remaining[:size])
        del remaining[:size]
    return shares


def _checked(parser: Parser, field: Field, type: ir.Type) -> ir.Type:
    """A type that others are derived from has to be valid before the verifier sees it."""
    if not field.constraint.accepts(type):
        message = f"'{field.key}' must be {field.constraint.summary}, but got '{type}'"
        raise parser.op_error(message, parser.op_offset)
    return type


def _typed(parser: Parser, attribute: ir.Attribute) -> ir.Type:
    if isinstance(attribute, ir.Type):
        return attribute
    if not isinstance(attribute, ir.TypedAttribute | ir.StringAttr):
        raise parser.op_error("invalid kind of attribute specified", parser.op_offset)
    return attribute.type


def _with_block(region: ir.Region) -> ir.Region:
    if region.is_empty:
        region.insert(ir.Block())
    return region


class _Generator:
    def __init__(self, cls: type[ir.Op]) -> None:
        self.cls = cls
        self.declaration = cls.declaration
        self.code = Code()
        self.elements = syntax.read_syntax(cls)
        found = list(syntax.leaves(self.elements))
        self.typed = [f for leaf in found if isinstance(leaf, syntax.TypeOf) for f in leaf.fields]
        self.spelled = {leaf.field.name for leaf in found if isinstance(leaf, syntax.Variable)}

    def generate(self) -> Callable[..., Any]:
        code = self.code
        with code.block("def parse(cls, parser)"):
            code.add("_attributes = {}")
            for field in self.declaration.fields.values():
                empty = "None" if field.arity in ("one", "optional") else "()"
                if field.role == "region" and field.arity == "one":
                    empty = f"{code.bind('Region', ir.Region)}()"
                if field.role != "attribute" and field.name in self.spelled:
                    code.add(f"v_{field.name} = {empty}")
                if field in self.typed:
                    code.add(f"t_{field.name} = {empty}")
            self.sequence(self.elements)
            self.finish()
        return code.build("parse")

    def sequence(self, elements: Sequence[syntax.Element]) -> None:
        for element in elements:
            self.element(element)

    def element(self, element: syntax.Element) -> None:
        match element:
            case syntax.Literal(text):
                self.code.add(f"parser.expect({text!r})")
            case syntax.Variable(field, qualified):
                self.variable(field, qualified)
            case syntax.TypeOf([field]) if field.arity == "one":
                kind = field.constraint.kind
                read = f"type_of_kind({self.code.bind(kind.__name__, kind)})" if kind else "type()"
                self.code.add(f"t_{field.name} = parser.{read}")
            case syntax.TypeOf([field]) if field.arity == "optional":
                self.code.add(f"t_{field.name} = parser.type() if {self.starts(element)} else None")
            case syntax.TypeOf(fields):
                is_needed = "".join(f"v_{f.name} or " for f in fields if f.role == "operand")
                test = is_needed + self.starts(element)
                self.assign_types(fields, f"parser.types() if {test} else ()")
            case syntax.Signature(inputs, results):
                self.code.add("signature = parser.function_type()")
                self.assign_types(inputs.fields, "signature.inputs")
                self.assign_types(results.fields, "signature.results")
            case syntax.AttrDict(has_keyword):
                self.code.add(f"parser.attr_dict{'_with_keyword' * has_keyword}(_attributes)")
            case syntax.Custom():
                self.custom(element)
            case syntax.Group():
                self.group(element)
            case syntax.AnyOrder(clauses):
                self.any_order(clauses)

    def store(self, field: Field, attribute: str) -> None:
        add = self.code.bind("add_attribute", _add_attribute)
        self.code.add(f"{add}(parser, _attributes, {field.key!r}, {attribute})")

    def variable(self, field: Field, qualified: bool) -> None:
        if field.role == "attribute":
            kind = self.kind(field)
            if field.kind.storage is not ir.UnitAttr:
                self.store(field, "parser.attribute()" if qualified else f"{kind}.parse(parser)")
            return
        read, starts = f"parser.{field.role}", self.starts(syntax.Variable(field))
        if field.role == "region" and issubclass(self.cls, SingleBlock):
            implicit = issubclass(self.cls, ImplicitTerminator)
            complete = "cls.terminate" if implicit else self.code.bind("with_block", _with_block)
            read = f"(lambda: {complete}(parser.region()))"
        value = {
            "one": f"{read}()",
            "optional": f"{read}() if {starts} else None",
            "variadic": f"parser.separated({read}) if {starts} else ()",
            "groups": "parser.separated(lambda: parser.operands('()')) if parser.peek('(') else ()",
        }[field.arity]
        self.code.add(f"v_{field.name} = {value}")

    def assign_types(self, fields: Sequence[Field], types: str) -> None:
        if len(fields) == 1 and fields[0].arity == "variadic":
            self.code.add(f"t_{fields[0].name} = {types}")
            return
        count = {"one": "None", "optional": "int(v_{} is not None)", "variadic": "len(v_{})"}
        counts = [
            "-1" if f.role == "result" and f.arity != "one" else count[f.arity].format(f.name)
            for f in fields
        ]
        share_out = self.code.bind("share_out", _share_out)
        targets = ", ".join(f"t_{field.name}" for field in fields)
        self.code.add(f"[{targets}] = {share_out}(parser, {types}, [{', '.join(counts)}])")
        for field in fields:
            if field.arity == "optional":
                self.code.add(f"t_{field.name} = t_{field.name}[0] if t_{field.name} else None")

    def starts(self, element: syntax.Element) -> str:
        """An expression that tells whether the element comes next. A literal is taken if so."""
        match element:
            case syntax.Literal(text):
                return f"parser.accept({text!r})"
            case syntax.Variable(field) if field.role == "attribute":
                return f"{self.kind(field)}.starts(parser)"
            case syntax.Variable(field):
                return f"parser.peek({_OPENERS[field.role]!r})"
            case syntax.TypeOf():
                return f"{self.code.bind('starts_type', starts_type)}(parser)"
            case syntax.Custom(directive) if hasattr(directive, "starts"):
                return f"{self.code.bind(directive.__name__, directive)}.starts(parser)"
        raise ir.Error(
            f"in the syntax of '{self.cls.name}': cannot tell where an optional group starts"
        )

    def branch(self, elements: Sequence[syntax.Element]) -> None:
        """The rest of a group or clause whose start was seen."""
        self.sequence(elements[1:] if isinstance(elements[0], syntax.Literal) else elements)
        self.set_flags(elements)

    def set_flags(self, elements: Sequence[syntax.Element]) -> None:
        for element in elements:
            if isinstance(element, syntax.Variable) and element.field.kind.storage is ir.UnitAttr:
                self.store(element.field, self.code.bind("unit", ir.unit))

    def group(self, group: syntax.Group) -> None:
        then = [element for element in group.then if not isinstance(element, syntax.Whitespace)]
        with self.code.block(f"if {self.starts(then[0])}"):
            self.branch(then)
        if group.otherwise:
            with self.code.block("else"):
                self.sequence(group.otherwise)
                self.set_flags(group.otherwise)

    def any_order(self, clauses: Sequence[Sequence[syntax.Element]]) -> None:
        self.code.add("seen = set()")
        with self.code.block("while True"):
            for number, clause in enumerate(clauses):
                test = f"{number} not in seen and {self.starts(clause[0])}"
                with self.code.block(f"{'elif' if number else 'if'} {test}"):
                    self.code.add(f"seen.add({number})")
                    self.branch(clause)
            with self.code.block("else"):
                self.code.add("break")

    def held(self, element: syntax.Variable | syntax.TypeOf) -> str:
        if isinstance(element, syntax.TypeOf):
            return f"t_{element.fields[0].name}"
        return f"v_{element.field.name}"

    def custom(self, custom: syntax.Custom) -> None:
        code, inputs, outputs = self.code, ["parser"], []
        for argument in custom.arguments:
            if isinstance(argument, str):
                inputs.append(repr(argument))
            elif not isinstance(argument, syntax.Reference):
                outputs.append(argument)
            elif (
                isinstance(target := argument.target, syntax.Variable)
                and target.field.role == "attribute"
            ):
                held = f"_attributes.get({target.field.key!r})"
                inputs.append(f"{held} and {self.kind(target.field)}.unwrap({held})")
            else:
                inputs.append(self.held(target))
        directive = code.bind(custom.directive.__name__, custom.directive)
        call = f"{directive}.parse({', '.join(inputs)})"
        code.add(f"{', '.join(map(self.held, outputs))} = {call}" if outputs else call)
        for output in outputs:
            if isinstance(output, syntax.Variable) and (field := output.field).role == "attribute":
                convert = code.bind("field_attribute", field_attribute)
                self.store(field, f"{convert}({self.field(field)}, v_{field.name})")

    def field(self, field: Field) -> str:
        return self.code.bind(f"{field.name}_field", field)

    def kind(self, field: Field) -> str:
        return self.code.bind(f"{field.name}_kind", field.kind)

    def check_type(self, field: Field, type: str) -> None:
        if field.arity == "one":
            checked = self.code.bind("checked", _checked)
            self.code.add(f"{checked}(parser, {self.field(field)}, {type})")

    def types(self) -> dict[str, str]:
        code, declaration = self.code, self.declaration
        known = {field.name: f"t_{field.name}" for field in self.typed}
        for field in declaration.attributes:
            if field.is_required and field.name in self.spelled:
                known[field.name] = (
                    f"{code.bind('typed', _typed)}(parser, _attributes[{field.key!r}])"
                )
        needed = {s for step in declaration.derive(known) if step.function for s in step.sources}
        for field in self.typed:
            if field.name in needed:
                self.check_type(field, f"t_{field.name}")
        return constructor.derive_types(code, declaration, known)

    def finish(self) -> None:
        code, declaration, types = self.code, self.declaration, self.types()
        for field in declaration.operands:
            if field.name not in types:
                raise ir.Error(
                    f"in the syntax of '{self.cls.name}': type(${field.name}) is missing"
                )
            resolve = {
                "one": "parser.resolve({0}, {1})",
                "optional": "{0} and parser.resolve_all([{0}], {1} or ())[0]",
                "variadic": "parser.resolve_all({0}, {1})",
                "groups": "list(map(parser.resolve_all, {0}, {1}))",
            }[field.arity]
            code.add(f"v_{field.name} = " + resolve.format(f"v_{field.name}", types[field.name]))
        constructor.add_sizes(code, declaration, "v_")
        regions = constructor.flatten(declaration.with_role("region"), "v_")
        results = constructor.spread_results(code, declaration, types)
        if results is None and not issubclass(self.cls, InferType):
            raise ir.Error(f"in the syntax of '{self.cls.name}': the result types are missing")
        operands = constructor.flatten(declaration.operands, "v_")
        successors = constructor.flatten(declaration.with_role("successor"), "v_")
        code.add(
            f"op = cls.create({operands}, {results or ()}, _attributes, {regions}, {successors})"
        )
        if results is None:
            for field in declaration.operands:
                self.check_type(field, f"v_{field.name}._type")
            code.add(f"{code.bind('infer_results', constructor.infer_results)}(op)")
        code.add("return op")


def generate(cls: type[ir.Op]) -> Callable[..., Any]:
    return _Generator(cls).generate()

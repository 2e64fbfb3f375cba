"""Syntax strings: MLIR's `assemblyFormat` language, read into a tree."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from irkit import ir
from irkit.ir import registry
from irkit.ir.op_class import refresh
from irkit.ir.tables import Table

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from irkit.define.fields import Field


class Directive:
    """A hand-written piece of a syntax string: `custom<Name>($a, type($b), ref($c), "text")`.

    `parse(parser, *refs)` gets the `ref(...)` and string arguments, and returns the others: a
    tuple if there are several. Operands are `Use`s and attributes are their Python values.
    `format(printer, *arguments)` gets all of them and returns the text. Both are static methods.
    """

    parse: ClassVar[Callable[..., Any]]
    format: ClassVar[Callable[..., str]]

    def __init_subclass__(cls) -> None:
        _directives[cls.__module__, cls.__name__] = cls
        for op in list(registry.ops.values()) if not registry.is_shipped(cls) else ():
            if not registry.is_shipped(op) and cls.__name__ in (op.syntax or ""):
                refresh(op)


_directives: Table[tuple[str, str], type[Directive]] = Table()


def _find_directive(name: str, op: type[ir.Op]) -> type[Directive] | None:
    """That of the module that wrote the syntax, or of its dialect. irkit's ops see only irkit's."""
    owner = next(base for base in op.__mro__ if "syntax" in vars(base))

    def nearness(cls: type) -> tuple[bool, bool, bool]:
        is_beside = cls.__module__.split(".")[:3] == owner.__module__.split(".")[:3]
        is_alike = registry.is_shipped(cls) == registry.is_shipped(owner)
        return cls.__module__ == owner.__module__, is_beside, is_alike

    named = [cls for cls in reversed(_directives.values()) if cls.__name__ == name]
    return max(named, key=nearness, default=None)


class Literal(NamedTuple):
    text: str


class Whitespace(NamedTuple):
    text: str


class Variable(NamedTuple):
    field: Field
    qualified: bool = False


class TypeOf(NamedTuple):
    fields: tuple[Field, ...]


class Signature(NamedTuple):
    inputs: TypeOf
    results: TypeOf


class AttrDict(NamedTuple):
    has_keyword: bool


class Reference(NamedTuple):
    target: Variable | TypeOf


class Custom(NamedTuple):
    directive: type[Directive]
    arguments: tuple[Variable | TypeOf | Reference | str, ...]


class Group(NamedTuple):
    """`(then)?` or `(then):(otherwise)?`; the anchor decides which is printed."""

    then: tuple[Element, ...]
    otherwise: tuple[Element, ...]
    anchor: Element


class AnyOrder(NamedTuple):
    """`oilist(a | b)`: clauses that each start with a keyword."""

    clauses: tuple[tuple[Element, ...], ...]


Element = (
    Literal | Whitespace | Variable | TypeOf | Signature | AttrDict | Custom | Group | AnyOrder
)

_TOKEN = re.compile(r'`[^`]*`|"[^"]*"|\$?[\w-]+|\S')


class _Reader:
    def __init__(self, cls: type[ir.Op]) -> None:
        self.cls = cls
        self.tokens = ["", *reversed(_TOKEN.findall(cls.syntax or ""))]
        self.anchor: Element | None = None

    def error(self, message: str) -> ir.Error:
        return ir.Error(f"in the syntax of '{self.cls.name}': {message}")

    def accept(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.error(f"expected '{token}', but found '{self.tokens[-1]}'")

    def enclosed(self, read: Callable[[], Any]) -> Any:
        self.expect("(")
        inner = read()
        self.expect(")")
        return inner

    def sequence(self) -> tuple[Element, ...]:
        elements = []
        while self.tokens[-1] not in ("", ")", "|"):
            elements.append(self.element())
            if self.accept("^"):
                self.anchor = elements[-1]
        return tuple(elements)

    def field(self, token: str) -> Field:
        if not token.startswith("$") or token[1:] not in self.cls.declaration.fields:
            raise self.error(f"'{token}' is neither a field nor a directive")
        return self.cls.declaration.fields[token[1:]]

    def type_of(self) -> TypeOf:
        token = self.tokens.pop()
        if token in ("operands", "results"):
            return TypeOf(tuple(getattr(self.cls.declaration, token)))
        return TypeOf((self.field(token),))

    def element(self) -> Any:
        token = self.tokens.pop()
        if token.startswith("`"):
            text = token[1:-1].replace("\\n", "\n")
            return Literal(text) if text.strip() else Whitespace(text)
        if token.startswith('"'):
            return token[1:-1]
        if token == "(":
            return self.group()
        if token.startswith("attr-dict"):
            return AttrDict(has_keyword=token == "attr-dict-with-keyword")
        if token == "type":
            return self.enclosed(self.type_of)
        if token == "ref":
            return Reference(self.enclosed(self.element))
        if token == "qualified":
            inner = self.enclosed(self.element)
            return inner._replace(qualified=True) if isinstance(inner, Variable) else inner
        if token == "functional-type":
            return Signature(*self.enclosed(lambda: self.separated(self.type_of, ",")))
        if token == "oilist":
            return AnyOrder(self.enclosed(lambda: self.separated(self.sequence, "|")))
        return self.custom() if token == "custom" else Variable(self.field(token))

    def separated(self, read: Callable[[], Any], separator: str) -> tuple[Any, ...]:
        items = [read()]
        while self.accept(separator):
            items.append(read())
        return tuple(items)

    def custom(self) -> Custom:
        self.expect("<")
        if (directive := _find_directive(name := self.tokens.pop(), self.cls)) is None:
            raise self.error(f"no Directive is called '{name}'")
        self.expect(">")
        return Custom(directive, self.enclosed(lambda: self.separated(self.element, ",")))

    def group(self) -> Group:
        outer, self.anchor = self.anchor, None
        then = self.sequence()
        self.expect(")")
        otherwise = self.enclosed(self.sequence) if self.accept(":") else ()
        self.expect("?")
        anchor, self.anchor = self.anchor, outer
        if anchor is None:
            raise self.error("an optional group needs an anchor, marked with '^'")
        return Group(then, otherwise, anchor)


def read_syntax(cls: type[ir.Op]) -> tuple[Element, ...]:
    reader = _Reader(cls)
    elements = reader.sequence()
    if reader.tokens != [""]:
        raise reader.error(f"unexpected '{reader.tokens[-1]}'")
    found = list(leaves(elements))
    spelled = {leaf.field.name for leaf in found if isinstance(leaf, Variable)}
    for field in cls.declaration.fields.values():
        if field.role in ("operand", "region", "successor") and field.name not in spelled:
            raise reader.error(f"${field.name} is missing")
    # Without an attr-dict, printing would silently drop attributes that the syntax leaves out.
    has_dictionary = any(isinstance(leaf, AttrDict) for leaf in found)
    return elements if has_dictionary else (*elements, AttrDict(has_keyword=True))


def leaves(elements: Iterable[Any]) -> Iterator[Any]:
    """The elements that stand for parts of the op, at any depth, other than through `ref`."""
    for element in elements:
        if isinstance(element, Group):
            yield from leaves(element.then + element.otherwise)
        elif isinstance(element, AnyOrder):
            for clause in element.clauses:
                yield from leaves(clause)
        elif isinstance(element, Custom):
            yield from leaves(element.arguments)
        elif isinstance(element, Signature):
            yield from element
        elif isinstance(element, Variable | TypeOf | AttrDict):
            yield element

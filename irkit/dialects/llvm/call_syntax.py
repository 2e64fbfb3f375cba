"""The syntax that calls share: the callee, operand bundles, and types with attributes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import TypeVar

from irkit import ir
from irkit.define import Value, kinds
from irkit.define.accessors import SEGMENTS
from irkit.dialects.llvm.types import void
from irkit.text import Directive, Parser, Printer, Use
from irkit.text.syntax import functions

CallOp = TypeVar("CallOp", bound=ir.Op)


def format_bundles(
    printer: Printer, bundles: Sequence[Sequence[Value]], tags: Sequence[ir.Attribute] | None
) -> str:
    each = [
        f"{tag.asm}({printer.values(values)} : {printer.types(values)})"
        if values
        else f"{tag.asm}()"
        for tag, values in zip(tags or (), bundles, strict=True)
    ]
    return f" [{', '.join(each)}]" if each else ""


class Bundles(Directive):
    """`["tag"(%a, %b : i32, i32), "other"()]`, or nothing."""

    @staticmethod
    def parse(parser: Parser) -> tuple[list[list[Use]], list[list[ir.Type]], ir.ArrayAttr | None]:
        tags, uses, types = [], [], []

        def bundle() -> None:
            if not parser.peek('"'):
                raise parser.op_error("expect operand bundle tag")
            tags.append(ir.StringAttr(parser.string()))
            parser.expect("(")
            uses.append(parser.operands())
            if uses[-1]:
                parser.expect(":")
            types.append(parser.types() if uses[-1] else [])
            parser.expect(")")

        if parser.peek("["):
            parser.bracketed("[", bundle, "]")
        return uses, types, ir.ArrayAttr(tuple(tags)) if tags else None

    @staticmethod
    def format(
        printer: Printer,
        bundles: Sequence[Sequence[Value]],
        _types: object,
        tags: Sequence[ir.Attribute] | None,
    ) -> str:
        return format_bundles(printer, bundles, tags)


def format_call_types(printer: Printer, op: ir.Op, arguments: Sequence[Value]) -> str:
    signature = ir.FunctionType(ir.types_of(arguments), ir.types_of(op.results))
    return functions.format_header(printer, op, signature) + " -> ()" * (not op.results)


class CallText:
    """Gathers the pieces of a call as they are read."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.attributes: dict[str, ir.Attribute] = {}
        self.address: list[Use] = []
        self.arguments: list[Use] = []
        self.destinations: list[tuple[ir.Block, list[Value]]] = []

    def read_callee(self) -> None:
        if self.parser.peek("%"):
            self.address = [self.parser.operand()]
        else:
            self.attributes["callee"] = kinds.FlatSymbolRef.parse(self.parser)
        self.arguments = self.parser.operands("()")

    def _read_types(self) -> tuple[list[ir.Type], tuple[ir.Type, ...]]:
        parser = self.parser
        parser.expect(":")
        start, address = parser.pos, []
        if self.address:
            address = [parser.type()]
            if not parser.accept(","):
                raise parser.op_error("expected indirect call to have 2 trailing types", start)
        if not parser.peek("("):
            fault = "trailing function type" if address else "direct call to have 1 trailing type"
            raise parser.op_error(f"expected {fault}", start)
        header = functions.parse_header(parser, self.attributes)
        if len(header.results) > 1:
            raise parser.op_error("expected function with 0 or 1 result", start)
        if void in header.results:
            raise parser.op_error("expected a non-void result type", start)
        return [*address, *header.inputs], header.results

    def finish(self, cls: type[CallOp]) -> CallOp:
        """Read what follows the arguments and destinations."""
        parser, attributes = self.parser, self.attributes
        if parser.accept("vararg"):
            parser.expect("(")
            attributes["var_callee_type"] = parser.type()
            parser.expect(")")
        uses, types, tags = Bundles.parse(parser)
        if tags is not None:
            attributes["op_bundle_tags"] = tags
        parser.attr_dict(attributes)
        inputs, results = self._read_types()
        arguments = parser.resolve_all(self.address + self.arguments, inputs)
        bundles = list(map(parser.resolve_all, uses, types))
        segments = [arguments, *[passed for _, passed in self.destinations], [*chain(*bundles)]]
        attributes["op_bundle_sizes"] = kinds.Dense32.wrap(map(len, bundles))
        attributes[SEGMENTS] = kinds.Dense32.wrap(map(len, segments))
        return cls.create(
            chain(*segments), results, attributes, (), [block for block, _ in self.destinations]
        )
